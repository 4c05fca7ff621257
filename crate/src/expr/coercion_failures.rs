//! Values that failed a type coercion, such as an `n/a` among numbers.

use serde::Serialize;

/// The values of one expression that counted as missing because they were of the wrong type.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stray {
    pub expression: String,
    /// The expected type, such as "numbers".
    pub needed: &'static str,
    pub count: u64,
    /// The start of the first such value, as JSON.
    pub example: String,
}

/// One entry for each expression and expected type.
#[derive(Clone, Debug, Default)]
pub struct CoercionFailures(pub Vec<Stray>);

impl CoercionFailures {
    /// Adds the failures of other records.
    pub fn merge_sum(&mut self, others: &[Stray]) {
        self.combine(others, u64::saturating_add);
    }

    /// Merges a second evaluation of the same records, without counting them twice.
    pub fn merge_max(&mut self, others: &[Stray]) {
        self.combine(others, u64::max);
    }

    fn combine(&mut self, others: &[Stray], merge_counts: fn(u64, u64) -> u64) {
        for other in others {
            match self.0.iter_mut().find(|existing| {
                (&existing.expression, existing.needed) == (&other.expression, other.needed)
            }) {
                Some(existing) => existing.count = merge_counts(existing.count, other.count),
                None => self.0.push(other.clone()),
            }
        }
    }
}
