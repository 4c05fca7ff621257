//! Parsing numbers in JSON syntax, and coercing text to a number.

use super::{Value, numeral, syntax};

/// The largest integer that an `f64` tells from its successor.
pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

impl<'a> Value<'a> {
    /// Parses `text` as a JSON number. An id such as `007` is not one.
    pub fn parse_number(text: &'a str) -> Option<Self> {
        if let Some(number) = parse_small_integer(text.as_bytes()) {
            return Some(Self::Number(number));
        }
        if syntax::find_number_end(text.as_bytes(), 0) != Ok(text.len()) {
            return None;
        }
        let number: f64 = text.parse().ok()?;
        if number.abs() > MAX_SAFE_INTEGER && !text.contains(['.', 'e', 'E']) {
            return Some(Self::BigInt(text.into()));
        }
        number.is_finite().then_some(Self::Number(number))
    }

    /// Like [`Value::as_number`], but a big integer keeps its digits.
    pub fn to_number(&self) -> Option<Value<'_>> {
        let number = self.as_number()?;
        if let Self::BigInt(text) | Self::Text(text) = self
            && number.abs() > MAX_SAFE_INTEGER
            && let Some(exact) = Value::parse_number(match text.trim() {
                negative if number < 0.0 => negative,
                positive => positive.trim_start_matches(['+', '0']),
            })
        {
            return Some(exact);
        }
        Some(Value::Number(number))
    }
}

/// The digits of the big integer that a float beyond 2^53 equals.
#[cold]
pub fn format_exact_integer(number: f64) -> String {
    format!("{number:.0}")
}

/// A fast path for the commonest numbers, such as `12` and `5.0`.
#[inline(always)]
pub fn parse_small_integer(text: &[u8]) -> Option<f64> {
    let digits = if let [digits @ .., b'.', b'0'] = text { digits } else { text };
    if !(1..=15).contains(&digits.len()) || matches!(digits, [b'0', _, ..]) {
        return None;
    }
    let mut number = 0;
    for digit in digits {
        number = number * 10 + i64::from(digit.is_ascii_digit().then(|| digit - b'0')?);
    }
    Some(number as f64)
}

/// Also accepts padding, a plus sign, leading zeros and unambiguous thousands separators.
pub(super) fn parse_loosely(text: &str) -> Option<f64> {
    let text = text.trim();
    let number = text.parse().ok().or_else(|| numeral::parse_unambiguous(text)?.as_number());
    number.filter(|number: &f64| number.is_finite())
}
