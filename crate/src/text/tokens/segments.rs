//! Segments clauses that are written without spaces.
//!
//! A call to the host's segmenter costs as much as a dozen words, and most clauses are shorter. So
//! the first request segments the clauses of the following texts too.

use std::ops::Range;

use foldhash::HashMap;
use regex_syntax::is_word_character;

use crate::text::unicode::{get_unicode_host, is_unspaced};

/// The number of texts that are segmented together.
const BATCH_TEXT_COUNT: usize = 64;
/// Some hosts copy their input into each segment, so the input of a call is limited.
const MAX_CALL_BYTES: usize = 1024;

/// Whether `character` can be part of an unspaced clause.
pub(super) fn is_clause_character(character: char) -> bool {
    // The common Chinese characters skip the search of the Unicode table.
    matches!(character, '\u{4e00}'..='\u{9fff}')
        || is_unspaced(character) && is_word_character(character)
}

/// The word lengths of the clauses in a batch of texts.
#[derive(Default)]
pub(super) struct ClauseSegmenter<'a> {
    /// The current text and those after it.
    pub remaining_texts: &'a [&'a str],
    /// The range of each clause in `word_lengths`.
    clauses: HashMap<&'a str, Range<usize>>,
    word_lengths: Vec<usize>,
    /// The number of texts after the current batch.
    unbatched_count: Option<usize>,
}

impl ClauseSegmenter<'_> {
    /// Calls `visit` with the byte length of each word of `clause`.
    pub fn segment(&mut self, clause: &str, visit: &mut dyn FnMut(usize)) {
        if self.unbatched_count.is_none_or(|count| self.remaining_texts.len() <= count) {
            self.segment_next_batch();
        }
        if let Some(words) = self.clauses.get(clause) {
            return self.word_lengths[words.clone()].iter().copied().for_each(visit);
        }
        let mut rest = clause;
        while !rest.is_empty() {
            let chunk;
            (chunk, rest) = rest.split_at(rest.floor_char_boundary(MAX_CALL_BYTES));
            (get_unicode_host().segment)(chunk, visit);
        }
    }

    fn segment_next_batch(&mut self) {
        let texts = &self.remaining_texts[..self.remaining_texts.len().min(BATCH_TEXT_COUNT)];
        self.unbatched_count = Some(self.remaining_texts.len() - texts.len());
        self.clauses.clear();
        self.word_lengths.clear();
        let clauses = texts.iter().flat_map(|text| text.split(|next| !is_clause_character(next)));
        let mut clauses =
            clauses.filter(|clause| (1..MAX_CALL_BYTES).contains(&clause.len())).peekable();
        while clauses.peek().is_some() {
            let (mut input, mut batch) = (String::new(), Vec::new());
            while let Some(clause) =
                clauses.next_if(|next| input.len() + next.len() < MAX_CALL_BYTES)
            {
                input.extend([clause, "\n"]);
                batch.push(clause);
            }
            // A line feed is a segment of its own, and the only one of a single byte.
            let (mut batch, mut start) = (batch.into_iter(), self.word_lengths.len());
            (get_unicode_host().segment)(&input, &mut |length| match length {
                1 => {
                    let words = std::mem::replace(&mut start, self.word_lengths.len())..start;
                    self.clauses.extend(batch.next().map(|clause| (clause, words)));
                }
                _ => self.word_lengths.push(length),
            });
        }
    }
}
