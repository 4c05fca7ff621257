//! Coerces columns to the type that a function expects, and counts the values that fail.

use std::borrow::Cow;

use super::Evaluator;
use crate::common::error::{Code, Error};
use crate::expr::{Expr, Stray};
use crate::table::{Column, make_excerpt};
use crate::value::Value;

impl<'a> Evaluator<'a> {
    /// `expr` as numbers, with NaN for every other value.
    pub fn numbers(&self, expr: &Expr) -> Vec<f64> {
        let column = self.column(expr);
        if let Cow::Owned(numbers) = self.coerce_to_numbers(expr, &column) {
            return numbers;
        }
        let Column::Numbers(numbers) = column else {
            unreachable!("only numeric columns are borrowed")
        };
        numbers
    }

    /// Like [`Self::numbers`], for a caller that has the `column` of `expr` already.
    pub fn coerce_to_numbers<'c>(&self, expr: &Expr, column: &'c Column) -> Cow<'c, [f64]> {
        let numbers = column.to_numbers();
        if column.is_numeric() && numbers.iter().any(|number| !number.is_nan()) {
            self.mark_valid(expr, "numbers");
        } else {
            self.record_coercions(expr, "numbers", column, &|index| !numbers[index].is_nan());
        }
        numbers
    }

    /// Records that `expr` has a value of the `expected` type.
    pub fn mark_valid(&self, expr: &Expr, expected: &str) {
        self.checks.borrow_mut().record((expr, expected), None);
    }

    /// Counts the non-null values in `column`, the column of `expr`, for which `is_valid` is false.
    /// It is an error if the whole scan finds such values and no valid one.
    pub fn record_coercions(
        &self,
        expr: &Expr,
        expected: &'static str,
        column: &Column,
        is_valid: &dyn Fn(usize) -> bool,
    ) {
        if (0..column.len()).any(is_valid) {
            self.mark_valid(expr, expected);
        }
        let mut failures =
            (0..column.len()).filter(|&index| !is_valid(index) && !column.get(index).is_null());
        if let Some(example) = failures.next().map(|index| column.get(index)) {
            let error = wrong_type_error(expr, expected, &example);
            self.checks.borrow_mut().record((expr, expected), Some(error));
            self.record_failures(expr, expected, 1 + failures.count(), &example);
        }
    }

    /// Reports to the caller that `count` values of `expr` were not of the `expected` type.
    pub fn record_failures(
        &self,
        expr: &Expr,
        expected: &'static str,
        count: usize,
        example: &Value,
    ) {
        let (expression, example) = (expr.to_string(), format_example(example));
        let stray = Stray { expression, needed: expected, count: count as u64, example };
        self.checks.borrow_mut().coercion_failures.merge_max(&[stray]);
    }

    /// `expr` as booleans, with `None` for every other value.
    pub fn flags(&self, expr: &Expr) -> Vec<Option<bool>> {
        match self.checked_column(expr, "true or false", |value| matches!(value, Value::Bool(_))) {
            Column::Booleans(flags) => flags,
            other => other.to_booleans().into_owned(),
        }
    }

    /// `expr` as text, with `None` for missing and nested values.
    pub fn texts(&self, expr: &Expr) -> Vec<Option<Cow<'a, str>>> {
        let column = self.checked_column(expr, "text", |value| value.to_text().is_some());
        column.into_values().into_iter().map(Value::into_text).collect()
    }

    /// The column of `expr`. It is an error if the whole scan finds values, but none that
    /// `is_valid`.
    pub fn checked_column(
        &self,
        expr: &Expr,
        expected: &str,
        is_valid: fn(&Value) -> bool,
    ) -> Column<'a> {
        let column = self.column(expr);
        if let Some(example) = column.iter().find(|value| !value.is_null()) {
            let pending_error = (!column.iter().any(|value| is_valid(&value)))
                .then(|| wrong_type_error(expr, expected, &example));
            self.checks.borrow_mut().record((expr, expected), pending_error);
        }
        column
    }
}

fn wrong_type_error(expr: &Expr, expected: &str, example: &Value) -> Error {
    let (subject, example) = (expr.describe(), format_example(example));
    Code::WrongType.with_message(format!("{subject} must give {expected}, but gives {example}"))
}

fn format_example(value: &Value) -> String {
    make_excerpt(value.to_string().as_bytes())
}
