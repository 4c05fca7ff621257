//! All that is needed to split and parse a file, as an immutable, serializable value.

use serde::{Deserialize, Serialize};

use super::csv::Csv;
use super::json::{Columns, Document, JsonLines, python};
use super::key_value::KeyValue;
use super::line::convert_cr_to_lf;
use super::text::{RawText, TextLines};
use super::{Boundary, ColumnSpec, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::table::{CellType, TableBuilder};

/// A file's format, dialect, columns and column types.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub(super) parser: Parser,
    /// Whether the text is Python literals, which are translated to JSON for `parser`.
    pub(super) is_python: bool,
    /// Whether lines end in CR alone, which is translated to LF for `parser`.
    pub(super) has_cr_line_endings: bool,
    /// The UTF-8 bytes before the first record: a title, a header.
    pub preamble_bytes: usize,
}

/// Every [`Format`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Parser {
    Csv(Csv),
    JsonLines,
    JsonDocument(Document),
    JsonColumns,
    KeyValue(KeyValue),
    TextLines(TextLines),
    RawText(RawText),
}

impl Layout {
    pub(super) fn new(parser: Parser, preamble_bytes: usize) -> Self {
        Self { parser, is_python: false, has_cr_line_endings: false, preamble_bytes }
    }

    fn as_format(&self) -> &dyn Format {
        match &self.parser {
            Parser::Csv(format) => format,
            Parser::JsonLines => &JsonLines,
            Parser::JsonDocument(format) => format,
            Parser::JsonColumns => &Columns,
            Parser::KeyValue(format) => format,
            Parser::TextLines(format) => format,
            Parser::RawText(format) => format,
        }
    }

    /// The first record boundary at or after `min_offset` in `bytes`, which start at a boundary.
    /// `None` if more bytes are needed. The result never depends on how many more follow.
    pub fn find_record_boundary(
        &self,
        bytes: &[u8],
        min_offset: usize,
        edges: &Edges,
    ) -> Option<Boundary> {
        let converted = self.has_cr_line_endings.then(|| convert_cr_to_lf(bytes));
        let bytes = converted.as_deref().unwrap_or(bytes);
        if self.is_python && self.parser != Parser::JsonLines {
            return python::find_record_boundary(self.as_format(), bytes, min_offset, edges);
        }
        self.as_format().find_record_boundary(bytes, min_offset, edges)
    }

    /// Parses `bytes`, which lie between two boundaries. Each object gains the `constants` that it
    /// lacks, given as names and texts.
    pub fn parse_records(
        &self,
        mut bytes: Vec<u8>,
        edges: &Edges,
        constants: &[(String, String)],
    ) -> (TableBuilder, LayoutStatistics) {
        let end_offset = edges.offset + bytes.len() as u64;
        if self.has_cr_line_endings {
            bytes = convert_cr_to_lf(&bytes);
        }
        if self.is_python {
            bytes = python::to_json(&bytes, self.parser == Parser::JsonLines);
        }
        let mut table =
            TableBuilder::with_line_endings(bytes, matches!(self.parser, Parser::Csv(_)));
        for (name, text) in constants {
            // A constant is a number only if no other text parses to the same number.
            let is_number = CellType::Number.parse(text).to_string() == *text;
            let cell_type = if is_number { CellType::Number } else { CellType::NullableText };
            table.set_constant(name, text, cell_type);
        }
        let mut statistics = LayoutStatistics::default();
        self.as_format().parse_records(&mut table, edges, &mut statistics);
        statistics.csv.clamp_offsets(end_offset);
        (table, statistics)
    }

    /// Whether the file has the same cells, in the same columns, under `other`. Their types may differ.
    pub fn has_same_cells(&self, other: &Self) -> bool {
        match (&self.parser, &other.parser) {
            (Parser::Csv(csv), Parser::Csv(other)) => csv.has_same_cells(other),
            _ => true,
        }
    }

    /// The layout as the options that give the same records.
    pub fn to_dialect(&self) -> Dialect {
        let dialect = self.as_format().to_dialect();
        let format = if self.is_python { Some(FormatName::Python) } else { dialect.format };
        Dialect { format, ..dialect }
    }

    /// The columns whose types are inferred. JSON has none: its values carry their types.
    pub(super) fn columns(&self) -> Vec<&ColumnSpec> {
        match &self.parser {
            Parser::Csv(csv) => csv.columns.iter().chain(&csv.later_columns).collect(),
            Parser::KeyValue(key_value) => key_value.fields.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn columns_mut(&mut self) -> Vec<&mut ColumnSpec> {
        match &mut self.parser {
            Parser::Csv(csv) => csv.columns.iter_mut().chain(&mut csv.later_columns).collect(),
            Parser::KeyValue(key_value) => key_value.fields.iter_mut().collect(),
            _ => Vec::new(),
        }
    }
}
