//! Splits a textual date into its numbers, month name, time of day and UTC offset.

use std::ops::Range;

use super::{ParsedTime, to_timestamp, vocabulary};
use crate::value::date::{DAY, HOUR, MINUTE};

/// Two-digit years below this are in the 2000s, as in POSIX `strptime`.
const CENTURY_PIVOT: u32 = 69;
/// Two-digit numbers that do not start a date as its year, which would be far in the future.
const IMPLAUSIBLE_YEARS: Range<u32> = 31..CENTURY_PIVOT;
/// What follows an hour, a minute and a second in Chinese, Japanese and Korean.
const TIME_UNITS: [char; 9] = ['時', '时', '点', '點', '시', '分', '분', '秒', '초'];

#[derive(Default)]
pub(super) struct Components<'a> {
    /// The digits of the first `number_count` numbers of the date.
    numbers: [&'a str; 3],
    number_count: usize,
    named_month: Option<u32>,
    /// Whether an unknown word, which may name a month, follows the first number.
    has_unknown_month: bool,
    /// The character after the second number.
    second_separator: Option<char>,
    /// In milliseconds since midnight, before `half_day_start` is applied.
    time_of_day: Option<f64>,
    /// The start of the twelve hours that a marker such as "PM" puts the time in.
    half_day_start: Option<f64>,
    /// In milliseconds ahead of UTC.
    utc_offset: f64,
}

impl<'a> Components<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (mut components, mut rest) = (Self::default(), text);
        // JavaScript's `Date.toString` repeats the time zone in parentheses.
        while let Some(next) = rest.chars().next().filter(|_| !is_trailing_remark(rest)) {
            if next.is_ascii_digit() {
                components.consume_number(&mut rest)?;
            } else if next.is_alphabetic() {
                components.add_word(consume_while(&mut rest, char::is_alphabetic));
            } else {
                rest = &rest[next.len_utf8()..];
                let follows_time = components.time_of_day.is_some() && components.number_count > 0;
                if follows_time && matches!(next, '+' | '-') {
                    let sign = if next == '-' { -1.0 } else { 1.0 };
                    components.utc_offset = sign * consume_utc_offset(&mut rest)?;
                }
            }
        }
        Some(components)
    }

    fn has_date(&self) -> bool {
        self.number_count + usize::from(self.named_month.is_some()) >= 3
    }

    fn consume_number(&mut self, rest: &mut &'a str) -> Option<()> {
        let digits = consume_digits(rest);
        if self.time_of_day.is_none()
            && (rest.starts_with(':') || self.has_date() && is_hour_suffix(rest))
        {
            let hours: f64 = digits.parse().ok().filter(|hours| *hours <= 24.0)?;
            self.time_of_day = Some(hours * HOUR + consume_minutes_and_seconds(rest)?);
            return Some(());
        }
        *self.numbers.get_mut(self.number_count)? = digits;
        self.number_count += 1;
        if self.number_count == 2 {
            self.second_separator = rest.chars().next();
        }
        Some(())
    }

    /// Unknown words, such as weekdays and "Reviewed on", are ignored.
    fn add_word(&mut self, word: &str) {
        if word.len() == 1 && self.time_of_day.is_none() {
            return;
        }
        let word = word.replace('İ', "i").to_lowercase();
        let follows_date = self.time_of_day.is_some() || self.has_date();
        if let Some(hour) = vocabulary::parse_meridiem(&word, follows_date) {
            self.half_day_start.get_or_insert(f64::from(hour) * HOUR);
        } else if let Some(hours) = vocabulary::find_utc_offset(&word) {
            self.utc_offset = f64::from(hours) * HOUR;
        } else if let Some(month) = vocabulary::find_month(&word) {
            self.named_month = Some(month);
        } else if self.number_count < 2
            && !matches!(&*word, "年" | "년" | "月" | "월" | "tháng" | "năm")
        {
            self.has_unknown_month = true;
        }
    }

    pub fn to_parsed_time(&self) -> ParsedTime {
        let numeric = |year, month: &str, day| self.to_timestamp(year, month.parse().ok()?, day);
        let is_year = |digits: &str| digits.len() == 4;
        ParsedTime::unambiguous(match (self.named_month, &self.numbers[..self.number_count]) {
            (Some(month), &[year]) if is_year(year) => self.to_timestamp(year, month, "1"),
            (Some(month), &[year, day]) if is_year(year) => self.to_timestamp(year, month, day),
            (Some(month), &[day, year]) => self.to_timestamp(year, month, day),
            // The number beside the year would be the day.
            (None, &[_, _]) if self.has_unknown_month => None,
            (None, &[year, month] | &[month, year]) if is_year(year) => numeric(year, month, "1"),
            (None, &[year, month, day])
                if is_year(year) || matches!(self.second_separator, Some('月' | '월')) =>
            {
                numeric(year, month, day)
            }
            (None, &[first, second, last]) => {
                let day_first = numeric(last, second, first);
                let month_first = numeric(last, first, second);
                // Padding tells such a date from a version number.
                let may_start_with_year = second.len() == 2
                    && last.len() == 2
                    && !first.parse().is_ok_and(|year| IMPLAUSIBLE_YEARS.contains(&year));
                let year_first = numeric(first, second, last).filter(|_| may_start_with_year);
                return match self.second_separator {
                    // Dotted dates are European, and `01 2, 2024` is Amazon's.
                    Some('.') => ParsedTime {
                        year_first,
                        ..ParsedTime::unambiguous(day_first.or(month_first))
                    },
                    Some(',') => ParsedTime::unambiguous(month_first),
                    _ => ParsedTime { day_first, month_first, year_first },
                };
            }
            _ => None,
        })
    }

    fn to_timestamp(&self, year: &str, month: u32, day: &str) -> Option<f64> {
        const HALF_DAY: f64 = DAY / 2.0;
        let year = match (year.len(), year.parse().ok()?) {
            (2, year @ ..CENTURY_PIVOT) => 2000 + year,
            (2, year) => 1900 + year,
            (4, year @ 1000..3000) => year,
            _ => return None,
        };
        let time_of_day = match (self.time_of_day, self.half_day_start) {
            (Some(time), Some(start)) if time < HALF_DAY + HOUR => {
                start + (time - start).rem_euclid(HALF_DAY)
            }
            (time, _) => time.unwrap_or(0.0),
        };
        Some(to_timestamp(year, month, day.parse().ok()?)? + time_of_day - self.utc_offset)
    }
}

