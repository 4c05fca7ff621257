//! The operations that a plan applies to each partition independently.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::JoinTable;
use crate::expr::Expr;

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Step {
    /// Keeps the records for which the expression is true.
    Filter(Expr),
    /// Replaces each record with the expression's value.
    Map(Expr),
    /// Replaces each record, a list, with its elements.
    Flatten,
    Explode(Explode),
    /// Gives each review its own record, if its file nests reviews in lists.
    Reviews,
    /// Removes the copies of a review that exploding another list has made. With a key, keeps one
    /// copy for each of the key's values.
    DistinctReviews(Option<Expr>),
}

/// Repeats each record for each element of the list at `field`, which replaces the list.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Explode {
    pub field: String,
    /// Keeps a record whose list is empty or missing, with a null element.
    pub keep_empty: bool,
    /// Gives each key of an object element its own field, named `field.key`.
    pub expand: bool,
}

impl Explode {
    pub fn new(field: impl Into<String>) -> Self {
        Self { field: field.into(), keep_empty: false, expand: false }
    }
}

/// A step, or the result of an earlier pass that is applied like one.
#[derive(Clone)]
pub enum Stage {
    Step(Step),
    /// For each partition, whether each record is kept.
    Mask(Arc<[Vec<bool>]>),
    Join(Arc<JoinTable>),
    /// Applies filters and masks on reviews, and keeps the records nested: a review list is reduced
    /// to the reviews that pass, and a record is dropped if it has reviews and none passes.
    FilterNested(Arc<[Stage]>),
}
