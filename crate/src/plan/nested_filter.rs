//! Filters the reviews inside records without unnesting the output.

use std::borrow::Cow;

use super::unnest::{add_object, evaluate_lists, finish_table, for_each_element};
use super::{Explode, PartitionView, Stage, Step};
use crate::common::error::Result;
use crate::expr::{Expr, split_path};
use crate::table::TableBuilder;
use crate::value::Value;

impl PartitionView {
    /// See [`Stage::FilterNested`].
    pub(super) fn filter_nested(&self, filters: &[Stage]) -> Result<Self> {
        let Some(path) = self.roles.review_list_path() else { return self.apply_stages(filters) };
        if !self.binder().keeps_field_names() {
            return self.apply_stages(filters);
        }
        let list = self.binder().read_role_path(path);
        let lists = evaluate_lists(&self.evaluator(), &list);
        let mut parent_indices = Vec::new();
        for index in 0..self.len() {
            for_each_element(&lists, index, &mut |_| parent_indices.push(index));
        }

        let elements = self.explode_review_list(path, &list).filter_nested(filters)?;
        let mut kept_lists: Vec<Option<Vec<Value>>> = vec![None; self.len()];
        let values = elements.evaluator().unchecked_column(&Expr::field(path));
        for (&row, element) in elements.rows.iter().zip(values.iter()) {
            kept_lists[parent_indices[row as usize]].get_or_insert_default().push(element);
        }
        let mut is_kept: Vec<_> = kept_lists.iter().map(Option::is_some).collect();

        // A record without reviews is tested as one whose review has no fields.
        let mut is_empty = vec![true; self.len()];
        parent_indices.iter().for_each(|&index| is_empty[index] = false);
        let empty_indices: Vec<_> = (0..self.len()).filter(|&index| is_empty[index]).collect();
        let explode = Explode { keep_empty: true, ..Explode::new(path) };
        let mut placeholders = self.filter_by_mask(is_empty).explode_list(&explode, &list, false);
        for filter in filters.iter().filter(|stage| matches!(stage, Stage::Step(Step::Filter(_)))) {
            placeholders = placeholders.apply_stages(std::slice::from_ref(filter))?;
        }
        placeholders.rows.iter().for_each(|&row| is_kept[empty_indices[row as usize]] = true);

        Ok(self.replace_lists(path, kept_lists).filter_by_mask(is_kept))
    }

    /// A new table with a row for each record, in order. Each of `lists` that is `Some` replaces
    /// the record's list at `path`.
    fn replace_lists(&self, path: &str, mut lists: Vec<Option<Vec<Value>>>) -> Self {
        let (evaluator, mut builder) = (self.evaluator(), TableBuilder::new(Vec::new()));
        evaluator.as_objects(&self.record).for_each(&mut |index, entries| {
            if let Some(elements) = lists[index].take() {
                replace_path(entries, path, &Value::list(elements));
            }
            add_object(&mut builder, &[], &[], entries, self.line(index));
        });
        self.with_table(finish_table(builder, &evaluator).into(), Expr::Record)
    }
}

/// Sets the value at `path` among `entries`, if there is one.
fn replace_path(entries: &mut [(Cow<str>, Value)], path: &str, replacement: &Value<'static>) {
    for (name, value) in entries {
        if name == path {
            *value = replacement.clone();
        } else if let Some((_, rest)) = split_path(path).find(|(head, _)| head == name)
            && matches!(value, Value::Object(_))
        {
            let mut children: Vec<_> = value.entries().collect();
            replace_path(&mut children, rest, replacement);
            *value = Value::object(children);
        }
    }
}
