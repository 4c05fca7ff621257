//! Rating statistics of a set of reviews.

use serde::{Deserialize, Serialize};

use super::statistics::Sums;
use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;

/// One review's rating. Both fields are NaN if it has none.
#[derive(Clone, Copy)]
pub struct ReviewRating {
    pub score: f64,
    pub sentiment: f64,
}

impl ReviewRating {
    /// The rating of each record.
    pub fn from_view(view: &PartitionView) -> Result<Vec<Self>> {
        let pairs = read_numeric_role(view, Role::Score)?
            .into_iter()
            .zip(read_numeric_role(view, Role::Sentiment)?);
        Ok(pairs.map(|(score, sentiment)| Self { score, sentiment }).collect())
    }
}

/// A numeric role of each record, with NaN where it is missing.
pub fn read_numeric_role(view: &PartitionView, role: Role) -> Result<Vec<f64>> {
    view.numbers(&Expr::Role(role))
}

/// The ratings of a set of reviews.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct RatingStats {
    /// Rated or not.
    pub reviews: u64,
    pub negative: u64,
    pub neutral: u64,
    pub positive: u64,
    pub scores: Sums,
}

impl RatingStats {
    /// The ratings of all of `scan`'s records.
    pub async fn compute(scan: &Scan) -> Result<Self> {
        scan.fold(RatingStatsFold).await
    }

    pub fn add(&mut self, ReviewRating { score, sentiment }: ReviewRating) {
        self.reviews += 1;
        self.negative += u64::from(sentiment < 0.0);
        self.neutral += u64::from(sentiment == 0.0);
        self.positive += u64::from(sentiment > 0.0);
        self.scores.add(score);
    }

    pub fn merge(&mut self, other: &Self) {
        self.reviews += other.reviews;
        self.negative += other.negative;
        self.neutral += other.neutral;
        self.positive += other.positive;
        self.scores.merge(other.scores);
    }
}

#[derive(Serialize, Deserialize)]
struct RatingStatsFold;

register_remote_fold!(RatingStatsFold);

impl Fold for RatingStatsFold {
    type Partial = RatingStats;
    type Output = RatingStats;

    fn identity(&self) -> RatingStats {
        RatingStats::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<RatingStats> {
        let mut stats = RatingStats::default();
        ReviewRating::from_view(view)?.into_iter().for_each(|rating| stats.add(rating));
        Ok(stats)
    }

    fn merge(&self, accumulator: &mut RatingStats, other: RatingStats) {
        accumulator.merge(&other);
    }

    fn finish(&self, stats: RatingStats) -> Result<RatingStats> {
        Ok(stats)
    }
}
