//! Finding the records in a wrapper object, from its first bytes.

use super::document::{Container, Document};
use super::entries::{
    ObjectEntry, count_known_keys, count_shared_keys, find_first_object, is_scalar, sample_entries,
};
use super::siblings::{PAYLOAD_KEYS, SiblingLists};
use crate::format::Vocabulary;
use crate::value::syntax::{self, skip_whitespace};

/// Parts of the keys that an API puts beside a page of records.
const PAGING_KEY_PARTS: [&str; 17] = [
    "page", "next", "prev", "total", "count", "cursor", "token", "status", "success", "offset",
    "limit", "size", "more", "kind", "code", "message", "version",
];
const MAX_SEARCH_DEPTH: usize = 4;

/// A path that could hold the records. The fields are its evidence, strongest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PathCandidate {
    has_record_list_key: bool,
    has_known_fields: bool,
    has_payload_key: bool,
    is_keyed: bool,
    byte_count: usize,
    path: Vec<String>,
    first_record: usize,
}

struct PathSearch<'a> {
    json: &'a [u8],
    vocabulary: &'a Vocabulary,
    is_only_value: bool,
    candidates: Vec<PathCandidate>,
}

/// The records of the object at `start`, if it is a wrapper and not itself a record.
/// `is_only_value` says that no other top-level value is known.
pub(super) fn find_records(
    json: &[u8],
    start: usize,
    is_only_value: bool,
    vocabulary: &Vocabulary,
) -> Option<Document> {
    let mut search = PathSearch { json, vocabulary, is_only_value, candidates: Vec::new() };
    search.visit_value(start, &mut Vec::new());
    let best = search.candidates.into_iter().max()?;
    let is_paging_key =
        |key: &str| PAGING_KEY_PARTS.iter().any(|part| key.to_ascii_lowercase().contains(part));
    let mut own_fields = sample_entries(json, start);
    own_fields.retain(|(key, value)| is_scalar(json, *value) && !is_paging_key(key));
    let is_record = count_known_keys(&own_fields, vocabulary) >= 2;
    let has_list_key = best.has_record_list_key || best.has_payload_key;
    let is_wrapper = match is_only_value {
        // A list that each of several objects has stays nested in its owner.
        false => has_list_key && best.has_known_fields && own_fields.is_empty(),
        true if best.has_record_list_key || syntax::find_value_end(json, start).is_err() => true,
        true => !is_record && (has_list_key || best.has_known_fields || own_fields.is_empty()),
    };
    let container = if best.is_keyed { Container::Keyed } else { Container::List };
    let siblings = (!best.path.is_empty())
        .then(|| SiblingLists::new(json, &best.path, best.first_record, vocabulary));
    is_wrapper.then_some(Document { path: best.path, container, siblings })
}

impl PathSearch<'_> {
    fn visit_value(&mut self, start: usize, path: &mut Vec<String>) {
        let Self { json, vocabulary, is_only_value, .. } = *self;
        let key = path.last().map_or(String::new(), |key| key.to_ascii_lowercase());
        let has_record_list_key = (vocabulary.is_record_list_name)(&key);
        let has_payload_key = PAYLOAD_KEYS.contains(&&*key);
        let has_list_key = has_record_list_key || has_payload_key;
        let entries = sample_entries(json, start);
        let found = if json[start] == b'[' {
            let is_empty = json.get(skip_whitespace(json, start + 1)) == Some(&b']');
            find_first_object(json, start)
                .or((is_empty && has_list_key).then_some(start))
                .map(|record| (record, false))
        } else {
            let may_be_keyed = is_only_value && (path.is_empty() || has_list_key);
            let keyed = may_be_keyed.then(|| self.find_keyed_record(&entries)).flatten();
            keyed.map(|record| (record, true)).or((key == "entry").then_some((start, false)))
        };
        if let Some((first_record, is_keyed)) = found {
            return self.candidates.push(PathCandidate {
                has_record_list_key,
                has_known_fields: count_known_keys(&sample_entries(json, first_record), vocabulary)
                    >= 2,
                has_payload_key,
                is_keyed,
                byte_count: syntax::find_value_end(json, start).unwrap_or(json.len()) - start,
                path: path.clone(),
                first_record,
            });
        }
        for (key, value) in entries {
            if path.len() < MAX_SEARCH_DEPTH && !is_scalar(json, value) {
                path.push(syntax::unescape(&key).into());
                self.visit_value(value, path);
                path.pop();
            }
        }
    }

    /// The first record, if `entries` are similar records, or lists of them, under their ids.
    fn find_keyed_record(&self, entries: &[ObjectEntry]) -> Option<usize> {
        let json = self.json;
        let [(_, first_value), _, ..] = entries else { return None };
        let mut records = entries.iter().filter_map(|(_, value)| find_first_object(json, *value));
        let (record, next_record) = (records.next()?, records.next()?);
        let (fields, next_fields) =
            (sample_entries(json, record), sample_entries(json, next_record));
        let are_ids = entries.len() >= 10
            || entries.iter().all(|(key, _)| key.contains(|next: char| next.is_ascii_digit()))
            || count_known_keys(&fields, self.vocabulary) >= 2;
        let are_similar = entries.iter().all(|(_, value)| json[*value] == json[*first_value])
            && 2 * count_shared_keys(&fields, &next_fields) > fields.len();
        (are_similar && are_ids).then_some(record)
    }
}
