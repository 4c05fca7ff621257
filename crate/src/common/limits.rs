//! Sizes past which input is refused. `docs/limits.md` states them for users.

/// Bytes in one record.
pub const MAX_RECORD_BYTES: usize = 128 << 20;
/// Levels of nested lists and objects.
pub const MAX_NESTING_DEPTH: usize = 256;
/// Top-level fields in one record.
pub const MAX_FIELD_COUNT: usize = 1_000_000;
/// Nodes of one expression, after derived fields are substituted.
pub const MAX_EXPRESSION_NODES: usize = 10_000;
