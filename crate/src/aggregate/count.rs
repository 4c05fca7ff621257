//! The number of records.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::plan::PartitionView;

#[derive(Serialize, Deserialize)]
pub struct CountFold;

register_remote_fold!(CountFold);

impl Fold for CountFold {
    type Partial = u64;
    type Output = u64;

    fn identity(&self) -> u64 {
        0
    }

    fn map_partition(&self, view: &PartitionView) -> Result<u64> {
        Ok(view.len() as u64)
    }

    fn merge(&self, accumulator: &mut u64, other: u64) {
        *accumulator += other;
    }

    fn finish(&self, count: u64) -> Result<u64> {
        Ok(count)
    }
}

pub async fn count_records(scan: &Scan) -> Result<u64> {
    scan.fold(CountFold).await
}
