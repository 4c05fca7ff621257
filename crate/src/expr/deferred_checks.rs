//! Distinguishes an error in a plan from a gap in the data.
//!
//! Records are irregular, so one partition without a field, or without a number in it, proves
//! nothing. A partition that fails a check records a pending error, and any partition that passes
//! clears it. An error that is still pending when the scan ends is returned.

use std::hash::Hash;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::CoercionFailures;
use crate::common::cache_key::CacheKey;
use crate::common::error::{Error, Result};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DeferredChecks {
    /// Each check with its pending error, in order of first use.
    checks: Vec<(CacheKey, Option<Error>)>,
    /// Indices into `checks`. A generated predicate can have thousands.
    indices: HashMap<CacheKey, usize>,
    #[serde(skip)]
    pub coercion_failures: CoercionFailures,
}

impl DeferredChecks {
    /// Records that some record passes `check`, or else the error to return if none ever does.
    pub fn record(&mut self, check: impl Hash, pending_error: Option<Error>) {
        self.record_by_key(CacheKey::new(check), pending_error);
    }

    fn record_by_key(&mut self, key: CacheKey, pending_error: Option<Error>) {
        let index = *self.indices.entry(key).or_insert(self.checks.len());
        match self.checks.get_mut(index) {
            None => self.checks.push((key, pending_error)),
            Some((_, earlier_error)) if pending_error.is_none() => *earlier_error = None,
            Some(_) => {}
        }
    }

    pub fn merge(&mut self, other: &Self) {
        other.checks.iter().for_each(|(key, error)| self.record_by_key(*key, error.clone()));
        self.coercion_failures.merge_max(&other.coercion_failures.0);
    }

    /// The first error that is still pending.
    pub fn first_error(&self) -> Result<()> {
        self.checks.iter().find_map(|(_, error)| error.clone()).map_or(Ok(()), Err)
    }
}
