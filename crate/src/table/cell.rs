//! The span of one value in a table's text, and the type that it is parsed as.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::value::{Value, numeral, parse_small_integer};

/// How a cell's text is parsed. Text that does not match its type stays text, so nothing is lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CellType {
    /// Text, even when empty.
    Text,
    /// A validated JSON value.
    Json,
    /// Text, or null when empty. The types below are null when empty too.
    NullableText,
    /// A number with a decimal point: `1,234.5`.
    Number,
    /// A number with a decimal comma: `1.234,5`.
    CommaNumber,
    /// A number with either decimal separator, in a column that has shown both or neither.
    EitherNumber,
    Boolean,
}

const CELL_TYPES: [CellType; 7] = [
    CellType::Text,
    CellType::Json,
    CellType::NullableText,
    CellType::Number,
    CellType::CommaNumber,
    CellType::EitherNumber,
    CellType::Boolean,
];
const TYPE_BITS: u32 = 3;

impl CellType {
    /// The value of `text` in a cell of this type.
    #[inline]
    pub fn parse(self, text: &str) -> Value<'_> {
        let typed = match self {
            Self::Text => None,
            Self::Json => Some(Value::from_json(text)),
            _ if text.is_empty() => Some(Value::Null),
            Self::NullableText => None,
            Self::Number => numeral::parse_with_point(text.trim_ascii()),
            Self::CommaNumber => numeral::parse_with_comma(text.trim_ascii()),
            Self::EitherNumber => numeral::parse_with_either(text.trim_ascii()),
            Self::Boolean if text.eq_ignore_ascii_case("true") => Some(Value::Bool(true)),
            Self::Boolean => text.eq_ignore_ascii_case("false").then_some(Value::Bool(false)),
        };
        typed.unwrap_or_else(|| text.into())
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number | Self::CommaNumber | Self::EitherNumber)
    }
}

/// A span of a table's text with its [`CellType`], in eight bytes.
#[derive(Clone, Copy)]
pub struct Cell {
    start: u32,
    length_and_type: u32,
}

impl Cell {
    pub const NULL: Self = Self { start: 0, length_and_type: CellType::NullableText as u32 };

    /// Reading the cell panics if `span` splits a character of the finished table.
    #[inline]
    pub fn new(span: Range<usize>, cell_type: CellType) -> Self {
        let length = (span.end - span.start) as u32;
        Self { start: span.start as u32, length_and_type: length << TYPE_BITS | cell_type as u32 }
    }

    #[inline(always)]
    pub fn span(self) -> Range<usize> {
        let start = self.start as usize;
        start..start + (self.length_and_type >> TYPE_BITS) as usize
    }

    #[inline(always)]
    pub fn cell_type(self) -> CellType {
        CELL_TYPES[(self.length_and_type & ((1 << TYPE_BITS) - 1)) as usize]
    }

    /// The cell's value, if it is a small integer.
    #[inline(always)]
    pub(super) fn parse_small_integer(self, text: &str) -> Option<f64> {
        match self.cell_type() {
            CellType::Text | CellType::NullableText | CellType::Boolean => None,
            _ => parse_small_integer(&text.as_bytes()[self.span()]),
        }
    }

    #[inline]
    pub(super) fn parse_value(self, text: &str) -> Value<'_> {
        self.cell_type().parse(&text[self.span()])
    }
}
