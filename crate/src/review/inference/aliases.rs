//! Finds fields that were renamed within a file, as `rating` to `stars`.
//!
//! A field is an alias of a role's field if both are clearly named for the role, it has values
//! where the role's field has none, and no record gives the two different values.

use serde::{Deserialize, Serialize};

use super::ReviewStatistics;
use super::date_order::DateStatistics;
use super::field_name::{CLEAR_RANK, FieldName, KEYWORD_RANK};
use super::rating_scale::{RatingStatistics, infer_rating_format};
use super::value_predicates::{self as values, Predicate};
use super::vocabulary::*;
use crate::review::{Fields, ReviewSchema, TEXT_PART_SEPARATOR};
use crate::table::{Column, Table};
use crate::value::is_missing;

/// Records that use ids as keys have an unbounded number of names.
const MAX_NAME_COUNT: usize = 100;

/// The evidence about each possible alias, sorted by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AliasStatistics(Vec<AliasEvidence>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct AliasEvidence {
    alias: String,
    /// The role's field.
    field: String,
    has_conflict: bool,
    /// Whether it has a valid value where the role's field has none.
    fills_gap: bool,
    /// Of those values.
    ratings: RatingStatistics,
    dates: DateStatistics,
}

impl AliasStatistics {
    pub fn compute(schema: &ReviewSchema, table: &Table) -> Self {
        let (fields, mut statistics) = (&schema.fields, Self::default());
        let mut names = Vec::new();
        for name in table.field_names().take(100 * MAX_NAME_COUNT) {
            let is_new = names.len() < MAX_NAME_COUNT && !names.iter().any(|(n, _)| *n == name);
            if is_new && !fields.used_paths().any(|path| path == name) {
                names.push((name, FieldName::new(name)));
            }
        }
        let roles: [(_, _, Predicate); 8] = [
            (&fields.rating, &RATING, values::are_ratings),
            (&fields.text, &TEXT, values::are_texts),
            (&fields.title, &TITLE, values::are_texts),
            (&fields.time, &TIME, values::are_times),
            (&fields.product, &PRODUCT, values::are_ids),
            (&fields.user, &USER, values::are_ids),
            (&fields.helpful, &HELPFUL, values::are_vote_counts),
            (&fields.version, &VERSION, values::are_ids),
        ];
        for (path, role, predicate) in roles {
            // An override such as `taste` for the rating has no synonyms.
            let Some(path) = path.as_ref().filter(|path| {
                FieldName::new(path).get_rank(role).is_some_and(|rank| rank < KEYWORD_RANK)
                    && !schema.nested_paths.contains(path)
                    && !path.contains(TEXT_PART_SEPARATOR)
            }) else {
                continue;
            };
            for (alias, _) in names.iter().filter(|(_, name)| is_clearly_named(name, role)) {
                statistics.add(AliasEvidence::compute(fields, table, path, alias, predicate));
            }
        }
        statistics
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|evidence| self.add(evidence));
    }

    fn add(&mut self, other: AliasEvidence) {
        let key = (&other.alias, &other.field);
        match self.0.binary_search_by(|known| (&known.alias, &known.field).cmp(&key)) {
            Ok(index) => {
                let evidence = &mut self.0[index];
                evidence.has_conflict |= other.has_conflict;
                evidence.fills_gap |= other.fills_gap;
                evidence.ratings.merge(&other.ratings);
                evidence.dates.merge(&other.dates);
            }
            Err(index) => self.0.insert(index, other),
        }
        self.0.truncate(MAX_NAME_COUNT);
    }
}

impl AliasEvidence {
    fn compute(
        fields: &Fields,
        table: &Table,
        path: &str,
        alias: &str,
        predicate: Predicate,
    ) -> Self {
        let mut evidence = Self { alias: alias.into(), field: path.into(), ..Self::default() };
        let (field, mut gap_values) = (table.field(path), Vec::new());
        let Some(alias) = table.field(alias) else { return evidence };
        for row in 0..table.len() as u32 {
            let value = alias.get(row);
            if is_missing(&value) {
                continue;
            }
            match field.as_ref().map(|field| field.get(row)).filter(|own| !is_missing(own)) {
                Some(own) if own != value => return Self { has_conflict: true, ..evidence },
                Some(_) => {}
                None => gap_values.push(value),
            }
        }
        evidence.fills_gap = gap_values.chunks(1).any(predicate);
        if fields.rating.as_deref() == Some(path) {
            evidence.ratings.add_column(&Column::Values(gap_values));
        } else if fields.time.as_deref() == Some(path) {
            evidence.dates.add_column(&Column::Values(gap_values));
        }
        evidence
    }
}

