//! JSON Lines.

use std::ops::Range;

use super::record::RecordParser;
use super::separators::{erase_trailing_commas, skip_separators};
use crate::format::line::{find_line_end, find_next_line, is_comment};
use crate::format::{Boundary, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::table::{ProblemKind, TableBuilder};
use crate::value::syntax::{self, SyntaxError};

/// One JSON value on each line.
pub(in crate::format) struct JsonLines;

impl Format for JsonLines {
    fn find_record_boundary(&self, bytes: &[u8], min_offset: usize, _: &Edges) -> Option<Boundary> {
        find_line_end(bytes, min_offset).map(Boundary::from)
    }

    fn parse_records(&self, table: &mut TableBuilder, edges: &Edges, _: &mut LayoutStatistics) {
        let (mut parser, mut offset) = (RecordParser::default(), 0);
        while offset < table.text.len() {
            let next = find_next_line(&table.text, offset);
            let end = offset + table.text[offset..next].trim_ascii_end().len();
            let is_unterminated = edges.last && table.text[next - 1] != b'\n';
            parse_line(&mut parser, table, offset..end, is_unterminated);
            table.line += 1;
            offset = next;
        }
    }

    fn to_dialect(&self) -> Dialect {
        Dialect::new(FormatName::Jsonl)
    }
}

/// A line may hold a second object, where two files were concatenated.
#[inline]
fn parse_line(
    parser: &mut RecordParser,
    table: &mut TableBuilder,
    line: Range<usize>,
    is_unterminated: bool,
) {
    let Range { mut start, end } = line;
    loop {
        start = skip_separators(&table.text[..end], start);
        if start == end {
            return;
        }
        let kind = match parser.parse(table, start) {
            Ok(record_end) if record_end == end => return parser.commit(table, table.line),
            Ok(record_end) if record_end < end => {
                let next = skip_separators(&table.text[..end], record_end);
                if next == end || [table.text[start], table.text[next]] == *b"{{" {
                    parser.commit(table, table.line);
                    start = next;
                    continue;
                }
                ProblemKind::InvalidJson
            }
            Ok(_) => ProblemKind::InvalidJson,
            Err(SyntaxError::Unexpected(offset))
                if offset < end && erase_trailing_commas(&mut table.text, start..end) =>
            {
                table.truncate_pending(0);
                continue;
            }
            Err(SyntaxError::UnexpectedEnd) if is_unterminated => ProblemKind::Truncated,
            // Nesting that continues past the line's end is only a record that was never closed.
            Err(_) => match syntax::find_value_end(&table.text[..end], start) {
                Err(SyntaxError::TooDeep) => ProblemKind::TooDeep,
                _ if is_comment(&table.text[start..end]) => return,
                _ if is_unterminated
                    && table.text[start] == b'{'
                    && table.text[end - 1] != b'}' =>
                {
                    ProblemKind::Truncated
                }
                _ => ProblemKind::InvalidJson,
            },
        };
        return table.reject_record(kind, table.line, start..end);
    }
}
