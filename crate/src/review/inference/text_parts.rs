//! Finds the fields of a text that has several, or that no listed name identifies.

use super::candidates::{Candidate, Candidates};
use super::field_name::{KEYWORD_RANK, is_listed_for_any};
use super::sample::FieldSample;
use super::value_predicates as values;
use super::vocabulary::{self, CONS, PROS, TEXT, TITLE};
use crate::review::TEXT_PART_SEPARATOR;
use crate::value::Value;

/// The minimum mean length, in bytes, of a text that is identified by its length. People's names
/// and addresses are shorter.
const MIN_UNNAMED_LENGTH: usize = 30;
/// The same for the answer to a question. Most options of a multiple choice are shorter.
const MIN_ANSWER_LENGTH: usize = 15;

/// The joined paths of a text in named parts: any main text, then pros and cons, then further
/// comments and answers to open questions. `None` if there is no more than a main text.
pub(super) fn find_named_parts(candidates: &Candidates) -> Option<String> {
    let main = candidates.find_text_by_name().filter(|(rank, _)| *rank < KEYWORD_RANK);
    let mut parts: Vec<_> = main.iter().map(|(_, main)| main.field).collect();
    let [pros, cons] =
        [&PROS, &CONS].map(|role| candidates.find_best(role, values::are_texts_or_text_lists));
    if let (Some(pros), Some(cons)) = (pros, cons)
        // Beside a main text, single words are tags.
        && (main.is_none() || values::are_prose(&pros.values) || values::are_prose(&cons.values))
    {
        parts.extend([pros, cons]);
    }
    let is_further_part = |candidate: &&Candidate| {
        let Candidate { field, name } = candidate;
        // Beside a main text, a name such as `text_de` is more likely to be a copy of it.
        let is_sibling =
            name.get_rank(&TEXT) == Some(KEYWORD_RANK) && (main.is_none() || name.is_numbered());
        (name.is_question || is_sibling || name.contains_any(vocabulary::TEXT_PART_WORDS))
            && !is_listed_for_any(name, &[&PROS, &CONS])
            && candidate.mean_length() >= MIN_ANSWER_LENGTH
            && !values::are_ratings(&field.values)
            && is_original_prose(candidate)
    };
    append_parts(&mut parts, candidates.iter().filter(is_further_part).collect());
    (parts.len() > usize::from(main.is_some())).then(|| join_paths(&parts))
}

/// The path of the field with the longest prose, joined with those of comparable length.
/// Without ratings to show that the file holds reviews, descriptions are ruled out.
pub(super) fn find_unnamed_parts(candidates: &Candidates, has_ratings: bool) -> Option<String> {
    let may_be_text = |candidate: &&Candidate| {
        let Candidate { field, name } = candidate;
        if name.is_index() {
            return values::are_prose(&field.values) || values::are_single_words(&field.values);
        }
        (candidate.mean_length() >= MIN_UNNAMED_LENGTH
            || has_ratings && values::are_sentences(&field.values))
            && values::are_prose(&field.values)
            && !name.is_excluded(&TEXT)
            && name.get_rank(&TITLE).is_none()
            && (has_ratings || !name.contains_any(vocabulary::DESCRIPTION_WORDS))
    };
    let texts: Vec<_> = candidates.iter().filter(may_be_text).collect();
    let longest = texts.iter().max_by_key(|text| text.mean_length())?;
    let min_length = MIN_UNNAMED_LENGTH.max(longest.mean_length() / 3);
    let is_comparable = |text: &&Candidate| {
        text.mean_length() >= min_length
            && is_original_prose(text)
            && !text.name.contains_any(vocabulary::DESCRIPTION_WORDS)
    };
    let mut parts = Vec::new();
    append_parts(&mut parts, texts.iter().copied().filter(is_comparable).collect());
    Some(if parts.is_empty() { longest.field.path.clone() } else { join_paths(&parts) })
}

/// Whether the field holds prose, and its name shows no title, reply or derived copy.
fn is_original_prose(Candidate { field, name }: &Candidate) -> bool {
    values::are_prose(&field.values)
        && !name.is_excluded(&TEXT)
        && (name.is_question || !name.contains_any(vocabulary::DERIVED_TEXT_WORDS))
        && !name.contains_any("title headline subject summary")
}

/// Appends the `candidates` that neither copy an earlier part nor repeat a few fixed options.
fn append_parts<'a>(parts: &mut Vec<&'a FieldSample<'a>>, candidates: Vec<&Candidate<'a>>) {
    let distinct_percent = |field: &FieldSample| {
        100 * values::count_distinct(&field.values) / field.values.len().max(1)
    };
    let fields = || candidates.iter().map(|candidate| candidate.field);
    let max_percent = parts.iter().copied().chain(fields()).map(distinct_percent).max();
    for field in fields().filter(|field| Some(2 * distinct_percent(field)) >= max_percent) {
        if parts.iter().all(|part| part.path != field.path && !is_copy(field, part)) {
            parts.push(field);
        }
    }
}

/// Whether in most records one field's letters and digits start with all of the other's.
fn is_copy<'a>(field: &FieldSample<'a>, other: &'a FieldSample<'a>) -> bool {
    let normalize = |value: &Value| {
        let mut text = value.as_str().unwrap_or_default().to_lowercase();
        text.retain(char::is_alphanumeric);
        text
    };
    let (mut pair_count, mut copy_count) = (0, 0);
    for (first, second) in field.zip(other).take(values::MAX_TESTED_VALUES) {
        let (first, second) = (normalize(first), normalize(second));
        pair_count += 1;
        copy_count += usize::from(first.starts_with(&second) || second.starts_with(&first));
    }
    2 * copy_count > pair_count
}

fn join_paths(parts: &[&FieldSample]) -> String {
    parts.iter().map(|part| &*part.path).collect::<Vec<_>>().join(TEXT_PART_SEPARATOR)
}
