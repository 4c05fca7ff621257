//! Expressions, their built-in functions, and their evaluation on one table, a column at a time.

mod coercion_failures;
mod deferred_checks;
mod display;
mod evaluator;
pub mod functions;
mod lineage;
mod role;
mod selection_vector;
mod tree;

pub use coercion_failures::{CoercionFailures, Stray};
pub use deferred_checks::DeferredChecks;
pub use evaluator::Evaluator;
pub(crate) use evaluator::{get_path, split_path};
pub(crate) use lineage::{resolve_path, trace_path};
pub use role::Role;
pub(crate) use selection_vector::SelectionVector;
pub use tree::{Expr, Literal};
