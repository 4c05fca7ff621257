//! The field that has each role, and the syntax of field paths.

use serde::{Deserialize, Serialize};

/// Separates the paths of a text that is joined from several fields.
pub const TEXT_PART_SEPARATOR: &str = " + ";
/// Separates the path of a list from a path inside its elements.
pub(super) const LIST_SEPARATOR: &str = "[].";

/// What a file contains, ordered from least to most like reviews.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ContentKind {
    /// Records with no rating and no field named like a text, such as notes or users.
    #[default]
    Other,
    /// One record for each product, with its name.
    Products,
    /// Ratings or texts, but not both.
    PartsOfReviews,
    Reviews,
}

/// The field that has each role: a name, a dotted path, or `list[].path` inside a list.
/// The text can be several fields, as in `pros + cons`. As an option, `""` disables a role.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Fields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub product: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpful: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub votes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
}

impl Fields {
    /// The path of every role, in declaration order.
    pub fn paths_mut(&mut self) -> [&mut Option<String>; 9] {
        let Self { rating, text, title, time, product, user, helpful, votes, version } = self;
        [rating, text, title, time, product, user, helpful, votes, version]
    }

    /// The path of every field that has a role. A joined text is listed whole and by part, since a
    /// field's own name may contain the separator.
    pub fn used_paths(&self) -> impl Iterator<Item = &str> {
        let Self { rating, text, title, time, product, user, helpful, votes, version } = self;
        let paths = [rating, text, title, time, product, user, helpful, votes, version];
        let text_parts = text.iter().flat_map(|text| text.split(TEXT_PART_SEPARATOR));
        paths.into_iter().flatten().map(String::as_str).chain(text_parts)
    }

    /// Assigns each unassigned role its field in `other`.
    pub fn fill_from(&mut self, mut other: Self) {
        for (path, other_path) in self.paths_mut().into_iter().zip(other.paths_mut()) {
            *path = path.take().or(other_path.take());
        }
    }
}

/// The path of the innermost list that `path`, or its first text part, leads into.
pub(super) fn get_list_path(path: &str) -> Option<&str> {
    Some(path.split(TEXT_PART_SEPARATOR).next()?.rsplit_once(LIST_SEPARATOR)?.0)
}
