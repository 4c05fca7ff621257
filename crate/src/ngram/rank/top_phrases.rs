//! Keeps the top phrases of some rankings as their counts arrive.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::collocation::CollocationScorer;
use crate::common::top_k::TopK;
use crate::ngram::corpus::{Corpus, TokenizedReviews};
use crate::ngram::count::PhraseConsumer;
use crate::ngram::fragments::is_fragment;
use crate::ngram::grouping::Counts;
use crate::plan::PartitionId;
use crate::text::Phrase;

/// A phrase with its count and its score in one ranking.
#[derive(Clone, Copy)]
pub(super) struct ScoredPhrase {
    pub phrase: Phrase,
    pub score: f64,
    pub count: u32,
}

/// Sees the tokens and the groups of a partition.
pub(super) type PartitionObserver = dyn Fn(PartitionId, &TokenizedReviews, &[u8]) + Send + Sync;

type Comparator = Box<dyn Fn(&ScoredPhrase, &ScoredPhrase) -> Ordering + Send>;

/// Rankings that share one count.
pub(super) struct TopPhrases {
    rankings: Mutex<Vec<Ranking>>,
    k: usize,
    /// Without one, a phrase's score is its count.
    pub scorer: Option<CollocationScorer>,
    pub observer: Option<Box<PartitionObserver>>,
    min_count: AtomicU32,
    /// A bit for each group that has reviews. An empty ranking must not keep `min_count` at 0.
    observed_groups: AtomicU8,
}

struct Ranking {
    /// The groups whose counts it sums.
    groups: Range<usize>,
    top_k: TopK<ScoredPhrase, Comparator>,
}

impl Ranking {
    /// A score that `k` phrases are known to reach, or else the least that is ranked.
    fn min_score(&self) -> f64 {
        self.top_k.threshold().map_or(f64::MIN_POSITIVE, |threshold| threshold.score)
    }
}

impl TopPhrases {
    /// A ranking of `k` phrases for each of `group_ranges`.
    pub fn new(corpus: &Arc<Corpus>, group_ranges: &[Range<usize>], k: usize) -> Self {
        let create_ranking = |groups: &Range<usize>| {
            let corpus = corpus.clone();
            let compare: Comparator = Box::new(move |a, b| {
                b.score
                    .total_cmp(&a.score)
                    .then_with(|| corpus.compare_phrases(&a.phrase, &b.phrase))
            });
            Ranking { groups: groups.clone(), top_k: TopK::with_comparator(k, compare) }
        };
        Self {
            rankings: Mutex::new(group_ranges.iter().map(create_ranking).collect()),
            k,
            scorer: None,
            observer: None,
            min_count: AtomicU32::new(0),
            observed_groups: AtomicU8::new(0),
        }
    }

    pub fn observe_groups(&self, groups: &[u8]) {
        self.observed_groups
            .fetch_or(groups.iter().fold(0, |bits, group| bits | 1 << group), Relaxed);
    }

    /// Takes the phrases of each ranking, in order.
    pub fn take_sorted(&self) -> Vec<Vec<ScoredPhrase>> {
        let rankings = std::mem::take(&mut *self.rankings.lock().unwrap());
        rankings.into_iter().map(|ranking| ranking.top_k.into_sorted()).collect()
    }
}

impl PhraseConsumer for TopPhrases {
    fn consume(&self, phrases: &[(Phrase, Counts)]) {
        let scores: Option<Vec<f64>> = self.scorer.as_ref().map(|scorer| {
            phrases.iter().map(|(phrase, counts)| scorer.score(phrase, counts[0])).collect()
        });
        let (mut min_scores, observed_groups) = (Vec::new(), self.observed_groups.load(Relaxed));
        for ranking in self.rankings.lock().unwrap().iter_mut() {
            let min_score = ranking.min_score();
            for (index, &(phrase, counts)) in phrases.iter().enumerate() {
                let count: u32 = counts[ranking.groups.clone()].iter().sum();
                let score = scores.as_ref().map_or(count.into(), |scores| scores[index]);
                if score >= min_score {
                    ranking.top_k.push(ScoredPhrase { phrase, score, count });
                }
            }
            ranking.top_k.tighten_threshold();
            if ranking.groups.clone().any(|group| observed_groups >> group & 1 == 1) {
                min_scores.push(ranking.min_score() as u32);
            }
        }
        if scores.is_none() {
            self.min_count.fetch_max(min_scores.into_iter().min().unwrap_or(0), Relaxed);
        }
    }

    fn min_count(&self) -> u32 {
        self.min_count.load(Relaxed)
    }

    fn may_need(&self, max_counts: Counts) -> bool {
        let can_enter = |ranking: &Ranking| {
            f64::from(max_counts[ranking.groups.clone()].iter().sum::<u32>()) >= ranking.min_score()
        };
        self.scorer.is_some() || self.rankings.lock().unwrap().iter().any(can_enter)
    }

    fn top_k_hint(&self) -> Option<(usize, usize)> {
        self.scorer.is_none().then(|| (self.k, self.rankings.lock().unwrap().len()))
    }

    fn observe_partition(&self, id: PartitionId, reviews: &TokenizedReviews, groups: &[u8]) {
        self.observe_groups(groups);
        self.observer.iter().for_each(|observe| observe(id, reviews, groups));
    }
}

/// The phrases of `ranking` that are not fragments of another one in it.
pub(super) fn remove_fragments(mut ranking: Vec<ScoredPhrase>) -> Vec<ScoredPhrase> {
    // For each proper part of a phrase, the highest count of a phrase that contains it.
    let mut container_counts = HashMap::<Phrase, u32>::default();
    for ScoredPhrase { phrase, count, .. } in &ranking {
        for part in (1..phrase.terms().len()).flat_map(|length| phrase.terms().windows(length)) {
            let max_count = container_counts.entry(Phrase::new(part)).or_default();
            *max_count = (*count).max(*max_count);
        }
    }
    ranking.retain(|ScoredPhrase { phrase, count, .. }| {
        !container_counts.get(phrase).is_some_and(|&longer_count| is_fragment(*count, longer_count))
    });
    ranking
}
