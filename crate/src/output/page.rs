//! Reads records a few partitions at a time. A stream is a series of short jobs, each of which
//! returns where the next one starts, so a consumer that stops leaves nothing open.

use serde::{Deserialize, Serialize};

use super::Batch;
use super::columns::{Columns, NamedSeries};
use super::csv::Csv;
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::plan::{PartitionId, PartitionView, Stage, Step};
use crate::value::JsonTarget;

/// The host consumes one part at a time, so more would only occupy memory.
const MAX_PARTS: usize = 8;

/// Which records to write, and how.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Paging {
    pub from: PartitionId,
    /// The number of records to skip.
    pub skip: u64,
    pub limit: Option<usize>,
    pub notation: Notation,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Notation {
    /// One JSON list for JavaScript, with a line for each record so that it can be parsed in
    /// slices.
    List,
    JsonLines,
    Csv(Csv),
    /// Columns where the records allow it, otherwise a list.
    Columns(Columns),
}

/// The records of one partition, or of several if there is no limit.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Page {
    /// One for each partition. The first page has one, which is empty only if all are.
    pub parts: Vec<Part>,
    /// Where the next page starts; null after the last.
    pub next: Option<PartitionId>,
    /// The fraction of all partitions that this and the earlier pages cover, once that is known.
    pub share: Option<f64>,
}

/// The records of one partition.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PagePart"))]
pub struct Part {
    pub count: usize,
    /// Empty if there are `columns`.
    pub batch: Batch,
    pub columns: Option<Vec<NamedSeries>>,
}

pub async fn read_page(
    scan: &Scan,
    Paging { from, skip, limit, notation }: Paging,
) -> Result<Page> {
    let is_first = from == PartitionId::default();
    let (start, skip) = match skip {
        0 => (from, 0),
        _ => {
            let past_end = PartitionId { branch: scan.branches().len(), partition: 0 };
            let (from, offset) = skip_counted_partitions(scan, from, skip)?;
            scan.starting_at(from).fold(Seek { offset }).await?.unwrap_or((past_end, 0))
        }
    };
    let thread_count = scan.context().thread_pool.thread_count();
    let part_count = if is_first || limit.is_some() { 1 } else { thread_count.min(MAX_PARTS) };
    let fold = PageFold { start, skip, limit, notation, is_first, part_count };
    let page = scan.starting_at(start).fold(fold).await?;
    Ok(Page { share: page.next.and_then(|next| compute_fraction_before(scan, next)), ..page })
}

/// Serializes the records of `part_count` partitions.
#[derive(Serialize, Deserialize)]
struct PageFold {
    start: PartitionId,
    /// The number of records to skip in the partition `start`.
    skip: usize,
    limit: Option<usize>,
    notation: Notation,
    is_first: bool,
    part_count: usize,
}

impl Fold for PageFold {
    type Partial = Vec<(PartitionId, Part)>;
    type Output = Page;

    const CAN_COMPLETE_EARLY: bool = true;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (id, start) = (view.partition_id, self.start);
        // A scan from the very start continues to the first record, to detect an unknown field.
        let skips_empty = start == PartitionId::default();
        let first_partition = if id.branch == start.branch { start.partition } else { 0 };
        // The pool runs ahead. That indexes the next page's partitions, but need not write them.
        if !skips_empty && id.partition >= first_partition + self.part_count {
            return Ok(Vec::new());
        }
        let skip = if id == start { self.skip } else { 0 };
        let range = skip..skip.saturating_add(self.limit.unwrap_or(usize::MAX));
        let view = view.filter_by_mask((0..view.len()).map(|index| range.contains(&index)));
        let part = self.notation.write(Some(&view), self.is_first)?;
        Ok(if skips_empty && part.count == 0 { Vec::new() } else { vec![(id, part)] })
    }

    fn merge(&self, parts: &mut Self::Partial, other: Self::Partial) {
        parts.extend(other);
        parts.truncate(self.part_count);
    }

    fn is_complete(&self, parts: &Self::Partial) -> bool {
        parts.len() == self.part_count
    }

    fn finish(&self, parts: Self::Partial) -> Result<Page> {
        let next = parts.last().map(|&(id, _)| PartitionId { partition: id.partition + 1, ..id });
        let mut parts: Vec<_> = parts.into_iter().map(|(_, part)| part).collect();
        if parts.is_empty() {
            parts.push(self.notation.write(None, self.is_first)?);
        }
        Ok(Page { parts, next, share: None })
    }
}

