//! The allocator.
//!
//! Growing a shared memory races with the threads that are using it, so the host makes the memory
//! at nearly its full size, and it never grows once the pool runs. Pages cost nothing until they
//! are touched.

mod bins;
mod pages;
mod source;

use std::alloc::{GlobalAlloc, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use talc::DefaultBinning;
use talc::base::Talc;

use self::source::LinearMemory;
use crate::execution::ThreadPool;

#[global_allocator]
static HEAP: Heap = Heap(Mutex::new(Talc::new(LinearMemory::UNINITIALIZED)));
static PEAK_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The bytes that can be allocated.
pub(super) fn size() -> usize {
    HEAP.with_arena(|arena| arena.source.end - arena.source.start)
}

/// Has `pool` prefault the pages that allocating `bytes` more will need.
pub(super) fn prepare(pool: ThreadPool, bytes: usize) {
    pages::spawn_prefault(pool, bytes, HEAP.with_arena(|arena| arena.source.end));
}

#[derive(Serialize)]
pub(super) struct Usage {
    used: usize,
    peak: usize,
}

pub(super) fn usage() -> Usage {
    Usage {
        used: HEAP.with_arena(|arena| arena.counters().allocated_bytes),
        peak: PEAK_BYTES.load(Relaxed),
    }
}

/// talc, behind each thread's bins and with a high-water mark. Its lock sleeps rather than spins,
/// since the holder may be waiting for the core that another thread would spin on.
struct Heap(Mutex<Arena>);

type Arena = Talc<LinearMemory, DefaultBinning>;

impl Heap {
    /// Calls `action` with the locked arena, and updates the high-water mark.
    fn with_arena<T>(&self, action: impl FnOnce(&mut Arena) -> T) -> T {
        let mut arena = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let result = action(&mut arena);
        if arena.counters().allocated_bytes > PEAK_BYTES.load(Relaxed) {
            PEAK_BYTES.store(arena.counters().allocated_bytes, Relaxed);
        }
        result
    }
}

// SAFETY: every block comes from talc and goes back to it under one layout: the caller's, or for
// a small block the rounded one, which is no smaller and no less aligned.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let small = bins::round_layout(layout);
        let allocate =
            || self.with_arena(|arena| unsafe { arena.allocate(small.unwrap_or(layout)) });
        small
            .and_then(bins::pop)
            .or_else(allocate)
            .map_or_else(report_out_of_memory, NonNull::as_ptr)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let small = bins::round_layout(layout);
        if !small.is_some_and(|small| unsafe { bins::try_push(block, small) }) {
            self.with_arena(|arena| unsafe { arena.deallocate(block, small.unwrap_or(layout)) });
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let new_layout = unsafe { Layout::from_size_align_unchecked(size, layout.align()) };
        let are_large =
            bins::round_layout(layout).is_none() && bins::round_layout(new_layout).is_none();
        if are_large
            && self.with_arena(|arena| unsafe { arena.try_realloc_in_place(block, layout, size) })
        {
            return block;
        }
        let moved = unsafe { self.alloc(new_layout) };
        if !moved.is_null() {
            unsafe {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
                self.dealloc(block, layout);
            }
        }
        moved
    }
}

#[cold]
fn report_out_of_memory() -> *mut u8 {
    super::panic::report("out of memory");
    std::ptr::null_mut()
}
