//! The trait behind every aggregate.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::common::error::Result;
use crate::plan::PartitionView;

/// A computation over all records: a partial for each partition, merged in source order.
///
/// The implementing type is the fold's specification. It and its partials are serializable, so
/// partitions can be mapped in other processes and their partials merged in a tree.
pub trait Fold: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The state of a run of consecutive partitions.
    type Partial: Serialize + DeserializeOwned + Send + 'static;
    type Output: 'static;

    /// Whether [`Fold::is_complete`] can be true. A scan of such folds reads less far ahead.
    const CAN_COMPLETE_EARLY: bool = false;

    /// The partial of no partitions.
    fn identity(&self) -> Self::Partial;

    /// Computes the partial of one partition. Runs on a pool thread.
    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial>;

    /// Adds `other`, whose partitions directly follow those of `accumulator`. Must be associative:
    /// `other` can itself be the result of merges.
    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial);

    /// Converts the partial of all partitions to the result.
    fn finish(&self, accumulator: Self::Partial) -> Result<Self::Output>;

    /// Whether no later partition can change the result, so that the scan may stop.
    fn is_complete(&self, _accumulator: &Self::Partial) -> bool {
        false
    }

    /// The bytes of `accumulator` that count against the memory budget. Called after every merge.
    fn count_reserved_bytes(&self, _accumulator: &Self::Partial) -> usize {
        0
    }
}

/// Lets the workers of a cluster deserialize and run folds of the given type.
macro_rules! register_remote_fold {
    ($fold:ty) => {
        #[cfg(not(target_arch = "wasm32"))]
        inventory::submit!($crate::execution::FoldDecoder::new::<$fold>());
    };
}
pub(crate) use register_remote_fold;
