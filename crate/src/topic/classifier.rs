//! Applies topic definitions to reviews.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::clauses::{Clause, Review};
use super::definitions::{Side, TopicDefinitions};
use super::words::WordTable;
use crate::common::cache_key::CacheKey;
use crate::common::error::{Error, Result};
use crate::table::HeapSize;
use crate::text::{Lexicon, TextRules, Tokens, for_each_word};

/// A clause of this many words is long enough to explain, and short enough to have one subject.
const QUOTABLE_WORDS: Range<usize> = 4..20;

/// Topic definitions, ready to apply. It is serialized as its definitions.
#[derive(Deserialize)]
#[serde(try_from = "TopicDefinitions")]
pub struct Classifier {
    pub definitions: TopicDefinitions,
    /// Identifies the definitions in caches.
    pub key: CacheKey,
    table: WordTable,
}

/// A term of a topic in a clause on one side.
#[derive(Clone, Copy)]
pub struct Mention {
    /// See [`Classifier::get_term`].
    pub term: u16,
    pub side: Side,
    /// Higher if the clause makes a better quote.
    pub quote_score: u8,
}

impl Mention {
    /// Whether its clause has a suitable length and, unless it is a request, a clear polarity.
    pub fn is_quotable(self) -> bool {
        self.quote_score >= if self.side == Side::Requests { 6 } else { 8 }
    }
}

/// A clause within one of a review's texts.
pub struct LocatedClause {
    pub text_index: usize,
    /// In bytes.
    pub span: Range<usize>,
    pub quote_score: u8,
}

/// The mentions and the polarity of each of some reviews.
#[derive(Default)]
pub struct ReviewMentions {
    mentions: Vec<Mention>,
    /// The end of each review's mentions.
    ends: Vec<u32>,
    /// -1, 0 or 1, from the text alone.
    pub inferred_sentiments: Vec<i8>,
}

impl ReviewMentions {
    pub fn get(&self, row: u32) -> &[Mention] {
        let start = (row as usize).checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.mentions[start as usize..self.ends[row as usize] as usize]
    }
}

impl HeapSize for ReviewMentions {
    fn heap_size(&self) -> usize {
        self.mentions.heap_size() + self.ends.heap_size() + self.inferred_sentiments.heap_size()
    }
}

impl TryFrom<TopicDefinitions> for Classifier {
    type Error = Error;

    fn try_from(definitions: TopicDefinitions) -> Result<Self> {
        let (table, key) = (WordTable::new(&definitions)?, CacheKey::new(&definitions));
        Ok(Self { definitions, key, table })
    }
}

impl Serialize for Classifier {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.definitions.serialize(serializer)
    }
}

impl Classifier {
    /// The lexicon with which the texts are to be tokenized.
    pub fn lexicon(&self) -> &Lexicon {
        &self.table.lexicon
    }

    pub fn term_count(&self) -> usize {
        self.table.terms.len()
    }

    /// The text of the term at `index`, and the index of its topic.
    pub fn get_term(&self, index: u16) -> (&str, usize) {
        let term = &self.table.terms[usize::from(index)];
        (&term.text, term.topic)
    }

    /// Classifies reviews that have one text in each of `columns`, and a sentiment (NaN without a
    /// rating) in `sentiments`.
    pub fn classify(&self, columns: &[Arc<Tokens>], sentiments: &[f64]) -> ReviewMentions {
        let (mut result, mut review) = (ReviewMentions::default(), Review::new(&self.table));
        for (&sentiment, row) in sentiments.iter().zip(0..) {
            review.clear();
            columns.iter().for_each(|tokens| review.append_text(tokens.word_ids(row)));
            let polarity = review.assign_sides(sentiment);
            for clause in review.clauses.iter().filter(|clause| !clause.terms.is_empty()) {
                self.append_mentions(&review, clause, &mut result.mentions);
            }
            result.ends.push(result.mentions.len() as u32);
            result.inferred_sentiments.push(i8::from(polarity > 0.0) - i8::from(polarity < 0.0));
        }
        result
    }

    /// The clauses of a review that mention `topic` on `side`. `texts` are its title and text.
    pub fn find_clauses(
        &self,
        texts: &[&str],
        sentiment: f64,
        topic: usize,
        side: Side,
    ) -> Vec<LocatedClause> {
        let (mut review, mut spans) = (Review::new(&self.table), Vec::new());
        for (text_index, text) in texts.iter().enumerate() {
            let mut ids = Vec::new();
            for_each_word(text, TextRules::Default, |span, word| {
                ids.push(self.lexicon().intern(word));
                spans.push((!word.is_empty()).then_some((text_index, span)));
            });
            review.append_text(ids.into_iter());
        }
        review.assign_sides(sentiment);
        let locate_clause = |clause: &Clause| {
            let mut mentions = Vec::new();
            self.append_mentions(&review, clause, &mut mentions);
            let is_match =
                |mention: &&Mention| mention.side == side && self.get_term(mention.term).1 == topic;
            let quote_score = mentions.iter().find(is_match)?.quote_score;
            let words = || spans[clause.words.clone()].iter().flatten();
            let ((text_index, first), (_, last)) = (words().next()?, words().next_back()?);
            Some(LocatedClause {
                text_index: *text_index,
                span: first.start..last.end,
                quote_score,
            })
        };
        review.clauses.iter().filter_map(locate_clause).collect()
    }

    #[inline(never)]
    fn append_mentions(&self, review: &Review, clause: &Clause, mentions: &mut Vec<Mention>) {
        for side in Side::ALL.into_iter().filter(|&side| clause.is_on(side)) {
            let strength = if side == Side::Praise { clause.polarity } else { -clause.polarity };
            let quote_score = 6 * u8::from(QUOTABLE_WORDS.contains(&clause.words.len()))
                + strength.clamp(0.0, 2.0) as u8 * 2
                + u8::from(clause.terms.len() == 1);
            for &term in &review.terms[clause.terms.clone()] {
                if self.definitions.topics[self.get_term(term).1].is_counted(side) {
                    mentions.push(Mention { term, side, quote_score });
                }
            }
        }
    }
}
