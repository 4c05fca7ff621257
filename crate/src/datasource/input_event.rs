//! What the host pushes between a dataset's bytes.

use serde::Deserialize;

use crate::format::FormatName;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum InputEvent {
    /// A file starts, and the one before it ends.
    Member(Member),
    /// Something was skipped or, if `partial`, the current file is truncated.
    Problem { code: String, message: String, file: String, partial: bool },
    /// There are no more files.
    End,
}

/// A file, or a member of an archive or a workbook.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Member {
    pub name: String,
    /// Whether the dataset may have other files.
    pub several: bool,
    /// Set when the bytes are a converter's UTF-8 output.
    pub format: Option<FormatName>,
    /// The format that was converted, such as `"xlsx"`.
    pub container: Option<String>,
    /// The names and texts of fields that every record gains, unless it has them.
    pub fields: Option<Vec<(String, String)>>,
    /// Whether the dataset's input can be read only once.
    pub once: Option<bool>,
    /// Where in the file the bytes that follow start. It must not exceed the restart offset; the
    /// engine discards any bytes between the two.
    #[cfg_attr(feature = "typescript", ts(optional, type = "number"))]
    pub offset: Option<u64>,
}
