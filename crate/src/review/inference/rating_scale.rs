//! Infers the rating scale from a histogram of the ratings and from the name of their field.

use std::ops::{Bound, RangeBounds};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::counts::Counts;
use super::field_name::{RatingKind, describe_rating_name};
use crate::review::rating::{
    Label, LabelScale, Rating, RatingDisplay, RatingFormat, normalize_label,
};
use crate::review::{Scale, ScaleOptions};
use crate::table::{Column, count_frequencies};
use crate::value::Value;

/// Numbers that surveys use for "no answer".
const MISSING_VALUE_CODES: [f64; 7] = [9.0, 66.0, 77.0, 88.0, 97.0, 98.0, 99.0];
/// So many ratings cannot all be below the top of their scale by chance.
const MIN_CONCLUSIVE_COUNT: u64 = 50;

/// The distribution of some ratings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RatingStatistics {
    /// Numbers from -10 to 100, in quarters. An odd key is for all between two multiples of 0.5.
    numbers: Counts<i16>,
    /// Fractions by denominator, and how many of them are below 1.
    denominators: Counts<i16>,
    low_fraction_count: u64,
    labels: Counts<Label>,
    /// The ratings that are stored as text or booleans, as JSON.
    texts: Counts<String>,
}

impl RatingStatistics {
    pub fn add_column(&mut self, ratings: &Column) {
        if let Column::Numbers(numbers) = ratings {
            let counts = count_frequencies(numbers).into_iter();
            return counts
                .for_each(|(number, count)| self.add(&Value::Number(number), count.into()));
        }
        let mut counts = HashMap::<Value, u64>::default();
        ratings.iter().for_each(|rating| *counts.entry(rating).or_default() += 1);
        counts.into_iter().for_each(|(rating, count)| self.add(&rating, count));
    }

