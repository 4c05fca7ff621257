//! The role of each word in a phrase, cached for each thread and lexicon.

use super::language::Particle;
use super::phrase::Term;
use super::word_id::{MIN_TWO_UNIT_ID, WordId};

/// The role of a word in a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenClass {
    /// A content word with this stem.
    Term(WordId),
    Particle(Particle),
    /// Skipped without leaving a gap.
    Ignored,
}

/// Classifies words under the rules of one language.
pub(super) trait Classifier {
    fn classify(&self, id: WordId) -> TokenClass;
    /// The stem that stands for `stem` after the word `qualifier`.
    fn qualify_stem(&self, qualifier: WordId, stem: WordId) -> WordId;
}

/// A gap width that no phrase spans. A stopword adds 1 to a gap.
pub(super) const BREAK_WIDTH: u32 = 8;

/// Marks a code as a gap width and not a term.
pub(super) const GAP_BIT: u32 = 1 << 31;

/// The signatures that are not the hash of a stem. See [`ClauseFilter`](super::ClauseFilter).
pub(super) const UNKNOWN_SIGNATURE: u8 = 0;
pub(super) const STOPWORD_SIGNATURE: u8 = 1;
pub(super) const MODIFIER_SIGNATURE: u8 = 2;
const BOUNDARY_SIGNATURE: u8 = 3;

impl TokenClass {
    pub(super) fn to_signature(self) -> u8 {
        match self {
            Self::Term(stem) => BOUNDARY_SIGNATURE + 1 + (stem % 251) as u8,
            Self::Ignored | Self::Particle(Particle::Limiter) => STOPWORD_SIGNATURE,
            Self::Particle(particle) if particle.is_stopword() => STOPWORD_SIGNATURE,
            Self::Particle(Particle::ClauseBoundary) => BOUNDARY_SIGNATURE,
            Self::Particle(_) => MODIFIER_SIGNATURE,
        }
    }

    /// Encodes the class for the branchless loop, or returns 0 if it needs the slow path.
    pub(super) fn to_code(self) -> u32 {
        match self {
            Self::Term(stem) => Term::from_stem(stem).0,
            Self::Ignored => GAP_BIT,
            Self::Particle(particle) if particle.is_stopword() => GAP_BIT | 1,
            Self::Particle(Particle::ClauseBoundary) => GAP_BIT | BREAK_WIDTH,
            Self::Particle(_) => 0,
        }
    }
}

/// Bounds the memory of each thread. Words with larger ids are rare.
const MAX_CACHED_WORDS: WordId = 1 << 20;

/// The classes computed so far under the rules of one language.
pub(super) struct TokenClassCache {
    /// [`TokenClass::to_code`] by unit. It is 0 for unclassified words and two-unit ids.
    pub codes: Box<[u32; 1 << 16]>,
    /// [`TokenClass::to_signature`] by unit, likewise.
    pub signatures: Box<[u8; 1 << 16]>,
    classes: Vec<Option<TokenClass>>,
}

impl Default for TokenClassCache {
    fn default() -> Self {
        Self {
            codes: vec![0; 1 << 16].try_into().unwrap(),
            signatures: vec![UNKNOWN_SIGNATURE; 1 << 16].try_into().unwrap(),
            classes: Vec::new(),
        }
    }
}

impl TokenClassCache {
    #[inline(always)]
    pub fn get_or_compute(&mut self, id: WordId, classifier: &dyn Classifier) -> TokenClass {
        let cached = self.classes.get(id as usize).copied().flatten();
        cached.unwrap_or_else(|| self.insert(id, classifier.classify(id)))
    }

    #[cold]
    fn insert(&mut self, id: WordId, class: TokenClass) -> TokenClass {
        if id >= MAX_CACHED_WORDS {
            return class;
        }
        self.classes.resize(self.classes.len().max(id as usize + 1), None);
        self.classes[id as usize] = Some(class);
        if id < MIN_TWO_UNIT_ID {
            self.codes[id as usize] = class.to_code();
            self.signatures[id as usize] = class.to_signature();
        }
        class
    }
}
