//! The phrases that distinguish positive reviews from the others, by their impact on the rating.

use futures_util::try_join;
use serde::Serialize;

use super::options::ScreeningOptions;
use super::profile::{PhraseGroup, Topic, profile_phrases};
use super::significant_phrases::{
    ContrastGroups, ListingCriteria, SignificantPhrase, SignificantPhrases, StopPhrases,
    find_significant_phrases,
};
use super::{DailyHistogram, RatingStats, Reading, TimeAxis, Timeline};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Scan;
use crate::ngram::{Grouping, NO_GROUP};
use crate::text::PhraseSpec;

const DEFAULT_K: usize = 10;
/// The sentiment of complaints and of praise.
const POLARITIES: [f64; 2] = [-1.0, 1.0];

/// What people complain about and what they praise.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Complaints {
    /// Whether enough reviews are positive, and enough are not. If not, both lists are empty.
    pub enough_data: bool,
    pub reviews: u64,
    pub negative: u64,
    pub positive: u64,
    /// The overall rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    pub timeline: Timeline,
    /// By descending impact on the overall rating.
    pub complaints: Vec<Topic>,
    pub praise: Vec<Topic>,
}

pub async fn find_complaints(
    scan: &Scan,
    reading: &Reading,
    screening: ScreeningOptions,
    axis: TimeAxis,
) -> Result<Complaints> {
    let (ratings, histogram, mut groups) = try_join!(
        RatingStats::compute(scan),
        DailyHistogram::compute(scan, axis),
        ContrastGroups::compute(scan, reading.text_exprs(), Grouping::by_sentiment(NO_GROUP))
    )?;
    groups.try_add_split([0..2, 2..3]);

    let corpus = reading.build_corpus(scan).await?;
    let criteria = ListingCriteria {
        stop_phrases: StopPhrases::for_verdicts(&corpus),
        min_lift: [2.5, 2.0],
        strength: Box::new(move |found| estimate_impact(found, &ratings)),
    };
    // The estimate ignores the exact ratings, so it selects twice as many phrases as are listed.
    let mut screening = screening.with_default_k(DEFAULT_K);
    let k = screening.k;
    screening.k *= 2;
    let SignificantPhrases { enough_data, sides, matcher } =
        find_significant_phrases(scan, &corpus, &groups, criteria, screening).await?;

    let polarities = sides.iter().zip(POLARITIES).flat_map(|(side, sign)| vec![sign; side.len()]);
    let to_group = |(name, polarity): (String, f64)| PhraseGroup {
        phrases: vec![PhraseSpec::from_ranking(name.clone(), &reading.text_options())],
        name,
        polarity,
    };
    let surface_forms = matcher.find_surface_forms(scan).await?;
    let candidates = surface_forms.into_iter().zip(polarities).map(to_group).collect();
    let mut topics =
        profile_phrases(scan, reading, matcher, candidates, &histogram, &ratings).await?;
    let praise = topics.split_off(sides[0].len());
    Ok(Complaints {
        enough_data,
        reviews: ratings.reviews,
        negative: ratings.negative,
        positive: ratings.positive,
        mean: ratings.scores.mean(),
        timeline: Timeline::from_histogram(&histogram),
        complaints: rank_by_impact(topics, POLARITIES[0], k),
        praise: rank_by_impact(praise, POLARITIES[1], k),
    })
}

/// The absolute change in mean sentiment if the reviews with the phrase were removed.
fn estimate_impact(phrase: &SignificantPhrase, all: &RatingStats) -> f64 {
    let rated_count = (all.negative + all.neutral + all.positive) as f64;
    let mean_sentiment = (all.positive as f64 - all.negative as f64) / rated_count;
    let [negative, neutral, positive, _] = phrase.counts.map(f64::from);
    let count = negative + neutral + positive;
    (positive - negative - count * mean_sentiment).abs() / (rated_count - count).max(1.0)
}

/// The `k` topics that move the overall rating furthest in the direction of `polarity`.
fn rank_by_impact(mut topics: Vec<Topic>, polarity: f64, k: usize) -> Vec<Topic> {
    let get_effect = |topic: &Topic| polarity * topic.impact.unwrap_or_default();
    topics.retain(|topic| get_effect(topic) > 0.0);
    sort_and_truncate(topics, k, |a, b| get_effect(b).total_cmp(&get_effect(a)))
}
