//! Every mention of some seed phrases, with the terms around it.
//!
//! Most terms are in no seed, so the corpus is read once and later passes read only the mentions.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, TokenizedReviews};
use crate::common::error::Result;
use crate::common::memory_pool::MemoryReservation;
use crate::execution::Scan;
use crate::plan::{PartitionId, PartitionView};
use crate::table::HeapSize;
use crate::text::{Phrase, PhraseMatcher, PositionedTerm, Term};

/// The index of a seed in its window, which thus holds any phrase that contains the seed.
pub(super) const SEED_START: usize = Phrase::MAX_TERMS - 1;
pub(super) const WINDOW_LENGTH: usize = SEED_START + Phrase::MAX_TERMS;

/// The terms around a mention. Positions that no phrase can reach hold the default term.
pub(super) type Window = [Term; WINDOW_LENGTH];

pub(super) struct Mention {
    pub record: u32,
    pub seed_index: u32,
    pub window: Window,
}

/// The mentions of the seeds in the records of one scan.
#[derive(Serialize, Deserialize)]
pub struct Concordance {
    pub(super) corpus: Arc<Corpus>,
    pub(super) seeds: Vec<Phrase>,
    #[serde(skip)]
    matcher: OnceLock<PhraseMatcher>,
    /// The mentions of as many partitions as the budget allows. The others are found again.
    #[serde(skip)]
    cache: Mutex<HashMap<PartitionId, Arc<Vec<Mention>>>>,
    /// A deserialized concordance has none, and caches nothing.
    #[serde(skip)]
    reservation: Option<MemoryReservation>,
}

impl Concordance {
    /// Reads nothing yet.
    pub fn new(scan: &Scan, corpus: &Arc<Corpus>, seeds: Vec<Phrase>) -> Arc<Self> {
        Arc::new(Self {
            corpus: corpus.clone(),
            seeds,
            matcher: OnceLock::new(),
            cache: Mutex::default(),
            reservation: Some(scan.context().memory_pool.reserve(0)),
        })
    }

    /// The mentions in `view`, which must come from the concordance's scan, in record order.
    pub(super) fn find_mentions(&self, view: &PartitionView) -> Result<Arc<Vec<Mention>>> {
        if let Some(mentions) = self.cache.lock().unwrap().get(&view.partition_id) {
            return Ok(mentions.clone());
        }
        let TokenizedReviews { columns, rows } = self.corpus.tokenize(view)?;
        let matcher = self.matcher.get_or_init(|| PhraseMatcher::new(&self.seeds));
        let mut mentions = Vec::new();
        self.corpus.lexicon.for_each_review(&columns, &rows, &mut |record, terms| {
            matcher.for_each_match(terms, |seed_index, range| {
                let window = extract_window(terms.as_slice(), range.start);
                mentions.push(Mention {
                    record: record as u32,
                    seed_index: seed_index as u32,
                    window,
                });
            });
        });
        mentions.shrink_to_fit();
        let mentions = Arc::new(mentions);
        if let Some(reservation) = &self.reservation
            && reservation.bytes() + mentions.heap_size()
                < reservation.memory_pool().fold_limit() / 2
        {
            reservation.grow(mentions.heap_size());
            self.cache.lock().unwrap().insert(view.partition_id, mentions.clone());
        }
        Ok(mentions)
    }
}

/// The window of the mention at `start` in `terms`.
fn extract_window(terms: &[PositionedTerm], start: usize) -> Window {
    let (mut window, mut index) = (Window::default(), start);
    while index > 0 && start - index < SEED_START && terms[index].is_linked() {
        index -= 1;
    }
    for slot in &mut window[SEED_START - (start - index)..] {
        *slot = terms[index].term;
        index += 1;
        if !terms.get(index).is_some_and(PositionedTerm::is_linked) {
            break;
        }
    }
    window
}
