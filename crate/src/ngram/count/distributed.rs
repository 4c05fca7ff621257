//! Counts phrases with folds whose partials can merge across processes.
//!
//! The first fold builds a count-min sketch under hashes that are the same in every process. Later
//! folds count exactly the phrases of selected counters: first the highest, then any others that
//! the consumer may still need. So no process holds all phrases, and no top-k is cut early.

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::filter::{COUNTER_BITS, get_counter_index};
use super::spec::{CountSpec, CountUnit, PhraseConsumer};
use crate::common::error::Result;
use crate::common::object_pool::ObjectPool;
use crate::common::top_k::TopK;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::ngram::corpus::TokenizedReviews;
use crate::ngram::grouping::{Counts, NO_GROUP, add_counts};
use crate::plan::PartitionView;
use crate::text::{Phrase, Term};

const COUNTER_COUNT: usize = 1 << COUNTER_BITS;
/// Bounds the memory of each thread's hash cache. Words with larger ids are rare.
const MAX_CACHED_HASHES: usize = 1 << 20;

/// See [`super::count_phrases`].
pub(super) async fn count_phrases(
    scan: &Scan,
    spec: CountSpec,
    consumer: &dyn PhraseConsumer,
) -> Result<()> {
    let source = Arc::new(MentionSource { spec, stem_hashes: ObjectPool::default() });
    let sketch = scan.fold(SketchFold(source.clone())).await?;
    let count_selected = async |is_selected: Vec<bool>| -> Result<()> {
        if is_selected.contains(&true) {
            let mut phrases =
                scan.fold(CandidateFold { source: source.clone(), is_selected }).await?;
            source.spec.retain_needed(&mut phrases, consumer.min_count());
            consumer.consume(&phrases);
        }
        Ok(())
    };
    let is_highest = select_highest(&sketch, consumer.top_k_hint().map_or(0, |(k, _)| 3 * k + 200));
    count_selected(is_highest.clone()).await?;
    let is_needed = |(&counts, is_counted): (&Counts, bool)| {
        !is_counted && counts != Counts::default() && consumer.may_need(counts)
    };
    count_selected(sketch.iter().zip(is_highest).map(is_needed).collect()).await
}

/// A mask of the `count` highest counters of each group.
fn select_highest(sketch: &[Counts], count: usize) -> Vec<bool> {
    let mut is_selected = vec![false; sketch.len()];
    for group in 0..usize::from(NO_GROUP) {
        let mut highest = TopK::<(u32, usize)>::new(count, |a, b| b.cmp(a));
        let counters = sketch.iter().map(|counts| counts[group]).zip(0..);
        counters.filter(|&(counter, _)| counter > 0).for_each(|counter| highest.push(counter));
        highest.into_sorted().into_iter().for_each(|(_, index)| is_selected[index] = true);
    }
    is_selected
}

/// Enumerates the mentions of a count, each with its counter.
#[derive(Serialize, Deserialize)]
struct MentionSource {
    spec: CountSpec,
    /// For each thread, by stem id: the hash of its spelling, or 0 if not yet computed.
    #[serde(skip)]
    stem_hashes: ObjectPool<Vec<u32>>,
}

impl MentionSource {
    /// Calls `visit` with the record index, the group, the phrase and the counter of each mention.
    fn for_each_mention(
        &self,
        view: &PartitionView,
        mut visit: impl FnMut(usize, usize, Phrase, usize),
    ) -> Result<()> {
        let (spec, groups) = (&self.spec, self.spec.grouping.assign_groups(view)?);
        let TokenizedReviews { columns, rows } = spec.corpus.tokenize(view)?;
        self.stem_hashes.with_object(Vec::new, |cache| {
            spec.corpus.lexicon.for_each_review(&columns, &rows, &mut |record, terms| {
                let mut visit_phrase = |phrase: Phrase| {
                    let mut hashes = [0; Phrase::MAX_TERMS];
                    for (hash, &term) in hashes.iter_mut().zip(phrase.terms()) {
                        *hash = self.hash_term(term, cache);
                    }
                    visit(record, groups[record].into(), phrase, get_counter_index(hashes));
                };
                if groups[record] != NO_GROUP {
                    spec.for_each_modified_term(terms, &mut visit_phrase);
                    CountSpec::for_each_phrase(terms, spec.lengths.clone(), visit_phrase);
                }
            });
        });
        Ok(())
    }

    /// A hash of `term` that does not depend on word ids.
    #[inline(always)]
    fn hash_term(&self, term: Term, cache: &mut Vec<u32>) -> u32 {
        let index = term.stem() as usize;
        let mut hash = cache.get(index).copied().unwrap_or(0);
        if hash == 0 {
            hash = xxh3_64(self.spec.corpus.lexicon.get_word(term.stem()).as_bytes()) as u32;
            if index < MAX_CACHED_HASHES {
                cache.resize(cache.len().max(index + 1), 0);
                cache[index] = hash;
            }
        }
        hash ^ term.modifiers()
    }
}

/// Counts the mentions at each counter, by group. That bounds the count of each of its phrases.
#[derive(Serialize, Deserialize)]
struct SketchFold(Arc<MentionSource>);

register_remote_fold!(SketchFold);

impl Fold for SketchFold {
    type Partial = Vec<Counts>;
    type Output = Vec<Counts>;

    fn identity(&self) -> Vec<Counts> {
        vec![Counts::default(); COUNTER_COUNT]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Vec<Counts>> {
        let mut sketch = self.identity();
        self.0.for_each_mention(view, |_, group, _, counter| sketch[counter][group] += 1)?;
        Ok(sketch)
    }

    fn merge(&self, sketch: &mut Vec<Counts>, other: Vec<Counts>) {
        add_counts(sketch.as_flattened_mut(), other.as_flattened());
    }

    fn finish(&self, sketch: Vec<Counts>) -> Result<Vec<Counts>> {
        Ok(sketch)
    }
}

/// Counts the phrases of the selected counters exactly.
#[derive(Serialize, Deserialize)]
struct CandidateFold {
    source: Arc<MentionSource>,
    is_selected: Vec<bool>,
}

register_remote_fold!(CandidateFold);

impl Fold for CandidateFold {
    type Partial = HashMap<Phrase, Counts>;
    type Output = Vec<(Phrase, Counts)>;

    fn identity(&self) -> Self::Partial {
        HashMap::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        // Each phrase's counts, and the last record counted.
        let mut phrases = HashMap::<Phrase, (Counts, Option<usize>)>::default();
        let counts_mentions = self.source.spec.unit == CountUnit::Mentions;
        self.source.for_each_mention(view, |record, group, phrase, counter| {
            if self.is_selected[counter] {
                let (counts, last_record) = phrases.entry(phrase).or_default();
                let is_first = last_record.replace(record) != Some(record);
                counts[group] += u32::from(is_first || counts_mentions);
            }
        })?;
        Ok(phrases.into_iter().map(|(phrase, (counts, _))| (phrase, counts)).collect())
    }

    fn merge(&self, phrases: &mut Self::Partial, other: Self::Partial) {
        for (phrase, counts) in other {
            add_counts(phrases.entry(phrase).or_default(), &counts);
        }
    }

    fn finish(&self, phrases: Self::Partial) -> Result<Self::Output> {
        Ok(phrases.into_iter().collect())
    }
}
