//! Inferring a file's layout from its first bytes.

use memchr::{memchr, memmem, memrchr};

use super::layout::Parser;
use super::line::{convert_cr_to_lf, split_lines, take_lines};
use super::text::{RawText, TextLines};
use super::{FormatName, Layout, SniffOptions, csv, json, key_value};
use crate::common::error::{Code, Result};

/// The prefix that is checked for binary data and markup.
const TEXT_SAMPLE_BYTES: usize = 8 << 10;

const WEB_PAGE_MESSAGE: &str = "it is a web page, not a file of records";
/// The signatures of files that are often saved in place of the data, with their messages.
const UNSUPPORTED_SIGNATURES: [(&str, &str); 3] = [
    ("<!doctype html", WEB_PAGE_MESSAGE),
    ("<html", WEB_PAGE_MESSAGE),
    (
        "version https://git-lfs",
        "it is only Git LFS's pointer to the file; fetch that with `git lfs pull`",
    ),
];
/// The HTML elements that a line of scraped text can start with.
const INLINE_HTML_TAGS: [&str; 10] = ["p", "br", "b", "i", "u", "a", "em", "strong", "span", "div"];

/// The layout of the file that starts with `head`, or `None` if more bytes are needed.
/// `is_complete` says that `head` is the whole file.
pub fn sniff(head: &[u8], is_complete: bool, options: SniffOptions) -> Result<Option<Layout>> {
    let overrides = options.overrides;
    if overrides.format.is_none() {
        validate_text(head, is_complete, overrides.delimiter.is_some())?;
    }
    let has_cr_line_endings = overrides.delimiter.is_none()
        && memchr(b'\n', head).is_none()
        && memchr(b'\r', &head[..head.len().saturating_sub(1)]).is_some();
    let converted = has_cr_line_endings.then(|| convert_cr_to_lf(head));
    let head = converted.as_deref().unwrap_or(head);
    let skipped_bytes = take_lines(head, overrides.skip_lines.unwrap_or(0)).len();
    if skipped_bytes == head.len() && !is_complete {
        return Ok(None);
    }
    Ok(sniff_format(&head[skipped_bytes..], is_complete, options)?.map(|layout| Layout {
        // The CSV parser handles CR itself, and keeps it in a quoted cell.
        has_cr_line_endings: has_cr_line_endings && !matches!(layout.parser, Parser::Csv(_)),
        preamble_bytes: skipped_bytes + layout.preamble_bytes,
        ..layout
    }))
}

/// Fails if `head` is empty, binary, or text of a kind that holds no readable records.
fn validate_text(head: &[u8], is_complete: bool, allows_control_bytes: bool) -> Result<()> {
    let text = head.trim_ascii_start();
    let sample = &text[..text.len().min(TEXT_SAMPLE_BYTES)];
    // Text can contain a control character; binary formats are full of them.
    let control_count =
        sample.iter().filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)).count();
    let has_prefix = |prefix: &str| {
        sample
            .get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
    };
    if text.is_empty() && is_complete {
        Err(Code::EmptyFile.with_message("it is empty"))
    } else if control_count > 1 && 50 * control_count > sample.len() && !allows_control_bytes {
        Err(Code::BinaryFile.with_message("it holds binary data, not text"))
    } else if let Some((_, message)) =
        UNSUPPORTED_SIGNATURES.iter().find(|(prefix, _)| has_prefix(prefix))
    {
        Err(Code::UnreadableFile.with_message(*message))
    } else if is_xml(sample) {
        Err(Code::UnreadableFile
            .with_message("it is XML, which cannot be read; export it as CSV or JSON"))
    } else {
        Ok(())
    }
}

/// Whether `text` starts with a declaration, or with a start tag that some end tag follows.
fn is_xml(text: &[u8]) -> bool {
    let Some(tag) = text.strip_prefix(b"<") else { return false };
    let name_length = tag.iter().take_while(|byte| !b" \t\r\n/>".contains(byte)).count();
    let name = &tag[..name_length];
    let is_html = INLINE_HTML_TAGS.iter().any(|html| html.as_bytes().eq_ignore_ascii_case(name));
    let is_markup = name.first().is_some_and(|first| !first.is_ascii_digit()) && !is_html;
    let has_end_tag = [b"</", b"/>"].iter().any(|marker| memmem::find(text, *marker).is_some());
    name.eq_ignore_ascii_case(b"?xml") || is_markup && has_end_tag
}

fn sniff_format(head: &[u8], is_complete: bool, options: SniffOptions) -> Result<Option<Layout>> {
    use FormatName::*;
    let overrides = options.overrides;
    let without_preamble = |parser| Ok(Some(Layout::new(parser, 0)));
    let implies_csv = overrides.delimiter.is_some() && overrides.records_at.is_none();
    let format = overrides.format.or(implies_csv.then_some(Csv));
    let json_start = match format {
        Some(Text) if overrides.delimiter.as_deref() == Some("") => {
            return Err(Code::InvalidArgument.with_message("A delimiter must not be empty"));
        }
        Some(Text) => {
            return without_preamble(Parser::RawText(RawText {
                delimiter: overrides.delimiter.clone(),
            }));
        }
        Some(Lines) => return without_preamble(Parser::TextLines(TextLines::sniff(head))),
        Some(Csv | KeyValue) => None,
        Some(Jsonl) => Some(0),
        Some(Json | Python) => json::find_start(head).or(Some(0)),
        None => json::find_start(head),
    };
    if let Some(preamble_bytes) = json_start {
        let layout = json::sniff(&head[preamble_bytes..], is_complete, options);
        return Ok(layout.map(|layout| Layout { preamble_bytes, ..layout }));
    }
    // The other formats are inferred from whole lines, and a single line may be a header.
    let end =
        if is_complete { Some(head.len()) } else { memrchr(b'\n', head).map(|found| found + 1) };
    let has_two_lines = |head: &&[u8]| {
        is_complete || split_lines(head).filter(|line| !line.is_empty()).nth(1).is_some()
    };
    let Some(head) = end.map(|end| &head[..end]).filter(has_two_lines) else { return Ok(None) };
    if format != Some(Csv)
        && let Some(layout) = key_value::sniff(head, format.is_some(), options.vocabulary)
    {
        return Ok(Some(layout));
    }
    let lines = TextLines::sniff(head);
    let is_forced = format.is_some() || overrides.header.is_some();
    if (is_forced || !lines.has_labels)
        && let Some(layout) = csv::sniff(head, options, is_forced)?
    {
        return Ok(Some(layout));
    }
    without_preamble(Parser::TextLines(lines))
}
