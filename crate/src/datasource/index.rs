//! Where each partition of a dataset lies. With the schema, this is all that another process needs
//! to parse any partition from its bytes alone.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::format::Edges;

/// The files and partitions that have been read, in source order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DatasetIndex {
    /// A file that could not be read has no entry.
    pub files: Vec<Arc<InputFile>>,
    pub partitions: Vec<PartitionRange>,
    /// Whether the input has no further partitions.
    pub is_complete: bool,
}

/// What the host says about a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputFile {
    /// The file's index among the dataset's inputs.
    pub ordinal: usize,
    pub name: String,
    /// The format that the host converted it from, such as `"xlsx"`.
    pub container: Option<String>,
    /// The names and texts of fields that every record gains.
    pub(super) fields: Vec<(String, String)>,
    /// Whether the dataset may have other files.
    pub(super) has_siblings: bool,
}

/// The position of one partition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartitionRange {
    /// See [`InputFile::ordinal`].
    pub ordinal: usize,
    pub index_in_file: usize,
    /// Offsets in the undecoded file; the first partition includes the header. `None` in a legacy
    /// multi-byte encoding, where decoded text does not give them.
    pub bytes: Option<Range<u64>>,
    pub edges: Edges,
}

impl DatasetIndex {
    pub fn get_file(&self, ordinal: usize) -> Option<&Arc<InputFile>> {
        let index = self.files.binary_search_by_key(&ordinal, |file| file.ordinal).ok()?;
        Some(&self.files[index])
    }

    /// The index of the first partition of the file `ordinal`.
    pub(super) fn find_first_partition(&self, ordinal: usize) -> usize {
        self.partitions.partition_point(|range| range.ordinal < ordinal)
    }

    /// The last partition, up to `index`, at which reading can start.
    pub(super) fn find_seek_target(&self, index: usize) -> Option<usize> {
        let index = index.min(self.partitions.len().checked_sub(1)?);
        let range = &self.partitions[index];
        Some(if range.bytes.is_some() { index } else { index - range.index_in_file })
    }
}
