//! Review counts and ratings for each period.

use std::ops::Range;

use serde::Serialize;

use super::period::{Day, PeriodUnit, format_day};
use super::{DailyHistogram, RatingStats, TimeAxis};
use crate::common::error::Result;
use crate::execution::Scan;

/// Reviews over time.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Timeline {
    pub unit: PeriodUnit,
    /// From the first review to the last, with no gaps.
    pub periods: Vec<Period>,
    /// Reviews with no readable date.
    pub undated: u64,
    /// Reviews dated before 1990 or over a year from now.
    pub implausible: u64,
}

/// The reviews of one period.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Period {
    /// The first day, as YYYY-MM-DD.
    pub start: String,
    /// The last day.
    pub end: String,
    pub reviews: u64,
    /// The mean rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    pub negative: u64,
    pub positive: u64,
    /// The data starts or ends inside the period, so its count may be incomplete.
    pub partial: bool,
}

pub async fn compute_timeline(scan: &Scan, axis: TimeAxis) -> Result<Timeline> {
    Ok(Timeline::from_histogram(&DailyHistogram::compute(scan, axis).await?))
}

impl Timeline {
    pub fn from_histogram(histogram: &DailyHistogram) -> Self {
        let to_period = |days: &Range<Day>| {
            let RatingStats { reviews, negative, positive, scores, .. } =
                histogram.sum_ratings(days.clone());
            let (start, end) = (format_day(days.start), format_day(days.end - 1));
            let partial = days.start < histogram.span.start || days.end > histogram.span.end;
            Period { start, end, reviews, mean: scores.mean(), negative, positive, partial }
        };
        Self {
            unit: histogram.unit,
            periods: histogram.periods.iter().map(to_period).collect(),
            undated: histogram.undated_count,
            implausible: histogram.implausible_count,
        }
    }
}
