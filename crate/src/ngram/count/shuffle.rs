//! One pass of a count, within the memory budget.
//!
//! Each thread writes mentions to buckets, and at the end each bucket is counted alone. When the
//! mentions exceed the budget, buckets are compacted to partial counts. When those exceed it too,
//! the last buckets are deferred to another pass.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::buffers::MentionPages;
use super::filter::CountFilter;
use super::key::{BUCKET_COUNT, pack_narrow};
use super::spec::{CountSpec, PhraseConsumer};
use super::table::{CountPages, CountTables};
use super::writer::ShuffleWriter;
use crate::common::memory_pool::{MemoryPool, MemoryReservation};
use crate::common::object_pool::ObjectPool;
use crate::ngram::corpus::TokenizedReviews;
use crate::ngram::grouping::NO_GROUP;
use crate::text::Term;

const BUCKETS_PER_TASK: usize = 32;
/// With less memory, more passes would cost far more time than they save memory.
const MIN_CAPACITY_BYTES: usize = 4 << 20;

/// Buckets that one task counts, each with its mentions.
type CountTask = Vec<(usize, MentionPages)>;

/// The state of one pass over the records.
pub(super) struct Shuffle {
    pub spec: CountSpec,
    filter: Option<CountFilter>,
    writers: ObjectPool<ShuffleWriter>,
    tables: ObjectPool<CountTables>,
    /// By bucket.
    partial_counts: Vec<Mutex<CountPages>>,
    partial_count_bytes: AtomicUsize,
    first_bucket: usize,
    /// The buckets from here on are deferred.
    end_bucket: AtomicUsize,
    reservation: MemoryReservation,
    thread_count: usize,
}

impl Shuffle {
    /// A pass for the buckets from `first_bucket` on.
    pub fn new(
        spec: &CountSpec,
        memory_pool: &MemoryPool,
        thread_count: usize,
        filter: Option<CountFilter>,
        first_bucket: usize,
    ) -> Self {
        Self {
            spec: spec.clone(),
            filter,
            writers: ObjectPool::default(),
            tables: ObjectPool::default(),
            partial_counts: (0..BUCKET_COUNT).map(|_| Mutex::default()).collect(),
            partial_count_bytes: AtomicUsize::new(0),
            first_bucket,
            end_bucket: AtomicUsize::new(BUCKET_COUNT),
            reservation: memory_pool.reserve(0),
            thread_count,
        }
    }

    /// The buckets that this pass counts.
    pub fn active_buckets(&self) -> Range<usize> {
        self.first_bucket..self.end_bucket.load(Relaxed)
    }

    /// Writes the mentions of one partition. `groups` has the group of each review.
    pub fn write_partition(&self, reviews: &TokenizedReviews, groups: &[u8]) {
        let counted = reviews.rows.iter().zip(groups).filter(|(_, group)| **group != NO_GROUP);
        let (rows, groups): (Vec<u32>, Vec<u8>) = counted.unzip();
        let create_writer = || ShuffleWriter::new(self.filter.clone());
        self.writers.with_object(create_writer, |writer| {
            let previous_bytes = writer.buffers.bytes();
            writer.buffers.set_active_buckets(self.active_buckets());
            self.spec.corpus.lexicon.for_each_review(
                &reviews.columns,
                &rows,
                &mut |index, terms| {
                    writer.write_review(terms, groups[index].into(), &self.spec);
                },
            );
            self.reservation.grow(writer.buffers.bytes() - previous_bytes);
            self.enforce_budget(writer);
        });
    }

    /// The bytes for mentions and partial counts: what the vocabulary leaves of the limit of a fold.
    fn compute_capacity(&self) -> usize {
        let memory_pool = self.reservation.memory_pool();
        let vocabulary_bytes = self.spec.corpus.lexicon.reserved_vocabulary_bytes();
        // The vocabulary cannot be evicted. If it exceeds the budget, more passes gain little.
        let min_bytes = (vocabulary_bytes / 2).max(MIN_CAPACITY_BYTES);
        memory_pool.fold_limit().saturating_sub(vocabulary_bytes).max(min_bytes)
    }

