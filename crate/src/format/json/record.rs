//! Parsing one JSON value as a record.

use std::ops::Range;

use crate::table::{Cell, CellType, TableBuilder, Utf8Buffer};
use crate::value::syntax::{self, SyntaxError, expect, skip_whitespace};

/// Parses one record after another, reusing its vectors.
#[derive(Default)]
pub(super) struct RecordParser {
    keys: Vec<Range<usize>>,
    /// Which keys and cells hold escapes. They are unescaped only once the record is valid.
    escaped_keys: Vec<usize>,
    escaped_cells: Vec<usize>,
    is_object: bool,
}

impl RecordParser {
    /// Validates the value at `start` and pushes its cells. Returns the offset after it.
    pub fn parse(&mut self, table: &mut TableBuilder, start: usize) -> Result<usize, SyntaxError> {
        self.keys.clear();
        self.escaped_keys.clear();
        self.escaped_cells.clear();
        self.is_object = table.text.get(start) == Some(&b'{');
        if !self.is_object {
            return self.parse_value(table, start);
        }
        let mut offset = skip_whitespace(&table.text, start + 1);
        if table.text.get(offset) == Some(&b'}') {
            return Ok(offset + 1);
        }
        loop {
            let json = &table.text;
            let (end, has_escapes) = syntax::find_string_end(json, offset)?;
            if has_escapes {
                self.escaped_keys.push(self.keys.len());
            }
            self.keys.push(offset + 1..end - 1);
            offset = skip_whitespace(json, expect(json, skip_whitespace(json, end), b':')?);
            offset = self.parse_value(table, offset)?;
            let json = &table.text;
            offset = skip_whitespace(json, offset);
            if json.get(offset) == Some(&b'}') {
                return Ok(offset + 1);
            }
            offset = skip_whitespace(json, expect(json, offset, b',')?);
        }
    }

    #[inline]
    fn parse_value(
        &mut self,
        table: &mut TableBuilder,
        start: usize,
    ) -> Result<usize, SyntaxError> {
        if table.text.get(start) != Some(&b'"') {
            let end = syntax::find_value_end(&table.text, start)?;
            table.push_cell(start..end, CellType::Json);
            return Ok(end);
        }
        let (end, has_escapes) = syntax::find_string_end(&table.text, start)?;
        if has_escapes {
            self.escaped_cells.push(table.pending().len());
        }
        table.push_cell(start + 1..end - 1, CellType::Text);
        Ok(end)
    }

    /// Adds the record just parsed, which started on `line`.
    pub fn commit(&mut self, table: &mut TableBuilder, line: u32) {
        self.unescape_record(table);
        if self.is_object {
            let shape = table.intern_shape_from_spans(&self.keys);
            table.end_object(shape, line);
        } else {
            table.end_scalar(line);
        }
    }

    /// Adds the record just parsed with its id, which is at `key`, as the field `key`.
    /// A record that is not an object goes into the field `value`.
    pub fn commit_with_key(&mut self, table: &mut TableBuilder, key: Range<usize>, line: u32) {
        self.unescape_record(table);
        let key = unescape(&mut table.text, key);
        table.push_cell(key, CellType::Text);
        table.pending_mut().rotate_right(1);
        let name = |key: &Range<usize>| String::from_utf8_lossy(&table.text[key.clone()]).into();
        let names: Vec<String> = self.keys.iter().map(name).collect();
        let stored_names =
            names.iter().map(String::as_str).chain((!self.is_object).then_some("value"));
        let key_name = if names.iter().any(|name| name == "key") { "_key" } else { "key" };
        let shape = table.intern_shape([key_name].into_iter().chain(stored_names));
        table.end_object(shape, line);
    }

    #[inline]
    fn unescape_record(&mut self, table: &mut TableBuilder) {
        for &key in &self.escaped_keys {
            self.keys[key] = unescape(&mut table.text, self.keys[key].clone());
        }
        for &cell in &self.escaped_cells {
            let span = table.pending()[cell].span();
            let span = unescape(&mut table.text, span);
            table.pending_mut()[cell] = Cell::new(span, CellType::Text);
        }
    }
}

/// Unescapes the content of a string in place, and returns its new span.
fn unescape(text: &mut Utf8Buffer, span: Range<usize>) -> Range<usize> {
    text.rewrite(span, &mut syntax::unescape_in_place)
}
