//! The problems that a parser found in one partition: exact counts, and samples of each kind.

use serde::{Deserialize, Serialize};

/// A defect in a file that does not stop the rest from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProblemKind {
    InvalidBytes,
    InvalidJson,
    NoKey,
    StrayQuote,
    UnescapedQuote,
    LateQuote,
    LateBackslash,
    MissingCells,
    ExtraCells,
    RepeatedHeader,
    Totals,
    TooDeep,
    TooManyFields,
    Truncated,
    SkippedList,
}

impl ProblemKind {
    /// The problem's stable code, and its message. That of `Truncated` follows a file's name.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::InvalidBytes => {
                ("invalid-bytes", "Bytes that do not fit the file's encoding became U+FFFD")
            }
            Self::InvalidJson => ("bad-record", "The record is not valid JSON and was left out"),
            Self::NoKey => ("bad-record", "The text has no `key: value` line and was left out"),
            Self::StrayQuote => {
                ("stray-quote", "A quote is not closed at the end of a cell and was read as text")
            }
            Self::UnescapedQuote => (
                "stray-quote",
                "The quotes inside a quoted cell are not escaped and were read as text",
            ),
            Self::SkippedList => (
                "skipped-list",
                "The list's objects are unlike the records and were not read. Set recordsAt to read them",
            ),
            Self::LateQuote => (
                "ambiguous-quotes",
                "Quotes seem to enclose a tab, but the file does not show that its cells are quoted",
            ),
            Self::LateBackslash => (
                "ambiguous-escapes",
                "A backslash before a quote could be an escape or text, and the file does not show \
                 which. Cells with backslashes may be misread",
            ),
            Self::MissingCells => ("ragged-row", "The row has fewer cells than the header"),
            Self::ExtraCells => ("ragged-row", "The row has more cells than the header"),
            Self::RepeatedHeader => ("not-a-record", "The row is another header and was left out"),
            Self::Totals => ("not-a-record", "The row holds totals and was left out"),
            Self::TooDeep => ("too-deep", "The record is nested too deeply and was left out"),
            Self::TooManyFields => {
                ("too-many-fields", "The record has too many fields and was left out")
            }
            Self::Truncated => ("truncated", "ends in the middle of a record"),
        }
    }

    /// The read option that resolves the problem. Each interface has its own name for it.
    pub fn get_resolving_option(self) -> Option<&'static str> {
        match self {
            Self::LateQuote => Some("quoted"),
            Self::LateBackslash => Some("backslashes"),
            _ => None,
        }
    }
}

/// One occurrence of a problem.
#[derive(Clone, Debug)]
pub struct ProblemSample {
    pub kind: ProblemKind,
    /// Zero-based within the partition.
    pub line: u32,
    pub excerpt: String,
}

#[derive(Clone, Debug, Default)]
pub struct ProblemLog {
    /// The first occurrences of each kind.
    pub samples: Vec<ProblemSample>,
    pub counts: Vec<(ProblemKind, u64)>,
    /// The number of records that were read but not kept.
    pub rejected_count: u64,
}

impl ProblemLog {
    /// Further occurrences are only counted.
    pub const MAX_SAMPLES_PER_KIND: u64 = 20;
    /// The limit for rejected records, all of which users can list.
    const MAX_REJECTED_SAMPLES_PER_KIND: u64 = 10_000;

    pub fn add(&mut self, kind: ProblemKind, line: u32, text: &[u8]) {
        self.add_with_limit(kind, line, text, Self::MAX_SAMPLES_PER_KIND);
    }

    pub fn add_rejected(&mut self, kind: ProblemKind, line: u32, text: &[u8]) {
        self.add_with_limit(kind, line, text, Self::MAX_REJECTED_SAMPLES_PER_KIND);
        self.rejected_count += 1;
    }

    fn add_with_limit(&mut self, kind: ProblemKind, line: u32, text: &[u8], max_sample_count: u64) {
        let (_, count) = match self.counts.iter().position(|(other, _)| *other == kind) {
            Some(index) => &mut self.counts[index],
            None => self.counts.push_mut((kind, 0)),
        };
        *count += 1;
        if *count <= max_sample_count {
            self.samples.push(ProblemSample { kind, line, excerpt: make_excerpt(text) });
        }
    }
}

/// Enough of the first line of `text` to find it by.
pub fn make_excerpt(text: &[u8]) -> String {
    const MAX_CHARACTERS: usize = 80;
    let start = String::from_utf8_lossy(&text[..text.len().min(4 * MAX_CHARACTERS)]);
    start
        .trim_ascii_start()
        .split(['\n', '\r'])
        .next()
        .unwrap_or_default()
        .chars()
        .take(MAX_CHARACTERS)
        .collect()
}
