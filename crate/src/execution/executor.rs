//! Where the folds of a job run.

#[cfg(not(target_arch = "wasm32"))]
use crate::{common::error::Result, datasource::Dataset};

/// Runs a serialized `RemotePass` over all splits of a dataset, and returns its serialized output.
#[cfg(not(target_arch = "wasm32"))]
pub type Cluster = dyn Fn(&[u8], &Dataset) -> Result<Vec<u8>>;

#[derive(Clone, Default)]
pub enum Executor {
    /// On this process's thread pool.
    #[default]
    Local,
    /// On the thread pool, but with everything serialized as on a cluster. For tests.
    #[cfg(not(target_arch = "wasm32"))]
    RoundTrip,
    #[cfg(not(target_arch = "wasm32"))]
    Cluster(std::rc::Rc<Cluster>),
}

impl Executor {
    /// Whether the tasks of a fold can share state other than its partials.
    pub fn is_local(&self) -> bool {
        matches!(self, Self::Local)
    }
}
