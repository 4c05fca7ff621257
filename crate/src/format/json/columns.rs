//! A table as pandas writes it: one object with an entry for each column, or with `columns`
//! and `data`.

use std::borrow::Cow;

use foldhash::HashMap;

use super::JsonLines;
use super::entries::{
    MAX_SAMPLE_ENTRIES, ObjectEntry, count_known_keys, count_shared_keys, is_scalar, sample_entries,
};
use super::separators::skip_separators;
use crate::format::line::count_lines;
use crate::format::{Boundary, Dialect, Edges, Format, FormatName, LayoutStatistics, Vocabulary};
use crate::table::{ProblemKind, TableBuilder};
use crate::value::syntax::{self, SyntaxError, skip_whitespace};
use crate::value::{JsonTarget, Value, write_object};

/// No row is complete before the last column has been read, so the file is one partition.
pub(in crate::format) struct Columns;

impl Columns {
    /// Whether the object at `start`, which may be truncated, is such a table. Unless `json` is the
    /// complete file, it is enough that more bytes could show it to be one.
    pub(super) fn matches(
        json: &[u8],
        start: usize,
        is_complete: bool,
        vocabulary: &Vocabulary,
    ) -> bool {
        let columns = sample_entries(json, start);
        let is_list = |offset: usize| {
            json[offset] == b'[' && is_scalar(json, skip_separators(json, offset + 1))
        };
        match &*columns {
            [] => false,
            [(first, names), (second, _), ..]
                if first == "columns" && (second == "index" || second == "data") =>
            {
                is_list(*names)
            }
            _ if columns.iter().all(|(_, column)| json[*column] == b'{') => {
                have_row_labels(json, &columns, is_complete, vocabulary)
            }
            _ => {
                columns.iter().all(|(_, column)| is_list(*column))
                    && count_known_keys(&columns, vocabulary) > 0
            }
        }
    }
}

/// Whether the objects in `columns` have a cell under each row's label. Labels that are not numbers
/// could also be the fields of records, or of the parts of one record.
fn have_row_labels(
    json: &[u8],
    columns: &[ObjectEntry],
    is_complete: bool,
    vocabulary: &Vocabulary,
) -> bool {
    let mut non_empty = columns
        .iter()
        .map(|(_, column)| sample_entries(json, *column))
        .filter(|cells| !cells.is_empty());
    let Some(cells) = non_empty.next().filter(|cells| is_scalar(json, cells[0].1)) else {
        return false;
    };
    let labels_recur = non_empty.next().is_some_and(|next| count_shared_keys(&next, &cells) > 1);
    let has_many_cells = cells.len() == MAX_SAMPLE_ENTRIES;
    let may_have_known_names = count_known_keys(columns, vocabulary) > 1
        || has_many_cells && !is_complete && columns.len() < MAX_SAMPLE_ENTRIES;
    cells[0].0.bytes().all(|byte| byte.is_ascii_digit())
        || (has_many_cells || labels_recur)
            && count_known_keys(&cells, vocabulary) == 0
            && may_have_known_names
}

/// The rows of `table`, as JSON Lines.
fn transpose(table: &Value) -> String {
    let mut lines = String::new();
    let mut write_row = |row: &mut dyn Iterator<Item = (&str, Value)>| {
        write_object(row, JsonTarget::File, &mut lines);
        lines.push('\n');
    };
    if let (Some(names), Some(rows)) = (table.get("columns"), table.get("data")) {
        let names: Vec<Cow<str>> =
            names.items().map(|name| name.to_text().unwrap_or_default()).collect();
        rows.items()
            .for_each(|row| write_row(&mut names.iter().map(|name| &**name).zip(row.items())));
        return lines;
    }
    let columns: Vec<_> = table.entries().collect();
    // A column may omit its missing cells, so the cells of an object are aligned by label.
    let (mut rows, mut row_indexes) = (Vec::<Vec<_>>::new(), HashMap::default());
    for (name, column) in &columns {
        let labelled = column.entries().map(|(label, cell)| {
            let next = row_indexes.len();
            (*row_indexes.entry(label).or_insert(next), cell)
        });
        for (row, cell) in column.items().enumerate().chain(labelled) {
            rows.resize_with(rows.len().max(row + 1), Vec::new);
            rows[row].push((&**name, cell));
        }
    }
    rows.into_iter().for_each(|row| write_row(&mut row.into_iter()));
    lines
}

impl Format for Columns {
    fn find_record_boundary(&self, _: &[u8], _: usize, _: &Edges) -> Option<Boundary> {
        None
    }

    fn parse_records(
        &self,
        table: &mut TableBuilder,
        edges: &Edges,
        statistics: &mut LayoutStatistics,
    ) {
        let start = skip_whitespace(&table.text, 0);
        match syntax::find_value_end(&table.text, start) {
            Ok(end) => {
                let json = String::from_utf8_lossy(&table.text[start..end]);
                let rows = transpose(&Value::from_json(&json));
                table.replace_text(rows.into_bytes());
                JsonLines.parse_records(table, edges, statistics);
            }
            Err(SyntaxError::Unexpected(offset)) => {
                table.reject_record(
                    ProblemKind::InvalidJson,
                    count_lines(&table.text[..offset]),
                    offset..table.text.len(),
                );
            }
            Err(SyntaxError::UnexpectedEnd) => {
                table.reject_record(ProblemKind::Truncated, 0, start..table.text.len())
            }
            Err(SyntaxError::TooDeep) => {
                table.reject_record(ProblemKind::TooDeep, 0, start..table.text.len())
            }
        }
    }

    fn to_dialect(&self) -> Dialect {
        Dialect::new(FormatName::Json)
    }
}
