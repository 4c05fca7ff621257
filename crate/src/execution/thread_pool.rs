//! Runs tasks on the rayon pool without blocking the coordinator for more than a few milliseconds.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex};
use std::task::Poll;
use std::thread;
use std::time::Duration;

use crate::common::memory_pool::MemoryPool;

/// The longest that the coordinator blocks before it yields to the host.
const WAIT_TIMEOUT: Duration = Duration::from_millis(10);

/// Up to this many items take less time to process than to hand to the pool.
const MAX_INLINE_ITEMS: usize = 4096;

const TYPICAL_PARTITION_BYTES: usize = 5 << 20;

/// The rayon pool or, with one thread, the calling thread.
#[derive(Clone, Copy)]
pub struct ThreadPool {
    thread_count: usize,
}

/// A spawned task. Dropping it before it starts cancels it.
pub(super) struct Task<T>(Arc<(Mutex<Option<thread::Result<T>>>, Condvar)>);

impl ThreadPool {
    /// If `thread_count` is above 1, rayon's global pool must be running.
    pub fn new(thread_count: usize) -> Self {
        Self { thread_count: thread_count.max(1) }
    }

    pub fn thread_count(self) -> usize {
        self.thread_count
    }

    /// This pool, or the calling thread if `item_count` is small.
    pub fn for_item_count(self, item_count: usize) -> Self {
        if item_count <= MAX_INLINE_ITEMS { Self::new(1) } else { self }
    }

    /// How many partitions to read before the first of them is merged.
    pub fn read_ahead_depth(self, memory_pool: &MemoryPool) -> usize {
        (2 * self.thread_count + 2).min(memory_pool.read_limit() / TYPICAL_PARTITION_BYTES).max(2)
    }

    /// Applies `function` to each of `items`, and returns the results in order.
    pub async fn map<I: Send + 'static, T: Send + 'static>(
        self,
        items: impl IntoIterator<Item = I>,
        function: impl Fn(I) -> T + Send + Sync + 'static,
    ) -> Vec<T> {
        let (function, mut tasks, mut results) = (Arc::new(function), Vec::new(), Vec::new());
        for item in items {
            let function = function.clone();
            tasks.push(self.spawn(move || function(item)));
            if self.thread_count == 1 {
                yield_now().await;
            }
        }
        for task in tasks {
            results.push(task.join().await);
            yield_now().await;
        }
        results
    }

    pub(super) fn spawn<T: Send + 'static>(
        self,
        function: impl FnOnce() -> T + Send + 'static,
    ) -> Task<T> {
        let task = Task(Arc::default());
        let slot = Arc::downgrade(&task.0);
        self.execute(Box::new(move || {
            if let Some(slot) = slot.upgrade() {
                // A panic that left a rayon task would abort the process, so `join` resumes it.
                let result = catch_unwind(AssertUnwindSafe(function));
                *slot.0.lock().unwrap() = Some(result);
                slot.1.notify_one();
            }
        }));
        task
    }

    /// Runs `function`, which only saves time later, if there is a pool to run it.
    pub fn spawn_background(self, function: Box<dyn FnOnce() + Send>) {
        if self.thread_count > 1 {
            self.execute(function);
        }
    }

    fn execute(self, function: Box<dyn FnOnce() + Send>) {
        if self.thread_count == 1 { function() } else { rayon::spawn_fifo(function) }
    }
}

impl<T> Task<T> {
    pub fn is_ready(&self) -> bool {
        self.0.0.lock().unwrap().is_some()
    }

    pub async fn join(self) -> T {
        self.wait_until_ready().await;
        let result = self.0.0.lock().unwrap().take().expect("the task is ready");
        result.unwrap_or_else(|payload| resume_unwind(payload))
    }

    pub async fn wait_until_ready(&self) {
        while !self.wait_with_timeout() {
            yield_now().await;
        }
    }

    /// Blocks for at most [`WAIT_TIMEOUT`], and returns whether the task is ready.
    fn wait_with_timeout(&self) -> bool {
        let (result, finished) = &*self.0;
        let result = result.lock().unwrap();
        result.is_some() || finished.wait_timeout(result, WAIT_TIMEOUT).unwrap().0.is_some()
    }
}

/// Ends the job's current step, so that the host can report progress or cancel.
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|context| {
        if std::mem::replace(&mut has_yielded, true) {
            return Poll::Ready(());
        }
        context.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
