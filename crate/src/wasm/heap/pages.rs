//! Prefaults memory before the allocator claims it.
//!
//! The system takes longer to provide a page than the coordinator takes to fill it, so page faults
//! on first write would be most of the coordinator's time.

use std::ops::Range;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::execution::ThreadPool;

/// The unit in which memory is claimed and prefaulted.
pub(super) const CHUNK_BYTES: usize = 1 << 20;
const SYSTEM_PAGE_BYTES: usize = 4 << 10;
const CHUNKS_PER_TASK: usize = 4;
/// Bounds the memory that is prefaulted in vain if a job stops early.
const MAX_PREFAULT_BYTES: usize = 64 << 20;

/// A chunk is prefaulted only inside its `Once`, which the allocator completes before it uses the
/// chunk. So prefaulting has exclusive access.
static CHUNKS: [Once; usize::MAX / CHUNK_BYTES + 1] = [const { Once::new() }; _];
/// The end of the chunks that the allocator has claimed, as a chunk index.
static CLAIMED_END: AtomicUsize = AtomicUsize::new(0);
/// The end of the chunks that have a prefault task, as a chunk index.
static SCHEDULED_END: AtomicUsize = AtomicUsize::new(0);

/// Reserves the memory below `end_address` for the allocator. Waits for prefaulting in progress
/// there, and cancels any that is queued.
pub(super) fn claim_until(end_address: usize) {
    let end = end_address.div_ceil(CHUNK_BYTES);
    CHUNKS[CLAIMED_END.swap(end, Relaxed)..end].iter().for_each(|chunk| chunk.call_once(|| ()));
}

/// Has `pool` prefault the next `bytes` that the allocator will claim, below `end_address`.
pub(super) fn spawn_prefault(pool: ThreadPool, bytes: usize, end_address: usize) {
    let claimed_end = CLAIMED_END.load(Relaxed);
    let end =
        (claimed_end + bytes.min(MAX_PREFAULT_BYTES) / CHUNK_BYTES).min(end_address / CHUNK_BYTES);
    let mut start = SCHEDULED_END.load(Relaxed).max(claimed_end);
    while start + CHUNKS_PER_TASK <= end {
        let chunks = start..start + CHUNKS_PER_TASK;
        pool.spawn_background(Box::new(|| prefault_chunks(chunks)));
        start += CHUNKS_PER_TASK;
    }
    SCHEDULED_END.store(start, Relaxed);
}

fn prefault_chunks(indices: Range<usize>) {
    for index in indices {
        CHUNKS[index].call_once(|| {
            for offset in (0..CHUNK_BYTES).step_by(SYSTEM_PAGE_BYTES) {
                // SAFETY: the chunk is inside the memory and above all that is claimed, and the
                // allocator cannot claim it until this closure returns.
                unsafe { ((index * CHUNK_BYTES + offset) as *mut u8).write_volatile(0) };
            }
        });
    }
}
