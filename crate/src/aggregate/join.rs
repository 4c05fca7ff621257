//! The build side of a hash join.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::plan::{Join, JoinTable, PartitionView};
use crate::value::{Value, ValueIndex};

/// Reads all records of `scan` into memory, indexed by the table key of `join`.
pub async fn build_join_table(scan: &Scan, join: Join) -> Result<JoinTable> {
    let rows = scan
        .fold(KeyedRecords { key: join.table_key.clone(), record: join.table_record.clone() })
        .await?;
    let size = rows.iter().map(|(key, record)| key.total_size() + record.total_size()).sum();
    let (keys, records): (Vec<_>, _) = rows.into_iter().unzip();
    let reservation = scan.context().memory_pool.reserve(size);
    Ok(JoinTable { join, records, index: ValueIndex::new(keys), reservation })
}

/// Collects the records whose key is not null, each with its key.
#[derive(Serialize, Deserialize)]
struct KeyedRecords {
    key: Expr,
    record: Expr,
}

impl Fold for KeyedRecords {
    type Partial = Vec<(Value<'static>, Value<'static>)>;
    type Output = Self::Partial;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (keys, records) = (view.column(&self.key)?, view.column(&self.record)?);
        let rows = keys.iter().zip(records.into_values()).filter(|(key, _)| !key.is_null());
        Ok(rows.map(|(key, record)| (key.into_owned(), record.into_owned())).collect())
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        accumulator.extend(other);
    }

    fn finish(&self, rows: Self::Partial) -> Result<Self::Output> {
        Ok(rows)
    }
}
