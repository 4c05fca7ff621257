//! The caller's overrides of role inference.

use serde::{Deserialize, Serialize};

use super::{Fields, ScaleOptions};

/// Overrides for roles and their values. Whatever is omitted is inferred.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct RoleOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Fields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<ScaleOptions>,
    /// Whether `01/02/2024` is the first of February.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day_first: Option<bool>,
    /// Whether `24.01.05` is in 2024.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year_first: Option<bool>,
    /// A review is helpful above this ratio of helpful votes to all votes; 0.75 by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpful_above: Option<f64>,
}

impl RoleOptions {
    /// These options, with `defaults` for those omitted. `fields` is merged role by role.
    pub fn or(self, defaults: &Self) -> Self {
        let fields = self.fields.map(|mut fields| {
            fields.fill_from(defaults.fields.clone().unwrap_or_default());
            fields
        });
        Self {
            fields: fields.or_else(|| defaults.fields.clone()),
            scale: self.scale.or(defaults.scale),
            day_first: self.day_first.or(defaults.day_first),
            year_first: self.year_first.or(defaults.year_first),
            helpful_above: self.helpful_above.or(defaults.helpful_above),
        }
    }
}
