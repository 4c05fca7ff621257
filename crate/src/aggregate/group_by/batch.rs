//! Finished groups, and their order.

use serde::Deserialize;

use crate::aggregate::candidate::{Candidate, can_enter_top_k};
use crate::aggregate::key::{EncodedValues, KeyHash};
use crate::table::Column;
use crate::value::Value;

/// The finished groups of one hash range, in no particular order.
#[derive(Default)]
pub struct GroupBatch {
    pub keys: EncodedValues,
    /// The position of each group's first record among all records.
    pub first_positions: Vec<u64>,
    /// One for each reducer.
    pub columns: Vec<Column<'static>>,
    /// The key hashes, if value lists exceeded the budget. Quantiles and distinct counts are then
    /// still to be computed.
    pub overflowed_hashes: Vec<KeyHash>,
}

impl GroupBatch {
    pub fn group_count(&self) -> usize {
        self.first_positions.len()
    }
}

/// The `k` groups with the greatest result of the reducer at index `reducer`, or if `negated` the
/// smallest.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TopGroups {
    pub k: usize,
    pub reducer: usize,
    pub negated: bool,
}

/// The index of a group's batch, and its index within that.
pub type GroupPosition = (usize, usize);

/// Returns the `top` groups by rank or, without `top`, all groups by key.
pub fn sort_groups(batches: &[GroupBatch], top: Option<TopGroups>) -> Vec<GroupPosition> {
    let get_key = |(batch, group): GroupPosition| batches[batch].keys.get(group);
    if let Some(top) = top {
        let candidates = top.find_top_candidates(batches, &get_key);
        return candidates.iter().map(|candidate| candidate.position).collect();
    }
    let mut groups = Vec::with_capacity(batches.iter().map(GroupBatch::group_count).sum());
    for_each_position(batches, |position| groups.push((get_key(position).sort_prefix(), position)));
    groups.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| get_key(a.1).cmp(&get_key(b.1))));
    groups.into_iter().map(|(_, position)| position).collect()
}

#[inline(always)]
fn for_each_position(batches: &[GroupBatch], mut visit: impl FnMut(GroupPosition)) {
    for (index, batch) in batches.iter().enumerate() {
        (0..batch.group_count()).for_each(|group| visit((index, group)));
    }
}

impl TopGroups {
    fn find_top_candidates<'a>(
        self,
        batches: &'a [GroupBatch],
        get_key: &dyn Fn(GroupPosition) -> Value<'a>,
    ) -> Vec<Candidate<'a>> {
        let mut top_k = Candidate::top_k(self.k);
        for_each_position(batches, |position @ (batch, group)| {
            let score = self.get_score(&batches[batch], group);
            if can_enter_top_k(&score, &top_k) {
                top_k.push(Candidate { score, key: get_key(position), position });
            }
        });
        top_k.into_sorted()
    }

    #[inline(always)]
    fn get_score(self, batch: &GroupBatch, group: usize) -> Value<'_> {
        let result = batch.columns[self.reducer].get(group);
        if self.negated { Value::number(-result.as_number().unwrap_or(f64::NAN)) } else { result }
    }

    /// The ascending indices of the top groups of `batch`, whose `keys` may still be empty.
    pub(super) fn find_top_groups<'a>(
        self,
        batch: &'a GroupBatch,
        get_key: impl Fn(usize) -> Value<'a>,
    ) -> Vec<u32> {
        let candidates =
            self.find_top_candidates(std::slice::from_ref(batch), &|(_, group)| get_key(group));
        let mut groups: Vec<_> =
            candidates.iter().map(|candidate| candidate.position.1 as u32).collect();
        groups.sort_unstable();
        groups
    }
}
