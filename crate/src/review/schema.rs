//! How one file's records are read as reviews.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::fields::{LIST_SEPARATOR, TEXT_PART_SEPARATOR};
use super::inference::{HeadSummary, MissingField};
use super::rating::RatingFormat;
use super::{ContentKind, Fields, Role, RoleOptions, Scale};
use crate::value::time::DateOrder;

/// The roles of one file's fields, its rating scale and its date order. A shared schema is never
/// mutated: refining or unnesting one creates another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewSchema {
    pub fields: Fields,
    /// The field with the name of the product whose id is in `fields.product`.
    pub product_name: Option<String>,
    pub content: ContentKind,
    /// The paths into nested values that the first records have.
    pub nested_paths: Arc<[String]>,
    /// The paths that have a role but that the first records may lack.
    pub(super) late_paths: Vec<String>,
    /// Pairs of a role's field and another name for it, which is read where the field is missing.
    pub(super) aliases: Vec<(String, String)>,
    /// Whether the text is joined from several fields or from list elements.
    pub(super) joins_texts: bool,
    pub(super) ratings: RatingFormat,
    pub date_order: DateOrder,
    pub(super) options: RoleOptions,
    /// The fields that `options` names and the file lacks.
    pub(super) missing_fields: Vec<MissingField>,
    /// What the first records had; `None` once no further field can appear.
    pub(super) head: Option<Arc<HeadSummary>>,
}

impl ReviewSchema {
    /// The file's own rating scale; `None` if it has no ratings.
    pub fn scale(&self) -> Option<Scale> {
        self.fields.rating.is_some().then_some(self.ratings.scale)
    }

    /// The options that reproduce this schema.
    pub fn to_options(&self) -> RoleOptions {
        RoleOptions {
            fields: Some(self.fields.clone()),
            scale: self.scale().map(Into::into),
            day_first: self.date_order.day_first,
            year_first: self.date_order.year_first,
            helpful_above: self.options.helpful_above,
        }
    }

    /// The paths that `role` is read from, without aliases; `None` if the records lack it.
    pub fn get_paths(&self, role: Role) -> Option<Vec<&str>> {
        let fields = &self.fields;
        let paths = match role {
            Role::Rating | Role::Score | Role::Sentiment => vec![&fields.rating],
            Role::Text if self.joins_texts => {
                let text = fields.text.as_deref().filter(|text| !text.contains(LIST_SEPARATOR))?;
                return Some(text.split(TEXT_PART_SEPARATOR).collect());
            }
            Role::Text => vec![&fields.text],
            Role::Title => vec![&fields.title],
            Role::Time => vec![&fields.time],
            Role::Product => vec![&fields.product],
            Role::ProductName => vec![&self.product_name],
            Role::User => vec![&fields.user],
            Role::Version => vec![&fields.version],
            Role::Helpful => vec![&fields.helpful],
            Role::Votes => vec![&fields.votes],
            Role::IsHelpful if fields.votes.is_none() => vec![&fields.helpful],
            Role::Helpfulness | Role::IsHelpful => vec![&fields.helpful, &fields.votes],
        };
        let is_readable = |path: &&str| !path.contains(LIST_SEPARATOR);
        paths.into_iter().map(|path| path.as_deref().filter(is_readable)).collect()
    }

    /// The path of the first field of `role`, once each review is a record.
    pub fn get_review_path(&self, role: Role) -> Option<String> {
        match self.review_list_path() {
            Some(_) => self.unnest(true).get_review_path(role),
            None => Some(self.get_paths(role)?[0].into()),
        }
    }

    /// The other names of the field at `path`.
    pub(super) fn get_aliases(&self, path: &str) -> impl Iterator<Item = &str> {
        self.aliases.iter().filter(move |(field, _)| field == path).map(|(_, alias)| &**alias)
    }

    /// The outermost list between a record and its reviews, if they are nested.
    pub fn review_list_path(&self) -> Option<&str> {
        let mut paths = [&self.fields.rating, &self.fields.text].into_iter().flatten();
        paths.find_map(|path| Some(path.split_once(LIST_SEPARATOR)?.0))
    }

    /// The object inside the elements of the review list that holds both rating and text, as in
    /// `comments.userComment`. An element without it, such as a reply, is not a review.
    pub fn get_review_object_path(&self) -> Option<String> {
        let (list, rating) = self.fields.rating.as_ref()?.split_once(LIST_SEPARATOR)?;
        let (_, text) = self.fields.text.as_ref()?.split_once(LIST_SEPARATOR)?;
        let (object, _) = rating.split_once('.').filter(|_| !rating.contains(LIST_SEPARATOR))?;
        (text.split_once('.')?.0 == object).then(|| format!("{list}.{object}"))
    }

    /// The schema once each element of the review list is a record. The element replaces the list
    /// in a copy of its parent if `with_parent`, and is the whole record if not.
    pub fn unnest(&self, with_parent: bool) -> Self {
        let list = self.review_list_path().unwrap_or_default();
        let prefix = format!("{list}{LIST_SEPARATOR}");
        let mut schema = self.clone();
        for path in schema.fields.paths_mut().into_iter().chain([&mut schema.product_name]) {
            *path = path.take().and_then(|path| match with_parent {
                true => Some(path.replace(&prefix, &format!("{list}."))),
                false => path.starts_with(&prefix).then(|| path.replace(&prefix, "")),
            });
        }
        schema
    }
}
