//! A small histogram.

use serde::{Deserialize, Serialize};

/// The count of each key, in ascending order of keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Counts<K>(Vec<(K, u64)>);

impl<K> Default for Counts<K> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Ord + Clone> Counts<K> {
    /// Only this many of the smallest keys are kept, which does not depend on the merge order.
    const MAX_KEY_COUNT: usize = 512;

    pub fn add(&mut self, key: K, count: u64) {
        match self.0.binary_search_by(|(known, _)| known.cmp(&key)) {
            Ok(index) => self.0[index].1 += count,
            Err(index) => self.0.insert(index, (key, count)),
        }
        self.0.truncate(Self::MAX_KEY_COUNT);
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(key, count)| self.add(key.clone(), count));
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, u64)> {
        self.0.iter().map(|(key, count)| (key, *count))
    }

    pub fn total(&self) -> u64 {
        self.iter().map(|(_, count)| count).sum()
    }

    pub fn contains(&self, key: &K) -> bool {
        self.iter().any(|(known, _)| known == key)
    }
}
