//! Inferring column types in formats that store only text.
//!
//! A type must not change which cells are equal. A column stays text if parsing would merge `2.1`
//! and `2.10`, and an id is never a number in one file and text in another.

use serde::{Deserialize, Serialize};
use wide::u8x16;

use super::Vocabulary;
use crate::table::{CellType, Field};
use crate::value::{Value, is_blank};

/// A column with more distinct fractions holds measurements, not keys.
const MAX_DISTINCT_FRACTIONS: usize = 200;
/// No number is longer, so longer cells are skipped without reading them.
const MAX_NUMBER_BYTES: usize = 32;
/// Words in the name of a column whose values are labels, though they may look like numbers.
const IDENTIFIER_WORDS: [&str; 12] = [
    "id", "version", "ver", "build", "release", "sku", "code", "zip", "phone", "isbn", "ean", "upc",
];
/// Words in the name of a column in which `2.5` and `2.50` are the same value.
const QUANTITY_WORDS: [&str; 10] =
    ["price", "amount", "cost", "total", "weight", "rating", "score", "preis", "prix", "precio"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct ColumnSpec {
    pub name: String,
    pub cell_type: CellType,
}

/// How the numbers in a column are written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct ColumnStatistics {
    /// Numbers that show the decimal separator: `1.5` and `1,234,567`; `1,5` and `1.234,5`.
    point_count: u64,
    comma_count: u64,
    /// `1.200` and `1,200`, whose separator may be for decimals or for thousands.
    ambiguous_point_count: u64,
    ambiguous_comma_count: u64,
    /// The numbers with a fraction or an exponent, as written: sorted, distinct, and at most one
    /// more than [`MAX_DISTINCT_FRACTIONS`].
    fractions: Vec<String>,
    /// Whether some number is in a text cell, in a number cell, and in a JSON number.
    has_text_cell: bool,
    has_number_cell: bool,
    has_json_number: bool,
}

impl ColumnSpec {
    /// Infers the type of the column `name` from its first `cells`. `prefers_comma` says that the
    /// file's dialect is one that writes decimal commas.
    pub fn infer(
        name: String,
        cells: &[&str],
        prefers_comma: bool,
        vocabulary: &Vocabulary,
    ) -> Self {
        let mut statistics = ColumnStatistics::default();
        let (mut value_count, mut number_count, mut boolean_count) = (0, 0, 0);
        let mut is_zero_padded = false;
        for cell in cells.iter().map(|cell| cell.trim()).filter(|cell| !is_blank(cell)) {
            let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
            value_count += 1;
            number_count += usize::from(statistics.add_number(cell.as_bytes()));
            boolean_count += usize::from(matches!(CellType::Boolean.parse(cell), Value::Bool(_)));
            is_zero_padded |=
                matches!(digits, [b'0', _, ..]) && digits.iter().all(u8::is_ascii_digit);
        }
        let is_text = 2 * number_count < value_count
            || (number_count < value_count || value_count == 0) && (vocabulary.is_text_name)(&name);
        let cell_type = if 2 * boolean_count > value_count {
            CellType::Boolean
        } else if is_zero_padded || is_text || statistics.must_stay_text(&name, vocabulary) {
            CellType::NullableText
        } else {
            statistics.choose_number_type(&name, prefers_comma, vocabulary)
        };
        Self { name, cell_type }
    }

    /// Corrects the type from the statistics of the column in its `own` file and the `total` of
    /// all files. The type changes only if that changes a value.
    pub fn refine(
        &mut self,
        own: &ColumnStatistics,
        total: &ColumnStatistics,
        prefers_comma: bool,
        vocabulary: &Vocabulary,
    ) {
        let number_type = || own.choose_number_type(&self.name, prefers_comma, vocabulary);
        // The type of a JSON number is not inferred, so other files must follow it.
        let prefers_numbers = || total.has_json_number || is_quantity_name(&self.name, vocabulary);
        let has_separators = own.ambiguous_point_count + own.ambiguous_comma_count > 0
            || own.comma_count > 0 && self.cell_type == CellType::Number;
        self.cell_type = match self.cell_type {
            CellType::Boolean => return,
            _ if !own.has_text_cell && !own.has_number_cell => return,
            _ if total.must_stay_text(&self.name, vocabulary) => CellType::NullableText,
            CellType::NullableText => {
                if !(total.has_number_cell || total.has_json_number) || !prefers_numbers() {
                    return;
                }
                number_type()
            }
            _ if total.has_text_cell && !prefers_numbers() => CellType::NullableText,
            _ if has_separators => number_type(),
            _ => return,
        };
    }
}

impl ColumnStatistics {
    /// Scans the first `row_count` cells of `field`.
    #[inline(never)]
    pub fn compute(field: &Field, row_count: usize) -> Self {
        let mut statistics = Self::default();
        // A bit for each cell type that holds a number.
        let mut cell_types = 0_u8;
        for row in 0..row_count as u32 {
            if let Some((cell, text)) = field.get_raw(row)
                && let length @ 1..=MAX_NUMBER_BYTES = cell.span().len()
                && (count_leading_digits(text) >= length || statistics.add_number(&text[..length]))
            {
                cell_types |= 1 << cell.cell_type() as u8;
            }
        }
        let has_any =
            |types: &[CellType]| types.iter().any(|&one| cell_types >> one as u8 & 1 != 0);
        statistics.has_text_cell = has_any(&[CellType::Text, CellType::NullableText]);
        statistics.has_number_cell =
            has_any(&[CellType::Number, CellType::CommaNumber, CellType::EitherNumber]);
        statistics.has_json_number = has_any(&[CellType::Json]);
        statistics
    }

