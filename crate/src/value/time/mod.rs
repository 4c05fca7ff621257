//! Parses numbers and text into timestamps: milliseconds since 1970. The default time zone is UTC.

mod components;
mod vocabulary;

use serde::{Deserialize, Serialize};

use self::components::Components;
use super::Value;
use super::date::{self, DAY};

/// The serial number of 1970-01-01 in a spreadsheet.
const SPREADSHEET_EPOCH: f64 = 25_569.0;
/// Longer text is prose, and is rejected without being parsed.
const MAX_TEXT_BYTES: usize = 96;

/// The order of the numbers in a date. `None` means unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DateOrder {
    /// Whether `01/02/2024` is the first of February.
    pub day_first: Option<bool>,
    /// Whether `24.01.05` is in 2024.
    pub year_first: Option<bool>,
}

/// A value's timestamp in each date order that is valid for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ParsedTime {
    /// These two differ only for dates such as `01/02/2024`.
    pub day_first: Option<f64>,
    pub month_first: Option<f64>,
    /// Set only for dates such as `24.01.05`, which may start with a two-digit year.
    pub year_first: Option<f64>,
}

impl ParsedTime {
    pub fn parse(value: &Value) -> Self {
        match (value, value.as_number()) {
            (Value::Bool(_), _) => Self::default(),
            (_, Some(number)) => Self::unambiguous(parse_number(number)),
            (Value::Text(text), _)
                if text.len() <= MAX_TEXT_BYTES
                    && text.bytes().any(|byte| byte.is_ascii_digit()) =>
            {
                Components::parse(text).map_or_else(Self::default, |parts| parts.to_parsed_time())
            }
            _ => Self::default(),
        }
    }

    fn unambiguous(timestamp: Option<f64>) -> Self {
        Self { day_first: timestamp, month_first: timestamp, year_first: None }
    }

    /// Whether the value is valid in any order.
    pub fn is_time(self) -> bool {
        self.day_first.or(self.month_first).or(self.year_first).is_some()
    }

    /// The timestamp in a known order of day and month; see [`ParsedTime::resolve_order`].
    pub fn resolve(self, day_first: Option<bool>) -> Option<f64> {
        self.resolve_order(DateOrder { day_first, year_first: None })
    }

    /// The timestamp; `None` if it depends on a part of `order` that is unknown.
    pub fn resolve_order(self, order: DateOrder) -> Option<f64> {
        let year_last = select(order.day_first, self.day_first, self.month_first);
        if self.year_first.is_none() {
            return year_last;
        }
        // A known order of day and month implies that the year is last, if the date is valid in it.
        let implied =
            |day_first| if day_first { self.day_first } else { self.month_first }.is_none();
        match order.year_first.or(order.day_first.map(implied)) {
            _ if self.day_first.or(self.month_first).is_none() => self.year_first,
            Some(true) => self.year_first,
            Some(false) => year_last,
            None => year_last.filter(|_| year_last == self.year_first),
        }
    }
}

/// The only valid timestamp of two, else the one that `use_first` selects.
fn select(use_first: Option<bool>, first: Option<f64>, second: Option<f64>) -> Option<f64> {
    match (first, second) {
        (Some(first), Some(second)) if first != second => {
            Some(if use_first? { first } else { second })
        }
        _ => first.or(second),
    }
}

/// The timestamp of a number or text; `None` if it is invalid, or ambiguous under `order`.
pub fn parse_value(value: &Value, order: DateOrder) -> Option<f64> {
    match value {
        Value::Number(number) => parse_number(*number),
        _ => ParsedTime::parse(value).resolve_order(order),
    }
}

/// The timestamp of `text`. `day_first` disambiguates dates such as `01/02/2024`.
pub fn parse_text(text: &str, day_first: Option<bool>) -> Option<f64> {
    ParsedTime::parse(&text.into()).resolve(day_first)
}

/// The magnitude of a number determines its unit, for any time from 1973 on.
fn parse_number(number: f64) -> Option<f64> {
    let digits = number as u32;
    match number {
        1e4..1e5 => Some(((number - SPREADSHEET_EPOCH) * DAY).round()),
        19e6..22e6 => to_timestamp(digits / 10_000, digits / 100 % 100, digits % 100),
        1e8..1e10 => Some((number * 1e3).round()),
        1e11..1e13 => Some(number),
        1e14..1e16 => Some((number / 1e3).round()),
        1e17..1e19 => Some((number / 1e6).round()),
        _ => None,
    }
}

fn to_timestamp(year: u32, month: u32, day: u32) -> Option<f64> {
    date::to_timestamp(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?)
}
