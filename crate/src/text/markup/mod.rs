//! Rewrites the markup in a text in place, so that every word keeps its byte offset.

mod site_labels;

use std::borrow::Cow;

use memchr::memchr3_iter;
use wide::u8x16;

use self::site_labels::{find_trailing_label, match_label};
use super::unicode::{PADDING, is_apostrophe};
use crate::common::simd::{find_first, match_byte};

/// HTML and BBCode tags that do not end a phrase.
const INLINE_TAGS: &str = "a b em i span strong u url spoiler strike";
const BLOCK_TAGS: &str = "br p blockquote div font h1 h2 h3 h4 hr iframe img input li ol script \
    table td th tr ul video list olist quote";
/// These bounds on lookahead and lookbehind keep the time linear.
const MAX_TAG_BYTES: usize = 1024;
const MAX_ENTITY_BYTES: usize = 12;
const MAX_HOST_BYTES: usize = 64;

/// What a text is rewritten for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    /// Markup becomes spaces. Links and site labels are removed too.
    Tokens,
    /// Markup becomes [`PADDING`]. What remains is the text as a page shows it.
    Display,
}

/// `text` as a page shows it: without tags, and with entities and escapes decoded.
pub fn to_plain_text(text: &str) -> Cow<'_, str> {
    let mut bytes = text.as_bytes().to_vec();
    if !rewrite_markup(&mut bytes, Target::Display) {
        return text.into();
    }
    bytes.retain(|&byte| byte != PADDING);
    String::from_utf8(bytes).expect("rewriting keeps UTF-8 valid").into()
}

/// Rewrites `text`, which stays valid UTF-8. Returns whether it had any markup.
pub(super) fn rewrite_markup(text: &mut [u8], target: Target) -> bool {
    let mut rewriter = Rewriter { text, target, has_markup: false };
    let mut offset = 0;
    if target == Target::Tokens {
        offset = rewriter.remove_labels(0).unwrap_or(0);
        find_trailing_label(rewriter.text).and_then(|start| rewriter.remove_labels(start));
    }
    loop {
        offset = find_markup_start(rewriter.text, offset);
        if offset == rewriter.text.len() {
            return rewriter.has_markup;
        }
        offset = rewriter.rewrite_at(offset).unwrap_or(offset + 1);
    }
}

/// The first byte from `offset` on that can start markup, or a site label inside a text.
#[inline(never)]
fn find_markup_start(text: &[u8], mut offset: usize) -> usize {
    // `simd::find_first` would call a predicate of this size, where this loop inlines it.
    while let Some(bytes) = text[offset..].first_chunk::<16>() {
        let mask = match_markup_start(u8x16::from(*bytes)).to_bitmask();
        if mask != 0 {
            return offset + mask.trailing_zeros() as usize;
        }
        offset += 16;
    }
    find_first(text, offset, match_markup_start)
}

#[inline(always)]
fn match_markup_start(lanes: u8x16) -> u8x16 {
    let is_markup = match_byte(lanes, b'<') | match_byte(lanes, b'&') | match_byte(lanes, b'[');
    let is_slash = match_byte(lanes, b'/') | match_byte(lanes, b'\\');
    let is_separator = match_byte(lanes, b'(') | match_byte(lanes, b'\n');
    let is_capital = match_byte(lanes, b'D') | match_byte(lanes, b'R') | match_byte(lanes, b'V');
    is_markup | is_slash | is_separator | is_capital
}

/// Each method rewrites the markup at `start`, if there is any, and returns the offset to resume at.
struct Rewriter<'a> {
    text: &'a mut [u8],
    target: Target,
    has_markup: bool,
}

