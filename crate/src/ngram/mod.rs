//! Exact counts, rankings and surface forms of phrases.

mod concordance;
mod corpus;
mod count;
mod fragments;
mod grouping;
mod rank;
mod record_matcher;
mod surface_forms;

pub use concordance::Concordance;
pub use corpus::Corpus;
pub use count::{CountSpec, CountUnit, PhraseConsumer, count_phrases};
pub use fragments::extend_phrases;
pub use grouping::{Counts, Grouping, NO_GROUP, add_counts};
pub use rank::{BySentiment, PhraseOptions, PhraseRow, rank_by_sentiment, rank_phrases};
pub use record_matcher::RecordMatcher;

pub use crate::text::Phrase;
