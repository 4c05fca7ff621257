//! Steps that give each element of a list its own record. They build a new table.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Explode, PartitionView};
use crate::common::cache_key::CacheKey;
use crate::common::error::{Code, Result};
use crate::expr::{Evaluator, Expr, Role, resolve_path, split_path};
use crate::table::{Cell, Column, HeapSize, Table, TableBuilder};
use crate::value::Value;

impl PartitionView {
    /// One record for each element of the records, which are lists.
    pub(super) fn flatten(&self) -> Self {
        let table =
            self.get_or_build(&self.record, (), |evaluator| flatten(evaluator, &self.record));
        let mut view = self.with_table(table, Expr::Record);
        if self.is_review_list(&self.record) {
            view.roles = self.roles.unnest(false);
        }
        view
    }

    /// One record for each element of a list field. Reports the records that this drops.
    pub(super) fn explode(&self, explode: &Explode) -> Self {
        let list = resolve_path(&self.record, &explode.field, &self.table);
        self.explode_list(explode, &list, true)
    }

    /// One record for each review.
    pub fn unnest_reviews(&self) -> Self {
        let Some(path) = self.roles.review_list_path() else { return self.clone() };
        let mut view = self.clone();
        if !self.binder().keeps_field_names() {
            view.record = Expr::Record;
        }
        let list = view.binder().read_role_path(path);
        view.explode_review_list(path, &list).unnest_reviews()
    }

    /// One record for each element of the outermost review `list`, but for those that are no review.
    pub(super) fn explode_review_list(&self, path: &str, list: &Expr) -> Self {
        let elements = self.explode_list(&Explode::new(path), list, false);
        let Some(object_path) = self.roles.get_review_object_path() else { return elements };
        let objects = elements.evaluator().column(&Expr::field(&object_path));
        elements.filter_by_mask(objects.iter().map(|object| !object.is_null()))
    }

    /// See [`super::Step::DistinctReviews`].
    pub(super) fn distinct_reviews(&self, key: Option<&Expr>) -> Result<Self> {
        let Some(review_ids) = &self.review_ids else { return Ok(self.clone()) };
        let keys = self.column(key.unwrap_or(&Expr::literal(&Value::Null)))?;
        let mut seen = HashSet::default();
        let ids = self.rows.iter().map(|&row| review_ids[row as usize]);
        Ok(self.filter_by_mask(ids.zip(keys.iter()).map(|id_and_key| seen.insert(id_and_key))))
    }

    pub(super) fn explode_list(&self, explode: &Explode, list: &Expr, is_explicit: bool) -> Self {
        let hidden_paths = self.find_dropped_role_paths();
        let list_path = self.roles.review_list_path().filter(|_| self.is_review_list(list));
        // A derived copy of the review list is another list. A renamed one is not.
        let list_path =
            list_path.filter(|path| *path == explode.field || hidden_paths.contains(path));
        let spec = ExplodeSpec {
            explode,
            record: &self.record,
            list,
            hidden_paths: &hidden_paths,
            list_path,
            is_explicit,
        };
        let exploded = self.get_or_build(list, &spec, |evaluator| spec.build(evaluator));
        let record = match hidden_paths.is_empty() {
            true => Expr::Record,
            false => Expr::Drop(
                Expr::Record.into(),
                hidden_paths.iter().map(|&path| path.into()).collect(),
            ),
        };
        let mut view = self.with_table(exploded.table.clone(), record);
        let has_new_reviews = list_path.is_some() || self.contains_review_text(&explode.field);
        view.review_ids = self.derive_review_ids(&exploded.parent_rows, has_new_reviews);
        if list_path.is_some() {
            view.roles = self.roles.unnest(true);
        }
        view
    }

