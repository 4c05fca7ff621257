//! Evaluates object expressions to lists of entries, without serializing them.

use std::borrow::Cow;
use std::sync::Arc;

use super::Evaluator;
use crate::common::error::Code;
use crate::expr::{Expr, resolve_path};
use crate::table::Column;
use crate::value::Value;

/// One object's fields.
pub type Entries<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

/// An object for each row. Each is assembled on demand.
pub struct Objects<'a> {
    evaluator: Evaluator<'a>,
    /// The objects that the edits apply to; `None` for the stored records.
    base: Option<Vec<Value<'a>>>,
    edits: Vec<Edit<'a>>,
}

enum Edit<'a> {
    Set(String, Column<'a>),
    Drop(Arc<[String]>),
    Rename(Arc<[(String, String)]>),
}

impl<'a> Evaluator<'a> {
    /// The values of `expr`, if they are known to be objects without being written out as JSON.
    pub fn objects(&self, expr: &Expr) -> Option<Objects<'a>> {
        let are_objects = match expr {
            Expr::Record => self.rows.iter().all(|&row| self.table.scalar(row).is_none()),
            _ => expr.is_object_constructor(),
        };
        are_objects.then(|| self.as_objects(expr))
    }

    /// The values of `expr` as objects. A value of another type has no fields.
    pub fn as_objects(&self, expr: &Expr) -> Objects<'a> {
        let with_base = |base| Objects { evaluator: *self, base, edits: Vec::new() };
        match expr {
            Expr::Record => with_base(None),
            Expr::Object(fields) => {
                with_base(Some(vec![Value::Null; self.len()])).with_fields(fields)
            }
            Expr::Derive(input, fields) => self.as_objects(input).with_fields(fields),
            Expr::Drop(input, names) => {
                let objects = self.as_objects(input);
                names.iter().for_each(|name| objects.check_top_level_field(input, name));
                objects.with_edit(Edit::Drop(names.clone()))
            }
            Expr::Rename(input, names) => {
                let objects = self.as_objects(input);
                names.iter().for_each(|(old, _)| objects.check_top_level_field(input, old));
                objects.with_edit(Edit::Rename(names.clone()))
            }
            _ => with_base(Some(self.column(expr).into_values())),
        }
    }
}

impl<'a> Objects<'a> {
    /// Calls `visit` with each row's index and fields.
    pub fn for_each<'s>(&'s self, visit: &mut dyn FnMut(usize, &mut Entries<'s>)) {
        let mut entries = Vec::new();
        for (index, &row) in self.evaluator.rows.iter().enumerate() {
            entries.clear();
            match &self.base {
                Some(values) => entries.extend(values[index].entries()),
                None => entries.extend(
                    self.evaluator.table.entries(row).map(|(name, value)| (name.into(), value)),
                ),
            }
            self.edits.iter().for_each(|edit| edit.apply(index, &mut entries));
            visit(index, &mut entries);
        }
    }

    fn with_edit(mut self, edit: Edit<'a>) -> Self {
        self.edits.push(edit);
        self
    }

    fn with_fields(self, fields: &[(String, Expr)]) -> Self {
        let evaluator = self.evaluator;
        let edits =
            fields.iter().map(|(name, expr)| Edit::Set(name.clone(), evaluator.column(expr)));
        edits.fold(self, Self::with_edit)
    }

    /// Reports a `name` that no record has, or that is a nested path or an index: dropping or
    /// renaming it would have no effect.
    fn check_top_level_field(&self, input: &Expr, name: &str) {
        let (values, mut is_nested) =
            (self.evaluator.column(&resolve_path(input, name, self.evaluator.table)), false);
        if name.contains('.') || name.parse::<i64>().is_ok() {
            self.for_each(&mut |index, entries| {
                is_nested |= !values.get(index).is_null()
                    && entries.iter().all(|(existing, _)| existing != name);
            });
        }
        if is_nested {
            let message = format!(
                "drop and rename take top-level fields of objects, but {name:?} is not one"
            );
            self.evaluator.record_error(Code::InvalidArgument.with_message(message));
        }
    }
}

impl Edit<'_> {
    fn apply<'s>(&'s self, index: usize, entries: &mut Entries<'s>) {
        match self {
            // If a key is duplicated, the last occurrence wins.
            Self::Set(name, values) => {
                match entries.iter_mut().rfind(|(existing, _)| existing == name) {
                    Some(entry) => entry.1 = values.get(index),
                    None => entries.push((name.into(), values.get(index))),
                }
            }
            Self::Drop(names) => {
                entries.retain(|(name, _)| !names.iter().any(|dropped| dropped == name));
            }
            Self::Rename(names) => rename_entries(entries, names),
        }
    }
}

/// An existing field with the new name is overwritten, unless the renamed field is null.
fn rename_entries<'s>(entries: &mut Entries<'s>, names: &'s [(String, String)]) {
    for (old, new) in names {
        let is_new_kept = names.iter().all(|(old, _)| old != new);
        if is_new_kept && entries.iter().any(|(name, _)| name == new) {
            let has_value = entries.iter().any(|(name, value)| name == old && !value.is_null());
            entries.retain(|(name, _)| name != if has_value { new } else { old });
        }
    }
    for (name, _) in entries {
        if let Some((_, new)) = names.iter().find(|(old, _)| old == name) {
            *name = new.into();
        }
    }
}
