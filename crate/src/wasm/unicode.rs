//! Word segmentation and normalisation, borrowed from the JavaScript host.

use js_sys::JsString;
use wasm_bindgen::prelude::*;

use crate::text::UnicodeHost;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = starfoldSegments)]
    fn find_word_starts(text: &str) -> Vec<u32>;
}

pub(super) const HOST: UnicodeHost =
    UnicodeHost { segment, compose: |text| JsString::from(text).normalize("NFC").into() };

fn segment(text: &str, emit_word_length: &mut dyn FnMut(usize)) {
    let starts = find_word_starts(text).into_iter().skip(1).map(|start| start as usize);
    let (mut starts, mut utf16_offset, mut length) = (starts.peekable(), 0, 0);
    for character in text.chars() {
        if starts.next_if_eq(&utf16_offset).is_some() {
            emit_word_length(std::mem::take(&mut length));
        }
        (utf16_offset, length) =
            (utf16_offset + character.len_utf16(), length + character.len_utf8());
    }
    emit_word_length(length);
}