    /// Caches the result of `build` with the partition, if it covers all rows.
    fn get_or_build<T: HeapSize + Send + Sync + 'static>(
        &self,
        list: &Expr,
        key: impl std::hash::Hash,
        build: impl FnOnce(&Evaluator) -> T,
    ) -> Arc<T> {
        // Lists that a function returns, such as words, are many times the size of their source.
        if self.len() == self.table.len() && !matches!(list, Expr::Call(..)) {
            self.evaluator().get_or_compute(("unnest", list, key), build)
        } else {
            Arc::new(build(&self.evaluator()))
        }
    }

    fn is_review_list(&self, list: &Expr) -> bool {
        let review_list =
            self.roles.review_list_path().map(|path| self.binder().read_role_path(path));
        review_list.is_some_and(|review_list| CacheKey::new(review_list) == CacheKey::new(list))
    }

    fn contains_review_text(&self, field: &str) -> bool {
        let is_inside =
            |path: &&str| *path == field || split_path(path).any(|(head, _)| head == field);
        self.roles.get_paths(Role::Text).is_some_and(|paths| paths.iter().any(is_inside))
    }

    /// The paths that roles read from the stored records, because the record no longer has them.
    fn find_dropped_role_paths(&self) -> Vec<&str> {
        let mut paths = self.roles.list_paths();
        paths.extend(self.roles.review_list_path());
        paths.retain(|path| {
            self.record.is_object_constructor() && self.binder().trace_role_path(path).is_none()
        });
        let mut seen = HashSet::default();
        paths.retain(|path| seen.insert(*path));
        paths
    }

    /// The review ids of rows that are copies of `parent_rows`. If `has_new_reviews`, a review is
    /// identified by its parent's id and its index in the list, and otherwise by the former alone.
    fn derive_review_ids(&self, parent_rows: &[u32], has_new_reviews: bool) -> Option<Arc<[u32]>> {
        let get_id = |row: u32| self.review_ids.as_ref().map_or(row, |ids| ids[row as usize]);
        if !has_new_reviews {
            return Some(parent_rows.iter().map(|&row| get_id(row)).collect());
        }
        self.review_ids.as_ref()?;
        let (mut first_ids, mut ids) = (HashMap::default(), Vec::new());
        for siblings in parent_rows.chunk_by(|a, b| a == b) {
            let first_id = *first_ids.entry(get_id(siblings[0])).or_insert(ids.len() as u32);
            ids.extend(first_id..first_id + siblings.len() as u32);
        }
        Some(ids.into())
    }
}

/// Bound expressions and paths that determine an exploded table.
#[derive(Hash)]
struct ExplodeSpec<'a> {
    explode: &'a Explode,
    record: &'a Expr,
    list: &'a Expr,
    /// Stored fields that the table must keep for the roles, although `record` lacks them.
    hidden_paths: &'a [&'a str],
    /// The path under which the roles expect the element, if `list` contains the reviews.
    list_path: Option<&'a str>,
    /// Whether the plan names the list, as opposed to an analysis that unnests reviews.
    is_explicit: bool,
}

struct ExplodedTable {
    table: Arc<Table>,
    /// For each row, the row of the input table that it is a copy of.
    parent_rows: Vec<u32>,
}

impl HeapSize for ExplodedTable {
    fn heap_size(&self) -> usize {
        self.parent_rows.heap_size()
    }
}

impl ExplodeSpec<'_> {
    fn build(&self, evaluator: &Evaluator) -> ExplodedTable {
        let Explode { field, keep_empty, expand } = self.explode;
        let lists = evaluate_lists(evaluator, self.list);
        let hidden_paths = self.hidden_paths.iter().filter(|&&path| Some(path) != self.list_path);
        let hidden: Vec<_> = hidden_paths
            .map(|&path| (path, evaluator.unchecked_column(&Expr::field(path))))
            .collect();
        let alias = self.list_path.filter(|path| path != field);
        let (mut builder, mut parent_rows) = (TableBuilder::new(Vec::new()), Vec::new());
        let mut empty_indices = Vec::new();
        evaluator.as_objects(self.record).for_each(&mut |index, entries| {
            if self.is_explicit && entries.is_empty() && !lists.get(index).is_null() {
                let message = format!("flatten takes a field of objects, but {field:?} is not one");
                evaluator.record_error(Code::WrongType.with_message(message));
            }
            remove_path(entries, field);
            let (row, row_count) = (evaluator.rows[index], parent_rows.len());
            let hidden_entries = hidden.iter().map(|(path, column)| (*path, column.get(index)));
            let entries = entries.iter().map(|(name, value)| (&**name, value.borrowed()));
            // The copies of a record share the cells of its other fields.
            let (names, cells): (Vec<_>, Vec<_>) = (entries.chain(hidden_entries))
                .map(|(name, value)| (name, builder.write_value(&value)))
                .unzip();
            let (line, element_names) =
                (evaluator.table.line(row), alias.into_iter().chain([&**field]));
            let mut shape = None;
            let mut add_row = |element: Value| {
                if *expand && matches!(element, Value::Object(_) | Value::Null) {
                    let children = element
                        .entries()
                        .map(|(key, value)| (format!("{field}.{key}").into(), value));
                    let aliased = alias.map(|path| (path.into(), element.borrowed()));
                    add_object(
                        &mut builder,
                        &names,
                        &cells,
                        &children.chain(aliased).collect::<Vec<_>>(),
                        line,
                    );
                } else {
                    let all_names = names.iter().copied().chain(element_names.clone());
                    let shape = *shape.get_or_insert_with(|| builder.intern_shape(all_names));
                    let cell = builder.write_value(&element);
                    let element_cells = element_names.clone().map(|_| cell);
                    builder.add_object(shape, cells.iter().copied().chain(element_cells), line);
                }
            };
            for_each_element(&lists, index, &mut |element| {
                add_row(element);
                parent_rows.push(row);
            });
            if parent_rows.len() == row_count && *keep_empty {
                add_row(Value::Null);
                parent_rows.push(row);
            } else if parent_rows.len() == row_count {
                empty_indices.push(index);
            }
        });
        if let Some(&first) = empty_indices.first().filter(|_| self.is_explicit) {
            evaluator.record_failures(
                self.list,
                "non-empty lists",
                empty_indices.len(),
                &lists.get(first),
            );
        }
        ExplodedTable { table: finish_table(builder, evaluator).into(), parent_rows }
    }
}

