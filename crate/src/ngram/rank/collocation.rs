//! Scores how much more often terms occur together than by chance (Dunning 1993).

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::common::error::Result;
use crate::execution::Scan;
use crate::ngram::count::{CountSpec, PhraseConsumer, count_phrases};
use crate::ngram::grouping::Counts;
use crate::text::Phrase;

/// One mention is no evidence, however rare its words are.
const MIN_MENTIONS: u32 = 2;

/// The marginal counts that phrases are scored against.
pub(super) struct CollocationScorer {
    mention_counts: HashMap<Phrase, u32>,
    term_count: f64,
}

#[derive(Default)]
struct MarginalCollector {
    mention_counts: Mutex<HashMap<Phrase, u32>>,
    term_count: AtomicU64,
}

impl PhraseConsumer for MarginalCollector {
    fn consume(&self, phrases: &[(Phrase, Counts)]) {
        let counts = phrases.iter().map(|&(phrase, [count, ..])| (phrase, count));
        let unigrams = counts.clone().filter(|(phrase, _)| phrase.terms().len() == 1);
        self.term_count.fetch_add(unigrams.map(|(_, count)| u64::from(count)).sum(), Relaxed);
        self.mention_counts
            .lock()
            .unwrap()
            .extend(counts.filter(|&(_, count)| count >= MIN_MENTIONS));
    }

    fn min_count(&self) -> u32 {
        0
    }
}

impl CollocationScorer {
    /// Counts the prefixes and the last terms of the phrases of `spec`, which counts mentions.
    pub async fn compute(scan: &Scan, spec: &CountSpec) -> Result<Self> {
        let collector = Arc::new(MarginalCollector::default());
        let lengths = 1..=spec.lengths.end() - 1;
        count_phrases(scan, CountSpec { lengths, ..spec.clone() }, collector.clone()).await?;
        let mention_counts = std::mem::take(&mut *collector.mention_counts.lock().unwrap());
        Ok(Self { mention_counts, term_count: collector.term_count.load(Relaxed) as f64 })
    }

    /// The log-likelihood ratio G² of the last term of `phrase` following its prefix, or 0 if it
    /// follows no more often than by chance.
    pub fn score(&self, phrase: &Phrase, mention_count: u32) -> f64 {
        let (prefix, last) = phrase.terms().split_at(phrase.terms().len() - 1);
        if mention_count < MIN_MENTIONS || prefix.is_empty() {
            return 0.0;
        }
        let get_count =
            |terms| self.mention_counts.get(&Phrase::new(terms)).copied().map(f64::from);
        let (Some(prefix), Some(last)) = (get_count(prefix), get_count(last)) else { return 0.0 };
        let (joint, total) = (f64::from(mention_count), self.term_count);
        if joint * total <= prefix * last {
            return 0.0;
        }
        // Each cell's observed count, and the product of its marginals.
        let cells = [
            (joint, prefix * last),
            (prefix - joint, prefix * (total - last)),
            (last - joint, (total - prefix) * last),
            (total - prefix - last + joint, (total - prefix) * (total - last)),
        ];
        let nonzero = cells.into_iter().filter(|&(observed, _)| observed > 0.0);
        2.0 * nonzero
            .map(|(observed, product)| observed * (observed * total / product).ln())
            .sum::<f64>()
    }
}
