//! A few megabytes of whole records: their text, and the span of each field in it.

mod buffer;
mod builder;
mod cell;
mod column;
mod frequencies;
mod partition_cache;
mod problem_log;
mod string_lists;

pub use buffer::Utf8Buffer;
pub use builder::TableBuilder;
pub use cell::{Cell, CellType};
pub use column::{Column, gather};
pub use frequencies::count_frequencies;
pub use partition_cache::{HeapSize, PartitionCache};
pub use problem_log::{ProblemKind, ProblemLog, ProblemSample, make_excerpt};
pub use string_lists::StringLists;

use std::sync::Arc;

use crate::common::cache_key::CacheKey;
use crate::common::prefetch::prefetch;
use crate::value::Value;

/// Indexed records. Values are parsed on demand, so unused fields cost nothing.
pub struct Table {
    text: String,
    cells: Vec<Cell>,
    rows: Vec<Row>,
    shapes: Vec<Shape>,
    /// The number of line endings in the text.
    pub line_count: u32,
    /// The problems that the parser found.
    pub problems: ProblemLog,
    /// Results that plans have derived from the records.
    pub cache: PartitionCache,
}

#[derive(Clone, Copy)]
struct Row {
    first_cell: u32,
    shape: u32,
    line: u32,
}

/// The field names of a row's cells, in order. Rows with the same names share one, so a
/// record stores no cells for the fields that it lacks.
type Shape = Box<[Box<str>]>;

/// The shape of a record that is not an object: its one cell is the record.
const SCALAR_SHAPE: u32 = 0;

impl Table {
    /// The number of records.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The line on which a record starts, zero-based within the table.
    pub fn line(&self, row: u32) -> u32 {
        self.rows[row as usize].line
    }

    /// Every field name, in order of appearance; once for each shape of record that has it.
    pub fn field_names(&self) -> impl Iterator<Item = &str> {
        self.shapes.iter().flatten().map(AsRef::as_ref)
    }

    /// The field names of each shape of record.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Which of the [`Table::shapes`] a record has.
    pub fn shape_index(&self, row: u32) -> usize {
        self.rows[row as usize].shape as usize
    }

    /// The field called `name`, if any record has it.
    pub fn field(&self, name: &str) -> Option<Field<'_>> {
        let position = |shape: &Shape| shape.iter().rposition(|other| **other == *name);
        let positions: Vec<_> = self.shapes.iter().map(position).collect();
        positions.iter().any(Option::is_some).then_some(Field { table: self, positions })
    }

    /// The values of the field called `name`, cached for later queries, if it holds only numbers.
    pub fn numeric_column(&self, name: &str) -> Arc<Option<Column<'static>>> {
        let compute = || self.field(name)?.parse_numbers().map(Column::Numbers);
        self.cache.get_or_compute(CacheKey::new(name), compute)
    }

    /// The record itself, if it is not an object.
    pub fn scalar(&self, row: u32) -> Option<Value<'_>> {
        let row = self.rows[row as usize];
        (row.shape == SCALAR_SHAPE)
            .then(|| self.cells[row.first_cell as usize].parse_value(&self.text))
    }

    /// A record's fields; none if it is not an object.
    pub fn entries(&self, row: u32) -> impl Iterator<Item = (&str, Value<'_>)> {
        let row = self.rows[row as usize];
        let names = self.shapes[row.shape as usize].iter().map(AsRef::as_ref);
        names.zip(
            self.cells[row.first_cell as usize..].iter().map(|cell| cell.parse_value(&self.text)),
        )
    }

    /// A whole record.
    pub fn record(&self, row: u32) -> Value<'_> {
        self.scalar(row).unwrap_or_else(|| Value::object(self.entries(row)))
    }
}

/// One field of a table's records.
pub struct Field<'a> {
    table: &'a Table,
    /// Which of a row's cells holds the field, by shape.
    positions: Vec<Option<usize>>,
}

impl<'a> Field<'a> {
    /// The field's value in one record; null where the record lacks it.
    #[inline]
    pub fn get(&self, row: u32) -> Value<'a> {
        self.cell(row).map_or(Value::Null, |cell| cell.parse_value(&self.table.text))
    }

    /// The field's cell in one record, and the table's text from the start of that cell.
    #[inline(always)]
    pub fn get_raw(&self, row: u32) -> Option<(Cell, &'a [u8])> {
        let cell = self.cell(row)?;
        Some((cell, self.table.text.as_bytes().get(cell.span().start..)?))
    }

    #[inline(always)]
    fn cell(&self, row: u32) -> Option<Cell> {
        let row = self.table.rows[row as usize];
        Some(self.table.cells[row.first_cell as usize + self.positions[row.shape as usize]?])
    }

    /// Every record's value, with NaN for null, if the field holds nothing but numbers.
    fn parse_numbers(&self) -> Option<Vec<f64>> {
        const BATCH_SIZE: usize = 128;
        let (text, length) = (&self.table.text[..], self.table.len());
        let (mut numbers, mut cells) = (Vec::with_capacity(length), [Cell::NULL; BATCH_SIZE]);
        while numbers.len() < length {
            let cells = &mut cells[..BATCH_SIZE.min(length - numbers.len())];
            for (row, cell) in (numbers.len() as u32..).zip(&mut *cells) {
                *cell = self.cell(row).unwrap_or(Cell::NULL);
            }
            prefetch(cells.iter().map(|cell| &text.as_bytes()[cell.span()]));
            for cell in cells {
                numbers.push(cell.parse_small_integer(text).or_else(
                    || match cell.parse_value(text) {
                        Value::Number(number) => Some(number),
                        other => other.is_null().then_some(f64::NAN),
                    },
                )?);
            }
        }
        Some(numbers)
    }
}

/// A table's memory is already in its own reservation.
impl HeapSize for Table {
    fn heap_size(&self) -> usize {
        0
    }
}
