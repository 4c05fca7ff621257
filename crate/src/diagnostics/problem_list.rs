//! Builds the list of problems that users see, which is bounded but has exact counts.

use super::fold::{Cause, ProblemGroup};
use crate::common::problem::Problem;
use crate::common::sort::sort_and_truncate;
use crate::table::{ProblemKind, ProblemLog};

/// The problems of one code that are listed before the rest become one entry.
const MAX_LISTED_PER_CODE: usize = ProblemLog::MAX_SAMPLES_PER_KIND as usize;
/// The same bound for a file's first problem, so that one bad file does not hide the next.
const MAX_LISTED_FILES: usize = 100;

pub(super) struct ProblemList {
    is_unbounded: bool,
    /// Sorted by code.
    entries: Vec<CodeEntries>,
}

struct CodeEntries {
    code: String,
    listed: Vec<Problem>,
    /// Counts the problems that are not listed.
    remainder: Option<Problem>,
}

impl ProblemList {
    pub fn new(is_unbounded: bool) -> Self {
        Self { is_unbounded, entries: Vec::new() }
    }

    /// Adds the problems of `file`, whose records start after `preamble_lines`.
    pub fn add_groups(&mut self, file: &str, preamble_lines: u64, groups: &[ProblemGroup]) {
        let mut samples = Vec::new();
        for group in groups {
            samples.extend(group.samples.iter().map(|(line, excerpt)| Problem {
                line: Some(preamble_lines + line + 1),
                excerpt: Some(excerpt.clone()),
                ..create_problem(group.cause, file)
            }));
        }
        // The order of the groups depends on where partitions were split.
        let compare = |a: &Problem, b: &Problem| (a.line, &a.message).cmp(&(b.line, &b.message));
        sort_and_truncate(samples, usize::MAX, compare).into_iter().for_each(|p| self.add(p));
        for group in groups.iter().filter(|group| group.count > group.samples.len() as u64) {
            let count = group.count - group.samples.len() as u64;
            let problem = Problem { count, ..create_problem(group.cause, file) };
            self.get_or_insert(&problem.code).add_to_remainder(problem);
        }
    }

    pub fn add(&mut self, problem: Problem) {
        let is_unbounded = self.is_unbounded;
        let entries = self.get_or_insert(&problem.code);
        let is_new_file = entries.listed.last().is_none_or(|last| last.file != problem.file);
        let max_count = if is_new_file { MAX_LISTED_FILES } else { MAX_LISTED_PER_CODE };
        if is_unbounded || entries.listed.len() < max_count {
            entries.listed.push(problem);
        } else {
            entries.add_to_remainder(problem);
        }
    }

    /// The problems by code, and then in source order.
    pub fn into_sorted(self) -> Vec<Problem> {
        let flatten = |entries: CodeEntries| entries.listed.into_iter().chain(entries.remainder);
        self.entries.into_iter().flat_map(flatten).collect()
    }

    fn get_or_insert(&mut self, code: &str) -> &mut CodeEntries {
        let index = self.entries.partition_point(|entries| *entries.code < *code);
        if self.entries.get(index).is_none_or(|entries| entries.code != code) {
            let entries = CodeEntries { code: code.into(), listed: Vec::new(), remainder: None };
            self.entries.insert(index, entries);
        }
        &mut self.entries[index]
    }
}

impl CodeEntries {
    fn add_to_remainder(&mut self, problem: Problem) {
        let Some(remainder) = &mut self.remainder else {
            self.remainder = Some(Problem { line: None, excerpt: None, ..problem });
            return;
        };
        remainder.count += problem.count;
        if remainder.file != problem.file {
            remainder.file = "several files".into();
        }
        if remainder.message != problem.message {
            remainder.message = "Further cases of the same kind".into();
        }
    }
}

fn create_problem(cause: Cause, file: &str) -> Problem {
    let ((code, message), option) = match cause {
        Cause::Syntax(kind) => (kind.describe(), kind.get_resolving_option()),
        Cause::Value(problem) => (problem.describe(), problem.get_resolving_option()),
    };
    let message = match cause {
        Cause::Syntax(ProblemKind::Truncated) => format!("{file} {message}"),
        _ => message.into(),
    };
    Problem { option, ..Problem::for_file(code, file, message) }
}
