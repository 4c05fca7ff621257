//! Comparisons.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use wide::f64x2;

use super::{Definition, Function, Options};
use crate::common::error::Result;
use crate::expr::{Evaluator, Expr};
use crate::table::Column;
use crate::value::{Value, ValueIndex};

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::new("lt", 2..=2, |evaluator, arguments| {
        compare(evaluator, arguments, [Less, Less])
    }),
    Definition::new("lte", 2..=2, |evaluator, arguments| {
        compare(evaluator, arguments, [Less, Equal])
    }),
    Definition::new("gt", 2..=2, |evaluator, arguments| {
        compare(evaluator, arguments, [Greater, Greater])
    }),
    Definition::new("gte", 2..=2, |evaluator, arguments| {
        compare(evaluator, arguments, [Greater, Equal])
    }),
    Definition::new("eq", 2..=2, |evaluator, arguments| test_equality(evaluator, arguments, true)),
    Definition::new("ne", 2..=2, |evaluator, arguments| test_equality(evaluator, arguments, false)),
    Definition::with_options("isIn", 1..=1, create_is_in).cached(),
];

fn test_equality(evaluator: &Evaluator, arguments: &[Expr], expected: bool) -> Column<'static> {
    let (a, b) = (evaluator.column(&arguments[0]), evaluator.column(&arguments[1]));
    Column::Booleans(if a.is_numeric() && b.is_numeric() {
        let test = |(a, b): (&f64, &f64)| Some((a == b || a.is_nan() && b.is_nan()) == expected);
        a.to_numbers().iter().zip(b.to_numbers().iter()).map(test).collect()
    } else {
        a.iter().zip(b.iter()).map(|(a, b)| Some(a.loosely_equals(&b) == expected)).collect()
    })
}

fn create_is_in(name: &str, options: Options) -> Result<Function> {
    let members = ValueIndex::new(options.get(0).items().map(Value::into_owned).collect());
    Ok(Function::new(name, move |evaluator, arguments| {
        let column = evaluator.column(&arguments[0]);
        Column::Booleans(column.iter().map(|value| Some(members.contains(&value))).collect())
    }))
}

/// Whether the ordering of each row's operands is one of `accepted`; null if either operand is
/// null or their types are not comparable.
fn compare(evaluator: &Evaluator, arguments: &[Expr], accepted: [Ordering; 2]) -> Column<'static> {
    const EXPECTED: &str = "values like those that it is compared with";
    let (a, b) = (evaluator.column(&arguments[0]), evaluator.column(&arguments[1]));
    if a.is_numeric() && b.is_numeric() {
        let flags = compare_numbers(&a.to_numbers(), &b, accepted);
        // No coercion can fail between two numeric columns, so there is nothing to count.
        if flags.iter().any(Option::is_some) {
            evaluator.mark_valid(&arguments[0], EXPECTED);
        }
        return Column::Booleans(flags);
    }
    let test_row =
        |row| compare_values(&a.get(row), &b.get(row)).map(|order| accepted.contains(&order));
    let flags: Vec<_> = (0..evaluator.len()).map(test_row).collect();
    let is_valid =
        |row: usize| flags[row].is_some() || !a.get(row).is_null() && b.get(row).is_null();
    evaluator.record_coercions(&arguments[0], EXPECTED, &a, &is_valid);
    Column::Booleans(flags)
}

/// Branchless, since the outcome is unpredictable. Unrolled to eight numbers, so that it is also
/// fast under V8's baseline compiler.
#[inline(never)]
fn compare_numbers(a: &[f64], b: &Column, accepted: [Ordering; 2]) -> Vec<Option<bool>> {
    // A constant is one block, which `index_mask` selects for every index.
    let (b, index_mask) = match b {
        Column::Constant(value, _) => (vec![value.as_number().unwrap_or(f64::NAN); 8].into(), 0),
        _ => (b.to_numbers(), usize::MAX),
    };
    let accepts = |order| Some(accepted.contains(&order));
    let outcomes = [None, accepts(Less), accepts(Greater), accepts(Equal)];
    let outcome = |at_most: usize, at_least: usize| outcomes[at_most % 2 + 2 * (at_least % 2)];
    let outcome_table: [_; 16] =
        std::array::from_fn(|bits| [outcome(bits, bits >> 2), outcome(bits >> 1, bits >> 3)]);

    let mut flags = vec![Some(false); a.len()];
    let ((blocks, rest), (a_blocks, a_rest)) = (flags.as_chunks_mut::<8>(), a.as_chunks::<8>());
    let b_blocks = b.as_chunks::<8>().0;
    for index in 0..blocks.len() {
        let (flags, a, b) = (&mut blocks[index], &a_blocks[index], &b_blocks[index & index_mask]);
        compare_pair::<0>(a, b, &outcome_table, flags);
        compare_pair::<2>(a, b, &outcome_table, flags);
        compare_pair::<4>(a, b, &outcome_table, flags);
        compare_pair::<6>(a, b, &outcome_table, flags);
    }
    for ((result, a), b) in rest.iter_mut().zip(a_rest).zip(&b[(8 * blocks.len()) & index_mask..]) {
        *result = outcome((a <= b).into(), (a >= b).into());
    }
    flags
}

/// `outcome_table` has the flags for two bits of `a <= b` and, above them, two of `a >= b`.
#[inline(always)]
fn compare_pair<const OFFSET: usize>(
    a: &[f64; 8],
    b: &[f64; 8],
    outcome_table: &[[Option<bool>; 2]; 16],
    flags: &mut [Option<bool>; 8],
) {
    let (a, b) = (f64x2::from([a[OFFSET], a[OFFSET + 1]]), f64x2::from([b[OFFSET], b[OFFSET + 1]]));
    let bits = a.simd_le(b).to_bitmask() | a.simd_ge(b).to_bitmask() << 2;
    *flags[OFFSET..].first_chunk_mut().unwrap() = outcome_table[bits as usize % 16];
}

fn compare_values(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Null, _) | (_, Value::Null) => None,
        (Value::Number(_), Value::BigInt(_)) | (Value::BigInt(_), Value::Number(_)) => {
            Some(a.cmp(b))
        }
        _ if std::mem::discriminant(a) == std::mem::discriminant(b) => Some(a.cmp(b)),
        _ => Some(a.to_number()?.cmp(&b.to_number()?)),
    }
}
