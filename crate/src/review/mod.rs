//! The review domain: which field has which role, and how its values are interpreted.
//!
//! A [`ReviewSchema`] is inferred from a file's first records, and refined by the
//! [`ReviewStatistics`] of all of them.

mod binding;
mod fields;
pub mod inference;
mod options;
mod rating;
mod read;
mod schema;
mod votes;

pub use crate::expr::Role;
pub use fields::{ContentKind, Fields, TEXT_PART_SEPARATOR};
pub use inference::ReviewStatistics;
pub use inference::field_name::{is_rating_name, is_role_name, is_text_name, is_vote_count_name};
pub use options::RoleOptions;
pub use rating::{Scale, ScaleOptions, is_rating_label};
pub use schema::ReviewSchema;
