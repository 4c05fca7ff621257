//! Traces a path through `derive`, `drop`, `rename` and the like, back to its definition.

use super::functions::{Function, fill_null};
use super::{Expr, split_path};
use crate::table::Table;

/// The expression for `path` of `input`, which reads the field's definition if that is known.
pub fn resolve_path(input: &Expr, path: &str, table: &Table) -> Expr {
    trace_path(input, path, table).unwrap_or_else(|| input.clone().get(path))
}

/// The definition of `path` of `input`; `None` if `input` is known to lack it.
pub fn trace_path(input: &Expr, path: &str, table: &Table) -> Option<Expr> {
    // `Some(rest)` if the path starts with the field `name`. Names can contain dots, and the
    // longest
    // one wins: a stored field `a.b` is not part of `a`.
    let strip_name = |name: &str| {
        if name == path {
            return Some(None);
        }
        let rest = path.strip_prefix(name)?.strip_prefix('.')?;
        let mut prefixes = split_path(path).map(|(head, _)| head).chain([path]);
        let is_shadowed =
            prefixes.any(|head| head.len() > name.len() && table.field(head).is_some());
        (!is_shadowed).then_some(Some(rest))
    };
    let descend = |expr: &Expr, rest: Option<&str>| {
        rest.map_or_else(|| expr.clone(), |rest| resolve_path(expr, rest, table))
    };
    let find_definition = |fields: &[(String, Expr)]| {
        let matches = fields.iter().filter_map(|(name, expr)| Some((expr, strip_name(name)?)));
        let (expr, rest) = matches.min_by_key(|(_, rest)| rest.map(str::len))?;
        Some(descend(expr, rest))
    };
    match input {
        Expr::Object(fields) => find_definition(fields),
        Expr::Derive(input, fields) => {
            find_definition(fields).or_else(|| trace_path(input, path, table))
        }
        Expr::Drop(_, names) if names.iter().any(|name| strip_name(name).is_some()) => None,
        Expr::Drop(input, _) => trace_path(input, path, table),
        Expr::Rename(input, names) => {
            match names.iter().find_map(|pair| Some((pair, strip_name(&pair.1)?))) {
                Some(((old, new), rest)) => {
                    let is_new_kept = names.iter().all(|(old, _)| old != new);
                    let existing = trace_path(input, new, table)
                        .filter(|existing| is_new_kept && may_exist(existing, table));
                    let renamed = trace_path(input, old, table)?;
                    Some(descend(&existing.into_iter().fold(renamed, coalesce), rest))
                }
                None if names.iter().any(|(old, _)| strip_name(old).is_some()) => None,
                None => trace_path(input, path, table),
            }
        }
        Expr::Pair(elements) => {
            let (head, rest) =
                path.split_once('.').map_or((path, None), |(head, rest)| (head, Some(rest)));
            let element = head.parse().ok().and_then(|index: usize| elements.get(index));
            Some(element.map_or_else(|| input.clone().get(path), |element| descend(element, rest)))
        }
        _ => Some(input.clone().get(path)),
    }
}

/// False if `expr` is a field that none of the table's records has.
fn may_exist(expr: &Expr, table: &Table) -> bool {
    match expr {
        Expr::Get(parent, name) if matches!(**parent, Expr::Record) => table.field(name).is_some(),
        _ => true,
    }
}

/// `first`, or `fallback` where that is null. The plan does not name `fallback`, so its absence is
/// no error.
fn coalesce(first: Expr, fallback: Expr) -> Expr {
    let function = Function::new("orElse", |evaluator, arguments| {
        fill_null(evaluator.column(&arguments[0]), evaluator.unchecked_column(&arguments[1]))
    });
    Expr::Call(function, [first, fallback].into())
}
