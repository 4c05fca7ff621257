//! The open datasets, and results derived from them that later jobs can reuse.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use crate::common::cache_key::CacheKey;
use crate::common::error::{Code, Result};
use crate::common::lru_cache::LruCache;
use crate::datasource::Dataset;

const JOB_CACHE_CAPACITY: usize = 16;

/// The state that outlives jobs.
#[derive(Default)]
pub struct DatasetRegistry {
    datasets: RefCell<HashMap<u32, Dataset>>,
    job_cache: RefCell<LruCache<(CacheKey, TypeId), Rc<dyn Any>, JOB_CACHE_CAPACITY>>,
}

impl DatasetRegistry {
    pub fn open(&self, id: u32, dataset: Dataset) {
        self.datasets.borrow_mut().insert(id, dataset);
    }

    /// Drops a dataset and the job cache, which may hold results derived from it.
    pub fn close(&self, id: u32) {
        self.datasets.borrow_mut().remove(&id);
        self.clear_job_cache();
    }

    /// Calls `action` with the dataset `id`. Fails if that is not open.
    pub fn with_dataset<T>(&self, id: u32, action: impl FnOnce(&mut Dataset) -> T) -> Result<T> {
        let closed = || Code::Closed.with_message("The bag is closed");
        self.datasets.borrow_mut().get_mut(&id).map(action).ok_or_else(closed)
    }

    pub fn clear_job_cache(&self) {
        self.job_cache.take();
    }

    /// The `T` that a recent job cached under `key`.
    pub fn get_cached<T: 'static>(&self, key: CacheKey) -> Option<Rc<T>> {
        self.job_cache.borrow_mut().get(&(key, TypeId::of::<T>()))?.clone().downcast().ok()
    }

    pub fn insert_cached<T: 'static>(&self, key: CacheKey, value: Rc<T>) {
        self.job_cache.borrow_mut().insert((key, TypeId::of::<T>()), value);
    }

    /// Evicts cached partitions until the budget is met, those of `active_id` last.
    pub(super) fn evict(&self, active_id: u32) {
        let mut datasets = self.datasets.borrow_mut();
        let inactive = datasets.iter_mut().filter(|(id, _)| **id != active_id);
        inactive.for_each(|(_, dataset)| dataset.evict());
        datasets.get_mut(&active_id).into_iter().for_each(Dataset::evict);
    }
}
