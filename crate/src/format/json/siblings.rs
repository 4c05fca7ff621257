//! Recognizing further lists of records in a wrapper, as in `{"ios": […], "android": […]}`.

use serde::{Deserialize, Serialize};

use super::entries::sample_entries;
use crate::format::Vocabulary;

/// Keys that say only that their value is the payload.
pub(super) const PAYLOAD_KEYS: [&str; 12] = [
    "data", "results", "result", "items", "entry", "entries", "records", "rows", "value", "hits",
    "docs", "list",
];

/// Describes the first list of records, so that similar lists are read too.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SiblingLists {
    /// The key of the first list, if that alone identifies a list of records.
    list_key: Option<String>,
    /// The field paths of the first record, and those among them that hold a score or a text.
    field_paths: Vec<String>,
    score_paths: Vec<String>,
    text_paths: Vec<String>,
    /// Whether the file has several such lists, so that each record gains the name of its own.
    pub are_named: bool,
}

impl SiblingLists {
    /// Describes the list at `path`, whose first record is at `record`.
    pub fn new(json: &[u8], path: &[String], record: usize, vocabulary: &Vocabulary) -> Self {
        let field_paths = list_field_paths(json, record);
        let select = |predicate: fn(&str) -> bool| {
            field_paths.iter().filter(|path| path.split('.').any(predicate)).cloned().collect()
        };
        Self {
            list_key: path.last().filter(|key| (vocabulary.is_record_list_name)(key)).cloned(),
            score_paths: select(vocabulary.is_score_name),
            text_paths: select(vocabulary.is_text_name),
            field_paths,
            are_named: false,
        }
    }

    pub fn matches_key(&self, key: &str) -> bool {
        self.list_key.as_deref() == Some(key)
    }

    /// Whether the object at `record` is like the first record.
    pub fn matches_record(&self, json: &[u8], record: usize) -> bool {
        let paths = list_field_paths(json, record);
        let shared_count = paths.iter().filter(|path| self.field_paths.contains(path)).count();
        let has_any = |required: &[String]| required.iter().any(|path| paths.contains(path));
        if self.score_paths.is_empty() {
            return shared_count > 0
                && 5 * shared_count >= 4 * paths.len().max(self.field_paths.len());
        }
        // Replies have no score. Products have a score and no text, but have fields of their own.
        has_any(&self.score_paths)
            && (shared_count == paths.len()
                || has_any(&self.text_paths) && 2 * shared_count > paths.len())
    }

    /// The name and the value of the field that identifies the list at `path`.
    pub fn to_field(&self, path: &[String]) -> (&'static str, String) {
        let is_specific = |key: &&str| !self.matches_key(key) && !PAYLOAD_KEYS.contains(key);
        let keys: Vec<_> = path.iter().map(String::as_str).filter(is_specific).collect();
        let name = if self.field_paths.iter().any(|path| path == "key") { "_key" } else { "key" };
        (name, if keys.is_empty() { path.join(".") } else { keys.join(".") })
    }
}

/// The keys of the object at `start`, with each nested object expanded by one level.
fn list_field_paths(json: &[u8], start: usize) -> Vec<String> {
    let mut paths = Vec::new();
    for (key, value) in sample_entries(json, start) {
        let inner = sample_entries(json, value);
        paths.extend(inner.iter().map(|(inner_key, _)| format!("{key}.{inner_key}")));
        paths.extend(inner.is_empty().then(|| key.into()));
    }
    paths
}
