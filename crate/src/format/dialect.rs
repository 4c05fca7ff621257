//! How a file is written, as users see and override it.

use serde::{Deserialize, Serialize};

/// The formats, as users name them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum FormatName {
    /// Cells with any delimiter between them.
    Csv,
    /// An array, a wrapper object around one, or concatenated objects.
    Json,
    /// A JSON value on each line.
    Jsonl,
    /// Python literals, in any of the arrangements of JSON.
    Python,
    /// Blocks of `key: value` lines.
    KeyValue,
    /// A record `{ text }` for each line.
    Lines,
    /// Raw text: each record is a string.
    Text,
}

/// How a file is written. An option that is omitted is inferred.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Dialect {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<FormatName>,
    /// What separates cells, or the records of raw text. `""` makes each row one cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiter: Option<String>,
    /// Whether a table's first row names its columns. If not, they are `"0"`, `"1"` and so on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<bool>,
    /// Whether cells can be quoted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted: Option<bool>,
    /// Whether a backslash escapes a quote in a quoted cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backslashes: Option<bool>,
    /// How many lines at the start, such as a title, are not data.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skip_lines: Option<usize>,
    /// The path to the records in a JSON wrapper, such as `"feed.entry"`. A last part `*` means
    /// every key of an object, `"**"` every list of similar records, and `""` no wrapper.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records_at: Option<String>,
}

impl Dialect {
    pub(super) fn new(format: FormatName) -> Self {
        Self { format: Some(format), ..Self::default() }
    }
}
