//! Replacing a dataset's schema, and discarding what was parsed under a layout that has changed.

use std::sync::Arc;

use super::Dataset;
use crate::common::problem::Problem;
use crate::datasource::{DatasetSchema, FileSchema};

impl Dataset {
    /// Serves partitions under `schema` from now on. The files that it covers are not inferred again.
    pub fn set_schema(&mut self, schema: DatasetSchema) {
        self.replace_schema(schema, 0);
    }

    /// The partitions before `checked_count` gave no reason for the new `schema`.
    fn replace_schema(&mut self, schema: DatasetSchema, checked_count: usize) {
        let files = || self.schema.files.iter().zip(&schema.files);
        let reparsed = files().find(|(old, new)| old.layout != new.layout);
        let resplit = files().find(|(old, new)| !old.layout.has_same_cells(&new.layout));
        let [reparsed, resplit] = [reparsed, resplit]
            .map(|file| file.map(|(old, _)| self.index.find_first_partition(old.ordinal)));
        if let Some(first) = resplit {
            // The text before the evidence splits into the same cells, so its summaries stay valid.
            let has_evidence = |index: &usize| {
                let summary = self.summaries[*index].get();
                summary.is_none_or(|summary| summary.statistics.has_syntax_evidence())
            };
            let evidence = (first.max(checked_count)..self.summaries.len()).find(has_evidence);
            self.truncate_index(evidence.unwrap_or(first));
        }
        if let Some(first) = reparsed {
            self.invalidate_from(first);
        }
        self.is_serving |= !schema.files.is_empty();
        self.schema = schema;
    }

    /// Forgets the boundaries and summaries from the partition `first` on. Its own range stays, as
    /// the position to seek to.
    fn truncate_index(&mut self, first: usize) {
        self.index.partitions.truncate(first + 1);
        self.index.is_complete = false;
        self.summaries.truncate(first);
        self.summaries.resize_with(self.index.partitions.len(), Arc::default);
        (self.statistics, self.merged_count) = (Vec::new(), 0);
    }

    /// Refines the layouts by the leading partitions that have been parsed. Returns whether any
    /// changed, which makes the results so far stale.
    ///
    /// The statistics are a by-product of parsing, so this needs no pass, and also corrects a stream
    /// of pages as soon as it reaches the evidence.
    pub fn refine_layouts(&mut self) -> bool {
        let checked_count = self.merged_count;
        let Some(first_changed) = self.merge_summaries() else { return false };
        // Comparing all files after each page would take quadratic time.
        let is_final = self.partition_count() == Some(self.merged_count);
        let files = self.statistics.iter().enumerate();
        let files = files.filter(|(index, _)| is_final || *index == 0 || *index >= first_changed);
        let statistics: Vec<_> =
            files.map(|(_, (ordinal, statistics))| (*ordinal, statistics)).collect();
        let Some(schema) = self.schema.with_refined_layouts(&statistics) else { return false };
        if self.is_single_pass && self.replay_log.is_none() {
            self.report_unrefined_files(&schema.files);
            return false;
        }
        self.replace_schema(schema, checked_count);
        true
    }

    /// Returns the first index in `statistics` that has changed.
    fn merge_summaries(&mut self) -> Option<usize> {
        let mut first_changed = None;
        while let Some(summary) =
            self.summaries.get(self.merged_count).and_then(|summary| summary.get())
        {
            let ordinal = self.index.partitions[self.merged_count].ordinal;
            match self.statistics.last_mut() {
                Some((last, statistics)) if *last == ordinal => {
                    statistics.merge(&summary.statistics)
                }
                _ => self.statistics.push((ordinal, summary.statistics.clone())),
            }
            first_changed.get_or_insert(self.statistics.len() - 1);
            self.merged_count += 1;
        }
        first_changed
    }

    fn report_unrefined_files(&mut self, refined: &[Arc<FileSchema>]) {
        for (index, file) in refined.iter().enumerate() {
            if file.layout != self.schema.files[index].layout
                && let Some(name) = self.get_file(file.ordinal).map(|file| file.name.clone())
            {
                let message = format!(
                    "The start of {name} does not show its dialect, columns or column types, and a \
                     stream of this size cannot be read again. Save it to a file"
                );
                self.add_problem(Problem::for_file("ambiguous-layout", &name, message));
            }
        }
    }
}
