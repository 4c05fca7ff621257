//! Finding lines in bytes.

/// U+FEFF in UTF-8. Concatenating files leaves it at the start of a line.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub fn count_lines(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

/// The offset after the first line feed at or after `start`.
pub fn find_line_end(bytes: &[u8], start: usize) -> Option<usize> {
    Some(start + memchr::memchr(b'\n', bytes.get(start..)?)? + 1)
}

/// Like [`find_line_end`], where the last line ends with `bytes`.
#[inline]
pub fn find_next_line(bytes: &[u8], start: usize) -> usize {
    find_line_end(bytes, start).unwrap_or(bytes.len())
}

/// The lines of `bytes`, without their endings.
pub fn split_lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line = bytes.split_off(..find_next_line(bytes, 0))?;
        (!line.is_empty()).then(|| strip_line_ending(line))
    })
}

/// The first `count` lines of `bytes` with their endings, or all if there are fewer.
pub fn take_lines(bytes: &[u8], count: usize) -> &[u8] {
    let end = (0..count).try_fold(0, |offset, _| find_line_end(bytes, offset));
    &bytes[..end.unwrap_or(bytes.len())]
}

pub fn strip_line_ending(line: &[u8]) -> &[u8] {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// `offset`, or the offset after the byte-order mark that starts there.
#[inline(always)]
pub fn skip_byte_order_mark(bytes: &[u8], offset: usize) -> usize {
    if let [0xef, 0xbb, 0xbf, ..] = bytes[offset..] {
        offset + BYTE_ORDER_MARK.len()
    } else {
        offset
    }
}

pub fn convert_cr_to_lf(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect()
}

/// Whether `text` starts with a comment or a Markdown code fence.
pub fn is_comment(text: &[u8]) -> bool {
    text.starts_with(b"//") || text.starts_with(b"```")
}
