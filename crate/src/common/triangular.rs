//! Symmetric matrices stored as their lower triangle.

/// The index of the unordered pair of `a` and `b`. `pair_index(n, 0)` is the count for `n` rows.
#[inline(always)]
pub fn pair_index(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}
