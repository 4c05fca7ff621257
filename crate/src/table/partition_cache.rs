//! Results derived from a table, cached with it for later queries.

use std::any::{Any, TypeId};
use std::sync::{Arc, Mutex};

use crate::common::cache_key::CacheKey;
use crate::common::lru_cache::LruCache;
use crate::common::memory_pool::MemoryReservation;

const CAPACITY: usize = 48;

/// The heap memory that a value owns, in bytes.
pub trait HeapSize {
    fn heap_size(&self) -> usize;
}

impl<T> HeapSize for Vec<T> {
    fn heap_size(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

impl<T: HeapSize> HeapSize for Option<T> {
    fn heap_size(&self) -> usize {
        self.as_ref().map_or(0, T::heap_size)
    }
}

/// The most recently used results, by key and type. They are dropped with their table.
pub struct PartitionCache {
    results: Mutex<LruCache<(CacheKey, TypeId), CachedResult, CAPACITY>>,
    reservation: MemoryReservation,
}

struct CachedResult {
    value: Arc<dyn Any + Send + Sync>,
    byte_count: usize,
}

impl PartitionCache {
    pub(super) fn new(reservation: MemoryReservation) -> Self {
        Self { results: Mutex::default(), reservation }
    }

    /// The memory of the table and of its cached results.
    pub fn reservation(&self) -> &MemoryReservation {
        &self.reservation
    }

    /// The `T` cached under `key`. On a miss, `compute` runs without the lock held.
    pub fn get_or_compute<T: HeapSize + Send + Sync + 'static>(
        &self,
        key: CacheKey,
        compute: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = (key, TypeId::of::<T>());
        self.get(key).and_then(|value| value.downcast().ok()).unwrap_or_else(|| {
            let value = Arc::new(compute());
            let byte_count = size_of::<CachedResult>() + T::heap_size(&value);
            self.insert(key, CachedResult { value: value.clone(), byte_count });
            value
        })
    }

    fn get(&self, key: (CacheKey, TypeId)) -> Option<Arc<dyn Any + Send + Sync>> {
        Some(self.results.lock().unwrap().get(&key)?.value.clone())
    }

    fn insert(&self, key: (CacheKey, TypeId), result: CachedResult) {
        self.reservation.grow(result.byte_count);
        if let Some(evicted) = self.results.lock().unwrap().insert(key, result) {
            self.reservation.shrink(evicted.byte_count);
        }
    }
}
