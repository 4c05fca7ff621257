//! Reads the reviews at given positions.

use serde::{Deserialize, Serialize};

use super::highlight::Matches;
use super::order::Position;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;

/// The roles of one review. A missing role is null.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Review {
    pub rating: Value<'static>,
    /// -1, 0 or 1.
    pub sentiment: Option<f64>,
    pub title: Option<String>,
    pub text: Option<String>,
    /// Milliseconds since 1970.
    pub time: Option<f64>,
    pub product: Value<'static>,
    pub product_name: Option<String>,
    pub user: Value<'static>,
    /// The number of helpful votes.
    pub helpful: Option<f64>,
    /// The total number of votes.
    pub votes: Option<f64>,
    pub matches: Matches,
}

/// The reviews at `positions`, in that order. The pass covers only the partitions from the first
/// position to the last.
pub async fn fetch_reviews(scan: &Scan, positions: Vec<Position>) -> Result<Vec<Review>> {
    let positions =
        sort_and_truncate(positions.into_iter().zip(0..).collect(), usize::MAX, Ord::cmp);
    let Some(&((start, _), _)) = positions.first() else { return Ok(Vec::new()) };
    scan.starting_at(start).fold(FetchFold { positions }).await
}

#[derive(Serialize, Deserialize)]
struct FetchFold {
    /// In source order, each with its index on the page.
    positions: Vec<(Position, usize)>,
}

impl Fold for FetchFold {
    type Partial = Vec<(usize, Review)>;
    type Output = Vec<Review>;

    const CAN_COMPLETE_EARLY: bool = true;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (mut mask, mut page_indices) = (vec![false; view.len()], Vec::new());
        for &((partition_id, index), page_index) in &self.positions {
            if partition_id == view.partition_id {
                mask[index] = true;
                page_indices.push(page_index);
            }
        }
        if page_indices.is_empty() {
            return Ok(Vec::new());
        }
        Ok(page_indices.into_iter().zip(read_reviews(&view.filter_by_mask(mask))?).collect())
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        accumulator.extend(other);
    }

    fn is_complete(&self, accumulator: &Self::Partial) -> bool {
        accumulator.len() == self.positions.len()
    }

    fn finish(&self, reviews: Self::Partial) -> Result<Vec<Review>> {
        let sorted = sort_and_truncate(reviews, usize::MAX, |a, b| a.0.cmp(&b.0));
        Ok(sorted.into_iter().map(|(_, review)| review).collect())
    }
}

fn read_reviews(view: &PartitionView) -> Result<Vec<Review>> {
    use Role::*;
    let roles = [Rating, Sentiment, Title, Text, Time, Product, User, Helpful, Votes];
    let columns = roles.iter().map(|&role| view.column(&Expr::Role(role)));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let read_review = |index| {
        let [rating, sentiment, title, text, time, product, user, helpful, votes] =
            std::array::from_fn(|role| columns[role].get(index).into_owned());
        Review {
            rating,
            sentiment: sentiment.as_number(),
            title: title.to_text().map(String::from),
            text: text.to_text().map(String::from),
            time: time.as_number(),
            product,
            product_name: None,
            user,
            helpful: helpful.as_number(),
            votes: votes.as_number(),
            matches: Matches::default(),
        }
    };
    Ok((0..view.len()).map(read_review).collect())
}
