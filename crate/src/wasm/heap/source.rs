//! Gives the allocator memory as it needs it, from the bottom up.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;
use std::ptr::NonNull;

use talc::base::{Talc, binning::Binning};
use talc::source::Source;

use super::pages::{CHUNK_BYTES, claim_until};

const WASM_PAGE_BYTES: usize = 64 << 10;

unsafe extern "C" {
    static __heap_end: u8;
}

/// The addresses of the heap. All are 0 until the first allocation, which precedes the pool.
#[derive(Debug)]
pub(super) struct LinearMemory {
    pub start: usize,
    claimed_end: usize,
    pub end: usize,
}

impl LinearMemory {
    pub const UNINITIALIZED: Self = Self { start: 0, claimed_end: 0, end: 0 };

    fn initialize(&mut self) {
        // wasm-bindgen keeps the state of its threads in the page after the linker's last.
        self.start = (&raw const __heap_end).addr() + WASM_PAGE_BYTES;
        (self.claimed_end, self.end) = (self.start, memory_size(0) * WASM_PAGE_BYTES);

        // The standard library takes a few bytes for each thread from its own allocator, which can
        // only get pages by growing the memory. It keeps what is freed, so let it grow now.
        let reserve = Layout::new::<[u8; 8 * WASM_PAGE_BYTES]>();
        // SAFETY: the block is freed with the layout that it was allocated with.
        unsafe { System.dealloc(std::hint::black_box(System.alloc(reserve)), reserve) };
    }
}

// SAFETY: `acquire` does not use the global allocator.
unsafe impl Source for LinearMemory {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        if talc.source.start == 0 {
            talc.source.initialize();
        }
        let Self { start, claimed_end, end } = talc.source;
        if claimed_end == end {
            return Err(());
        }
        let required_end = claimed_end.saturating_add(layout.size());
        let new_end =
            required_end.checked_next_multiple_of(CHUNK_BYTES).map_or(end, |x| x.min(end));
        claim_until(new_end);
        talc.source.claimed_end = new_end;
        // SAFETY: nothing else uses the memory from `start` to `new_end`. Every end is aligned to a
        // page, so talc's heap ends exactly at `claimed_end`.
        unsafe {
            if claimed_end == start {
                talc.claim(start as *mut u8, new_end - start).ok_or(())?;
            } else {
                talc.extend(NonNull::new_unchecked(claimed_end as *mut u8), new_end as *mut u8);
            }
        }
        Ok(())
    }
}
