//! The map side of the shuffle: enumerates the phrases of each review and writes them to buckets.
//!
//! The loops over all terms make no calls, because V8 spills its registers in any loop with one.

use super::buffers::{BucketBuffers, ReviewTag, TermPair};
use super::filter::CountFilter;
use super::spec::{CountSpec, CountUnit};
use crate::ngram::grouping::Counts;
use crate::text::{Phrase, PositionedTerm, Term, Terms};

/// Unmodified terms with smaller stem ids, the frequent ones, are counted in an array.
const DENSE_WORD_COUNT: usize = 1 << 15;

/// One thread's output.
#[derive(Default)]
pub(super) struct ShuffleWriter {
    pub buffers: BucketBuffers,
    /// Without one, every mention is written.
    pub filter: Option<CountFilter>,
    /// The next bucket to compact when the budget is exceeded.
    pub next_to_compact: usize,
    /// The phrases of the current review that are to be written.
    selected: Vec<TermPair>,
    /// By stem id: the counts, and the serial of the last review counted.
    dense_counts: Vec<(Counts, u32)>,
    review_count: u32,
}

impl ShuffleWriter {
    pub fn new(filter: Option<CountFilter>) -> Self {
        Self { filter, ..Self::default() }
    }

    /// The terms that were counted in the array, and not written to a bucket.
    pub fn dense_counts(&self) -> impl Iterator<Item = (Term, Counts)> {
        let entries = (0..DENSE_WORD_COUNT as u32).map(Term::from_stem).zip(&self.dense_counts);
        entries.filter(|(_, (_, serial))| *serial > 0).map(|(term, &(counts, _))| (term, counts))
    }

    pub fn write_review(&mut self, terms: &Terms, group: u32, spec: &CountSpec) {
        self.review_count += 1;
        let (review, slice) = (ReviewTag { serial: self.review_count, group }, terms.as_slice());
        if self.selected.len() < slice.len() {
            self.selected.resize(2 * slice.len(), TermPair::default());
        }
        let Self { buffers, filter, selected, dense_counts, .. } = self;
        if spec.lengths.contains(&1) && filter.as_ref().is_none_or(CountFilter::passes_unigrams) {
            dense_counts.resize(DENSE_WORD_COUNT + 1, Default::default());
            let count = count_unigrams(slice, dense_counts, review, spec.unit, selected);
            buffers.push_pairs(&selected[..count], review);
        }
        if spec.lengths.contains(&2) {
            let count = match filter {
                Some(filter) => {
                    select_bigrams(slice, selected, move |[first, second], is_linked| {
                        filter.add_and_test(Phrase([first, second, Term(0), Term(0)]), is_linked)
                    })
                }
                None => select_bigrams(slice, selected, |_, is_linked| is_linked),
            };
            buffers.push_pairs(&selected[..count], review);
        }
        let mut write_phrase = |phrase| {
            if filter.as_mut().is_none_or(|filter| filter.add_and_test(phrase, true)) {
                buffers.push(phrase, review);
            }
        };
        spec.for_each_modified_term(terms, &mut write_phrase);
        let longer_lengths = (*spec.lengths.start()).max(3)..=*spec.lengths.end();
        CountSpec::for_each_phrase(terms, longer_lengths, write_phrase);
    }
}

/// Counts the frequent terms, selects the others and returns their number. The others all update
/// the last element of `dense_counts`, which is never read.
#[inline(never)]
fn count_unigrams(
    terms: &[PositionedTerm],
    dense_counts: &mut [(Counts, u32)],
    review: ReviewTag,
    unit: CountUnit,
    selected: &mut [TermPair],
) -> usize {
    let dense_counts = &mut dense_counts[..=DENSE_WORD_COUNT];
    let counts_mentions = unit == CountUnit::Mentions;
    select_pairs(terms, selected, |&PositionedTerm { term, .. }| {
        let index = (term.0.rotate_right(Term::MODIFIER_BITS) as usize).min(DENSE_WORD_COUNT);
        let (counts, last_serial) = &mut dense_counts[index];
        let is_first = std::mem::replace(last_serial, review.serial) != review.serial;
        counts[review.group as usize % 4] += u32::from(is_first | counts_mentions);
        ([term, Term::default()], index == DENSE_WORD_COUNT)
    })
}

/// Selects the adjacent terms that satisfy `predicate`, which is told whether they are linked.
#[inline(never)]
fn select_bigrams(
    terms: &[PositionedTerm],
    selected: &mut [TermPair],
    mut predicate: impl FnMut(TermPair, bool) -> bool,
) -> usize {
    let mut previous = Term::default();
    select_pairs(terms, selected, |current| {
        let pair = [std::mem::replace(&mut previous, current.term), current.term];
        (pair, predicate(pair, current.is_linked()))
    })
}

/// A branchless `filter_map` of `terms` into `selected`. Returns the number of pairs.
#[inline(always)]
fn select_pairs(
    terms: &[PositionedTerm],
    selected: &mut [TermPair],
    mut select: impl FnMut(&PositionedTerm) -> (TermPair, bool),
) -> usize {
    let output = selected[..terms.len()].as_mut_ptr();
    let mut count = 0;
    for term in terms {
        let (pair, is_selected) = select(term);
        // SAFETY: `output` has an element for each term, and `count` rises by at most one for each.
        unsafe { output.add(count).write(pair) };
        count += usize::from(is_selected);
    }
    count
}
