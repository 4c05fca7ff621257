//! Rewrites an expression in terms of the stored records.
//!
//! Steps such as `derive` and `pluck` copy no data: they only replace the expression that defines
//! the record. Inlining that lets every later expression read, and cache, stored fields directly.

use std::sync::Arc;

use super::RoleResolver;
use crate::common::error::{Code, Result};
use crate::common::limits::MAX_EXPRESSION_NODES;
use crate::expr::{Expr, resolve_path, trace_path};
use crate::table::Table;

/// The definitions of the record and of the roles, for one table.
pub(super) struct Binder<'a> {
    pub record: &'a Expr,
    pub roles: &'a Arc<dyn RoleResolver>,
    pub table: &'a Table,
}

impl Binder<'_> {
    pub fn bind(&self, expr: &Expr) -> Result<Expr> {
        let bound = self.substitute(expr);
        // Subtrees are shared, so the inlined size can be exponential in the number of steps.
        let mut node_count = 0;
        bound.try_visit(&mut |node| {
            node_count += 1;
            match node {
                _ if node_count > MAX_EXPRESSION_NODES => Err(Code::LimitExceeded
                    .with_message(format!("An expression has over {MAX_EXPRESSION_NODES} nodes"))),
                Expr::Call(function, arguments) => function.check_arity(arguments.len()),
                _ => Ok(()),
            }
        })?;
        Ok(bound)
    }

    fn substitute(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Record => self.record.clone(),
            Expr::Get(parent, path) => resolve_path(&self.substitute(parent), path, self.table),
            Expr::Role(role) => {
                self.roles.clone().bind_role(*role, &|path| self.read_role_path(path))
            }
            _ => expr.map_children(&|child| self.substitute(child)),
        }
    }

    /// A role follows a field that was replaced. If the field was dropped or renamed, the role
    /// reads the stored one.
    pub fn read_role_path(&self, path: &str) -> Expr {
        self.trace_role_path(path).unwrap_or_else(|| Expr::field(path))
    }

    /// The current value of the stored field at `path`; `None` if the record no longer has it.
    pub fn trace_role_path(&self, path: &str) -> Option<Expr> {
        self.keeps_field_names().then(|| trace_path(self.record, path, self.table))?
    }

    /// Whether a name in the record means what it means in the stored record.
    pub fn keeps_field_names(&self) -> bool {
        self.record.is_object_constructor() || matches!(self.record, Expr::Record | Expr::Pair(_))
    }
}
