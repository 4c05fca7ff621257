//! Prefetching scattered memory. WASM has no instruction for that, but a loop that
//! only reads from it overlaps many cache misses.

/// Touches each of `slices` at both ends and twice between.
#[inline(always)]
pub fn prefetch<'a>(slices: impl Iterator<Item = &'a [u8]>) {
    let mut touched = 0;
    for bytes in slices {
        if let [first, .., last] | [first @ last] = bytes {
            let third = bytes.len() / 3;
            touched ^= first ^ bytes[third] ^ bytes[2 * third] ^ last;
        }
    }
    std::hint::black_box(touched);
}