    fn add(&mut self, value: &Value, count: u64) {
        match Rating::parse(value) {
            Some(Rating::Number(number @ -10.0..=100.0)) => {
                self.numbers.add(((2.0 * number).floor() + (2.0 * number).ceil()) as i16, count);
            }
            Some(Rating::Fraction(number, max)) => {
                self.denominators.add(max as i16, count);
                self.low_fraction_count += if number < 1.0 { count } else { 0 };
            }
            Some(Rating::Label(label)) => self.labels.add(label, count),
            _ => return,
        }
        if !matches!(value, Value::Number(_)) {
            self.texts.add(value.to_string(), count);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.numbers.merge(&other.numbers);
        self.denominators.merge(&other.denominators);
        self.low_fraction_count += other.low_fraction_count;
        self.labels.merge(&other.labels);
        self.texts.merge(&other.texts);
    }

    /// Whether there are so few numbers that they could all be low by chance.
    pub fn is_sparse(&self) -> bool {
        (1..10).contains(&self.numbers.total())
    }

    pub fn has_text(&self) -> bool {
        self.texts.total() > 0
    }

    /// The distinct numbers in `range`, each with its count.
    fn select(&self, range: impl RangeBounds<f64>) -> Vec<(f64, u64)> {
        let numbers = self.numbers.iter().map(|(key, count)| (f64::from(*key) / 4.0, count));
        numbers.filter(|(number, _)| range.contains(number)).collect()
    }

    fn count(&self, range: impl RangeBounds<f64>) -> u64 {
        self.select(range).iter().map(|(_, count)| count).sum()
    }

    /// Whether the numbers in `range` are at least `percent` of all.
    fn has_share(&self, range: impl RangeBounds<f64>, percent: u64) -> bool {
        100 * self.count(range) >= percent * self.numbers.total().max(1)
    }

    /// The top of the scale, which is 5 unless the numbers above that are more than outliers.
    /// `expects_stars` demands stronger evidence, because the field's name contradicts it.
    fn infer_max(&self, expects_stars: bool) -> f64 {
        if self.extends_to(20.0, 100.0) {
            // TripAdvisor's pages write stars times ten.
            let tenfold: u64 =
                [10.0, 20.0, 30.0, 40.0, 50.0].map(|n| self.count(n..=n)).iter().sum();
            let rated = self.count(above(0.0, 100.0));
            return if 200 * (rated - tenfold) <= rated { 50.0 } else { 100.0 };
        } else if self.extends_to(10.0, 20.0) {
            return 20.0;
        } else if self.extends_to(5.0, 10.0) || !expects_stars && self.has_thin_upper_half() {
            let (sixes, sevens) = (self.count(6.0..=6.0), self.count(7.0..=7.0));
            let ends_at_seven = sixes.min(sevens) > 0
                && sixes + sevens == self.count(above(5.0, 10.0))
                && sixes + sevens >= 10;
            return if ends_at_seven { 7.0 } else { 10.0 };
        }
        5.0
    }

    /// Whether a fifth of the ratings up to `high` are above `low`. Zeros may mean "not rated", so
    /// they support no scale.
    fn extends_to(&self, low: f64, high: f64) -> bool {
        let (tail_count, body_count) = (self.count(above(low, high)), self.count(above(0.0, low)));
        // One 55 among stars is a typing error.
        let is_typo = tail_count == 1 && body_count > 1 && self.count(above(low / 2.0, low)) == 0;
        tail_count > 0 && 4 * tail_count >= body_count && !is_typo && !self.are_codes(low, high)
    }

    /// Whether the numbers above `low` are only codes for a missing rating, after a scale in use.
    fn are_codes(&self, low: f64, high: f64) -> bool {
        let mut tail = self.select(above(low, high)).into_iter();
        self.select(above(0.0, low.min(10.0))).len() >= 3
            && tail.all(|(number, _)| MISSING_VALUE_CODES.contains(&number))
    }

    /// Whether few ratings from 6 to 10 are the tail of a 10-point scale. Such a scale has no
    /// sudden drop after 5, while stars with typing errors do.
    fn has_thin_upper_half(&self) -> bool {
        let (tail_count, five_count) = (self.count(above(5.0, 10.0)), self.count(above(4.0, 5.0)));
        let (distinct_count, rated) =
            (self.select(above(5.0, 10.0)).len(), self.count(above(0.0, 10.0)));
        if tail_count >= 3 && 20 * tail_count >= rated && !self.are_codes(5.0, 10.0) {
            return 2 * tail_count >= five_count;
        }
        tail_count >= five_count
            && (distinct_count >= 2 && 200 * tail_count >= rated
                || distinct_count >= 3 && tail_count >= 10)
    }

    /// The range of ratings up to 5 that are classes or are signed, and so are not stars.
    fn infer_class_range(&self, kind: RatingKind) -> Option<(f64, f64)> {
        let fits = |max: f64| 100 * self.count(above(max, 5.0)) <= self.numbers.total();
        // A name such as `label` proves classes. Without one, a rare class is an outlier among stars.
        let is_class = kind == RatingKind::Class;
        let has_class = |low: f64, high: f64| match is_class {
            true => self.count(low..high) > 0,
            false => self.has_share(low..high, 10),
        };
        let has_zeros = has_class(0.0, 1.0);
        let negatives = self.select(..0.0);
        if let [(min, _), _, ..] = negatives[..]
            && min <= -2.0
            && fits(-min.floor())
        {
            return Some((min.floor(), -min.floor()));
        }
        let may_be_class = is_class || kind == RatingKind::Unnamed;
        Some(match () {
            () if fits(1.0) && has_class(-1.0, 0.0) => (-1.0, 1.0),
            () if fits(1.0) && (is_class || has_zeros) => (0.0, 1.0),
            () if fits(2.0) && may_be_class && has_zeros => (0.0, 2.0),
            () if fits(2.0) && (is_class || may_be_class && self.has_share(2.0..=2.0, 35)) => {
                (1.0, 2.0)
            }
            () if fits(4.0) && may_be_class && has_zeros => (0.0, 4.0),
            () if fits(3.0) && is_class => (1.0, 3.0),
            () => return None,
        })
    }

    /// Whether the ratings are stars counted from 0: many are 0 and none is above 4. Zeros may mean
    /// "not rated", so at most as many of them count as there are other ratings.
    fn is_zero_based(&self) -> bool {
        let (zero_count, other_count) = (self.count(0.0..=0.0), self.count(above(0.0, 4.0)));
        self.count(above(4.0, 5.0)) == 0
            && self.has_share(0.0..=0.0, 5)
            && other_count + zero_count.min(other_count) >= MIN_CONCLUSIVE_COUNT
    }

    /// The bottom of the scale that ends at `max`, which excludes zeros that mean "not rated".
    fn infer_min(&self, max: f64) -> f64 {
        let (zero_count, half_count) = (self.count(0.0..=0.0), self.count(0.5..=0.5));
        let low_count = self.count(0.0..1.0);
        let are_zeros_unrated = match max {
            50.0 => return 10.0,
            // No star widget can give zero stars.
            5.0 => !self.is_zero_based(),
            // Points do start at 0, but then low ratings are about as frequent as zeros.
            10.0 => zero_count >= 20 && zero_count > 10 * self.count(above(0.0, 2.0)),
            _ => false,
        };
        let has_unrated =
            are_zeros_unrated && zero_count > 0 && low_count == zero_count + half_count;
        match (has_unrated, half_count, low_count) {
            (true, 1.., _) => 0.5,
            (true, ..) | (.., 0) => 1.0,
            _ => 0.0,
        }
    }

    /// How labels are scored, if most ratings are labels.
    fn infer_label_scale(&self) -> Option<LabelScale> {
        let has_degrees =
            [Label::Worst, Label::VeryGood, Label::Best].iter().any(|l| self.labels.contains(l));
        (self.labels.total() > self.numbers.total() + self.denominators.total()).then(|| {
            match has_degrees {
                true => LabelScale::Likert { has_excellent: self.labels.contains(&Label::Best) },
                false => LabelScale::Polarity,
            }
        })
    }
}

/// The range from `low`, exclusive, to `high`, inclusive.
fn above(low: f64, high: f64) -> (Bound<f64>, Bound<f64>) {
    (Bound::Excluded(low), Bound::Included(high))
}

/// The format of the `ratings` in the field `field_name`, where `overrides` do not set it.
pub(super) fn infer_rating_format(
    ratings: &RatingStatistics,
    field_name: &str,
    overrides: Option<ScaleOptions>,
) -> RatingFormat {
    let (overrides, name) = (overrides.unwrap_or_default(), describe_rating_name(field_name));
    let labels = ratings.infer_label_scale();
    let (min, max) = if let Some(labels) = labels {
        match labels {
            LabelScale::Likert { .. } => (1.0, 5.0),
            _ => (if ratings.labels.contains(&Label::Neutral) { -1.0 } else { 0.0 }, 1.0),
        }
    } else if ratings.denominators.total() > ratings.numbers.total() {
        let mode = ratings.denominators.iter().max_by_key(|(_, count)| *count);
        let min = if ratings.low_fraction_count > 0 { 0.0 } else { 1.0 };
        (min, mode.map_or(5.0, |(max, _)| f64::from(*max)))
    } else {
        let stated_max = name.stated_range.map(|range| range.max);
        let expects_stars = name.kind == RatingKind::Stars || stated_max == Some(5.0);
        let inferred_max = ratings.infer_max(expects_stars);
        let is_open = inferred_max == 5.0 && stated_max.is_none() && overrides.max.is_none();
        let max = overrides.max.unwrap_or(inferred_max.max(stated_max.unwrap_or(0.0)));
        let may_be_classes = (is_open || max < 5.0) && name.kind != RatingKind::Stars;
        let starts_at_zero = name.stated_range.is_some_and(|range| range.starts_at_zero);
        let min = match starts_at_zero || name.kind == RatingKind::Nps && max == 10.0 {
            true => 0.0,
            false => ratings.infer_min(max),
        };
        let ends_at_four = is_open
            && overrides.min.unwrap_or(min) == 0.0
            && ratings.is_zero_based()
            && ratings.count(4.0..=4.0) > 0
            && ratings.count(0.0..1.0) == ratings.count(0.0..=0.0);
        (may_be_classes.then(|| ratings.infer_class_range(name.kind)).flatten())
            .unwrap_or((min, if ends_at_four { 4.0 } else { max }))
    };
    let (min, max) = (overrides.min.unwrap_or(min), overrides.max.unwrap_or(max));
    RatingFormat {
        scale: Scale::new(min, max, name.kind == RatingKind::Nps).with_thresholds(&overrides),
        common_scale: None,
        labels: labels.unwrap_or(if max <= 1.0 { LabelScale::Polarity } else { LabelScale::None }),
        display: RatingDisplay::Verbatim,
    }
}

/// How to display the textual ratings of a dataset's `files`, so that each score has one value.
pub(super) fn choose_display(
    files: &mut dyn Iterator<Item = (&RatingFormat, &RatingStatistics)>,
) -> RatingDisplay {
    let mut texts = Counts::<(u64, String, String)>::default();
    for (format, ratings) in files {
        let rating_count =
            ratings.numbers.total() + ratings.denominators.total() + ratings.labels.total();
        if format.common_scale.is_some() || rating_count > ratings.texts.total() {
            return RatingDisplay::Score;
        }
        for (json, count) in ratings.texts.iter() {
            let value = Value::from_json(json);
            let (score, text) = (format.parse_score(&value), value.to_text().unwrap_or_default());
            if Value::from(&*text).as_number().is_some() {
                return RatingDisplay::Score;
            } else if !score.is_nan() {
                texts.add((score.to_bits(), normalize_label(&text), json.clone()), count);
            }
        }
    }
    let (texts, mut canonical) = (texts.iter().collect::<Vec<_>>(), Vec::new());
    for variants in texts.chunk_by(|(a, _), (b, _)| a.0 == b.0).filter(|group| group.len() > 1) {
        if variants.iter().any(|((_, label, _), _)| *label != variants[0].0.1) {
            return RatingDisplay::Score;
        }
        canonical
            .extend(variants.iter().max_by_key(|(_, count)| count).map(|(key, _)| key.2.clone()));
    }
    if canonical.is_empty() { RatingDisplay::Verbatim } else { RatingDisplay::Canonical(canonical) }
}
