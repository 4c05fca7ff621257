//! Inferring whether a file is a table, and its delimiter and columns.

use std::borrow::Cow;
use std::str::Utf8Chunk;

use super::candidate::{DIALECT_SAMPLE_ROWS, DialectCandidate, SampleRow, count_malformed_cells};
use super::header::TableStart;
use super::{Csv, NO_DELIMITER};
use crate::common::error::{Code, Result};
use crate::common::limits;
use crate::format::layout::Parser;
use crate::format::line::{is_comment, split_lines, take_lines};
use crate::format::{ColumnSpec, Layout, SniffOptions, Vocabulary};

/// On a tie the later delimiter wins, since it is less likely to occur by chance.
const COMMON_DELIMITERS: [&str; 4] = [",", "|", ";", "\t"];
/// The characters of other delimiters, such as `::` and `|~|`.
const DELIMITER_CHARACTERS: &str = ":|~^;#@*$+=¦§";
/// Those that are rare enough in text to be a delimiter alone.
const RARE_CHARACTERS: &str = "~^¦§";
const MAX_DELIMITER_BYTES: usize = 16;
/// How many rows decide the column types.
const TYPE_SAMPLE_ROWS: usize = 500;

type TableSample<'a> = (DialectCandidate<'a>, TableStart);

/// The layout of `head`, if it is a table or the user's options force it to be one.
pub(in crate::format) fn sniff(
    head: &[u8],
    options: SniffOptions,
    is_forced: bool,
) -> Result<Option<Layout>> {
    let hint_lines =
        split_lines(head).take_while(|line| is_comment(line) || parse_excel_hint(line).is_some());
    let hints = take_lines(head, hint_lines.count());
    let delimiter = options.overrides.delimiter.as_deref().map(validate_delimiter).transpose()?;
    let delimiter = delimiter.or_else(|| split_lines(hints).find_map(parse_excel_hint));
    let body = replace_invalid_bytes(&head[hints.len()..]);
    let sample = sniff_multiple_columns(&body, delimiter, options, is_forced);
    let Some((DialectCandidate { mut syntax, rows, .. }, start)) =
        sample.or_else(|| sniff_single_column(&body, options, is_forced))
    else {
        return Ok(None);
    };
    if rows.iter().take(start.row_index + 1).any(|row| row.cells.len() > limits::MAX_FIELD_COUNT) {
        let message = format!("it has over {} columns", limits::MAX_FIELD_COUNT);
        return Err(Code::LimitExceeded.with_message(message));
    }
    let header = rows.get(start.row_index).filter(|_| start.is_header);
    let title = &head[..hints.len() + header.map_or(0, |header| header.start)];
    let (names, records_start) = start.read_header(&rows, options.vocabulary);
    let records = &body[records_start..];
    syntax.column_count = names.len();
    // The flag lets such a cell span lines, which is safe only if a row cannot pass for prose.
    syntax.has_unescaped_quotes = names.len() > 1
        && !syntax.has_padding
        && count_malformed_cells(&syntax, records.as_bytes()).1 > 0;
    let mut csv = Csv {
        syntax,
        has_header: header.is_some(),
        skipped_line_count: options.overrides.skip_lines.unwrap_or(0) + split_lines(title).count(),
        ..Csv::default()
    };
    csv.columns = infer_columns(&csv, names, records, options.vocabulary);
    Ok(Some(Layout::new(Parser::Csv(csv), hints.len() + records_start)))
}

/// The delimiter in a line such as `sep=;`.
fn parse_excel_hint(line: &[u8]) -> Option<&str> {
    let delimiter = line.strip_prefix(b"\"").unwrap_or(line).strip_prefix(b"sep=")?.get(..1)?;
    str::from_utf8(delimiter).ok().filter(|delimiter| *delimiter != "\"")
}

