//! Where a quoted cell ends. The boundary search and the parser both call this, so they agree.

use memchr::{memchr, memrchr_iter};
use serde::{Deserialize, Serialize};
use wide::u8x16;

use super::Syntax;
use crate::common::limits;
use crate::common::simd::{self, match_byte};
use crate::format::line::BYTE_ORDER_MARK;

/// How far the end of a cell with unescaped quotes is searched for.
const MAX_UNESCAPED_CELL_BYTES: usize = 64 << 10;

/// How a file protects cells that contain its delimiter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Quoting {
    /// Quotes are text.
    None,
    #[default]
    Quoted,
    /// The head of a tab-separated file had too few quotes to tell. A quote opens a cell unless
    /// that cell would contain a tab.
    Unproven,
}

/// How a quote inside a quoted cell is written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Escape {
    Doubled,
    Backslash,
    /// It is not escaped at all.
    Missing,
}

/// The meaning of a quote at the start of a cell.
pub(super) enum Quote {
    /// It opens a cell that the quote at `close` ends. The delimiter or line ending is at `end`.
    Closed { close: usize, end: usize, escape: Option<Escape>, line_count: u32 },
    /// The next quote is not at the end of a cell, so this one is text. As an opening quote it
    /// would merge the rows up to there.
    Stray,
    /// No quote follows, so it is text too, unless the file is truncated.
    Unclosed,
    /// More bytes are needed.
    Incomplete,
}

#[inline(always)]
pub(super) fn match_quote_or_line_ending(lanes: u8x16) -> u8x16 {
    match_byte(lanes, b'"') | match_byte(lanes, b'\n') | match_byte(lanes, b'\r')
}

impl Syntax {
    /// Whether the quote at `open` is at the start of a cell.
    #[inline]
    pub fn is_cell_start(&self, bytes: &[u8], open: usize) -> bool {
        let padding =
            bytes[..open].iter().rev().take_while(|&&byte| self.has_padding && byte == b' ');
        let before = &bytes[..open - padding.count()];
        let delimiter_start = before.len().checked_sub(1 + self.delimiter_tail.len());
        let line = before.strip_suffix(BYTE_ORDER_MARK).unwrap_or(before);
        matches!(line.last(), None | Some(b'\n' | b'\r'))
            || delimiter_start.is_some_and(|start| self.starts_with_delimiter(&before[start..]))
    }

    /// An offset late in `bytes` from which the search for a boundary can start. A quote that is
    /// neither escaped nor at the start of a cell opens none, and no cell with a line ending or
    /// another cell's opening quote continues past it.
    pub fn find_unquoted_offset(&self, bytes: &[u8]) -> usize {
        let is_unpaired = |&quote: &usize| {
            !self.is_cell_start(bytes, quote)
                && !matches!(bytes[quote - 1], b'"' | b'\\')
                && bytes.get(quote + 1).is_some_and(|&next| next != b'"')
        };
        if self.quoting == Quoting::None || self.has_unescaped_quotes {
            return 0;
        }
        memrchr_iter(b'"', bytes).find(is_unpaired).map_or(0, |quote| quote + 1)
    }

    /// Classifies the quote at `open`. `is_complete` says that no bytes follow `bytes`.
    #[inline]
    pub fn scan_quoted_cell(&self, bytes: &[u8], open: usize, is_complete: bool) -> Quote {
        match self.scan_escaped(bytes, open, is_complete, self.backslashes == Some(true)) {
            failure @ (Quote::Stray | Quote::Unclosed) => {
                self.scan_irregular(bytes, open, is_complete).unwrap_or(failure)
            }
            quote => quote,
        }
    }

    /// The first quote in `head` from `offset`, and its meaning if it starts a cell.
    pub fn find_next_quote(&self, head: &[u8], offset: usize) -> Option<(usize, Option<Quote>)> {
        let open = offset + memchr(b'"', &head[offset..])?;
        Some((
            open,
            self.is_cell_start(head, open).then(|| self.scan_quoted_cell(head, open, true)),
        ))
    }

    #[inline]
    fn scan_escaped(
        &self,
        bytes: &[u8],
        open: usize,
        is_complete: bool,
        backslashes: bool,
    ) -> Quote {
        let (mut offset, mut line_count) = (open + 1, 0);
        let mut escape = backslashes.then_some(Escape::Backslash);
        let find_next =
            |offset| simd::find_first_distant(bytes, offset, match_quote_or_line_ending);
        while let Some(close) = Some(find_next(offset)).filter(|&close| close < bytes.len()) {
            let content = &bytes[offset..close];
            offset = close + 1;
            if self.quoting == Quoting::Unproven && content.contains(&self.delimiter) {
                return Quote::Stray;
            } else if bytes[close] != b'"' {
                line_count += u32::from(!bytes[close..].starts_with(b"\r\n"));
                continue;
            } else if backslashes
                && content.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1
            {
                continue;
            }
            let mut end = offset;
            while bytes.get(end) == Some(&b' ') && self.delimiter != b' ' {
                end += 1;
            }
            match bytes.get(end) {
                Some(b'"') if end == offset => {
                    (offset, escape) = (offset + 1, escape.or(Some(Escape::Doubled)));
                }
                _ if !is_complete && end + self.delimiter_tail.len() >= bytes.len() => {
                    return Quote::Incomplete;
                }
                Some(&next)
                    if !self.starts_with_delimiter(&bytes[end..])
                        && next != b'\n'
                        && next != b'\r' =>
                {
                    return Quote::Stray;
                }
                _ => return Quote::Closed { close, end, escape, line_count },
            }
        }
        let is_final = is_complete || bytes.len() - open > limits::MAX_RECORD_BYTES / 4 * 3;
        if is_final { Quote::Unclosed } else { Quote::Incomplete }
    }

