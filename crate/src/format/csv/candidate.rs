//! Parsing the head of a file under one delimiter, with the quoting that fits it best.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr_iter, memchr2, memmem};

use super::cells::CellParser;
use super::quotes::Escape;
use super::{CsvStatistics, Quote, Quoting, Syntax};
use crate::common::{limits, simd};
use crate::format::Dialect;
use crate::format::line::{split_lines, take_lines};
use crate::table::{ProblemKind, TableBuilder};

/// How many rows decide the delimiter, the quoting and the header.
pub(super) const DIALECT_SAMPLE_ROWS: usize = 50;
/// Quoted cells can span lines, so a sample takes several lines for each row.
const SAMPLE_LINES_PER_ROW: usize = 4;

/// A row that is not blank.
pub(super) struct SampleRow<'a> {
    pub start: usize,
    pub end: usize,
    pub cells: Vec<Cow<'a, str>>,
}

impl SampleRow<'_> {
    pub fn non_empty_cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

/// The first rows of a file under one syntax.
pub(super) struct DialectCandidate<'a> {
    pub syntax: Syntax,
    pub rows: Vec<SampleRow<'a>>,
    pub stray_quote_count: usize,
}

impl<'a> DialectCandidate<'a> {
    /// Parses up to `max_rows` of `head`.
    pub fn parse(syntax: Syntax, head: &'a str, max_rows: usize) -> Self {
        let mut table = TableBuilder::new(
            take_lines(head.as_bytes(), SAMPLE_LINES_PER_ROW * max_rows).to_vec(),
        );
        let statistics = &mut CsvStatistics::default();
        let mut parser =
            CellParser { syntax: &syntax, cell_types: Vec::new(), is_last: false, statistics };
        let (mut rows, mut end) = (Vec::new(), 0);
        while end < table.text.len() && rows.len() < max_rows {
            let start = end;
            end = parser.parse_row(&mut table, start);
            if syntax.has_wrapped_rows {
                parser.unwrap_row(&mut table, start);
            }
            let cells = table.pending().iter().take(limits::MAX_FIELD_COUNT + 1);
            let cells = cells.map(|cell| borrow_cell(head, &table.text, cell.span()));
            let row = SampleRow { start, end, cells: cells.collect() };
            rows.extend(Some(row).filter(|row| row.non_empty_cells().next().is_some()));
            table.truncate_pending(0);
        }
        let strays =
            table.problems.counts.iter().find(|(kind, _)| *kind == ProblemKind::StrayQuote);
        Self { syntax, rows, stray_quote_count: strays.map_or(0, |(_, count)| *count as usize) }
    }

    /// The first rows under `delimiter`, with the padding and quoting that fit them best.
    pub fn find_best(delimiter: &str, text: &'a str, overrides: &Dialect) -> Self {
        let (head, mut syntax) = (text.as_bytes(), Syntax::new(delimiter));
        syntax.has_padding =
            syntax.delimiter_tail.is_empty() && has_padding(syntax.delimiter, head);
        syntax.backslashes =
            overrides.backslashes.or_else(|| has_backslashes(&syntax, head).then_some(true));
        let parse =
            |quoting| Self::parse(Syntax { quoting, ..syntax.clone() }, text, DIALECT_SAMPLE_ROWS);
        let quoting = match overrides.quoted {
            Some(false) => return parse(Quoting::None),
            None if delimiter == "\t" && overrides.backslashes != Some(true) => {
                infer_tab_quoting(&syntax, head)
            }
            _ => Quoting::Quoted,
        };
        let candidate = parse(quoting);
        let alternative = (quoting == Quoting::None).then(|| parse(Quoting::Quoted));
        alternative
            .filter(|other| other.compute_consistency() > candidate.compute_consistency())
            .unwrap_or(candidate)
    }

    /// The same file with its rows unwrapped, if most of them are one quoted cell.
    pub fn unwrap_rows(&self, text: &'a str) -> Option<Self> {
        let is_wrapped = |row: &SampleRow| {
            text[row.start..].starts_with('"')
                && row.non_empty_cells().count() == 1
                && row.cells[0].as_bytes().contains(&self.syntax.delimiter)
        };
        (self.compute_percentage(is_wrapped) >= 50).then(|| {
            Self::parse(
                Syntax { has_wrapped_rows: true, ..self.syntax.clone() },
                text,
                DIALECT_SAMPLE_ROWS,
            )
        })
    }

