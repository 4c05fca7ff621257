//! A dataset's metadata in pieces that other processes can produce and read.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Dataset;
use crate::common::problem::Problem;
use crate::datasource::{DatasetIndex, DatasetSchema, FileSchema, InputFile, PartitionRange};
use crate::format::LayoutStatistics;

/// What reading one file as a dataset of its own has shown.
#[derive(Serialize, Deserialize)]
pub struct FileIndex {
    index: DatasetIndex,
    schema: DatasetSchema,
    statistics: Option<LayoutStatistics>,
    /// The code, file name and message of each problem with a whole file.
    problems: Vec<(String, String, String)>,
    is_truncated: bool,
}

/// Consecutive partitions of one file, with all that is needed to parse them.
#[derive(Serialize, Deserialize)]
pub struct Split {
    /// The ordinal of the file.
    pub ordinal: usize,
    /// The index in the whole dataset of the first partition.
    pub partition_offset: usize,
    index: DatasetIndex,
    schema: DatasetSchema,
}

impl Dataset {
    /// Exports this dataset, which is one file that has been parsed to its end.
    pub fn to_file_index(&self) -> FileIndex {
        let to_tuple = |problem: &Problem| {
            (problem.code.clone(), problem.file.clone(), problem.message.clone())
        };
        FileIndex {
            index: self.index.clone(),
            schema: self.schema.clone(),
            statistics: self.statistics.first().map(|(_, statistics)| statistics.clone()),
            problems: self.problems.iter().map(to_tuple).collect(),
            is_truncated: self.partial,
        }
    }

    /// Adopts `files`, as if this dataset had read them in order.
    pub fn restore_files(&mut self, files: &[FileIndex]) {
        let (mut index, mut schema) = (DatasetIndex::default(), DatasetSchema::default());
        let (mut is_decided, mut bytes_read) = (false, 0);
        for (ordinal, file) in files.iter().enumerate() {
            self.partial |= file.is_truncated;
            for (code, name, message) in &file.problems {
                self.add_problem(Problem::for_file(code, name, message.clone()));
            }
            let Some((input, file_schema)) =
                file.index.files.first().zip(file.schema.files.first())
            else {
                continue;
            };
            let file_schema = FileSchema { ordinal, ..FileSchema::clone(file_schema) };
            schema = schema.with_file(file_schema, file.schema.language.unwrap_or_default());
            index.files.push(Arc::new(InputFile { ordinal, ..InputFile::clone(input) }));
            for range in &file.index.partitions {
                index.partitions.push(PartitionRange { ordinal, ..range.clone() });
                bytes_read +=
                    range.bytes.as_ref().map_or(0, |bytes| (bytes.end - bytes.start) as usize);
                if !is_decided && !schema.is_content_undecided(bytes_read) {
                    (schema, is_decided) = (schema.with_content_decided(), true);
                }
            }
        }
        if !is_decided {
            schema = schema.with_content_decided();
        }
        let statistics = files.iter().enumerate();
        let statistics: Vec<_> = statistics
            .filter_map(|(ordinal, file)| Some((ordinal, file.statistics.as_ref()?)))
            .collect();
        let schema = schema.with_refined_layouts(&statistics).unwrap_or(schema);
        self.restore(DatasetIndex { is_complete: true, ..index }, schema);
    }

    /// Restricts this dataset to `split`.
    pub fn restore_split(&mut self, split: Split) {
        self.restore(split.index, split.schema);
    }

    /// Divides the partitions into about `split_count` splits. Each file starts a split, and only
    /// those for whose ordinal `is_seekable` is true are divided further.
    pub fn list_splits(
        &self,
        split_count: usize,
        is_seekable: &dyn Fn(usize) -> bool,
    ) -> Vec<Split> {
        let partitions = &self.index.partitions;
        let get_split_index = |index: usize| index * split_count / partitions.len();
        let starts_split = |&index: &usize| {
            let PartitionRange { ordinal, index_in_file, bytes, .. } = &partitions[index];
            *index_in_file == 0
                || bytes.is_some()
                    && is_seekable(*ordinal)
                    && get_split_index(index) != get_split_index(index - 1)
        };
        let bounds: Vec<_> =
            (0..partitions.len()).filter(starts_split).chain([partitions.len()]).collect();
        bounds.windows(2).map(|pair| self.create_split(pair[0]..pair[1])).collect()
    }

    fn create_split(&self, range: Range<usize>) -> Split {
        let ordinal = self.index.partitions[range.start].ordinal;
        let mut schema = DatasetSchema::default();
        schema.files.extend(self.schema.get_file(ordinal).cloned());
        schema.language = self.schema.language;
        Split {
            ordinal,
            partition_offset: range.start,
            index: DatasetIndex {
                files: self.index.get_file(ordinal).into_iter().cloned().collect(),
                partitions: self.index.partitions[range].to_vec(),
                is_complete: true,
            },
            schema,
        }
    }
}
