//! Sorting records by a key, and grouping the sorted records.
//!
//! A result that exceeds the memory budget is returned in pages, by keyset pagination: each pass
//! keeps the first records after a cursor.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::{Fold, Scan};
use crate::expr::{Expr, Literal};
use crate::output::Batch;
use crate::plan::{PartitionId, PartitionView};
use crate::value::{JsonTarget, Value};

/// A page takes this fraction of the memory for folds: the fold holds up to two pages, and the
/// output is a further copy.
const PAGE_MEMORY_DIVISOR: usize = 3;
/// Below this size, another pass costs more than the memory that it saves.
const MIN_PAGE_BYTES: usize = 1 << 20;

/// A stable sort. `descending` reverses the order within each type, so null keys are always last.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SortQuery"))]
#[serde(rename_all = "camelCase")]
pub struct Sort {
    pub key: Expr,
    pub descending: bool,
    /// Only the records that sort after this cursor.
    pub after: Option<SortCursor>,
    pub limit: Option<usize>,
    /// Whether to write JSON Lines, for another plan to read, instead of a list.
    pub json_lines: bool,
}

/// A record's key and position, which is unique.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SortCursor {
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    key: Literal,
    position: Position,
}

/// A record's partition, and its index there.
type Position = (PartitionId, usize);

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SortedPage {
    /// One line for each record.
    pub records: Batch,
    /// The cursor for the next page; null if no records remain.
    pub next: Option<SortCursor>,
}

pub async fn sort_records(scan: &Scan, sort: Sort) -> Result<SortedPage> {
    let max_bytes =
        (scan.context().memory_pool.fold_limit() / PAGE_MEMORY_DIVISOR).max(MIN_PAGE_BYTES);
    let json_lines = sort.json_lines;
    let SortedRun { rows, bound, .. } = scan.fold(SortFold { sort, max_bytes }).await?;
    let next = bound.map(|(key, position)| SortCursor { key: Literal::new(&key), position });
    let records = match json_lines {
        true => Batch::from_file_bytes(
            rows.iter().flat_map(|row| [&*row.json, "\n"]).collect::<String>().into(),
        ),
        false => write_lines(rows.iter(), |row, json| json.push_str(&row.json)),
    };
    Ok(SortedPage { records, next })
}

/// A list with a line `[key, records]` for each key, in the order of the keys.
pub async fn group_records(scan: &Scan, key: Expr) -> Result<Batch> {
    let sort = Sort { key, descending: false, after: None, limit: None, json_lines: false };
    let rows = scan.fold(SortFold { sort, max_bytes: usize::MAX }).await?.rows;
    Ok(write_lines(rows.chunk_by(|a, b| a.key == b.key), |group, json| {
        json.push('[');
        group[0].key.write_json(JsonTarget::JavaScript, json);
        for (index, row) in group.iter().enumerate() {
            json.extend([if index == 0 { ",[" } else { "," }, &row.json]);
        }
        json.push_str("]]");
    }))
}

fn write_lines<T>(items: impl Iterator<Item = T>, write: impl Fn(T, &mut String)) -> Batch {
    let mut json = String::from("[");
    for item in items {
        write(item, &mut json);
        json.push_str(",\n");
    }
    Batch::from_open_list(json)
}

#[derive(Serialize, Deserialize)]
struct SortFold {
    sort: Sort,
    max_bytes: usize,
}

#[derive(Serialize, Deserialize)]
struct SortRow {
    key: Value<'static>,
    position: Position,
    json: String,
}

impl SortRow {
    fn total_size(&self) -> usize {
        size_of::<Self>() + self.key.total_size() + self.json.len()
    }
}

