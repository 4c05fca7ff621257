//! The caller's options for text.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::language::{self, Language};
use super::rules::TextRules;
use super::tokens::for_each_query_word;

/// Changes to the built-in stopwords.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Stopwords {
    pub add: Option<Vec<String>>,
    pub remove: Option<Vec<String>>,
    /// Replaces the built-in lists.
    pub replace: Option<Vec<String>>,
}

impl Stopwords {
    /// The stopwords of the `nltk` rules after these changes.
    pub fn resolve_for_nltk(&self) -> HashSet<String> {
        let normalize = |list| normalize_words(list, TextRules::Nltk);
        let mut stopwords = match self.replace {
            Some(_) => normalize(&self.replace),
            None => language::nltk_stopwords().map(Into::into).collect(),
        };
        let removed = normalize(&self.remove);
        stopwords.retain(|word| !removed.contains(word));
        stopwords.extend(normalize(&self.add));
        stopwords
    }
}

/// How to read text.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct TextOptions {
    pub text_rules: Option<TextRules>,
    /// The language of every review. By default it is detected for each review.
    pub language: Option<Language>,
    pub stopwords: Option<Stopwords>,
}

/// Tokenizes the entries of a [`Stopwords`] list under `rules`.
pub(super) fn normalize_words(list: &Option<Vec<String>>, rules: TextRules) -> HashSet<String> {
    let mut words = HashSet::default();
    for entry in list.iter().flatten() {
        for_each_query_word(entry, rules, &mut |word| {
            words.extend((!word.is_empty()).then(|| word.into()));
        });
    }
    words
}
