//! One pass of a hash aggregation: the groups of each partition, within a range of key hashes.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::aggregate::key::{EncodedKeys, KeyDictionary, KeyHash};
use crate::aggregate::reducer::{Reducer, ReducerStates};
use crate::common::error::Result;
use crate::execution::{Fold, register_remote_fold};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::table::HeapSize;

/// Few enough for the hash table of a merge task to stay in the processor's cache.
const GROUPS_PER_TASK: usize = 16_384;

/// Collects the groups from `first_hash` up to the greatest hash that `max_bytes` allows.
#[derive(Serialize, Deserialize)]
pub struct GroupFold {
    pub(super) key: Expr,
    pub(super) keeps_key_values: bool,
    pub(super) reducers: Arc<[Reducer]>,
    pub(super) first_hash: KeyHash,
    pub(super) max_bytes: usize,
}

/// The groups of one partition, sorted by key hash.
#[derive(Serialize, Deserialize)]
pub(super) struct PartitionGroups {
    pub dictionary: Arc<KeyDictionary>,
    /// The index in the view of each key's first record.
    pub first_indices: Vec<u32>,
    /// One for each reducer.
    pub states: Vec<ReducerStates>,
    pub record_count: usize,
}

/// The groups of consecutive partitions, restricted to `hash_range`.
#[derive(Serialize, Deserialize)]
pub struct PartialGroups {
    pub(super) partitions: Vec<PartitionGroups>,
    pub(super) hash_range: RangeInclusive<KeyHash>,
    /// Whether a single group exceeded the budget, so that its value lists were dropped.
    pub(super) has_overflowed: bool,
    pub(super) bytes: usize,
}

register_remote_fold!(GroupFold);

impl Fold for GroupFold {
    type Partial = PartialGroups;
    type Output = PartialGroups;

    fn identity(&self) -> PartialGroups {
        let hash_range = self.first_hash..=KeyHash::MAX;
        PartialGroups { partitions: Vec::new(), hash_range, has_overflowed: false, bytes: 0 }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<PartialGroups> {
        let EncodedKeys { codes, first_indices, dictionary } =
            EncodedKeys::compute(view, &self.key, self.keeps_key_values)?;
        let compute_states =
            |reducer: &Reducer| reducer.compute_states(view, &codes, first_indices.len());
        let states = self.reducers.iter().map(compute_states).collect::<Result<_>>()?;
        let partition =
            PartitionGroups { dictionary, first_indices, states, record_count: view.len() };
        let mut groups = PartialGroups { partitions: vec![partition], ..self.identity() };
        groups.restrict_to(KeyHash::MAX, false);
        Ok(groups)
    }

    fn merge(&self, accumulator: &mut PartialGroups, mut other: PartialGroups) {
        let last_hash = *accumulator.hash_range.end().min(other.hash_range.end());
        let has_overflowed = accumulator.has_overflowed || other.has_overflowed;
        for groups in [&mut *accumulator, &mut other] {
            if (*groups.hash_range.end(), groups.has_overflowed) != (last_hash, has_overflowed) {
                groups.restrict_to(last_hash, has_overflowed);
            }
        }
        accumulator.partitions.extend(other.partitions);
        accumulator.bytes += other.bytes;
        while accumulator.bytes > self.max_bytes && !accumulator.has_overflowed {
            accumulator.halve_hash_range();
        }
    }

    fn finish(&self, groups: PartialGroups) -> Result<PartialGroups> {
        Ok(groups)
    }

    fn count_reserved_bytes(&self, groups: &PartialGroups) -> usize {
        groups.bytes
    }
}

impl PartitionGroups {
    /// The indices of the groups whose key hashes are in `hash_range`.
    pub fn find_index_range(&self, hash_range: &RangeInclusive<KeyHash>) -> Range<usize> {
        let hashes = &self.dictionary.hashes;
        hashes.partition_point(|hash| hash < hash_range.start())
            ..hashes.partition_point(|hash| hash <= hash_range.end())
    }

    fn restrict_to(&mut self, hash_range: &RangeInclusive<KeyHash>, drops_lists: bool) {
        let span = self.find_index_range(hash_range);
        if span.len() < self.first_indices.len() {
            self.dictionary = self.dictionary.slice(span.clone()).into();
            self.first_indices = self.first_indices[span.clone()].to_vec();
            self.states.iter_mut().for_each(|states| *states = states.slice(span.clone()));
        }
        for states in self.states.iter_mut().filter(|_| drops_lists) {
            if let ReducerStates::Lists(lists) = states {
                lists.fill_with(Vec::new);
            }
        }
    }
}

impl HeapSize for PartitionGroups {
    fn heap_size(&self) -> usize {
        let state_bytes = self.states.iter().map(ReducerStates::heap_size).sum::<usize>();
        self.dictionary.heap_size() + self.first_indices.heap_size() + state_bytes
    }
}

impl PartialGroups {
    fn restrict_to(&mut self, last_hash: KeyHash, has_overflowed: bool) {
        (self.hash_range, self.has_overflowed) =
            (*self.hash_range.start()..=last_hash, has_overflowed);
        for partition in &mut self.partitions {
            partition.restrict_to(&self.hash_range, has_overflowed);
        }
        self.bytes = self.partitions.iter().map(PartitionGroups::heap_size).sum();
    }

    /// Hashes are uniform, so half of them lie below the midpoint of the smallest and the greatest.
    fn halve_hash_range(&mut self) {
        let hashes = || self.partitions.iter().map(|partition| &partition.dictionary.hashes);
        let min = *hashes().filter_map(|hashes| hashes.first()).min().expect("bytes is above 0");
        let max = *hashes().filter_map(|hashes| hashes.last()).max().expect("bytes is above 0");
        self.restrict_to(min.midpoint(max), min == max);
    }

    /// Splits `hash_range` into ranges of about [`GROUPS_PER_TASK`] partial groups.
    pub(super) fn split_into_tasks(&self) -> Vec<RangeInclusive<KeyHash>> {
        let group_count: usize =
            self.partitions.iter().map(|groups| groups.first_indices.len()).sum();
        let (mut start, end) = (*self.hash_range.start(), *self.hash_range.end());
        let width = (end - start) / group_count.div_ceil(GROUPS_PER_TASK).max(1) as KeyHash;
        let mut ranges = Vec::new();
        while end - start > width {
            ranges.push(start..=start + width);
            start += width + 1;
        }
        ranges.push(start..=end);
        ranges
    }
}
