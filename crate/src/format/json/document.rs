//! JSON whose records are not one to a line: in an array, in a wrapper object, under their ids, or
//! concatenated.

use serde::{Deserialize, Serialize};

use super::cursor::{Cursor, Token};
use super::record::RecordParser;
use super::siblings::SiblingLists;
use crate::format::line::count_lines;
use crate::format::{Boundary, Dialect, Edges, Format, FormatName, LayoutStatistics};
use crate::table::{CellType, ProblemKind, TableBuilder};
use crate::value::syntax::{self, SyntaxError};

/// In `recordsAt`, the last part of a path whose object has a record under each key.
pub(super) const EACH_KEY: &str = "*";
/// The `recordsAt` that reads every list of similar records.
pub(super) const EACH_LIST: &str = "**";

/// What directly contains the records.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Container {
    /// Nothing: they are concatenated.
    File,
    List,
    /// An object whose keys are ids.
    Keyed,
}

impl Container {
    pub fn opening_bracket(self) -> Option<u8> {
        match self {
            Self::File => None,
            Self::List => Some(b'['),
            Self::Keyed => Some(b'{'),
        }
    }
}

/// The records at one path of a document, or of each of several documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::format) struct Document {
    /// The keys that lead to the container.
    pub(super) path: Vec<String>,
    pub(super) container: Container,
    /// `None` if only `path` is read, because the user gave it.
    pub(super) siblings: Option<SiblingLists>,
}

impl Document {
    /// Gives each record a field with the name of its list.
    pub fn name_lists(&mut self) {
        self.siblings.iter_mut().for_each(|siblings| siblings.are_named = true);
    }

    /// Whether `path` alone shows that its value contains records.
    pub(super) fn is_records_path(&self, path: &[String]) -> bool {
        let last_key = path.last().zip(self.siblings.as_ref());
        path == self.path || last_key.is_some_and(|(key, siblings)| siblings.matches_key(key))
    }

    fn set_list_name(&self, table: &mut TableBuilder, path: &[String]) {
        if let Some(siblings) = self.siblings.as_ref().filter(|siblings| siblings.are_named) {
            let (name, value) = siblings.to_field(path);
            table.set_constant(name, &value, CellType::NullableText);
        }
    }
}

impl Format for Document {
    fn find_record_boundary(
        &self,
        bytes: &[u8],
        min_offset: usize,
        edges: &Edges,
    ) -> Option<Boundary> {
        let mut cursor = Cursor::new(self, edges);
        loop {
            let (start, end) = match cursor.next_token(bytes) {
                Token::Record { start, value, .. } => (start, syntax::find_value_end(bytes, value)),
                Token::Error { start, error } => (start, Err(error)),
                Token::ContainerStart | Token::SkippedList { .. } => continue,
                Token::End => return None,
            };
            match end {
                // A number at the very end may have more digits.
                Ok(end) if end == bytes.len() => return None,
                Ok(offset) if offset >= min_offset && cursor.is_among_records() => {
                    return Some(Boundary { offset, json_path: cursor.path });
                }
                Ok(end) => cursor.offset = end,
                Err(SyntaxError::UnexpectedEnd) if !edges.last => return None,
                Err(_) => cursor.recover(bytes, start)?,
            }
        }
    }

    fn parse_records(
        &self,
        table: &mut TableBuilder,
        edges: &Edges,
        statistics: &mut LayoutStatistics,
    ) {
        let (mut cursor, mut parser) = (Cursor::new(self, edges), RecordParser::default());
        self.set_list_name(table, &cursor.path);
        // Lines are counted before a record is committed, which unescapes its `\n` to line feeds.
        let mut counted_end = 0;
        let mut advance_line = |table: &mut TableBuilder, end: usize| {
            table.line += count_lines(&table.text[std::mem::replace(&mut counted_end, end)..end]);
            table.line
        };
        loop {
            let (start, parsed) = match cursor.next_token(&table.text) {
                Token::Record { start, key, value } => {
                    (start, parser.parse(table, value).map(|end| (key, end)))
                }
                Token::Error { start, error } => (start, Err(error)),
                Token::ContainerStart => {
                    self.set_list_name(table, &cursor.path);
                    continue;
                }
                Token::SkippedList { start } => {
                    let line = advance_line(table, start);
                    table.log_problem(ProblemKind::SkippedList, line, start..cursor.offset);
                    continue;
                }
                Token::End => break,
            };
            let line = advance_line(table, start);
            match parsed {
                Ok((key, end)) => {
                    cursor.offset = end;
                    statistics.has_sibling_lists |=
                        cursor.container.is_some() && cursor.path != self.path;
                    advance_line(table, end);
                    match key {
                        Some(key) => parser.commit_with_key(table, key, line),
                        None => parser.commit(table, line),
                    }
                }
                Err(error) => reject_invalid_record(table, &mut cursor, start, error, edges.last),
            }
        }
        let last_line = advance_line(table, table.text.len());
        if edges.last && (cursor.container.is_some() || cursor.is_in_wrapper) {
            table.log_problem(ProblemKind::Truncated, last_line, 0..0);
        }
    }

    fn to_dialect(&self) -> Dialect {
        let each_key = (self.container == Container::Keyed).then_some(EACH_KEY);
        let path: Vec<_> = self.path.iter().map(String::as_str).chain(each_key).collect();
        let records_at = match &self.siblings {
            Some(siblings) if siblings.are_named => Some(EACH_LIST.into()),
            _ => (!path.is_empty()).then(|| path.join(".")),
        };
        Dialect { records_at, ..Dialect::new(FormatName::Json) }
    }
}

/// Rejects the text from `start` to where `cursor` recovers. `is_last` says that the file ends with
/// the table's text.
#[cold]
fn reject_invalid_record(
    table: &mut TableBuilder,
    cursor: &mut Cursor,
    start: usize,
    error: SyntaxError,
    is_last: bool,
) {
    let is_unrecoverable = cursor.recover(&table.text, start).is_none();
    // A truncated Python literal can end in half a word, which is invalid, not incomplete.
    let is_unclosed =
        table.text[start] == b'{' && !matches!(table.text.trim_ascii_end(), [.., b']' | b'}']);
    let kind = match error {
        SyntaxError::TooDeep => ProblemKind::TooDeep,
        _ if is_unrecoverable
            && is_last
            && (error == SyntaxError::UnexpectedEnd || is_unclosed) =>
        {
            ProblemKind::Truncated
        }
        _ => ProblemKind::InvalidJson,
    };
    table.reject_record(kind, table.line, start..cursor.offset);
    if is_unrecoverable {
        (cursor.container, cursor.is_in_wrapper) = (None, false);
    }
}
