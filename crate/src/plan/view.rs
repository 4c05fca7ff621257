//! One partition after the steps of a plan.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bind::Binder;
use super::{RoleResolver, Stage, Step};
use crate::common::error::Result;
use crate::datasource::Partition;
use crate::expr::{DeferredChecks, Evaluator, Expr, SelectionVector};
use crate::table::{Column, Table};
use crate::text::Language;
use crate::value::{JsonTarget, write_object};

/// The position of a partition in a scan. Ids sort in source order.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PartitionId {
    /// The index among the concatenated datasets.
    pub branch: usize,
    pub partition: usize,
}

/// The selected rows of a table, and the expression that defines each row's record. Folds read
/// records through it.
#[derive(Clone)]
pub struct PartitionView {
    pub partition_id: PartitionId,
    /// The partition before any step.
    pub source: Arc<Partition>,
    pub roles: Arc<dyn RoleResolver>,
    pub(super) table: Arc<Table>,
    pub(super) rows: SelectionVector,
    /// In terms of the records stored in `table`.
    pub(super) record: Expr,
    /// Indexed by row; equal for copies of one review. `None` if there can be no copies.
    pub(super) review_ids: Option<Arc<[u32]>>,
    language: Language,
    checks: Rc<RefCell<DeferredChecks>>,
}

impl PartitionView {
    /// All of a partition's records; none if its file is excluded.
    pub fn new(source: Arc<Partition>, partition_id: PartitionId, language: Language) -> Self {
        let view = Self::with_excluded(source, partition_id, language);
        if view.source.schema.is_excluded { view.filter_by_mask([]) } else { view }
    }

    fn with_excluded(
        source: Arc<Partition>,
        partition_id: PartitionId,
        language: Language,
    ) -> Self {
        let (table, roles) = (source.table().clone(), source.schema.reviews.clone());
        // A scan can stop before it reaches a field that starts late, which is no unknown field.
        let mut checks = DeferredChecks::default();
        for path in roles.list_late_paths() {
            checks.record(Expr::field(path), None);
        }
        Self {
            partition_id,
            source,
            roles,
            rows: SelectionVector::all(table.len()),
            table,
            record: Expr::Record,
            review_ids: None,
            language,
            checks: Rc::new(checks.into()),
        }
    }

    /// The partition's records before any step. Its deferred checks are discarded.
    pub fn source_view(&self) -> Self {
        Self::new(self.source.clone(), self.partition_id, self.language)
    }

    /// Like [`Self::source_view`], including the records of an excluded file.
    pub fn source_view_with_excluded(&self) -> Self {
        Self::with_excluded(self.source.clone(), self.partition_id, self.language)
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Each record's row in the table, ascending. It indexes the results of
    /// [`Evaluator::get_or_compute`].
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The line on which the record at `index` starts, counted from 0 within the partition.
    pub fn line(&self, index: usize) -> u32 {
        self.table.line(self.rows[index])
    }

    /// The value of `expr` for each record.
    pub fn column(&self, expr: &Expr) -> Result<Column<'_>> {
        Ok(self.evaluator().column(&self.bind(expr)?))
    }

    /// See [`Evaluator::numbers`].
    pub fn numbers(&self, expr: &Expr) -> Result<Vec<f64>> {
        Ok(self.evaluator().numbers(&self.bind(expr)?))
    }

    /// See [`Evaluator::flags`].
    pub fn flags(&self, expr: &Expr) -> Result<Vec<Option<bool>>> {
        Ok(self.evaluator().flags(&self.bind(expr)?))
    }

    /// See [`Evaluator::texts`].
    pub fn texts(&self, expr: &Expr) -> Result<Vec<Option<Cow<'_, str>>>> {
        Ok(self.evaluator().texts(&self.bind(expr)?))
    }

    /// Appends each record as one line of JSON, followed by `separator`.
    pub fn write_records(&self, target: JsonTarget, separator: &str, output: &mut String) {
        let evaluator = self.evaluator();
        if let Some(objects) = evaluator.objects(&self.record) {
            return objects.for_each(&mut |_, entries| {
                write_object(entries.drain(..), target, output);
                output.push_str(separator);
            });
        }
        for record in evaluator.column(&self.record).iter() {
            record.write_json(target, output);
            output.push_str(separator);
        }
    }

    /// The records whose flag in `mask` is true. Those past its end are dropped.
    pub fn filter_by_mask(&self, mask: impl IntoIterator<Item = bool>) -> Self {
        let flags: Vec<_> = mask.into_iter().take(self.len()).map(Some).collect();
        Self { rows: self.rows.filter(&flags), ..self.clone() }
    }

    pub fn apply_stages(&self, stages: &[Stage]) -> Result<Self> {
        stages.iter().try_fold(self.clone(), |view, stage| match stage {
            Stage::Step(step) => view.apply_step(step),
            Stage::Mask(masks) => {
                Ok(view.filter_by_mask(masks[view.partition_id.partition].iter().copied()))
            }
            Stage::Join(table) => view.join(table),
            Stage::FilterNested(filters) => view.filter_nested(filters),
        })
    }

    fn apply_step(self, step: &Step) -> Result<Self> {
        Ok(match step {
            Step::Filter(predicate) => {
                Self { rows: self.rows.filter(&self.flags(predicate)?), ..self }
            }
            Step::Map(expr) => self.map_records(expr)?,
            Step::Flatten => self.flatten(),
            Step::Explode(explode) => self.explode(explode),
            Step::Reviews => self.unnest_reviews(),
            Step::DistinctReviews(key) => self.distinct_reviews(key.as_ref())?,
        })
    }

    /// The result is evaluated lazily, and perhaps only in other partitions, so the fields that it
    /// reads from this one are marked as known now.
    fn map_records(self, expr: &Expr) -> Result<Self> {
        let record = self.bind(expr)?;
        record.try_visit(&mut |node| -> Result<()> {
            if let Expr::Get(parent, name) = node
                && matches!(**parent, Expr::Record)
                && self.table.field(name).is_some()
            {
                self.checks.borrow_mut().record(node, None);
            }
            Ok(())
        })?;
        Ok(Self { record, ..self })
    }

    /// A view of all rows of `table`, which a step has built from this view's records.
    pub(super) fn with_table(&self, table: Arc<Table>, record: Expr) -> Self {
        let rows = SelectionVector::all(table.len());
        Self { table, rows, record, review_ids: None, ..self.clone() }
    }

    /// Takes the checks that this view and those derived from it have recorded.
    pub fn take_checks(&self) -> DeferredChecks {
        self.checks.take()
    }

    /// The evaluator for expressions returned by [`Self::bind`].
    pub fn evaluator(&self) -> Evaluator<'_> {
        let Self { table, rows, language, checks, .. } = self;
        Evaluator { table, rows, language: *language, checks }
    }

    /// `expr` in terms of the stored records.
    pub fn bind(&self, expr: &Expr) -> Result<Expr> {
        self.binder().bind(expr)
    }

    pub(super) fn binder(&self) -> Binder<'_> {
        Binder { record: &self.record, roles: &self.roles, table: &self.table }
    }
}
