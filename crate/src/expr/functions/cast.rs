//! Type conversions. A value that does not convert becomes null and is counted.

use super::Definition;
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::value::{Value, syntax};

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::new("toText", 1..=1, |evaluator, arguments| {
        evaluator.column(&arguments[0]).into_values().into_iter().map(to_text).collect()
    }),
    Definition::new("toBoolean", 1..=1, |evaluator, arguments| {
        cast(evaluator, &arguments[0], "true or false", |value| to_boolean(value).map(Value::Bool))
    }),
    Definition::new("parseJson", 1..=1, |evaluator, arguments| {
        cast(evaluator, &arguments[0], "JSON text", parse_json)
    }),
];

fn cast(
    evaluator: &Evaluator,
    expr: &Expr,
    expected: &'static str,
    convert: fn(&Value) -> Option<Value<'static>>,
) -> Column<'static> {
    let column = evaluator.column(expr);
    let converted: Vec<_> = column.iter().map(|value| convert(&value)).collect();
    evaluator.record_coercions(expr, expected, &column, &|row| converted[row].is_some());
    converted.into_iter().map(Option::unwrap_or_default).collect()
}

fn to_text(value: Value) -> Value {
    match value {
        Value::Null | Value::Text(_) => value,
        _ => Value::Text(value.to_string().into()),
    }
}

fn parse_json(value: &Value) -> Option<Value<'static>> {
    let json = value.to_text()?;
    let json = json.trim_ascii();
    let is_valid = syntax::find_value_end(json.as_bytes(), 0) == Ok(json.len());
    is_valid.then(|| Value::from_json(json).into_owned())
}

fn to_boolean(value: &Value) -> Option<bool> {
    let is_one_of = |words: [&str; 3]| {
        value
            .as_str()
            .is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim())))
    };
    match value.as_number() {
        Some(number) => Some(number != 0.0),
        None if is_one_of(["true", "yes", "y"]) => Some(true),
        None => is_one_of(["false", "no", "n"]).then_some(false),
    }
}
