//! A cache of a few entries. A linear search is faster than hashing at this size.

/// Holds the `CAPACITY` most recently used entries.
pub struct LruCache<K, V, const CAPACITY: usize> {
    /// Least recently used first.
    entries: Vec<(K, V)>,
}

impl<K, V, const CAPACITY: usize> Default for LruCache<K, V, CAPACITY> {
    fn default() -> Self {
        Self { entries: Vec::new() }
    }
}

impl<K: PartialEq, V, const CAPACITY: usize> LruCache<K, V, CAPACITY> {
    pub fn get(&mut self, key: &K) -> Option<&V> {
        let index = self.entries.iter().position(|(candidate, _)| candidate == key)?;
        self.entries[index..].rotate_left(1);
        self.entries.last().map(|(_, value)| value)
    }

    /// Adds an entry, and returns the value that it evicts.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        self.entries.push((key, value));
        (self.entries.len() > CAPACITY).then(|| self.entries.remove(0).1)
    }
}

#[cfg(test)]
#[test]
fn insert_evicts_the_least_recently_used_entry() {
    let mut cache = LruCache::<_, _, 2>::default();
    assert_eq!([cache.insert(1, 'a'), cache.insert(2, 'b')], [None, None]);
    assert_eq!(cache.get(&1), Some(&'a'));
    assert_eq!(cache.insert(3, 'c'), Some('b'));
    assert_eq!(cache.get(&2), None);
}
