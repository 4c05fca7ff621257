//! Runs folds over the partitions of a plan, in steps of a few milliseconds.
//!
//! An analysis is an `async fn` that awaits [`Scan::fold`] once for each pass that it needs.
//! Folds that are awaited concurrently share one pass.

mod branch;
#[cfg(not(target_arch = "wasm32"))]
pub mod codec;
mod context;
mod datasets;
mod erased_fold;
mod executor;
mod fold;
mod pass;
mod progress;
#[cfg(not(target_arch = "wasm32"))]
mod remote;
mod scan;
mod scheduler;
mod thread_pool;

use futures_util::future::{FutureExt, LocalBoxFuture};

pub use branch::Branch;
pub use context::Context;
pub use datasets::DatasetRegistry;
#[cfg(not(target_arch = "wasm32"))]
pub use executor::Cluster;
pub use executor::Executor;
pub use fold::Fold;
pub(crate) use fold::register_remote_fold;
pub use progress::{Progress, ReadRequest};
#[cfg(not(target_arch = "wasm32"))]
pub use remote::{FoldDecoder, RemotePass};
pub use scan::Scan;
pub use scheduler::run_job;
pub use thread_pool::{ThreadPool, yield_now};

use crate::common::error::Result;

/// A query in progress.
pub type QueryFuture<'a, T> = LocalBoxFuture<'a, Result<T>>;

/// Boxes `query` and applies `wrap` to its result. Unboxed, all queries of a `match` compile into
/// one function, which V8 takes 50 ms to optimise during every job.
pub fn box_query<'a, A, T>(
    query: impl Future<Output = Result<A>> + 'a,
    wrap: impl FnOnce(A) -> T + 'a,
) -> QueryFuture<'a, T> {
    Box::pin(query.map(|result| result.map(wrap)))
}
