//! Evaluates bound expressions on the selected rows of one table, a column at a time.

mod coerce;
mod objects;
mod paths;

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::Arc;

pub use self::paths::{get_path, split_path};
use super::{DeferredChecks, Expr, SelectionVector};
use crate::common::cache_key::CacheKey;
use crate::common::error::Error;
use crate::table::{Column, HeapSize, Table};
use crate::text::Language;
use crate::value::Value;

/// Selected rows of a table. In the expressions that it evaluates, the record is the stored one.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub(crate) table: &'a Table,
    /// Ascending.
    pub(crate) rows: &'a [u32],
    /// The main language of the dataset.
    pub(crate) language: Language,
    pub(crate) checks: &'a RefCell<DeferredChecks>,
}

/// A cached result, with the checks that its computation recorded.
struct CachedResult<T> {
    value: Arc<T>,
    checks: DeferredChecks,
}

impl<T: HeapSize> HeapSize for CachedResult<T> {
    fn heap_size(&self) -> usize {
        self.value.heap_size()
    }
}

impl<'a> Evaluator<'a> {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The selected rows, and the table's row count.
    pub fn rows(&self) -> (&[u32], usize) {
        (self.rows, self.table.len())
    }

    /// The value of `expr` for each row.
    pub fn column(&self, expr: &Expr) -> Column<'a> {
        match expr {
            Expr::Record => self.rows.iter().map(|&row| self.table.record(row)).collect(),
            Expr::Literal(literal) => Column::Constant(literal.value().into_owned(), self.len()),
            Expr::Get(parent, path) => self.read_path(expr, parent, path),
            Expr::Role(_) => unreachable!("binding replaces roles"),
            Expr::Call(function, arguments) if function.is_cached => self
                .get_or_compute(expr, |all_rows| function.apply(all_rows, arguments).into_owned())
                .select(self.rows),
            Expr::Call(function, arguments) => function.apply(self, arguments),
            Expr::Object(_) | Expr::Derive(..) | Expr::Drop(..) | Expr::Rename(..) => {
                let mut objects = Vec::with_capacity(self.len());
                self.as_objects(expr)
                    .for_each(&mut |_, entries| objects.push(Value::object(entries.drain(..))));
                Column::Values(objects)
            }
            Expr::Pair(elements) => self.zip_to_lists(elements),
        }
    }

    /// Like [`Self::column`], for an expression that the plan does not name: it records no checks.
    pub fn unchecked_column(&self, expr: &Expr) -> Column<'static> {
        Evaluator { checks: &RefCell::default(), ..*self }.column(expr).into_owned()
    }

    /// For each row, the list of the values of `elements`.
    pub(super) fn zip_to_lists(&self, elements: &[Expr]) -> Column<'static> {
        let columns: Vec<_> = elements.iter().map(|element| self.column(element)).collect();
        (0..self.len())
            .map(|row| Value::list(columns.iter().map(|column| column.get(row))))
            .collect()
    }

    /// Fails the scan with `error`. No other partition can clear it.
    pub fn record_error(&self, error: Error) {
        self.checks.borrow_mut().record("unconditional error", Some(error));
    }

    /// The result of `compute` on all of the table's rows, computed once and cached under `key`.
    pub fn get_or_compute<T: HeapSize + Send + Sync + 'static>(
        &self,
        key: impl Hash,
        compute: impl FnOnce(&Evaluator) -> T,
    ) -> Arc<T> {
        self.get_or_compute_selected(key, |evaluator| {
            compute(&Evaluator { rows: &SelectionVector::all(self.table.len()), ..*evaluator })
        })
    }

    /// Like [`Self::get_or_compute`], on the selected rows of the first caller.
    pub fn get_or_compute_selected<T: HeapSize + Send + Sync + 'static>(
        &self,
        key: impl Hash,
        compute: impl FnOnce(&Evaluator) -> T,
    ) -> Arc<T> {
        let cached = self.table.cache.get_or_compute(CacheKey::new(key), || {
            let checks = RefCell::default();
            let value = compute(&Evaluator { checks: &checks, ..*self });
            CachedResult { value: Arc::new(value), checks: checks.take() }
        });
        self.checks.borrow_mut().merge(&cached.checks);
        cached.value.clone()
    }
}
