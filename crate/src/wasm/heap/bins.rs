//! Per-thread free lists of small blocks, which avoid the heap's lock.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::{NonNull, null_mut};

/// Sizes are rounded up to a multiple of this, which is also every block's alignment.
const SIZE_STEP: usize = 8;
const MAX_BLOCK_BYTES: usize = 256;
const MAX_BLOCKS_PER_BIN: usize = 32;

/// Free blocks of one size. Each holds the address of the next.
struct Bin {
    first: Cell<*mut u8>,
    length: Cell<usize>,
}

type Bins = [Bin; MAX_BLOCK_BYTES / SIZE_STEP + 1];

thread_local! {
    static BINS: Bins = const { [const { Bin { first: Cell::new(null_mut()), length: Cell::new(0) } }; _] };
}

// A new thread allocates its thread-locals before it has any, so that block must not be small.
const _: () = assert!(size_of::<Bins>() > MAX_BLOCK_BYTES);

/// The layout that all blocks of `layout`'s bin have, if it is small.
#[inline(always)]
pub(super) fn round_layout(layout: Layout) -> Option<Layout> {
    let is_small = layout.size() <= MAX_BLOCK_BYTES && layout.align() <= SIZE_STEP;
    Layout::from_size_align(layout.size().next_multiple_of(SIZE_STEP), SIZE_STEP)
        .ok()
        .filter(|_| is_small)
}

/// A free block of a [`round_layout`] layout.
#[inline(always)]
pub(super) fn pop(layout: Layout) -> Option<NonNull<u8>> {
    BINS.with(|bins| {
        let bin = &bins[layout.size() / SIZE_STEP];
        let block = NonNull::new(bin.first.get())?;
        // SAFETY: `try_push` wrote the next block's address here.
        bin.first.set(unsafe { block.cast().read() });
        bin.length.update(|length| length - 1);
        Some(block)
    })
}

/// Adds `block` to its bin. Returns false if that is full.
///
/// # Safety
/// The block must be free, and of the [`round_layout`] `layout`.
#[inline(always)]
pub(super) unsafe fn try_push(block: *mut u8, layout: Layout) -> bool {
    BINS.with(|bins| {
        let bin = &bins[layout.size() / SIZE_STEP];
        let has_capacity = bin.length.get() < MAX_BLOCKS_PER_BIN;
        if has_capacity {
            // SAFETY: the block is ours, and large and aligned enough for an address.
            unsafe { block.cast::<*mut u8>().write(bin.first.replace(block)) };
            bin.length.update(|length| length + 1);
        }
        has_capacity
    })
}
