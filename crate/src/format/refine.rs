//! Correcting layouts from statistics over whole files.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::csv::CsvStatistics;
use super::layout::Parser;
use super::type_inference::ColumnStatistics;
use super::{Layout, Vocabulary};
use crate::table::Table;

/// Bounds the work on wide tables, and on records that use ids as keys.
const MAX_COLUMN_COUNT: usize = 256;

/// The evidence about a file's layout in some of its records. Merging is associative.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LayoutStatistics {
    pub(super) csv: CsvStatistics,
    /// Whether a JSON wrapper has records in more than one list.
    pub(super) has_sibling_lists: bool,
    columns: Vec<(String, ColumnStatistics)>,
}

impl LayoutStatistics {
    /// Adds the cells of `table`, which was parsed with `layout`. Only numeric columns are scanned,
    /// unless `has_other_files` whose types must agree with this file's.
    pub fn add_cells(&mut self, table: &Table, layout: &Layout, has_other_files: bool) {
        let mut names: Vec<&str> = Vec::new();
        if has_other_files {
            for name in table.field_names().take(16 * MAX_COLUMN_COUNT) {
                names.extend((!names.contains(&name)).then_some(name));
            }
        } else {
            let columns = layout.columns().into_iter();
            names.extend(
                columns.filter(|column| column.cell_type.is_number()).map(|column| &*column.name),
            );
        }
        for name in names.into_iter().take(MAX_COLUMN_COUNT) {
            if let Some(field) = table.field(name) {
                self.merge_column(name, &ColumnStatistics::compute(&field, table.len()));
            }
        }
    }

    /// Whether the records bear on the dialect or the headers.
    pub fn has_syntax_evidence(&self) -> bool {
        self.csv != CsvStatistics::default()
    }

    /// Adds the statistics of the records that follow.
    pub fn merge(&mut self, other: &Self) {
        self.csv.merge(&other.csv);
        self.has_sibling_lists |= other.has_sibling_lists;
        other.columns.iter().for_each(|(name, column)| self.merge_column(name, column));
    }

    fn merge_column(&mut self, name: &str, column: &ColumnStatistics) {
        match self.columns.iter().position(|(other, _)| other == name) {
            Some(index) => self.columns[index].1.merge(column),
            None if self.columns.len() < MAX_COLUMN_COUNT => {
                self.columns.push((name.into(), column.clone()));
            }
            None => {}
        }
    }
}

/// The layout that each of a dataset's `files` should have, given its statistics. Columns of one
/// name get one type in all files, so that a key is never a number in one and text in another.
pub fn refine_layouts(
    files: &[(&Layout, &LayoutStatistics)],
    vocabulary: &Vocabulary,
) -> Vec<Layout> {
    let mut totals = HashMap::<&str, ColumnStatistics>::default();
    for (name, column) in files.iter().flat_map(|(_, statistics)| &statistics.columns) {
        totals.entry(name).or_default().merge(column);
    }
    let refine_layout = |&(original, statistics): &(&Layout, &LayoutStatistics)| {
        let mut layout = original.clone();
        let mut prefers_comma = false;
        match &mut layout.parser {
            Parser::Csv(csv) => {
                csv.refine(&statistics.csv);
                prefers_comma = csv.prefers_decimal_comma();
            }
            Parser::JsonDocument(document) if statistics.has_sibling_lists => document.name_lists(),
            _ => {}
        }
        // The column statistics are of misread cells, so the types wait for the next round.
        if !layout.has_same_cells(original) {
            return layout;
        }
        for column in layout.columns_mut() {
            if let Some((name, own)) =
                statistics.columns.iter().find(|(name, _)| *name == column.name)
            {
                // Columns that are named by position are unrelated across files.
                let total = if name.parse::<usize>().is_ok() { own } else { &totals[&**name] };
                column.refine(own, total, prefers_comma, vocabulary);
            }
        }
        layout
    };
    files.iter().map(refine_layout).collect()
}
