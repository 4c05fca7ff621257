//! The phrases that distinguish two selections of reviews.

use serde::{Deserialize, Serialize};

use super::options::ScreeningOptions;
use super::selection::{Sentiment, complement};
use super::significant_phrases::{
    ContrastGroups, ListingCriteria, SignificantPhrase, SignificantPhrases, StopPhrases,
    find_significant_phrases,
};
use super::statistics::log_odds;
use super::{Operation, Reading, Selection, apply_operations};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::ngram::Grouping;

const DEFAULT_K: usize = 20;
/// The prior's weight on each side, as a share of the reviews on both.
const PRIOR_SHARE: f64 = 0.1;

/// The phrases that are characteristic of each of two sides.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    /// Whether both sides have enough reviews. If not, both lists are empty.
    pub enough_data: bool,
    pub reviews: SideSizes,
    /// Phrases that are more frequent in `a`, by descending z-score.
    pub a: Vec<Contrast>,
    /// Phrases that are more frequent in `b`, by ascending z-score.
    pub b: Vec<Contrast>,
}

/// The reviews on each side. Those in both selections count for the smaller one.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SideSizes {
    pub a: u64,
    pub b: u64,
}

/// A phrase that one side uses more.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Contrast {
    pub phrase: String,
    /// The reviews in `a` that contain it.
    pub a: u64,
    /// The reviews in `b` that contain it.
    pub b: u64,
    /// Positive where it is more frequent in `a`.
    pub log_odds: f64,
    pub z: f64,
    /// The p-value of Fisher's exact test, adjusted for review length.
    pub p: f64,
}

/// One side of a comparison.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Selection(Box<Selection>),
    Predicate(Expr),
}

/// If one side is `None`, it is the complement of the other. If both are, the sides are the
/// negative and the positive reviews. If either side removes duplicates, both do.
pub async fn compare_sides(
    scan: &Scan,
    reading: &Reading,
    screening: ScreeningOptions,
    sides: &[Option<Side>; 2],
) -> Result<Comparison> {
    let [a, b] = build_predicates(sides, reading)?;
    let removes_duplicates = sides.iter().flatten().any(|side| match side {
        Side::Selection(selection) => selection.removes_duplicates(),
        Side::Predicate(_) => false,
    });
    let deduplication = removes_duplicates.then_some(Operation::RemoveDuplicates);
    let scan = apply_operations(scan, deduplication.as_slice()).await?;
    let scan = scan.filter(a.clone().call("or", [b.clone()]));
    // The groups are 0 for only `a`, 1 for both and 2 for only `b`.
    let cases = vec![(a.clone().call("and", [b]), 1), (a, 0)];
    let grouping = Grouping { cases, default_group: 2 };
    let mut groups = ContrastGroups::compute(&scan, reading.text_exprs(), grouping).await?;
    let [only_a, both, only_b, _] = groups.sizes();
    let (split, reviews) = if only_a <= only_b {
        ([0..2, 2..3], SideSizes { a: only_a + both, b: only_b })
    } else {
        ([0..1, 1..3], SideSizes { a: only_a, b: both + only_b })
    };
    groups.try_add_split(split);

    let prior = PRIOR_SHARE * (reviews.a + reviews.b) as f64;
    let get_log_odds =
        move |found: &SignificantPhrase| log_odds(found.sides[0], found.sides[1], prior);
    let corpus = reading.build_corpus(&scan).await?;
    let criteria = ListingCriteria {
        stop_phrases: StopPhrases::for_ratings(&corpus),
        min_lift: [1.5, 1.2],
        strength: Box::new(move |found| get_log_odds(found).1.abs()),
    };
    let screening = screening.with_default_k(DEFAULT_K);
    let SignificantPhrases { enough_data, sides, matcher } =
        find_significant_phrases(&scan, &corpus, &groups, criteria, screening).await?;

    let mut surface_forms = matcher.find_surface_forms(&scan).await?.into_iter();
    let to_row = |(found, phrase): (&SignificantPhrase, String)| {
        let ([a, b], (log_odds, z)) = (found.sides.map(|side| side.successes), get_log_odds(found));
        Contrast { phrase, a, b, log_odds, z, p: found.ln_p.exp() }
    };
    let [a, b] = sides.map(|side| side.iter().zip(&mut surface_forms).map(to_row).collect());
    Ok(Comparison { enough_data, reviews, a, b })
}

fn build_predicates(sides: &[Option<Side>; 2], reading: &Reading) -> Result<[Expr; 2]> {
    let to_predicate = |side: &Side| match side {
        Side::Selection(selection) => selection.to_predicate_ignoring_duplicates(reading),
        Side::Predicate(predicate) => Ok(predicate.clone()),
    };
    let has_sentiment = |sentiment| {
        Selection { sentiment: Some(sentiment), ..Selection::default() }
            .to_predicate_ignoring_duplicates(reading)
    };
    Ok(match sides {
        [Some(a), Some(b)] => [to_predicate(a)?, to_predicate(b)?],
        [Some(a), None] => [to_predicate(a)?, complement(to_predicate(a)?)],
        [None, Some(b)] => [complement(to_predicate(b)?), to_predicate(b)?],
        [None, None] => [has_sentiment(Sentiment::Negative)?, has_sentiment(Sentiment::Positive)?],
    })
}
