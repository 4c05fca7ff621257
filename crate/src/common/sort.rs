//! A stable sort that is compiled once. Each instance of `sort_by` adds kilobytes to the download.

use std::cmp::Ordering;

/// Returns the first `k` of `items` in the order of `compare`. Ties keep their order.
pub fn sort_and_truncate<T>(
    items: Vec<T>,
    k: usize,
    compare: impl Fn(&T, &T) -> Ordering,
) -> Vec<T> {
    let order = argsort(items.len(), &|a, b| compare(&items[a], &items[b]));
    let mut items: Vec<_> = items.into_iter().map(Some).collect();
    order.into_iter().take(k).filter_map(|index| items[index].take()).collect()
}

fn argsort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..length).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}
