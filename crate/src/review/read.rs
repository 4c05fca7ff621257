//! Computes the values of roles from the columns of their fields.

use std::hash::Hasher;

use foldhash::HashMap;

use super::{ReviewSchema, Role, votes};
use crate::common::cache_key::CacheKey;
use crate::table::Column;
use crate::value::{Value, is_blank, time};

const DEFAULT_HELPFUL_ABOVE: f64 = 0.75;
/// Booking.com's placeholders for an empty part of a review.
const EMPTY_PART_PLACEHOLDERS: [&str; 2] = ["No Positive", "No Negative"];

impl ReviewSchema {
    /// Whether the values of `role` are those of its one field.
    pub(super) fn is_verbatim(&self, role: Role) -> bool {
        match role {
            Role::Rating => self.ratings.is_verbatim(),
            Role::Text => !self.joins_texts,
            Role::Title | Role::Product | Role::ProductName | Role::User | Role::Version => true,
            _ => false,
        }
    }

    /// The name of [`ReviewSchema::read_column`] for `role`. Columns are cached by it, so it
    /// includes a hash of the inferred parameters.
    pub(super) fn get_function_name(&self, role: Role) -> String {
        let key = match role {
            Role::Rating | Role::Score | Role::Sentiment => CacheKey::new(&self.ratings),
            Role::Time => CacheKey::new(self.date_order),
            _ => return format!("as{role:?}"),
        };
        format!("as{role:?}_{:x}", key.finish())
    }

    /// Whether `role` has the same values under both schemas.
    pub fn is_equivalent(&self, other: &Self, role: Role) -> bool {
        self.get_paths(role) == other.get_paths(role)
            && self.aliases == other.aliases
            && self.is_verbatim(role) == other.is_verbatim(role)
            && (self.is_verbatim(role)
                || self.get_function_name(role) == other.get_function_name(role))
    }

    /// The values of a role that is not verbatim, from the `columns` at its paths.
    pub(super) fn read_column(&self, role: Role, columns: &[Column]) -> Column<'static> {
        let (first, last) = (&columns[0], &columns[columns.len() - 1]);
        let helpful = || votes::parse_column(first, |[helpful, _]| helpful);
        let totals = || match self.fields.helpful == self.fields.votes {
            true => votes::parse_column(last, |[_, total]| total),
            false => votes::parse_column(last, |[only, total]| total.or(only)),
        };
        let ratios = || votes::compute_ratios(helpful(), &totals());
        let ratings = &self.ratings;
        match role {
            Role::Rating => Column::Values(map_ratings(first, &|v| ratings.to_display_value(v))),
            Role::Score => Column::Numbers(map_ratings(first, &|v| ratings.to_common_score(v))),
            Role::Sentiment => Column::Numbers(map_ratings(first, &|v| ratings.to_sentiment(v))),
            Role::Text => (0..first.len()).map(|row| join_text_parts(columns, row)).collect(),
            Role::Time => {
                let parse = |value| time::parse_value(&value, self.date_order).unwrap_or(f64::NAN);
                Column::Numbers(first.iter().map(parse).collect())
            }
            Role::Helpful => Column::Numbers(helpful()),
            Role::Votes => Column::Numbers(totals()),
            Role::Helpfulness => Column::Numbers(ratios()),
            Role::IsHelpful => {
                let threshold = self.options.helpful_above.unwrap_or(DEFAULT_HELPFUL_ABOVE);
                Column::Booleans(match columns.len() {
                    1 => helpful().iter().map(|&count| Some(count >= 1.0)).collect(),
                    _ => ratios().iter().map(|&ratio| Some(ratio > threshold)).collect(),
                })
            }
            Role::Title | Role::Product | Role::ProductName | Role::User | Role::Version => {
                unreachable!("{role:?} is verbatim")
            }
        }
    }
}

/// Applies `convert` to each rating, once for each small integer or distinct text.
fn map_ratings<T: Clone>(ratings: &Column, convert: &dyn Fn(&Value) -> T) -> Vec<T> {
    let Column::Numbers(numbers) = ratings else {
        let mut cache = HashMap::<Value, T>::default();
        let convert_cached = |value| cache.entry(value).or_insert_with_key(convert).clone();
        return ratings.iter().map(convert_cached).collect();
    };
    let cache: [T; 11] = std::array::from_fn(|rating| convert(&Value::Number(rating as f64)));
    let convert_cached = |&number: &f64| {
        let cached = cache.get(number as usize).filter(|_| number == number.trunc().abs());
        cached.cloned().unwrap_or_else(|| convert(&Value::number(number)))
    };
    numbers.iter().map(convert_cached).collect()
}

/// The `parts` of one review's text, as paragraphs. Each element of a list is a paragraph.
fn join_text_parts(parts: &[Column], row: usize) -> Value<'static> {
    let mut text = String::new();
    let mut append = |part: &Value| {
        let Some(part) = part.to_text() else { return };
        if !is_blank(&part) && !EMPTY_PART_PLACEHOLDERS.contains(&part.trim()) {
            text.extend([if text.is_empty() { "" } else { "\n\n" }, part.trim()]);
        }
    };
    for part in parts.iter().map(|part| part.get(row)) {
        append(&part);
        part.items().for_each(|item| append(&item));
    }
    if text.is_empty() { Value::Null } else { Value::Text(text.into()) }
}
