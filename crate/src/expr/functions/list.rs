//! List functions. `length`, `contains` and `slice` also accept text.

use super::text::text_value;
use super::{Definition, Function, VARIADIC};
use crate::expr::{Evaluator, Expr, get_path};
use crate::table::Column;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::new("list", 0..=VARIADIC, |evaluator, elements| evaluator.zip_to_lists(elements)),
    Definition::new("length", 1..=1, compute_lengths).cached(),
    Definition::new("contains", 2..=2, |evaluator, arguments| {
        let haystacks = evaluate_sequences(evaluator, &arguments[0]);
        let needles = evaluator.column(&arguments[1]);
        Column::Booleans(haystacks.iter().zip(needles.iter()).map(contains).collect())
    }),
    Definition::with_options("slice", 1..=1, |name, options| {
        let bounds = [0, 1].map(|index| options.get(index).as_number().unwrap_or(0.0));
        Ok(Function::new(name, move |evaluator, arguments| {
            let sequences = evaluate_sequences(evaluator, &arguments[0]);
            sequences.iter().map(|sequence| slice(&sequence, bounds)).collect()
        }))
    }),
    Definition::with_options("pluck", 1..=1, |name, options| {
        let path = options.text(0);
        Ok(Function::new(name, move |evaluator, arguments| {
            map_lists(evaluator, &arguments[0], &|list| {
                Value::list(list.items().map(|item| get_path(&item, &path).unwrap_or_default()))
            })
        }))
    }),
    Definition::with_options("join", 1..=1, |name, options| {
        let separator = options.text(0);
        Ok(Function::new(name, move |evaluator, arguments| {
            map_lists(evaluator, &arguments[0], &|list| {
                let texts = list.items().map(|item| item.to_text().unwrap_or_default());
                text_value(texts.collect::<Vec<_>>().join(&separator))
            })
        }))
    }),
];

fn map_lists(
    evaluator: &Evaluator,
    expr: &Expr,
    map: &dyn Fn(&Value) -> Value<'static>,
) -> Column<'static> {
    let is_list = |value: &Value| matches!(value, Value::List(_));
    let lists = evaluator.checked_column(expr, "lists", is_list);
    lists.iter().map(|list| if is_list(&list) { map(&list) } else { Value::Null }).collect()
}

fn compute_lengths<'a>(evaluator: &Evaluator<'a>, arguments: &[Expr]) -> Column<'a> {
    Column::Numbers(match evaluate_sequences(evaluator, &arguments[0]) {
        Column::Lists(lists) => (0..lists.len())
            .map(|row| lists.get(row).map_or(f64::NAN, |items| items.len() as f64))
            .collect(),
        others => others.into_values().iter().map(get_length).collect(),
    })
}

fn evaluate_sequences<'a>(evaluator: &Evaluator<'a>, expr: &Expr) -> Column<'a> {
    evaluator.checked_column(expr, "text or lists", |value| {
        !matches!(value, Value::Null | Value::Object(_))
    })
}

/// The number of elements in a list, or of code points in text.
#[inline(always)]
fn get_length(value: &Value) -> f64 {
    let count_chars = |text: &str| bytecount::num_chars(text.as_bytes()) as f64;
    match value {
        Value::Text(text) => count_chars(text),
        Value::List(_) => value.items().count() as f64,
        _ => value.to_text().map_or(f64::NAN, |text| count_chars(&text)),
    }
}

fn contains((sequence, needle): (Value, Value)) -> Option<bool> {
    match sequence {
        Value::List(_) => Some(sequence.items().any(|item| item.loosely_equals(&needle))),
        _ => Some(
            memchr::memmem::find(sequence.to_text()?.as_bytes(), needle.to_text()?.as_bytes())
                .is_some(),
        ),
    }
}

/// Negative `bounds` count from the end.
fn slice(sequence: &Value, bounds: [f64; 2]) -> Value<'static> {
    let length = get_length(sequence);
    let [start, end] = bounds.map(|end| if end < 0.0 { end + length } else { end } as usize);
    let range = start..end;
    match (sequence, sequence.to_text()) {
        (Value::List(_), _) => Value::list(sequence.items().skip(start).take(range.len())),
        (_, Some(text)) => text_value(text.chars().skip(start).take(range.len()).collect()),
        _ => Value::Null,
    }
}