fn validate_delimiter(delimiter: &str) -> Result<&str> {
    // `tab` and a literal `\t` are mistakes, which would give a table of one column.
    let is_word =
        delimiter.len() > 1 && delimiter.contains(|next: char| next.is_ascii_alphanumeric());
    if is_word || delimiter.len() > MAX_DELIMITER_BYTES || delimiter.contains(['"', '\r', '\n']) {
        return Err(Code::InvalidArgument.with_message(format!(
            "{delimiter:?} cannot be a delimiter: give one character, or up to {MAX_DELIMITER_BYTES} \
             bytes of punctuation, with no quote or line ending"
        )));
    }
    Ok(if delimiter.is_empty() { NO_DELIMITER } else { delimiter })
}

/// Replaces each invalid byte with one `?`, so that offsets stay those of the file.
fn replace_invalid_bytes(bytes: &[u8]) -> Cow<'_, str> {
    let repair = |chunk: Utf8Chunk| [chunk.valid(), &"?".repeat(chunk.invalid().len())].concat();
    simdutf8::basic::from_utf8(bytes)
        .map_or_else(|_| bytes.utf8_chunks().map(repair).collect::<String>().into(), Cow::Borrowed)
}

/// The first run of punctuation between two cells of a line, if nearly all of `sample` has it.
fn find_uncommon_delimiter(sample: &str) -> Option<&str> {
    let lines = || sample.lines().filter(|line| !line.trim().is_empty());
    let is_delimiter = |run: &&str| {
        let is_distinctive = run.chars().nth(1).is_some() || RARE_CHARACTERS.contains(*run);
        !run.is_empty()
            && run.len() <= MAX_DELIMITER_BYTES
            && is_distinctive
            && 4 * lines().filter(|line| line.contains(*run)).count() >= 3 * lines().count()
    };
    let is_other = |character| !DELIMITER_CHARACTERS.contains(character);
    // A common delimiter that also occurs alone is repeated only around an empty cell.
    let is_repetition = |line: &str, run: &str| {
        line.split(is_other)
            .any(|other| COMMON_DELIMITERS.contains(&other) && run.starts_with(other))
    };
    lines().take(5).find_map(|line| {
        let inner = line.trim_matches(|character| !is_other(character));
        let runs = inner.split(is_other).filter(|run| !run.is_empty()).take(8);
        runs.filter(is_delimiter)
            .min_by_key(|run| run.len())
            .filter(|run| !is_repetition(inner, run))
    })
}

/// The table under `delimiter`, or else under the delimiter with the best score.
fn sniff_multiple_columns<'a>(
    body: &'a str,
    delimiter: Option<&str>,
    options: SniffOptions,
    is_forced: bool,
) -> Option<TableSample<'a>> {
    let sample = &body[..take_lines(body.as_bytes(), DIALECT_SAMPLE_ROWS).len()];
    let uncommon = delimiter.is_none().then(|| find_uncommon_delimiter(sample)).flatten();
    let common = COMMON_DELIMITERS
        .into_iter()
        .filter(|common| delimiter.is_none() && sample.contains(common));
    let samples = common.chain(uncommon).chain(delimiter).map(|delimiter| {
        let (candidate, start) = sample_table(delimiter, body, options);
        // Prose has runs of punctuation too, so an uncommon delimiter needs names or numbers.
        let is_supported =
            uncommon != Some(delimiter) || start.known_name_count > 0 || start.has_values;
        let score = compute_score(&candidate, &start).filter(|_| is_supported);
        ((score, candidate.compute_consistency()), candidate, start)
    });
    let ((score, consistency), candidate, start) = samples.max_by_key(|(rank, ..)| *rank)?;
    (score.is_some() || delimiter.is_some() || is_forced && consistency > 50)
        .then_some((candidate, start))
}

