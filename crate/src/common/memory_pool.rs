//! Accounting for the memory budget that cached partitions and running folds share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A byte limit and the bytes reserved against it. Clones share the count.
#[derive(Clone)]
pub struct MemoryPool {
    limit: usize,
    reserved: Arc<AtomicUsize>,
}

impl MemoryPool {
    pub fn new(limit: usize) -> Self {
        Self { limit, reserved: Arc::default() }
    }

    /// The bytes that a fold may hold before it splits its work into more passes. Cached
    /// partitions are evicted in its favour.
    pub fn fold_limit(&self) -> usize {
        self.limit / 4 * 3
    }

    /// The remaining bytes, for partitions in flight.
    pub fn read_limit(&self) -> usize {
        self.limit - self.fold_limit()
    }

    pub fn available_bytes(&self) -> usize {
        self.limit.saturating_sub(self.reserved.load(Relaxed))
    }

    /// The bytes reserved beyond the limit.
    pub fn excess_bytes(&self) -> usize {
        self.reserved.load(Relaxed).saturating_sub(self.limit)
    }

    /// Counts `bytes` until the reservation is dropped. Never fails: eviction restores the limit.
    pub fn reserve(&self, bytes: usize) -> MemoryReservation {
        let reservation = MemoryReservation { pool: self.clone(), bytes: AtomicUsize::new(0) };
        reservation.grow(bytes);
        reservation
    }
}

/// Bytes counted against a [`MemoryPool`].
pub struct MemoryReservation {
    pool: MemoryPool,
    bytes: AtomicUsize,
}

impl MemoryReservation {
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    pub fn memory_pool(&self) -> &MemoryPool {
        &self.pool
    }

    pub fn grow(&self, bytes: usize) {
        self.bytes.fetch_add(bytes, Relaxed);
        self.pool.reserved.fetch_add(bytes, Relaxed);
    }

    pub fn shrink(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
        self.pool.reserved.fetch_sub(bytes, Relaxed);
    }

    pub fn resize(&self, bytes: usize) {
        self.pool.reserved.fetch_add(bytes, Relaxed);
        self.pool.reserved.fetch_sub(self.bytes.swap(bytes, Relaxed), Relaxed);
    }
}

impl Drop for MemoryReservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}