/// Advances `start` past the partitions that lie before the record at `offset`, as far as their
/// record counts are known without reading them. Returns the new start and the offset from it.
fn skip_counted_partitions(
    scan: &Scan,
    mut start: PartitionId,
    mut offset: u64,
) -> Result<(PartitionId, u64)> {
    let keeps_count = |stage: &Stage| matches!(stage, Stage::Step(Step::Map(_)));
    if let Some(branch) = scan.to_branches().get(start.branch)
        && branch.stages.iter().all(keeps_count)
    {
        scan.context().datasets.with_dataset(branch.dataset, |dataset| {
            while let Some(count) = dataset.get_record_count(start.partition)
                && count as u64 <= offset
            {
                (start.partition, offset) = (start.partition + 1, offset - count as u64);
            }
        })?;
    }
    Ok((start, offset))
}

/// Finds the partition of the record at `offset`, and its index there.
#[derive(Serialize, Deserialize)]
struct Seek {
    offset: u64,
}

impl Fold for Seek {
    /// The total record count, and that of each partition.
    type Partial = (u64, Vec<(PartitionId, u64)>);
    type Output = Option<(PartitionId, usize)>;

    const CAN_COMPLETE_EARLY: bool = true;

    fn identity(&self) -> Self::Partial {
        (0, Vec::new())
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        Ok((view.len() as u64, vec![(view.partition_id, view.len() as u64)]))
    }

    fn merge(&self, (total, counts): &mut Self::Partial, other: Self::Partial) {
        *total += other.0;
        counts.extend(other.1);
    }

    fn is_complete(&self, (total, _): &Self::Partial) -> bool {
        *total > self.offset
    }

    fn finish(&self, (_, counts): Self::Partial) -> Result<Self::Output> {
        let mut remaining = self.offset;
        for (id, count) in counts {
            if remaining < count {
                return Ok(Some((id, remaining as usize)));
            }
            remaining -= count;
        }
        Ok(None)
    }
}

/// The fraction of all partitions that precede `id`; `None` until all datasets have been read.
fn compute_fraction_before(scan: &Scan, id: PartitionId) -> Option<f64> {
    let (datasets, mut before, mut total) = (&scan.context().datasets, id.partition, 0);
    for (index, branch) in scan.branches().iter().enumerate() {
        let count =
            datasets.with_dataset(branch.dataset, |dataset| dataset.partition_count()).ok()??;
        before += if index < id.branch { count } else { 0 };
        total += count;
    }
    Some(before as f64 / total as f64)
}

impl Notation {
    fn write(&self, view: Option<&PartitionView>, is_first: bool) -> Result<Part> {
        let write_json = |prefix: &str, target, separator| {
            let unfiltered = view.filter(|view| view.len() == view.source.table().len());
            let capacity = unfiltered.map_or(0, |view| view.source.byte_count / 8 * 9);
            let mut json = String::with_capacity(capacity) + prefix;
            view.inspect(|view| view.write_records(target, separator, &mut json));
            json
        };
        let columns = match (self, view) {
            (Self::Columns(columns), Some(view)) => columns.write(view)?,
            _ => None,
        };
        let batch = match self {
            _ if columns.is_some() => Batch::from_file_bytes(Vec::new()),
            Self::List | Self::Columns(_) => {
                Batch::from_open_list(write_json("[", JsonTarget::JavaScript, ",\n"))
            }
            Self::JsonLines => {
                Batch::from_file_bytes(write_json("", JsonTarget::File, "\n").into_bytes())
            }
            Self::Csv(csv) => Batch::from_file_bytes(csv.write(view, is_first)?),
        };
        Ok(Part { count: view.map_or(0, PartitionView::len), batch, columns })
    }
}
