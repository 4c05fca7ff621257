//! The classes of function words.

use foldhash::HashMap;

/// The role of a function word in a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Particle {
    Stopword,
    /// A stopword that stays part of a negated term, so "no after taste" is not "no taste".
    Qualifier,
    /// A stopword that ends the scope of a negator, such as "and".
    Coordinator,
    /// Negates the next term.
    Negator,
    /// Negates the next term, or the previous one if the clause has no next term.
    BidirectionalNegator,
    /// Negates the previous term.
    TrailingNegator,
    /// "Too".
    Excess,
    /// Ends a phrase, as a comma does.
    ClauseBoundary,
    /// Cancels a negator, as in "not only".
    Limiter,
}

impl Particle {
    /// Whether the word is a plain stopword outside the scope of a negator.
    pub fn is_stopword(self) -> bool {
        matches!(self, Self::Stopword | Self::Qualifier | Self::Coordinator)
    }
}

pub(super) type ParticleTable = HashMap<&'static str, Particle>;

/// The word lists of one language, separated by whitespace. A later list overrides an earlier one.
pub(super) struct WordLists {
    /// The stopwords of NLTK, or else of Stopwords ISO.
    pub published_stopwords: &'static str,
    pub more_stopwords: &'static str,
    /// Published stopwords that carry meaning in a review.
    pub content_words: &'static str,
    pub qualifiers: &'static str,
    pub coordinators: &'static str,
    pub negators: &'static str,
    pub bidirectional_negators: &'static str,
    pub trailing_negators: &'static str,
    pub excess: &'static str,
    pub clause_boundaries: &'static str,
    pub limiters: &'static str,
}

/// Stopwords in every language.
const UNIVERSAL_STOPWORDS: &str = "& % $ www com http https br asin";

impl WordLists {
    pub const EMPTY: Self = Self {
        published_stopwords: "",
        more_stopwords: "",
        content_words: "",
        qualifiers: "",
        coordinators: "",
        negators: "",
        bidirectional_negators: "",
        trailing_negators: "",
        excess: "",
        clause_boundaries: "",
        limiters: "",
    };

    pub fn to_table(&self) -> ParticleTable {
        let mut table = ParticleTable::default();
        for (list, particle) in [
            (self.published_stopwords, Some(Particle::Stopword)),
            (UNIVERSAL_STOPWORDS, Some(Particle::Stopword)),
            (self.more_stopwords, Some(Particle::Stopword)),
            (self.content_words, None),
            (self.qualifiers, Some(Particle::Qualifier)),
            (self.coordinators, Some(Particle::Coordinator)),
            (self.negators, Some(Particle::Negator)),
            (self.bidirectional_negators, Some(Particle::BidirectionalNegator)),
            (self.trailing_negators, Some(Particle::TrailingNegator)),
            (self.excess, Some(Particle::Excess)),
            (self.clause_boundaries, Some(Particle::ClauseBoundary)),
            (self.limiters, Some(Particle::Limiter)),
        ] {
            for word in list.split_whitespace() {
                match particle {
                    Some(particle) => table.insert(word, particle),
                    None => table.remove(word),
                };
            }
        }
        table
    }
}
