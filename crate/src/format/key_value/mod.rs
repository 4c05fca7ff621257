//! Blocks of `key: value` lines with blank lines between them, as in the SNAP datasets.

mod sniff;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub(super) use self::sniff::sniff;
use super::line::{
    find_line_end, find_next_line, skip_byte_order_mark, split_lines, strip_line_ending,
};
use super::{Boundary, ColumnSpec, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::common::simd;
use crate::table::{Cell, CellType, ProblemKind, TableBuilder};

const MAX_KEY_BYTES: usize = 64;
/// A value that is longer, or has several lines, is prose.
const MIN_PROSE_BYTES: usize = 40;

/// Key-value text. A line with no key continues the field before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct KeyValue {
    /// The keys in the head of the file.
    pub fields: Vec<ColumnSpec>,
    /// Whether keys have SNAP's form `section/name`.
    has_sections: bool,
    /// Whether lines such as `---` separate records.
    has_rules: bool,
    /// Whether nothing separates records, so that one starts at each first key.
    is_unseparated: bool,
    /// Whether each line ends in a space that is not part of its value.
    has_padding: bool,
}

/// The key that a line starts with.
struct Key {
    length: usize,
    cell_type: CellType,
    /// Its index in [`KeyValue::fields`].
    field_index: Option<usize>,
}

impl KeyValue {
    /// The key of `line`, if it is a key in any context. `expected_index` is the likeliest field.
    #[inline]
    fn parse_key(&self, line: &[u8], expected_index: usize) -> Option<Key> {
        let matches_field = |index: &usize| {
            let Some(ColumnSpec { name, .. }) = self.fields.get(*index) else { return false };
            let parts = line.split_at_checked(name.len());
            parts.is_some_and(|(key, rest)| {
                simd::bytes_equal(key, name.as_bytes()) && starts_with_colon(rest)
            })
        };
        match Some(expected_index)
            .filter(matches_field)
            .or_else(|| (0..self.fields.len()).find(matches_field))
        {
            field_index @ Some(index) => {
                let ColumnSpec { name, cell_type } = &self.fields[index];
                Some(Key { length: name.len(), cell_type: *cell_type, field_index })
            }
            // Prose has colons too, so a new key must have a section.
            None => parse_new_key(line).filter(|key| has_section(&line[..key.length])),
        }
    }

    #[inline]
    fn is_separator(&self, line: &[u8]) -> bool {
        line.trim_ascii_start().is_empty() || self.has_rules && is_rule(line)
    }

    /// Parses the record at `start`, and returns the offset of the next.
    fn parse_record(
        &self,
        table: &mut TableBuilder,
        start: usize,
        keys: &mut Vec<Range<usize>>,
    ) -> usize {
        let (mut next, mut separator_count, mut first_line) = (start, 0, table.line);
        // A bit for each of the first 64 known fields that the record has.
        let mut seen_fields = 0_u64;
        let mut is_in_prose = false;
        while next < table.text.len() {
            let offset = skip_byte_order_mark(&table.text, next);
            let line_end = find_next_line(&table.text, offset);
            let mut line = strip_line_ending(&table.text[offset..line_end]);
            if self.has_padding {
                line = line.strip_suffix(b" ").unwrap_or(line);
            }
            let end = offset + line.len();
            let allows_new_key =
                || !self.has_sections && !is_in_prose && separator_count == 0 && !keys.is_empty();
            let key = self
                .parse_key(line, keys.len())
                .or_else(|| parse_new_key(line).filter(|_| allows_new_key()));
            let field_index = key.as_ref().and_then(|key| key.field_index);
            let bit = field_index.and_then(|index| 1_u64.checked_shl(index as u32)).unwrap_or(0);
            let starts_record = separator_count > 0
                || field_index == Some(0) && (self.is_unseparated || seen_fields & 1 != 0);
            match key {
                Some(_) if starts_record && next > start => break,
                Some(Key { length, cell_type, .. }) if seen_fields & bit == 0 => {
                    if keys.is_empty() {
                        reject_keyless_text(table, start..next, first_line);
                        first_line = table.line;
                    }
                    (seen_fields, is_in_prose) =
                        (seen_fields | bit, end - offset - length > MIN_PROSE_BYTES);
                    // A no-break space after the colon takes two bytes.
                    let space_length =
                        if table.text.get(offset + length + 1) == Some(&0xc2) { 2 } else { 1 };
                    keys.push(offset..offset + length);
                    table.push_cell(end.min(offset + length + 1 + space_length)..end, cell_type);
                }
                _ if self.is_separator(line) => separator_count += 1,
                _ => {
                    append_line(table, offset..end, std::mem::take(&mut separator_count));
                    is_in_prose = true;
                }
            }
            table.line += 1;
            next = line_end;
        }
        if !keys.is_empty() {
            let shape = table.intern_shape_from_spans(keys);
            table.end_object(shape, first_line);
        } else if !split_lines(&table.text[start..next]).all(|line| self.is_separator(line)) {
            reject_keyless_text(table, start..next, first_line);
        }
        next
    }
}

