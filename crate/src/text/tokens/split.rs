//! Splits one run into words: the slow, exact path of tokenization.

use std::ops::Range;

use regex_syntax::is_word_character;

use super::segments::{ClauseSegmenter, is_clause_character};
use crate::text::language::is_japanese_ending;
use crate::text::rules::TextRules;
use crate::text::unicode::{
    get_unicode_host, is_apostrophe, is_combining_mark, is_invisible, is_unspaced,
};

/// French and Italian words that drop their vowel before another: `l'hôtel`, `dell'albergo`.
const ELIDED_WORDS: [&str; 20] = [
    "c", "d", "j", "l", "m", "n", "s", "t", "qu", "jusqu", "lorsqu", "puisqu", "un", "all", "dall",
    "dell", "nell", "sull", "quest", "quell",
];

type WordVisitor<'a> = dyn FnMut(Range<usize>, &str) + 'a;

/// Calls `visit` with the byte range and normalized form of each word. A break is the empty word.
pub(super) fn split_run(
    run: &str,
    rules: TextRules,
    segmenter: &mut ClauseSegmenter,
    visit: &mut WordVisitor,
) {
    if run.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return visit(0..run.len(), run);
    }
    match rules {
        TextRules::Nltk => {
            let lower_case = run.to_lowercase();
            let words = lower_case.split(|character| !is_word_character(character));
            words.filter(|word| !word.is_empty()).for_each(|word| visit(0..run.len(), word));
        }
        TextRules::Default => split_prose(run, segmenter, visit),
    }
}

/// Whether `word` is elided by an apostrophe that ends the text. `rest` is the text after `word`.
pub(super) fn is_final_elision(word: &str, rest: &str) -> bool {
    rest.trim_end().strip_prefix(is_apostrophe) == Some("") && ELIDED_WORDS.contains(&word)
}

#[inline(never)]
fn split_prose(run: &str, segmenter: &mut ClauseSegmenter, visit: &mut WordVisitor) {
    let mut start = 0;
    while let Some(first) = run[start..].chars().next() {
        let rest = &run[start..];
        let find_end = |is_end: fn(char) -> bool| start + rest.find(is_end).unwrap_or(rest.len());
        let end;
        if is_clause_character(first) {
            end = find_end(|next| !is_clause_character(next));
            split_clause(&run[start..end], start, segmenter, visit);
        } else if !is_unspaced(first) && (first.is_alphanumeric() || "$%&".contains(first)) {
            end = find_end(|next| !is_word_continuation(next));
            // A closing quote is no part of the word, but the padding of its last letter is.
            let word = &run[start..end];
            let tail =
                word.trim_end_matches(|last| is_apostrophe(last) || is_invisible(last)).len();
            let length = word[tail..].find(is_apostrophe).map_or(word.len(), |quote| tail + quote);
            split_elision(&word[..length], start, visit);
        } else {
            end = start + first.len_utf8();
            if !(first.is_whitespace() || is_apostrophe(first) || is_invisible(first)) {
                visit(start..end, "");
            }
        }
        start = end;
    }
}

/// Visits the segments of `clause`, with Japanese endings rejoined: 良かった, not 良 か っ た.
fn split_clause(
    clause: &str,
    offset: usize,
    segmenter: &mut ClauseSegmenter,
    visit: &mut WordVisitor,
) {
    let (mut start, mut end) = (0, 0);
    segmenter.segment(clause, &mut |length| {
        if start < end && !is_japanese_ending(&clause[start..end], &clause[end..end + length]) {
            visit(offset + start..offset + end, &clause[start..end]);
            start = end;
        }
        end += length;
    });
    visit(offset + start..offset + end, &clause[start..end]);
}

/// Visits `word`, or its two parts if it starts with an elided word.
fn split_elision(word: &str, start: usize, visit: &mut WordVisitor) {
    if let Some((elided, rest)) = word.split_once(is_apostrophe) {
        let rest = rest.trim_start_matches(is_invisible);
        let is_before_vowel =
            rest.starts_with(|next: char| "aeiouyh".contains(next) || !next.is_ascii());
        if is_before_vowel && ELIDED_WORDS.contains(&elided) {
            let middle = start + word.len() - rest.len();
            visit(start..middle, &format!("{elided}'"));
            return visit(middle..start + word.len(), &normalize_word(rest));
        }
    }
    visit(start..start + word.len(), &normalize_word(word));
}

/// `word` in lower case and NFC, with ASCII apostrophes and no invisible characters.
fn normalize_word(word: &str) -> String {
    let visible = word.chars().filter(|&character| !is_invisible(character));
    let fold = |character| match character {
        // Its lower case is an `i` with a combining dot, which no typed word has.
        'İ' => 'i',
        _ if is_apostrophe(character) => '\'',
        _ => character,
    };
    let word: String = visible.map(fold).collect();
    if word.contains(is_combining_mark) { (get_unicode_host().compose)(&word) } else { word }
        .to_lowercase()
}

fn is_word_continuation(character: char) -> bool {
    // `runs` has already ended the run at any ASCII byte that a word cannot hold.
    let in_word = character.is_ascii() || is_word_character(character) || character.is_numeric();
    in_word && !is_unspaced(character) || is_apostrophe(character) || is_invisible(character)
}
