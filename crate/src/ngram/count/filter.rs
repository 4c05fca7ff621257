//! Count-min pre-filters, which skip the phrases that are too rare to be needed: nearly all.
//!
//! Phrases share counters by hash. A counter is at least the count of each of its phrases, so one
//! below the minimum count proves that they all are. Results stay exact.

use super::key::{Key, NEW_REVIEW};
use crate::text::{Phrase, Term};

pub(super) const COUNTER_BITS: u32 = 16;
const PASS_BIT: u32 = 1 << 31;

/// Pre-filter for the shuffle. It counts every mention, and a mention is written to a bucket only
/// if its counter has [`PASS_BIT`] set.
#[derive(Clone)]
pub(super) struct CountFilter(Box<[u32; 1 << COUNTER_BITS]>);

impl CountFilter {
    /// A filter that passes nothing.
    pub fn new() -> Self {
        Self(vec![0; 1 << COUNTER_BITS].try_into().unwrap())
    }

    /// A new filter that passes unigrams, and about `count` of this one's highest counters.
    pub fn select_highest(&self, count: usize) -> Self {
        let mut histogram = [0; 1024];
        self.0.iter().for_each(|&counter| histogram[(counter as usize).min(1023)] += 1);
        let mut higher_count = 0;
        let min_count = histogram.iter().rposition(|frequency| {
            higher_count += frequency;
            higher_count >= count
        });
        let mut filter = self.select_blocked(min_count.unwrap_or(0) as u32);
        filter.0[0] = PASS_BIT;
        filter
    }

    /// A new filter that passes the counters at which this one blocked `min_count` mentions or more.
    pub fn select_blocked(&self, min_count: u32) -> Self {
        let mut filter = self.clone();
        for counter in filter.0.iter_mut() {
            *counter = if (min_count.max(1)..PASS_BIT).contains(counter) { PASS_BIT } else { 0 };
        }
        filter
    }

    pub fn passes_any(&self) -> bool {
        self.0.iter().any(|&counter| counter >= PASS_BIT)
    }

    /// Unigrams are cheap to count, so they all pass with the first counter.
    pub fn passes_unigrams(&self) -> bool {
        self.0[0] >= PASS_BIT
    }

    /// Adds the mentions that `other`, a clone of this filter, has counted.
    pub fn merge(&mut self, other: &Self) {
        let pairs = self.0.iter_mut().zip(other.0.iter());
        pairs.for_each(|(counter, other)| *counter += other % PASS_BIT);
    }

    /// If `is_mention`, counts `phrase` and returns whether it passes. There is no branch.
    #[inline(always)]
    pub fn add_and_test(&mut self, Phrase(terms): Phrase, is_mention: bool) -> bool {
        let [Term(a), Term(b), Term(c), Term(d)] = terms;
        let counter = &mut self.0[get_counter_index([a, b, c, d])];
        *counter += u32::from(is_mention);
        (*counter >= PASS_BIT) & is_mention
    }
}

/// The counter of a phrase, from one integer for each term.
#[inline(always)]
pub(super) fn get_counter_index([a, b, c, d]: [u32; Phrase::MAX_TERMS]) -> usize {
    let mixed = a.wrapping_mul(0x9e37_79b1) ^ b.wrapping_mul(0x85eb_ca6b);
    let mixed = mixed ^ c.wrapping_mul(0xc2b2_ae35) ^ d.wrapping_mul(0x27d4_eb2f);
    (mixed >> (32 - COUNTER_BITS)) as usize
}

/// Few enough counters for the L1 cache.
const BUCKET_COUNTER_BITS: u32 = 12;

/// Pre-filter for the table of one bucket, whose mentions are all in memory.
pub(super) struct BucketFilter([u32; 1 << BUCKET_COUNTER_BITS]);

impl BucketFilter {
    pub fn new() -> Self {
        Self([0; _])
    }

    #[inline(always)]
    pub fn get_counter(&mut self, key: impl Key) -> &mut u32 {
        &mut self.0[(key.hash() >> (32 - BUCKET_COUNTER_BITS)) as usize]
    }

    #[inline(never)]
    pub fn add_mentions<K: Key>(&mut self, mentions: &[K]) {
        mentions.iter().for_each(|mention| *self.get_counter(mention.split_tag().0) += 1);
    }

    #[inline(never)]
    pub fn has_counter_at_least(&self, min_count: u32) -> bool {
        self.0.iter().any(|&counter| counter >= min_count)
    }

    /// Retains the mentions whose counter reaches `min_count`. If a removed mention has
    /// [`NEW_REVIEW`], `carry` passes that flag on to the next retained one.
    #[inline(never)]
    pub fn retain_frequent<K: Key>(
        &mut self,
        mentions: &mut Vec<K>,
        min_count: u32,
        carry: &mut u32,
    ) {
        let (slice, mut length, mut flag) = (&mut mentions[..], 0, *carry);
        for index in 0..slice.len() {
            let (key, tag) = slice[index].split_tag();
            let is_removed = u32::from(*self.get_counter(key) < min_count);
            slice[length] = key.with_tag(tag | flag);
            length += 1 - is_removed as usize;
            flag = (tag | flag) & (is_removed * NEW_REVIEW);
        }
        mentions.truncate(length);
        *carry = flag;
    }
}