    pub fn merge(&mut self, other: &Self) {
        self.point_count += other.point_count;
        self.comma_count += other.comma_count;
        self.ambiguous_point_count += other.ambiguous_point_count;
        self.ambiguous_comma_count += other.ambiguous_comma_count;
        other.fractions.iter().for_each(|fraction| self.add_fraction(fraction));
        self.has_text_cell |= other.has_text_cell;
        self.has_number_cell |= other.has_number_cell;
        self.has_json_number |= other.has_json_number;
    }

    /// Counts `cell` if it is a number under any decimal separator, and returns whether it is.
    #[inline(never)]
    fn add_number(&mut self, cell: &[u8]) -> bool {
        let cell = cell.trim_ascii();
        if !matches!(cell.first(), Some(b'+'..=b'.' | b'0'..=b'9')) {
            return false;
        }
        if cell.iter().all(u8::is_ascii_digit) {
            return true;
        }
        let Ok(text) = str::from_utf8(cell) else { return false };
        let is_number = |cell_type: CellType| !matches!(cell_type.parse(text), Value::Text(_));
        let count_of = |separator| cell.iter().filter(|&&byte| byte == separator).count();
        let (points, commas) = (count_of(b'.'), count_of(b','));
        let uses_point = is_number(CellType::Number);
        if !uses_point && (commas == 0 || !is_number(CellType::CommaNumber)) {
            return false;
        }
        match cell {
            _ if !uses_point => self.comma_count += 1,
            [.., b'0'..=b'9', b',', _, _, _] if points + commas == 1 => {
                self.ambiguous_comma_count += 1
            }
            [.., b'0'..=b'9', b'.', _, _, _] if points + commas == 1 => {
                self.ambiguous_point_count += 1
            }
            _ => self.point_count += u64::from(points + commas > 0),
        }
        // pandas writes `.0` after the integers of a column that has a missing value.
        let integer = cell.strip_suffix(b".0").unwrap_or(cell);
        if commas == 0 && !integer[1..].iter().all(u8::is_ascii_digit) {
            self.add_fraction(text);
        }
        true
    }

    fn add_fraction(&mut self, text: &str) {
        if self.fractions.len() <= MAX_DISTINCT_FRACTIONS
            && let Err(index) = self.fractions.binary_search_by(|other| other.as_str().cmp(text))
        {
            self.fractions.insert(index, text.into());
        }
    }

    /// Whether parsing the cells as numbers could merge different keys.
    fn must_stay_text(&self, name: &str, vocabulary: &Vocabulary) -> bool {
        // Texts that differ only in trailing zeros are adjacent in sorted order.
        let are_equal = |pair: &[String]| {
            pair[1].trim_end_matches('0') == pair[0].trim_end_matches('0')
                && !pair[0].contains(['e', 'E'])
        };
        let has_collision = self.fractions.len() <= MAX_DISTINCT_FRACTIONS
            && self.fractions.windows(2).any(are_equal);
        !self.fractions.is_empty()
            && (has_collision || has_word(name, &IDENTIFIER_WORDS))
            && !is_quantity_name(name, vocabulary)
    }

    fn choose_number_type(
        &self,
        name: &str,
        prefers_comma: bool,
        vocabulary: &Vocabulary,
    ) -> CellType {
        let Self { point_count, ambiguous_point_count, ambiguous_comma_count, .. } = *self;
        let is_count = (vocabulary.is_count_name)(name);
        let prefers_comma = prefers_comma && !is_count;
        // One `1,2` among many `1,200` is a typo, not a decimal comma.
        let comma_count = match self.comma_count {
            count if prefers_comma && point_count == 0 => count + ambiguous_comma_count,
            count if 10 * count >= ambiguous_comma_count => count,
            _ => 0,
        };
        let has_thousands_points = match is_count {
            true => ambiguous_point_count > ambiguous_comma_count,
            false => comma_count > 0 && 10 * comma_count >= ambiguous_point_count,
        };
        if has_thousands_points && point_count == 0 {
            CellType::CommaNumber
        } else if comma_count > 0 || prefers_comma && point_count + ambiguous_point_count == 0 {
            CellType::EitherNumber
        } else {
            CellType::Number
        }
    }
}

/// Up to 16; 0 near the end of `text`. This is the fast path for integer cells.
#[inline(always)]
fn count_leading_digits(text: &[u8]) -> usize {
    text.first_chunk::<16>().map_or(0, |block| {
        let digits = (u8x16::from(*block) - u8x16::splat(b'0')).simd_lt(u8x16::splat(10));
        digits.to_bitmask().trailing_ones() as usize
    })
}

fn is_quantity_name(name: &str, vocabulary: &Vocabulary) -> bool {
    has_word(name, &QUANTITY_WORDS)
        || (vocabulary.is_score_name)(name)
        || (vocabulary.is_count_name)(name)
}

/// Whether `name`, in snake case, camel case or words, contains one of the lowercase `words`.
fn has_word(name: &str, words: &[&str]) -> bool {
    let is_same_word = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic()
            && (b.is_ascii_lowercase() || a.is_ascii_uppercase() && b.is_ascii_uppercase())
    };
    let mut parts = name.as_bytes().chunk_by(is_same_word);
    parts.any(|part| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(part)))
}
