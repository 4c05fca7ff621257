//! Fragments: phrases that mostly occur inside one longer phrase.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::concordance::{Concordance, SEED_START, WINDOW_LENGTH, Window};
use super::grouping::add_counts;
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::plan::PartitionView;
use crate::text::{Phrase, Term};

/// Whether a phrase with `count` is a fragment of a longer phrase with `longer_count`.
pub(super) fn is_fragment(count: u32, longer_count: u32) -> bool {
    3 * u64::from(longer_count) >= 2 * u64::from(count)
}

/// The seeds of `concordance` in order, each fragment extended to its longer phrase, without
/// duplicates.
pub async fn extend_phrases(scan: &Scan, concordance: &Arc<Concordance>) -> Result<Vec<Phrase>> {
    let mut phrases = concordance.seeds.clone();
    if concordance.corpus.has_default_rules() {
        let windows = scan.fold(MajorityWindowFold(concordance.clone())).await?;
        let fold = AgreementFold { concordance: concordance.clone(), windows: windows.clone() };
        let agreements = scan.fold(fold).await?;
        for ((phrase, window), agreement) in phrases.iter_mut().zip(windows).zip(agreements) {
            *phrase =
                Phrase::new(&window[find_longest_extension(&agreement, phrase.terms().len())]);
        }
    }
    let mut seen = foldhash::HashSet::default();
    phrases.retain(|&phrase| seen.insert(phrase));
    Ok(phrases)
}

/// The Boyer-Moore majority vote. A term with a majority is the candidate in the end, in any merge
/// order. Without a majority the candidate is arbitrary, and [`AgreementFold`] rejects it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct MajorityVote {
    candidate: Term,
    margin: u32,
}

impl MajorityVote {
    #[inline(always)]
    fn merge(&mut self, Self { candidate, margin }: Self) {
        if self.candidate == candidate {
            self.margin += margin;
        } else {
            self.candidate = if self.margin < margin { candidate } else { self.candidate };
            self.margin = self.margin.abs_diff(margin);
        }
    }
}

/// Finds for each seed the only terms around it that can extend it: those with a majority.
#[derive(Serialize, Deserialize)]
struct MajorityWindowFold(Arc<Concordance>);

impl Fold for MajorityWindowFold {
    type Partial = Vec<[MajorityVote; WINDOW_LENGTH]>;
    type Output = Vec<Window>;

    fn identity(&self) -> Self::Partial {
        vec![Default::default(); self.0.seeds.len()]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let mut votes = self.identity();
        for mention in self.0.find_mentions(view)?.iter() {
            for (vote, &term) in votes[mention.seed_index as usize].iter_mut().zip(&mention.window)
            {
                vote.merge(MajorityVote { candidate: term, margin: 1 });
            }
        }
        Ok(votes)
    }

    fn merge(&self, votes: &mut Self::Partial, other: Self::Partial) {
        let pairs = votes.as_flattened_mut().iter_mut().zip(other.as_flattened());
        pairs.for_each(|(vote, &other)| vote.merge(other));
    }

    fn finish(&self, votes: Self::Partial) -> Result<Vec<Window>> {
        let to_window = |(votes, seed): ([MajorityVote; WINDOW_LENGTH], &Phrase)| {
            let mut window = votes.map(|vote| vote.candidate);
            // A seed without mentions has no votes.
            window[SEED_START..][..seed.terms().len()].copy_from_slice(seed.terms());
            window
        };
        Ok(votes.into_iter().zip(&self.0.seeds).map(to_window).collect())
    }
}

/// A seed's mentions, by the start and end of the range that agrees with its majority window.
type Agreement = [[u32; WINDOW_LENGTH + 1]; SEED_START + 1];

#[derive(Serialize, Deserialize)]
struct AgreementFold {
    concordance: Arc<Concordance>,
    /// The majority window of each seed.
    windows: Vec<Window>,
}

impl Fold for AgreementFold {
    type Partial = Vec<Agreement>;
    type Output = Vec<Agreement>;

    fn identity(&self) -> Self::Partial {
        vec![Agreement::default(); self.windows.len()]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let mut agreements = self.identity();
        for mention in self.concordance.find_mentions(view)?.iter() {
            let (seed_index, window) = (mention.seed_index as usize, &mention.window);
            let differs = |&index: &usize| {
                window[index] != self.windows[seed_index][index] || window[index] == Term::default()
            };
            let start = (0..SEED_START).rfind(differs).map_or(0, |index| index + 1);
            let end = (SEED_START..WINDOW_LENGTH).find(differs).unwrap_or(WINDOW_LENGTH);
            agreements[seed_index][start][end] += 1;
        }
        Ok(agreements)
    }

    fn merge(&self, agreements: &mut Self::Partial, other: Self::Partial) {
        let counts = agreements.as_flattened_mut().as_flattened_mut();
        add_counts(counts, other.as_flattened().as_flattened());
    }

    fn finish(&self, agreements: Self::Partial) -> Result<Self::Output> {
        Ok(agreements)
    }
}

/// The longest window range that a seed of `seed_length` terms is a fragment of, or its own range.
fn find_longest_extension(agreement: &Agreement, seed_length: usize) -> Range<usize> {
    let count_mentions = |start: usize, end: usize| -> u32 {
        agreement[..=start].iter().flat_map(|by_end| &by_end[end..]).sum()
    };
    let seed_count = count_mentions(SEED_START, SEED_START + seed_length);
    let mut best = (seed_length, seed_count, SEED_START);
    for start in 0..=SEED_START {
        for end in SEED_START + seed_length..=start + Phrase::MAX_TERMS {
            let count = count_mentions(start, end);
            if count > 1 && is_fragment(seed_count, count) {
                best = best.max((end - start, count, start));
            }
        }
    }
    let (length, _, start) = best;
    start..start + length
}
