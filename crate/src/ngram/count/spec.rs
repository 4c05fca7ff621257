//! What to count, and the receiver of the counts.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ngram::corpus::{Corpus, TokenizedReviews};
use crate::ngram::grouping::{Counts, Grouping};
use crate::plan::PartitionId;
use crate::text::{Phrase, Terms};

/// What adds one to a count.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CountUnit {
    Reviews,
    Mentions,
}

/// The phrases to count.
#[derive(Clone, Serialize, Deserialize)]
pub struct CountSpec {
    pub corpus: Arc<Corpus>,
    pub grouping: Grouping,
    /// In terms, from 1 to 4. A lone modified term, such as "not recommend", also has length 2.
    pub lengths: RangeInclusive<usize>,
    pub unit: CountUnit,
}

impl CountSpec {
    /// Calls `visit` with each run of linked `terms` that has one of `lengths`.
    #[inline(always)]
    pub(super) fn for_each_phrase(
        terms: &Terms,
        lengths: RangeInclusive<usize>,
        mut visit: impl FnMut(Phrase),
    ) {
        for length in lengths {
            let starts = 0..terms.as_slice().len();
            starts.filter_map(|start| terms.get_phrase(start..start + length)).for_each(&mut visit);
        }
    }

    /// The lone modified terms that `lengths` does not cover as phrases of length 1.
    #[inline(always)]
    pub(super) fn for_each_modified_term(&self, terms: &Terms, mut visit: impl FnMut(Phrase)) {
        if *self.lengths.start() == 2 {
            terms.modified_terms().for_each(|term| visit(Phrase::new(&[term])));
        }
    }

    /// Removes the phrases that total less than `min_count`, and those that are never listed.
    pub(super) fn retain_needed(&self, phrases: &mut Vec<(Phrase, Counts)>, min_count: u32) {
        phrases.retain(|(phrase, [a, b, c, d])| {
            a + b + c + d >= min_count && !self.corpus.lexicon.is_bare_number(phrase)
        });
    }
}

/// Receives exact counts, and tells the counter which phrases it may omit.
pub trait PhraseConsumer: Send + Sync {
    /// Receives some phrases, on any thread. No phrase is in two batches.
    fn consume(&self, phrases: &[(Phrase, Counts)]);

    /// Phrases with a lower total over all groups are not needed. It must never decrease.
    fn min_count(&self) -> u32;

    /// Whether a phrase with at most these counts may be needed. Once false, it must stay false.
    fn may_need(&self, max_counts: Counts) -> bool {
        max_counts.iter().sum::<u32>() >= self.min_count()
    }

    /// If only the most frequent phrases are needed: how many in each ranking, and how many
    /// rankings. It affects only speed.
    fn top_k_hint(&self) -> Option<(usize, usize)> {
        None
    }

    /// Sees each partition that is counted in this process, once or more, before any counts.
    fn observe_partition(&self, _id: PartitionId, _reviews: &TokenizedReviews, _groups: &[u8]) {}
}
