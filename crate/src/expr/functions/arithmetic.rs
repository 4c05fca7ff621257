//! Numeric functions. A result that is not finite is null, and integer results are exact.

use super::{Definition, Function, Options, VARIADIC};
use crate::common::error::{Code, Result};
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::value::{MAX_SAFE_INTEGER, Value};

/// Defines a function by its operation on floats and its operation on integers.
macro_rules! define_exact {
    ($name:literal, $arity:expr, $on_floats:expr, $on_integers:expr) => {
        Definition::new($name, $arity, |evaluator, arguments| {
            Operation { on_floats: &$on_floats, on_integers: &$on_integers }
                .apply(evaluator, arguments)
        })
    };
}

pub(super) const FUNCTIONS: &[Definition] = &[
    define_exact!("add", 2..=VARIADIC, |a, b| a + b, i128::checked_add),
    define_exact!("sub", 2..=VARIADIC, |a, b| a - b, i128::checked_sub),
    define_exact!("mul", 2..=VARIADIC, |a, b| a * b, i128::checked_mul),
    define_exact!("div", 2..=VARIADIC, |a, b| a / b, |a, b| (a.checked_rem(b)? == 0)
        .then(|| a / b)),
    define_exact!("mod", 2..=2, |a, b| a % b, i128::checked_rem),
    define_exact!("pow", 2..=2, raise_to_power, |a, b| a.checked_pow(b.try_into().ok()?)),
    define_exact!("round", 2..=2, round_float, round_integer),
    define_exact!("neg", 1..=1, |a, _| -a, |a, _| a.checked_neg()),
    define_exact!("abs", 1..=1, |a, _| a.abs(), |a, _| a.checked_abs()),
    define_exact!("floor", 1..=1, |a, _| a.floor(), |a, _| Some(a)),
    define_exact!("ceil", 1..=1, |a, _| a.ceil(), |a, _| Some(a)),
    define_exact!("toNumber", 1..=1, |a, _| a, |a, _| Some(a)),
    Definition::new("sqrt", 1..=1, |evaluator, arguments| {
        map_numbers(evaluator, arguments, &f64::sqrt)
    }),
    Definition::new("log", 1..=1, |evaluator, arguments| {
        map_numbers(evaluator, arguments, &f64::ln)
    }),
    Definition::with_options("bin", 1..=1, create_bin),
];

/// A binary operation. A unary one receives its operand twice.
struct Operation<'a> {
    on_floats: &'a dyn Fn(f64, f64) -> f64,
    /// For integers that a float cannot represent. `None` falls back to `on_floats`.
    on_integers: &'a dyn Fn(i128, i128) -> Option<i128>,
}

impl Operation<'_> {
    /// Folds `operands` from the left.
    fn apply<'a>(&self, evaluator: &Evaluator<'a>, operands: &[Expr]) -> Column<'a> {
        let mut result = evaluator.column(&operands[0]);
        if operands.len() == 1 {
            let numbers = evaluator.coerce_to_numbers(&operands[0], &result);
            return self.combine(evaluator, [&result, &result], &numbers, &numbers);
        }
        for operand in &operands[1..] {
            let right = evaluator.column(operand);
            let a = evaluator.coerce_to_numbers(&operands[0], &result);
            let b = evaluator.coerce_to_numbers(operand, &right);
            result = self.combine(evaluator, [&result, &right], &a, &b);
        }
        result
    }

    /// `a` and `b` are the values of `columns` as floats.
    fn combine(
        &self,
        evaluator: &Evaluator,
        columns: [&Column; 2],
        a: &[f64],
        b: &[f64],
    ) -> Column<'static> {
        let results: Vec<_> =
            a.iter().zip(b).map(|(&a, &b)| finite_or_nan((self.on_floats)(a, b))).collect();
        let is_unsafe = |row: usize| {
            [a[row], b[row], results[row]].iter().any(|number| number.abs() > MAX_SAFE_INTEGER)
        };
        if !(0..results.len()).any(is_unsafe) {
            return Column::Numbers(results);
        }
        let get_result = |row: usize| {
            let compute = || {
                self.compute_exact(evaluator, columns.map(|column| column.get(row)), results[row])
            };
            is_unsafe(row).then(compute).flatten().unwrap_or(Value::number(results[row]))
        };
        (0..results.len()).map(get_result).collect()
    }

    /// The result, if it and both `operands` are integers. `rounded` is the float result.
    fn compute_exact(
        &self,
        evaluator: &Evaluator,
        operands: [Value; 2],
        rounded: f64,
    ) -> Option<Value<'static>> {
        let operands = [operands[0].to_number()?, operands[1].to_number()?];
        let integers = to_integer(&operands[0]).zip(to_integer(&operands[1]));
        if let Some(exact) = integers.and_then(|(a, b)| (self.on_integers)(a, b)) {
            return Value::parse_number(&exact.to_string()).map(Value::into_owned);
        }
        let overflows = integers.is_some() && rounded.abs() >= i128::MAX as f64;
        let loses_digits = |operand: &Value| {
            matches!(operand, Value::BigInt(_)) && (overflows || to_integer(operand).is_none())
        };
        operands.iter().any(loses_digits).then(|| {
            let message = "An integer in arithmetic has over 38 digits";
            evaluator.record_error(Code::LimitExceeded.with_message(message));
            Value::Null
        })
    }
}

