//! CSV and other delimited text.

mod candidate;
mod cells;
mod header;
mod quotes;
mod rows;
mod sniff;
mod statistics;

use memchr::{memchr, memchr2};
use serde::{Deserialize, Serialize};

use self::quotes::{Quote, Quoting};
pub(super) use self::sniff::sniff;
pub(super) use self::statistics::CsvStatistics;
use super::{Boundary, ColumnSpec, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::table::TableBuilder;

/// The delimiter of a table with one column: ASCII's unit separator.
const NO_DELIMITER: &str = "\u{1f}";

/// Rows of cells. A quote is special only at the start of a cell. Rows end in LF, CRLF or CR.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Csv {
    syntax: Syntax,
    pub columns: Vec<ColumnSpec>,
    has_header: bool,
    /// The lines above the header.
    skipped_line_count: usize,
    /// The header rows after the first that change the columns, in source order.
    later_headers: Vec<LaterHeader>,
    /// The columns that only `later_headers` have.
    pub later_columns: Vec<ColumnSpec>,
}

/// How a row is split into cells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Syntax {
    /// The first byte of the delimiter, and the bytes after it.
    delimiter: u8,
    delimiter_tail: Vec<u8>,
    quoting: Quoting,
    /// Whether a backslash escapes a quote. If `None`, it does in the cells that need it.
    backslashes: Option<bool>,
    /// Whether `backslashes` was set by refinement, so that the head showed no such escape.
    has_late_backslashes: bool,
    /// Whether spaces follow each delimiter and are not part of the cell.
    has_padding: bool,
    /// Whether the head has quoted cells whose inner quotes are not escaped.
    has_unescaped_quotes: bool,
    /// Whether most rows are quoted as a whole, as a spreadsheet saves a file that it did not split.
    has_wrapped_rows: bool,
    /// The number of columns in the first header; 0 while it is being inferred.
    column_count: usize,
}

/// A header row in the middle of a file, as concatenating files leaves it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct LaterHeader {
    /// See [`Edges::offset`].
    offset: u64,
    names: Vec<String>,
}

impl Syntax {
    fn new(delimiter: &str) -> Self {
        let (&first, tail) = delimiter.as_bytes().split_first().expect("delimiter is not empty");
        Self { delimiter: first, delimiter_tail: tail.into(), ..Self::default() }
    }

    /// Whether `bytes` starts with the delimiter.
    #[inline(always)]
    fn starts_with_delimiter(&self, bytes: &[u8]) -> bool {
        bytes.first() == Some(&self.delimiter)
            && (self.delimiter_tail.is_empty() || bytes[1..].starts_with(&self.delimiter_tail))
    }
}

impl Csv {
    pub fn has_same_cells(&self, other: &Self) -> bool {
        self.syntax == other.syntax && self.later_headers == other.later_headers
    }

    /// Spreadsheets separate cells with semicolons in the locales that have a decimal comma.
    pub fn prefers_decimal_comma(&self) -> bool {
        self.syntax.delimiter == b';'
    }
}

impl Format for Csv {
    fn find_record_boundary(
        &self,
        bytes: &[u8],
        min_offset: usize,
        edges: &Edges,
    ) -> Option<Boundary> {
        // Skips one quoted cell after another, until a line ending past `min_offset` is in none.
        let syntax = &self.syntax;
        let mut offset = syntax.find_unquoted_offset(bytes.get(..min_offset)?);
        let mut line_end = None;
        loop {
            let start = offset.max(min_offset);
            let end = match line_end.filter(|&end| end >= start) {
                Some(end) => end,
                None => *line_end.insert(start + memchr2(b'\n', b'\r', bytes.get(start..)?)?),
            };
            let quote = match syntax.quoting {
                Quoting::None => None,
                _ => memchr(b'"', &bytes[offset..end]),
            };
            let Some(open) = quote.map(|found| offset + found) else {
                let is_crlf = bytes[end] == b'\r' && *bytes.get(end + 1)? == b'\n';
                return Some((end + 1 + usize::from(is_crlf)).into());
            };
            offset = open + 1;
            if syntax.is_cell_start(bytes, open) {
                match syntax.scan_quoted_cell(bytes, open, edges.last) {
                    Quote::Closed { close, .. } => offset = close + 1,
                    Quote::Unclosed if edges.last && syntax.is_truncated(&bytes[open..]) => {
                        return None;
                    }
                    Quote::Stray | Quote::Unclosed => {}
                    Quote::Incomplete => return None,
                }
            }
        }
    }

    fn parse_records(
        &self,
        table: &mut TableBuilder,
        edges: &Edges,
        statistics: &mut LayoutStatistics,
    ) {
        rows::parse_rows(self, table, edges, &mut statistics.csv);
    }

    fn to_dialect(&self) -> Dialect {
        let Syntax { delimiter, delimiter_tail, quoting, backslashes, .. } = &self.syntax;
        let delimiter = [&[*delimiter], &delimiter_tail[..]].concat();
        Dialect {
            delimiter: Some(String::from_utf8_lossy(&delimiter).replace(NO_DELIMITER, "")),
            header: Some(self.has_header),
            quoted: (*quoting != Quoting::Unproven).then_some(*quoting != Quoting::None),
            backslashes: *backslashes,
            skip_lines: Some(self.skipped_line_count).filter(|&count| count > 0),
            ..Dialect::new(FormatName::Csv)
        }
    }
}
