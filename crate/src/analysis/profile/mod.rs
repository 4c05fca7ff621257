//! Profiles of groups of reviews: their ratings, trend over time and products.

mod fold;
mod phrases;
mod products;
mod quotes;

use std::sync::Arc;

use futures_util::try_join;
use serde::Serialize;

pub use fold::Matcher;
pub(super) use phrases::{PhraseGroup, profile_phrases};
pub use quotes::Quote;
pub(super) use quotes::{QuoteCandidates, QuoteScore};

use self::fold::{Dimensions, GroupStats, ProfileFold};
use self::products::{Concentration, ProductIndex};
use super::period::Day;
use super::product_names::look_up_product_names;
use super::statistics::{Proportion, benjamini_hochberg_threshold, fisher_ln_p, welch_interval};
use super::{
    DEFAULT_ERROR_RATE, DailyHistogram, MIN_REVIEWS_PER_SIDE, RatingStats, Reading, Selection,
    TimeAxis, Timeline,
};
use crate::common::error::Result;
use crate::execution::Scan;

/// The profile of a group of reviews: a complaint, a praised feature or a theme.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    /// The phrase's most frequent surface form, or the theme's name.
    pub name: String,
    pub phrases: Vec<PhraseCount>,
    /// Selects exactly these reviews, given the `phrasesIn` of the analysis.
    pub selection: Selection,
    /// The number of reviews in the group.
    pub reviews: u64,
    /// Their share of all reviews.
    pub share: f64,
    pub negative: u64,
    pub positive: u64,
    /// Their mean rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_with: Option<f64>,
    /// The mean rating of all other reviews.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_without: Option<f64>,
    /// `meanWith` minus `meanWithout`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap: Option<f64>,
    /// The gap's 95% confidence interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<[f64; 2]>,
    /// The overall rating minus `meanWithout`: negative for a complaint.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<f64>,
    pub trend: Trend,
    /// Its reviews in each of the timeline's periods.
    pub series: Vec<u32>,
    /// Up to three products whose reviews mention it more than chance explains.
    pub products: Vec<Concentration>,
    /// Up to three.
    pub quotes: Vec<Quote>,
}

/// How many reviews contain one phrase.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PhraseCount {
    pub phrase: String,
    pub reviews: u64,
}

/// How a topic's share of the later half of the reviews compares with that of the earlier half.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Trend {
    Rising,
    Falling,
    /// No significant change.
    Steady,
    /// Too few dated reviews.
    Unknown,
}

/// The profile of a selection within all reviews.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SelectionProfile {
    /// The number of all reviews, selected or not.
    pub reviews: u64,
    pub timeline: Timeline,
    /// It has no `name`, `phrases` or `quotes`.
    pub topic: Topic,
}

pub(super) async fn profile_selection(
    scan: &Scan,
    reading: &Reading,
    selection: &Selection,
    axis: TimeAxis,
) -> Result<SelectionProfile> {
    let predicate = selection.to_predicate("The selection of a profile", reading)?;
    let (all_ratings, histogram) =
        try_join!(RatingStats::compute(scan), DailyHistogram::compute(scan, axis))?;
    let topic = profile_groups(scan, predicate, 1, &histogram, &all_ratings).await?.remove(0);
    Ok(SelectionProfile {
        reviews: all_ratings.reviews,
        timeline: Timeline::from_histogram(&histogram),
        topic: Topic { selection: selection.clone(), ..topic },
    })
}

/// Profiles the `group_count` groups of `matcher`. `histogram` and `all_ratings` must be those of
/// `scan`. The caller sets each topic's `name`, `phrases`, `selection` and `quotes`.
pub async fn profile_groups(
    scan: &Scan,
    matcher: impl Matcher,
    group_count: usize,
    histogram: &DailyHistogram,
    all_ratings: &RatingStats,
) -> Result<Vec<Topic>> {
    let products = Arc::new(ProductIndex::compute(scan).await?);
    let median_day = histogram.find_quantile_day(0.5).unwrap_or(0);
    let dimensions = Dimensions {
        group_count,
        histogram: histogram.clone(),
        median_day,
        products: products.clone(),
    };
    let groups = scan.fold(ProfileFold { matcher, dimensions }).await?;
    let trends = test_trends(&groups, histogram, median_day);
    let topics = groups.into_iter().zip(trends);
    let topics = topics.map(|(stats, trend)| build_topic(stats, trend, all_ratings, &products));
    add_product_names(scan, topics.collect()).await
}

fn build_topic(
    stats: GroupStats,
    trend: Trend,
    all_ratings: &RatingStats,
    products: &ProductIndex,
) -> Topic {
    let RatingStats { reviews, negative, positive, scores, .. } = stats.ratings;
    let other_scores = all_ratings.scores.without(scores);
    let subtract_mean_without = |mean: Option<f64>| Some(mean? - other_scores.mean()?);
    let proportion = Proportion::new(reviews, all_ratings.reviews);
    Topic {
        name: String::new(),
        phrases: Vec::new(),
        selection: Selection::default(),
        reviews,
        share: proportion.share(),
        negative,
        positive,
        mean_with: scores.mean(),
        mean_without: other_scores.mean(),
        gap: subtract_mean_without(scores.mean()),
        interval: welch_interval(scores, other_scores),
        impact: subtract_mean_without(all_ratings.scores.mean()),
        trend,
        series: stats.series,
        products: products.find_concentrations(&stats.product_counts, proportion),
        quotes: Vec::new(),
    }
}

async fn add_product_names(scan: &Scan, mut topics: Vec<Topic>) -> Result<Vec<Topic>> {
    let ids = topics.iter().flat_map(|topic| &topic.products).map(|row| &row.product);
    let names = look_up_product_names(scan, ids.collect()).await?;
    let rows = topics.iter_mut().flat_map(|topic| &mut topic.products);
    rows.zip(names).for_each(|(row, name)| row.name = name);
    Ok(topics)
}

/// Tests each group's trend, controlling the false discovery rate over all groups.
fn test_trends(groups: &[GroupStats], histogram: &DailyHistogram, median_day: Day) -> Vec<Trend> {
    let earlier_count = histogram.count_reviews_before(median_day);
    let later_count = histogram.count_reviews_before(Day::MAX) - earlier_count;
    let test_group = |stats: &GroupStats| {
        let before = Proportion::new(stats.halves[0], earlier_count);
        let after = Proportion::new(stats.halves[1], later_count);
        let min_count = earlier_count.min(later_count).min(before.successes + after.successes);
        (min_count >= MIN_REVIEWS_PER_SIDE)
            .then(|| (fisher_ln_p(before, after), after.share() > before.share()))
    };
    let results: Vec<_> = groups.iter().map(test_group).collect();
    let ln_ps: Vec<_> = results.iter().flatten().map(|&(ln_p, _)| ln_p).collect();
    let threshold = benjamini_hochberg_threshold(&ln_ps, ln_ps.len(), DEFAULT_ERROR_RATE);
    let to_trend = |result| match result {
        None => Trend::Unknown,
        Some((ln_p, _)) if ln_p > threshold => Trend::Steady,
        Some((_, true)) => Trend::Rising,
        Some((_, false)) => Trend::Falling,
    };
    results.into_iter().map(to_trend).collect()
}

/// For a cluster to run [`profile_groups`] with matchers of type `M`.
#[cfg(not(target_arch = "wasm32"))]
pub(super) const fn create_fold_decoder<M: Matcher>() -> crate::execution::FoldDecoder {
    crate::execution::FoldDecoder::new::<ProfileFold<M>>()
}
