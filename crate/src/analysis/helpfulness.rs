//! Helpfulness votes by review length and by rating.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::MIN_REVIEWS_PER_SIDE;
use super::ratings::read_numeric_role;
use super::statistics::Sums;
use crate::aggregate::CovarianceAccumulator;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Fold;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;

/// The lower bound of each length bin. They double, because lengths are roughly log-normal.
const LENGTH_BIN_STARTS: [u32; 8] = [0, 50, 100, 200, 400, 800, 1600, 3200];

/// Helpfulness against length and against rating.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Helpfulness {
    /// Whether enough reviews have votes for the correlations.
    pub enough_data: bool,
    /// Reviews with at least one vote.
    pub voted: u64,
    /// The non-empty length bins, shortest first.
    pub by_length: Vec<Votes>,
    /// Lowest first.
    pub by_rating: Vec<Votes>,
    pub correlation: Correlation,
}

/// Pearson's correlation with helpfulness or, given upvotes only, with being helpful.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[cfg_attr(feature = "typescript", ts(optional_fields, rename = "HelpfulnessCorrelation"))]
pub struct Correlation {
    /// Of ln(1 + length).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
}

/// The votes on the reviews of one rating, or of one length bin.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Votes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Value<'static>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u32>,
    /// Inclusive; the last bin has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    pub reviews: u64,
    /// Reviews with at least one vote.
    pub voted: u64,
    /// Helpful reviews.
    pub helpful: u64,
    /// The mean share of helpful votes. A source with only upvotes has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_helpfulness: Option<f64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct VoteCounts {
    reviews: u64,
    voted: u64,
    helpful: u64,
    shares: Sums,
}

impl VoteCounts {
    fn add(&mut self, is_voted: bool, is_helpful: bool, share: f64) {
        self.reviews += 1;
        self.voted += u64::from(is_voted);
        self.helpful += u64::from(is_helpful);
        self.shares.add(share);
    }

    fn merge(&mut self, other: &Self) {
        self.reviews += other.reviews;
        self.voted += other.voted;
        self.helpful += other.helpful;
        self.shares.merge(other.shares);
    }

    fn to_row(self) -> Votes {
        let Self { reviews, voted, helpful, shares } = self;
        let (rating, min_length, max_length, mean_helpfulness) = (None, None, None, shares.mean());
        Votes { rating, min_length, max_length, reviews, voted, helpful, mean_helpfulness }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct HelpfulnessPartial {
    voted: u64,
    by_length: [VoteCounts; LENGTH_BIN_STARTS.len()],
    /// Keyed by the `rating` role, with the first score of each for sorting.
    by_rating: HashMap<Value<'static>, (f64, VoteCounts)>,
    length_covariance: CovarianceAccumulator,
    rating_covariance: CovarianceAccumulator,
}

#[derive(Serialize, Deserialize)]
pub struct HelpfulnessFold;

impl Fold for HelpfulnessFold {
    type Partial = HelpfulnessPartial;
    type Output = Helpfulness;

    fn identity(&self) -> HelpfulnessPartial {
        HelpfulnessPartial::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<HelpfulnessPartial> {
        let lengths = view.numbers(&super::text_length_expr())?;
        let scores = read_numeric_role(view, Role::Score)?;
        let ratings = view.column(&Expr::Role(Role::Rating))?;
        let shares = read_numeric_role(view, Role::Helpfulness)?;
        let upvotes = read_numeric_role(view, Role::Helpful)?;
        let has_only_upvotes = view.roles.get_paths(Role::Votes).is_none();
        let flags = view.flags(&Expr::Role(Role::IsHelpful))?;
        let indicators: Vec<_> = flags.iter().map(|&flag| f64::from(flag == Some(true))).collect();
        let responses = if has_only_upvotes { &indicators } else { &shares };
        let log_lengths: Vec<_> = lengths.iter().copied().map(libm::log1p).collect();
        let mut partial = HelpfulnessPartial {
            length_covariance: CovarianceAccumulator::compute(&log_lengths, responses),
            rating_covariance: CovarianceAccumulator::compute(&scores, responses),
            ..HelpfulnessPartial::default()
        };
        for index in 0..view.len() {
            let (length, score, share) = (lengths[index], scores[index], shares[index]);
            let is_voted = if has_only_upvotes { upvotes[index] > 0.0 } else { !share.is_nan() };
            let is_helpful = flags[index] == Some(true);
            partial.voted += u64::from(is_voted);
            if let Some(bin) = LENGTH_BIN_STARTS.iter().rposition(|&start| length >= start.into()) {
                partial.by_length[bin].add(is_voted, is_helpful, share);
            }
            if !score.is_nan() {
                let entry = partial.by_rating.entry(ratings.get(index).into_owned());
                entry.or_insert((score, VoteCounts::default())).1.add(is_voted, is_helpful, share);
            }
        }
        Ok(partial)
    }

    fn merge(&self, accumulator: &mut HelpfulnessPartial, other: HelpfulnessPartial) {
        accumulator.voted += other.voted;
        for (counts, other) in accumulator.by_length.iter_mut().zip(&other.by_length) {
            counts.merge(other);
        }
        for (rating, (score, counts)) in other.by_rating {
            let entry = accumulator.by_rating.entry(rating);
            entry.or_insert((score, VoteCounts::default())).1.merge(&counts);
        }
        accumulator.length_covariance.merge(&other.length_covariance);
        accumulator.rating_covariance.merge(&other.rating_covariance);
    }

    fn finish(&self, partial: HelpfulnessPartial) -> Result<Helpfulness> {
        let by_length = partial.by_length.into_iter().enumerate().map(|(bin, counts)| Votes {
            min_length: Some(LENGTH_BIN_STARTS[bin]),
            max_length: LENGTH_BIN_STARTS.get(bin + 1).map(|next_start| next_start - 1),
            ..counts.to_row()
        });
        let by_rating = partial.by_rating.into_iter().collect();
        let by_rating = sort_and_truncate(by_rating, usize::MAX, |a: &(Value, (f64, _)), b| {
            a.1.0.total_cmp(&b.1.0).then_with(|| a.0.cmp(&b.0))
        });
        let by_rating = by_rating.into_iter();
        let enough_data = partial.voted >= MIN_REVIEWS_PER_SIDE;
        let get_correlation = |covariance: CovarianceAccumulator| {
            let is_reliable = enough_data && covariance.count() >= MIN_REVIEWS_PER_SIDE;
            covariance.correlation().filter(|_| is_reliable)
        };
        Ok(Helpfulness {
            enough_data,
            voted: partial.voted,
            by_length: by_length.filter(|row| row.reviews > 0).collect(),
            by_rating: by_rating
                .map(|(rating, (_, counts))| Votes { rating: Some(rating), ..counts.to_row() })
                .collect(),
            correlation: Correlation {
                length: get_correlation(partial.length_covariance),
                rating: get_correlation(partial.rating_covariance),
            },
        })
    }
}
