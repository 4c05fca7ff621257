//! The table that a parser fills, one record at a time.

use std::ops::Range;

use foldhash::HashMap;

use super::buffer::Utf8Buffer;
use super::{
    Cell, CellType, PartitionCache, ProblemKind, ProblemLog, Row, SCALAR_SHAPE, Shape, Table,
};
use crate::common::limits;
use crate::common::memory_pool::MemoryReservation;
use crate::common::simd;
use crate::value::Value;

/// Terminates each name in a shape key. UTF-8 never contains it.
const NAME_TERMINATOR: u8 = 0xff;
/// One for each bit of a mask in `TableBuilder::shadowed_constants`.
const MAX_CONSTANT_COUNT: usize = 64;

/// Builds a [`Table`]: push a record's cells, then end the record or reject it.
pub struct TableBuilder {
    pub text: Utf8Buffer,
    /// The zero-based line that the parser is on. The parser updates it.
    pub line: u32,
    pub problems: ProblemLog,
    cells: Vec<Cell>,
    rows: Vec<Row>,
    /// The index in `cells` at which the pending record starts.
    pending_start: usize,
    shapes: Vec<Shape>,
    shape_ids: HashMap<Vec<u8>, u32>,
    /// The shape that was interned last, and its key in `shape_ids`.
    last_shape: u32,
    last_shape_key: Vec<u8>,
    /// Fields that every object gains. Their values follow `text` in the finished table.
    constants: Vec<(Box<str>, Cell)>,
    constant_text: String,
    /// For each shape, a bit for each constant whose name it has as a stored field.
    shadowed_constants: Vec<u64>,
}

