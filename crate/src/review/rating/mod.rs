//! Ratings: their notations, their scale, and their conversion to scores.

mod format;
mod labels;
mod parse;
mod scale;

pub(super) use format::{LabelScale, RatingDisplay, RatingFormat};
pub use labels::is_rating_label;
pub(super) use labels::{Label, is_boolean_label, normalize_label};
pub(super) use parse::Rating;
pub use scale::{Scale, ScaleOptions};
