//! Inferring whether a file is JSON, and how its records are arranged.

use super::document::{Container, Document, EACH_KEY, EACH_LIST};
use super::python::to_json;
use super::separators::{skip_separators, trim_separators};
use super::{Columns, wrapper};
use crate::format::layout::Parser;
use crate::format::line::{find_line_end, is_comment, split_lines};
use crate::format::{FormatName, Layout, SniffOptions};
use crate::value::syntax::{self, SyntaxError, skip_whitespace};

/// How many lines show whether each is a record.
const MAX_SAMPLE_LINES: usize = 20;

/// The offset of the JSON in `head`, after any comments; `None` if `head` is not JSON.
pub(in crate::format) fn find_start(head: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let rest = &head[skip_whitespace(head, start)..]
        && (is_comment(rest) || rest.starts_with(b"#"))
    {
        start = find_line_end(head, head.len() - rest.len())?;
    }
    let json = head[start..].trim_ascii_start();
    let is_json = match (*json.first()?, &json[skip_separators(json, 1)..]) {
        (b'{', [] | [b'"' | b'\'' | b'}', ..] | [b'u', b'\'', ..])
        | (b'[', [] | [b'{' | b'[', ..]) => true,
        // Prose and headers can start with a bracket too.
        (b'{' | b'[', _) => {
            let json = to_json(json, false);
            match syntax::find_value_end(&json, 0) {
                Ok(end) => is_at_line_end(&json[end..]),
                Err(error) => error == SyntaxError::UnexpectedEnd,
            }
        }
        // The first line may be the end of a record, if a file was split by size.
        _ => split_lines(json).nth(2).is_some() && has_object_lines(json),
    };
    is_json.then_some(start)
}

/// The layout of the JSON that `head` starts with; `None` if more bytes are needed.
pub(in crate::format) fn sniff(
    head: &[u8],
    is_complete: bool,
    options: SniffOptions,
) -> Option<Layout> {
    let first_object = memchr::memchr(b'{', head).unwrap_or_else(|| skip_whitespace(head, 0));
    let is_invalid = |json: &[u8], offset| {
        matches!(syntax::find_value_end(json, offset), Err(SyntaxError::Unexpected(_)))
    };
    let is_python = match options.overrides.format {
        Some(FormatName::Jsonl) => return Some(Layout::new(Parser::JsonLines, 0)),
        Some(format) => format == FormatName::Python,
        None if is_invalid(head, first_object) => {
            let mut lines = split_lines(&head[first_object..]).take(MAX_SAMPLE_LINES);
            !is_invalid(&to_json(&head[first_object..], false), 0)
                || lines.any(|line| line.starts_with(b"{'"))
        }
        None => false,
    };
    let translated = is_python.then(|| to_json(head, false));
    let parser = infer_arrangement(translated.as_deref().unwrap_or(head), is_complete, options)?;
    Some(Layout { is_python, ..Layout::new(parser, 0) })
}

fn infer_arrangement(head: &[u8], is_complete: bool, options: SniffOptions) -> Option<Parser> {
    let create_parser =
        |path, container| Some(Parser::JsonDocument(Document { path, container, siblings: None }));
    let records_at = options.overrides.records_at.as_deref();
    if let Some(path) = records_at.filter(|path| !path.is_empty() && *path != EACH_LIST) {
        let mut path: Vec<String> = path.split('.').map(Into::into).collect();
        let container =
            path.pop_if(|last| last == EACH_KEY).map_or(Container::List, |_| Container::Keyed);
        return create_parser(path, container);
    }
    let start = skip_whitespace(head, 0);
    let is_list = head.get(start) == Some(&b'[');
    let end = syntax::find_value_end(head, start);
    let rest = &head[end.unwrap_or(head.len())..];
    let first = if is_list { skip_separators(head, start + 1) } else { start };
    let starts_with_object = head.get(first) == Some(&b'{');
    // The records in a wrapper's list can be one to a line too.
    let opens_list =
        split_lines(head).take(MAX_SAMPLE_LINES).any(|line| line.trim_ascii_end().ends_with(b"["));
    let has_lines = !is_list && !opens_list && has_object_lines(head);
    if starts_with_object && records_at != Some("") {
        let next = rest.trim_ascii_start();
        let is_followed = !next.is_empty() && !is_comment(next);
        let is_invalid_line = has_lines && matches!(end, Err(SyntaxError::Unexpected(_)));
        let is_only_value = !(is_list || is_followed || is_invalid_line);
        if is_only_value && Columns::matches(head, start, is_complete, options.vocabulary) {
            return is_complete.then_some(Parser::JsonColumns);
        }
        if let Some(mut document) =
            wrapper::find_records(head, first, is_only_value, options.vocabulary)
        {
            if records_at == Some(EACH_LIST) {
                document.name_lists();
            }
            return Some(Parser::JsonDocument(document));
        }
    }
    let is_single_line = end
        .is_ok_and(|end| find_line_end(head, start).is_none_or(|line_end| line_end > end))
        && is_at_line_end(rest);
    match end {
        _ if is_list && !starts_with_object && is_single_line && !rest.trim_ascii().is_empty() => {
            Some(Parser::JsonLines)
        }
        _ if is_list => create_parser(Vec::new(), Container::List),
        Err(SyntaxError::UnexpectedEnd) if !is_complete && !has_lines => None,
        _ if is_single_line || has_lines => Some(Parser::JsonLines),
        _ => create_parser(Vec::new(), Container::File),
    }
}

/// Whether only separators remain on the line that `rest` starts in.
fn is_at_line_end(rest: &[u8]) -> bool {
    split_lines(rest).next().is_none_or(|line| trim_separators(line).is_empty())
}

/// Whether most of the first lines are one object each.
fn has_object_lines(head: &[u8]) -> bool {
    let lines = split_lines(head).map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.take(MAX_SAMPLE_LINES).collect();
    // An indented object is part of a larger one.
    let is_object = |line: &&&[u8]| {
        !line[0].is_ascii_whitespace()
            && matches!(trim_separators(line), [b'{', b'"' | b'\'' | b' ', .., b'}'])
    };
    lines.len() > 1 && 2 * lines.iter().filter(is_object).count() >= lines.len()
}
