//! Predicates on the sampled values of a field.

use foldhash::HashSet;

use crate::review::rating::{Rating, is_boolean_label};
use crate::review::votes::parse_counts;
use crate::value::Value;
use crate::value::time::ParsedTime;

/// Whether a field's values are valid for a role.
pub(super) type Predicate = fn(&[Value]) -> bool;

/// How many values a majority is taken of.
pub(super) const MAX_TESTED_VALUES: usize = 40;

/// Whether at least half of the first values satisfy `predicate`. The rest may be invalid.
fn are_mostly(values: &[Value], predicate: fn(&Value) -> bool) -> bool {
    let tested = &values[..values.len().min(MAX_TESTED_VALUES)];
    !tested.is_empty() && 2 * tested.iter().filter(|value| predicate(value)).count() >= tested.len()
}

pub(super) fn are_ratings(values: &[Value]) -> bool {
    are_mostly(values, |value| match Rating::parse(value) {
        Some(Rating::Number(number)) => (-5.0..=100.0).contains(&number),
        other => other.is_some(),
    })
}

/// Yes or no in any language, which may answer any question.
pub(super) fn are_booleans(values: &[Value]) -> bool {
    are_mostly(values, |value| value.to_text().is_some_and(|text| is_boolean_label(&text)))
}

/// Labels that express an opinion, such as `positive` or `Very satisfied`.
pub(super) fn are_opinion_labels(values: &[Value]) -> bool {
    are_mostly(values, |value| matches!(Rating::parse(value), Some(Rating::Label(_))))
        && !are_booleans(values)
}

/// Numbers that are finer than half stars.
pub(super) fn are_averages(values: &[Value]) -> bool {
    are_mostly(values, |value| value.as_number().is_some_and(|n| (2.0 * n).fract() != 0.0))
}

/// Numbers that are a model's output or a count of votes, unless nothing else is the rating.
pub(super) fn are_computed_scores(values: &[Value]) -> bool {
    let mut numbers = values.iter().filter_map(Value::as_number);
    are_averages(values) && numbers.all(|number| number.abs() <= 1.0)
        || are_mostly(values, |value| value.as_number().is_some_and(|number| number > 10.0))
}

/// The reasons why values are not stars, strongest first: they are row numbers, exceed 5, or
/// resemble vote counts in two ways. `None` if they cannot be ratings at all.
pub(super) fn find_objections_to_stars(values: &[Value]) -> Option<[bool; 4]> {
    let numbers: Vec<_> = values.iter().filter_map(Value::as_number).collect();
    let count = |predicate: fn(f64) -> bool| numbers.iter().filter(|n| predicate(**n)).count();
    let denominator = |value| parse_counts(value)[1];
    let has_one_scale = values.iter().all(|value| denominator(value) == denominator(&values[0]));
    let may_be_ratings =
        are_ratings(values) && has_one_scale && 20 * count(|n| n > 10.0) <= numbers.len();
    may_be_ratings.then(|| {
        [
            numbers.len() > 2 && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0),
            count(|number| number > 5.0) > 0,
            count(|number| number <= 0.0) > 0,
            2 * count(|number| number <= 1.0) > numbers.len(),
        ]
    })
}

pub(super) fn are_times(values: &[Value]) -> bool {
    are_mostly(values, |value| ParsedTime::parse(value).is_time())
}

/// Times that could not be ids, counts or prices.
pub(super) fn are_unmistakable_times(values: &[Value]) -> bool {
    are_times(values)
        && are_mostly(values, |value| match (value.as_number(), value.as_str()) {
            (Some(number), _) => (8e8..2e9).contains(&number) || (8e11..2e12).contains(&number),
            (_, text) => {
                text.is_some_and(|text| text.len() >= 8 && text.as_bytes()[0].is_ascii_digit())
            }
        })
}

pub(super) fn are_vote_counts(values: &[Value]) -> bool {
    let is_ratio = |value| parse_counts(value)[0].is_some_and(|count| count.fract() != 0.0);
    are_mostly(values, |value| parse_counts(value)[0].is_some()) && !values.iter().any(is_ratio)
}

