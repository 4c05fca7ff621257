//! Days and calendar periods, in UTC.

use std::fmt;
use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::value::date::{self, DAY};

/// Days since 1970.
pub type Day = usize;

/// A day as YYYY-MM-DD, in UTC.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "string"))]
#[serde(try_from = "String", into = "String")]
pub struct IsoDate(f64);

impl IsoDate {
    /// The start of the day, in milliseconds since 1970.
    pub fn timestamp(self) -> f64 {
        self.0
    }

    fn parse(text: &str) -> Option<Self> {
        let (year, month, day) = (text.get(..4)?, text.get(5..7)?, text.get(8..)?);
        let time = date::to_timestamp(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?)?;
        Some(Self(time)).filter(|date| date.to_string() == text)
    }
}

impl TryFrom<String> for IsoDate {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("A day must be YYYY-MM-DD, not {text:?}."))
    }
}

impl From<IsoDate> for String {
    fn from(date: IsoDate) -> Self {
        date.to_string()
    }
}

impl fmt::Display for IsoDate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&date::format_iso(date::from_timestamp(self.0).unwrap_or_default()))
    }
}

/// The length of a period. Weeks start on Monday.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PeriodUnit {
    Day,
    Week,
    Month,
    Quarter,
    Year,
}

impl PeriodUnit {
    /// The ordinal of the period that contains `day`. Consecutive periods differ by 1.
    pub fn get_ordinal(self, day: Day) -> usize {
        let month =
            || day_to_date(day).year() as usize * 12 + day_to_date(day).month() as usize - 1;
        match self {
            Self::Day => day,
            Self::Week => (day + 3) / 7,
            Self::Month => month(),
            Self::Quarter => month() / 3,
            Self::Year => month() / 12,
        }
    }

    /// The days of the period that contains `day`.
    pub fn get_period(self, day: Day) -> Range<Day> {
        let (ordinal, mut days) = (self.get_ordinal(day), day..day + 1);
        while self.get_ordinal(days.start - 1) == ordinal {
            days.start -= 1;
        }
        while self.get_ordinal(days.end) == ordinal {
            days.end += 1;
        }
        days
    }
}

/// The day of `time` in milliseconds; 0 if it is NaN or before 1970.
pub fn timestamp_to_day(time: f64) -> Day {
    (time / DAY) as Day
}

/// Formats `day` as YYYY-MM-DD.
pub fn format_day(day: Day) -> String {
    date::format_iso(day_to_date(day))
}

fn day_to_date(day: Day) -> Date {
    date::from_timestamp(day as f64 * DAY).unwrap_or_default()
}
