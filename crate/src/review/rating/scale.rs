//! The range of ratings, and its sentiment thresholds.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::common::error::{Code, Result};
use crate::value::Value;

/// The range of a file's ratings, and which of them are negative or positive.
/// A rating that meets both thresholds, or neither, is neutral.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Scale {
    pub min: f64,
    pub max: f64,
    pub negative_up_to: f64,
    pub positive_from: f64,
}

/// Overrides for a scale. Whatever is omitted is inferred, or derived from the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ScaleOptions {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub negative_up_to: Option<f64>,
    pub positive_from: Option<f64>,
}

impl From<Scale> for ScaleOptions {
    fn from(scale: Scale) -> Self {
        Self {
            min: Some(scale.min),
            max: Some(scale.max),
            negative_up_to: Some(scale.negative_up_to),
            positive_from: Some(scale.positive_from),
        }
    }
}

impl Hash for Scale {
    fn hash<H: Hasher>(&self, state: &mut H) {
        [self.min, self.max, self.negative_up_to, self.positive_from].map(f64::to_bits).hash(state);
    }
}

impl Scale {
    /// The scale from `min` to `max`, with its conventional thresholds. `is_nps` selects those of
    /// the Net Promoter Score, if the range ends at 10.
    pub(in crate::review) fn new(min: f64, max: f64, is_nps: bool) -> Self {
        let (negative_up_to, positive_from) = match max {
            10.0 if is_nps => (6.0, 9.0),
            5.0 if min >= 0.0 => (3.0, 3.0),
            50.0 if min == 10.0 => (30.0, 30.0),
            10.0.. if min >= 0.0 => (max * 4.0 / 10.0, max * 7.0 / 10.0),
            _ => (min.midpoint(max), min.midpoint(max)),
        };
        Self { min, max, negative_up_to, positive_from }
    }

    /// This scale with the thresholds of `overrides`. A single one displaces the other default.
    pub(in crate::review) fn with_thresholds(self, overrides: &ScaleOptions) -> Self {
        let (negative, positive) = (self.negative_up_to, self.positive_from);
        let (negative_up_to, positive_from) =
            match (overrides.negative_up_to, overrides.positive_from) {
                (Some(negative), None) => (negative, positive.max(negative.next_up())),
                (None, Some(positive)) => (negative.min(positive.next_down()), positive),
                (first, second) => (first.unwrap_or(negative), second.unwrap_or(positive)),
            };
        Self { negative_up_to, positive_from, ..self }
    }

    /// Fails if `overrides` contradict the inferred rest of this scale.
    pub(in crate::review) fn validate(&self, overrides: &ScaleOptions) -> Result<()> {
        let ScaleOptions { negative_up_to, positive_from, .. } = *overrides;
        let fault = if self.min >= self.max {
            "scale.min must be below scale.max"
        } else if negative_up_to.is_some_and(|threshold| threshold > self.max) {
            "scale.negativeUpTo must not exceed scale.max"
        } else if positive_from.is_some_and(|threshold| !self.contains(threshold)) {
            "scale.positiveFrom must be between scale.min and scale.max"
        } else {
            return Ok(());
        };
        let message = format!("{fault}, but the scale is from {}", self.format_range());
        Err(Code::InvalidArgument.with_message(message))
    }

    pub fn contains(&self, score: f64) -> bool {
        (self.min..=self.max).contains(&score)
    }

    /// The sentiment of `score`: -1, 0 or 1, or NaN if the score is NaN.
    pub fn classify(&self, score: f64) -> f64 {
        let sign = f64::from(score >= self.positive_from) - f64::from(score <= self.negative_up_to);
        if score.is_nan() { score } else { sign }
    }

    /// Whether scores on the two scales can be averaged without conversion.
    pub fn is_compatible(&self, other: &Self) -> bool {
        self.max == other.max && (self.min < 0.0) == (other.min < 0.0)
    }

    /// The scale that all of `scales` are converted to: the first that has more than three levels,
    /// else the first.
    pub fn find_common(scales: impl Iterator<Item = Self>) -> Option<Self> {
        let mut scales = scales.peekable();
        let first = *scales.peek()?;
        Some(scales.find(|scale| scale.max - scale.min > 2.0).unwrap_or(first))
    }

    /// Formats the range as `1 to 5`.
    pub fn format_range(&self) -> String {
        format!("{} to {}", Value::Number(self.min), Value::Number(self.max))
    }

    /// Maps `score` linearly onto `target`.
    pub(super) fn convert(&self, score: f64, target: &Self) -> f64 {
        target.interpolate((score - self.min) / (self.max - self.min))
    }

    /// The score at `fraction` of the range.
    pub(super) fn interpolate(&self, fraction: f64) -> f64 {
        self.min + fraction * (self.max - self.min)
    }

    /// The integer nearest to `score` that has `sentiment`; `score` itself if there is none.
    pub(super) fn round_within_sentiment(&self, score: f64, sentiment: f64) -> f64 {
        let (negative, positive) = (self.negative_up_to, self.positive_from);
        let near_thresholds = [negative, positive]
            .into_iter()
            .flat_map(|threshold| [-1.0, 0.0, 1.0].map(|offset| threshold.round() + offset));
        (near_thresholds.chain([score.round()]))
            .filter(|&integer| self.contains(integer) && self.classify(integer) == sentiment)
            .min_by_key(|integer| (integer - score).abs().to_bits())
            .unwrap_or(score)
    }
}
