//! The names of the roles. A [`RoleResolver`](crate::plan::RoleResolver) gives them a meaning.

use serde::{Deserialize, Serialize};

/// A value that can be read from a review, whatever its file calls the field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// The rating to display and group by. Equal scores give equal values in all files.
    Rating,
    /// The rating as a number on the dataset's scale.
    Score,
    /// -1 for a negative review, 0 for a neutral one, 1 for a positive one.
    Sentiment,
    Text,
    Title,
    /// Milliseconds since 1970.
    Time,
    Product,
    /// The product's name, where the review holds it beside the product's id.
    ProductName,
    User,
    /// The version of the reviewed app or product.
    Version,
    /// The number of helpful votes.
    Helpful,
    /// The number of all votes.
    Votes,
    /// Helpful votes divided by all votes.
    Helpfulness,
    /// Whether readers found the review helpful.
    IsHelpful,
}

impl Role {
    pub const ALL: [Self; 14] = {
        use Role::*;
        [
            Rating,
            Score,
            Sentiment,
            Text,
            Title,
            Time,
            Product,
            ProductName,
            User,
            Version,
            Helpful,
            Votes,
            Helpfulness,
            IsHelpful,
        ]
    };
}
