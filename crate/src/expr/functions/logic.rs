//! Three-valued logic, null handling and conditionals.

use super::{Definition, VARIADIC};
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::new("and", 1..=VARIADIC, |evaluator, arguments| {
        combine(evaluator, arguments, false)
    }),
    Definition::new("or", 1..=VARIADIC, |evaluator, arguments| combine(evaluator, arguments, true)),
    Definition::new("not", 1..=1, |evaluator, arguments| {
        let flags = evaluator.flags(&arguments[0]);
        Column::Booleans(flags.iter().map(|flag| flag.map(|flag| !flag)).collect())
    }),
    Definition::new("isNull", 1..=1, |evaluator, arguments| test_null(evaluator, arguments, true)),
    Definition::new("isNotNull", 1..=1, |evaluator, arguments| {
        test_null(evaluator, arguments, false)
    }),
    Definition::new("fillNull", 2..=VARIADIC, |evaluator, arguments| {
        let fallbacks = arguments[1..].iter().map(|argument| evaluator.column(argument));
        fallbacks.fold(evaluator.column(&arguments[0]), fill_null)
    }),
    Definition::new("when", 1..=VARIADIC, evaluate_cases),
];

/// The result is `dominant` if any operand is, otherwise null if any operand is null.
fn combine(evaluator: &Evaluator, operands: &[Expr], dominant: bool) -> Column<'static> {
    let mut results = evaluator.flags(&operands[0]);
    for operand in &operands[1..] {
        for (result, flag) in results.iter_mut().zip(evaluator.flags(operand)) {
            let is_dominated = *result == Some(dominant) || flag == Some(dominant);
            *result = if is_dominated { Some(dominant) } else { result.and(flag) };
        }
    }
    Column::Booleans(results)
}

fn test_null(evaluator: &Evaluator, arguments: &[Expr], expected: bool) -> Column<'static> {
    let column = evaluator.column(&arguments[0]);
    Column::Booleans(column.iter().map(|value| Some(value.is_null() == expected)).collect())
}

/// `values`, with `fallbacks` where they are null.
pub fn fill_null<'a>(values: Column<'a>, fallbacks: Column<'a>) -> Column<'a> {
    let is_present: Vec<_> = values.iter().map(|value| Some(!value.is_null())).collect();
    select(&is_present, values, fallbacks)
}

/// `cases` are conditions, each followed by its value, and then an optional default.
fn evaluate_cases<'a>(evaluator: &Evaluator<'a>, cases: &[Expr]) -> Column<'a> {
    let (pairs, otherwise) = cases.as_chunks();
    let default =
        otherwise.first().map_or(Column::Constant(Value::Null, evaluator.len()), |default| {
            evaluator.column(default)
        });
    pairs.iter().rfold(default, |otherwise, [condition, then]| {
        select(&evaluator.flags(condition), evaluator.column(then), otherwise)
    })
}

fn select<'a>(conditions: &[Option<bool>], then: Column<'a>, otherwise: Column<'a>) -> Column<'a> {
    if then.is_numeric() && otherwise.is_numeric() {
        let (then, otherwise) = (then.to_numbers(), otherwise.to_numbers());
        let select_row =
            |row: usize| if conditions[row] == Some(true) { then[row] } else { otherwise[row] };
        return Column::Numbers((0..conditions.len()).map(select_row).collect());
    }
    let cases = conditions.iter().zip(then.into_values()).zip(otherwise.into_values());
    cases
        .map(
            |((&condition, then), otherwise)| {
                if condition == Some(true) { then } else { otherwise }
            },
        )
        .collect()
}