    /// The percentage of rows that match `predicate`.
    pub fn compute_percentage(&self, predicate: impl Fn(&SampleRow) -> bool) -> usize {
        100 * self.rows.iter().filter(|row| predicate(row)).count() / self.rows.len().max(1)
    }

    /// The percentage of rows that have the commonest width above one.
    pub fn compute_consistency(&self) -> usize {
        let widths = self.rows.iter().map(|row| row.cells.len()).filter(|&width| width > 1);
        widths
            .map(|width| self.compute_percentage(|row| row.cells.len() == width))
            .max()
            .unwrap_or(0)
    }
}

/// The cell at `span` of `unescaped`, borrowed from `head` where the two are the same.
fn borrow_cell<'a>(head: &'a str, unescaped: &[u8], span: Range<usize>) -> Cow<'a, str> {
    let cell = &unescaped[span.clone()];
    let original = head.get(span).filter(|original| simd::bytes_equal(original.as_bytes(), cell));
    original.map_or_else(|| String::from_utf8_lossy(cell).into_owned().into(), Cow::Borrowed)
}

/// Whether a space follows each delimiter of the first line that has one, and some delimiter in
/// most lines. One title with a comma in it is not enough.
fn has_padding(delimiter: u8, head: &[u8]) -> bool {
    let has_delimiter = |line: &[u8], is_padded: bool| {
        memchr_iter(delimiter, line)
            .any(|offset| (line.get(offset + 1) == Some(&b' ')) == is_padded)
    };
    let rows =
        || split_lines(head).take(DIALECT_SAMPLE_ROWS).filter(|line| line.contains(&delimiter));
    delimiter != b' '
        && rows().next().is_some_and(|first| !has_delimiter(first, false))
        && 2 * rows().filter(|row| has_delimiter(row, true)).count() > rows().count()
}

/// Counts the cells of `head` whose opening quote is stray, and those with unescaped quotes.
pub(super) fn count_malformed_cells(syntax: &Syntax, head: &[u8]) -> (usize, usize) {
    let (mut stray_count, mut unescaped_count, mut offset) = (0, 0, 0);
    while let Some((open, quote)) = syntax.find_next_quote(head, offset) {
        offset = open + 1;
        match quote {
            Some(Quote::Closed { close, escape, .. }) => {
                offset = close + 1;
                unescaped_count += usize::from(escape == Some(Escape::Missing));
            }
            Some(_) => stray_count += 1,
            None => {}
        }
    }
    (stray_count, unescaped_count)
}

/// Whether more quoted cells are well formed if a backslash escapes a quote. All of `head` is
/// scanned, since few cells may contain a quote.
fn has_backslashes(syntax: &Syntax, head: &[u8]) -> bool {
    let count_errors = |backslashes| {
        let (stray_count, unescaped_count) = count_malformed_cells(
            &Syntax { backslashes: Some(backslashes), ..syntax.clone() },
            head,
        );
        stray_count + unescaped_count
    };
    memmem::find(head, b"\\\"").is_some() && count_errors(true) < count_errors(false)
}

/// Tab-separated files are written with quoting and without. Their quotes show which.
fn infer_tab_quoting(syntax: &Syntax, head: &[u8]) -> Quoting {
    let (mut quoted_count, mut literal_count, mut needs_quotes, mut offset) = (0, 0, false, 0);
    while quoted_count + literal_count < 200
        && let Some((open, quote)) = syntax.find_next_quote(head, offset)
    {
        let contains_tab = |close| head[open..close].contains(&b'\t');
        match quote {
            // Two stray quotes in different rows enclose both tabs and line endings.
            Some(Quote::Closed { close, line_count, escape, .. })
                if (line_count == 0 || !contains_tab(close)) && escape != Some(Escape::Missing) =>
            {
                needs_quotes |= escape.is_some() || line_count > 0 || contains_tab(close);
                (quoted_count, offset) = (quoted_count + 1, close + 1);
            }
            _ => {
                literal_count += 1;
                offset = memchr2(b'\t', b'\n', &head[open..]).map_or(head.len(), |end| open + end);
            }
        }
    }
    match quoted_count > literal_count {
        true if needs_quotes || quoted_count >= 20 => Quoting::Quoted,
        false if literal_count > 0 => Quoting::None,
        _ => Quoting::Unproven,
    }
}
