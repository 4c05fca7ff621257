//! Splits a review into clauses, and finds the polarity and the topic terms of each.

use std::ops::Range;

use super::definitions::Side;
use super::words::{Contribution, MAX_PHRASE_WORDS, POLAR, Word, WordKind, WordTable};
use crate::text::WordId;

/// Punctuation ends a clause of this many words, or one with a polar word.
const MIN_CLAUSE_WORDS: usize = 3;
/// A conjunction ends a clause of this many words.
const LONG_CLAUSE_WORDS: usize = 8;
/// The number of words that a negator reaches over, stopwords aside.
const NEGATION_REACH: u8 = 3;
/// The polarity of a negator that reaches no negative word: "does not fit".
const NEGATOR_POLARITY: f32 = -1.0;
/// The polarity of "too sweet", unless the word is more negative or is strong praise.
const EXCESS_POLARITY: f32 = -1.5;
const STRONG_PRAISE: f32 = 2.5;

/// Offsets the negators and hedges that accumulate in any long text.
const POLARITY_PER_WORD: f32 = 0.02;

/// The prior polarity of a clause in a negative, a neutral and a positive review, if the review is
/// short and if it is long. A long one also narrates, so fewer of its neutral clauses are complaints.
const RATING_PRIORS: [[f32; 2]; 3] = [[-1.8, 0.25], [0.7, 0.9], [1.0, 1.2]];
/// The numbers of clauses up to which a review is short, and from which it is long.
const CLAUSE_COUNTS: [f32; 2] = [3.0, 13.0];
/// The weight of each adjacent clause.
const CONTEXT_WEIGHT: f32 = 0.3;
const MAX_CONTEXT_POLARITY: f32 = 3.0;
const CONTRAST_PRIOR: f32 = -0.4;
const REQUEST_PRIOR: f32 = -1.0;
/// The polarity in context from which a clause is praise. Below 0 it is a complaint.
const MIN_PRAISE_POLARITY: f32 = 2.0;

#[derive(Clone, Default)]
pub struct Clause {
    /// Indices into [`Review::words`].
    pub words: Range<usize>,
    /// Indices into [`Review::terms`].
    pub terms: Range<usize>,
    /// The sum over its words, without context.
    pub polarity: f32,
    follows_contrast: bool,
    is_request: bool,
    /// A bit for each [`Side`] that it is on.
    pub sides: u8,
}

impl Clause {
    pub fn is_on(&self, side: Side) -> bool {
        self.sides >> side as u8 & 1 != 0
    }
}

/// One review's clauses. The buffers are reused for the next review.
pub struct Review<'a> {
    table: &'a WordTable,
    pub words: Vec<&'a Word>,
    pub clauses: Vec<Clause>,
    pub terms: Vec<u16>,
}

/// The polarity of the clause that is being read.
#[derive(Default)]
struct Scorer {
    sum: f32,
    /// The number of further words that the last negator reaches.
    negation_reach: u8,
    /// Whether the last negator applies backward if no polar word follows.
    is_bidirectional: bool,
    follows_excess: bool,
    /// The polarity of the last polar word, unless it was negated.
    last_polar: f32,
}

impl Scorer {
    #[inline(always)]
    fn add(&mut self, kind: WordKind, mut polarity: f32) {
        if std::mem::take(&mut self.follows_excess)
            && kind != WordKind::Stopword
            && polarity < STRONG_PRAISE
        {
            polarity = polarity.min(EXCESS_POLARITY);
        }
        let is_polar = polarity.abs() >= POLAR;
        if self.negation_reach == 0 {
            self.sum += polarity;
            self.last_polar = if is_polar { polarity } else { self.last_polar };
        } else if is_polar {
            self.sum += negate(polarity);
            (self.negation_reach, self.is_bidirectional) = (0, false);
        } else {
            self.negation_reach -= u8::from(kind != WordKind::Stopword);
        }
    }

    fn add_negator(&mut self, kind: WordKind) {
        // The two parts of "ne ... pas" negate once.
        if self.negation_reach == 0 {
            self.sum += NEGATOR_POLARITY;
        }
        self.negation_reach = NEGATION_REACH;
        self.is_bidirectional = kind != WordKind::Negator;
        if kind == WordKind::TrailingNegator {
            self.end_negation();
        }
    }

    fn end_negation(&mut self) {
        let last_polar = std::mem::take(&mut self.last_polar);
        if self.is_bidirectional && self.negation_reach == NEGATION_REACH && last_polar != 0.0 {
            self.sum += negate(last_polar) - last_polar;
        }
        (self.negation_reach, self.is_bidirectional, self.follows_excess) = (0, false, false);
    }
}

/// What a negated word adds to its negator: "not good" is negative, and "not bad" is mildly positive.
fn negate(polarity: f32) -> f32 {
    if polarity > 0.0 { -0.8 * polarity } else { -0.3 * polarity - NEGATOR_POLARITY }
}

/// The fast path: adds the polarity of the plain words at the start of `words` to `sum`, and returns
/// their number.
#[inline(always)]
fn sum_plain_words(words: &[&Word], sum: &mut f32) -> usize {
    let mut count = 0;
    while let [word, next, ..] = words[count..]
        && let Some(polarity) = word.plain_polarity
        && !word.may_precede(next)
    {
        *sum += polarity;
        count += 1;
    }
    count
}

