//! Topics: what a clause is about, and whether it complains, praises or requests.
//!
//! ```text
//! sample ─▶ fit ─▶ definitions ─▶ classifier ─▶ mentions of every review
//!            ▲                        ▲
//!            └──────── model ─────────┘
//! ```
//!
//! `docs/topics.md` describes the method. `analysis/topics` counts the mentions.

mod classifier;
mod clauses;
mod definitions;
mod embeddings;
mod fit;
mod model;
mod words;

pub use classifier::{Classifier, LocatedClause, Mention, ReviewMentions};
pub use definitions::{Side, TopicDefinition, TopicDefinitions, TopicFilter};
pub use fit::{SampledReview, fit_definitions};
