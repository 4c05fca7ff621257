//! Text with no fields: raw strings, or a record for each line.

use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use super::line::{
    count_lines, find_line_end, find_next_line, skip_byte_order_mark, strip_line_ending,
};
use super::{Boundary, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::table::{CellType, TableBuilder};

/// Starts each line of a file in fastText's format.
const LABEL_PREFIX: &[u8] = b"__label__";

/// Records that are strings. The delimiter is not part of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct RawText {
    /// `None` means LF or CRLF.
    pub delimiter: Option<String>,
}

impl RawText {
    fn create_finder(&self) -> Finder<'_> {
        Finder::new(self.delimiter.as_deref().unwrap_or("\n"))
    }
}

impl Format for RawText {
    fn find_record_boundary(&self, bytes: &[u8], min_offset: usize, _: &Edges) -> Option<Boundary> {
        let finder = self.create_finder();
        let length = finder.needle().len();
        // A longer delimiter can overlap itself, so the search must begin at a record.
        let start = if length == 1 { min_offset.min(bytes.len()) } else { 0 };
        let mut ends = finder.find_iter(&bytes[start..]).map(|found| start + found + length);
        ends.find(|&end| end > min_offset).map(Boundary::from)
    }

    fn parse_records(&self, table: &mut TableBuilder, _: &Edges, _: &mut LayoutStatistics) {
        let finder = self.create_finder();
        let mut start = 0;
        while start < table.text.len() {
            let rest = &table.text[start..];
            let found = finder.find(rest);
            let record = &rest[..found.map_or(rest.len(), |end| end + finder.needle().len())];
            let length = match self.delimiter {
                Some(_) => found.unwrap_or(record.len()),
                None => strip_line_ending(record).len(),
            };
            let (next, line_count) = (start + record.len(), count_lines(record));
            table.push_cell(start..start + length, CellType::Text);
            table.end_scalar(table.line);
            table.line += line_count;
            start = next;
        }
    }

    fn to_dialect(&self) -> Dialect {
        Dialect { delimiter: self.delimiter.clone(), ..Dialect::new(FormatName::Text) }
    }
}

/// A record with the field `text` for each line that is not blank.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct TextLines {
    /// Whether each line starts with a label, which becomes the field `label`.
    pub has_labels: bool,
}

impl TextLines {
    pub fn sniff(head: &[u8]) -> Self {
        Self { has_labels: head.starts_with(LABEL_PREFIX) }
    }
}

impl Format for TextLines {
    fn find_record_boundary(&self, bytes: &[u8], min_offset: usize, _: &Edges) -> Option<Boundary> {
        find_line_end(bytes, min_offset).map(Boundary::from)
    }

    fn parse_records(&self, table: &mut TableBuilder, _: &Edges, _: &mut LayoutStatistics) {
        let names = ["label", "text"].into_iter().skip(usize::from(!self.has_labels));
        let shape = table.intern_shape(names);
        let mut next = 0;
        while next < table.text.len() {
            let mut start = skip_byte_order_mark(&table.text, next);
            next = find_next_line(&table.text, start);
            let line = strip_line_ending(&table.text[start..next]);
            let end = start + line.len();
            if !line.trim_ascii().is_empty() {
                if self.has_labels && line.starts_with(LABEL_PREFIX) {
                    let label_end =
                        start + line.iter().take_while(|byte| !byte.is_ascii_whitespace()).count();
                    table.push_cell(start + LABEL_PREFIX.len()..label_end, CellType::Number);
                    start = end.min(label_end + 1);
                } else if self.has_labels {
                    table.push_cell(0..0, CellType::NullableText);
                }
                table.push_cell(start..end, CellType::Text);
                table.end_object(shape, table.line);
            }
            table.line += 1;
        }
    }

    fn to_dialect(&self) -> Dialect {
        Dialect::new(FormatName::Lines)
    }
}
