//! Removes phrases that repeat a stronger one.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::stop_phrases::StopPhrases;
use super::tester::{SignificantPhrase, is_plain_word};
use crate::common::error::Result;
use crate::common::triangular::pair_index;
use crate::execution::{Fold, Scan};
use crate::ngram::{Corpus, Counts, Grouping, NO_GROUP, Phrase, RecordMatcher, add_counts};
use crate::plan::PartitionView;

/// The counts of some phrases, and the number of reviews that each pair has in common.
pub(super) struct Cooccurrences {
    indices: HashMap<Phrase, usize>,
    counts: CooccurrenceCounts,
}

#[derive(Serialize, Deserialize)]
struct CooccurrenceCounts {
    by_phrase: Vec<Counts>,
    /// By [`pair_index`].
    by_pair: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
struct CooccurrenceFold {
    matcher: RecordMatcher,
    grouping: Grouping,
}

impl Fold for CooccurrenceFold {
    type Partial = CooccurrenceCounts;
    type Output = CooccurrenceCounts;

    fn identity(&self) -> CooccurrenceCounts {
        let count = self.matcher.len();
        CooccurrenceCounts {
            by_phrase: vec![[0; 4]; count],
            by_pair: vec![0; pair_index(count, 0)],
        }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<CooccurrenceCounts> {
        let (groups, mut counts) = (self.grouping.assign_groups(view)?, self.identity());
        let (mut current_record, mut current_phrases) = (0, Vec::new());
        self.matcher.for_each_match(view, &mut |record, phrase| {
            if groups[record] == NO_GROUP {
                return;
            }
            if std::mem::replace(&mut current_record, record) != record {
                current_phrases.clear();
            }
            counts.by_phrase[phrase][usize::from(groups[record])] += 1;
            current_phrases
                .iter()
                .for_each(|&other| counts.by_pair[pair_index(phrase, other)] += 1);
            current_phrases.push(phrase);
        })?;
        Ok(counts)
    }

    fn merge(&self, counts: &mut CooccurrenceCounts, other: CooccurrenceCounts) {
        add_counts(counts.by_phrase.as_flattened_mut(), other.by_phrase.as_flattened());
        add_counts(&mut counts.by_pair, &other.by_pair);
    }

    fn finish(&self, counts: CooccurrenceCounts) -> Result<CooccurrenceCounts> {
        Ok(counts)
    }
}

impl Cooccurrences {
    /// `matcher` must match `phrases`, which must be distinct.
    pub async fn compute(
        scan: &Scan,
        grouping: Grouping,
        phrases: &[Phrase],
        matcher: RecordMatcher,
    ) -> Result<Self> {
        let counts = scan.fold(CooccurrenceFold { matcher, grouping }).await?;
        Ok(Self { indices: phrases.iter().copied().zip(0..).collect(), counts })
    }

    pub fn get_counts(&self, phrase: &Phrase) -> Counts {
        self.counts.by_phrase[self.indices[phrase]]
    }

    /// The first `k` of `candidates` that repeat no earlier one.
    pub fn select_distinct(
        &self,
        candidates: &[SignificantPhrase],
        corpus: &Corpus,
        stop_phrases: &StopPhrases,
        k: usize,
    ) -> Vec<SignificantPhrase> {
        // "Customer" is less specific than "customer service".
        let has_specific_form = |word: &SignificantPhrase| {
            let is_specific_form = |longer: &SignificantPhrase| {
                longer.phrase != word.phrase
                    && longer.phrase.find(&word.phrase).is_some()
                    && 2 * longer.review_count() >= word.review_count()
            };
            is_plain_word(&word.phrase) && candidates.iter().any(is_specific_form)
        };
        let mut selected = Vec::new();
        for candidate in candidates.iter().filter(|candidate| !has_specific_form(candidate)) {
            let is_repeated = |stronger: &SignificantPhrase| {
                stop_phrases.are_equivalent(&candidate.phrase, &stronger.phrase)
                    || corpus.are_nested([&candidate.phrase, &stronger.phrase])
                    || self.mostly_cooccur(candidate, stronger)
            };
            if selected.len() < k && !selected.iter().any(is_repeated) {
                selected.push(*candidate);
            }
        }
        selected
    }

    /// Whether half of each phrase's reviews have the other. If they share a term, one suffices.
    fn mostly_cooccur(&self, a: &SignificantPhrase, b: &SignificantPhrase) -> bool {
        let common_count =
            self.counts.by_pair[pair_index(self.indices[&a.phrase], self.indices[&b.phrase])];
        let [covers_a, covers_b] = [a, b].map(|found| 2 * common_count >= found.review_count());
        let shares_term = a.phrase.terms().iter().any(|term| b.phrase.terms().contains(term));
        if shares_term { covers_a || covers_b } else { covers_a && covers_b }
    }
}
