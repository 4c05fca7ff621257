//! The phrases whose share of reviews has risen or fallen.

use std::ops::Range;

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::options::ScreeningOptions;
use super::period::{Day, format_day, timestamp_to_day};
use super::significant_phrases::{
    ContrastGroups, ListingCriteria, SignificantPhrase, SignificantPhrases, StopPhrases,
    find_significant_phrases,
};
use super::{DailyHistogram, IsoDate, Reading, TimeAxis, Timeline};
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::ngram::{Grouping, NO_GROUP, RecordMatcher};
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;
use crate::value::date::DAY;

const DEFAULT_K: usize = 10;
/// The candidate change points, as the share of reviews before each. The first is best for a slow
/// drift, and the last for a recent change.
const CHANGE_POINT_QUANTILES: [f64; 3] = [0.5, 0.75, 0.9];

/// The rising and the falling phrases.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Trends {
    /// Whether there are enough reviews before and after some day. If not, both lists are empty.
    pub enough_data: bool,
    pub timeline: Timeline,
    /// By ascending p-value.
    pub rising: Vec<Shift>,
    pub falling: Vec<Shift>,
}

/// A change in how many reviews contain a phrase.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shift {
    pub phrase: String,
    /// All reviews that contain it, dated or not.
    pub reviews: u64,
    /// The first day of the later side, as YYYY-MM-DD.
    pub since: String,
    /// Its share of the reviews before that day.
    pub before: f64,
    /// Its share of the reviews from that day on.
    pub after: f64,
    /// The p-value of Fisher's exact test, adjusted for review length and for the days tried.
    pub p: f64,
    /// Its reviews in each of the timeline's periods.
    pub series: Vec<u32>,
}

/// Tests each phrase for a change at `since` or, by default, at each candidate change point.
pub async fn find_trends(
    scan: &Scan,
    reading: &Reading,
    screening: ScreeningOptions,
    axis: TimeAxis,
    since: Option<IsoDate>,
) -> Result<Trends> {
    let histogram = DailyHistogram::compute(scan, axis).await?;
    let mut change_points: Vec<Day> = match since {
        Some(day) => vec![timestamp_to_day(day.timestamp())],
        None => {
            CHANGE_POINT_QUANTILES.iter().filter_map(|&q| histogram.find_quantile_day(q)).collect()
        }
    };
    change_points.dedup();
    let grouping = group_by_interval(&histogram.span, &change_points);
    let mut groups = ContrastGroups::compute(scan, reading.text_exprs(), grouping).await?;
    let mut earlier_group_count = 0;
    change_points.retain(|_| {
        earlier_group_count += 1;
        groups.try_add_split([earlier_group_count..4, 0..earlier_group_count])
    });

    let corpus = reading.build_corpus(scan).await?;
    let criteria = ListingCriteria {
        stop_phrases: StopPhrases::for_verdicts(&corpus),
        min_lift: [2.0, 1.5],
        strength: Box::new(|found| -found.ln_p),
    };
    let screening = screening.with_default_k(DEFAULT_K);
    let SignificantPhrases { enough_data, sides, matcher } =
        find_significant_phrases(scan, &corpus, &groups, criteria, screening).await?;

    let timeline = Timeline::from_histogram(&histogram);
    if matcher.is_empty() {
        return Ok(Trends { enough_data, timeline, rising: Vec::new(), falling: Vec::new() });
    }
    let series = scan.fold(SeriesFold { matcher: matcher.clone(), histogram });
    let (surface_forms, series) = try_join!(matcher.find_surface_forms(scan), series)?;
    let mut details = surface_forms.into_iter().zip(series);
    let to_row = |(found, (phrase, mut series)): (&SignificantPhrase, (String, Vec<u32>))| {
        let reviews = series.iter().copied().map(u64::from).sum();
        series.pop();
        let [after, before] = found.sides.map(|side| side.share());
        let since = format_day(change_points[found.split]);
        Shift { phrase, reviews, since, before, after, p: found.ln_p.exp(), series }
    };
    let [rising, falling] = sides.map(|side| side.iter().zip(&mut details).map(to_row).collect());
    Ok(Trends { enough_data, timeline, rising, falling })
}

/// Groups the reviews in `span` by the number of `change_points` on or before their day.
fn group_by_interval(span: &Range<Day>, change_points: &[Day]) -> Grouping {
    let is_since = |day: Day| {
        Expr::Role(Role::Time).call("gte", [Expr::literal(&Value::Number(day as f64 * DAY))])
    };
    let intervals = (0..=change_points.len()).rev().map(|group| {
        let start = group.checked_sub(1).map_or(0, |index| change_points[index]);
        (is_since(start.max(span.start)), group as u8)
    });
    let cases = [(is_since(span.end), NO_GROUP)].into_iter().chain(intervals).collect();
    Grouping { cases, default_group: NO_GROUP }
}

/// Counts each phrase's reviews in each period. The last count is of those without a period.
#[derive(Serialize, Deserialize)]
struct SeriesFold {
    matcher: RecordMatcher,
    histogram: DailyHistogram,
}

impl Fold for SeriesFold {
    type Partial = Vec<Vec<u32>>;
    type Output = Vec<Vec<u32>>;

    fn identity(&self) -> Self::Partial {
        vec![vec![0; self.histogram.periods.len() + 1]; self.matcher.len()]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (days, mut series) = (self.histogram.read_days(view)?, self.identity());
        self.matcher.for_each_match(view, &mut |review, phrase| {
            let period = days[review].map(|day| self.histogram.find_period_index(day));
            series[phrase][period.unwrap_or(self.histogram.periods.len())] += 1;
        })?;
        Ok(series)
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        let counts = accumulator.iter_mut().flatten().zip(other.into_iter().flatten());
        counts.for_each(|(count, other)| *count += other);
    }

    fn finish(&self, series: Self::Partial) -> Result<Self::Output> {
        Ok(series)
    }
}