/// Rejects the text at `span`, which precedes any key, unless it is blank.
fn reject_keyless_text(table: &mut TableBuilder, span: Range<usize>, line: u32) {
    if !table.text[span.clone()].trim_ascii().is_empty() {
        table.reject_record(ProblemKind::NoKey, line, span);
    }
}

fn starts_with_colon(text: &[u8]) -> bool {
    matches!(text, [b':'] | [b':', b' ' | b'\t', ..]) || text.starts_with(":\u{a0}".as_bytes())
}

/// The text before the colon, if it could be a key: a few words with no punctuation.
fn find_key(line: &[u8]) -> Option<&[u8]> {
    let is_key_byte =
        |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"/_-. ".contains(byte);
    let (key, rest) =
        line.split_at(line.iter().take(MAX_KEY_BYTES).take_while(is_key_byte).count());
    let is_name =
        key.first().is_some_and(|&first| first != b' ') && bytecount::count(key, b' ') < 4;
    (is_name && starts_with_colon(rest)).then_some(key)
}

fn parse_new_key(line: &[u8]) -> Option<Key> {
    find_key(line).map(|key| Key {
        length: key.len(),
        cell_type: CellType::NullableText,
        field_index: None,
    })
}

fn has_section(key: &[u8]) -> bool {
    key.contains(&b'/') && !key.contains(&b' ')
}

fn is_rule(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.len() >= 3 && line.iter().all(|byte| b"-=*_".contains(byte))
}

/// Moves the line at `span` to the end of the last pending cell, with line feeds between them.
fn append_line(table: &mut TableBuilder, span: Range<usize>, blank_line_count: usize) {
    let Some(value) = table.pending().last().map(|cell| cell.span()) else { return };
    let mut tail = vec![b'\n'; blank_line_count + 1];
    tail.extend_from_slice(&table.text[span.clone()]);
    // Erasing the line first lets the target end anywhere in it.
    table.text.rewrite(span, &mut |_| 0);
    let mut end = value.end + tail.len();
    // Only a byte-order mark can remain between the value and the line.
    while table.text.get(end).is_some_and(|byte| byte & 0xc0 == 0x80) {
        end += 1;
    }
    let target = table.text.rewrite(value.end..end, &mut |target| {
        target[..tail.len()].copy_from_slice(&tail);
        tail.len()
    });
    let last = table.pending_mut().last_mut().expect("the record has a cell");
    *last = Cell::new(value.start..target.end, CellType::NullableText);
}

impl Format for KeyValue {
    fn find_record_boundary(&self, bytes: &[u8], min_offset: usize, _: &Edges) -> Option<Boundary> {
        let (mut offset, mut follows_separator) = (find_line_end(bytes, min_offset)?, false);
        loop {
            let next = find_line_end(bytes, offset)?;
            let line = strip_line_ending(&bytes[skip_byte_order_mark(bytes, offset)..next]);
            let starts_record =
                |key: Key| follows_separator || self.is_unseparated && key.field_index == Some(0);
            if self.parse_key(line, 0).is_some_and(starts_record) {
                return Some(offset.into());
            }
            (offset, follows_separator) = (next, self.is_separator(line));
        }
    }

    fn parse_records(&self, table: &mut TableBuilder, edges: &Edges, _: &mut LayoutStatistics) {
        let (mut offset, mut keys) = (0, Vec::new());
        let is_unterminated = edges.last && !table.text.ends_with(b"\n");
        while offset < table.text.len() {
            keys.clear();
            offset = self.parse_record(table, offset, &mut keys);
        }
        // A record may lack any field, but a truncated one lacks the last.
        let is_last_field = |key: &Range<usize>| {
            self.fields.last().is_none_or(|last| *last.name.as_bytes() == table.text[key.clone()])
        };
        if is_unterminated
            && keys.len() < self.fields.len()
            && let Some(key) = keys.pop_if(|key| !is_last_field(key))
        {
            table.log_problem(
                ProblemKind::Truncated,
                table.line.saturating_sub(1),
                key.start..offset,
            );
        }
    }

    fn to_dialect(&self) -> Dialect {
        Dialect::new(FormatName::KeyValue)
    }
}
