//! Values that stand for a missing one.

use super::Value;

const MISSING_MARKERS: [&str; 10] =
    ["", "-", "n/a", "na", "#n/a", "nan", "null", "none", "\\n", "unknown"];

/// Whether `text` is a usual way to write that a value is missing.
pub fn is_blank(text: &str) -> bool {
    let text = text.trim();
    MISSING_MARKERS.iter().any(|marker| marker.eq_ignore_ascii_case(text))
}

/// Whether `value` is null or [blank](is_blank).
pub fn is_missing(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(is_blank)
}
