//! Converts the word ids of a text to terms: the hot loop of every phrase query.

use std::ops::Range;

use super::language::Language;
use super::language::Particle::{
    self, BidirectionalNegator, Excess, Limiter, Negator, Qualifier, Stopword, TrailingNegator,
};
use super::phrase::{Phrase, Term};
use super::token_class::{BREAK_WIDTH, Classifier, GAP_BIT, TokenClass, TokenClassCache};
use super::word_id::unpack_id;

/// The most stopwords between two terms of a phrase, as in "top of the line".
const MAX_PHRASE_GAP: u32 = 2;
/// The most stopwords between a negator and its term, as in "not at all a good".
const MAX_NEGATION_GAP: u32 = 3;

/// A term with its position in a text.
#[derive(Clone, Copy, Default)]
pub struct PositionedTerm {
    pub term: Term,
    /// The width of the gap before the term, in the bits below [`GAP_BIT`].
    gap: u32,
    /// The unit offset of the term's first word.
    start: u32,
}

impl PositionedTerm {
    /// Whether a phrase can continue from the previous term to this one.
    #[inline(always)]
    pub fn is_linked(&self) -> bool {
        self.gap % GAP_BIT <= MAX_PHRASE_GAP
    }
}

/// The terms of one review. The buffers are reused for the next review.
#[derive(Default)]
pub struct Terms {
    /// The first `count` are valid.
    buffer: Vec<PositionedTerm>,
    count: usize,
    /// The index and the end offset of each modified term. Every other term is one word.
    modified_ends: Vec<(usize, usize)>,
    /// The index of the first term of each text of the review, and the language of that text.
    text_starts: Vec<(usize, Language)>,
}

/// A unit offset in a text, and the width of the gap since the previous term.
#[derive(Clone, Copy)]
struct Cursor {
    offset: usize,
    gap: u32,
}

impl Terms {
    #[inline(always)]
    pub fn as_slice(&self) -> &[PositionedTerm] {
        &self.buffer[..self.count]
    }

    /// The terms that have a modifier.
    pub fn modified_terms(&self) -> impl Iterator<Item = Term> {
        self.modified_ends.iter().map(|&(index, _)| self.buffer[index].term)
    }

    /// The phrase of the terms in `range`, if they form one.
    #[inline(always)]
    pub fn get_phrase(&self, range: Range<usize>) -> Option<Phrase> {
        let terms = self.as_slice().get(range)?;
        let get_term = |index: usize| terms.get(index).map_or(Term::default(), |found| found.term);
        let has_valid_length = (1..=Phrase::MAX_TERMS).contains(&terms.len());
        (has_valid_length && terms[1..].iter().all(PositionedTerm::is_linked))
            .then(|| Phrase(std::array::from_fn(get_term)))
    }

    /// The index of the text that holds the term at `index`.
    pub fn get_text_index(&self, index: usize) -> usize {
        self.text_starts.partition_point(|&(first, _)| first <= index) - 1
    }

    /// The language of the text that holds the term at `index`.
    pub(super) fn get_language(&self, index: usize) -> Language {
        self.text_starts[self.get_text_index(index)].1
    }

