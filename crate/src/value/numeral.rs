//! Numbers as people and spreadsheets write them in a cell.

use super::Value;

/// With this many digits, text that starts with a plus sign is a telephone number.
const MIN_TELEPHONE_DIGITS: usize = 7;
/// Thousands separators that no locale uses for decimals: spaces and apostrophes.
const NEUTRAL_SEPARATORS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// A number with a decimal point, and optionally thousands separators: `1,234.5`.
pub fn parse_with_point(text: &str) -> Option<Value<'_>> {
    parse_ungrouped(text).or_else(|| parse_grouped(text, '.', ','))
}

/// A number with a decimal comma, and optionally thousands separators: `1.234,5`.
pub fn parse_with_comma(text: &str) -> Option<Value<'_>> {
    parse_grouped(text, ',', '.').or_else(|| parse_with_either(text))
}

/// A number in which a single point or comma is the decimal separator.
pub fn parse_with_either(text: &str) -> Option<Value<'_>> {
    parse_ungrouped(text)
        .or_else(|| parse_ungrouped(&text.replacen(',', ".", 1)).map(Value::into_owned))
        .or_else(|| parse_unambiguous(text))
}

/// A number with thousands separators that has only one reading, unlike `1,234` and `1.234`.
pub(super) fn parse_unambiguous(text: &str) -> Option<Value<'static>> {
    match (parse_grouped(text, '.', ','), parse_grouped(text, ',', '.')) {
        (Some(number), Some(_)) => Some(number),
        (point, comma) => {
            let separators = text.chars().skip(1).filter(|character| !character.is_ascii_digit());
            point.or(comma).filter(|_| separators.count() > 1)
        }
    }
}

/// A JSON number, or one with a plus sign, or with no zero before its point.
fn parse_ungrouped(text: &str) -> Option<Value<'_>> {
    Value::parse_number(text).or_else(|| {
        let (sign, unsigned) = split_sign(text);
        let digit_count = unsigned.bytes().take_while(u8::is_ascii_digit).count();
        let has_plus = sign == "+" && (1..MIN_TELEPHONE_DIGITS).contains(&digit_count);
        let zero = unsigned.starts_with('.').then_some("0").or(has_plus.then_some(""))?;
        let minus = if sign == "-" { sign } else { "" };
        Value::parse_number(&[minus, zero, unsigned].concat()).map(Value::into_owned)
    })
}

/// A number whose integer part is split into groups by `thousands` or a neutral separator.
fn parse_grouped(text: &str, decimal: char, thousands: char) -> Option<Value<'static>> {
    let (sign, unsigned) = split_sign(text);
    let digit_count = unsigned.bytes().take_while(u8::is_ascii_digit).count();
    let separator = unsigned[digit_count..].chars().next()?;
    let is_separator = separator == thousands || NEUTRAL_SEPARATORS.contains(&separator);
    if !is_separator || !(1..=3).contains(&digit_count) || unsigned.starts_with('0') {
        return None;
    }
    let (integer, fraction) = unsigned.split_once(decimal).unwrap_or((unsigned, ""));
    let groups: Vec<_> = integer.split(separator).collect();
    let [_, middle @ .., last] = &groups[..] else { return None };
    // Indian numbers have groups of two digits before the last: `1,25,000`.
    let is_middle_group = |group: &&str| group.len() == 3 || group.len() == 2 && separator == ',';
    let digits = groups.concat();
    if last.len() != 3
        || !middle.iter().all(is_middle_group)
        || !digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        return None;
    }
    let point = if fraction.is_empty() { "" } else { "." };
    let plain = [sign, &digits, point, fraction].concat();
    parse_ungrouped(&plain).map(Value::into_owned)
}

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with(['+', '-'])))
}
