//! What a job tells the host between steps.

use crate::datasource::RestartPosition;

/// How far the current pass is.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub merged_records: u64,
    pub merged_partitions: usize,
    /// 0 until every dataset has been read to its end.
    pub total_partitions: usize,
}

/// The job is suspended until the host pushes more input for `dataset`.
#[derive(Clone, Copy)]
pub struct ReadRequest {
    pub dataset: u32,
    /// Where the host must seek to first.
    pub restart: Option<RestartPosition>,
}
