//! Finding where a table starts, below any title, and which rows make up its header.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashMap;

use super::candidate::SampleRow;
use crate::format::{SniffOptions, Vocabulary};
use crate::value::time::ParsedTime;
use crate::value::{Value, is_blank};

/// How many rows are searched for the header, and how many cells of each are examined.
const MAX_TITLE_ROWS: usize = 20;
const MAX_SAMPLE_CELLS: usize = 100;
/// How many rows below the names can belong to the header.
const MAX_SUBHEADER_ROWS: usize = 3;
/// A longer cell is not a column name.
pub(super) const MAX_NAME_BYTES: usize = 60;

/// A table's first row.
#[derive(Default)]
pub(super) struct TableStart {
    pub row_index: usize,
    pub is_header: bool,
    /// How many of its cells are in the vocabulary.
    pub known_name_count: usize,
    /// Whether some column holds numbers, dates or labels.
    pub has_values: bool,
}

/// Whether `cell` is a number, a date or a label, and so not a column name.
fn is_value(cell: &str, vocabulary: &Vocabulary) -> bool {
    let value = Value::from(cell);
    let is_numeral = || {
        cell.starts_with(|first: char| first.is_ascii_digit())
            && cell.bytes().all(|byte| byte.is_ascii_digit() || b",./".contains(&byte))
    };
    cell.len() <= MAX_NAME_BYTES
        && (value.as_number().is_some()
            || is_numeral()
            || (vocabulary.is_label)(cell)
            || ParsedTime::parse(&value).is_time())
}

/// The cells of the first of `rows` that are not blank and head a column of values, each with
/// whether it is such a value too.
fn classify_first_row<'a>(rows: &'a [SampleRow], vocabulary: &Vocabulary) -> Vec<(&'a str, bool)> {
    let is_label = vocabulary.is_label;
    let classify_cell = |(column, cell): (usize, &'a Cow<str>)| {
        let first = Some(cell.trim()).filter(|cell| !is_blank(cell))?;
        let below = rows[1..].iter().filter_map(|row| Some(row.cells.get(column)?.trim()));
        let below: Vec<_> = below.filter(|cell| !is_blank(cell)).take(8).collect();
        let is_majority = |predicate: &dyn Fn(&str) -> bool| {
            2 * below.iter().filter(|cell| predicate(cell)).count() > below.len()
        };
        // `Liked` and `n` are labels above labels, and names above numbers.
        let is_alike = is_value(first, vocabulary) && is_label(first) == is_majority(&is_label);
        let has_values = is_majority(&|cell| is_value(cell, vocabulary));
        (has_values || rows.len() == 1 && is_alike).then_some((first, is_alike))
    };
    rows[0].cells.iter().take(MAX_SAMPLE_CELLS).enumerate().filter_map(classify_cell).collect()
}

fn count_known_names(row: &SampleRow, vocabulary: &Vocabulary) -> usize {
    let cells = || {
        let cells = row.non_empty_cells().take(MAX_SAMPLE_CELLS);
        cells.filter(|cell| cell.len() <= MAX_NAME_BYTES && !(vocabulary.is_label)(cell))
    };
    if 3 * cells().filter(|cell| is_value(cell, vocabulary)).count()
        >= row.non_empty_cells().count()
    {
        return 0;
    }
    cells().filter(|cell| (vocabulary.is_known_name)(cell)).count()
}

/// Whether the first cells of `rows` are ascending integers, as in a data frame's index.
fn has_index_column(rows: &[SampleRow]) -> bool {
    let indexes = rows.iter().map(|row| row.cells[0].parse::<u64>().ok());
    !rows.is_empty()
        && indexes.clone().all(|index| index.is_some())
        && indexes.is_sorted_by(|a, b| a < b)
}

