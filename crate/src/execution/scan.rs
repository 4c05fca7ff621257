//! The handle through which analyses fold the records of a plan.

use std::rc::Rc;
use std::sync::Arc;

use super::erased_fold::{ScheduledFold, erase};
use super::{Branch, Context, Fold};
use crate::common::error::Result;
use crate::datasource::Dataset;
use crate::expr::Expr;
use crate::plan::{PartitionId, Stage, Step};
use crate::text::Language;

/// The records of a plan. Folds on a scan and on those derived from it can share a pass.
#[derive(Clone)]
pub struct Scan {
    context: Rc<Context>,
    branches: Rc<[Branch]>,
    /// Applied after the plan's own stages, for the folds of this handle alone.
    stages: Arc<[Stage]>,
    start: PartitionId,
}

impl Scan {
    pub fn new(context: Rc<Context>, branches: Vec<Branch>) -> Self {
        Self {
            context,
            branches: branches.into(),
            stages: [].into(),
            start: PartitionId::default(),
        }
    }

    pub fn context(&self) -> &Rc<Context> {
        &self.context
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// The branches with the stages of this handle appended.
    pub fn to_branches(&self) -> Vec<Branch> {
        let mut branches = self.branches.to_vec();
        branches.iter_mut().for_each(|branch| branch.stages.extend(self.stages.iter().cloned()));
        branches
    }

    /// The language of the first file, which may have to be read.
    pub async fn language(&self) -> Result<Language> {
        self.context.read_language(&self.branches).await
    }

    /// False once a stream has exceeded the memory budget, since it cannot be read again.
    pub fn is_repeatable(&self) -> bool {
        self.all_datasets(Dataset::can_repeat)
    }

    /// Whether all records are in memory, which makes a further pass cheap.
    pub fn is_cached(&self) -> bool {
        self.all_datasets(Dataset::is_cached)
    }

    fn all_datasets(&self, predicate: fn(&Dataset) -> bool) -> bool {
        let test = |id| self.context.datasets.with_dataset(id, |dataset| predicate(dataset));
        self.branches.iter().all(|branch| test(branch.dataset) == Ok(true))
    }

    /// The records after one more `step`.
    pub fn with_step(&self, step: Step) -> Self {
        let stages = self.stages.iter().cloned().chain([Stage::Step(step)]).collect();
        Self { stages, ..self.clone() }
    }

    /// The records for which `predicate` is true.
    pub fn filter(&self, predicate: Expr) -> Self {
        self.with_step(Step::Filter(predicate))
    }

    /// The records of the partitions from `start` on.
    pub fn starting_at(&self, start: PartitionId) -> Self {
        Self { start, ..self.clone() }
    }

    /// Runs `fold` over the records. Partials merge in source order, so neither the thread count
    /// nor the memory budget can change the output.
    pub async fn fold<F: Fold>(&self, fold: F) -> Result<F::Output> {
        #[cfg(not(target_arch = "wasm32"))]
        if matches!(self.context.executor, super::Executor::RoundTrip) {
            return self.run_fold(super::codec::RoundTrip::new(&fold)?).await;
        }
        self.run_fold(fold).await
    }

    async fn run_fold<F: Fold>(&self, fold: F) -> Result<F::Output> {
        let (fold, output) = erase(fold, &self.context.memory_pool);
        let Self { context, branches, stages, start } = self.clone();
        context.pending_folds.borrow_mut().push(ScheduledFold { fold, branches, stages, start });
        output.await.expect("the scheduler finishes every fold")
    }
}
