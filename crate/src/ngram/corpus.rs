//! The texts of a query, with the lexicon that reads them.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::common::cache_key::CacheKey;
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::table::HeapSize;
use crate::text::{Language, Lexicon, Phrase, Term, TextOptions, TextRules, Tokens, is_unspaced};

/// One or more texts of each record, such as its title and its body, under one set of options.
///
/// In a serialized struct it must precede any [`Phrase`], since it keeps their word ids valid.
#[derive(Serialize, Deserialize)]
pub struct Corpus {
    texts: Vec<Expr>,
    pub(super) lexicon: Arc<Lexicon>,
}

/// Some rows of one partition, and the tokens of each text column.
#[derive(Clone)]
pub struct TokenizedReviews {
    pub columns: Vec<Arc<Tokens>>,
    pub rows: Vec<u32>,
}

impl HeapSize for TokenizedReviews {
    fn heap_size(&self) -> usize {
        self.columns.iter().map(|tokens| tokens.heap_size()).sum::<usize>() + self.rows.heap_size()
    }
}

impl Corpus {
    /// Reads only the start of the dataset, to detect its language.
    pub async fn new(scan: &Scan, texts: Vec<Expr>, options: &TextOptions) -> Result<Arc<Self>> {
        let (datasets, language) = (&scan.context().datasets, scan.language().await?);
        // A lexicon caches the class of each word, which later queries reuse.
        let key = CacheKey::new((language, options));
        if let Some(lexicon) = datasets.get_cached::<Arc<Lexicon>>(key) {
            return Ok(Arc::new(Self { texts, lexicon: Arc::clone(&lexicon) }));
        }
        let lexicon = Arc::new(Lexicon::new(options, language)?);
        datasets.insert_cached(key, Rc::new(lexicon.clone()));
        Ok(Arc::new(Self { texts, lexicon }))
    }

    /// The main language of the reviews.
    pub fn language(&self) -> Language {
        self.lexicon.main_language
    }

    /// See [`Lexicon::parse_phrase`].
    pub fn parse_phrase(&self, text: &str) -> Option<Phrase> {
        self.lexicon.parse_phrase(text)
    }

    /// The terms of `text` in the main language.
    pub fn parse_terms(&self, text: &str) -> Vec<Term> {
        self.lexicon.parse_terms(text).into_iter().map(|(term, _)| term).collect()
    }

    /// See [`Lexicon::compare_phrases`].
    pub fn compare_phrases(&self, a: &Phrase, b: &Phrase) -> Ordering {
        self.lexicon.compare_phrases(a, b)
    }

    /// Whether one phrase is a substring of the other in an unspaced script, as 快 is of 很快.
    pub fn are_nested(&self, phrases: [&Phrase; 2]) -> bool {
        let [a, b] = phrases.map(|phrase| self.lexicon.format_stems(phrase));
        let is_unmodified =
            |phrase: &&Phrase| !phrase.terms().iter().any(|term| term.is_modified());
        a.starts_with(is_unspaced)
            && phrases.iter().all(is_unmodified)
            && (a.contains(&b) || b.contains(&a))
    }

    /// See [`Lexicon::find_spans`].
    pub fn find_spans(&self, text: &str, phrases: &[Phrase]) -> Vec<Range<usize>> {
        self.lexicon.find_spans(text, phrases)
    }

    pub(super) fn has_default_rules(&self) -> bool {
        self.lexicon.rules == TextRules::Default
    }

    /// The tokens of the records of `view`. They are cached with its partition.
    pub(super) fn tokenize(&self, view: &PartitionView) -> Result<TokenizedReviews> {
        let tokenize = |text| Ok(view.evaluator().tokens(&view.bind(text)?, &self.lexicon));
        let columns = self.texts.iter().map(tokenize).collect::<Result<_>>()?;
        Ok(TokenizedReviews { columns, rows: view.rows().into() })
    }
}
