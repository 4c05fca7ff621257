//! Fields that a file's first records lack. Records that name their own fields can gain one anywhere.

use serde::{Deserialize, Serialize};

use super::field_name::{
    FieldName, is_listed_for_any, is_pros_or_cons_name, is_role_name, is_title_name,
};
use super::sample::{FieldSample, Sample};
use super::value_predicates::{MAX_TESTED_VALUES, are_texts_or_text_lists};
use super::vocabulary::{CONS, HELPFUL, PROS, VERSION, VOTES};
use crate::review::{ReviewSchema, Role};
use crate::table::{Column, Table};
use crate::value::{Value, is_missing};

/// Records that use ids as keys have an unbounded number of names.
const MAX_NAME_COUNT: usize = 10_000;
const MAX_FIELD_COUNT: usize = 50;

/// What must be remembered of a file's first records to assign roles to late fields.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct HeadSummary {
    /// The paths that had values, sorted.
    filled_paths: Vec<String>,
    /// Pros without cons, or the reverse, and the text beside them.
    text_parts: FieldValues,
}

impl HeadSummary {
    /// `text` is the path of the file's text so far.
    pub(super) fn new(sample: &Sample, text: Option<&str>) -> Self {
        let filled = || sample.fields.iter().filter(|field| !field.values.is_empty());
        let is_pros_or_cons = |field: &FieldSample| {
            is_pros_or_cons_name(&field.path) && are_texts_or_text_lists(&field.values)
        };
        let mut text_parts = FieldValues::default();
        if text.is_none_or(|text| sample.has_path(text)) && filled().any(is_pros_or_cons) {
            for field in
                filled().filter(|field| is_pros_or_cons(field) || Some(&*field.path) == text)
            {
                text_parts.add_column(&field.path, &Column::Values(field.values.clone()));
            }
        }
        let mut filled_paths: Vec<_> = filled().map(|field| field.path.clone()).collect();
        filled_paths.sort_unstable();
        Self { filled_paths, text_parts }
    }

    /// The early fields that `late_fields` may form a text with, followed by those.
    pub(super) fn text_parts_with(&self, late_fields: &FieldValues) -> FieldValues {
        FieldValues([&self.text_parts.0[..], &late_fields.0].concat())
    }
}

impl ReviewSchema {
    /// Whether the rest of the file could give `role` another field, or change its interpretation.
    pub fn is_provisional(&self, role: Role) -> bool {
        // A title is the text only until a real one appears.
        let is_substitute = || match role {
            Role::Text => self.fields.text.as_deref().is_some_and(is_title_name),
            Role::IsHelpful => self.fields.votes.is_none(),
            _ => false,
        };
        matches!(role, Role::Rating | Role::Score | Role::Sentiment | Role::Time)
            || self.head.as_ref().is_some_and(|head| {
                self.get_paths(role).is_none()
                    || is_substitute()
                    || role == Role::Text && !head.text_parts.0.is_empty()
            })
    }

    /// The paths that could gain a role if `table`, a later part of the file, has values at them.
    pub(super) fn find_late_paths<'a>(&'a self, table: &'a Table) -> Vec<&'a str> {
        let Some(head) = &self.head else { return Vec::new() };
        let mut paths: Vec<_> = self.missing_fields.iter().map(|field| &*field.path).collect();
        // A field beside a list of reviews does not belong to them.
        let name_count = if self.review_list_path().is_some() { 0 } else { MAX_NAME_COUNT };
        for name in table.field_names().take(name_count) {
            if paths.len() < MAX_FIELD_COUNT
                && head.filled_paths.binary_search_by(|path| path.as_str().cmp(name)).is_err()
                && !paths.contains(&name)
                && (is_role_name(name)
                    || is_listed_for_any(
                        &FieldName::new(name),
                        &[&HELPFUL, &VOTES, &PROS, &CONS, &VERSION],
                    ))
            {
                paths.push(name);
            }
        }
        paths
    }
}

/// Some fields' paths, each with its first values as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldValues(Vec<(String, Vec<String>)>);

impl FieldValues {
    pub fn add_column(&mut self, path: &str, column: &Column) {
        let values = column.iter().filter(|value| !is_missing(value)).take(MAX_TESTED_VALUES);
        self.append(path.into(), values.map(|value| value.to_string()).collect());
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(path, values)| self.append(path, values));
    }

    fn append(&mut self, path: String, values: Vec<String>) {
        if let Some((_, known)) = self.0.iter_mut().find(|(known, _)| *known == path) {
            known.extend(values);
            known.truncate(MAX_TESTED_VALUES);
        } else if !values.is_empty() && self.0.len() < MAX_FIELD_COUNT {
            self.0.push((path, values));
        }
    }

    pub(super) fn to_sample(&self) -> Sample<'_> {
        Sample::from_values(self.0.iter().flat_map(|(path, values)| {
            values.iter().map(|json| (path.as_str(), Value::from_json(json)))
        }))
    }
}
