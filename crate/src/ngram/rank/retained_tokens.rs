//! Retains tokens during a count, so that the usage of its top phrases needs no second read.
//!
//! Tokens are retained while they fit the budget. From then on, later partitions are searched for
//! the candidates that lead among those tokens. Only a winner that was no candidate takes a pass.

use std::sync::{Arc, Mutex};

use foldhash::HashSet;

use crate::common::error::Result;
use crate::common::memory_pool::{MemoryPool, MemoryReservation};
use crate::execution::{Fold, Scan};
use crate::ngram::corpus::{Corpus, TokenizedReviews};
use crate::ngram::surface_forms::{Usage, UsageFold, UsageMap};
use crate::plan::PartitionId;
use crate::table::HeapSize;
use crate::text::Phrase;

/// About how many partitions predict the candidates, and how many stay retained afterwards.
const SAMPLE_PARTITION_COUNT: usize = 16;

/// Reviews, and the group of each.
pub(super) type GroupedReviews = (TokenizedReviews, Vec<u8>);

/// Returns the phrases that are likely to win, from a sample of partitions.
pub(super) type CandidatePredictor = dyn Fn(&[&GroupedReviews]) -> Vec<Phrase> + Send + Sync;

/// The tokens of some partitions, and the usage of the candidates in the others.
pub(super) struct RetainedTokens {
    corpus: Arc<Corpus>,
    predict_candidates: Box<CandidatePredictor>,
    state: Mutex<State>,
    reservation: MemoryReservation,
}

#[derive(Default)]
struct State {
    seen: HashSet<PartitionId>,
    retained: Vec<GroupedReviews>,
    /// Set once a partition has not fitted.
    candidates: Option<Arc<UsageFold>>,
    /// Covers the partitions that are not retained.
    candidate_usages: UsageMap,
}

impl RetainedTokens {
    pub fn new(
        corpus: Arc<Corpus>,
        memory_pool: &MemoryPool,
        predict_candidates: Box<CandidatePredictor>,
    ) -> Self {
        let reservation = memory_pool.reserve(0);
        Self { corpus, predict_candidates, state: Mutex::default(), reservation }
    }

    pub fn add_partition(&self, id: PartitionId, reviews: &TokenizedReviews, groups: &[u8]) {
        let (mut state, reservation) = (self.state.lock().unwrap(), &self.reservation);
        if !state.seen.insert(id) {
            return;
        }
        let vocabulary_bytes = self.corpus.lexicon.reserved_vocabulary_bytes();
        let limit = reservation.memory_pool().fold_limit().saturating_sub(vocabulary_bytes) / 3;
        if state.candidates.is_none() && reservation.bytes() <= limit {
            reservation.grow(reviews.heap_size() + groups.len());
            return state.retained.push((reviews.clone(), groups.into()));
        }
        let candidates =
            state.candidates.clone().unwrap_or_else(|| self.set_candidates(&mut state));
        // Each later partition releases a retained one, which frees its memory for the count.
        let has_surplus = state.retained.len() > SAMPLE_PARTITION_COUNT;
        let released = state.retained.pop_if(|_| has_surplus);
        drop(state);
        if let Some((reviews, groups)) = &released {
            reservation.shrink(reviews.heap_size() + groups.len());
        }
        for reviews in released.iter().map(|(reviews, _)| reviews).chain([reviews]) {
            let usages = candidates.map_reviews(reviews);
            candidates.merge(&mut self.state.lock().unwrap().candidate_usages, usages);
        }
    }

    fn set_candidates(&self, state: &mut State) -> Arc<UsageFold> {
        let stride = state.seen.len().div_ceil(SAMPLE_PARTITION_COUNT);
        let phrases =
            (self.predict_candidates)(&state.retained.iter().step_by(stride).collect::<Vec<_>>());
        state.candidates.insert(Arc::new(UsageFold::new(&self.corpus, &phrases))).clone()
    }

    /// The usage of each of `phrases`. If `allows_partial`, there is never another pass, and the
    /// usage of a phrase that was no candidate covers only the retained partitions.
    pub async fn find_usages(
        &self,
        scan: &Scan,
        phrases: &[Phrase],
        allows_partial: bool,
    ) -> Result<Vec<Usage>> {
        let State { seen, retained, candidates, candidate_usages } =
            std::mem::take(&mut *self.state.lock().unwrap());
        self.reservation.resize(0);
        let fold = UsageFold::new(&self.corpus, phrases);
        // A count in other processes shows no partitions here.
        let (mut usages, mut is_complete) = (UsageMap::default(), !seen.is_empty());
        if let Some(candidates) = &candidates {
            for (index, phrase) in fold.distinct_phrases.iter().enumerate() {
                let position = candidates.position(phrase);
                is_complete &= position.is_some() || allows_partial;
                let usage = position.and_then(|position| candidate_usages.get(&position));
                usages.extend(usage.map(|usage| (index, usage.clone())));
            }
        }
        if !is_complete {
            drop(retained);
            return scan.fold(fold).await;
        }
        let (fold, thread_pool) = (Arc::new(fold), scan.context().thread_pool);
        let task_fold = fold.clone();
        let partials =
            thread_pool.map(retained, move |(reviews, _)| task_fold.map_reviews(&reviews));
        partials.await.into_iter().for_each(|partial| fold.merge(&mut usages, partial));
        fold.finish(usages)
    }
}
