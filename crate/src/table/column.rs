//! A column: one value for each record of a partition.

use std::borrow::Cow;

use super::{HeapSize, StringLists};
use crate::value::Value;

/// Values in the representation that is fastest to process. It never changes their meaning.
#[derive(Clone, Debug)]
pub enum Column<'a> {
    /// NaN stands for a missing number.
    Numbers(Vec<f64>),
    Booleans(Vec<Option<bool>>),
    Values(Vec<Value<'a>>),
    Lists(Box<StringLists>),
    /// A value and its repeat count.
    Constant(Value<'a>, usize),
}

impl<'a> Column<'a> {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Booleans(booleans) => booleans.len(),
            Self::Values(values) => values.len(),
            Self::Lists(lists) => lists.len(),
            Self::Constant(_, length) => *length,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the representation alone shows that all values are numbers or missing.
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Numbers(_) | Self::Constant(Value::Number(_) | Value::Null, _))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Value<'_> {
        match self {
            Self::Numbers(numbers) => Value::number(numbers[index]),
            Self::Booleans(booleans) => booleans[index].map_or(Value::Null, Value::Bool),
            Self::Values(values) => values[index].borrowed(),
            Self::Lists(lists) => lists.value(index),
            Self::Constant(value, _) => value.borrowed(),
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn into_values(self) -> Vec<Value<'a>> {
        match self {
            Self::Values(values) => values,
            Self::Constant(value, length) => vec![value; length],
            other => other.iter().map(Value::into_owned).collect(),
        }
    }

    /// The values coerced to numbers, with NaN where that fails.
    pub fn to_numbers(&self) -> Cow<'_, [f64]> {
        let number = |value: &Value| value.as_number().unwrap_or(f64::NAN);
        match self {
            Self::Numbers(numbers) => numbers.into(),
            Self::Constant(value, length) => vec![number(value); *length].into(),
            _ => self.iter().map(|value| number(&value)).collect(),
        }
    }

    /// The values as booleans, with `None` for any other type.
    pub fn to_booleans(&self) -> Cow<'_, [Option<bool>]> {
        let boolean = |value| if let Value::Bool(boolean) = value { Some(boolean) } else { None };
        if let Self::Booleans(booleans) = self {
            booleans.into()
        } else {
            self.iter().map(boolean).collect()
        }
    }

    /// The values at `rows`.
    pub fn select(&self, rows: &[u32]) -> Self {
        match self {
            Self::Numbers(numbers) => Self::Numbers(gather(numbers, rows)),
            Self::Booleans(booleans) => Self::Booleans(gather(booleans, rows)),
            Self::Values(values) => Self::Values(gather(values, rows)),
            Self::Lists(lists) => lists.select(rows).into(),
            Self::Constant(value, _) => Self::Constant(value.clone(), rows.len()),
        }
    }

    /// Copies the text that the values borrow from their partition.
    pub fn into_owned(self) -> Column<'static> {
        match self {
            Self::Numbers(numbers) => Column::Numbers(numbers),
            Self::Booleans(booleans) => Column::Booleans(booleans),
            Self::Values(values) => values.into_iter().map(Value::into_owned).collect(),
            Self::Lists(lists) => Column::Lists(lists),
            Self::Constant(value, length) => Column::Constant(value.into_owned(), length),
        }
    }
}

/// The items at `rows`, which are ascending.
#[inline(never)]
pub fn gather<T: Clone>(items: &[T], rows: &[u32]) -> Vec<T> {
    if rows.len() == items.len() {
        return items.to_vec();
    }
    rows.iter().map(|&row| items[row as usize].clone()).collect()
}

impl From<StringLists> for Column<'_> {
    fn from(lists: StringLists) -> Self {
        Self::Lists(lists.into())
    }
}

impl<'a> FromIterator<Value<'a>> for Column<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        Self::Values(values.into_iter().collect())
    }
}

impl HeapSize for Column<'_> {
    fn heap_size(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.heap_size(),
            Self::Booleans(booleans) => booleans.heap_size(),
            Self::Values(values) => {
                values.heap_size()
                    + values.iter().flat_map(Value::as_str).map(str::len).sum::<usize>()
            }
            Self::Lists(lists) => lists.heap_size(),
            Self::Constant(..) => 0,
        }
    }
}
