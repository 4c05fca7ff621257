//! Selects the positions of the reviews on a page.

use serde::{Deserialize, Serialize};

use crate::analysis::ratings::read_numeric_role;
use crate::analysis::text_length_expr;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::common::top_k::TopK;
use crate::execution::Fold;
use crate::plan::{PartitionId, PartitionView};
use crate::review::Role;
use crate::value::to_sort_key;

/// A sort key of reviews.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ReviewOrder {
    #[default]
    Source,
    Time,
    Rating,
    /// The number of helpful votes.
    Helpful,
    Length,
}

/// A record's partition, and its index in the view of that partition.
pub type Position = (PartitionId, usize);

/// A sort key, which ascends in page order, and the position of its review.
type Candidate = (u64, Position);

/// The positions of the reviews from `offset` to `offset + limit` in sort order.
#[derive(Serialize, Deserialize)]
pub struct PagePositionsFold {
    pub sort: ReviewOrder,
    pub descending: bool,
    pub offset: usize,
    pub limit: usize,
}

impl PagePositionsFold {
    fn candidate_count(&self) -> usize {
        self.offset.saturating_add(self.limit)
    }

    /// Ties keep source order, unless the sort is descending source order.
    fn comparator(&self) -> fn(&Candidate, &Candidate) -> std::cmp::Ordering {
        if self.descending && self.sort == ReviewOrder::Source { |a, b| b.cmp(a) } else { Ord::cmp }
    }
}

impl Fold for PagePositionsFold {
    type Partial = Vec<Candidate>;
    type Output = Vec<Position>;

    fn identity(&self) -> Vec<Candidate> {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Vec<Candidate>> {
        let keys = match self.sort {
            ReviewOrder::Source => vec![0.0; view.len()],
            ReviewOrder::Time => read_numeric_role(view, Role::Time)?,
            ReviewOrder::Rating => read_numeric_role(view, Role::Score)?,
            ReviewOrder::Helpful => read_numeric_role(view, Role::Helpful)?,
            ReviewOrder::Length => view.numbers(&text_length_expr())?,
        };
        let mut top_k = TopK::new(self.candidate_count(), self.comparator());
        for (index, key) in keys.into_iter().enumerate() {
            // `min` maps NaN to infinity, so that missing keys sort last in both directions.
            let key = if self.descending { -key } else { key }.min(f64::INFINITY);
            top_k.push((to_sort_key(key), (view.partition_id, index)));
        }
        Ok(top_k.into_sorted())
    }

    fn merge(&self, accumulator: &mut Vec<Candidate>, other: Vec<Candidate>) {
        accumulator.extend(other);
        if accumulator.len() / 2 > self.candidate_count() {
            let candidates = std::mem::take(accumulator);
            *accumulator = sort_and_truncate(candidates, self.candidate_count(), self.comparator());
        }
    }

    fn finish(&self, candidates: Vec<Candidate>) -> Result<Vec<Position>> {
        let sorted = sort_and_truncate(candidates, self.candidate_count(), self.comparator());
        Ok(sorted.into_iter().skip(self.offset).map(|(_, position)| position).collect())
    }
}
