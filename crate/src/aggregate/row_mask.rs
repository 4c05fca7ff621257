//! Filters that depend on the preceding records, computed as a mask for each partition.

use std::sync::Arc;

use futures_util::try_join;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::group_by::{GroupBatch, HashAggregate};
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::plan::PartitionView;

/// Whether each record is selected, indexed by branch, partition and record.
pub type RowMasks = Vec<Arc<[Vec<bool>]>>;

/// Selects the first record with each `key`, and all records for which `exempt` is true.
pub async fn select_distinct(scan: &Scan, key: Expr, exempt: Option<Expr>) -> Result<RowMasks> {
    let mut is_first_bits = Vec::<u64>::new();
    let mut set_bit = |position: u64| {
        let word = (position / 64) as usize;
        is_first_bits.resize(is_first_bits.len().max(word + 1), 0);
        is_first_bits[word] |= 1 << (position % 64);
    };
    let mut sink = |batch: GroupBatch| batch.first_positions.into_iter().for_each(&mut set_bit);
    let aggregate = HashAggregate::without_reducers(key);
    let (masks, ()) = try_join!(compute_masks(scan, exempt), aggregate.run(scan, &mut sink))?;
    Ok(extend_masks(masks, |position| {
        let word = is_first_bits.get((position / 64) as usize);
        word.is_some_and(|word| word >> (position % 64) & 1 == 1)
    }))
}

/// Selects each record with `probability`, by a hash of its position and `seed`.
pub async fn select_sample(scan: &Scan, probability: f64, seed: u64) -> Result<RowMasks> {
    let hash = |position: u64| xxh3_64_with_seed(&position.to_le_bytes(), seed) >> 11;
    let limit = probability * (1_u64 << 53) as f64;
    Ok(extend_masks(compute_masks(scan, None).await?, |position| (hash(position) as f64) < limit))
}

type BranchMasks = Vec<Vec<Vec<bool>>>;

async fn compute_masks(scan: &Scan, predicate: Option<Expr>) -> Result<BranchMasks> {
    scan.fold(MaskFold { predicate, branch_count: scan.branches().len() }).await
}

/// Also selects the records at whose position `is_selected` is true.
fn extend_masks(mut masks: BranchMasks, is_selected: impl Fn(u64) -> bool) -> RowMasks {
    for (flag, position) in masks.iter_mut().flatten().flatten().zip(0..) {
        *flag |= is_selected(position);
    }
    masks.into_iter().map(Into::into).collect()
}

/// Whether `predicate` is true of each record. Without a predicate, all flags are false.
#[derive(Serialize, Deserialize)]
struct MaskFold {
    predicate: Option<Expr>,
    branch_count: usize,
}

impl Fold for MaskFold {
    type Partial = BranchMasks;
    type Output = BranchMasks;

    fn identity(&self) -> BranchMasks {
        vec![Vec::new(); self.branch_count]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<BranchMasks> {
        let mut masks = self.identity();
        masks[view.partition_id.branch].push(match &self.predicate {
            Some(predicate) => {
                view.flags(predicate)?.iter().map(|&flag| flag == Some(true)).collect()
            }
            None => vec![false; view.len()],
        });
        Ok(masks)
    }

    fn merge(&self, accumulator: &mut BranchMasks, other: BranchMasks) {
        accumulator.iter_mut().zip(other).for_each(|(masks, other)| masks.extend(other));
    }

    fn finish(&self, masks: BranchMasks) -> Result<BranchMasks> {
        Ok(masks)
    }
}
