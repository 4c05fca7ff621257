//! Infers the order of day, month and year in a file's dates.

use serde::{Deserialize, Serialize};

use crate::review::RoleOptions;
use crate::table::Column;
use crate::value::time::{DateOrder, ParsedTime};

/// An order is accepted if it has this many times the evidence of its opposite.
const MIN_EVIDENCE_RATIO: u64 = 20;

/// The evidence for each date order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DateStatistics {
    /// Dates that are valid in one order of day and month only.
    day_first_count: u64,
    month_first_count: u64,
    /// Dates that are valid only with the year first, or only with it last.
    year_first_count: u64,
    year_last_count: u64,
    /// Bit sets of the first and last numbers of the dates that are valid either way.
    leading_numbers: u32,
    trailing_numbers: u32,
}

impl DateStatistics {
    pub fn add_column(&mut self, times: &Column) {
        let Column::Values(times) = times else { return };
        // Only a date that starts with a short number and one of these separators is ambiguous.
        let may_be_ambiguous = |text: &&str| text.bytes().take(3).any(|b| b"/-. ".contains(&b));
        for text in times.iter().filter_map(|time| time.as_str()).filter(may_be_ambiguous) {
            self.add_date(text);
        }
    }

    fn add_date(&mut self, text: &str) {
        let ParsedTime { day_first, month_first, year_first } = ParsedTime::parse(&text.into());
        self.day_first_count += u64::from(day_first.is_some() && month_first.is_none());
        self.month_first_count += u64::from(month_first.is_some() && day_first.is_none());
        match (year_first, day_first.or(month_first)) {
            (Some(_), None) => self.year_first_count += 1,
            (None, Some(_)) => self.year_last_count += 1,
            (Some(_), Some(_)) => {
                let numerals = text.split(|next: char| !next.is_ascii_digit());
                let mut bits = numerals.filter_map(|n| Some(1 << (n.parse::<u32>().ok()? % 32)));
                self.leading_numbers |= bits.next().unwrap_or(0);
                self.trailing_numbers |= bits.nth(1).unwrap_or(0);
            }
            (None, None) => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.day_first_count += other.day_first_count;
        self.month_first_count += other.month_first_count;
        self.year_first_count += other.year_first_count;
        self.year_last_count += other.year_last_count;
        self.leading_numbers |= other.leading_numbers;
        self.trailing_numbers |= other.trailing_numbers;
    }

    /// Whether no date shows an order of day and month.
    pub fn is_empty(&self) -> bool {
        self.day_first_count + self.month_first_count == 0
    }

    /// The order that the dates show, where `options` do not set it.
    pub fn infer_order(&self, options: &RoleOptions) -> DateOrder {
        let year_first = options.year_first.or_else(|| match options.day_first {
            Some(true) => None,
            _ => self.infer_year_first(),
        });
        // `24/01/05` looks day-first, but that is no evidence while it may start with its year.
        let is_year_last = year_first.map_or(self.leading_numbers == 0, |first| !first);
        let day_first = decide(self.day_first_count, self.month_first_count);
        DateOrder {
            day_first: options.day_first.or(day_first.filter(|_| is_year_last)),
            year_first,
        }
    }

    /// `None` if the dates do not show it, or if none depends on it.
    fn infer_year_first(&self) -> Option<bool> {
        if self.leading_numbers == 0 {
            return None;
        }
        // A file has fewer years than days of the month, unless it dates all on the first.
        let (leading, trailing) =
            (self.leading_numbers.count_ones(), self.trailing_numbers.count_ones());
        let starts_with_year = trailing >= 7.max(3 * leading) && self.leading_numbers != 1 << 1;
        decide(self.year_first_count, self.year_last_count)
            .or((leading > trailing).then_some(false))
            .or(starts_with_year.then_some(true))
    }
}

/// Whether the first order prevails; `None` if there is no evidence or the file mixes both.
fn decide(first_count: u64, second_count: u64) -> Option<bool> {
    let (fewer, more) = (first_count.min(second_count), first_count.max(second_count));
    (more > MIN_EVIDENCE_RATIO * fewer).then_some(first_count == more)
}
