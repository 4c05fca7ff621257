//! Counts phrases exactly, within the memory budget.
//!
//! ```text
//! terms ─▶ writer ─▶ filter ─▶ 1,024 buckets ─▶ bucket filter ─▶ table ─▶ consumer
//!          each thread                          each bucket
//! ```
//!
//! One hash map of all phrases takes longer than the rest of the job. So mentions are shuffled
//! into buckets by hash, and each bucket is counted in a table that fits the processor's cache.
//!
//! # Invariants
//!
//! 1. A phrase has one bucket and one key, which together identify it. No count is shared.
//! 2. One thread writes all mentions of a review. In each bucket they are consecutive, and the
//!    first has `NEW_REVIEW` set, so a table counts reviews without storing review ids.
//! 3. A thread's pages of a bucket are read in the order written, and taken only between reviews.
//! 4. A filter's counter is at least the count of each of its phrases. A phrase is omitted only if
//!    its counter is below the consumer's minimum, which never decreases.
//! 5. A phrase reaches the consumer at most once, with its final counts. Each pass covers its own
//!    buckets or its own filter counters.
//! 6. Word ids, threads and the budget change the order of batches and the number of passes. A
//!    consumer's result must depend on neither.

mod buffers;
#[cfg(not(target_arch = "wasm32"))]
mod distributed;
mod filter;
mod key;
mod shuffle;
mod spec;
mod table;
mod writer;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::filter::CountFilter;
use self::key::BUCKET_COUNT;
use self::shuffle::Shuffle;
pub use self::spec::{CountSpec, CountUnit, PhraseConsumer};
use super::corpus::TokenizedReviews;
use super::grouping::NO_GROUP;
use crate::common::error::Result;
use crate::common::memory_pool::MemoryPool;
use crate::execution::{Context, Fold, Scan};
use crate::plan::PartitionView;

/// One review in this many is sampled to predict the most frequent phrases.
const SAMPLE_STRIDE: usize = 24;
/// For a larger top-k, too many mentions pass the filter for it to save time.
const MAX_FILTERED_TOP_K: usize = 1000;

/// Passes the counts of `spec` to `consumer`.
///
/// If passes are cheap and few phrases are needed, only those that are frequent in a sample are
/// shuffled. The filter shows whether the sample missed any, which then take one more pass.
pub async fn count_phrases(
    scan: &Scan,
    spec: CountSpec,
    consumer: Arc<dyn PhraseConsumer>,
) -> Result<()> {
    #[cfg(not(target_arch = "wasm32"))]
    if !scan.context().executor.is_local() {
        return distributed::count_phrases(scan, spec, &*consumer).await;
    }
    let run = async |filter, stride| run_passes(scan, &spec, &consumer, filter, stride).await;
    let mut filter = None;
    // The filter has no counters for each group, and a small group's top phrases are rare overall.
    if let Some((k @ ..=MAX_FILTERED_TOP_K, 1)) = consumer.top_k_hint()
        && scan.is_cached()
    {
        let sample = run(Some(CountFilter::new()), SAMPLE_STRIDE).await?;
        filter = sample.map(|sample| sample.select_highest(3 * k + 200));
    }
    let missed = run(filter, 1).await?.map(|filter| filter.select_blocked(consumer.min_count()));
    if missed.as_ref().is_some_and(CountFilter::passes_any) {
        run(missed, 1).await?;
    }
    Ok(())
}

/// Like [`count_phrases`], on the calling thread, for a few partitions with their groups.
pub(super) fn count_in_memory(
    spec: &CountSpec,
    partitions: &[&(TokenizedReviews, Vec<u8>)],
    consumer: &dyn PhraseConsumer,
) {
    let shuffle = Shuffle::new(spec, &MemoryPool::new(usize::MAX), 1, None, 0);
    partitions.iter().for_each(|(reviews, groups)| shuffle.write_partition(reviews, groups));
    shuffle.finish_writing().0.into_iter().for_each(|task| shuffle.count_buckets(task, consumer));
}

/// Counts the phrases that pass `filter` in one review of every `stride`, in as many passes as the
/// budget requires. Returns the filter with its counters.
async fn run_passes(
    scan: &Scan,
    spec: &CountSpec,
    consumer: &Arc<dyn PhraseConsumer>,
    filter: Option<CountFilter>,
    stride: usize,
) -> Result<Option<CountFilter>> {
    let Context { thread_pool, memory_pool, .. } = &**scan.context();
    let (mut first_bucket, mut counted_filter) = (0, None);
    while first_bucket < BUCKET_COUNT {
        let thread_count = thread_pool.thread_count();
        let shuffle = Shuffle::new(spec, memory_pool, thread_count, filter.clone(), first_bucket);
        let (shuffle, consumer) = (Arc::new(shuffle), consumer.clone());
        scan.fold(ShuffleFold { stride, target: Some((shuffle.clone(), consumer.clone())) })
            .await?;
        let tasks;
        (tasks, counted_filter) = shuffle.finish_writing();
        first_bucket = shuffle.active_buckets().end;
        thread_pool.map(tasks, move |task| shuffle.count_buckets(task, &*consumer)).await;
    }
    Ok(counted_filter)
}

/// Writes each partition to a shuffle. Its state is in the threads of this process, so it has no
/// partial, and `distributed` replaces it wherever folds are serialized.
#[derive(Serialize, Deserialize)]
struct ShuffleFold {
    stride: usize,
    #[serde(skip)]
    target: Option<(Arc<Shuffle>, Arc<dyn PhraseConsumer>)>,
}

impl Fold for ShuffleFold {
    type Partial = ();
    type Output = ();

    fn identity(&self) {}

    fn map_partition(&self, view: &PartitionView) -> Result<()> {
        let (shuffle, consumer) = self.target.as_ref().expect("a shuffle is never serialized");
        let mut groups = shuffle.spec.grouping.assign_groups(view)?;
        let reviews = shuffle.spec.corpus.tokenize(view)?;
        consumer.observe_partition(view.partition_id, &reviews, &groups);
        if self.stride > 1 {
            groups.chunks_mut(self.stride).for_each(|chunk| chunk[1..].fill(NO_GROUP));
        }
        shuffle.write_partition(&reviews, &groups);
        Ok(())
    }

    fn merge(&self, (): &mut (), (): ()) {}

    fn finish(&self, (): ()) -> Result<()> {
        Ok(())
    }
}