    /// Tries the other ways to write an inner quote, on a cell that does not close under the dialect.
    #[cold]
    fn scan_irregular(&self, bytes: &[u8], open: usize, is_complete: bool) -> Option<Quote> {
        // A backslash escape is accepted within one line only, where a mistake cannot merge rows.
        let backslashed =
            self.backslashes.is_none().then(|| self.scan_escaped(bytes, open, is_complete, true));
        backslashed
            .filter(|quote| {
                matches!(quote, Quote::Closed { line_count: 0, .. } | Quote::Incomplete)
            })
            .or_else(|| self.scan_unescaped(bytes, open, is_complete))
    }

    /// Scans a cell such as `"It says "new", but is not"`, from a writer that escapes nothing.
    /// A delimiter inside it must be punctuation, with a space after it.
    fn scan_unescaped(&self, bytes: &[u8], open: usize, is_complete: bool) -> Option<Quote> {
        if self.quoting != Quoting::Quoted {
            return None;
        }
        let (mut inner_count, mut line_count) = (0, 0);
        for offset in (open + 1..bytes.len()).take(MAX_UNESCAPED_CELL_BYTES) {
            let (previous, rest) = (bytes[offset - 1], &bytes[offset + 1..]);
            let after_delimiter = rest.get(1 + self.delimiter_tail.len());
            if after_delimiter.is_none() && !is_complete {
                return Some(Quote::Incomplete);
            }
            match bytes[offset] {
                // Only then does the boundary search start outside every cell.
                b'\n' | b'\r' if !self.has_unescaped_quotes => return None,
                b'\n' | b'\r' => line_count += u32::from(!bytes[offset..].starts_with(b"\r\n")),
                b'"' if self.is_cell_start(bytes, offset) => return None,
                b'"' if inner_count == 0 => {
                    // In `"Best" is too strong`, the first inner quote closes a quotation.
                    let opens_quotation = matches!(previous, b' ' | b'(' | b':' | b'"');
                    if !opens_quotation && !previous.is_ascii_digit() {
                        return None;
                    }
                    inner_count = 1;
                }
                b'"' => {
                    let is_punctuation = after_delimiter == Some(&b' ')
                        && (!self.has_padding || inner_count % 2 == 1);
                    if matches!(rest.first(), None | Some(b'\n' | b'\r'))
                        || self.starts_with_delimiter(rest) && !is_punctuation
                    {
                        let escape = Some(Escape::Missing);
                        return Some(Quote::Closed {
                            close: offset,
                            end: offset + 1,
                            escape,
                            line_count,
                        });
                    }
                    inner_count += 1;
                }
                _ if self.starts_with_delimiter(&bytes[offset..])
                    && rest.get(self.delimiter_tail.len()) != Some(&b' ') =>
                {
                    return None;
                }
                _ => {}
            }
        }
        None
    }

    /// Whether `rest`, from an unclosed quote to the end of the file, is a truncated cell: it ends
    /// inside a line, and none of its later lines could be a row.
    pub fn is_truncated(&self, rest: &[u8]) -> bool {
        let could_be_row = |line: &[u8]| {
            let is_delimiter =
                |pair: &&[u8]| pair[0] == self.delimiter && (self.has_padding || pair[1] != b' ');
            line.windows(2).filter(is_delimiter).count() + 1 >= self.column_count
        };
        self.quoting != Quoting::Unproven
            && !matches!(rest.last(), Some(b'\n' | b'\r'))
            && !rest.split(|byte| matches!(byte, b'\n' | b'\r')).skip(1).any(could_be_row)
    }
}

impl Escape {
    /// Removes the escapes from the content of a quoted cell, and returns its new length.
    pub fn unescape_in_place(self, cell: &mut [u8]) -> usize {
        let (mut read, mut written) = (0, 0);
        while read < cell.len() {
            let rest = &cell[read..];
            let escape = match self {
                Self::Backslash => {
                    rest.windows(2).position(|pair| matches!(pair, b"\\\"" | b"\\\\" | b"\"\""))
                }
                Self::Doubled => memchr(b'"', rest),
                Self::Missing => None,
            };
            let literal_length = escape.unwrap_or(rest.len());
            if read != written {
                cell.copy_within(read..read + literal_length, written);
            }
            (read, written) = (read + literal_length + 2, written + literal_length);
            if escape.is_some() {
                cell[written] = cell[read - 1];
                written += 1;
            }
        }
        written
    }
}
