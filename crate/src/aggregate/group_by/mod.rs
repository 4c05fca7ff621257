//! Exact hash aggregation within the memory budget.
//!
//! Each partition reduces its own groups, sorted by key hash. The coordinator only collects them,
//! and the pool then merges one hash range at a time. If they exceed the budget, the pass drops the
//! upper part of its hash range, which a later pass covers.

mod batch;
mod fold;

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

pub use self::batch::{GroupBatch, GroupPosition, TopGroups, sort_groups};
pub use self::fold::GroupFold;
use self::fold::PartialGroups;
use super::key::{ABSENT, GroupIdMap, KeyHash};
use super::reducer::Reducer;
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::table::gather;

/// Below this, another pass costs more than the memory that it saves.
const MIN_MEMORY_BYTES: usize = 1 << 20;

/// The key to group by, and the reducers to apply to each group.
#[derive(Clone)]
pub struct HashAggregate {
    pub key: Expr,
    /// If false, groups are told apart but their keys are not returned.
    pub keeps_key_values: bool,
    pub reducers: Arc<[Reducer]>,
}

/// The number of distinct values of `key`. Null is a key like any other.
pub async fn count_distinct_keys(scan: &Scan, key: Expr) -> Result<u64> {
    let mut count = 0;
    let aggregate = HashAggregate::without_reducers(key);
    aggregate.run(scan, &mut |batch| count += batch.group_count() as u64).await?;
    Ok(count)
}

impl HashAggregate {
    pub(super) fn without_reducers(key: Expr) -> Self {
        Self { key, keeps_key_values: false, reducers: [].into() }
    }

    /// Passes every group to `sink` once.
    pub async fn run(&self, scan: &Scan, sink: &mut dyn FnMut(GroupBatch)) -> Result<()> {
        self.run_for_top(scan, None, sink).await
    }

    /// Like [`HashAggregate::run`], but may omit groups that cannot be among the `top`.
    pub(super) async fn run_for_top(
        &self,
        scan: &Scan,
        top: Option<TopGroups>,
        sink: &mut dyn FnMut(GroupBatch),
    ) -> Result<()> {
        // Merging takes as much memory again, unless it keeps only the top groups.
        let fold_limit = scan.context().memory_pool.fold_limit();
        let max_bytes = (fold_limit / if top.is_some() { 1 } else { 2 }).max(MIN_MEMORY_BYTES);
        let mut next_hash = Some(0);
        while let Some(first_hash) = next_hash {
            let Self { key, keeps_key_values, reducers } = self.clone();
            let fold = GroupFold { key, keeps_key_values, reducers, first_hash, max_bytes };
            let groups = scan.fold(fold).await?;
            next_hash = groups.hash_range.end().checked_add(1);
            let (reducers, ranges) = (self.reducers.clone(), groups.split_into_tasks());
            let top = top.filter(|_| !groups.has_overflowed);
            let pool =
                scan.context().thread_pool.for_item_count(groups.bytes / size_of::<KeyHash>());
            let merge = move |range| merge_hash_range(&groups, &reducers, &range, top);
            pool.map(ranges, merge).await.into_iter().for_each(&mut *sink);
        }
        Ok(())
    }
}

/// Merges the groups of all partitions whose key hashes are in `range`.
fn merge_hash_range(
    groups: &PartialGroups,
    reducers: &[Reducer],
    range: &RangeInclusive<KeyHash>,
    top: Option<TopGroups>,
) -> GroupBatch {
    let partitions = &groups.partitions;
    let spans: Vec<_> =
        partitions.iter().map(|partition| partition.find_index_range(range)).collect();
    let capacity = spans.iter().map(Range::len).sum();
    let (mut group_ids, mut batch) = (GroupIdMap::with_capacity(capacity), GroupBatch::default());
    let (mut index_pairs, mut pair_ends) = (Vec::with_capacity(capacity), vec![0]);
    let (mut key_sources, mut record_offset) = (Vec::with_capacity(capacity), 0);
    for (partition, span) in partitions.iter().zip(spans) {
        for index in span.filter(|&index| partition.first_indices[index] != ABSENT) {
            let (group, is_new) = group_ids.get_or_insert(partition.dictionary.hashes[index]);
            if is_new {
                batch
                    .first_positions
                    .push(record_offset + u64::from(partition.first_indices[index]));
                key_sources.push((&partition.dictionary.values, index));
            }
            index_pairs.push((index as u32, group));
        }
        pair_ends.push(index_pairs.len());
        record_offset += partition.record_count as u64;
    }
    for (index, reducer) in reducers.iter().enumerate() {
        let mut accumulator = reducer.create_states(batch.group_count());
        for (partition, ends) in partitions.iter().zip(pair_ends.windows(2)) {
            reducer.merge(
                &mut accumulator,
                &partition.states[index],
                &index_pairs[ends[0]..ends[1]],
            );
        }
        batch.columns.push(reducer.finish(accumulator));
    }
    if groups.has_overflowed {
        batch.overflowed_hashes = group_ids.hashes;
    }
    if let Some(top) = top {
        let get_key = |group: usize| key_sources[group].0.get(key_sources[group].1);
        let top_groups = top.find_top_groups(&batch, get_key);
        key_sources = gather(&key_sources, &top_groups);
        batch.first_positions = gather(&batch.first_positions, &top_groups);
        batch.columns.iter_mut().for_each(|column| *column = column.select(&top_groups));
    }
    key_sources.into_iter().for_each(|(values, index)| batch.keys.push_from(values, index));
    batch
}