impl TableBuilder {
    /// Invalid UTF-8 in `bytes` becomes U+FFFD and is logged.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self::with_line_endings(bytes, false)
    }

    /// Like [`TableBuilder::new`]. With `allows_cr`, a CR without an LF ends a line too.
    pub fn with_line_endings(bytes: Vec<u8>, allows_cr: bool) -> Self {
        let mut problems = ProblemLog::default();
        let text = Utf8Buffer::from_bytes(bytes)
            .unwrap_or_else(|bytes| replace_invalid_bytes(&bytes, allows_cr, &mut problems));
        Self {
            text,
            line: 0,
            problems,
            cells: Vec::new(),
            rows: Vec::new(),
            pending_start: 0,
            shapes: vec![Shape::default()],
            shape_ids: HashMap::default(),
            last_shape: SCALAR_SHAPE,
            last_shape_key: Vec::new(),
            constants: Vec::new(),
            constant_text: String::new(),
            shadowed_constants: vec![0],
        }
    }

    /// Replaces the text with a translation of it. Call it before the first record.
    pub fn replace_text(&mut self, bytes: Vec<u8>) {
        let old_length = self.text.len();
        self.text = Utf8Buffer::from_bytes(bytes)
            .unwrap_or_else(|bytes| replace_invalid_bytes(&bytes, false, &mut self.problems));
        for (_, cell) in &mut self.constants {
            let start = cell.span().start - old_length + self.text.len();
            *cell = Cell::new(start..start + cell.span().len(), cell.cell_type());
        }
    }

    /// Adds the field `name` to each later object that lacks it. A new `name` must be set before
    /// the first shape is interned; its value can change at any time.
    pub fn set_constant(&mut self, name: &str, value: &str, cell_type: CellType) {
        let start = self.text.len() + self.constant_text.len();
        let cell = Cell::new(start..start + value.len(), cell_type);
        self.constant_text.push_str(value);
        match self.constants.iter().position(|(other, _)| **other == *name) {
            Some(index) => self.constants[index].1 = cell,
            None if self.constants.len() < MAX_CONSTANT_COUNT => {
                self.constants.push((name.into(), cell));
            }
            None => {}
        }
    }

    /// Adds a cell to the pending record.
    #[inline]
    pub fn push_cell(&mut self, span: Range<usize>, cell_type: CellType) {
        self.cells.push(Cell::new(span, cell_type));
    }

    /// The cells of the pending record.
    #[inline]
    pub fn pending(&self) -> &[Cell] {
        &self.cells[self.pending_start..]
    }

    #[inline]
    pub fn pending_mut(&mut self) -> &mut [Cell] {
        &mut self.cells[self.pending_start..]
    }

    /// The bytes of each cell of the pending record.
    #[inline]
    pub fn pending_texts(&self) -> impl Iterator<Item = &[u8]> {
        self.pending().iter().map(|cell| &self.text[cell.span()])
    }

    /// Drops all but the first `count` cells of the pending record.
    pub fn truncate_pending(&mut self, count: usize) {
        self.cells.truncate(self.pending_start + count);
    }

    /// The id of the shape with these field names.
    pub fn intern_shape<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> u32 {
        self.last_shape_key.clear();
        for name in names {
            self.last_shape_key.extend_from_slice(name.as_bytes());
            self.last_shape_key.push(NAME_TERMINATOR);
        }
        self.intern_last_shape_key()
    }

    /// The id of the shape whose field names are at `spans` of the text.
    pub fn intern_shape_from_spans(&mut self, spans: &[Range<usize>]) -> u32 {
        if self.last_shape != SCALAR_SHAPE && self.matches_last_shape(spans) {
            return self.last_shape;
        }
        self.last_shape_key.clear();
        for span in spans {
            self.last_shape_key.extend_from_slice(&self.text[span.clone()]);
            self.last_shape_key.push(NAME_TERMINATOR);
        }
        self.intern_last_shape_key()
    }

    fn matches_last_shape(&self, spans: &[Range<usize>]) -> bool {
        let mut start = 0;
        for span in spans {
            let end = start + span.len();
            if self.last_shape_key.get(end) != Some(&NAME_TERMINATOR)
                || !simd::bytes_equal(&self.last_shape_key[start..end], &self.text[span.clone()])
            {
                return false;
            }
            start = end + 1;
        }
        start == self.last_shape_key.len()
    }

    fn intern_last_shape_key(&mut self) -> u32 {
        self.last_shape = self.shape_ids.get(&self.last_shape_key).copied().unwrap_or_else(|| {
            let names = self.last_shape_key.split_inclusive(|&byte| byte == NAME_TERMINATOR);
            let mut names: Vec<Box<str>> =
                names.map(|name| String::from_utf8_lossy(&name[..name.len() - 1]).into()).collect();
            let mut shadowed = 0;
            for (index, (name, _)) in self.constants.iter().enumerate() {
                if names.contains(name) { shadowed |= 1 << index } else { names.push(name.clone()) }
            }
            let id = self.shapes.len() as u32;
            self.shapes.push(names.into());
            self.shadowed_constants.push(shadowed);
            self.shape_ids.insert(self.last_shape_key.clone(), id);
            id
        });
        self.last_shape
    }

    /// Ends an object that started on `line` and has a cell for each stored field of `shape`.
    #[inline]
    pub fn end_object(&mut self, shape: u32, line: u32) {
        if self.pending().len() > limits::MAX_FIELD_COUNT {
            return self.reject_record(ProblemKind::TooManyFields, line, 0..0);
        }
        for (index, (_, cell)) in self.constants.iter().enumerate() {
            if self.shadowed_constants[shape as usize] >> index & 1 == 0 {
                self.cells.push(*cell);
            }
        }
        self.end_row(shape, line);
    }

    /// Ends a record that is not an object: its one cell is the record.
    #[inline]
    pub fn end_scalar(&mut self, line: u32) {
        self.end_row(SCALAR_SHAPE, line);
    }

    #[inline]
    fn end_row(&mut self, shape: u32, line: u32) {
        self.rows.push(Row { first_cell: self.pending_start as u32, shape, line });
        self.pending_start = self.cells.len();
    }

    /// Reserves capacity for `record_count` records of one cell.
    pub fn reserve(&mut self, record_count: usize) {
        self.cells.reserve_exact(record_count);
        self.rows.reserve_exact(record_count);
    }

    /// Appends `value` to the text, for a table that is computed, not parsed, and has no constants.
    pub fn write_value(&mut self, value: &Value) -> Cell {
        let start = self.text.len();
        match value {
            Value::Text(text) | Value::List(text) | Value::Object(text) => {
                self.text.0.push_str(text);
            }
            scalar => self.text.0.push_str(&scalar.to_string()),
        }
        let cell_type = if let Value::Text(_) = value { CellType::Text } else { CellType::Json };
        Cell::new(start..self.text.len(), cell_type)
    }

    /// Adds an object whose `cells` come from [`TableBuilder::write_value`].
    pub fn add_object(&mut self, shape: u32, cells: impl IntoIterator<Item = Cell>, line: u32) {
        self.cells.extend(cells);
        self.end_row(shape, line);
    }

    /// Adds a record that is not an object for each of `spans`.
    pub fn add_scalars(&mut self, spans: &[Range<usize>], cell_type: CellType, line: u32) {
        let cells = self.cells.len() as u32..(self.cells.len() + spans.len()) as u32;
        self.rows.extend(cells.map(|first_cell| Row { first_cell, shape: SCALAR_SHAPE, line }));
        self.cells.extend(spans.iter().map(|span| Cell::new(span.clone(), cell_type)));
        self.pending_start = self.cells.len();
    }

    /// Logs a problem with the text at `span`, which starts on `line`.
    pub fn log_problem(&mut self, kind: ProblemKind, line: u32, span: Range<usize>) {
        self.problems.add(kind, line, &self.text[span]);
    }

    /// Drops the pending record, logs why, and counts it as rejected.
    pub fn reject_record(&mut self, kind: ProblemKind, line: u32, span: Range<usize>) {
        self.truncate_pending(0);
        self.problems.add_rejected(kind, line, &self.text[span]);
    }

    /// The finished table, whose memory is added to `reservation`.
    pub fn finish(mut self, reservation: MemoryReservation) -> Table {
        let mut text = self.text.0;
        text.reserve_exact(self.constant_text.len());
        text.push_str(&self.constant_text);
        self.cells.shrink_to_fit();
        self.rows.shrink_to_fit();
        let names = self.shapes.iter().flatten().map(|name| name.len() + 3 * size_of_val(name));
        let index_bytes =
            size_of_val(&*self.cells) + size_of_val(&*self.rows) + names.sum::<usize>();
        reservation.grow(text.capacity() + index_bytes);
        Table {
            text,
            cells: self.cells,
            rows: self.rows,
            shapes: self.shapes,
            line_count: self.line,
            problems: self.problems,
            cache: PartitionCache::new(reservation),
        }
    }
}

#[cold]
fn replace_invalid_bytes(bytes: &[u8], allows_cr: bool, problems: &mut ProblemLog) -> Utf8Buffer {
    let mut text = String::with_capacity(bytes.len());
    let ends_line = |byte, next| byte == b'\n' || allows_cr && byte == b'\r' && next != b'\n';
    for (line_index, line) in bytes.chunk_by(|&byte, &next| !ends_line(byte, next)).enumerate() {
        let repaired = String::from_utf8_lossy(line);
        if repaired.as_bytes() != line {
            // One problem for each word, not each line: a line of JSON can span partitions.
            let words = line.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
            for word in words.filter(|word| str::from_utf8(word).is_err()) {
                problems.add(ProblemKind::InvalidBytes, line_index as u32, word);
            }
        }
        text.push_str(&repaired);
    }
    Utf8Buffer(text)
}
