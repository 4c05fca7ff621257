//! Counts each file's records and problems.

use serde::{Deserialize, Serialize};

use super::value_problems::{ValueProblem, for_each_value_problem};
use crate::common::error::Result;
use crate::execution::{Fold, register_remote_fold};
use crate::plan::PartitionView;
use crate::table::{ProblemKind, ProblemLog, make_excerpt};

/// Records that use ids as keys have an unbounded number of field names.
const MAX_COLUMN_COUNT: usize = 1000;

#[derive(Serialize, Deserialize)]
pub struct DiagnosticsFold {
    /// Whether every problem keeps its line, and not only the first few of each cause.
    pub lists_all: bool,
}

/// The diagnostics of consecutive partitions of one file.
#[derive(Debug, Serialize, Deserialize)]
pub struct FileDiagnostics {
    /// The index of the file's dataset in the plan.
    pub branch: usize,
    pub ordinal: usize,
    pub(super) record_count: u64,
    pub(super) rejected_count: u64,
    line_count: u64,
    pub(super) columns: Vec<String>,
    pub(super) problems: Vec<ProblemGroup>,
}

/// The problems that have one cause.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ProblemGroup {
    pub cause: Cause,
    pub count: u64,
    /// The first few, each with its excerpt and its line, counted from 0 in the first partition.
    pub samples: Vec<(u64, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Cause {
    Syntax(ProblemKind),
    Value(ValueProblem),
}

impl DiagnosticsFold {
    fn max_sample_count(&self) -> usize {
        if self.lists_all { usize::MAX } else { ProblemLog::MAX_SAMPLES_PER_KIND as usize }
    }
}

register_remote_fold!(DiagnosticsFold);

impl Fold for DiagnosticsFold {
    /// In source order.
    type Partial = Vec<FileDiagnostics>;
    type Output = Vec<FileDiagnostics>;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (records, table, schema) =
            (view.source_view(), view.source.table(), &view.source.schema);
        let mut file = FileDiagnostics {
            branch: view.partition_id.branch,
            ordinal: schema.ordinal,
            record_count: records.len() as u64,
            rejected_count: if schema.is_excluded { 0 } else { table.problems.rejected_count },
            line_count: table.line_count.into(),
            columns: Vec::new(),
            problems: Vec::new(),
        };
        file.add_columns(&mut table.field_names().take(10 * MAX_COLUMN_COUNT));
        for &(kind, count) in &table.problems.counts {
            let samples = table.problems.samples.iter().filter(|sample| sample.kind == kind);
            let samples = samples.map(|sample| (sample.line.into(), sample.excerpt.clone()));
            let samples = samples.take(self.max_sample_count()).collect();
            file.problems.push(ProblemGroup { cause: Cause::Syntax(kind), count, samples });
        }
        if !schema.is_excluded {
            for_each_value_problem(&schema.reviews, &records, &mut |problem, line, text| {
                let group = file.get_or_insert_group(Cause::Value(problem));
                group.count += 1;
                if group.samples.len() < self.max_sample_count() {
                    group.samples.push((line.into(), make_excerpt(text.as_bytes())));
                }
            })?;
        }
        Ok(vec![file])
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        for file in other {
            match accumulator.last_mut() {
                Some(last) if (last.branch, last.ordinal) == (file.branch, file.ordinal) => {
                    last.append(file, self.max_sample_count());
                }
                _ => accumulator.push(file),
            }
        }
    }

    fn finish(&self, accumulator: Self::Partial) -> Result<Self::Output> {
        Ok(accumulator)
    }
}

impl FileDiagnostics {
    fn append(&mut self, other: Self, max_sample_count: usize) {
        let line_offset = self.line_count;
        self.record_count += other.record_count;
        self.rejected_count += other.rejected_count;
        self.line_count += other.line_count;
        self.add_columns(&mut other.columns.iter().map(String::as_str));
        for ProblemGroup { cause, count, samples } in other.problems {
            let group = self.get_or_insert_group(cause);
            group.count += count;
            group
                .samples
                .extend(samples.into_iter().map(|(line, text)| (line_offset + line, text)));
            group.samples.truncate(max_sample_count);
        }
    }

    fn get_or_insert_group(&mut self, cause: Cause) -> &mut ProblemGroup {
        match self.problems.iter().position(|group| group.cause == cause) {
            Some(index) => &mut self.problems[index],
            None => self.problems.push_mut(ProblemGroup { cause, count: 0, samples: Vec::new() }),
        }
    }

    pub(super) fn add_columns(&mut self, names: &mut dyn Iterator<Item = &str>) {
        for name in names {
            if self.columns.len() < MAX_COLUMN_COUNT && !self.columns.iter().any(|c| c == name) {
                self.columns.push(name.into());
            }
        }
    }

    pub(super) fn is_truncated(&self) -> bool {
        self.problems.iter().any(|group| group.cause == Cause::Syntax(ProblemKind::Truncated))
    }
}