/// A float beyond 2^53 does not count as an integer: it may have been rounded.
fn to_integer(number: &Value) -> Option<i128> {
    match number {
        Value::BigInt(digits) => digits.parse().ok(),
        Value::Number(number) if number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER => {
            Some((*number as i64).into())
        }
        _ => None,
    }
}

/// Applies `map` to each non-null number of the one argument.
pub(super) fn map_numbers(
    evaluator: &Evaluator,
    arguments: &[Expr],
    map: &dyn Fn(f64) -> f64,
) -> Column<'static> {
    let apply = |number: f64| if number.is_nan() { number } else { finite_or_nan(map(number)) };
    Column::Numbers(evaluator.numbers(&arguments[0]).into_iter().map(apply).collect())
}

/// `powf` alone returns 1 for a null base and the exponent 0.
fn raise_to_power(base: f64, exponent: f64) -> f64 {
    if (base + exponent).is_nan() { f64::NAN } else { base.powf(exponent) }
}

fn finite_or_nan(number: f64) -> f64 {
    if number.is_finite() { number } else { f64::NAN }
}

fn round_float(number: f64, decimals: f64) -> f64 {
    let scale = if decimals.is_nan() { decimals } else { 10_f64.powi(decimals as i32) };
    let (scaled, floor) = (number * scale, (number * scale).floor());
    (floor + f64::from(scaled - floor >= 0.5)) / scale
}

fn round_integer(integer: i128, decimals: i128) -> Option<i128> {
    let unit = 10_i128.checked_pow(decimals.min(0).unsigned_abs().try_into().ok()?)?;
    round_down(integer.checked_add(unit / 2)?, unit)
}

fn round_down(integer: i128, unit: i128) -> Option<i128> {
    integer.checked_sub(integer.checked_rem_euclid(unit)?)
}

fn create_bin(name: &str, options: Options) -> Result<Function> {
    let (find_bin, width) = (compile_bins(&options.get(0))?, to_integer(&options.get(0)));
    Ok(Function::new(name, move |evaluator, arguments| {
        Operation { on_floats: &|a, _| find_bin(a), on_integers: &|a, _| round_down(a, width?) }
            .apply(evaluator, arguments)
    }))
}

/// A bin includes its lower edge. The last explicit bin includes its upper edge too, as in NumPy.
fn compile_bins(bins: &Value) -> Result<Box<dyn Fn(f64) -> f64 + Send + Sync>> {
    if let Value::Number(width @ f64::MIN_POSITIVE..) = *bins {
        // Multiplying by an integer count of bins per unit keeps 0.3 out of the bin of 0.2.
        let per_unit = 1.0 / width;
        return Ok(Box::new(move |number| match per_unit.fract() {
            0.0 => (number * per_unit + 1e-9).floor() / per_unit,
            _ => (number / width).floor() * width,
        }));
    }
    let edges: Vec<f64> = bins.items().map(|edge| edge.as_number().unwrap_or(f64::NAN)).collect();
    if edges.len() < 2 || !edges.is_sorted_by(|a, b| a < b) {
        let message = format!("bin takes a positive width or ascending edges, not {bins}");
        return Err(Code::InvalidArgument.with_message(message));
    }
    Ok(Box::new(move |number| {
        let (last, lower) = edges.split_last().expect("there are at least two edges");
        let bin = lower.partition_point(|edge| *edge <= number).checked_sub(1);
        bin.filter(|_| number <= *last).map_or(f64::NAN, |bin| lower[bin])
    }))
}