/// Helpful votes together with their total.
pub(super) fn are_vote_pairs(values: &[Value]) -> bool {
    are_mostly(values, |value| parse_counts(value)[1].is_some())
}

pub(super) fn are_ids(values: &[Value]) -> bool {
    are_mostly(values, |v| matches!(v, Value::Text(_) | Value::Number(_) | Value::BigInt(_)))
}

pub(super) fn count_distinct(values: &[Value]) -> usize {
    values.iter().collect::<HashSet<_>>().len()
}

/// Whether at most a tenth of the values are repeats.
pub(super) fn are_distinct(values: &[Value]) -> bool {
    10 * (values.len() - count_distinct(values)) <= values.len()
}

/// Whether there are several distinct values, and they repeat as categories do.
pub(super) fn are_repeated(values: &[Value]) -> bool {
    const MIN_VALUE_COUNT: usize = 8;
    values.len() >= MIN_VALUE_COUNT && (2..=values.len() / 2).contains(&count_distinct(values))
}

/// Repeated names or codes, as products have: `Cafe Alder`, `B00134`.
pub(super) fn are_repeated_names(values: &[Value]) -> bool {
    let is_name = |value: &Value| {
        value.as_str().is_some_and(|text| {
            (2..=100).contains(&text.len())
                && text.starts_with(char::is_alphabetic)
                // Two letters are a country or a language.
                && (text.len() > 2 || text.ends_with(char::is_numeric))
                && !text.contains("://")
                && !text.ends_with(['.', '!'])
        })
    };
    are_repeated(values)
        && are_mostly(values, is_name)
        && !are_ratings(values)
        && !are_times(values)
}

pub(super) fn are_texts(values: &[Value]) -> bool {
    are_mostly(values, |value| {
        let starts_with_letter = |text: &str| text.starts_with(char::is_alphabetic);
        value.as_str().is_some_and(|text| starts_with_letter(text) || value.as_number().is_none())
    })
}

pub(super) fn are_texts_or_text_lists(values: &[Value]) -> bool {
    are_texts(values)
        || are_mostly(values, |value| {
            matches!(value, Value::List(_)) && value.items().all(|item| item.as_str().is_some())
        })
}

/// Whether some of the values are lists that start with a text.
pub(super) fn has_text_lists(values: &[Value]) -> bool {
    values.iter().any(|value| value.items().next().is_some_and(|item| item.as_str().is_some()))
}

/// Text of several words, in a script with or without spaces.
pub(super) fn are_prose(values: &[Value]) -> bool {
    are_mostly(values, |value| {
        value.as_str().is_some_and(|text| {
            let is_code = text.starts_with(['{', '[', '<']) && text.ends_with(['}', ']', '>']);
            let has_words = text.trim().contains(' ') || text.len() > 2 * text.chars().count();
            has_words && !is_code && !ParsedTime::parse(value).is_time()
        })
    })
}

/// Prose that is mostly distinct and, unlike names, has three words and not all capitalized.
pub(super) fn are_sentences(values: &[Value]) -> bool {
    let is_sentence = |value: &Value| {
        let later_words = || value.as_str().unwrap_or_default().split_whitespace().skip(1);
        later_words().count() >= 2 && later_words().any(|word| word.starts_with(char::is_lowercase))
    };
    are_mostly(values, is_sentence) && 2 * count_distinct(values) > values.len()
}

/// Single words that are not all rating labels.
pub(super) fn are_single_words(values: &[Value]) -> bool {
    let is_word =
        |value: &Value| value.as_str().is_some_and(|text| text.chars().all(char::is_alphabetic));
    are_mostly(values, is_word) && values.iter().any(|value| Rating::parse(value).is_none())
}

/// In bytes.
pub(super) fn compute_mean_length(values: &[Value]) -> usize {
    values.iter().filter_map(Value::as_str).map(str::len).sum::<usize>() / values.len().max(1)
}
