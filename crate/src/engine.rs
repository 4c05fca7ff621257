//! The interface that a host drives. The engine does no I/O: a job runs in short steps, and a step
//! can end with a request for more input.

use std::rc::Rc;
use std::task::{self, Poll, Waker};

use futures_util::future::LocalBoxFuture;
use serde::Serialize;

use crate::common::error::Result;
use crate::common::memory_pool::MemoryPool;
use crate::datasource::{Dataset, DatasetSchema, InputEvent, ReadOptions};
use crate::execution::{
    Context, DatasetRegistry, Executor, Progress, ReadRequest, ThreadPool, run_job,
};
use crate::query::{self, Answer, Request};

/// Lets expressions call the functions that the analyses define. Repeated calls have no effect.
pub fn register_analysis_functions() {
    crate::expr::functions::register_functions(crate::analysis::FUNCTIONS);
    crate::expr::functions::register_functions(crate::analysis::topics::FUNCTIONS);
}

/// Open datasets, a thread pool and a memory budget. Jobs on one dataset must run one at a time.
pub struct Engine {
    thread_pool: ThreadPool,
    memory_pool: MemoryPool,
    datasets: Rc<DatasetRegistry>,
    pub executor: Executor,
}

impl Engine {
    pub fn new(thread_count: usize, memory_limit: usize) -> Self {
        register_analysis_functions();
        Self {
            thread_pool: ThreadPool::new(thread_count),
            memory_pool: MemoryPool::new(memory_limit),
            datasets: Rc::default(),
            executor: Executor::Local,
        }
    }

    pub fn thread_pool(&self) -> ThreadPool {
        self.thread_pool
    }

    /// Opens a dataset under an `id` that the host chooses. Nothing is read yet.
    pub fn open(&self, id: u32, options: ReadOptions) {
        let read_ahead_depth = self.thread_pool.read_ahead_depth(&self.memory_pool);
        self.datasets.open(id, Dataset::new(options, self.memory_pool.clone(), read_ahead_depth));
    }

    /// The current schema of a dataset. It is final once `is_verified` is set.
    pub fn get_schema(&self, id: u32) -> Result<DatasetSchema> {
        self.datasets.with_dataset(id, |dataset| dataset.schema().clone())
    }

    /// Replaces the schema of a dataset, for example with one that another process has inferred.
    pub fn set_schema(&self, id: u32, schema: DatasetSchema) -> Result<()> {
        self.datasets.clear_job_cache();
        self.datasets.with_dataset(id, |dataset| dataset.set_schema(schema))
    }

    pub fn close(&self, id: u32) {
        self.datasets.close(id);
    }

    /// Answers a [`JobStep::Read`] with anything but bytes.
    pub fn push_event(&self, id: u32, event: InputEvent) -> Result<()> {
        self.datasets.with_dataset(id, |dataset| dataset.push_event(event))
    }

    /// Answers a [`JobStep::Read`] with the bytes that `fill` writes to an empty buffer.
    pub fn push_bytes(&self, id: u32, fill: impl FnOnce(&mut Vec<u8>)) -> Result<()> {
        self.datasets.with_dataset(id, |dataset| dataset.push_bytes(fill))
    }

    /// How many more bytes of the dataset `id` would be cached.
    pub fn available_cache_bytes(&self, id: u32) -> Result<usize> {
        self.datasets.with_dataset(id, |dataset| dataset.cache_available_bytes())
    }

    pub fn start(&self, request: Request) -> Job<Vec<Answer>> {
        self.start_with(|context| query::execute_request(context, request))
    }

    /// Starts a job that runs any future on the engine's datasets.
    pub fn start_with<T, F: Future<Output = Result<T>> + 'static>(
        &self,
        create_future: impl FnOnce(Rc<Context>) -> F,
    ) -> Job<T> {
        let (memory_pool, datasets) = (self.memory_pool.clone(), self.datasets.clone());
        let context =
            Rc::new(Context::new(self.thread_pool, memory_pool, datasets, self.executor.clone()));
        let (future, job_context) = (create_future(context.clone()), context.clone());
        Job { context, future: Box::pin(async move { run_job(&job_context, future).await }) }
    }
}

/// A request in progress. Dropping it cancels it.
pub struct Job<T> {
    context: Rc<Context>,
    future: LocalBoxFuture<'static, Result<T>>,
}

/// How a step of a job ended.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(concrete(T = Vec<Answer>)))]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum JobStep<T> {
    /// The host must push more input, after going to the file `restart_at` if that is set. It may
    /// omit up to `restart_offset` bytes of that file; see `Member::offset`.
    Read {
        dataset: u32,
        #[cfg_attr(feature = "typescript", ts(optional))]
        #[serde(skip_serializing_if = "Option::is_none")]
        restart_at: Option<usize>,
        #[cfg_attr(feature = "typescript", ts(optional, type = "number"))]
        #[serde(skip_serializing_if = "Option::is_none")]
        restart_offset: Option<u64>,
        records: u64,
    },
    /// `done` of the current pass's `total` partitions are merged; `total` is 0 while unknown.
    Busy {
        records: u64,
        done: usize,
        total: usize,
    },
    Done {
        answers: T,
    },
}

impl<T> Job<T> {
    /// Runs for a few milliseconds.
    pub fn step(&mut self) -> Result<JobStep<T>> {
        let poll = self.future.as_mut().poll(&mut task::Context::from_waker(Waker::noop()));
        let Progress { merged_records: records, merged_partitions: done, total_partitions: total } =
            self.context.progress.get();
        Ok(match (poll, self.context.read_request.take()) {
            (Poll::Ready(answers), _) => JobStep::Done { answers: answers? },
            (_, Some(ReadRequest { dataset, restart })) => {
                let (restart_at, restart_offset) =
                    restart.map(|to| (to.ordinal, to.byte_offset)).unzip();
                JobStep::Read { dataset, restart_at, restart_offset, records }
            }
            (_, None) => JobStep::Busy { records, done, total },
        })
    }
}
