//! The default report's counts, statistics and top phrases.

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::groups::{count_reducer, for_each_group};
use super::statistics::Sums;
use super::{RatingStats, Reading, text_length_expr};
use crate::aggregate::{Method, Reducer, Summary, describe};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::expr::Expr;
use crate::ngram::{BySentiment, rank_by_sentiment};
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::{Value, is_missing};

/// The statistics of the selected reviews.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ReviewSummary {
    /// The number of selected reviews.
    pub reviews: u64,
    /// The count of each rating, lowest first.
    pub ratings: Vec<RatingCount>,
    pub sentiment: SentimentCounts,
    pub describe: MeasureSummaries,
    /// Present if there are both helpful and other reviews.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_length: Option<MeanLength>,
    pub phrases: BySentiment,
}

/// How many reviews have one rating.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RatingCount {
    #[cfg_attr(feature = "typescript", ts(type = "number | string | boolean"))]
    pub value: Value<'static>,
    pub count: u64,
}

/// The rated reviews by sentiment.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SentimentCounts {
    pub negative: u64,
    pub neutral: u64,
    pub positive: u64,
}

/// The statistics of each measure that some review has.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct MeasureSummaries {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpfulness: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<Summary>,
}

/// The mean length of helpful reviews and of all others.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MeanLength {
    pub helpful: f64,
    pub other: f64,
}

/// Summarizes the reviews of `scan`, with `phrase_count` phrases in each list.
pub async fn summarize_reviews(
    scan: &Scan,
    reading: &Reading,
    phrase_count: usize,
) -> Result<ReviewSummary> {
    let describe_present =
        async |expr| Ok(Some(describe(scan, expr).await?).filter(|summary| summary.count > 0));
    let phrases = async {
        if phrase_count == 0 {
            Ok(BySentiment::default())
        } else {
            rank_by_sentiment(scan, &reading.build_corpus(scan).await?, phrase_count).await
        }
    };
    // The phrases come first, so that the pool counts them while the quantiles are selected.
    let (phrases, stats, ratings, rating, helpfulness, length, mean_length) = try_join!(
        phrases,
        RatingStats::compute(scan),
        count_ratings(scan),
        describe_present(Expr::Role(Role::Score)),
        describe_present(Expr::Role(Role::Helpfulness)),
        describe_present(text_length_expr()),
        scan.fold(MeanLengthFold),
    )?;
    let RatingStats { reviews, negative, neutral, positive, .. } = stats;
    Ok(ReviewSummary {
        reviews,
        ratings,
        sentiment: SentimentCounts { negative, neutral, positive },
        describe: MeasureSummaries { rating, helpfulness, length },
        mean_length,
        phrases,
    })
}

/// Sorted by score, so that "10/10" follows "9/10". Values without a score come last.
async fn count_ratings(scan: &Scan) -> Result<Vec<RatingCount>> {
    let reducers = [count_reducer(), Reducer::new(Method::Mean, Expr::Role(Role::Score))];
    let mut ratings = Vec::new();
    for_each_group(scan, &Expr::Role(Role::Rating), &reducers, &mut |value, results| {
        if !is_missing(&value) {
            let rating = RatingCount { value: value.into_owned(), count: results[0] as u64 };
            ratings.push((Value::number(results[1]), rating));
        }
    })
    .await?;
    let sorted =
        sort_and_truncate(ratings, usize::MAX, |a, b| (&a.0, &a.1.value).cmp(&(&b.0, &b.1.value)));
    Ok(sorted.into_iter().map(|(_, rating)| rating).collect())
}

#[derive(Serialize, Deserialize)]
struct MeanLengthFold;

register_remote_fold!(MeanLengthFold);

impl Fold for MeanLengthFold {
    /// The lengths of all reviews, and those of the helpful ones.
    type Partial = [Sums; 2];
    type Output = Option<MeanLength>;

    fn identity(&self) -> [Sums; 2] {
        Default::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<[Sums; 2]> {
        let sum_lengths = |view: &PartitionView| {
            view.numbers(&text_length_expr()).map(|lengths| Sums::from_slice(&lengths))
        };
        let is_helpful = view.flags(&Expr::Role(Role::IsHelpful))?;
        let helpful = view.filter_by_mask(is_helpful.into_iter().map(|flag| flag == Some(true)));
        Ok([sum_lengths(view)?, sum_lengths(&helpful)?])
    }

    fn merge(&self, accumulator: &mut [Sums; 2], other: [Sums; 2]) {
        Sums::merge_each(accumulator, other);
    }

    fn finish(&self, [all, helpful]: [Sums; 2]) -> Result<Option<MeanLength>> {
        let means = helpful.mean().zip(all.without(helpful).mean());
        Ok(means.map(|(helpful, other)| MeanLength { helpful, other }))
    }
}
