//! The order in which records and groups are ranked by a score.

use std::cmp::Ordering;

use crate::common::top_k::TopK;
use crate::value::Value;

/// Ordered by descending score, then by key, then by position.
pub struct Candidate<'a> {
    pub score: Value<'a>,
    pub key: Value<'a>,
    /// The index of a batch, and the index within it.
    pub position: (usize, usize),
}

impl Candidate<'_> {
    pub fn top_k(k: usize) -> TopK<Self> {
        TopK::new(k, |a, b| {
            let by_score = compare_numbers_first(&b.score, &a.score, |order| order);
            by_score.then_with(|| a.key.cmp(&b.key)).then(a.position.cmp(&b.position))
        })
    }
}

/// Whether a candidate with `score` can still be in `top_k`. A null score never is.
#[inline(always)]
pub fn can_enter_top_k(score: &Value, top_k: &TopK<Candidate>) -> bool {
    match (score, top_k.threshold().map(|candidate| &candidate.score)) {
        (Value::Null, _) => false,
        (Value::Number(score), Some(Value::Number(threshold))) => score >= threshold,
        (_, None) => true,
        (_, Some(threshold)) => compare_numbers_first(score, threshold, |order| order).is_ge(),
    }
}

/// Compares `a` and `b` in `direction`, but a number always exceeds a value of another type, so
/// that an `n/a` among numbers is neither their maximum nor their minimum.
pub fn compare_numbers_first(
    a: &Value,
    b: &Value,
    direction: fn(Ordering) -> Ordering,
) -> Ordering {
    let is_number = |value: &Value| matches!(value, Value::Number(_) | Value::BigInt(_));
    is_number(a).cmp(&is_number(b)).then_with(|| direction(a.cmp(b)))
}
