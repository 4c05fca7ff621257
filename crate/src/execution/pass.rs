//! One pass over the partitions. Reading, mapping on the pool and merging overlap.

use std::collections::VecDeque;
use std::sync::Arc;

use super::erased_fold::ScheduledFold;
use super::thread_pool::{Task, yield_now};
use super::{Branch, Context, Progress};
use crate::common::error::Result;
use crate::datasource::Partition;
use crate::expr::{CoercionFailures, DeferredChecks};
use crate::plan::{PartitionId, PartitionView};
use crate::text::Language;

/// Cached partitions cost no memory in flight, and a long queue keeps the pool busy through tasks
/// that take microseconds.
const MAX_CACHED_IN_FLIGHT: usize = 32;

/// With a pool, one merge is too little work to end a step for.
const MERGES_PER_STEP: usize = 8;

/// What a partition's task returns beside the partials, which go directly to their folds.
struct TaskOutput {
    partition_id: PartitionId,
    record_count: usize,
    checks: DeferredChecks,
}

struct Pass<'a> {
    context: &'a Context,
    branches: &'a [Branch],
    folds: &'a mut [ScheduledFold],
    language: Language,
    partition_offset: usize,
    next_id: PartitionId,
    in_flight: VecDeque<Task<Result<TaskOutput>>>,
    /// Absent unless the pass starts at the first partition: only then does it see enough records
    /// to call a field unknown.
    checks: Option<DeferredChecks>,
    coercion_failures: CoercionFailures,
    progress: Progress,
}

pub(super) struct PassInput<'a> {
    pub branches: &'a [Branch],
    pub language: Language,
    /// Added to the partition ids that folds see, when the dataset is one split of a larger one.
    pub partition_offset: usize,
}

/// Maps and merges the partitions of `input` into each of `folds`. Returns the checks to validate.
pub(super) async fn run_pass(
    context: &Context,
    PassInput { branches, language, partition_offset }: PassInput<'_>,
    folds: &mut [ScheduledFold],
) -> Result<DeferredChecks> {
    let start = folds.iter().map(|scheduled| scheduled.start).min().unwrap_or_default();
    let count_partitions = |branch: &Branch| {
        context.datasets.with_dataset(branch.dataset, |dataset| dataset.partition_count()).ok()?
    };
    let total_partitions = branches.iter().map(count_partitions).sum::<Option<_>>().unwrap_or(0);
    let pass = Pass {
        context,
        branches,
        folds,
        language,
        partition_offset,
        next_id: start,
        in_flight: VecDeque::new(),
        checks: (start == PartitionId::default()).then(DeferredChecks::default),
        coercion_failures: CoercionFailures::default(),
        progress: Progress { total_partitions, ..Progress::default() },
    };
    pass.run().await
}

impl Pass<'_> {
    async fn run(mut self) -> Result<DeferredChecks> {
        self.context.progress.set(self.progress);
        loop {
            self.fill_queue().await?;
            // Waking for each short task would take as much time from the pool as the tasks do.
            if self.in_flight.len() == MAX_CACHED_IN_FLIGHT && !self.in_flight[0].is_ready() {
                self.in_flight[MAX_CACHED_IN_FLIGHT / 2].wait_until_ready().await;
            }
            let Some(task) = self.in_flight.pop_front() else { break };
            self.merge(task.join().await?);
            // A field that no record has had so far may still occur in a later one.
            let is_complete = self.folds.iter().all(|scheduled| scheduled.fold.is_complete());
            if is_complete && self.checks.iter().all(|checks| checks.first_error().is_ok()) {
                break;
            }
            let ends_step = self.progress.merged_partitions.is_multiple_of(MERGES_PER_STEP);
            if ends_step || self.in_flight.is_empty() {
                yield_now().await;
            }
        }
        Ok(self.checks.unwrap_or_default())
    }

    /// Spawns tasks until the queue is full or its oldest task can be merged.
    async fn fill_queue(&mut self) -> Result<()> {
        while let Some(branch) = self.branches.get(self.next_id.branch)
            && self.in_flight.len() < self.max_in_flight(branch)
            && !self.in_flight.front().is_some_and(Task::is_ready)
        {
            match self.context.read_partition(branch.dataset, self.next_id.partition).await? {
                Some(partition) => self.spawn_partition_task(partition),
                None => {
                    self.next_id = PartitionId { branch: self.next_id.branch + 1, partition: 0 }
                }
            }
        }
        Ok(())
    }

    fn max_in_flight(&self, branch: &Branch) -> usize {
        let Context { thread_pool, memory_pool, datasets, .. } = self.context;
        let index = self.next_id.partition;
        let is_cached =
            datasets.with_dataset(branch.dataset, |dataset| dataset.is_partition_cached(index));
        let cached_depth = if is_cached == Ok(true) { MAX_CACHED_IN_FLIGHT } else { 0 };
        // The queue starts short if the folds may need few records, so that few are read.
        let may_stop = self.folds.iter().all(|scheduled| scheduled.fold.can_complete_early());
        let initial_depth = if may_stop { 2 } else { MAX_CACHED_IN_FLIGHT };
        let depth = thread_pool.read_ahead_depth(memory_pool).max(cached_depth);
        depth.min(initial_depth + 4 * self.progress.merged_partitions)
    }

    fn spawn_partition_task(&mut self, partition: Arc<Partition>) {
        let (partition_id, language) = (self.next_id, self.language);
        let global_id = PartitionId {
            partition: self.partition_offset + partition_id.partition,
            ..partition_id
        };
        let branch_stages = self.branches[partition_id.branch].stages.clone();
        let started = self.folds.iter_mut().filter(|scheduled| scheduled.start <= partition_id);
        let map_tasks: Vec<_> = started
            .map(|scheduled| (scheduled.stages.clone(), scheduled.fold.create_task()))
            .collect();
        self.in_flight.push_back(self.context.thread_pool.spawn(move || {
            let source = PartitionView::new(partition, global_id, language);
            let view = source.apply_stages(&branch_stages)?;
            for (stages, map_task) in map_tasks {
                map_task(&view.apply_stages(&stages)?)?;
            }
            Ok(TaskOutput {
                partition_id,
                record_count: source.len(),
                checks: source.take_checks(),
            })
        }));
        self.next_id.partition += 1;
    }

    fn merge(&mut self, TaskOutput { partition_id, record_count, checks }: TaskOutput) {
        self.checks.iter_mut().for_each(|merged| merged.merge(&checks));
        self.coercion_failures.merge_sum(&checks.coercion_failures.0);
        self.context.coercion_failures.borrow_mut().merge_max(&self.coercion_failures.0);
        let started = self.folds.iter_mut().filter(|scheduled| scheduled.start <= partition_id);
        started.for_each(|scheduled| scheduled.fold.merge_next());
        self.progress.merged_records += record_count as u64;
        self.progress.merged_partitions += 1;
        self.context.progress.set(self.progress);
        self.context.datasets.evict(self.branches[partition_id.branch].dataset);
    }
}
