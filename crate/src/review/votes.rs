//! Parses vote counts.

use crate::table::Column;
use crate::value::{Value, parse_small_integer};

/// A count of helpful votes, and the total if the same value holds that too.
pub(super) type VoteCounts = [Option<f64>; 2];

/// The count that `select` takes from each parsed value, with NaN for none.
#[inline(always)]
pub(super) fn parse_column(
    values: &Column,
    select: impl Fn(VoteCounts) -> Option<f64>,
) -> Vec<f64> {
    let select = |counts| select(counts).unwrap_or(f64::NAN);
    match values {
        Column::Numbers(numbers) => {
            numbers.iter().map(|&count| select([(count >= 0.0).then_some(count), None])).collect()
        }
        _ => values.iter().map(|value| select(parse_counts(&value))).collect(),
    }
}

/// Each review's `helpful / total`; NaN if its total is zero or less than its helpful votes.
#[inline(never)]
pub(super) fn compute_ratios(mut helpful: Vec<f64>, totals: &[f64]) -> Vec<f64> {
    for (count, total) in helpful.iter_mut().zip(totals) {
        *count = if *count > *total { f64::NAN } else { *count / total };
    }
    helpful
}

/// Parses `3`, `"1,234"`, `[3, 4]`, `3/4` or `3 of 4 people found this helpful`.
#[inline]
pub(super) fn parse_counts(value: &Value) -> VoteCounts {
    if let Some(pair) = parse_plain_pair(value) {
        return pair.map(Some);
    }
    let counts = match value {
        Value::Number(count) => [Some(*count), None],
        Value::List(_) => take_pair(value.items().map(|item| parse_element(&item))),
        Value::Object(_) => take_pair(value.entries().map(|(_, item)| parse_element(&item))),
        Value::Text(text) if text.starts_with("One person") => [Some(1.0), None],
        Value::Text(text) if text.len() <= 80 => {
            let text = text.replace(['\u{a0}', '\u{202f}'], "");
            let tokens = text.split(|next: char| !next.is_ascii_digit() && !",.-".contains(next));
            let numerals = tokens.filter(|token| token.bytes().any(|byte| byte.is_ascii_digit()));
            take_pair(numerals.map(parse_numeral))
        }
        _ => [None; 2],
    };
    counts.map(|count| count.filter(|count| *count >= 0.0))
}

/// The fast path for `3/4` and `[3, 4]`, which Amazon's files have in every record.
fn parse_plain_pair(value: &Value) -> Option<[f64; 2]> {
    let (pair, separator) = match value {
        Value::Text(text) => (text.as_bytes(), b'/'),
        Value::List(json) => (&json.as_bytes()[1..json.len() - 1], b','),
        _ => return None,
    };
    let (helpful, total) = pair.split_at(pair.iter().position(|&byte| byte == separator)?);
    Some([parse_small_integer(helpful)?, parse_small_integer(total[1..].trim_ascii_start())?])
}

fn parse_element(element: &Value) -> Option<f64> {
    element.as_str().map_or_else(|| element.as_number(), parse_numeral)
}

fn take_pair(mut counts: impl Iterator<Item = Option<f64>>) -> VoteCounts {
    [counts.next().flatten(), counts.next().flatten()]
}

/// Counts are integers, so a point or comma before three digits is a thousands separator.
fn parse_numeral(numeral: &str) -> Option<f64> {
    let numeral = numeral.trim_end_matches([',', '.']);
    numeral.parse::<u32>().map(f64::from).ok().or_else(|| {
        let is_grouped = numeral.split([',', '.']).skip(1).all(|group| group.len() == 3);
        let plain =
            if is_grouped { numeral.replace([',', '.'], "") } else { numeral.replace(',', ".") };
        plain.parse().ok()
    })
}
