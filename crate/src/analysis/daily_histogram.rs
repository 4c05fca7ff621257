//! Rating statistics for each day, and the division of those days into periods.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::period::{Day, PeriodUnit, timestamp_to_day};
use super::ratings::{RatingStats, ReviewRating, read_numeric_role};
use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::plan::PartitionView;
use crate::review::Role;

/// 1 January 1990. Earlier dates are placeholders: 1970 is a zero timestamp, 1900 a zero cell.
const MIN_PLAUSIBLE_DAY: Day = 7305;
/// Bounds the histogram if the host's clock is wrong.
const MAX_CURRENT_DAY: Day = 100_000;
/// The default unit is the shortest that gives at most this many periods.
const MAX_DEFAULT_PERIODS: usize = 60;

/// The parameters of a timeline.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct TimeAxis {
    pub unit: Option<PeriodUnit>,
    /// The host's clock, in milliseconds. Dates more than a year later are implausible.
    pub now: f64,
}

/// The ratings of each plausible day from the first review to the last.
#[derive(Clone, Serialize, Deserialize)]
pub struct DailyHistogram {
    pub unit: PeriodUnit,
    /// The days that `days` covers.
    pub span: Range<Day>,
    days: Arc<[RatingStats]>,
    pub periods: Arc<[Range<Day>]>,
    pub undated_count: u64,
    pub implausible_count: u64,
}

impl DailyHistogram {
    pub async fn compute(scan: &Scan, axis: TimeAxis) -> Result<Self> {
        scan.fold(HistogramFold(axis)).await
    }

    /// Each record's day, if it is in `span`.
    pub fn read_days(&self, view: &PartitionView) -> Result<Vec<Option<Day>>> {
        let to_day = |time| Some(timestamp_to_day(time)).filter(|day| self.span.contains(day));
        Ok(read_numeric_role(view, Role::Time)?.into_iter().map(to_day).collect())
    }

    /// The index in `periods` of a `day` in `span`.
    pub fn find_period_index(&self, day: Day) -> usize {
        self.periods.partition_point(|period| period.end <= day)
    }

    pub fn count_reviews_before(&self, day: Day) -> u64 {
        self.sum_ratings(0..day).reviews
    }

    /// The day with reviews that is closest to having `share` of all reviews before it.
    /// `None` if all reviews are of one day.
    pub fn find_quantile_day(&self, share: f64) -> Option<Day> {
        let target_count = (share * self.count_reviews_before(Day::MAX) as f64) as u64;
        let mut count_before = 0;
        let distances = self.span.clone().zip(&*self.days).filter_map(|(day, ratings)| {
            let is_candidate = count_before > 0 && ratings.reviews > 0;
            let distance = target_count.abs_diff(count_before);
            count_before += ratings.reviews;
            is_candidate.then_some((distance, day))
        });
        distances.min().map(|(_, day)| day)
    }

    pub fn sum_ratings(&self, days: Range<Day>) -> RatingStats {
        let to_index = |day: Day| day.clamp(self.span.start, self.span.end) - self.span.start;
        let mut total = RatingStats::default();
        self.days[to_index(days.start)..to_index(days.end)].iter().for_each(|day| total.merge(day));
        total
    }
}

#[derive(Serialize, Deserialize)]
struct HistogramFold(TimeAxis);

#[derive(Default, Serialize, Deserialize)]
struct DayCounts {
    by_day: HashMap<Day, RatingStats>,
    undated_count: u64,
    implausible_count: u64,
}

register_remote_fold!(HistogramFold);

impl Fold for HistogramFold {
    type Partial = DayCounts;
    type Output = DailyHistogram;

    fn identity(&self) -> DayCounts {
        DayCounts::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<DayCounts> {
        let today = timestamp_to_day(self.0.now).clamp(MIN_PLAUSIBLE_DAY, MAX_CURRENT_DAY);
        let (plausible_days, mut counts) = (MIN_PLAUSIBLE_DAY..today + 367, DayCounts::default());
        let times = read_numeric_role(view, Role::Time)?;
        for (time, rating) in times.into_iter().zip(ReviewRating::from_view(view)?) {
            match timestamp_to_day(time) {
                day if plausible_days.contains(&day) => {
                    counts.by_day.entry(day).or_default().add(rating);
                }
                _ if time.is_nan() => counts.undated_count += 1,
                _ => counts.implausible_count += 1,
            }
        }
        Ok(counts)
    }

    fn merge(&self, accumulator: &mut DayCounts, other: DayCounts) {
        for (day, ratings) in other.by_day {
            accumulator.by_day.entry(day).or_default().merge(&ratings);
        }
        accumulator.undated_count += other.undated_count;
        accumulator.implausible_count += other.implausible_count;
    }

    fn finish(&self, counts: DayCounts) -> Result<DailyHistogram> {
        use PeriodUnit::{Day, Month, Quarter, Week, Year};
        let DayCounts { by_day, undated_count, implausible_count } = counts;
        let bounds = by_day.keys().min().zip(by_day.keys().max());
        let empty_span = MIN_PLAUSIBLE_DAY..MIN_PLAUSIBLE_DAY;
        let span = bounds.map_or(empty_span, |(&first, &last)| first..last + 1);
        let has_few_periods = |unit: &PeriodUnit| {
            unit.get_ordinal(span.end - 1) < unit.get_ordinal(span.start) + MAX_DEFAULT_PERIODS
        };
        let default_unit = [Day, Week, Month, Quarter].into_iter().find(has_few_periods);
        let unit = self.0.unit.or(default_unit).unwrap_or(Year);
        let get_period = |day| span.contains(&day).then(|| unit.get_period(day));
        let periods = std::iter::successors(get_period(span.start), |days| get_period(days.end));
        let periods = periods.collect();
        let days = span.clone().map(|day| by_day.get(&day).copied().unwrap_or_default()).collect();
        Ok(DailyHistogram { unit, span, days, periods, undated_count, implausible_count })
    }
}