impl TableStart {
    pub fn find(rows: &[SampleRow], SniffOptions { overrides, vocabulary }: SniffOptions) -> Self {
        if rows.is_empty() {
            return Self::default();
        }
        let count_filled = |(index, row): (usize, &SampleRow)| {
            // pandas leaves the name of its index column empty.
            let count = row.non_empty_cells().count();
            let is_integer = |next: &SampleRow| next.cells[0].parse::<u64>().is_ok();
            count
                + usize::from(
                    row.cells[0].is_empty() && rows.get(index + 1).is_some_and(is_integer),
                )
        };
        let widths: Vec<usize> = rows.iter().enumerate().map(count_filled).collect();
        let mut sorted_widths = widths.clone();
        sorted_widths.sort_unstable();
        let usual_width = sorted_widths[sorted_widths.len() * 3 / 4];
        let search_end =
            if overrides.skip_lines.is_some() { 1 } else { rows.len().min(MAX_TITLE_ROWS) };
        let is_full = |&index: &usize| {
            let is_comment = rows[index].cells[0].starts_with("# ") && widths[index] < usual_width;
            2 * widths[index] > usual_width && !is_comment
        };
        let first_full = (0..search_end).find(is_full).unwrap_or(0);
        // A line such as `Exported,2024-01-31` is as wide as a narrow table, so known names decide.
        let is_header_at = |index: usize, name_count: usize| match index.cmp(&first_full) {
            Ordering::Equal => true,
            Ordering::Less => {
                name_count > 1
                    || widths[index] > 1 && rows[index].cells.len() >= rows[first_full].cells.len()
            }
            Ordering::Greater => {
                name_count > 1
                    && classify_first_row(&rows[index..], vocabulary).iter().any(|cell| !cell.1)
            }
        };
        let (mut known_name_count, mut row_index) = (0, first_full);
        for (index, row) in rows[..search_end].iter().enumerate() {
            let name_count = count_known_names(row, vocabulary);
            if name_count > known_name_count && is_header_at(index, name_count) {
                (known_name_count, row_index) = (name_count, index);
            }
            if index >= first_full && known_name_count > 1 {
                break;
            }
        }
        let rows = &rows[row_index..];
        let cells = classify_first_row(rows, vocabulary);
        let is_header = overrides.header.unwrap_or_else(|| {
            known_name_count > 1 || looks_like_header(rows, &cells, known_name_count, vocabulary)
        });
        Self {
            row_index,
            is_header,
            known_name_count: if is_header { known_name_count } else { 0 },
            has_values: !cells.is_empty()
                || rows[0].cells[0].is_empty() && has_index_column(&rows[1..]),
        }
    }

    /// The first line of a single column is a record unless it is clearly a name.
    pub fn find_in_single_column(
        rows: &[SampleRow],
        is_quoted: bool,
        options: SniffOptions,
    ) -> Self {
        let vocabulary = options.vocabulary;
        let Some((first, rest)) = rows.split_first() else { return Self::default() };
        let name = first.cells[0].trim();
        let is_majority = |predicate: &dyn Fn(&str) -> bool| {
            2 * rest.iter().filter(|row| predicate(row.cells[0].trim())).count() > rest.len()
        };
        let has_values =
            is_majority(&|cell| is_value(cell, vocabulary) && !(vocabulary.is_label)(cell));
        let is_identifier = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        let is_lowercase = name.starts_with(char::is_lowercase) || !name.is_ascii();
        let differs_from_rest = name.contains('_')
            || is_quoted
            || is_lowercase && is_majority(&|cell| cell.starts_with(char::is_uppercase));
        let is_header = count_known_names(first, vocabulary) > 0
            || !is_value(name, vocabulary) && (has_values || is_identifier && differs_from_rest);
        Self {
            is_header: options.overrides.header.unwrap_or(is_header),
            has_values,
            ..Self::default()
        }
    }

    /// The column names, all distinct, and the offset of the first record.
    pub fn read_header(&self, rows: &[SampleRow], vocabulary: &Vocabulary) -> (Vec<String>, usize) {
        if !self.is_header || rows.is_empty() {
            let widths = || rows.iter().map(|row| row.cells.len());
            let usual_width =
                widths().max_by_key(|&width| widths().filter(|&other| other == width).count());
            return ((0..usual_width.unwrap_or(0)).map(|index| index.to_string()).collect(), 0);
        }
        let rows = &rows[self.row_index..];
        let is_subheader_at = |&index: &usize| {
            rows[0].cells.len() > 1
                && index < rows.len()
                && is_subheader(&rows[index..], vocabulary)
        };
        // Qualtrics writes the questions, then a row of ids, whatever the answers look like.
        let has_import_ids = |row: &SampleRow| row.cells[0].starts_with("{\"ImportId\"");
        let last_index = (rows.iter().take(1 + MAX_SUBHEADER_ROWS).position(has_import_ids))
            .unwrap_or_else(|| (1..=MAX_SUBHEADER_ROWS).take_while(is_subheader_at).count());
        let (header, records) = rows.split_at(last_index + 1);
        let mut names: Vec<&str> = rows[0].cells.iter().map(|cell| cell.trim()).collect();
        // A question that spans several columns is named once, with its options in the next row.
        if let Some(options) = header.get(1).filter(|row| !row.non_empty_cells().all(is_unit)) {
            let unnamed = names.iter_mut().zip(&options.cells).filter(|(name, _)| name.is_empty());
            unnamed.for_each(|(name, option)| *name = option.trim());
        }
        // R writes no header cell for its row names.
        let has_extra_cell = |row: &SampleRow| row.cells.len() == names.len() + 1;
        if records.len() > 1
            && records.iter().all(has_extra_cell)
            && records.iter().any(|row| !row.cells[names.len()].is_empty())
            && has_index_column(records)
        {
            names.insert(0, "");
        }
        (make_names_unique(names.into_iter()), header[last_index].end)
    }
}

