//! What can separate JSON records: whitespace, byte-order marks, and the extra commas that remain
//! when a list is split into lines or edited by hand.

use std::ops::Range;

use crate::format::line::skip_byte_order_mark;
use crate::table::Utf8Buffer;
use crate::value::syntax;

fn is_separator(byte: &u8) -> bool {
    *byte == b',' || byte.is_ascii_whitespace()
}

/// The first offset from `offset` that is not in a separator.
#[inline]
pub(super) fn skip_separators(json: &[u8], mut offset: usize) -> usize {
    loop {
        let end = offset + json[offset..].iter().take_while(|byte| is_separator(byte)).count();
        offset = skip_byte_order_mark(json, end);
        if offset == end {
            return offset;
        }
    }
}

pub(super) fn trim_separators(text: &[u8]) -> &[u8] {
    let text = &text[skip_separators(text, 0)..];
    &text[..text.iter().rposition(|byte| !is_separator(byte)).map_or(0, |last| last + 1)]
}

/// Replaces each comma before a closing bracket in `span` with a space, and returns whether there
/// was one. They cannot just be skipped, because nested values are parsed again later.
#[cold]
pub(super) fn erase_trailing_commas(text: &mut Utf8Buffer, span: Range<usize>) -> bool {
    let mut has_erased = false;
    text.rewrite(span, &mut |json| {
        let mut offset = 0;
        while offset < json.len() {
            if matches!(json[offset], b'}' | b']')
                && let [before @ .., b','] = json[..offset].trim_ascii_end()
                && !matches!(before.trim_ascii_end(), [.., b'{' | b'[' | b',' | b':'])
            {
                let comma = before.len();
                (json[comma], has_erased) = (b' ', true);
            }
            offset = match json[offset] {
                b'"' => syntax::find_string_end(json, offset).map_or(json.len(), |(end, _)| end),
                _ => offset + 1,
            };
        }
        json.len()
    });
    has_erased
}
