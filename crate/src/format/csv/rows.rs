//! Turning rows into records: blank rows, later headers, totals, and rows of the wrong width.

use std::ops::Range;

use memchr::memmem;

use super::cells::CellParser;
use super::header::{MAX_NAME_BYTES, make_names_unique};
use super::{Csv, CsvStatistics, LaterHeader, Quoting};
use crate::common::limits;
use crate::format::Edges;
use crate::table::{CellType, ProblemKind, TableBuilder};
use crate::value::Value;

/// The first cell of a spreadsheet row that adds up the others.
const TOTAL_LABELS: [&str; 5] = ["total", "totals", "grand total", "sum", "summe"];
/// Padding a few cells to a very wide header would take memory out of proportion to the file.
const MAX_PADDING_CELLS: usize = 64;
/// How many cells of a row are compared with the column names.
const MAX_HEADER_CELLS: usize = 100;

struct RowParser<'a> {
    csv: &'a Csv,
    cells: CellParser<'a>,
    /// The current header, and its shape.
    names: Vec<String>,
    shape: u32,
    /// A prefilter for header and total rows: for each first byte, a bit for each length that a
    /// column name or a total label has.
    label_lengths: [u64; 128],
}

pub(super) fn parse_rows(
    csv: &Csv,
    table: &mut TableBuilder,
    edges: &Edges,
    statistics: &mut CsvStatistics,
) {
    let cells =
        CellParser { syntax: &csv.syntax, cell_types: Vec::new(), is_last: edges.last, statistics };
    let mut parser = RowParser { csv, cells, names: Vec::new(), shape: 0, label_lengths: [0; 128] };
    let first_names = csv.columns.iter().map(|column| column.name.as_str());
    if csv.has_header && csv.columns.len() > 1 {
        for label in first_names.clone().chain(TOTAL_LABELS) {
            let (index, bit) = hash_label(label.as_bytes());
            parser.label_lengths[index] |= bit;
        }
    }
    let names = match csv.later_headers.iter().rfind(|header| header.offset < edges.offset) {
        Some(header) => header.names.clone(),
        None => first_names.map(String::from).collect(),
    };
    parser.set_header(table, names);
    let mut offset = 0;
    while offset < table.text.len() {
        offset = parser.parse_record(table, offset, edges);
    }
}

#[inline(always)]
fn hash_label(label: &[u8]) -> (usize, u64) {
    (label.first().map_or(0, |first| usize::from(first & 0x7f | 0x20)), 1 << label.len().min(63))
}

