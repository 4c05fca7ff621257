//! The first keys of an object, from which the arrangement of a file's records is inferred.

use std::borrow::Cow;
use std::ops::Range;

use super::separators::skip_separators;
use crate::format::Vocabulary;
use crate::value::syntax::{self, SyntaxError, expect, skip_whitespace};

pub(super) const MAX_SAMPLE_ENTRIES: usize = 64;

/// A key, and the offset of its value.
pub(super) type ObjectEntry<'a> = (Cow<'a, str>, usize);

/// The span between the quotes of the key at `start`, and the offset of its value.
pub(super) fn parse_key(json: &[u8], start: usize) -> Result<(Range<usize>, usize), SyntaxError> {
    let (end, _) = syntax::find_string_end(json, start)?;
    Ok((start + 1..end - 1, skip_whitespace(json, expect(json, skip_whitespace(json, end), b':')?)))
}

/// The first entries of the object at `start`, which may be truncated.
pub(super) fn sample_entries(json: &[u8], start: usize) -> Vec<ObjectEntry<'_>> {
    let (mut entries, mut offset) = (Vec::new(), start);
    while entries.len() < MAX_SAMPLE_ENTRIES
        && json.get(offset) == Some(if entries.is_empty() { &b'{' } else { &b',' })
        && let Ok((key, value)) = parse_key(json, skip_whitespace(json, offset + 1))
        && value < json.len()
    {
        entries.push((String::from_utf8_lossy(&json[key]), value));
        offset = syntax::find_value_end(json, value)
            .map_or(json.len(), |end| skip_whitespace(json, end));
    }
    entries
}

pub(super) fn count_known_keys(entries: &[ObjectEntry], vocabulary: &Vocabulary) -> usize {
    entries.iter().filter(|(key, _)| (vocabulary.is_known_name)(key)).count()
}

/// How many of `entries` have a key that `others` have too.
pub(super) fn count_shared_keys(entries: &[ObjectEntry], others: &[ObjectEntry]) -> usize {
    entries.iter().filter(|(key, _)| others.iter().any(|(other, _)| other == key)).count()
}

/// Whether the value at `offset` is neither an object nor a list.
pub(super) fn is_scalar(json: &[u8], offset: usize) -> bool {
    !matches!(json.get(offset), Some(b'{' | b'['))
}

/// The offset of the object at `start`, or of the one that the list at `start` begins with.
pub(super) fn find_first_object(json: &[u8], start: usize) -> Option<usize> {
    let offset = if json[start] == b'[' { skip_separators(json, start + 1) } else { start };
    (json.get(offset) == Some(&b'{')).then_some(offset)
}
