//! Text functions. Numbers and booleans are converted to text.

use std::borrow::Cow;

use memchr::memmem::Finder;

use super::{Definition, Function, VARIADIC};
use crate::common::simd::{self, match_byte};
use crate::expr::{Evaluator, Expr};
use crate::table::{Column, StringLists};
use crate::value::Value;

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::new("lower", 1..=1, |evaluator, arguments| {
        map_texts(evaluator, arguments, &str::to_lowercase)
    }),
    Definition::new("upper", 1..=1, |evaluator, arguments| {
        map_texts(evaluator, arguments, &str::to_uppercase)
    }),
    Definition::new("trim", 1..=1, |evaluator, arguments| {
        map_texts(evaluator, arguments, &|text| text.trim().into())
    }),
    Definition::with_options("replace", 1..=1, |name, options| {
        let (old, new) = (options.text(0), options.text(1));
        Ok(Function::new(name, move |evaluator, arguments| {
            map_texts(evaluator, arguments, &|text| text.replace(old.as_str(), &new))
        }))
    }),
    Definition::new("startsWith", 2..=2, |evaluator, arguments| {
        test_text_pairs(evaluator, arguments, |text, prefix| text.starts_with(prefix))
    }),
    Definition::new("endsWith", 2..=2, |evaluator, arguments| {
        test_text_pairs(evaluator, arguments, |text, suffix| text.ends_with(suffix))
    }),
    Definition::new("split", 2..=2, split_texts),
    Definition::new("concat", 1..=VARIADIC, concat_texts),
];

fn map_texts(
    evaluator: &Evaluator,
    arguments: &[Expr],
    map: &dyn Fn(&str) -> String,
) -> Column<'static> {
    let apply = |text: Option<Cow<str>>| text.map_or(Value::Null, |text| text_value(map(&text)));
    evaluator.texts(&arguments[0]).into_iter().map(apply).collect()
}

fn test_text_pairs(
    evaluator: &Evaluator,
    arguments: &[Expr],
    predicate: fn(&str, &str) -> bool,
) -> Column<'static> {
    let pairs = evaluator.texts(&arguments[0]).into_iter().zip(evaluator.texts(&arguments[1]));
    Column::Booleans(pairs.map(|(a, b)| Some(predicate(&a?, &b?))).collect())
}

fn concat_texts<'a>(evaluator: &Evaluator<'a>, arguments: &[Expr]) -> Column<'a> {
    let mut results = vec![Some(String::new()); evaluator.len()];
    for argument in arguments {
        for (result, text) in results.iter_mut().zip(evaluator.texts(argument)) {
            *result = result.take().zip(text).map(|(prefix, text)| prefix + &text);
        }
    }
    results.into_iter().map(|result| result.map_or(Value::Null, text_value)).collect()
}

fn split_texts<'a>(evaluator: &Evaluator<'a>, arguments: &[Expr]) -> Column<'a> {
    let texts = evaluator.texts(&arguments[0]);
    let mut lists = StringLists::with_capacity_for(&texts);
    for (text, separator) in texts.into_iter().zip(evaluator.texts(&arguments[1])) {
        lists.push_list(text.zip(separator), |lists, (text, separator)| {
            split_text(&text, &separator, lists)
        });
    }
    lists.into()
}

#[inline(never)]
fn split_text(text: &str, separator: &str, parts: &mut StringLists) {
    if separator.is_empty() {
        return text.split_inclusive(|_| true).for_each(|character| parts.push(character));
    }
    let (offset, text, separator) = (parts.write(text), text.as_bytes(), separator.as_bytes());
    let finder = (separator.len() > 1).then(|| Finder::new(separator));
    let mut start = 0;
    while start <= text.len() {
        let end = match &finder {
            None => simd::find_first(text, start, |lanes| match_byte(lanes, separator[0])),
            Some(finder) => finder.find(&text[start..]).map_or(text.len(), |index| start + index),
        };
        parts.push_span(offset + start..offset + end);
        start = end + separator.len();
    }
}

pub(super) fn text_value(text: String) -> Value<'static> {
    Value::Text(text.into())
}