impl ReviewStatistics {
    /// Returns the pairs of a field and an alias that the evidence supports, and adds the aliases'
    /// values to these statistics. Ratings on another scale cannot share a column.
    pub(super) fn accept_aliases(&mut self, schema: &ReviewSchema) -> Vec<(String, String)> {
        let mut aliases = Vec::new();
        for evidence in self.aliases.0.iter().filter(|e| e.fills_gap && !e.has_conflict) {
            if schema.fields.rating.as_ref() == Some(&evidence.field) {
                let infer_max = |ratings, name| infer_rating_format(ratings, name, None).scale.max;
                let max = infer_max(&self.ratings, &evidence.field);
                let alias_max = infer_max(&evidence.ratings, &evidence.alias);
                let are_low_by_chance = evidence.ratings.is_sparse() && alias_max < max;
                if max != alias_max && !are_low_by_chance {
                    continue;
                }
            }
            self.ratings.merge(&evidence.ratings);
            self.dates.merge(&evidence.dates);
            aliases.push((evidence.field.clone(), evidence.alias.clone()));
        }
        aliases
    }
}

fn is_clearly_named(name: &FieldName, role: &RoleNames) -> bool {
    // The third tier of other roles has another meaning: a product's name, or the time of an edit.
    let has_synonyms_only = [&RATING, &TEXT].iter().any(|other| other.tiers == role.tiers);
    let max_rank = if has_synonyms_only { CLEAR_RANK + 2 } else { CLEAR_RANK };
    name.get_rank(role).is_some_and(|rank| rank <= max_rank)
}

/// Calls `visit` for each row that lacks the field of its rating, text or time, and has a
/// substitute that `schema` does not accept as an alias. The second argument lists those.
pub fn for_each_unread_alias(
    schema: &ReviewSchema,
    table: &Table,
    visit: &mut dyn FnMut(usize, &str),
) {
    let fields = &schema.fields;
    let roles: [(_, _, Predicate); 5] = [
        (&fields.rating, &RATING, values::are_ratings),
        (&fields.text, &TEXT, values::are_texts),
        (&fields.text, &PROS, values::are_texts),
        (&fields.text, &CONS, values::are_texts),
        (&fields.time, &TIME, values::are_times),
    ];
    let is_read_for = |key: &str, path: &Option<String>| {
        path.as_ref().is_some_and(|path| {
            is_prefix_of(key, path) || schema.get_aliases(path).any(|alias| alias == key)
        })
    };
    let mut substitutes_by_shape = Vec::new();
    for shape in table.shapes() {
        let mut substitutes = Vec::new();
        for (path, role, predicate) in roles {
            if path.is_none() || shape.iter().any(|key| is_read_for(key, path)) {
                continue;
            }
            for (index, key) in shape.iter().enumerate().take(MAX_NAME_COUNT) {
                let has_role = roles.iter().any(|(path, ..)| is_read_for(key, path));
                if !has_role && is_clearly_named(&FieldName::new(key), role) {
                    substitutes.push((index, predicate));
                }
            }
        }
        substitutes_by_shape.push(substitutes);
    }
    if substitutes_by_shape.iter().all(Vec::is_empty) {
        return;
    }
    for row in 0..table.len() as u32 {
        let mut keys = String::new();
        for &(index, predicate) in &substitutes_by_shape[table.shape_index(row)] {
            if let Some((key, value)) = table.entries(row).nth(index)
                && !is_missing(&value)
                && predicate(&[value])
            {
                keys.extend([if keys.is_empty() { "" } else { ", " }, key]);
            }
        }
        if !keys.is_empty() {
            visit(row as usize, &keys);
        }
    }
}

/// Whether `path`, or one of its text parts, is `key` or leads into it.
fn is_prefix_of(key: &str, path: &str) -> bool {
    let mut rests = path.split(TEXT_PART_SEPARATOR).filter_map(|part| part.strip_prefix(key));
    path == key || rests.any(|rest| matches!(rest.as_bytes(), [] | [b'.' | b'[', ..]))
}
