//! Conversions between calendar dates and timestamps, which are milliseconds since 1970 in UTC.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

pub const MINUTE: f64 = 60_000.0;
pub const HOUR: f64 = 60.0 * MINUTE;
pub const DAY: f64 = 24.0 * HOUR;

const EPOCH: Date = Date::constant(1970, 1, 1);

/// The date of `timestamp`; `None` if that is NaN or out of range.
pub fn from_timestamp(timestamp: f64) -> Option<Date> {
    let milliseconds = (!timestamp.is_nan()).then_some(timestamp.floor() as i64)?;
    Some(DateTime::from(EPOCH).checked_add(SignedDuration::from_millis(milliseconds)).ok()?.date())
}

/// The timestamp of midnight on a date; `None` if the date is invalid.
pub fn to_timestamp(year: i16, month: i8, day: i8) -> Option<f64> {
    Some(Date::new(year, month, day).ok()?.duration_since(EPOCH).as_secs() as f64 * 1e3)
}

/// Formats `date` as YYYY-MM-DD.
pub fn format_iso(date: Date) -> String {
    format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
}
