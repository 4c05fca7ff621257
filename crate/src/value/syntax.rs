//! Finding where JSON values end, without building them.
//!
//! This is JSON as serde_json reads it, plus what Python writes besides: `NaN` and `Infinity`,
//! which read as missing, and lone surrogates, which read as U+FFFD.

use std::borrow::Cow;

use memchr::memchr;
use wide::u8x16;

use crate::common::limits;
use crate::common::simd::{self, match_byte};

/// Why the input is not a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    /// The input ends inside the value.
    UnexpectedEnd,
    /// The byte at this offset is invalid there.
    Unexpected(usize),
    TooDeep,
}

impl SyntaxError {
    /// The error for the byte at `offset`, or for the end of the input.
    pub fn at(json: &[u8], offset: usize) -> Self {
        if offset < json.len() { Self::Unexpected(offset) } else { Self::UnexpectedEnd }
    }
}

/// The offset of the first byte from `offset` that is not whitespace.
#[inline]
pub fn skip_whitespace(json: &[u8], mut offset: usize) -> usize {
    while matches!(json.get(offset), Some(b' ' | b'\n' | b'\t' | b'\r')) {
        offset += 1;
    }
    offset
}

/// Validates the value that starts at `offset` and returns the offset after it.
pub fn find_value_end(json: &[u8], offset: usize) -> Result<usize, SyntaxError> {
    find_nested_value_end(json, offset, 0)
}

fn find_nested_value_end(json: &[u8], offset: usize, depth: usize) -> Result<usize, SyntaxError> {
    let closing_bracket = match json.get(offset) {
        Some(b'"') => return find_string_end(json, offset).map(|(end, _)| end),
        Some(b'0'..=b'9') => return find_number_end(json, offset),
        Some(b'-') if json.get(offset + 1) != Some(&b'I') => return find_number_end(json, offset),
        Some(b'[') => b']',
        Some(b'{') => b'}',
        _ => return find_keyword_end(json, offset),
    };
    if depth == limits::MAX_NESTING_DEPTH {
        return Err(SyntaxError::TooDeep);
    }
    let mut offset = skip_whitespace(json, offset + 1);
    if json.get(offset) == Some(&closing_bracket) {
        return Ok(offset + 1);
    }
    loop {
        if closing_bracket == b'}' {
            offset = skip_whitespace(json, find_string_end(json, offset)?.0);
            offset = skip_whitespace(json, expect(json, offset, b':')?);
        }
        offset = skip_whitespace(json, find_nested_value_end(json, offset, depth + 1)?);
        if json.get(offset) == Some(&closing_bracket) {
            return Ok(offset + 1);
        }
        offset = skip_whitespace(json, expect(json, offset, b',')?);
    }
}

/// The offset after `byte`, which must be at `offset`.
#[inline]
pub fn expect(json: &[u8], offset: usize, byte: u8) -> Result<usize, SyntaxError> {
    if json.get(offset) == Some(&byte) {
        Ok(offset + 1)
    } else {
        Err(SyntaxError::at(json, offset))
    }
}

fn find_keyword_end(json: &[u8], offset: usize) -> Result<usize, SyntaxError> {
    let rest = &json[offset.min(json.len())..];
    for keyword in ["true", "false", "null", "NaN", "Infinity", "-Infinity"] {
        if rest.starts_with(keyword.as_bytes()) {
            return Ok(offset + keyword.len());
        } else if keyword.as_bytes().starts_with(rest) {
            return Err(SyntaxError::UnexpectedEnd);
        }
    }
    Err(SyntaxError::Unexpected(offset))
}

