//! The resources and state of one job.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use futures_util::lock::Mutex;

use super::erased_fold::ScheduledFold;
use super::{Branch, DatasetRegistry, Executor, Progress, ReadRequest, ThreadPool, yield_now};
use crate::common::error::Result;
use crate::common::memory_pool::MemoryPool;
use crate::datasource::{Dataset, Partition, PartitionPoll};
use crate::expr::CoercionFailures;
use crate::review::Scale;
use crate::text::Language;

/// One job's view of the engine.
pub struct Context {
    pub thread_pool: ThreadPool,
    pub memory_pool: MemoryPool,
    pub datasets: Rc<DatasetRegistry>,
    pub progress: Cell<Progress>,
    pub read_request: Cell<Option<ReadRequest>>,
    pub coercion_failures: RefCell<CoercionFailures>,
    pub executor: Executor,
    /// The scale of all scores, if the job concatenates datasets that differ in theirs.
    pub common_scale: Cell<Option<Scale>>,
    /// Folds that await a pass.
    pub(super) pending_folds: RefCell<Vec<ScheduledFold>>,
    /// The datasets that the job has read.
    read_datasets: RefCell<Vec<u32>>,
    /// The host serves one read request at a time.
    read_lock: Mutex<()>,
}

impl Context {
    pub fn new(
        thread_pool: ThreadPool,
        memory_pool: MemoryPool,
        datasets: Rc<DatasetRegistry>,
        executor: Executor,
    ) -> Self {
        Self {
            thread_pool,
            memory_pool,
            datasets,
            progress: Cell::default(),
            read_request: Cell::default(),
            coercion_failures: RefCell::default(),
            executor,
            common_scale: Cell::default(),
            pending_folds: RefCell::default(),
            read_datasets: RefCell::default(),
            read_lock: Mutex::new(()),
        }
    }

    /// Returns the partition `index` of `dataset`, or `None` past the last. Suspends the job
    /// whenever the host must push more input.
    pub async fn read_partition(
        &self,
        dataset: u32,
        index: usize,
    ) -> Result<Option<Arc<Partition>>> {
        let _guard = self.read_lock.lock().await;
        if !self.read_datasets.borrow().contains(&dataset) {
            self.read_datasets.borrow_mut().push(dataset);
        }
        loop {
            match self.datasets.with_dataset(dataset, |dataset| dataset.poll_partition(index))?? {
                PartitionPoll::Partition(partition) => {
                    let convert = |scale| partition.with_common_scale(scale).into();
                    return Ok(Some(self.common_scale.get().map(convert).unwrap_or(partition)));
                }
                PartitionPoll::End => return Ok(None),
                PartitionPoll::Pending => self.datasets.evict(dataset),
                PartitionPoll::NeedsInput { restart } => {
                    self.read_request.set(Some(ReadRequest { dataset, restart }));
                    while self.read_request.get().is_some() {
                        yield_now().await;
                    }
                }
            }
        }
    }

    /// Refines the layouts of the datasets that the job has read. Returns whether any changed, so
    /// that the job must run again.
    pub fn refine_layouts(&self) -> Result<bool> {
        let mut has_changed = false;
        for &id in self.read_datasets.borrow().iter() {
            has_changed |= self.datasets.with_dataset(id, Dataset::refine_layouts)?;
        }
        if has_changed {
            self.datasets.clear_job_cache();
        }
        Ok(has_changed)
    }

    /// The language of the first file. It applies to all files, so that a word has one stem.
    pub(super) async fn read_language(&self, branches: &[Branch]) -> Result<Language> {
        let Some(&Branch { dataset, .. }) = branches.first() else {
            return Ok(Language::default());
        };
        let get_language = || self.datasets.with_dataset(dataset, |files| files.schema().language);
        if get_language()?.is_none() {
            self.read_partition(dataset, 0).await?;
        }
        Ok(get_language()?.unwrap_or_default())
    }
}
