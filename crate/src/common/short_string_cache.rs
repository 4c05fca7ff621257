//! A direct-mapped cache of a function of short strings. A few words make up most of any text, and
//! hashing each as a string takes several times as long as this does.

use std::ops::Range;

use wide::bytemuck::cast;
use wide::u8x16;

use crate::common::simd;

const SLOT_BITS: u32 = 14;

/// The latest result for each slot, with its text padded with 0xff, which UTF-8 never contains.
pub struct ShortStringCache<T>(Vec<([u64; 2], T)>);

impl<T: Copy + Default> Default for ShortStringCache<T> {
    fn default() -> Self {
        Self(vec![Default::default(); 1 << SLOT_BITS])
    }
}

impl<T: Copy> ShortStringCache<T> {
    /// What `compute`, which must always be the same function, gives for a `span` of `text`.
    #[inline(always)]
    pub fn get_or_compute(
        &mut self,
        text: &str,
        span: Range<usize>,
        compute: &dyn Fn(&str) -> T,
    ) -> T {
        static PADDING: [[u8; 16]; 2] = [[0; 16], [0xff; 16]];
        if span.len() >= 16 {
            return compute(&text[span]);
        }
        let padding = simd::load_lanes(&PADDING.as_flattened()[16 - span.len()..]);
        let lanes: u8x16 = simd::load_lanes(&text.as_bytes()[span.start..]) | padding;
        let key @ [head, tail]: [u64; 2] = cast(lanes);
        let slot = (head ^ tail << 3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS);
        let (cached_key, result) = &mut self.0[slot as usize];
        if (cached_key[0] ^ head) | (cached_key[1] ^ tail) != 0 {
            (*cached_key, *result) = (key, compute(&text[span]));
        }
        *result
    }
}

#[cfg(test)]
#[test]
fn cached_results_equal_computed_results() {
    let text: String =
        (0..400_u32).map(|index| ['a', 'b', '\0'][(index * index / 7 % 3) as usize]).collect();
    let digest = |part: &str| xxhash_rust::xxh3::xxh3_64(part.as_bytes());
    let mut recent = ShortStringCache::default();
    for start in 0..text.len() {
        for end in start..=text.len().min(start + 20) {
            assert_eq!(
                recent.get_or_compute(&text, start..end, &digest),
                digest(&text[start..end])
            );
        }
    }
}