impl RowParser<'_> {
    fn set_header(&mut self, table: &mut TableBuilder, names: Vec<String>) {
        let get_type = |(index, name): (usize, &String)| {
            let same_index = self.csv.columns.get(index).filter(|column| column.name == *name);
            same_index
                .or_else(|| self.csv.find_column(name))
                .map_or(CellType::Number, |column| column.cell_type)
        };
        self.cells.cell_types = names.iter().enumerate().map(get_type).collect();
        self.shape = table.intern_shape(names.iter().map(String::as_str));
        self.names = names;
    }

    /// Parses the row at `start`, and returns the offset of the next row.
    #[inline(never)]
    fn parse_record(&mut self, table: &mut TableBuilder, start: usize, edges: &Edges) -> usize {
        let (line, statistics) = (table.line, &self.cells.statistics);
        let votes_against = (statistics.backslashes.against, statistics.quoting.against);
        let end = self.cells.parse_row(table, start);
        if table.pending().len() != self.names.len() || self.csv.syntax.has_wrapped_rows {
            self.cells.unwrap_row(table, start);
        }
        let is_ragged = table.pending().len() != self.names.len();
        let may_be_label = |cell: &[u8]| {
            let (index, bit) = hash_label(cell.trim_ascii());
            self.label_lengths[index] & bit != 0
        };
        if table.pending_texts().all(|cell| cell.trim_ascii_start().is_empty()) {
            table.truncate_pending(0);
        } else if (is_ragged || table.pending_texts().take(2).any(may_be_label))
            && let Some(kind) = self.classify_non_data_row(table, edges.offset + start as u64)
        {
            table.reject_record(kind, line, start..end);
        } else if is_ragged {
            // A malformed row is no evidence for the current dialect.
            let statistics = &mut self.cells.statistics;
            (statistics.backslashes.against, statistics.quoting.against) = votes_against;
            self.log_ambiguous_dialect(table, line, start..end);
            let is_truncated = edges.last && !matches!(table.text[end - 1], b'\n' | b'\r');
            self.end_ragged_row(table, line, start, is_truncated);
        } else {
            table.end_object(self.shape, line);
        }
        end
    }

    /// Why the pending row, at `offset` in the file, is not a record. A header becomes current.
    #[cold]
    fn classify_non_data_row(
        &mut self,
        table: &mut TableBuilder,
        offset: u64,
    ) -> Option<ProblemKind> {
        if !self.csv.has_header || self.csv.columns.len() < 2 {
            return None;
        }
        let Some(names) = self.parse_header(table) else {
            return is_total_row(table).then_some(ProblemKind::Totals);
        };
        self.cells.statistics.add_header(LaterHeader { offset, names: names.clone() });
        self.set_header(table, names);
        Some(ProblemKind::RepeatedHeader)
    }

    /// The names in the pending row, if at least two, and at least half, are in the first header.
    /// The result does not depend on the current header, so it is the same in any partition.
    fn parse_header(&self, table: &TableBuilder) -> Option<Vec<String>> {
        let columns = &self.csv.columns;
        let (mut names, mut known_count, mut new_count) = (Vec::<&str>::new(), 0, 0);
        for (index, cell) in table.pending_texts().enumerate() {
            let name = str::from_utf8(cell).ok()?.trim();
            let mut candidates =
                columns.get(index).into_iter().chain(columns.iter().take(MAX_HEADER_CELLS));
            let column = candidates.find(|column| column.name.eq_ignore_ascii_case(name));
            match column {
                _ if name.is_empty() => {}
                // Numbers are in a header only where the first header has them, as with years.
                _ if is_number(cell)
                    && columns.get(index).is_none_or(|column| column.name != name) =>
                {
                    return None;
                }
                Some(_) => known_count += usize::from(!is_number(cell)),
                None if name.len() > MAX_NAME_BYTES => return None,
                None => new_count += 1,
            }
            names.push(column.map_or(name, |column| &column.name));
        }
        while names.len() > columns.len() && names.pop_if(|name| name.is_empty()).is_some() {}
        let names = make_names_unique(names.into_iter());
        // Where every column is text, a record can contain column names too.
        let allows_new_names = columns.iter().any(|column| column.cell_type.is_number());
        let is_similar = known_count >= new_count.max(2) && (new_count == 0 || allows_new_names);
        let is_repeated =
            known_count > 0 && names.iter().eq(columns.iter().map(|column| &column.name));
        (is_repeated || is_similar && names.len() <= limits::MAX_FIELD_COUNT).then_some(names)
    }

    /// Logs the undecided setting that may be why the row at `span` has the wrong width.
    #[cold]
    fn log_ambiguous_dialect(&mut self, table: &mut TableBuilder, line: u32, span: Range<usize>) {
        let row = &table.text[span.clone()];
        let has_quoted_cell = || row.starts_with(b"\"") || memmem::find(row, b"\t\"").is_some();
        if self.csv.syntax.quoting == Quoting::Unproven && has_quoted_cell() {
            self.cells.statistics.quoting.in_favor +=
                u64::from(table.pending().len() > self.names.len());
            table.log_problem(ProblemKind::LateQuote, line, span);
        } else {
            self.cells.log_backslash(table, line, span);
        }
    }

    /// Ends a row that is shorter or longer than the header, keeping all its cells.
    #[cold]
    fn end_ragged_row(
        &self,
        table: &mut TableBuilder,
        line: u32,
        start: usize,
        is_truncated: bool,
    ) {
        let (width, column_count) = (table.pending().len(), self.names.len());
        let rest = start..table.text.len();
        let mut shape = self.shape;
        if table.pending_texts().eq([b"```"]) {
            return table.truncate_pending(0);
        } else if width < column_count {
            let kind =
                if is_truncated { ProblemKind::Truncated } else { ProblemKind::MissingCells };
            table.log_problem(kind, line, rest);
            if column_count - width > MAX_PADDING_CELLS {
                shape = table.intern_shape(self.names[..width].iter().map(String::as_str));
            } else {
                (width..column_count).for_each(|_| table.push_cell(0..0, CellType::NullableText));
            }
        } else if width > limits::MAX_FIELD_COUNT {
            return table.reject_record(ProblemKind::TooManyFields, line, rest);
        } else if table.pending_texts().skip(column_count).any(|cell| !cell.is_empty()) {
            table.log_problem(ProblemKind::ExtraCells, line, rest);
            let positions: Vec<_> = (column_count..width).map(|index| index.to_string()).collect();
            shape = table.intern_shape(self.names.iter().chain(&positions).map(String::as_str));
        } else {
            table.truncate_pending(column_count);
        }
        table.end_object(shape, line);
    }
}

fn is_number(cell: &[u8]) -> bool {
    str::from_utf8(cell).is_ok_and(|cell| Value::from(cell).as_number().is_some())
}

/// Whether the pending row is a label such as `Total`, then numbers and at least one empty cell.
fn is_total_row(table: &TableBuilder) -> bool {
    let mut cells = table.pending_texts();
    let is_label = |first: &[u8]| {
        matches!(first.first(), Some(b'T' | b't' | b'G' | b'S'))
            && TOTAL_LABELS.iter().any(|label| label.as_bytes().eq_ignore_ascii_case(first))
    };
    cells.next().is_some_and(is_label)
        && cells.all(|cell| cell.is_empty() || is_number(cell))
        && table.pending_texts().any(<[u8]>::is_empty)
}
