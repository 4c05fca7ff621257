//! Finds the phrases that distinguish groups of reviews.
//!
//! Every phrase is counted and tested, and the false discovery rate is controlled over all tests.
//! The strongest significant phrases are then extended, and redundant ones removed.

mod contrast_groups;
mod redundancy;
mod stop_phrases;
mod tester;
mod word_lists;

use std::sync::{Arc, Mutex};

use serde::Deserialize;

pub use self::contrast_groups::ContrastGroups;
use self::redundancy::Cooccurrences;
pub use self::stop_phrases::StopPhrases;
use self::tester::SignificanceTester;
pub use self::tester::{ListingCriteria, SignificantPhrase};
use super::DEFAULT_ERROR_RATE;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Scan;
use crate::ngram::{
    Concordance, Corpus, CountSpec, CountUnit, RecordMatcher, count_phrases, extend_phrases,
};

/// With fewer reviews on a side, an empty result shows only that there are too few.
const MIN_CONCLUSIVE_REVIEWS: u64 = 30;

/// How many phrases to list, and how strictly to test them.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(optional_fields, rename = "ScreeningQuery")
)]
#[serde(rename_all = "camelCase")]
pub struct Screening {
    pub k: usize,
    pub min_reviews: Option<u32>,
    pub false_discovery_rate: Option<f64>,
}

/// The phrases that distinguish two sides.
pub struct SignificantPhrases {
    pub enough_data: bool,
    /// The phrases of each side, strongest first.
    pub sides: [Vec<SignificantPhrase>; 2],
    /// Matches those phrases in the same scan: the first side's, then the second's.
    pub matcher: RecordMatcher,
}

/// The phrases that distinguish the sides of the splits of `groups`.
pub async fn find_significant_phrases(
    scan: &Scan,
    corpus: &Arc<Corpus>,
    groups: &ContrastGroups,
    criteria: ListingCriteria,
    Screening { k, min_reviews, false_discovery_rate }: Screening,
) -> Result<SignificantPhrases> {
    let tester = Arc::new(SignificanceTester {
        groups: groups.clone(),
        criteria,
        // A rare phrase has little power, and each test makes the others harder to pass.
        min_reviews: min_reviews.unwrap_or((groups.min_side_size().isqrt() / 2).max(3) as u32),
        false_discovery_rate: false_discovery_rate.unwrap_or(DEFAULT_ERROR_RATE),
        results: Mutex::default(),
    });
    if !groups.splits().is_empty() {
        // Longer phrases are found by extending these.
        let (corpus, grouping) = (corpus.clone(), groups.grouping.clone());
        let spec = CountSpec { corpus, grouping, lengths: 1..=2, unit: CountUnit::Reviews };
        count_phrases(scan, spec, tester.clone()).await?;
    }
    let (significant, max_ln_p) = tester.take_significant();
    // Many seeds turn out to be redundant.
    let seeds = select_strongest(corpus, &significant, 3 * k + 40).concat();
    let concordance =
        Concordance::new(scan, corpus, seeds.iter().map(|seed| seed.phrase).collect());
    if seeds.is_empty() {
        return Ok(SignificantPhrases {
            enough_data: groups.min_side_size() >= MIN_CONCLUSIVE_REVIEWS,
            sides: Default::default(),
            matcher: concordance.create_matcher(Vec::new()),
        });
    }

    let phrases = extend_phrases(scan, &concordance).await?;
    let matcher = concordance.create_matcher(phrases.clone());
    let cooccurrences =
        Cooccurrences::compute(scan, groups.grouping.clone(), &phrases, matcher).await?;
    let candidates: Vec<_> = (phrases.iter())
        .map(|phrase| tester.test_phrase(*phrase, cooccurrences.get_counts(phrase)))
        .filter(|tested| tested.ln_p <= max_ln_p)
        .filter_map(|tested| tester.apply_criteria(tested))
        .collect();
    let sides = select_strongest(corpus, &candidates, usize::MAX)
        .map(|side| cooccurrences.select_distinct(&side, corpus, &tester.criteria.stop_phrases, k));
    let matcher =
        concordance.create_matcher(sides.iter().flatten().map(|found| found.phrase).collect());
    Ok(SignificantPhrases { enough_data: true, sides, matcher })
}

/// The `k` strongest of `phrases` on each side.
fn select_strongest(
    corpus: &Corpus,
    phrases: &[SignificantPhrase],
    k: usize,
) -> [Vec<SignificantPhrase>; 2] {
    [0, 1].map(|side| {
        let on_side = phrases.iter().filter(|phrase| phrase.side() == side).copied().collect();
        sort_and_truncate(on_side, k, |a: &SignificantPhrase, b| {
            b.strength
                .total_cmp(&a.strength)
                .then_with(|| corpus.compare_phrases(&a.phrase, &b.phrase))
        })
    })
}
