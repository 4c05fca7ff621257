//! Reads a field or a path, and reports one that no record has.

use super::Evaluator;
use crate::common::error::Code;
use crate::common::suggestion::suggest_name;
use crate::expr::Expr;
use crate::table::Column;
use crate::value::Value;

impl<'a> Evaluator<'a> {
    /// The column of `expr`, which is `path` of `parent`.
    pub(super) fn read_path(&self, expr: &Expr, parent: &Expr, path: &str) -> Column<'a> {
        if let Expr::Record = parent {
            if let Some(field) = self.table.field(path) {
                self.checks.borrow_mut().record(expr, None);
                return match &*self.table.numeric_column(path) {
                    Some(numbers) => numbers.select(self.rows),
                    None => self.rows.iter().map(|&row| field.get(row)).collect(),
                };
            }
            let longest_field =
                split_path(path).rfind(|(name, _)| self.table.field(name).is_some());
            if let Some((name, rest)) = longest_field {
                return self.read_path(expr, &Expr::field(name), rest);
            }
        }
        let (mut is_found, mut column) = (false, Vec::with_capacity(self.len()));
        for parent in self.evaluate_parents(parent, path) {
            let value = get_path(&parent, path);
            // An index past the end of a list is not an unknown field.
            is_found |=
                value.is_some() || matches!(parent, Value::List(_)) && path.parse::<i64>().is_ok();
            column.push(value.unwrap_or_default());
        }
        if is_found {
            self.checks.borrow_mut().record(expr, None);
        } else if !self.is_empty() {
            self.check_field_exists(expr, parent, path);
        }
        Column::Values(column)
    }

    /// The values in which to look up `path`.
    fn evaluate_parents(&self, parent: &Expr, path: &str) -> Vec<Value<'a>> {
        match parent {
            // The fields of stored objects have been looked up already.
            Expr::Record => {
                self.rows.iter().map(|&row| self.table.scalar(row).unwrap_or_default()).collect()
            }
            Expr::Pair(pair) if !path.starts_with('-') => {
                let [matches, records] =
                    [0, 1].map(|index| self.column(&pair[index]).into_values());
                let has_path = |value: &Value| get_path(value, path).is_some();
                let choose = |(matched, record)| {
                    if has_path(&matched) && !has_path(&record) { matched } else { record }
                };
                matches.into_iter().zip(records).map(choose).collect()
            }
            _ => self.column(parent).into_values(),
        }
    }

    /// No selected row has `path`. It is no unknown field if a row that a filter removed has it.
    fn check_field_exists(&self, expr: &Expr, parent: &Expr, path: &str) {
        self.get_or_compute(("field exists", expr), |all_rows| {
            let parents = match parent {
                Expr::Pair(_) => all_rows.evaluate_parents(parent, path),
                _ => all_rows.column(parent).into_values(),
            };
            // A null parent, such as the missing match of a left join, says nothing about a name.
            let is_inconclusive = match parent {
                Expr::Record => false,
                Expr::Pair(pair) => all_rows.column(&pair[0]).iter().all(|value| value.is_null()),
                _ => parents.iter().all(Value::is_null),
            };
            if is_inconclusive {
                return Vec::new();
            }
            let error = parents.iter().all(|parent| get_path(parent, path).is_none()).then(|| {
                let mut names = parents.iter().flat_map(Value::entries).map(|(name, _)| name);
                let suggestion = suggest_name(path, &mut names);
                let location = match parent {
                    Expr::Get(..) | Expr::Call(..) => format!(" in {parent:#}"),
                    _ => String::new(),
                };
                let message = format!("No record has the field {path:?}{location}.{suggestion}");
                Code::UnknownField.with_message(message)
            });
            all_rows.checks.borrow_mut().record(expr, error);
            Vec::<()>::new()
        });
    }
}

/// Every split of `path` at a dot, since a field name can contain dots too.
pub fn split_path(path: &str) -> impl DoubleEndedIterator<Item = (&str, &str)> {
    path.match_indices('.').map(|(dot, _)| (&path[..dot], &path[dot + 1..]))
}

/// The value at `path` within `value`.
pub fn get_path<'a>(value: &Value<'a>, path: &str) -> Option<Value<'a>> {
    let find_nested =
        || split_path(path).find_map(|(name, rest)| get_path(&value.get(name)?, rest));
    value.get(path).or_else(find_nested)
}
