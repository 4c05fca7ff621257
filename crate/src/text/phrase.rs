//! Terms and phrases as integers.

use serde::{Deserialize, Serialize};

use super::word_id::WordId;

/// A content word: its stem, and whether "not" or "too" modifies it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Term(pub u32);

impl Term {
    pub const BITS: u32 = 30;
    pub(super) const NEGATED: u32 = 1;
    pub(super) const EXCESSIVE: u32 = 2;
    /// The modifiers are the low bits, so that all terms of frequent words are small.
    pub const MODIFIER_BITS: u32 = 2;

    /// The term of `stem` without modifiers.
    #[inline(always)]
    pub fn from_stem(stem: WordId) -> Self {
        Self(stem << Self::MODIFIER_BITS)
    }

    pub fn stem(self) -> WordId {
        self.0 >> Self::MODIFIER_BITS
    }

    pub fn modifiers(self) -> u32 {
        self.0 % (1 << Self::MODIFIER_BITS)
    }

    /// Whether "not" modifies the term.
    pub fn is_negated(self) -> bool {
        self.0 & Self::NEGATED != 0
    }

    pub fn without_modifiers(self) -> Self {
        Self::from_stem(self.stem())
    }

    /// Whether the term spans several words, as "not recommend" and "too sweet" do.
    pub fn is_modified(self) -> bool {
        self.modifiers() != 0
    }
}

/// One to four consecutive terms, padded with the default term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Phrase(pub [Term; Self::MAX_TERMS]);

impl Phrase {
    pub const MAX_TERMS: usize = 4;

    /// The phrase of the first [`Phrase::MAX_TERMS`] of `terms`, which must not be empty.
    #[inline]
    pub fn new(terms: &[Term]) -> Self {
        Self(std::array::from_fn(|index| terms.get(index).copied().unwrap_or_default()))
    }

    pub fn terms(&self) -> &[Term] {
        &self.0[..self.0.iter().take_while(|&&term| term != Term::default()).count()]
    }

    /// The index of the term at which `part` first occurs in this phrase.
    pub fn find(&self, part: &Self) -> Option<usize> {
        self.terms().windows(part.terms().len()).position(|window| window == part.terms())
    }
}
