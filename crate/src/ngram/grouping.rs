//! Assigns reviews to the groups that phrases are counted in.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;

/// A phrase's count in each of the four groups.
pub type Counts = [u32; 4];

/// The group of a review that is not counted.
pub const NO_GROUP: u8 = 4;

/// Gives each review a group from 0 to 3, or [`NO_GROUP`]. By default all are in group 0.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grouping {
    /// A review is in the group of the first predicate that is true for it.
    pub cases: Vec<(Expr, u8)>,
    pub default_group: u8,
}

impl Grouping {
    /// Negative reviews are in group 0, neutral ones in 1 and positive ones in 2.
    pub fn by_sentiment(unrated_group: u8) -> Self {
        let create_case = |group: u8| {
            let sentiment = Expr::literal(&Value::number(f64::from(group) - 1.0));
            (Expr::Role(Role::Sentiment).call("eq", [sentiment]), group)
        };
        let groups = (0..3).filter(|&group| group != unrated_group);
        Self { cases: groups.map(create_case).collect(), default_group: unrated_group }
    }

    /// The group of each record of `view`.
    pub fn assign_groups(&self, view: &PartitionView) -> Result<Vec<u8>> {
        let mut groups = vec![self.default_group; view.len()];
        for (predicate, case_group) in self.cases.iter().rev() {
            for (group, is_match) in groups.iter_mut().zip(view.flags(predicate)?) {
                *group = if is_match == Some(true) { *case_group } else { *group };
            }
        }
        Ok(groups)
    }
}

/// Adds each element of `other` to the same element of `counts`.
pub fn add_counts(counts: &mut [u32], other: &[u32]) {
    counts.iter_mut().zip(other).for_each(|(count, other)| *count += other);
}
