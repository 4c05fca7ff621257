//! Substring search on a text as a page shows it.

use std::ops::Range;

use memchr::memmem::Finder;

use super::markup::{Target, rewrite_markup};
use super::unicode::{PADDING, get_unicode_host, is_apostrophe, is_combining_mark, is_invisible};

/// A search string. Matching ignores markup, letter case, Unicode normalization, the kind of
/// apostrophe and the amount of whitespace.
pub struct SearchPattern {
    finder: Finder<'static>,
    /// The pattern's longest run of ASCII letters and digits. Folding creates no such character, so
    /// a text without this run is rejected before folding, which is ten times slower.
    ascii_finder: Finder<'static>,
}

/// Reusable buffers for [`SearchPattern::is_match`].
#[derive(Default)]
pub struct SearchBuffers {
    rewritten: Vec<u8>,
    folded: String,
}

impl SearchPattern {
    pub fn new(pattern: &str) -> Self {
        let mut folded = String::new();
        fold_text(pattern, |character, _| folded.push(character));
        let runs = folded.split(|character: char| !character.is_ascii_alphanumeric());
        let longest_run = runs.max_by_key(|run| run.len()).unwrap_or_default();
        Self {
            finder: Finder::new(&folded).into_owned(),
            ascii_finder: Finder::new(longest_run).into_owned(),
        }
    }

    pub fn is_match(
        &self,
        text: &str,
        SearchBuffers { rewritten, folded }: &mut SearchBuffers,
    ) -> bool {
        rewritten.clear();
        rewritten.extend_from_slice(text.as_bytes());
        if rewrite_markup(rewritten, Target::Display) {
            rewritten.retain(|&byte| byte != PADDING);
        }
        rewritten.make_ascii_lowercase();
        let has_run = self.ascii_finder.find(rewritten).is_some();
        if rewritten.is_ascii() && (!has_run || self.ascii_finder.needle() == self.finder.needle())
        {
            return has_run;
        }
        let shown = simdutf8::basic::from_utf8(rewritten).expect("rewriting keeps UTF-8 valid");
        if !has_run && !shown.contains(is_invisible) {
            return false;
        }
        folded.clear();
        fold_text(shown, |character, _| folded.push(character));
        self.finder.find(folded.as_bytes()).is_some()
    }

    /// The byte ranges of the non-overlapping matches in `text`, in order.
    pub fn find_spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut rewritten = text.as_bytes().to_vec();
        rewrite_markup(&mut rewritten, Target::Display);
        let rewritten = str::from_utf8(&rewritten).expect("rewriting keeps UTF-8 valid");
        // For each byte of `folded`, the range of `text` that it comes from.
        let (mut folded, mut sources) = (String::new(), Vec::new());
        fold_text(rewritten, |character, source| {
            folded.push(character);
            sources.resize(folded.len(), source);
        });
        let length = self.finder.needle().len();
        let starts = self.finder.find_iter(folded.as_bytes()).filter(|_| length > 0);
        starts.map(|start| sources[start].start..sources[start + length - 1].end).collect()
    }
}

/// Calls `visit` with each character of the folded `text`, and with its byte range in `text`.
fn fold_text(text: &str, mut visit: impl FnMut(char, Range<usize>)) {
    let (mut characters, mut is_after_space) = (text.char_indices().peekable(), false);
    while let Some((start, character)) = characters.next() {
        if is_invisible(character) {
            continue;
        }
        let is_attached =
            |&(_, next): &(usize, char)| is_combining_mark(next) || is_invisible(next);
        let mut has_mark = false;
        while let Some((_, next)) = characters.next_if(is_attached) {
            has_mark |= is_combining_mark(next);
        }
        let span = start..characters.peek().map_or(text.len(), |&(offset, _)| offset);
        if std::mem::replace(&mut is_after_space, character.is_whitespace()) && is_after_space {
            continue;
        }
        if has_mark {
            let composed =
                (get_unicode_host().compose)(&text[span.clone()].replace(is_invisible, ""));
            composed.chars().for_each(|part| visit(fold_character(part), span.clone()));
        } else {
            visit(fold_character(character), span);
        }
    }
}

/// Maps no letter outside ASCII to one inside, which `ascii_finder` relies on.
#[inline(always)]
fn fold_character(character: char) -> char {
    match character {
        _ if character.is_whitespace() => ' ',
        _ if character.is_ascii() => character.to_ascii_lowercase(),
        _ if is_apostrophe(character) => '\'',
        'ς' => 'σ',
        _ => character
            .to_lowercase()
            .find(|lower| !lower.is_ascii() && lower.is_alphabetic())
            .unwrap_or(character),
    }
}
