//! Character classes, and the Unicode algorithms whose tables are too large to ship in WASM.

use std::sync::OnceLock;

/// Pads rewritten markup to its original length. It is no part of a word.
pub(super) const PADDING: u8 = 0x7f;

/// The implementations to use: in WASM, those of the JavaScript host.
pub struct UnicodeHost {
    /// Calls back with the byte length of each word of a text that is written without spaces.
    pub segment: fn(&str, &mut dyn FnMut(usize)),
    /// Normalization form C.
    pub compose: fn(&str) -> String,
}

static HOST: OnceLock<UnicodeHost> = OnceLock::new();

/// ICU4X has the dictionaries of `Intl.Segmenter`, but matches them greedily.
#[cfg(feature = "native-unicode")]
static FALLBACK: UnicodeHost = UnicodeHost {
    segment: |text, visit| {
        let segmenter = icu_segmenter::WordSegmenter::new_dictionary(Default::default());
        let mut start = 0;
        for end in segmenter.segment_str(text).skip(1) {
            visit(end - std::mem::replace(&mut start, end));
        }
    },
    compose: |text| unicode_normalization::UnicodeNormalization::nfc(text).collect(),
};

/// Without a host or the `native-unicode` feature, each character is a word and nothing is composed.
#[cfg(not(feature = "native-unicode"))]
static FALLBACK: UnicodeHost = UnicodeHost {
    segment: |text, visit| text.chars().map(char::len_utf8).for_each(visit),
    compose: str::to_owned,
};

/// Installs `host`. Only the first call has an effect.
pub fn set_unicode_host(host: UnicodeHost) {
    HOST.get_or_init(|| host);
}

pub(super) fn get_unicode_host() -> &'static UnicodeHost {
    HOST.get().unwrap_or(&FALLBACK)
}

/// Whether `character` belongs to a script that has no spaces between words.
pub fn is_unspaced(character: char) -> bool {
    matches!(character,
        '\u{0e00}'..='\u{0eff}' // Thai, Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}') // Han
}

pub(super) fn is_apostrophe(character: char) -> bool {
    matches!(character, '\'' | '’' | '‘' | '´')
}

/// Padding, soft hyphens, joiners, direction marks and variation selectors.
pub(super) fn is_invisible(character: char) -> bool {
    character == char::from(PADDING)
        || matches!(character, '\u{ad}' | '\u{200d}'..='\u{200f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// Whether `character` is a combining diacritic or a combining voicing mark of kana.
pub(super) fn is_combining_mark(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}')
}

#[cfg(all(test, feature = "native-unicode"))]
#[test]
fn native_build_segments_and_composes() {
    let mut lengths = Vec::new();
    (FALLBACK.segment)("服务态度\n味道\n", &mut |length| lengths.push(length));
    assert_eq!(lengths, [6, 6, 1, 6, 1]);
    assert_eq!((FALLBACK.compose)("cafe\u{301}"), "caf\u{e9}");
}