    /// Compacts buckets in turn while `writer` exceeds its share of the free capacity.
    fn enforce_budget(&self, writer: &mut ShuffleWriter) {
        let capacity = self.compute_capacity();
        let get_count_bytes = || self.partial_count_bytes.load(Relaxed);
        while writer.buffers.bytes()
            > capacity.saturating_sub(get_count_bytes()) / self.thread_count
        {
            let (bucket, previous_bytes) = (writer.next_to_compact, writer.buffers.bytes());
            writer.next_to_compact = (bucket + 1) % BUCKET_COUNT;
            let mut mentions = MentionPages::default();
            writer.buffers.take_pages(bucket, &mut mentions);
            self.reservation.shrink(previous_bytes - writer.buffers.bytes());
            self.update_partial_counts(bucket, |counts| {
                self.tables.with_object(CountTables::default, |tables| {
                    tables.add(counts, mentions, self.spec.unit, 0);
                    tables.take_pages()
                })
            });
            while get_count_bytes() > capacity / 4 * 3 && self.active_buckets().len() > 1 {
                self.defer_last_bucket();
            }
        }
    }

    /// Replaces the partial counts of `bucket`, or drops them if it has been deferred.
    fn update_partial_counts(&self, bucket: usize, update: impl FnOnce(CountPages) -> CountPages) {
        let mut counts = self.partial_counts[bucket].lock().unwrap();
        let previous = std::mem::take(&mut *counts);
        self.reservation.shrink(previous.bytes());
        self.partial_count_bytes.fetch_sub(previous.bytes(), Relaxed);
        if self.active_buckets().contains(&bucket) {
            *counts = update(previous);
            self.reservation.grow(counts.bytes());
            self.partial_count_bytes.fetch_add(counts.bytes(), Relaxed);
        }
    }

    /// Defers the last active bucket, unless it is the only one.
    fn defer_last_bucket(&self) {
        let decrement = |end: usize| (end > self.first_bucket + 1).then(|| end - 1);
        if let Ok(end) = self.end_bucket.fetch_update(Relaxed, Relaxed, decrement) {
            self.update_partial_counts(end - 1, |counts| counts);
        }
    }

    /// Returns the tasks for [`Shuffle::count_buckets`], and the filter with all its counts.
    pub fn finish_writing(&self) -> (Vec<CountTask>, Option<CountFilter>) {
        let (mut writers, mut filter) = (self.writers.take_all(), self.filter.clone());
        for writer in &writers {
            filter.iter_mut().zip(&writer.filter).for_each(|(filter, other)| filter.merge(other));
            for (term, counts) in writer.dense_counts() {
                let (bucket, key) =
                    pack_narrow(term, Term::default()).expect("dense terms are small");
                self.partial_counts[bucket].lock().unwrap().push(key, counts);
            }
        }
        let gather_mentions = |bucket| {
            let mut mentions = MentionPages::default();
            writers.iter_mut().for_each(|writer| writer.buffers.take_pages(bucket, &mut mentions));
            (bucket, mentions)
        };
        let has_data = |(bucket, mentions): &(usize, MentionPages)| {
            mentions.narrow.len() + mentions.wide.len() > 0
                || self.partial_counts[*bucket].lock().unwrap().bytes() > 0
        };
        let mut buckets = self.active_buckets().map(gather_mentions).filter(has_data).peekable();
        let tasks = std::iter::from_fn(|| {
            buckets.peek()?;
            Some(buckets.by_ref().take(BUCKETS_PER_TASK).collect())
        });
        (tasks.collect(), filter)
    }

    /// Passes the final counts of the buckets of `task` to `consumer`.
    pub fn count_buckets(&self, task: CountTask, consumer: &dyn PhraseConsumer) {
        let mut phrases = Vec::new();
        self.tables.with_object(CountTables::default, |tables| {
            for (bucket, mentions) in task {
                let counts = std::mem::take(&mut *self.partial_counts[bucket].lock().unwrap());
                let min_count = consumer.min_count();
                tables.add(counts, mentions, self.spec.unit, min_count);
                tables.take_phrases(bucket, &mut phrases);
                self.spec.retain_needed(&mut phrases, min_count);
                consumer.consume(&phrases);
            }
        });
    }
}
