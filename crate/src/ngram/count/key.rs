//! Packs a phrase into a bucket index and an integer key.

use crate::text::{Phrase, Term};

pub(super) const BUCKET_COUNT: usize = 1 << BUCKET_BITS;
const BUCKET_BITS: u32 = 10;

/// A mention is a key with a tag in its low bits: the review's group, and [`NEW_REVIEW`].
const TAG_BITS: u32 = 3;
/// Marks the first mention of a review in a bucket.
pub(super) const NEW_REVIEW: u32 = 4;

/// The part of a phrase that its bucket does not determine, with free bits for a tag.
pub(super) trait Key: Copy + Default + Eq + Send + Sync + 'static {
    fn with_tag(self, tag: u32) -> Self;
    /// The key and the tag.
    fn split_tag(self) -> (Self, u32);
    /// Well mixed in its high bits.
    fn hash(self) -> u32;
    fn to_phrase(self, bucket: usize) -> Phrase;
}

/// Two terms of this many bits fit a narrow key. That covers nearly all mentions.
const NARROW_TERM_BITS: u32 = 19;
const HIGH_BITS: u32 = NARROW_TERM_BITS - BUCKET_BITS;

/// The bucket and the 32-bit key of one or two terms, if they fit. The low bits of the second term
/// are stored only in the bucket index, offset by the hash of the key.
#[inline(always)]
pub(super) fn pack_narrow(Term(first): Term, Term(second): Term) -> Option<(usize, u32)> {
    let key = (first << HIGH_BITS | second >> BUCKET_BITS) << TAG_BITS;
    let fits = (first | second) >> NARROW_TERM_BITS == 0;
    fits.then(|| (second.wrapping_add(get_bucket_offset(key)) as usize % BUCKET_COUNT, key))
}

#[inline(always)]
fn get_bucket_offset(key: u32) -> u32 {
    key.wrapping_mul(0x85eb_ca6b) >> (32 - BUCKET_BITS)
}

impl Key for u32 {
    #[inline(always)]
    fn with_tag(self, tag: u32) -> Self {
        self | tag
    }

    #[inline(always)]
    fn split_tag(self) -> (Self, u32) {
        (self >> TAG_BITS << TAG_BITS, self % (1 << TAG_BITS))
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        self.wrapping_mul(0x9e37_79b1)
    }

    #[inline(always)]
    fn to_phrase(self, bucket: usize) -> Phrase {
        let low = (bucket as u32).wrapping_sub(get_bucket_offset(self)) % BUCKET_COUNT as u32;
        let high = (self >> TAG_BITS) % (1 << HIGH_BITS);
        let (first, second) = (self >> TAG_BITS >> HIGH_BITS, high << BUCKET_BITS | low);
        Phrase([Term(first), Term(second), Term(0), Term(0)])
    }
}

/// Two terms in each half.
pub(super) type WideKey = [u64; 2];

/// The bucket and the key of any phrase.
#[inline(always)]
pub(super) fn pack_wide(Phrase([a, b, c, d]): Phrase) -> (usize, WideKey) {
    let pack = |Term(high), Term(low)| (u64::from(high) << Term::BITS | u64::from(low)) << TAG_BITS;
    let key = [pack(a, b), pack(c, d)];
    ((mix_wide(key) >> 22) as usize % BUCKET_COUNT, key)
}

#[inline(always)]
fn mix_wide([a, b]: WideKey) -> u64 {
    let mixed = a.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ b.wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Key for WideKey {
    #[inline(always)]
    fn with_tag(self, tag: u32) -> Self {
        [self[0] | u64::from(tag), self[1]]
    }

    #[inline(always)]
    fn split_tag(self) -> (Self, u32) {
        ([self[0] >> TAG_BITS << TAG_BITS, self[1]], self[0] as u32 % (1 << TAG_BITS))
    }

    #[inline(always)]
    fn hash(self) -> u32 {
        (mix_wide(self) >> 32) as u32
    }

    fn to_phrase(self, _: usize) -> Phrase {
        let unpack =
            |half: usize, shift| Term((self[half] >> TAG_BITS >> shift) as u32 % (1 << Term::BITS));
        Phrase([unpack(0, Term::BITS), unpack(0, 0), unpack(1, Term::BITS), unpack(1, 0)])
    }
}
