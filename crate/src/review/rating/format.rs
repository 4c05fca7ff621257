//! Converts one file's ratings to scores, sentiments and display values.

use serde::{Deserialize, Serialize};

use super::{Label, Rating, Scale, normalize_label};
use crate::value::Value;

/// How one file's ratings are interpreted.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct RatingFormat {
    pub scale: Scale,
    /// The dataset's scale, if this file's scores must be converted to it.
    pub common_scale: Option<Scale>,
    pub labels: LabelScale,
    pub display: RatingDisplay,
}

/// Where labels lie on a scale.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum LabelScale {
    /// The ratings are numbers of stars, among which a label is too imprecise to average.
    None,
    /// Negative is the minimum and positive the maximum.
    Polarity,
    /// Five levels.
    Likert { has_excellent: bool },
}

/// The values of the `rating` role. Each score must have only one, since users group by it.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum RatingDisplay {
    /// The stored values.
    Verbatim,
    /// The stored values, with each variant in letter case replaced by the one listed, as JSON.
    Canonical(Vec<String>),
    /// The scores.
    Score,
}

impl RatingFormat {
    /// `value` as a number on the file's own scale; NaN if it is no rating or is out of range.
    pub fn parse_score(&self, value: &Value) -> f64 {
        let scale = &self.scale;
        let score = match Rating::parse(value) {
            Some(Rating::Number(number)) => number,
            Some(Rating::Fraction(number, max)) if max == scale.max => number,
            Some(Rating::Fraction(number, max)) => number / max * scale.max,
            Some(Rating::Label(label)) => scale.interpolate(self.labels.get_position(label)),
            None => f64::NAN,
        };
        if scale.contains(score) { score } else { f64::NAN }
    }

    /// The value of the `score` role: `value` as a number on the dataset's scale.
    pub fn to_common_score(&self, value: &Value) -> f64 {
        let score = self.parse_score(value);
        self.common_scale.map_or(score, |common| self.scale.convert(score, &common))
    }

    /// The value of the `sentiment` role, which always follows the file's own thresholds.
    pub fn to_sentiment(&self, value: &Value) -> f64 {
        self.scale.classify(self.parse_score(value))
    }

    /// The value of the `rating` role.
    pub fn to_display_value(&self, value: &Value) -> Value<'static> {
        let score = self.parse_score(value);
        match (&self.common_scale, &self.display) {
            // An invalid rating is missing here: on the common scale it could pass for a valid one.
            (Some(common), _) => Value::number(common.round_within_sentiment(
                self.scale.convert(score, common),
                self.scale.classify(score),
            )),
            (None, RatingDisplay::Score) if !score.is_nan() => Value::Number(score),
            (None, RatingDisplay::Canonical(canonical_values)) => {
                let key = |value: &Value| value.to_text().map(|text| normalize_label(&text));
                let mut canonical_values =
                    canonical_values.iter().map(|json| Value::from_json(json));
                let canonical = canonical_values.find(|canonical| key(canonical) == key(value));
                canonical.unwrap_or_else(|| value.borrowed()).into_owned()
            }
            _ => value.borrowed().into_owned(),
        }
    }

    /// Whether [`RatingFormat::to_display_value`] is the identity.
    pub fn is_verbatim(&self) -> bool {
        self.common_scale.is_none() && self.display == RatingDisplay::Verbatim
    }
}

impl LabelScale {
    /// The position of `label` in the range, from 0 to 1; NaN if labels have none.
    fn get_position(self, label: Label) -> f64 {
        match (self, label) {
            (Self::None, _) => f64::NAN,
            (_, Label::Neutral) => 0.5,
            (Self::Likert { .. }, Label::Negative) => 0.25,
            (Self::Likert { .. }, Label::Positive)
            | (Self::Likert { has_excellent: true }, Label::VeryGood) => 0.75,
            (_, Label::Worst | Label::Negative) => 0.0,
            (_, Label::Positive | Label::VeryGood | Label::Best) => 1.0,
        }
    }
}
