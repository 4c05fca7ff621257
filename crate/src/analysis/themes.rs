//! Named groups of phrases that the user defines.

use futures_util::try_join;
use serde::Serialize;

use super::options::Themes;
use super::profile::{PhraseGroup, Topic, profile_phrases};
use super::{DailyHistogram, RatingStats, Reading, TimeAxis, Timeline};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::ngram::RecordMatcher;
use crate::text::PhraseSpec;

/// The profile of each theme.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ThemeCounts {
    /// The number of all reviews.
    pub reviews: u64,
    pub timeline: Timeline,
    /// In the order given.
    pub themes: Vec<Topic>,
}

/// A review counts once for each theme, however many of its phrases it contains.
pub async fn count_themes(
    scan: &Scan,
    reading: &Reading,
    Themes(themes): &Themes,
    axis: TimeAxis,
) -> Result<ThemeCounts> {
    let (ratings, histogram) =
        try_join!(RatingStats::compute(scan), DailyHistogram::compute(scan, axis))?;
    let to_group = |(name, phrases): &(String, Vec<String>)| PhraseGroup {
        name: name.clone(),
        phrases: phrases.iter().cloned().map(PhraseSpec::Typed).collect(),
        polarity: 0.0,
    };
    let groups: Vec<_> = themes.0.iter().map(to_group).collect();
    let specs: Vec<_> = groups.iter().flat_map(|group| group.phrases.clone()).collect();
    let matcher =
        RecordMatcher::from_specs(scan, reading.text_exprs(), reading.language, &specs).await?;
    let themes = profile_phrases(scan, reading, matcher, groups, &histogram, &ratings).await?;
    Ok(ThemeCounts {
        reviews: ratings.reviews,
        timeline: Timeline::from_histogram(&histogram),
        themes,
    })
}
