//! File formats. A format finds record boundaries, for the coordinator, and parses the records
//! between two of them, for the pool.
//!
//! [`sniff`] infers a file's [`Layout`] from its first bytes. Parsing collects
//! [`LayoutStatistics`], from which [`refine_layouts`] corrects what those bytes did not show.

mod csv;
mod dialect;
mod json;
mod key_value;
mod layout;
mod line;
mod refine;
mod sniff;
mod text;
mod type_inference;

use serde::{Deserialize, Serialize};

pub use self::dialect::{Dialect, FormatName};
pub use self::layout::Layout;
pub use self::refine::{LayoutStatistics, refine_layouts};
pub use self::sniff::sniff;
use self::type_inference::ColumnSpec;
use crate::table::TableBuilder;

/// A parser for one format, with all the settings that it needs.
trait Format {
    /// The first record boundary at or after `min_offset` in `bytes`, which start at a boundary.
    /// `None` if more bytes are needed. The result never depends on how many more follow.
    fn find_record_boundary(
        &self,
        bytes: &[u8],
        min_offset: usize,
        edges: &Edges,
    ) -> Option<Boundary>;

    /// Adds the records in `table.text`, which lies between two boundaries, to `table`.
    fn parse_records(
        &self,
        table: &mut TableBuilder,
        edges: &Edges,
        statistics: &mut LayoutStatistics,
    );

    /// The settings as user options.
    fn to_dialect(&self) -> Dialect;
}

/// Where a run of records lies in its file. With the [`Layout`], it is all that a parser needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    /// Whether the run starts at the file's first record.
    pub first: bool,
    /// Whether the file ends with the run.
    pub last: bool,
    /// The UTF-8 bytes between the file's first record and the run.
    pub offset: u64,
    /// The keys of the JSON objects that are open at the start of the run.
    pub json_path: Vec<String>,
}

/// A position between two records.
pub struct Boundary {
    pub offset: usize,
    /// See [`Edges::json_path`].
    pub json_path: Vec<String>,
}

impl From<usize> for Boundary {
    fn from(offset: usize) -> Self {
        Self { offset, json_path: Vec::new() }
    }
}

/// What the application knows about field names and values. It tells a header from a record, and a
/// list of records from any other list.
pub struct Vocabulary {
    /// A field name that the application recognizes.
    pub is_known_name: fn(&str) -> bool,
    /// A field that holds text, even where that is only digits.
    pub is_text_name: fn(&str) -> bool,
    /// A field that holds a count, in which `1,200` and `1.200` are never fractions.
    pub is_count_name: fn(&str) -> bool,
    /// A field that holds a score.
    pub is_score_name: fn(&str) -> bool,
    /// The key of a JSON list that holds the application's records.
    pub is_record_list_name: fn(&str) -> bool,
    /// A categorical value, such as `yes` or `negative`.
    pub is_label: fn(&str) -> bool,
}

/// The inputs of sniffing, besides the bytes.
#[derive(Clone, Copy)]
pub struct SniffOptions<'a> {
    pub overrides: &'a Dialect,
    pub vocabulary: &'a Vocabulary,
}
