//! The operations that selections and recipes compile to.

use std::rc::Rc;
use std::sync::Arc;

use super::duplicates::mask_first_copies;
use super::topics::{TopicColumnOptions, add_topic_columns};
use crate::aggregate::RowMasks;
use crate::common::cache_key::CacheKey;
use crate::common::error::Result;
use crate::execution::{Branch, Scan};
use crate::plan::{Stage, Step};

#[derive(Clone, Debug, Hash)]
pub enum Operation {
    Step(Step),
    /// Keeps the first copy of each review. Unlike a step, it needs a pass of its own.
    RemoveDuplicates,
    /// The operations of a selection, applied without unnesting the records.
    FilterNested(Vec<Operation>),
    /// Adds the fields of `withTopics`, after fitting definitions if none are given.
    AddTopics(Box<TopicColumnOptions>),
}

/// One record for each review in the records of `scan`.
pub fn select_reviews(scan: &Scan) -> Scan {
    scan.with_step(Step::Reviews).with_step(Step::DistinctReviews(None))
}

/// The records of `scan` after `operations`. If all of them are steps, folds on the
/// result share their passes with folds on `scan`.
pub async fn apply_operations(scan: &Scan, operations: &[Operation]) -> Result<Scan> {
    let mut scan = scan.clone();
    for operation in operations {
        scan = match operation {
            Operation::Step(step) => scan.with_step(step.clone()),
            Operation::AddTopics(options) => Box::pin(add_topic_columns(&scan, options)).await?,
            Operation::RemoveDuplicates => Box::pin(remove_duplicates(&scan)).await?,
            Operation::FilterNested(filters) => Box::pin(filter_nested(&scan, filters)).await?,
        };
    }
    Ok(scan)
}

async fn filter_nested(scan: &Scan, filters: &[Operation]) -> Result<Scan> {
    let mut branches = scan.to_branches();
    let filtered = apply_operations(scan, filters).await?.to_branches();
    for (branch, filtered) in branches.iter_mut().zip(filtered) {
        branch.stages.push(Stage::FilterNested(filtered.stages[branch.stages.len()..].into()));
    }
    Ok(Scan::new(scan.context().clone(), branches))
}

struct CachedMasks {
    masks: RowMasks,
    /// Keeps the addresses in the cache key from being reused.
    _input: Vec<Branch>,
}

/// The masks are cached, because every query on the same selection needs them.
async fn remove_duplicates(scan: &Scan) -> Result<Scan> {
    let (context, mut branches) = (scan.context(), scan.to_branches());
    let key = hash_branches(&branches);
    let cached = match context.datasets.get_cached(key) {
        Some(cached) => cached,
        None => {
            let masks = mask_first_copies(scan).await?;
            let cached = Rc::new(CachedMasks { masks, _input: branches.clone() });
            context.datasets.insert_cached(key, cached.clone());
            cached
        }
    };
    for (branch, mask) in branches.iter_mut().zip(&cached.masks) {
        branch.stages.push(Stage::Mask(mask.clone()));
    }
    Ok(Scan::new(context.clone(), branches))
}

/// Identifies the records of `branches`, as long as those are kept alive.
pub(super) fn hash_branches(branches: &[Branch]) -> CacheKey {
    let keys = branches.iter().map(|branch| (branch.dataset, hash_stages(&branch.stages)));
    CacheKey::new(keys.collect::<Vec<_>>())
}

/// Masks and join tables are immutable and cached, so their addresses identify them.
fn hash_stages(stages: &[Stage]) -> CacheKey {
    let hash_stage = |stage: &Stage| match stage {
        Stage::Step(step) => CacheKey::new(step),
        Stage::Mask(masks) => CacheKey::new(Arc::as_ptr(masks)),
        Stage::Join(table) => CacheKey::new(Arc::as_ptr(table)),
        Stage::FilterNested(filters) => hash_stages(filters),
    };
    CacheKey::new(stages.iter().map(hash_stage).collect::<Vec<_>>())
}