/// Whether `rest` starts a parenthesis that no time of day follows, unlike a weekday's `(月) 9:00`.
fn is_trailing_remark(rest: &str) -> bool {
    rest.starts_with('(')
        && rest.split_once(')').is_none_or(|(_, after)| !after.contains(char::is_numeric))
}

/// Whether the number before `rest` is an hour, as in `9 PM`, `21h30`, `21.30` and `9時`.
fn is_hour_suffix(rest: &str) -> bool {
    let word = consume_while(&mut rest.trim_start(), char::is_alphabetic);
    rest.starts_with(['h', '.'])
        || rest.starts_with(TIME_UNITS)
        || vocabulary::parse_meridiem(&word.to_lowercase(), true).is_some()
}

/// Removes and returns the leading characters of `rest` that satisfy `predicate`.
fn consume_while<'a>(rest: &mut &'a str, predicate: fn(char) -> bool) -> &'a str {
    let prefix;
    (prefix, *rest) = rest.split_at(rest.find(|next| !predicate(next)).unwrap_or(rest.len()));
    prefix
}

fn consume_digits<'a>(rest: &mut &'a str) -> &'a str {
    consume_while(rest, |next| next.is_ascii_digit())
}

/// Consumes `:mm` or `:mm:ss.fff`, with any usual separator, and returns it in milliseconds.
fn consume_minutes_and_seconds(rest: &mut &str) -> Option<f64> {
    let mut consume_part = |is_part: fn(char) -> bool| {
        let after = (rest.strip_prefix([':', '.', 'h']))
            .or_else(|| Some(rest.strip_prefix(TIME_UNITS)?.trim_start()))
            .filter(|after| after.starts_with(|next: char| next.is_ascii_digit()));
        let Some(after) = after else { return Some(0.0) };
        *rest = after;
        consume_while(rest, is_part).parse().ok().filter(|number: &f64| *number < 61.0)
    };
    let minutes = consume_part(|next| next.is_ascii_digit())?;
    let seconds = consume_part(|next| next.is_ascii_digit() || next == '.')?;
    Some(minutes * MINUTE + (seconds * 1e3 + 1e-6).floor())
}

/// Consumes `hh`, `hhmm` or `hh:mm`, and returns it in milliseconds.
fn consume_utc_offset(rest: &mut &str) -> Option<f64> {
    let digits = consume_digits(rest);
    let number: u32 = digits.parse().ok()?;
    let (hours, minutes) =
        if digits.len() > 2 { (number / 100, number % 100) } else { (number, 0) };
    let offset = f64::from(hours) * HOUR + f64::from(minutes) * MINUTE;
    Some(offset + consume_minutes_and_seconds(rest)?)
}