fn sample_table<'a>(delimiter: &str, body: &'a str, options: SniffOptions) -> TableSample<'a> {
    let find_start = |candidate: DialectCandidate<'a>| {
        let start = TableStart::find(&candidate.rows, options);
        (candidate, start)
    };
    let candidate = DialectCandidate::find_best(delimiter, body, options.overrides);
    // One column of quoted prose would split at its commas too, but has no header of that width.
    let has_matching_header = |(unwrapped, start): &TableSample| {
        let width = unwrapped.rows[0].cells.len();
        start.is_header
            && (start.known_name_count > 0 || start.has_values)
            && width > 1
            && unwrapped.compute_percentage(|row| row.cells.len() == width) >= 80
    };
    let unwrapped = candidate.unwrap_rows(body).filter(|unwrapped| !unwrapped.rows.is_empty());
    unwrapped.map(find_start).filter(has_matching_header).unwrap_or_else(|| find_start(candidate))
}

/// How much the rows look like a table; `None` if they are more likely lines of prose.
fn compute_score(candidate: &DialectCandidate, start: &TableStart) -> Option<usize> {
    let first = candidate.rows.get(start.row_index).filter(|row| row.cells.len() > 1)?;
    let is_sentence = |row: &SampleRow| {
        let is_spaced =
            candidate.syntax.has_padding || row.cells[1..].iter().all(|cell| cell.starts_with(' '));
        is_spaced && row.non_empty_cells().any(|cell| cell.contains(' '))
    };
    let is_prose = candidate.syntax.delimiter != b'\t'
        && is_sentence(first)
        && candidate.compute_percentage(is_sentence) > 50;
    let consistency = candidate.compute_consistency();
    let is_regular = match start.has_values {
        true => start.is_header || consistency > 50,
        false => !is_prose && (start.is_header || consistency >= 80),
    };
    let is_split = candidate.compute_percentage(|row| row.cells.len() > 1) > 50;
    let is_table = start.known_name_count > usize::from(is_prose) || is_split && is_regular;
    is_table.then_some(consistency + 30 * start.known_name_count.min(3))
}

/// A header, quotes or numbers distinguish a table of one column from plain text.
fn sniff_single_column<'a>(
    body: &'a str,
    options: SniffOptions,
    is_forced: bool,
) -> Option<TableSample<'a>> {
    let candidate = DialectCandidate::find_best(NO_DELIMITER, body, options.overrides);
    let is_quoted = 10 * candidate.stray_quote_count < candidate.rows.len()
        && candidate.compute_percentage(|row| body[row.start..].starts_with('"')) > 50;
    let start = TableStart::find_in_single_column(&candidate.rows, is_quoted, options);
    (is_forced || is_quoted || start.is_header || start.has_values).then_some((candidate, start))
}

/// A column for each of `names`, with the type that the first `records` suggest.
fn infer_columns(
    csv: &Csv,
    names: Vec<String>,
    records: &str,
    vocabulary: &Vocabulary,
) -> Vec<ColumnSpec> {
    let mut rows = DialectCandidate::parse(csv.syntax.clone(), records, TYPE_SAMPLE_ROWS).rows;
    // The rows after another header may have their columns in another order.
    let is_header = |row: &SampleRow| {
        row.non_empty_cells()
            .take(8)
            .filter(|cell| names.iter().take(100).any(|name| name.eq_ignore_ascii_case(cell)))
            .count()
            > 1
    };
    if csv.has_header {
        rows.truncate(rows.iter().position(is_header).unwrap_or(rows.len()));
    }
    let mut rows: Vec<_> = rows.iter().map(|row| row.cells.iter().map(Cow::as_ref)).collect();
    let infer_column = |name| {
        // Exhausted rows are dropped, so that a wide header over short rows costs little.
        rows.retain(|cells| cells.len() > 0);
        let cells: Vec<_> = rows.iter_mut().filter_map(Iterator::next).collect();
        ColumnSpec::infer(name, &cells, csv.prefers_decimal_comma(), vocabulary)
    };
    names.into_iter().map(infer_column).collect()
}
