//! Splitting one row into cells. This is the hot loop of CSV parsing.

use std::ops::Range;

use memchr::memmem;

use super::quotes::{Escape, Quote, Quoting, match_quote_or_line_ending};
use super::{CsvStatistics, Syntax};
use crate::common::simd::{self, match_byte};
use crate::format::line::{count_lines, skip_byte_order_mark};
use crate::table::{CellType, ProblemKind, TableBuilder};

pub(super) struct CellParser<'a> {
    pub syntax: &'a Syntax,
    /// The type of each column. Cells past the last are text.
    pub cell_types: Vec<CellType>,
    /// Whether the file ends with the text.
    pub is_last: bool,
    pub statistics: &'a mut CsvStatistics,
}

impl CellParser<'_> {
    /// Pushes the cells of the row at `start`, and returns the offset of the next row.
    #[inline]
    pub fn parse_row(&mut self, table: &mut TableBuilder, start: usize) -> usize {
        let syntax = self.syntax;
        let allows_fast_path = !syntax.has_padding && syntax.delimiter_tail.is_empty();
        let mut offset = skip_byte_order_mark(&table.text, start);
        loop {
            if allows_fast_path {
                offset = self.parse_short_cells(table, offset);
            }
            offset = self.parse_cell(table, offset);
            match table.text.get(offset) {
                None => return offset,
                Some(&byte) if byte == syntax.delimiter => {
                    offset += 1 + syntax.delimiter_tail.len()
                }
                Some(_) => {
                    table.line += 1;
                    return offset + if table.text[offset..].starts_with(b"\r\n") { 2 } else { 1 };
                }
            }
        }
    }

    /// Pushes the cells from `start` that end before any quote or line ending, and returns the
    /// offset of the next cell. One bitmask serves all the cells in a block.
    #[inline(always)]
    fn parse_short_cells(&self, table: &mut TableBuilder, mut start: usize) -> usize {
        let (mut offset, mut column) = (start, table.pending().len());
        let delimiter = self.syntax.delimiter;
        while let Some(block) = table.text[offset..].first_chunk() {
            let stops = simd::compute_bitmask(block, match_quote_or_line_ending);
            let before_stop = !stops & stops.wrapping_sub(1);
            let mut ends =
                simd::compute_bitmask(block, |lanes| match_byte(lanes, delimiter)) & before_stop;
            while ends != 0 {
                let end = offset + ends.trailing_zeros() as usize;
                table.push_cell(start..end, self.get_cell_type(column));
                (start, column, ends) = (end + 1, column + 1, ends & (ends - 1));
            }
            offset += simd::BLOCK_BYTES;
            // A long cell is left to `parse_cell`, which would scan it again.
            if stops != 0 || offset - start >= simd::BLOCK_BYTES {
                break;
            }
        }
        start
    }

    #[inline(always)]
    fn get_cell_type(&self, column: usize) -> CellType {
        self.cell_types.get(column).copied().unwrap_or(CellType::NullableText)
    }

    /// Pushes the cell at `start`, and returns the offset of the delimiter or line ending after it.
    #[inline]
    fn parse_cell(&mut self, table: &mut TableBuilder, mut start: usize) -> usize {
        let (syntax, cell_type) = (self.syntax, self.get_cell_type(table.pending().len()));
        let text = &*table.text;
        while syntax.has_padding && text.get(start) == Some(&b' ') {
            start += 1;
        }
        if text.get(start) == Some(&b'"') && syntax.quoting != Quoting::None {
            match syntax.scan_quoted_cell(text, start, true) {
                Quote::Closed { close, end, escape, line_count } => {
                    let mut span = start + 1..close;
                    if escape.is_some() || text[close - 1] == b'\\' {
                        span = self.unescape_cell(table, span, escape);
                    }
                    table.push_cell(span, cell_type);
                    table.line += line_count;
                    return end;
                }
                Quote::Unclosed if self.is_last && syntax.is_truncated(&text[start..]) => {
                    table.reject_record(
                        ProblemKind::Truncated,
                        table.line,
                        start..table.text.len(),
                    );
                    table.line += count_lines(&table.text[start..]);
                    return table.text.len();
                }
                _ => self.log_stray_quote(table, start),
            }
        }
        let end = syntax.find_unquoted_cell_end(&table.text, start);
        table.push_cell(start..end, cell_type);
        end
    }

    /// Unescapes the quoted cell whose content is at `span`, and returns its new span.
    #[inline(never)]
    fn unescape_cell(
        &mut self,
        table: &mut TableBuilder,
        span: Range<usize>,
        escape: Option<Escape>,
    ) -> Range<usize> {
        let (content, rest) = (&table.text[span.clone()], span.start - 1..span.end + 1);
        let is_undecided = self.syntax.backslashes.is_none();
        match escape {
            Some(Escape::Missing) => {
                table.log_problem(ProblemKind::UnescapedQuote, table.line, rest)
            }
            Some(Escape::Backslash) if is_undecided => self.log_backslash(table, table.line, rest),
            // With one escaped quote, as in `"12\", large"`, the row can also be read without escapes.
            Some(Escape::Backslash)
                if self.syntax.has_late_backslashes && bytecount::count(content, b'"') == 1 =>
            {
                table.log_problem(ProblemKind::LateBackslash, table.line, rest);
            }
            _ => {
                self.statistics.backslashes.against +=
                    u64::from(is_undecided && content.ends_with(b"\\"))
            }
        }
        let Some(escape) = escape else { return span };
        table.text.rewrite(span, &mut |cell| escape.unescape_in_place(cell))
    }

    #[cold]
    fn log_stray_quote(&mut self, table: &mut TableBuilder, open: usize) {
        let end = self.syntax.find_unquoted_cell_end(&table.text, open);
        match self.syntax.quoting {
            Quoting::Unproven => self.statistics.quoting.against += 1,
            _ => table.log_problem(ProblemKind::StrayQuote, table.line, open..table.text.len()),
        }
        self.log_backslash(table, table.line, open..end);
    }

    /// Logs a problem and casts a vote if the malformed text at `span` contains `\"` and the dialect
    /// leaves open whether that is an escape.
    #[cold]
    pub fn log_backslash(&mut self, table: &mut TableBuilder, line: u32, span: Range<usize>) {
        let text = &table.text[span.clone()];
        let is_undecided =
            self.syntax.backslashes.is_none() && self.syntax.quoting != Quoting::None;
        if !is_undecided || memmem::find(text, b"\\\"").is_none() {
            return;
        }
        // A writer that escapes quotes would have escaped the backslash in `C:\data` too.
        let mut bytes = text.iter();
        let mut is_literal = false;
        while bytes.any(|&byte| byte == b'\\') {
            is_literal |= !matches!(bytes.next(), Some(b'"' | b'\\' | b'n' | b'r' | b't' | b'\''));
        }
        let votes = &mut self.statistics.backslashes;
        *(if is_literal { &mut votes.against } else { &mut votes.in_favor }) += 1;
        table.log_problem(ProblemKind::LateBackslash, line, span);
    }

    /// If the pending row, which starts at `start`, is one quoted cell that contains a whole row,
    /// replaces it with the cells of that row.
    #[cold]
    pub fn unwrap_row(&self, table: &mut TableBuilder, start: usize) {
        let is_wrapped = table.text.get(start) == Some(&b'"')
            && table.pending().first().is_some_and(|cell| cell.span().start == start + 1)
            && table.pending_texts().skip(1).all(<[u8]>::is_empty);
        if !is_wrapped {
            return;
        }
        let (syntax, row) = (self.syntax, table.pending()[0].span());
        let text = &table.text[..row.end];
        let (mut cells, mut offset, mut has_quoted_cell) = (Vec::new(), row.start, false);
        while offset <= row.end {
            let is_quoted = text.get(offset) == Some(&b'"');
            let (span, escape, end) = match is_quoted
                .then(|| syntax.scan_quoted_cell(text, offset, true))
            {
                Some(Quote::Closed { close, end, escape, .. }) => (offset + 1..close, escape, end),
                _ => {
                    let end = syntax.find_unquoted_cell_end(text, offset);
                    (offset..end, None, end)
                }
            };
            if end < row.end && text[end] != syntax.delimiter {
                return;
            }
            has_quoted_cell |= span.start > offset;
            cells.push((span, escape));
            offset = end + 1 + syntax.delimiter_tail.len();
        }
        if syntax.has_wrapped_rows || has_quoted_cell && cells.len() == self.cell_types.len() {
            table.truncate_pending(0);
            for (column, (mut span, escape)) in cells.into_iter().enumerate() {
                if let Some(escape) = escape {
                    span = table.text.rewrite(span, &mut |cell| escape.unescape_in_place(cell));
                }
                table.push_cell(span, self.get_cell_type(column));
            }
        }
    }
}

impl Syntax {
    #[inline(always)]
    fn find_unquoted_cell_end(&self, text: &[u8], mut offset: usize) -> usize {
        let delimiter = self.delimiter;
        loop {
            offset = simd::find_first(text, offset, |lanes| {
                match_byte(lanes, delimiter) | match_byte(lanes, b'\n') | match_byte(lanes, b'\r')
            });
            if self.delimiter_tail.is_empty()
                || text.get(offset) != Some(&delimiter)
                || self.starts_with_delimiter(&text[offset..])
            {
                return offset;
            }
            offset += 1;
        }
    }
}
