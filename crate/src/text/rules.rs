//! The two rule sets for text.

use serde::{Deserialize, Serialize};

/// How text becomes phrases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TextRules {
    /// Phrases keep their negation, end at punctuation, ignore markup and fold inflections.
    #[default]
    Default,
    /// The result of Dask and NLTK: adjacent lower-case `\w+` tokens after stopword removal.
    Nltk,
}
