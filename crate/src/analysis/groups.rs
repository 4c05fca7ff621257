//! Visits the groups of a key within the memory budget, however many there are.

use crate::aggregate::{GroupBatch, HashAggregate, Method, Reducer};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::value::Value;

/// Calls `visit` with each `key` and the results of its `reducers`, in no particular order.
pub async fn for_each_group(
    scan: &Scan,
    key: &Expr,
    reducers: &[Reducer],
    visit: &mut dyn FnMut(Value, &[f64]),
) -> Result<()> {
    let mut sink = |batch: GroupBatch| {
        let columns: Vec<_> = batch.columns.iter().map(|column| column.to_numbers()).collect();
        let mut results = Vec::new();
        for group in 0..batch.group_count() {
            results.clear();
            results.extend(columns.iter().map(|column| column[group]));
            visit(batch.keys.get(group), &results);
        }
    };
    HashAggregate { key: key.clone(), keeps_key_values: true, reducers: reducers.into() }
        .run(scan, &mut sink)
        .await
}

/// Counts a group's reviews.
pub fn count_reducer() -> Reducer {
    Reducer::new(Method::Count, Expr::literal(&Value::Bool(true)))
}
