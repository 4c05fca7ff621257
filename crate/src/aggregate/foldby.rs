//! Reducers over each group of records, with the groups in order.

use serde::{Deserialize, Serialize};

use super::group_by::{GroupBatch, GroupPosition, HashAggregate, TopGroups, sort_groups};
use super::key::{KeyHash, hash_value};
use super::reduce::reduce;
use super::reducer::{Method, Reducer};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::expr::functions::Function;
use crate::output::{Batch, Series};
use crate::table::Column;

/// The key to group by, and the reducers to apply to each group.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Foldby {
    pub key: Expr,
    pub reducers: Vec<Reducer>,
    pub top: Option<TopGroups>,
}

/// Groups by rank, if they were ranked, and then in order of their keys.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Groups {
    pub keys: Batch,
    /// One for each reducer.
    pub columns: Vec<Series>,
}

/// Returns each key with the results of its reducers. Null is a key like any other.
pub async fn foldby(scan: &Scan, Foldby { key, reducers, top }: Foldby) -> Result<Groups> {
    let reducer_count = reducers.len();
    let aggregate = HashAggregate { key, keeps_key_values: true, reducers: reducers.into() };
    let mut batches = Vec::new();
    aggregate.run_for_top(scan, top, &mut |batch| batches.push(batch)).await?;
    for batch in &mut batches {
        reduce_overflowed_groups(scan, &aggregate, batch).await?;
    }
    let group_count = batches.iter().map(GroupBatch::group_count).sum();
    let encode = move |batches: Vec<GroupBatch>| {
        encode_groups(&batches, &sort_groups(&batches, top), reducer_count)
    };
    Ok(scan
        .context()
        .thread_pool
        .for_item_count(group_count)
        .map([batches], encode)
        .await
        .remove(0))
}

/// Reduces each group whose values exceeded the budget alone, with folds that can take several passes.
async fn reduce_overflowed_groups(
    scan: &Scan,
    aggregate: &HashAggregate,
    GroupBatch { overflowed_hashes, columns, .. }: &mut GroupBatch,
) -> Result<()> {
    for (group, &hash) in overflowed_hashes.iter().enumerate() {
        let records = scan.filter(build_hash_predicate(aggregate.key.clone(), hash));
        for (reducer, column) in aggregate.reducers.iter().zip(&mut *columns) {
            if let (Method::Quantile | Method::CountDistinct, Column::Numbers(results)) =
                (reducer.method, column)
            {
                let result = reduce(&records, reducer.clone()).await?;
                results[group] = result.as_number().unwrap_or(f64::NAN);
            }
        }
    }
    Ok(())
}

fn build_hash_predicate(key: Expr, expected: KeyHash) -> Expr {
    let predicate = Function::new(format!("hasKeyHash{expected}"), move |evaluator, arguments| {
        let keys = evaluator.column(&arguments[0]);
        Column::Booleans(keys.iter().map(|key| Some(hash_value(&key) == expected)).collect())
    });
    Expr::Call(predicate, [key].into())
}

fn encode_groups(batches: &[GroupBatch], groups: &[GroupPosition], reducer_count: usize) -> Groups {
    let encode_column = |index: usize| {
        let values = groups.iter().map(|&(batch, group)| batches[batch].columns[index].get(group));
        Series::from_values(&values.collect::<Vec<_>>())
    };
    let keys =
        Batch::from_values(groups.iter().map(|&(batch, group)| batches[batch].keys.get(group)));
    Groups { keys, columns: (0..reducer_count).map(encode_column).collect() }
}
