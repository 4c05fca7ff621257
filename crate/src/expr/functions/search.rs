//! The functions that select reviews by their text.

use std::sync::{Arc, OnceLock};

use super::Function;
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::text::{Language, Lexicon, PhraseSet, PhraseSpec, SearchBuffers, SearchPattern, Tokens};

impl Evaluator<'_> {
    /// The tokens of `text` for all rows of the table. They are cached with the partition.
    pub fn tokens(&self, text: &Expr, lexicon: &Lexicon) -> Arc<Tokens> {
        let Lexicon { rules, main_language, .. } = *lexicon;
        self.get_or_compute(("words", rules, main_language, text), |all| {
            let tokens = Tokens::new(&all.texts(text), rules, main_language);
            lexicon.reserve_vocabulary(self.table.cache.reservation().memory_pool());
            tokens
        })
    }

    /// See [`PhraseSet::find_matches`].
    pub fn match_phrases(&self, phrase_set: &PhraseSet, texts: &[Expr]) -> Vec<[u32; 2]> {
        let tokenize = |lexicon: &_| texts.iter().map(|text| self.tokens(text, lexicon)).collect();
        phrase_set.find_matches(self.rows, &tokenize)
    }
}

/// Whether any argument contains `pattern`.
pub(super) fn build_search(pattern: &str) -> Function {
    let pattern = SearchPattern::new(pattern);
    let function = Function::new("search", move |evaluator, texts| {
        let mut matches = vec![Some(false); evaluator.len()];
        let mut buffers = SearchBuffers::default();
        for column in texts.iter().map(|text| evaluator.column(text)) {
            for (is_match, value) in matches.iter_mut().zip(column.iter()) {
                if let (Some(false), Some(text)) = (*is_match, value.to_text()) {
                    *is_match = Some(pattern.is_match(&text, &mut buffers));
                }
            }
        }
        Column::Booleans(matches)
    });
    // Every view of a selection and every page of its reviews evaluates it again.
    function.cached()
}

/// Whether any argument mentions any of `specs`.
pub(super) fn build_mentions(specs: Vec<PhraseSpec>, language: Option<Language>) -> Function {
    // The dataset's language is unknown until it is read.
    let phrase_set = OnceLock::new();
    Function::new("mentions", move |evaluator, texts| {
        let compile = || PhraseSet::new(&specs, language, evaluator.language);
        // The error of a missing asset must stay out of the partition's cache.
        let phrase_set = match phrase_set.get_or_init(compile) {
            Ok(phrase_set) => phrase_set,
            Err(error) => {
                evaluator.record_error(error.clone());
                return Column::Booleans(vec![None; evaluator.len()]);
            }
        };
        let matches = evaluator.get_or_compute(("mentions", &specs, language, texts), |all| {
            let mut matches = vec![Some(false); all.len()];
            for [index, _] in all.match_phrases(phrase_set, texts) {
                matches[index as usize] = Some(true);
            }
            matches
        });
        Column::Booleans(evaluator.rows.iter().map(|&row| matches[row as usize]).collect())
    })
}