    /// The part of `units` that the terms in `range` cover. `units` must be those of their text.
    pub fn get_unit_range(&self, range: Range<usize>, units: &[u16]) -> Range<usize> {
        let last = range.end - 1;
        let mut end = self.buffer[last].start as usize;
        match self.modified_ends.binary_search_by_key(&last, |&(index, _)| index) {
            Ok(position) => end = self.modified_ends[position].1,
            Err(_) => _ = unpack_id(units, &mut end),
        }
        self.buffer[range.start].start as usize..end
    }

    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.modified_ends.clear();
        self.text_starts.clear();
    }

    /// Appends the terms of one more text of the review.
    pub(super) fn append_text(
        &mut self,
        units: &[u16],
        language: Language,
        classes: &mut TokenClassCache,
        classifier: &dyn Classifier,
    ) {
        if self.buffer.len() < self.count + units.len() {
            self.buffer.resize(self.count + units.len(), PositionedTerm::default());
        }
        self.text_starts.push((self.count, language));
        let mut cursor = Cursor { offset: 0, gap: BREAK_WIDTH };
        loop {
            self.append_coded_words(units, &classes.codes, &mut cursor);
            let start = Cursor { offset: cursor.offset, gap: cursor.gap % GAP_BIT };
            let Some(id) = unpack_id(units, &mut cursor.offset) else { return };
            cursor.gap = match classes.get_or_compute(id, classifier) {
                TokenClass::Term(stem) => self.push(Term::from_stem(stem), start),
                class @ TokenClass::Particle(particle) if class.to_code() == 0 => {
                    let target = find_modified_term(units, start.offset, classes, classifier);
                    self.apply_modifier(particle, start, &mut cursor.offset, target)
                }
                class => start.gap + class.to_code() % GAP_BIT,
            };
        }
    }

    /// Advances `cursor` to the first word without a code. Every word is written as a term, but
    /// only a real term advances the output pointer, so the loop has no unpredictable branch.
    #[inline(never)]
    fn append_coded_words(&mut self, units: &[u16], codes: &[u32; 1 << 16], cursor: &mut Cursor) {
        let Cursor { mut offset, mut gap } = *cursor;
        let output = self.buffer[self.count..][..units.len() - offset].as_mut_ptr();
        let mut next = output;
        while offset < units.len() {
            let code = codes[usize::from(units[offset])];
            if code == 0 {
                break;
            }
            let gap_mask = ((code as i32) >> 31) as u32;
            // SAFETY: `output` has an element for each remaining unit, and `next` advances by at
            // most one element per unit.
            unsafe {
                next.write(PositionedTerm { term: Term(code), gap, start: offset as u32 });
                next = next.byte_add(size_of::<PositionedTerm>() & !gap_mask as usize);
            }
            gap = gap.wrapping_add(code) & gap_mask;
            offset += 1;
        }
        self.count += (next.addr() - output.addr()) / size_of::<PositionedTerm>();
        *cursor = Cursor { offset, gap };
    }

    /// Applies the `modifier` at `start`, advances `end` past its term, and returns the new gap.
    fn apply_modifier(
        &mut self,
        modifier: Particle,
        start: Cursor,
        end: &mut usize,
        next_term: Option<(Term, Cursor)>,
    ) -> u32 {
        let last = self.count.wrapping_sub(1);
        // The "pas" of "ne marche pas".
        let completes_negation = modifier == BidirectionalNegator
            && start.gap == 0
            && self.buffer[last].term.is_negated();
        if !completes_negation && let Some((term, after)) = next_term {
            *end = after.offset;
            self.modified_ends.push((self.count, after.offset));
            return self.push(term, Cursor { gap: start.gap + after.gap, ..start });
        }
        if matches!(modifier, BidirectionalNegator | TrailingNegator)
            && start.gap <= MAX_NEGATION_GAP
        {
            self.buffer[last].term.0 |= Term::NEGATED;
            self.modified_ends.pop_if(|(index, _)| *index == last);
            self.modified_ends.push((last, *end));
            return 0;
        }
        // A phrase that spanned an unattached negator would be counted as affirmative.
        start.gap + if modifier == Limiter { 1 } else { BREAK_WIDTH }
    }

    /// Appends `term` and returns the gap after it.
    fn push(&mut self, term: Term, Cursor { offset, gap }: Cursor) -> u32 {
        self.buffer[self.count] = PositionedTerm { term, gap, start: offset as u32 };
        self.count += 1;
        0
    }
}

/// The term that the modifiers at `offset` apply to, its end, and the number of stopwords skipped.
fn find_modified_term(
    units: &[u16],
    mut offset: usize,
    classes: &mut TokenClassCache,
    classifier: &dyn Classifier,
) -> Option<(Term, Cursor)> {
    let (mut modifiers, mut gap, mut qualifier) = (0, 0, None);
    for _ in 0..2 * MAX_NEGATION_GAP {
        // "Too" applies in "too much sugar", but not in "I love it too for my dog".
        let is_excessive = modifiers & Term::EXCESSIVE != 0;
        let max_gap = if is_excessive { 1 } else { MAX_NEGATION_GAP };
        let id = unpack_id(units, &mut offset)?;
        match classes.get_or_compute(id, classifier) {
            TokenClass::Term(stem) => {
                let stem = qualifier.map_or(stem, |word| classifier.qualify_stem(word, stem));
                return Some((Term(Term::from_stem(stem).0 | modifiers), Cursor { offset, gap }));
            }
            TokenClass::Particle(Negator | BidirectionalNegator) => modifiers |= Term::NEGATED,
            TokenClass::Particle(Excess) => modifiers |= Term::EXCESSIVE,
            TokenClass::Particle(Stopword) if gap < max_gap => gap += 1,
            TokenClass::Particle(Qualifier) if gap < max_gap && !is_excessive => {
                (gap, qualifier) = (gap + 1, qualifier.or(Some(id)));
            }
            _ => return None,
        }
    }
    None
}
