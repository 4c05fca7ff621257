//! Moving through the brackets of a JSON document from one record to the next. The boundary search
//! and the parser both use this, so they agree. Commas between records and pages are optional.

use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::document::{Container, Document};
use super::entries::{find_first_object, parse_key, sample_entries};
use super::separators::skip_separators;
use crate::format::Edges;
use crate::format::line::{find_line_end, find_next_line, is_comment};
use crate::value::syntax::{self, SyntaxError, skip_whitespace};

/// Objects nested deeper in a wrapper are not searched for lists.
const MAX_WRAPPER_DEPTH: usize = 16;

pub(super) struct Cursor<'a> {
    document: &'a Document,
    is_file_start: bool,
    pub offset: usize,
    /// The keys of the open objects in the wrapper, then that of the open container.
    pub path: Vec<String>,
    pub is_in_wrapper: bool,
    /// The list or keyed object of records that is open.
    pub container: Option<Container>,
}

pub(super) enum Token {
    /// A record that starts at `start`, with its key if it has one.
    Record {
        start: usize,
        key: Option<Range<usize>>,
        value: usize,
    },
    /// The start of a container of records, at the cursor's path.
    ContainerStart,
    /// The entry at `start`, a list of objects that are not records.
    SkippedList {
        start: usize,
    },
    Error {
        start: usize,
        error: SyntaxError,
    },
    End,
}

impl<'a> Cursor<'a> {
    /// Every partition but the first starts just after a record.
    pub fn new(document: &'a Document, edges: &Edges) -> Self {
        let path = edges.json_path.clone();
        let container = match document.container {
            _ if edges.first => None,
            Container::File => None,
            Container::Keyed if document.is_records_path(&path) => Some(Container::Keyed),
            _ => Some(Container::List),
        };
        Self {
            document,
            is_file_start: edges.first,
            offset: 0,
            is_in_wrapper: !path.is_empty(),
            path,
            container,
        }
    }

    pub fn next_token(&mut self, json: &[u8]) -> Token {
        let has_wrapper = !self.document.path.is_empty();
        loop {
            let start = skip_separators(json, self.offset);
            let Some(&byte) = json.get(start) else { return Token::End };
            self.offset = start + 1;
            match (self.container, byte) {
                _ if is_comment(&json[start..]) => self.offset = find_next_line(json, start),
                (Some(Container::Keyed), b'}') | (Some(Container::List), b']') => {
                    self.container = None;
                    self.path.pop();
                }
                (Some(Container::Keyed), _) => {
                    return match parse_key(json, start) {
                        Ok((key, value)) => Token::Record { start, key: Some(key), value },
                        Err(error) => Token::Error { start, error },
                    };
                }
                (None, b'}') if self.is_in_wrapper => {
                    self.is_in_wrapper = self.path.pop().is_some()
                }
                (None, _) if self.is_in_wrapper => match self.visit_entry(json, start) {
                    Ok(None) => {}
                    Ok(Some(token)) => return token,
                    Err(error) => return Token::Error { start, error },
                },
                (None, b'[' | b']') if has_wrapper => {}
                (None, b'{') if has_wrapper => self.is_in_wrapper = true,
                (None, _)
                    if !has_wrapper && Some(byte) == self.document.container.opening_bracket() =>
                {
                    self.container = Some(self.document.container);
                }
                _ => return Token::Record { start, key: None, value: start },
            }
        }
    }

    /// Enters the wrapper's entry at `start` if it can hold records, and skips it if not.
    fn visit_entry(&mut self, json: &[u8], start: usize) -> Result<Option<Token>, SyntaxError> {
        let document = self.document;
        let (key, value) = parse_key(json, start)?;
        let first = *json.get(value).ok_or(SyntaxError::UnexpectedEnd)?;
        let mut path = self.path.clone();
        path.push(syntax::unescape(&String::from_utf8_lossy(&json[key])).into());
        let is_records_path = document.is_records_path(&path);
        let mut container = (is_records_path
            && Some(first) == document.container.opening_bracket())
        .then_some(document.container);
        let mut skipped = None;
        if container.is_none() && first == b'{' && path == document.path {
            // A feed converted from XML has a lone record in place of a list of one.
            return Ok(Some(Token::Record { start: value, key: None, value }));
        } else if container.is_none()
            && first == b'['
            && let Some(siblings) = &document.siblings
            && let Some(record) = find_first_object(json, value)
        {
            syntax::find_value_end(json, record)?;
            container = siblings.matches_record(json, record).then_some(Container::List);
            // Objects with one key are links and the like, not data.
            skipped =
                (sample_entries(json, record).len() > 1).then_some(Token::SkippedList { start });
        }
        if container.is_some() || first == b'{' && path.len() < MAX_WRAPPER_DEPTH {
            (self.path, self.container, self.offset) = (path, container, value + 1);
            return Ok(container.map(|_| Token::ContainerStart));
        }
        self.offset = syntax::find_value_end(json, value)?;
        Ok(skipped)
    }

    /// Whether a partition can start here.
    pub fn is_among_records(&self) -> bool {
        self.container.is_some() || self.document.container == Container::File
    }

    /// Moves past the invalid text at `start`. `None` if nothing can be read after it.
    pub fn recover(&mut self, json: &[u8], start: usize) -> Option<()> {
        let resume_offset = if self.is_among_records() && matches!(json[start], b'{' | b'"') {
            self.find_similar_record(json, start)
        } else if self.is_among_records() {
            memchr(b'{', &json[start + 1..]).map(|found| start + 1 + found)
        } else {
            find_line_end(json, start)
        };
        self.offset = resume_offset.unwrap_or(json.len());
        resume_offset.map(drop)
    }

    /// Brackets are unreliable after an error. The next record is the next text that starts as the
    /// invalid one did: with the same indentation, or with the same key. If it has neither, the
    /// next record is any object that follows another.
    fn find_similar_record(&self, json: &[u8], start: usize) -> Option<usize> {
        let get_indentation = |offset: usize| {
            let width =
                json[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            json[..offset - width]
                .last()
                .map_or(self.is_file_start, |&byte| byte == b'\n')
                .then_some(width)
        };
        let indentation = get_indentation(start);
        let key =
            parse_key(json, skip_whitespace(json, start + 1)).ok().filter(|_| json[start] == b'{');
        let prefix = key.map(|(key, _)| &json[start..=key.end]);
        let has_no_marker = indentation.is_none() && prefix.is_none() && json[start] == b'{';
        memchr_iter(json[start], &json[start + 1..]).map(|found| start + 1 + found).find(
            |&offset| {
                let before = || json[..offset].trim_ascii_end();
                indentation.is_some() && get_indentation(offset) == indentation
                    || prefix.is_some_and(|prefix| json[offset..].starts_with(prefix))
                        && matches!(before().last(), Some(b',' | b'}'))
                    || has_no_marker && matches!(before(), [.., b'}'] | [.., b'}', b','])
            },
        )
    }
}