impl<'a> Review<'a> {
    pub fn new(table: &'a WordTable) -> Self {
        Self { table, words: Vec::new(), clauses: Vec::new(), terms: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.clauses.clear();
        self.terms.clear();
    }

    /// Appends the clauses of one text, such as the title.
    #[inline(never)]
    pub fn append_text(&mut self, ids: impl Iterator<Item = WordId>) {
        let (table, mut start) = (self.table, self.words.len());
        self.words.extend(ids.map(|id| table.get(id)));
        while start < self.words.len() {
            start = self.read_clause(start);
        }
    }

    /// Reads the clause at the word `start`, and returns the index of the next word.
    #[inline(never)]
    fn read_clause(&mut self, start: usize) -> usize {
        let Self { table, words, clauses, terms } = self;
        let (mut scorer, mut clause) = (Scorer::default(), Clause::default());
        let (first_term, mut word_count, mut index) = (terms.len(), 0, start);
        // The words before this index are scored as part of a phrase.
        let mut phrase_end = 0;
        loop {
            if scorer.negation_reach == 0 && !scorer.follows_excess && index >= phrase_end {
                let plain_count = sum_plain_words(&words[index..], &mut scorer.sum);
                word_count += plain_count;
                index += plain_count;
            }
            let Some(&word) = words.get(index) else { break };
            match word.kind {
                WordKind::Punctuation => {
                    scorer.end_negation();
                    if word_count >= MIN_CLAUSE_WORDS || scorer.sum.abs() >= POLAR {
                        break;
                    }
                    index += 1;
                    continue;
                }
                WordKind::Contrast if word_count > 0 => break,
                WordKind::Contrast => clause.follows_contrast = true,
                WordKind::Conjunction if word_count >= LONG_CLAUSE_WORDS => break,
                _ => {}
            }
            let mut add_matches = |contribution: &Contribution| {
                clause.is_request |= contribution.is_request;
                if !contribution.terms.is_empty() {
                    terms.extend_from_slice(&contribution.terms);
                }
            };
            add_matches(&word.contribution);
            if words.get(index + 1).is_some_and(|next| word.may_precede(next)) {
                for length in (2..=MAX_PHRASE_WORDS.min(words.len() - index)).rev() {
                    let Some(phrase) = table.get_phrase(&words[index..index + length]) else {
                        continue;
                    };
                    add_matches(phrase);
                    if let Some(polarity) = phrase.polarity.filter(|_| index >= phrase_end) {
                        scorer.add(WordKind::Content, polarity);
                        phrase_end = index + length;
                    }
                }
            }
            match word.kind {
                _ if index < phrase_end => {}
                WordKind::Negator | WordKind::BidirectionalNegator | WordKind::TrailingNegator => {
                    scorer.add_negator(word.kind);
                }
                WordKind::Excess => scorer.follows_excess = true,
                kind => scorer.add(kind, word.contribution.polarity.unwrap_or_default()),
            }
            word_count += 1;
            index += 1;
        }
        if word_count > 0 {
            scorer.end_negation();
            let (words, terms) = (start..index, first_term..terms.len());
            clauses.push(Clause { words, terms, polarity: scorer.sum, ..clause });
        }
        index
    }

    /// The polarity of the whole text. A clause before a contrast counts half.
    pub fn compute_polarity(&self) -> f32 {
        let (mut sum, mut weight) = (POLARITY_PER_WORD * self.words.len() as f32, 1.0);
        for clause in self.clauses.iter().rev() {
            sum += weight * clause.polarity;
            weight = if clause.follows_contrast { 0.5 } else { 1.0 };
        }
        sum
    }

    /// Sets the sides of the clauses and returns the polarity of the text. `sentiment` is -1, 0 or
    /// 1 by the rating, and NaN without one.
    #[inline(never)]
    pub fn assign_sides(&mut self, sentiment: f64) -> f32 {
        let text_polarity = self.compute_polarity();
        let [short_prior, long_prior] = if sentiment.is_nan() {
            let sentiment = (text_polarity / 4.0).clamp(-1.0, 1.0);
            [0.5 + 0.8 * sentiment, 0.8 + 0.5 * sentiment]
        } else {
            RATING_PRIORS[(sentiment + 1.0) as usize]
        };
        let [min_count, max_count] = CLAUSE_COUNTS;
        let length =
            ((self.clauses.len() as f32 - min_count) / (max_count - min_count)).clamp(0.0, 1.0);
        let prior = short_prior + length * (long_prior - short_prior);
        let clamp = |polarity: f32| polarity.clamp(-MAX_CONTEXT_POLARITY, MAX_CONTEXT_POLARITY);
        let mut previous = 0.0;
        for index in 0..self.clauses.len() {
            let next = self.clauses.get(index + 1).filter(|next| !next.follows_contrast);
            let next = next.map_or(0.0, |next| clamp(next.polarity));
            let clause = &mut self.clauses[index];
            let own = clause.polarity;
            let mut polarity =
                prior + if clause.is_request { own.min(0.0) + REQUEST_PRIOR } else { own };
            if clause.follows_contrast {
                polarity += CONTRAST_PRIOR;
                previous = -previous;
            }
            // The more a clause says itself, the less its context matters.
            polarity += CONTEXT_WEIGHT * (previous + next) / (1.0 + CONTEXT_WEIGHT * own.abs());
            let is_praise = polarity >= MIN_PRAISE_POLARITY && own > 0.0 && !clause.is_request;
            clause.sides = u8::from(polarity < 0.0) << Side::Complaints as u8
                | u8::from(is_praise) << Side::Praise as u8
                | u8::from(clause.is_request) << Side::Requests as u8;
            previous = clamp(own);
        }
        text_polarity
    }
}
