//! A total order and a hash for values, so that any value can be a key and ties are deterministic.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use wide::bytemuck::cast;

use super::{MAX_SAFE_INTEGER, Value, format_exact_integer};
use crate::common::simd;
use crate::common::sort::sort_and_truncate;

impl Value<'_> {
    /// The order among types. Null sorts last, as in pandas.
    pub fn type_rank(&self) -> u8 {
        match self {
            Self::Bool(_) => 0,
            Self::Number(_) | Self::BigInt(_) => 1,
            Self::Text(_) => 2,
            Self::List(_) => 3,
            Self::Object(_) => 4,
            Self::Null => 5,
        }
    }

    /// An integer whose order never contradicts that of the values. Only ties need a full
    /// comparison.
    pub fn sort_prefix(&self) -> u128 {
        let within_rank = match self {
            Self::Text(text) => u128::from_be_bytes(cast(simd::load_lanes(text.as_bytes()))) >> 8,
            Self::Number(_) | Self::BigInt(_) => to_sort_key(self.nearest_float()).into(),
            _ => 0,
        };
        u128::from(self.type_rank()) << 120 | within_rank
    }

    /// Only for a number or a big integer.
    fn nearest_float(&self) -> f64 {
        let is_negative = matches!(self, Self::BigInt(digits) if digits.starts_with('-'));
        self.as_number().unwrap_or(if is_negative { f64::MIN } else { f64::MAX })
    }

    /// An object's entries, sorted by key. If a key is duplicated, the last occurrence wins.
    pub fn sorted_entries(&self) -> Vec<(Cow<'_, str>, Value<'_>)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.reverse();
        let mut entries = sort_and_truncate(entries, usize::MAX, |a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        entries
    }
}

impl Ord for Value<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let compare_floats = |a: f64, b| a.partial_cmp(&b).unwrap_or(Ordering::Equal);
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            (Self::Number(a), Self::Number(b)) => compare_floats(*a, *b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::BigInt(a), Self::BigInt(b)) => compare_digits(a, b),
            (Self::Number(a), Self::BigInt(b)) => compare_floats(*a, other.nearest_float())
                .then_with(|| compare_digits(&format_exact_integer(*a), b)),
            (Self::BigInt(_), Self::Number(_)) => other.cmp(self).reverse(),
            (Self::List(_), Self::List(_)) => self.items().cmp(other.items()),
            (Self::Object(_), Self::Object(_)) => {
                self.sorted_entries().cmp(&other.sorted_entries())
            }
            _ => self.type_rank().cmp(&other.type_rank()),
        }
    }
}

/// An integer that sorts as the number does.
pub fn to_sort_key(number: f64) -> u64 {
    let bits = (number + 0.0).to_bits();
    if bits >> 63 == 0 { bits | 1 << 63 } else { !bits }
}

/// The number that has this [`to_sort_key`].
pub fn from_sort_key(key: u64) -> f64 {
    f64::from_bits(if key >> 63 == 1 { key ^ 1 << 63 } else { !key })
}

fn compare_digits(a: &str, b: &str) -> Ordering {
    let (negative, magnitude) = (a.starts_with('-'), (a.len(), a).cmp(&(b.len(), b)));
    let by_sign = b.starts_with('-').cmp(&negative);
    by_sign.then(if negative { magnitude.reverse() } else { magnitude })
}

impl PartialOrd for Value<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => self.cmp(other).is_eq(),
        }
    }
}

impl Eq for Value<'_> {}

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => state.write_u8(2),
            Self::Bool(flag) => flag.hash(state),
            Self::Number(big) if big.abs() > MAX_SAFE_INTEGER => {
                state.write(format_exact_integer(*big).as_bytes());
            }
            // Adding zero turns -0 into 0, which it equals.
            Self::Number(number) => (number + 0.0).to_bits().hash(state),
            Self::BigInt(text) | Self::Text(text) => state.write(text.as_bytes()),
            Self::List(_) => self.items().for_each(|item| item.hash(state)),
            Self::Object(_) => self.sorted_entries().hash(state),
        }
    }
}

#[cfg(test)]
#[test]
fn sort_prefixes_never_contradict_the_order() {
    let huge = "9".repeat(400);
    let ascending = format!(
        r#"[false, true, -{huge}, -1e300, -1, 0, 0.5, 9007199254740993, 1e300, {huge}, "", "\u0000",
            "a", "aaaaaaaaaaaaaaab", "aaaaaaaaaaaaaaac", "b", "é", [1], [2], {{}}, null]"#
    );
    let list = Value::from_json(&ascending);
    assert_eq!(list.items().count(), 21);
    assert!(list.items().is_sorted());
    assert!(list.items().is_sorted_by_key(|value| value.sort_prefix()));
}
