//! Finds the values that are invalid for their roles.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::inference::for_each_unread_alias;
use crate::review::{ReviewSchema, Role, Scale};
use crate::value::Value;
use crate::value::time::ParsedTime;

/// Why a value counts as missing. Its record is kept.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum ValueProblem {
    InvalidRating,
    ZeroRating,
    RatingAboveFive,
    InvalidTime,
    AmbiguousDayAndMonth,
    AmbiguousYear,
    InvalidVotes,
    ExcessHelpfulVotes,
    UnreadAlias,
}

impl ValueProblem {
    /// The problem's stable code and its message.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::InvalidRating => {
                ("odd-rating", "The rating is not on the file's scale and counts as missing")
            }
            Self::ZeroRating => {
                ("unrated", "A rating of 0 is taken to mean \"not rated\" and counts as missing")
            }
            Self::RatingAboveFive => (
                "ambiguous-scale",
                "Too few ratings are above 5 to show a 10-point scale, so this one counts as missing",
            ),
            Self::InvalidTime => ("odd-time", "The time cannot be parsed and counts as missing"),
            Self::AmbiguousDayAndMonth => (
                "ambiguous-date",
                "Nothing in the file tells day from month, so the date counts as missing",
            ),
            Self::AmbiguousYear => (
                "ambiguous-date",
                "The year could be the first or the last number, so the date counts as missing",
            ),
            Self::InvalidVotes => ("odd-votes", "The vote count is invalid and counts as missing"),
            Self::ExcessHelpfulVotes => (
                "odd-helpfulness",
                "The review has more helpful votes than votes, so its helpfulness counts as missing",
            ),
            Self::UnreadAlias => (
                "other-field",
                "The record has its rating, text or time in a field whose values or scale conflict \
                 with the usual one, so it counts as missing. Give each layout a file of its own",
            ),
        }
    }

    /// The read option that resolves the problem. Each interface has its own name for it.
    pub fn get_resolving_option(self) -> Option<&'static str> {
        match self {
            Self::ZeroRating => Some("scale.min"),
            Self::RatingAboveFive => Some("scale.max"),
            Self::AmbiguousDayAndMonth => Some("dayFirst"),
            Self::AmbiguousYear => Some("yearFirst"),
            _ => None,
        }
    }
}

/// Calls `visit` with each problem in `records`, its line in the partition, and the value's text.
pub(super) fn for_each_value_problem(
    schema: &ReviewSchema,
    records: &PartitionView,
    visit: &mut dyn FnMut(ValueProblem, u32, &str),
) -> Result<()> {
    let reviews = records.unnest_reviews();
    let read_numbers = |role| reviews.numbers(&Expr::Role(role));
    for role in [Role::Score, Role::Time, Role::Helpful] {
        let Some(path) = schema.get_review_path(role) else { continue };
        let numbers = read_numbers(role)?;
        if !contains_nan(&numbers) {
            continue;
        }
        let invalid = reviews.filter_by_mask(numbers.into_iter().map(f64::is_nan));
        let values = invalid.column(&schema.bind_with_aliases(&path, &Expr::field))?;
        for (index, value) in values.iter().enumerate() {
            let text = value.to_text().unwrap_or_else(|| value.to_string().into());
            if !value.is_null() && !text.trim().is_empty() {
                visit(classify(schema, role, &value), invalid.line(index), &text);
            }
        }
    }
    if schema.fields.helpful.is_some() && schema.fields.votes.is_some() {
        let (helpful, totals) = (read_numbers(Role::Helpful)?, read_numbers(Role::Votes)?);
        for index in find_greater(&helpful, &totals) {
            let [helpful, total] = [helpful[index], totals[index]].map(Value::Number);
            let text = format!("{helpful} of {total}");
            visit(ValueProblem::ExcessHelpfulVotes, reviews.line(index), &text);
        }
    }
    if schema.review_list_path().is_none() {
        for_each_unread_alias(schema, records.source.table(), &mut |row, names| {
            visit(ValueProblem::UnreadAlias, records.line(row), names);
        });
    }
    Ok(())
}

fn classify(schema: &ReviewSchema, role: Role, value: &Value) -> ValueProblem {
    match role {
        Role::Score => match (value.as_number(), schema.scale()) {
            (Some(0.0), Some(scale)) if scale.min > 0.0 => ValueProblem::ZeroRating,
            (Some(5.0..=10.0), Some(Scale { max: 5.0, .. })) => ValueProblem::RatingAboveFive,
            _ => ValueProblem::InvalidRating,
        },
        Role::Helpful => ValueProblem::InvalidVotes,
        _ => match ParsedTime::parse(value) {
            time if !time.is_time() => ValueProblem::InvalidTime,
            ParsedTime { year_first: Some(_), .. } if schema.date_order.year_first.is_none() => {
                ValueProblem::AmbiguousYear
            }
            _ => ValueProblem::AmbiguousDayAndMonth,
        },
    }
}

#[inline(never)]
fn contains_nan(numbers: &[f64]) -> bool {
    numbers.iter().any(|number| number.is_nan())
}

/// The indices at which `left` exceeds `right`.
#[inline(never)]
fn find_greater(left: &[f64], right: &[f64]) -> Vec<usize> {
    (0..left.len()).filter(|&index| left[index] > right[index]).collect()
}
