//! Searches the terms of a review for a fixed list of phrases.

use std::ops::Range;

use foldhash::HashMap;

use super::phrase::{Phrase, Term};
use super::terms::{PositionedTerm, Terms};

const FILTER_BITS: u32 = 15;

/// A multi-phrase matcher.
pub struct PhraseMatcher {
    /// The indices of each phrase in the list, which may hold duplicates.
    indices: HashMap<Phrase, Vec<usize>>,
    /// Indexed by the hash of a phrase's first two terms: a bit for each phrase length with that
    /// hash. It avoids the lookup in `indices` at nearly every position.
    prefix_filter: Box<[u8; 1 << FILTER_BITS]>,
}

impl PhraseMatcher {
    pub fn new(phrases: &[Phrase]) -> Self {
        let mut matcher = Self { indices: HashMap::default(), prefix_filter: Box::new([0; _]) };
        for (index, phrase) in phrases.iter().enumerate() {
            matcher.indices.entry(*phrase).or_default().push(index);
            matcher.prefix_filter[hash_prefix(phrase.0[0], phrase.0[1])] |=
                1 << phrase.terms().len();
        }
        matcher
    }

    /// The first index of `phrase` in the list.
    pub fn position(&self, phrase: &Phrase) -> Option<usize> {
        self.indices.get(phrase).map(|indices| indices[0])
    }

    /// Calls `visit` with the phrase index and the term range of each occurrence, in order.
    #[inline(always)]
    pub fn for_each_match(&self, terms: &Terms, mut visit: impl FnMut(usize, Range<usize>)) {
        let mut next_start = 0;
        while let Some((start, mut lengths)) = self.find_candidate(terms.as_slice(), next_start) {
            next_start = start + 1;
            while lengths != 0 {
                let range = start..start + lengths.trailing_zeros() as usize;
                let indices =
                    terms.get_phrase(range.clone()).and_then(|phrase| self.indices.get(&phrase));
                indices.into_iter().flatten().for_each(|&index| visit(index, range.clone()));
                lengths &= lengths - 1;
            }
        }
    }

    /// The first position from `index` on that passes the filter, with a bit for each length.
    #[inline(never)]
    fn find_candidate(&self, terms: &[PositionedTerm], mut index: usize) -> Option<(usize, u8)> {
        let (filter, mut term) = (&*self.prefix_filter, terms.get(index)?.term);
        while let Some(&PositionedTerm { term: next, .. }) = terms.get(index + 1) {
            let unigram_bit = filter[hash_prefix(term, Term::default())] & 1 << 1;
            let lengths = unigram_bit | filter[hash_prefix(term, next)];
            if lengths != 0 {
                return Some((index, lengths));
            }
            (index, term) = (index + 1, next);
        }
        let lengths = filter[hash_prefix(term, Term::default())];
        (lengths != 0).then_some((index, lengths))
    }
}

#[inline(always)]
fn hash_prefix(first: Term, second: Term) -> usize {
    let mixed = first.0.wrapping_mul(0x9e37_79b1).wrapping_add(second.0.wrapping_mul(0x85eb_ca6b));
    (mixed >> (32 - FILTER_BITS)) as usize
}
