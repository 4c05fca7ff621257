//! Tests each phrase for a difference between the sides of a split.

use std::sync::Mutex;

use foldhash::HashMap;

use super::contrast_groups::{ContrastGroups, Split};
use super::stop_phrases::StopPhrases;
use crate::analysis::statistics::{Proportion, benjamini_hochberg_threshold, fisher_ln_p};
use crate::ngram::{Counts, Phrase, PhraseConsumer};

/// A phrase that is more frequent on one side of a split.
#[derive(Clone, Copy)]
pub struct SignificantPhrase {
    pub phrase: Phrase,
    /// Its reviews in each group.
    pub counts: Counts,
    /// The index of the split with the lowest p-value.
    pub split: usize,
    /// Its reviews on each side of that split.
    pub sides: [Proportion; 2],
    pub ln_p: f64,
    /// Orders the phrases of one side.
    pub strength: f64,
}

impl SignificantPhrase {
    /// The side on which the phrase is more frequent.
    pub(super) fn side(&self) -> usize {
        usize::from(self.sides[0].share() < self.sides[1].share())
    }

    pub(super) fn review_count(&self) -> u32 {
        self.counts.iter().sum()
    }
}

/// Which significant phrases are listed, and in what order.
pub struct ListingCriteria {
    pub stop_phrases: StopPhrases,
    /// The minimum ratio of frequencies for equal amounts of text: for a plain word, and for any
    /// other phrase. A single word is more often incidental.
    pub min_lift: [f64; 2],
    pub strength: Box<dyn Fn(&SignificantPhrase) -> f64 + Send + Sync>,
}

/// Tests every phrase that a count produces.
pub(super) struct SignificanceTester {
    pub groups: ContrastGroups,
    pub criteria: ListingCriteria,
    pub min_reviews: u32,
    pub false_discovery_rate: f64,
    pub results: Mutex<TestResults>,
}

#[derive(Default)]
pub(super) struct TestResults {
    test_count: usize,
    /// Of every phrase that can be significant, listable or not.
    ln_ps: Vec<f64>,
    listable: Vec<SignificantPhrase>,
}

impl PhraseConsumer for SignificanceTester {
    fn consume(&self, phrases: &[(Phrase, Counts)]) {
        // Most phrases are rare, and rare phrases share a few combinations of counts.
        let mut cache = HashMap::<Counts, SignificantPhrase>::default();
        let (mut ln_ps, mut listable) = (Vec::new(), Vec::new());
        let max_ln_p = self.false_discovery_rate.ln();
        for &(phrase, counts) in phrases {
            let tested = *cache.entry(counts).or_insert_with(|| self.test_phrase(phrase, counts));
            if tested.ln_p <= max_ln_p {
                ln_ps.push(tested.ln_p);
                listable.extend(self.apply_criteria(SignificantPhrase { phrase, ..tested }));
            }
        }
        let mut results = self.results.lock().unwrap();
        results.test_count += phrases.len();
        results.ln_ps.extend(ln_ps);
        results.listable.extend(listable);
    }

    fn min_count(&self) -> u32 {
        self.min_reviews
    }
}

impl SignificanceTester {
    /// Takes the listable phrases that are significant, and the largest significant `ln_p`.
    pub fn take_significant(&self) -> (Vec<SignificantPhrase>, f64) {
        let TestResults { test_count, ln_ps, mut listable } =
            std::mem::take(&mut *self.results.lock().unwrap());
        let max_ln_p = benjamini_hochberg_threshold(&ln_ps, test_count, self.false_discovery_rate);
        listable.retain(|tested| tested.ln_p <= max_ln_p);
        (listable, max_ln_p)
    }

    /// Tests every split. The lowest p-value is multiplied by their number (Bonferroni).
    pub fn test_phrase(&self, phrase: Phrase, counts: Counts) -> SignificantPhrase {
        let splits = self.groups.splits();
        let test_split = |(index, split): (usize, &Split)| {
            let sides = self.groups.get_proportions(split, counts);
            let ln_p = length_adjusted_ln_p(sides, self.groups.get_mean_lengths(split));
            let ln_p = (ln_p + (splits.len() as f64).ln()).min(0.0);
            SignificantPhrase { phrase, counts, split: index, sides, ln_p, strength: 0.0 }
        };
        let tested = splits.iter().enumerate().map(test_split);
        tested.min_by(|a, b| a.ln_p.total_cmp(&b.ln_p)).expect("there is a split")
    }

    /// `tested` with its strength, if it meets the criteria.
    pub fn apply_criteria(&self, tested: SignificantPhrase) -> Option<SignificantPhrase> {
        let ListingCriteria { stop_phrases, min_lift, strength } = &self.criteria;
        let side = tested.side();
        let lengths = self.groups.get_mean_lengths(&self.groups.splits()[tested.split]);
        let length_ratio = lengths[side] / lengths[1 - side];
        let required_lift = match is_plain_word(&tested.phrase) {
            true => min_lift[0] * length_ratio.max(1.0),
            false => min_lift[1] * length_ratio,
        };
        let has_lift = tested.sides[side].share() >= required_lift * tested.sides[1 - side].share();
        (has_lift && !stop_phrases.contains(&tested.phrase))
            .then(|| SignificantPhrase { strength: strength(&tested), ..tested })
    }
}

/// Fisher's exact test, adjusted for `mean_lengths`. Longer reviews hold more of every phrase, so if
/// the side with the higher share has longer reviews, its size is scaled up by the same ratio.
fn length_adjusted_ln_p(sides: [Proportion; 2], mean_lengths: [f64; 2]) -> f64 {
    let (high, low) = if sides[0].share() < sides[1].share() { (1, 0) } else { (0, 1) };
    let trials = sides[high].trials as f64 * (mean_lengths[high] / mean_lengths[low]).max(1.0);
    let adjusted = Proportion { trials: trials.round() as u64, ..sides[high] };
    if adjusted.share() > sides[low].share() { fisher_ln_p(adjusted, sides[low]) } else { 0.0 }
}

/// Whether `phrase` is one term without a modifier.
pub(super) fn is_plain_word(phrase: &Phrase) -> bool {
    matches!(phrase.terms(), [term] if !term.is_modified())
}
