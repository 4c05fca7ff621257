//! The words and clauses of the sampled reviews.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::text::{TextRules, Tokens, WordId};
use crate::topic::clauses::{Clause, Review};
use crate::topic::definitions::Side;
use crate::topic::embeddings::Vector;
use crate::topic::words::{WordKind, WordTable};

#[derive(Serialize, Deserialize)]
pub struct SampledReview {
    /// The title and the text, on separate lines.
    pub text: String,
    /// -1, 0 or 1 by the rating.
    pub sentiment: Option<f64>,
}

/// A distinct word of the sample.
pub struct SampleWord {
    pub id: WordId,
    pub text: String,
    pub stem: String,
    /// Only a content word has one.
    pub vector: Option<Vector>,
    pub review_count: u32,
    /// Whether it has a topic, is generic, or names the subject of the reviews, as "hotel" does.
    pub is_excluded: bool,
}

pub struct Document {
    /// Indices into [`Sample::words`].
    pub words: Vec<usize>,
    /// The same without repeats.
    pub distinct_words: Vec<usize>,
    pub sentiment: Option<f64>,
    pub clauses: Vec<Clause>,
    pub polarity: f32,
}

pub struct Sample {
    /// In order of first occurrence. Word ids depend on thread timing, so they decide nothing.
    pub words: Vec<SampleWord>,
    pub documents: Vec<Document>,
}

impl Sample {
    pub fn new(reviews: &[SampledReview], table: &WordTable) -> Self {
        let (language, embeddings) = (table.model.language, &table.model.embeddings);
        let texts: Vec<_> = reviews.iter().map(|review| Some(Cow::from(&review.text))).collect();
        let tokens = Tokens::new(&texts, TextRules::Default, language);
        let mut sample = Self { words: Vec::new(), documents: Vec::new() };
        // The index of each word, and the last row that contained it.
        let mut indices = HashMap::<WordId, (usize, u32)>::default();
        for (review, row) in reviews.iter().zip(0..) {
            let (mut words, mut distinct_words) = (Vec::new(), Vec::new());
            for id in tokens.word_ids(row) {
                let (index, last_row) = indices.entry(id).or_insert_with(|| {
                    let text = table.lexicon.get_word(id);
                    let is_content = table.classify_word(&text) == WordKind::Content;
                    sample.words.push(SampleWord {
                        id,
                        stem: language.stem(&text).into(),
                        vector: is_content.then(|| embeddings.embed(&text)),
                        text,
                        review_count: 0,
                        is_excluded: false,
                    });
                    (sample.words.len() - 1, u32::MAX)
                });
                words.push(*index);
                if std::mem::replace(last_row, row) != row {
                    distinct_words.push(*index);
                    sample.words[*index].review_count += 1;
                }
            }
            let (sentiment, clauses) = (review.sentiment, Vec::new());
            sample.documents.push(Document {
                words,
                distinct_words,
                sentiment,
                clauses,
                polarity: 0.0,
            });
        }
        sample
    }

    /// Sets the clauses and the polarity of each document, and marks the words of `table`'s topics.
    pub fn classify(&mut self, table: &WordTable) {
        let mut review = Review::new(table);
        for document in &mut self.documents {
            review.clear();
            review.append_text(document.words.iter().map(|&index| self.words[index].id));
            document.polarity = review.assign_sides(document.sentiment.unwrap_or(f64::NAN));
            document.clauses = review.clauses.clone();
        }
        for word in &mut self.words {
            word.is_excluded |= !table.get(word.id).contribution.terms.is_empty();
        }
    }
}

impl Document {
    /// The clauses on `side`. An unknown problem has no polarity yet, so any clause of a negative
    /// review that is not positive counts as a complaint.
    pub fn list_clauses(&self, side: Side) -> impl Iterator<Item = &Clause> {
        let is_negative = side == Side::Complaints && self.sentiment == Some(-1.0);
        self.clauses
            .iter()
            .filter(move |clause| clause.is_on(side) || is_negative && clause.polarity < 1.0)
    }

    pub fn get_words(&self, range: &Range<usize>) -> &[usize] {
        &self.words[range.clone()]
    }
}