/// Invariant: `rows` has every record up to `bound`, or all records if there is no bound.
#[derive(Default, Serialize, Deserialize)]
struct SortedRun {
    rows: Vec<SortRow>,
    bound: Option<(Value<'static>, Position)>,
    byte_count: usize,
}

impl SortFold {
    fn compare(&self, a: (&Value, Position), b: (&Value, Position)) -> Ordering {
        let is_reversed = self.sort.descending && a.0.type_rank() == b.0.type_rank();
        let order = a.0.cmp(b.0);
        if is_reversed { order.reverse() } else { order }.then(a.1.cmp(&b.1))
    }

    fn limit(&self) -> usize {
        self.sort.limit.unwrap_or(usize::MAX).max(1)
    }

    /// Sorts the rows and keeps the longest prefix within the bound and the limits.
    fn truncate(&self, run: &mut SortedRun) {
        let SortedRun { rows, bound, byte_count } = run;
        let compare =
            |a: &SortRow, b: &SortRow| self.compare((&a.key, a.position), (&b.key, b.position));
        *rows = sort_and_truncate(std::mem::take(rows), usize::MAX, compare);
        if let Some((key, position)) = bound {
            let is_within =
                |row: &SortRow| self.compare((&row.key, row.position), (key, *position)).is_le();
            rows.truncate(rows.partition_point(is_within));
        }
        let mut length = 0;
        *byte_count = 0;
        while length < rows.len().min(self.limit()) && *byte_count < self.max_bytes {
            *byte_count += rows[length].total_size();
            length += 1;
        }
        if length < rows.len() {
            rows.truncate(length);
            *bound = rows.last().map(|row| (row.key.clone(), row.position));
        }
    }
}

impl Fold for SortFold {
    type Partial = SortedRun;
    type Output = SortedRun;

    fn identity(&self) -> SortedRun {
        SortedRun::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<SortedRun> {
        let keys = view.column(&self.sort.key)?.into_values();
        let get_entry = |index: usize| (&keys[index], (view.partition_id, index));
        let mut indices: Vec<_> = (0..keys.len()).collect();
        if let Some(SortCursor { key, position }) = &self.sort.after {
            let key = key.value();
            indices.retain(|&index| self.compare(get_entry(index), (&key, *position)).is_gt());
        }
        // Only the records within the limit are serialized.
        let mut run = SortedRun::default();
        if indices.len() > self.limit() {
            let compare = |&a: &usize, &b: &usize| self.compare(get_entry(a), get_entry(b));
            indices = sort_and_truncate(indices, self.limit(), compare);
            let (key, position) = get_entry(indices[self.limit() - 1]);
            run.bound = Some((key.clone().into_owned(), position));
        }
        let (mut mask, mut lines) = (vec![false; keys.len()], String::new());
        indices.into_iter().for_each(|index| mask[index] = true);
        let target = if self.sort.json_lines { JsonTarget::File } else { JsonTarget::JavaScript };
        view.filter_by_mask(mask.iter().copied()).write_records(target, "\n", &mut lines);
        for (index, json) in (0..keys.len()).filter(|&index| mask[index]).zip(lines.lines()) {
            let (key, position) = get_entry(index);
            run.rows.push(SortRow { key: key.clone().into_owned(), position, json: json.into() });
        }
        run.byte_count = run.rows.iter().map(SortRow::total_size).sum();
        Ok(run)
    }

    fn merge(&self, run: &mut SortedRun, other: SortedRun) {
        run.rows.extend(other.rows);
        run.byte_count += other.byte_count;
        let bounds = run.bound.take().into_iter().chain(other.bound);
        run.bound = bounds.min_by(|a, b| self.compare((&a.0, a.1), (&b.0, b.1)));
        if run.rows.len() / 2 > self.limit() || run.byte_count / 2 > self.max_bytes {
            self.truncate(run);
        }
    }

    fn finish(&self, mut run: SortedRun) -> Result<SortedRun> {
        self.truncate(&mut run);
        Ok(run)
    }

    fn count_reserved_bytes(&self, run: &SortedRun) -> usize {
        run.byte_count
    }
}
