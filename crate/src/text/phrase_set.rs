//! Matches the phrases that a selection or a theme names.
//!
//! A phrase that a ranking could list, such as "not worth the money", matches as the ranking counts
//! it. Any other phrase, such as "on time", matches word for word, in any inflection.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::language::Language;
use super::lexicon::Lexicon;
use super::matcher::PhraseMatcher;
use super::options::{Stopwords, TextOptions};
use super::phrase::{Phrase, Term};
use super::rules::TextRules;
use super::terms::Terms;
use super::tokens::Tokens;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;

/// A phrase in a selection.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged)]
pub enum PhraseSpec {
    /// Means its words, whatever the text rules and stopwords of the query.
    Typed(String),
    Listed(ListedPhrase),
}

/// A row of a ranking, with the options of that ranking. It selects the reviews that the row counts.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ListedPhrase {
    pub phrase: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text_rules: Option<TextRules>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopwords: Option<Stopwords>,
}

impl PhraseSpec {
    /// The spec that selects the reviews of `phrase` in a ranking under `options`.
    pub fn from_ranking(phrase: String, options: &TextOptions) -> Self {
        if *options == TextOptions::default() {
            return Self::Typed(phrase);
        }
        let TextOptions { text_rules, language, stopwords } = options.clone();
        Self::Listed(ListedPhrase { phrase, text_rules, language, stopwords })
    }

    pub fn text(&self) -> &str {
        let (Self::Typed(phrase) | Self::Listed(ListedPhrase { phrase, .. })) = self;
        phrase
    }

    /// The options to match under. A typed phrase takes only `language` from its query.
    fn to_options(&self, language: Option<Language>) -> TextOptions {
        match self.clone() {
            Self::Typed(_) => TextOptions { language, ..TextOptions::default() },
            Self::Listed(ListedPhrase { text_rules, language, stopwords, .. }) => {
                TextOptions { text_rules, language, stopwords }
            }
        }
    }
}

/// A compiled list of [`PhraseSpec`]s.
pub struct PhraseSet {
    pub specs: Vec<PhraseSpec>,
    pub(super) language: Option<Language>,
    pub(super) detected_language: Language,
    groups: Vec<PatternGroup>,
}

/// The patterns that are matched against the terms of one lexicon.
struct PatternGroup {
    lexicon: Lexicon,
    patterns: Vec<Pattern>,
    /// Finds the first terms of each pattern.
    matcher: PhraseMatcher,
}

struct Pattern {
    spec_index: usize,
    /// Each term, and whether it must be linked to the previous one.
    terms: Vec<(Term, bool)>,
    /// The only language of review that the pattern applies to, if there is one.
    language: Option<Language>,
}

impl PhraseSet {
    /// `language` is the option of the query, and `detected_language` that of the dataset.
    pub fn new(
        specs: &[PhraseSpec],
        language: Option<Language>,
        detected_language: Language,
    ) -> Result<Self> {
        let mut set = Self { specs: specs.into(), language, detected_language, groups: Vec::new() };
        for (spec_index, spec) in specs.iter().enumerate() {
            let options = spec.to_options(language);
            let group = set.get_or_insert_group(&options, false)?;
            let parses = group.lexicon.parse_in_each_language(spec.text());
            for &(phrase, language) in &parses {
                let terms = phrase.terms().iter().map(|&term| (term, true)).collect();
                group.patterns.push(Pattern { spec_index, terms, language });
            }
            if parses.is_empty() {
                let options = TextOptions { language: options.language, ..TextOptions::default() };
                let group = set.get_or_insert_group(&options, true)?;
                let terms = group.lexicon.parse_terms(spec.text());
                let pattern = Pattern { spec_index, terms, language: None };
                group.patterns.extend((!pattern.terms.is_empty()).then_some(pattern));
            }
        }
        set.groups.retain(|group| !group.patterns.is_empty());
        for group in &mut set.groups {
            let prefixes: Vec<_> = group.patterns.iter().map(Pattern::prefix).collect();
            group.matcher = PhraseMatcher::new(&prefixes);
        }
        Ok(set)
    }

    /// The distinct pairs of an index in `rows` and the index of a spec that the review matches, in
    /// ascending order. `tokenize` returns the tokens of each text column for a lexicon.
    pub fn find_matches(
        &self,
        rows: &[u32],
        tokenize: &dyn Fn(&Lexicon) -> Vec<Arc<Tokens>>,
    ) -> Vec<[u32; 2]> {
        let mut matches = Vec::new();
        for group in &self.groups {
            let columns = tokenize(&group.lexicon);
            group.lexicon.for_each_review(&columns, rows, &mut |index, terms| {
                group.for_each_match(terms, &mut |spec_index, _| {
                    matches.push([index as u32, spec_index as u32]);
                });
            });
        }
        matches.sort_unstable();
        matches.dedup();
        matches
    }

    /// The spec index and the byte range of each match in `text`, in the order of the text.
    pub fn find_spans(&self, text: &str) -> Vec<(usize, Range<usize>)> {
        let mut spans = Vec::new();
        for group in &self.groups {
            group.lexicon.with_located_terms(text, &mut |terms, get_span| {
                group.for_each_match(terms, &mut |index, range| {
                    spans.push((index, get_span(range)))
                });
            });
        }
        sort_and_truncate(spans, usize::MAX, |a, b| a.1.start.cmp(&b.1.start))
    }

    fn get_or_insert_group(
        &mut self,
        options: &TextOptions,
        is_literal: bool,
    ) -> Result<&mut PatternGroup> {
        let is_same = |PatternGroup { lexicon, .. }: &PatternGroup| {
            lexicon.options == *options && lexicon.is_literal == is_literal
        };
        let index = self.groups.iter().position(is_same).unwrap_or(self.groups.len());
        if index == self.groups.len() {
            let mut lexicon = Lexicon::new(options, self.detected_language)?;
            lexicon.is_literal = is_literal;
            let matcher = PhraseMatcher::new(&[]);
            self.groups.push(PatternGroup { lexicon, patterns: Vec::new(), matcher });
        }
        Ok(&mut self.groups[index])
    }
}

impl PatternGroup {
    /// Calls `visit` with the spec index and the term range of each match.
    fn for_each_match(&self, terms: &Terms, visit: &mut dyn FnMut(usize, Range<usize>)) {
        self.matcher.for_each_match(terms, |index, Range { start, .. }| {
            let pattern = &self.patterns[index];
            if pattern.is_match_at(terms, start) {
                visit(pattern.spec_index, start..start + pattern.terms.len());
            }
        });
    }
}

impl Pattern {
    /// The first terms, as far as they are linked.
    fn prefix(&self) -> Phrase {
        let linked_count = self.terms[1..].iter().take_while(|(_, is_linked)| *is_linked).count();
        Phrase::new(&self.terms[..=linked_count].iter().map(|&(term, _)| term).collect::<Vec<_>>())
    }

    fn is_match_at(&self, terms: &Terms, start: usize) -> bool {
        let end = start + self.terms.len();
        let Some(candidates) = terms.as_slice().get(start + 1..end) else { return false };
        let mut pairs = candidates.iter().zip(&self.terms[1..]);
        pairs.all(|(found, &(term, is_linked))| {
            found.term == term && (found.is_linked() || !is_linked)
        }) && terms.get_text_index(start) == terms.get_text_index(end - 1)
            && self.language.is_none_or(|language| terms.get_language(start) == language)
    }
}