/// `value_cells` is [`classify_first_row`] of `rows`.
fn looks_like_header(
    rows: &[SampleRow],
    value_cells: &[(&str, bool)],
    known_name_count: usize,
    vocabulary: &Vocabulary,
) -> bool {
    let cells = &rows[0].cells;
    // pandas numbers the columns that have no names.
    let mut after_index = cells.iter().skip_while(|cell| cell.is_empty()).enumerate();
    if cells.len() > 1
        && rows.len() > 1
        && after_index.all(|(index, cell)| cell.parse() == Ok(index))
    {
        return rows[1..]
            .iter()
            .flat_map(SampleRow::non_empty_cells)
            .any(|cell| !is_value(cell, vocabulary));
    }
    if !value_cells.is_empty() {
        let value_count = value_cells.iter().filter(|(_, is_value)| *is_value).count();
        return 2 * value_count < value_cells.len() + known_name_count;
    }
    let recurs_below = |(column, cell): (usize, &Cow<str>)| {
        !cell.is_empty() && rows[1..].iter().any(|row| row.cells.get(column) == Some(cell))
    };
    let is_name = |cell: &str| {
        cell.len() <= MAX_NAME_BYTES / 2
            && cell.split(' ').count() <= 3
            && !cell.contains(['!', '。', '，'])
    };
    known_name_count > 0
        || cells[0].is_empty() && rows.len() > 2 && has_index_column(&rows[1..])
        || rows[0].non_empty_cells().all(is_name)
            && !cells.iter().take(MAX_SAMPLE_CELLS).enumerate().any(recurs_below)
}

/// Whether `cell` is a rule of dashes, or a unit such as `(1-5)` or `€/kg`.
fn is_unit(cell: &str) -> bool {
    let is_bracketed = cell.starts_with('(') && cell.ends_with(')');
    let is_symbol = cell.contains(['%', '$', '€', '£', '¥'])
        && !cell.contains(|next: char| next == ' ' || next.is_ascii_digit());
    cell.bytes().all(|byte| b"-:=".contains(&byte))
        || cell.len() <= 12 && (is_bracketed || is_symbol)
}

/// Whether the first of `rows`, which follows a header, describes the columns: it has units, or
/// has captions and no value in the columns that hold values.
fn is_subheader(rows: &[SampleRow], vocabulary: &Vocabulary) -> bool {
    let cells = classify_first_row(rows, vocabulary);
    // One word in a numeric column may be a bad value in a record, but a question is not.
    let is_question = |(cell, _): &(&str, bool)| {
        cell.contains(' ') && cell.ends_with(['?', '？', ':']) || *cell == "Response"
    };
    let has_known_name = || cells.iter().any(|(cell, _)| (vocabulary.is_known_name)(cell));
    let has_captions = cells.iter().any(is_question) || cells.len() > 1 && has_known_name();
    rows[0].non_empty_cells().all(is_unit)
        || has_captions && !cells.iter().any(|(cell, _)| is_value(cell, vocabulary))
}

/// Names each empty one of `names` by its position, and adds `_2`, `_3` to duplicates.
pub(super) fn make_names_unique<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut use_counts = HashMap::<String, usize>::default();
    let make_unique = |(index, name): (usize, &str)| {
        let base = if name.is_empty() { index.to_string() } else { name.into() };
        let mut name = base.clone();
        while use_counts.contains_key(&name) {
            let count = use_counts.entry(base.clone()).and_modify(|count| *count += 1).or_default();
            name = format!("{base}_{count}");
        }
        use_counts.insert(name.clone(), 1);
        name
    };
    names.enumerate().map(make_unique).collect()
}
