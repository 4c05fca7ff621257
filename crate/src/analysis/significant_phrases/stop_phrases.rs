//! Phrases that carry no information, or only what the rating already says.

use foldhash::HashSet;

use super::word_lists::{WordLists, get_word_lists};
use crate::ngram::{Corpus, Phrase};
use crate::text::Term;

/// Decides which phrases are not worth listing.
pub struct StopPhrases {
    /// A phrase of only these terms is a stop phrase.
    generic_terms: HashSet<Term>,
    /// So is a phrase that ends in one of these.
    dangling_terms: HashSet<Term>,
}

impl StopPhrases {
    /// Phrases about the rating, such as "gave it two stars".
    pub fn for_ratings(corpus: &Corpus) -> Self {
        let generic_terms = parse_terms(corpus, |lists| lists.ratings);
        Self { generic_terms, dangling_terms: HashSet::default() }
    }

    /// Those, bare verdicts such as "great product", and vague or incomplete phrases.
    pub fn for_verdicts(corpus: &Corpus) -> Self {
        let mut generic_terms = Self::for_ratings(corpus).generic_terms;
        generic_terms.extend(parse_terms(corpus, |lists| lists.verdicts));
        generic_terms.extend(parse_terms(corpus, |lists| lists.vague));
        Self { generic_terms, dangling_terms: parse_terms(corpus, |lists| lists.dangling) }
    }

    pub fn contains(&self, phrase: &Phrase) -> bool {
        phrase.terms().last().is_some_and(|last| self.dangling_terms.contains(last))
            || self.get_specific_terms(phrase).next().is_none()
    }

    /// Whether two phrases differ only in order and generic terms: "great taste", "tastes good".
    pub fn are_equivalent(&self, a: &Phrase, b: &Phrase) -> bool {
        let is_subset =
            |a, b: &Phrase| self.get_specific_terms(a).all(|term| b.terms().contains(term));
        is_subset(a, b) && is_subset(b, a)
    }

    fn get_specific_terms<'a>(&self, phrase: &'a Phrase) -> impl Iterator<Item = &'a Term> {
        phrase.terms().iter().filter(|term| !self.generic_terms.contains(&term.without_modifiers()))
    }
}

/// The terms of one kind of list, under the lexicon of `corpus`.
fn parse_terms(corpus: &Corpus, get_list: fn(&WordLists) -> &'static str) -> HashSet<Term> {
    let words = get_word_lists(corpus.language()).map(get_list).flat_map(str::split_whitespace);
    let terms = words.flat_map(|word| corpus.parse_terms(word));
    terms.map(Term::without_modifiers).collect()
}