/// Validates the number that starts at `offset` and returns the offset after it.
pub fn find_number_end(json: &[u8], mut offset: usize) -> Result<usize, SyntaxError> {
    let find_digits_end = |from: usize| {
        let count = json[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        if count > 0 { Ok(from + count) } else { Err(SyntaxError::at(json, from)) }
    };
    offset += usize::from(json.get(offset) == Some(&b'-'));
    offset = if json.get(offset) == Some(&b'0') { offset + 1 } else { find_digits_end(offset)? };
    if json.get(offset) == Some(&b'.') {
        offset = find_digits_end(offset + 1)?;
    }
    if matches!(json.get(offset), Some(b'e' | b'E')) {
        offset = find_digits_end(
            offset + 1 + usize::from(matches!(json.get(offset + 1), Some(b'+' | b'-'))),
        )?;
    }
    Ok(offset)
}

/// Validates the string that starts at `offset`; returns the offset after it and whether it has escapes.
#[inline]
pub fn find_string_end(json: &[u8], offset: usize) -> Result<(usize, bool), SyntaxError> {
    let mut offset = expect(json, offset, b'"')?;
    let mut has_escapes = false;
    loop {
        offset = find_special_byte(json, offset);
        if json.get(offset) == Some(&b'"') {
            return Ok((offset + 1, has_escapes));
        }
        offset = find_escape_end(json, offset)?;
        has_escapes = true;
    }
}

fn find_escape_end(json: &[u8], offset: usize) -> Result<usize, SyntaxError> {
    let offset = expect(json, offset, b'\\')?;
    match json.get(offset) {
        Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => Ok(offset + 1),
        Some(b'u') => (offset + 1..offset + 5)
            .find(|&digit| !json.get(digit).is_some_and(u8::is_ascii_hexdigit))
            .map_or(Ok(offset + 5), |invalid| Err(SyntaxError::at(json, invalid))),
        _ => Err(SyntaxError::at(json, offset)),
    }
}

/// The offset of the next quote, backslash or control character, else the length.
#[inline(always)]
pub(super) fn find_special_byte(json: &[u8], offset: usize) -> usize {
    simd::find_first(json, offset, |lanes| {
        match_byte(lanes, b'"') | match_byte(lanes, b'\\') | lanes.simd_lt(u8x16::splat(0x20))
    })
}

/// Decodes the `content` between the quotes of a validated string.
pub fn unescape(mut content: &str) -> Cow<'_, str> {
    if simd::find_first(content.as_bytes(), 0, |lanes| match_byte(lanes, b'\\')) == content.len() {
        return content.into();
    }
    let mut text = String::with_capacity(content.len());
    while let Some(offset) = memchr(b'\\', content.as_bytes()) {
        let (character, length) = decode_escape(&content.as_bytes()[offset..]);
        text.push_str(&content[..offset]);
        text.push(character);
        content = &content[offset + length..];
    }
    (text + content).into()
}

/// Like [`unescape`], in place. Returns the new length.
pub fn unescape_in_place(content: &mut [u8]) -> usize {
    let (mut read, mut written) = (0, 0);
    loop {
        let literal_length = memchr(b'\\', &content[read..]).unwrap_or(content.len() - read);
        if read != written {
            content.copy_within(read..read + literal_length, written);
        }
        (read, written) = (read + literal_length, written + literal_length);
        if read == content.len() {
            return written;
        }
        let (character, length) = decode_escape(&content[read..]);
        written += character.encode_utf8(&mut content[written..]).len();
        read += length;
    }
}

/// Decodes a validated escape. Returns the character and the length of the escape.
fn decode_escape(escape: &[u8]) -> (char, usize) {
    let unit = |offset: usize| {
        let digits = escape.get(offset..offset + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    match escape[1] {
        b'u' => match char::decode_utf16([0, 6].into_iter().map_while(unit)).next() {
            Some(Ok(character)) => (character, 6 * character.len_utf16()),
            _ => (char::REPLACEMENT_CHARACTER, 6),
        },
        b'b' => ('\u{8}', 2),
        b'f' => ('\u{c}', 2),
        b'n' => ('\n', 2),
        b'r' => ('\r', 2),
        b't' => ('\t', 2),
        literal => (literal.into(), 2),
    }
}

/// The JSON texts directly in a validated list or object; an object's keys and values alternate.
pub(super) fn children(json: &str) -> impl Iterator<Item = &str> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let start = skip_whitespace(json.as_bytes(), offset + 1);
        let end = find_value_end(json.as_bytes(), start).ok()?;
        offset = skip_whitespace(json.as_bytes(), end);
        Some(&json[start..end])
    })
}

/// The keys of a validated object, each with its value's JSON text.
pub(super) fn entries(json: &str) -> impl Iterator<Item = (Cow<'_, str>, &str)> {
    let mut children = children(json);
    std::iter::from_fn(move || {
        let key = children.next()?;
        Some((unescape(&key[1..key.len() - 1]), children.next()?))
    })
}

/// The JSON text under `key` in a validated list or object. The last of duplicate keys wins.
pub(super) fn child<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    if json.starts_with('{') {
        return entries(json).filter(|(name, _)| name == key).last().map(|(_, value)| value);
    }
    let index: isize = key.parse().ok()?;
    let origin = if index < 0 { children(json).count() } else { 0 };
    children(json).nth(origin.checked_add_signed(index)?)
}