impl Rewriter<'_> {
    fn rewrite_at(&mut self, start: usize) -> Option<usize> {
        match self.text[start] {
            b'<' => self.remove_html_tag(start, start + 1),
            b'&' => self.decode_entity(start),
            b'\\' => self.decode_escape(start),
            b'[' => self.remove_bbcode_tag(start).or_else(|| self.remove_labels(start)),
            b'/' => self.remove_link(start),
            _ => self.remove_labels(start),
        }
    }

    /// The tag's name is at `name_start`, after `<` or `&lt;`.
    fn remove_html_tag(&mut self, start: usize, name_start: usize) -> Option<usize> {
        let rest = &self.text[name_start..self.text.len().min(name_start + MAX_TAG_BYTES)];
        let (is_block, _) = parse_tag_name(rest)?;
        let length =
            memchr3_iter(b'>', b'&', b'<', rest).find_map(|close| match &rest[close..] {
                [b'>', ..] => Some(Some(close + 1)),
                [b'<', ..] => Some(None),
                escaped => escaped.starts_with(b"&gt;").then_some(Some(close + 4)),
            })??;
        Some(self.remove(start, name_start + length, is_block))
    }

    fn remove_bbcode_tag(&mut self, start: usize) -> Option<usize> {
        let rest = &self.text[start + 1..self.text.len().min(start + MAX_TAG_BYTES)];
        let (is_block, name_end) = parse_tag_name(rest)?;
        let close = rest.iter().position(|byte| b"[]".contains(byte))?;
        // "[a]" and "[a lot]" are prose.
        let is_tag = rest[close] == b']' && b"]=".contains(&rest[name_end]) && rest[0] != b'a';
        is_tag.then(|| self.remove(start, start + close + 2, is_block))
    }

    fn decode_entity(&mut self, start: usize) -> Option<usize> {
        let (mut character, mut end) = parse_entity(self.text, start + 1)?;
        // Text that was escaped twice has entities such as `&amp;quot;`, and escaped tags.
        while character == '&'
            && let Some(inner) = parse_entity(self.text, end)
        {
            (character, end) = inner;
        }
        let tag_end = (character == '<').then(|| self.remove_html_tag(start, end)).flatten();
        Some(tag_end.unwrap_or_else(|| self.replace(start, end, character)))
    }

    /// Decodes the escapes that are left when a JSON or Python string is saved verbatim.
    fn decode_escape(&mut self, start: usize) -> Option<usize> {
        // Text that was escaped twice has two backslashes.
        let code = start + 1 + usize::from(self.text.get(start + 1) == Some(&b'\\'));
        match &self.text[code..] {
            // The backslash of "this\that" or "left\right" stands for a slash.
            [b'r' | b't', b'a'..=b'z', ..] => None,
            [b'r', b'\\', b'n', ..] => Some(self.remove(start, code + 3, true)),
            [b'n' | b'r' | b't', ..] => Some(self.remove(start, code + 1, true)),
            &[quote @ (b'\'' | b'"'), ..] => Some(self.replace(start, code + 1, quote.into())),
            [b'u', rest @ ..] => {
                let digits = str::from_utf8(rest.get(..4)?).ok()?;
                let character = char::from_u32(u32::from_str_radix(digits, 16).ok()?);
                Some(self.replace(start, code + 5, character.unwrap_or('\u{fffd}')))
            }
            _ => None,
        }
    }

    fn remove_link(&mut self, slash: usize) -> Option<usize> {
        let text = (self.target == Target::Tokens).then_some(&*self.text)?;
        let is_host_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b".-:".contains(byte);
        let before = text[..slash].iter().rev().take(MAX_HOST_BYTES);
        let host = &text[slash - before.take_while(is_host_byte).count()..slash];
        let prefix_length = if host.ends_with(b":") && text.get(slash + 1) == Some(&b'/') {
            1 + host.iter().rev().skip(1).take_while(|byte| byte.is_ascii_alphabetic()).count()
        } else if host.starts_with(b"www.") || host.ends_with(b".com") {
            host.len()
        } else {
            return None;
        };
        let is_link_byte = |byte: &&u8| byte.is_ascii_graphic() && !b"<>\"\\".contains(byte);
        let end = slash + text[slash..].iter().take_while(is_link_byte).count();
        Some(self.remove(slash - prefix_length, end, true))
    }

    /// Removes consecutive site labels.
    fn remove_labels(&mut self, start: usize) -> Option<usize> {
        let mut end = start;
        while self.target == Target::Tokens
            && let Some(length) = match_label(&self.text[end..])
        {
            end += length;
        }
        (end > start).then(|| self.fill(start, end, true))
    }

    /// Removes `start..end`. If that ends a line, the labels that start the next are removed too.
    fn remove(&mut self, start: usize, end: usize, is_line_break: bool) -> usize {
        self.fill(start, end, is_line_break);
        is_line_break.then(|| self.remove_labels(end)).flatten().unwrap_or(end)
    }

    fn fill(&mut self, start: usize, end: usize, is_line_break: bool) -> usize {
        self.has_markup = true;
        self.text[start..end].fill(if self.target == Target::Tokens { b' ' } else { PADDING });
        if is_line_break {
            self.text[start] = b'\n';
        }
        end
    }

    /// Replaces `start..end` with `character`, whose encoding is no longer.
    fn replace(&mut self, start: usize, end: usize, character: char) -> usize {
        self.fill(start, end, false);
        if character.is_alphanumeric() || is_apostrophe(character) {
            self.text[start..end].fill(PADDING);
        }
        character.encode_utf8(&mut self.text[start..end]);
        end
    }
}

/// The character and the end offset of the entity whose name is at `name_start`, after its `&`.
fn parse_entity(text: &[u8], name_start: usize) -> Option<(char, usize)> {
    let rest = &text[name_start..];
    let length = rest.iter().take(MAX_ENTITY_BYTES).position(|&byte| byte == b';')? + 1;
    let entity = ["&", str::from_utf8(&rest[..length]).ok()?].concat();
    let decoded = html_escape::decode_html_entities(&entity);
    let mut characters = decoded.chars();
    let character = characters.next().filter(|_| characters.next().is_none())?;
    Some((character, name_start + length))
}

/// If `tag` starts with a known name: whether that is a block tag, and the offset of its end.
fn parse_tag_name(tag: &[u8]) -> Option<(bool, usize)> {
    let start = usize::from(tag.starts_with(b"/"));
    let end = start + tag[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let is_among = |names: &str| {
        let mut names = names.as_bytes().split(|&byte| byte == b' ');
        names.any(|name| tag[start..end].eq_ignore_ascii_case(name))
    };
    let is_block = is_among(BLOCK_TAGS);
    (is_block || is_among(INLINE_TAGS)).then_some((is_block, end))
}
