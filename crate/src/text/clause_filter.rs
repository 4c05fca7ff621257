//! Finds the clauses that may contain one of a few phrases, without building their terms.
//!
//! Each word has a one-byte signature. Two consecutive signatures, stopwords aside, select a flag,
//! and only a clause with a set flag is read in full. A set flag can be wrong, a clear one cannot.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::token_class::{
    Classifier, MODIFIER_SIGNATURE, STOPWORD_SIGNATURE, TokenClass, TokenClassCache,
    UNKNOWN_SIGNATURE,
};
use super::word_id::{WordId, unpack_id};

/// A flag for each pair of signatures.
pub struct ClauseFilter(Box<[bool; 1 << 16]>);

impl ClauseFilter {
    /// A filter that accepts no clause.
    pub(super) fn new() -> Self {
        let mut filter = Self(vec![false; 1 << 16].try_into().unwrap());
        // An unclassified word stops the fast loop too.
        (0..=u8::MAX).for_each(|first| filter.accept_pair(first, UNKNOWN_SIGNATURE));
        filter
    }

    /// Accepts the clauses in which `stem` occurs.
    pub(super) fn accept_stem(&mut self, stem: WordId) {
        (0..=u8::MAX).for_each(|first| self.accept_pair(first, get_stem_signature(stem)));
    }

    /// Accepts the clauses in which `stem` has a modifier on either side.
    pub(super) fn accept_modified_stem(&mut self, stem: WordId) {
        self.accept_pair(MODIFIER_SIGNATURE, get_stem_signature(stem));
        self.accept_pair(get_stem_signature(stem), MODIFIER_SIGNATURE);
    }

    /// Accepts the clauses in which `second` is the next stem after `first`.
    pub(super) fn accept_stems(&mut self, first: WordId, second: WordId) {
        self.accept_pair(get_stem_signature(first), get_stem_signature(second));
    }

    fn accept_pair(&mut self, first: u8, second: u8) {
        self.0[usize::from(first) << 8 | usize::from(second)] = true;
    }

    /// The range of the first accepted clause of `units` from `start` on, which must be the start
    /// of a clause. Clauses end at breaks, which neither a phrase nor a modifier crosses.
    #[inline(always)]
    pub(super) fn find_clause(
        &self,
        units: &[u16],
        start: usize,
        classes: &mut TokenClassCache,
        classifier: &dyn Classifier,
    ) -> Option<Range<usize>> {
        let (mut offset, mut previous) = (start, STOPWORD_SIGNATURE);
        loop {
            (offset, previous) =
                self.skip_rejected_pairs(units, offset, previous, &classes.signatures);
            let word_start = offset;
            let class = classes.get_or_compute(unpack_id(units, &mut offset)?, classifier);
            let signature = class.to_signature();
            if self.0[usize::from(previous) << 8 | usize::from(signature)] {
                // The second unit of an id is never 0, so every 0 is a break.
                let before = units[start..word_start].iter().rev().take_while(|&&unit| unit != 0);
                let after = units[offset..].iter().take_while(|&&unit| unit != 0);
                return Some(word_start - before.count()..offset + after.count());
            }
            previous = if signature == STOPWORD_SIGNATURE { previous } else { signature };
        }
    }

    /// The offset of the next word whose pair is flagged, and the signature that precedes it.
    #[inline(never)]
    fn skip_rejected_pairs(
        &self,
        units: &[u16],
        mut offset: usize,
        previous: u8,
        signatures: &[u8; 1 << 16],
    ) -> (usize, u8) {
        let (flags, mut previous) = (&*self.0, previous);
        while offset < units.len() {
            let signature = signatures[usize::from(units[offset])];
            if flags[usize::from(previous) << 8 | usize::from(signature)] {
                break;
            }
            previous = select_unpredictable(signature == STOPWORD_SIGNATURE, previous, signature);
            offset += 1;
        }
        (offset, previous)
    }
}

fn get_stem_signature(stem: WordId) -> u8 {
    TokenClass::Term(stem).to_signature()
}