fn flatten(evaluator: &Evaluator, list: &Expr) -> Table {
    let get_line = |index: usize| evaluator.table.line(evaluator.rows[index]);
    let lists = match evaluate_lists(evaluator, list) {
        Column::Lists(lists) => return finish_table(lists.into_records(get_line), evaluator),
        lists => lists,
    };
    let mut builder = TableBuilder::new(Vec::new());
    for index in 0..lists.len() {
        for_each_element(&lists, index, &mut |element| {
            if let Value::Object(_) = element {
                add_object(
                    &mut builder,
                    &[],
                    &[],
                    &element.entries().collect::<Vec<_>>(),
                    get_line(index),
                );
            } else {
                let cell = builder.write_value(&element);
                builder.add_scalars(&[cell.span()], cell.cell_type(), get_line(index));
            }
        });
    }
    finish_table(builder, evaluator)
}

pub(super) fn evaluate_lists<'a>(evaluator: &Evaluator<'a>, list: &Expr) -> Column<'a> {
    evaluator.checked_column(list, "lists", |value| matches!(value, Value::List(_)))
}

/// A missing list has no elements, and any other value counts as a list of one.
pub(super) fn for_each_element(lists: &Column, index: usize, visit: &mut dyn FnMut(Value)) {
    if let Column::Lists(lists) = lists {
        return lists.get(index).into_iter().flatten().map(Value::from).for_each(visit);
    }
    match lists.get(index) {
        Value::Null => {}
        list @ Value::List(_) => list.items().for_each(visit),
        scalar => visit(scalar),
    }
}

/// Adds an object of the already written `cells`, named `names`, followed by `entries`.
pub(super) fn add_object(
    builder: &mut TableBuilder,
    names: &[&str],
    cells: &[Cell],
    entries: &[(Cow<str>, Value)],
    line: u32,
) {
    let shape =
        builder.intern_shape(names.iter().copied().chain(entries.iter().map(|(name, _)| &**name)));
    let new_cells: Vec<_> = entries.iter().map(|(_, value)| builder.write_value(value)).collect();
    builder.add_object(shape, cells.iter().copied().chain(new_cells), line);
}

/// Removes the field at `path`, also from within nested objects.
fn remove_path(entries: &mut Vec<(Cow<str>, Value)>, path: &str) {
    entries.retain(|(name, _)| name != path);
    for (head, rest) in split_path(path) {
        for (_, value) in entries.iter_mut().filter(|(name, _)| name == head) {
            if let Value::Object(_) = value {
                let mut children: Vec<_> = value.entries().collect();
                remove_path(&mut children, rest);
                *value = Value::object(children);
            }
        }
    }
}

/// Charges the new table to the memory pool of the evaluator's table.
pub(super) fn finish_table(builder: TableBuilder, evaluator: &Evaluator) -> Table {
    builder.finish(evaluator.table.cache.reservation().memory_pool().reserve(0))
}
