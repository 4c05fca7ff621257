//! Faults in the input that a job reports without stopping.

use serde::Serialize;

/// Input that was skipped, repaired or truncated.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Problem {
    pub code: String,
    pub message: String,
    pub file: String,
    /// The line number, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The start of the offending text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The read option that resolves it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "typescript",
        ts(
            optional,
            type = r#""quoted" | "backslashes" | "dayFirst" | "yearFirst" | "scale.min" | "scale.max""#
        )
    )]
    pub option: Option<&'static str>,
    /// How many occurrences this entry stands for.
    pub count: u64,
}

impl Problem {
    /// A problem that concerns a whole file.
    pub fn for_file(code: &str, file: &str, message: String) -> Self {
        let (code, file) = (code.into(), file.into());
        Self { code, message, file, line: None, excerpt: None, option: None, count: 1 }
    }
}
