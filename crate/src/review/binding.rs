//! Translates roles into expressions on the stored fields.

use std::sync::Arc;

use super::{ReviewSchema, Role};
use crate::expr::Expr;
use crate::expr::functions::Function;
use crate::plan::RoleResolver;
use crate::table::Column;
use crate::value::{Value, is_missing};

impl RoleResolver for ReviewSchema {
    fn get_paths(&self, role: Role) -> Option<Vec<&str>> {
        self.get_paths(role)
    }

    fn list_paths(&self) -> Vec<&str> {
        let paths = Role::ALL.into_iter().filter_map(|role| self.get_paths(role)).flatten();
        paths.flat_map(|path| self.get_aliases(path).chain([path])).collect()
    }

    fn bind_role(self: Arc<Self>, role: Role, bind_path: &dyn Fn(&str) -> Expr) -> Expr {
        let Some(paths) = self.get_paths(role) else { return Expr::literal(&Value::Null) };
        let fields: Arc<[Expr]> =
            paths.into_iter().map(|path| self.bind_with_aliases(path, bind_path)).collect();
        if self.is_verbatim(role) {
            return fields[0].clone();
        }
        let schema = self.clone();
        let read = Function::new(self.get_function_name(role), move |evaluator, fields| {
            let columns: Vec<_> = fields.iter().map(|field| evaluator.column(field)).collect();
            schema.read_column(role, &columns)
        });
        Expr::Call(read.cached().with_time_result(role == Role::Time), fields)
    }

    fn list_late_paths(&self) -> Vec<&str> {
        let aliases = self.aliases.iter().map(|(_, alias)| alias);
        self.late_paths.iter().chain(aliases).map(String::as_str).collect()
    }

    fn review_list_path(&self) -> Option<&str> {
        self.review_list_path()
    }

    fn get_review_object_path(&self) -> Option<String> {
        self.get_review_object_path()
    }

    fn unnest(&self, with_parent: bool) -> Arc<dyn RoleResolver> {
        Arc::new(self.unnest(with_parent))
    }
}

impl ReviewSchema {
    /// The expression for the field at `path`, which falls back to its aliases.
    pub fn bind_with_aliases(&self, path: &str, bind_path: &dyn Fn(&str) -> Expr) -> Expr {
        self.get_aliases(path).map(bind_path).fold(bind_path(path), coalesce)
    }
}

/// The value of `field`, or that of `alias` where `field` is missing.
fn coalesce(field: Expr, alias: Expr) -> Expr {
    let function = Function::new("orAlias", |evaluator, arguments| {
        let [values, aliases] =
            [0, 1].map(|index| evaluator.column(&arguments[index]).into_values());
        let mut coalesced = values;
        for (value, alias) in coalesced.iter_mut().zip(aliases) {
            if !alias.is_null() && is_missing(value) {
                *value = alias;
            }
        }
        Column::Values(coalesced)
    });
    Expr::Call(function, [field, alias].into())
}
