//! Decides when a pass starts, and which folds share it.
//!
//! A pass starts only when the job can make no progress without one. By then every concurrent
//! branch of the job has registered its fold, so sharing does not depend on the order of polling.

use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{self, Poll, Wake, Waker};

use super::erased_fold::ScheduledFold;
use super::pass::{PassInput, run_pass};
use super::{Branch, Context, yield_now};
use crate::common::error::Result;

/// Records that a future has asked to be polled again.
#[derive(Default)]
struct WakeFlag(AtomicBool);

impl Wake for WakeFlag {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Relaxed);
    }
}

/// Drives `job` to completion, with the passes that its folds await.
pub async fn run_job<T>(context: &Context, job: impl Future<Output = T>) -> T {
    let (mut job, is_woken) = (pin!(job), Arc::<WakeFlag>::default());
    let waker = Waker::from(is_woken.clone());
    loop {
        is_woken.0.store(false, Relaxed);
        if let Poll::Ready(output) = job.as_mut().poll(&mut task::Context::from_waker(&waker)) {
            return output;
        }
        if !is_woken.0.load(Relaxed) {
            run_pending_folds(context).await;
        }
        yield_now().await;
    }
}

/// Runs one pass for each plan that has pending folds.
async fn run_pending_folds(context: &Context) {
    let mut pending = context.pending_folds.take();
    while let Some(branches) = pending.first().map(|first| first.branches.clone()) {
        let mut folds: Vec<_> =
            pending.extract_if(.., |fold| Rc::ptr_eq(&fold.branches, &branches)).collect();
        let result = run_folds(context, &branches, &mut folds).await;
        folds.into_iter().for_each(|scheduled| scheduled.fold.finish(result.clone()));
    }
}

async fn run_folds(
    context: &Context,
    branches: &[Branch],
    folds: &mut [ScheduledFold],
) -> Result<()> {
    let input = PassInput {
        branches,
        language: context.read_language(branches).await?,
        partition_offset: 0,
    };
    #[cfg(not(target_arch = "wasm32"))]
    if let super::Executor::Cluster(cluster) = &context.executor {
        return super::remote::run_remote_pass(context, &**cluster, input, folds)?.first_error();
    }
    run_pass(context, input, folds).await?.first_error()
}
