//! Text that parsers read as bytes and unescape in place, and that is always valid UTF-8.

use std::ops::{Deref, Range};

use crate::common::simd;

/// A `String` that dereferences to bytes. [`Utf8Buffer::rewrite`] is the only way to change them.
#[derive(Default)]
pub struct Utf8Buffer(pub(super) String);

impl Utf8Buffer {
    /// Takes `bytes` without a copy, or returns them if they are not UTF-8.
    pub(super) fn from_bytes(bytes: Vec<u8>) -> Result<Self, Vec<u8>> {
        if simdutf8::basic::from_utf8(&bytes).is_err() {
            return Err(bytes);
        }
        // SAFETY: `bytes` has just been validated, with SIMD, which `String::from_utf8` lacks.
        Ok(Self(unsafe { String::from_utf8_unchecked(bytes) }))
    }

    /// Lets `edit` overwrite the bytes at `span` and return how many of them are its result.
    /// Fills the rest of `span` with spaces, and returns the span of the result.
    ///
    /// # Panics
    /// If `span` splits a character, or the result is not UTF-8.
    pub fn rewrite(
        &mut self,
        span: Range<usize>,
        edit: &mut dyn FnMut(&mut [u8]) -> usize,
    ) -> Range<usize> {
        assert!(self.0.get(span.clone()).is_some(), "span must hold whole characters");
        // The buffer is empty until the result is validated, so a panic exposes no invalid text.
        let mut bytes = std::mem::take(&mut self.0).into_bytes();
        let target = &mut bytes[span.clone()];
        let length = edit(target);
        target[length..].fill(b' ');
        let non_ascii = &target[simd::count_ascii_prefix(target)..];
        assert!(simdutf8::basic::from_utf8(non_ascii).is_ok(), "edit must write UTF-8");
        // SAFETY: only `span` has changed. It held whole characters, and does so again.
        self.0 = unsafe { String::from_utf8_unchecked(bytes) };
        span.start..span.start + length
    }
}

impl Deref for Utf8Buffer {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::Utf8Buffer;

    #[test]
    fn rewrite_pads_the_result_with_spaces() {
        let mut buffer = Utf8Buffer("<a€>".into());
        assert_eq!(buffer.rewrite(1..5, &mut |_| 1), 1..2);
        assert_eq!(buffer.0, "<a   >");
    }

    #[test]
    #[should_panic(expected = "edit must write UTF-8")]
    fn rewrite_panics_on_a_truncated_character() {
        Utf8Buffer("€".into()).rewrite(0..3, &mut |_| 2);
    }

    #[test]
    #[should_panic(expected = "span must hold whole characters")]
    fn rewrite_panics_on_a_span_inside_a_character() {
        Utf8Buffer("€".into()).rewrite(1..3, &mut |_| 0);
    }
}
