//! Tokenization, and the terms that phrases consist of.
//!
//! ```text
//! text ─▶ tokens ─▶ word ids ─▶ lexicon ─▶ terms ─▶ phrases
//!         cached per partition  per query: stopwords, negation, stems
//! ```

mod clause_filter;
mod language;
mod lexicon;
mod markup;
mod matcher;
mod options;
mod phrase;
mod phrase_set;
mod rules;
mod search;
mod serialization;
mod terms;
mod token_class;
mod tokens;
mod unicode;
mod vocabulary;
mod word_id;

pub use clause_filter::ClauseFilter;
pub use language::{Language, Particle};
pub use lexicon::Lexicon;
pub use markup::to_plain_text;
pub use matcher::PhraseMatcher;
pub use options::{Stopwords, TextOptions};
pub use phrase::{Phrase, Term};
pub use phrase_set::{ListedPhrase, PhraseSet, PhraseSpec};
pub use rules::TextRules;
pub use search::{SearchBuffers, SearchPattern};
pub use terms::{PositionedTerm, Terms};
pub use token_class::TokenClass;
pub use tokens::{Tokens, WordSplitter, for_each_word};
pub use unicode::{UnicodeHost, is_unspaced, set_unicode_host};
pub use word_id::{BREAK, MIN_IDENTIFIER_ID, WordId};
