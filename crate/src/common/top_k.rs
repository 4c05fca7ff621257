//! Streaming selection of the first `k` items.

use std::cmp::Ordering;

use super::sort::sort_and_truncate;

/// The first `k` items of a stream in the order of `compare`, in memory for about `2 * k`.
/// Of equal items, the earlier comes first.
pub struct TopK<T, C = fn(&T, &T) -> Ordering> {
    k: usize,
    compare: C,
    /// If `has_threshold`, the first `k` are sorted.
    items: Vec<T>,
    has_threshold: bool,
}

impl<T> TopK<T> {
    pub fn new(k: usize, compare: fn(&T, &T) -> Ordering) -> Self {
        Self::with_comparator(k, compare)
    }
}

impl<T, C: Fn(&T, &T) -> Ordering> TopK<T, C> {
    /// Like [`TopK::new`], for a `compare` that captures state.
    pub fn with_comparator(k: usize, compare: C) -> Self {
        Self { k, compare, items: Vec::new(), has_threshold: false }
    }

    /// An item that a new one must precede to be kept. `None` until the first truncation.
    #[inline(always)]
    pub fn threshold(&self) -> Option<&T> {
        self.has_threshold.then(|| &self.items[self.k - 1])
    }

    pub fn push(&mut self, item: T) {
        let precedes = |threshold| (self.compare)(&item, threshold).is_lt();
        if self.k == 0 || !self.threshold().is_none_or(precedes) {
            return;
        }
        self.items.push(item);
        if self.items.len() / 2 > self.k {
            self.truncate();
        }
    }

    /// Updates the threshold if it is missing or stale. The cost is amortized over the pushes.
    pub fn tighten_threshold(&mut self) {
        let slack = if self.has_threshold { self.k / 8 + 1 } else { 0 };
        if self.k > 0 && self.items.len() >= self.k + slack {
            self.truncate();
        }
    }

    fn truncate(&mut self) {
        self.items = sort_and_truncate(std::mem::take(&mut self.items), self.k, &self.compare);
        self.has_threshold = true;
    }

    pub fn into_sorted(self) -> Vec<T> {
        sort_and_truncate(self.items, self.k, &self.compare)
    }
}

#[cfg(test)]
#[test]
fn top_k_agrees_with_a_stable_sort() {
    let items: Vec<_> = (0..200).map(|index| (index * index % 17, index)).collect();
    let mut expected = items.clone();
    expected.sort_by_key(|item| item.0);
    for k in [0, 1, 7, 200, 300] {
        let mut top_k = TopK::<(i32, i32)>::new(k, |a, b| a.0.cmp(&b.0));
        items.iter().for_each(|&item| top_k.push(item));
        assert_eq!(top_k.into_sorted(), expected[..k.min(200)]);
    }
}
