//! The probe side of a hash join. `aggregate::join` builds the table.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::PartitionView;
use super::unnest::finish_table;
use crate::common::error::Result;
use crate::common::memory_pool::MemoryReservation;
use crate::expr::Expr;
use crate::table::TableBuilder;
use crate::value::{Value, ValueIndex};

/// Pairs each record with the records of another plan, the table, whose key is `eq` to its own.
/// A null key matches nothing.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Join {
    pub key: Expr,
    pub table_key: Expr,
    /// The part of a table record that goes into a pair.
    pub table_record: Expr,
    pub how: JoinType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum JoinType {
    Inner,
    /// Pairs a record that has no match with null.
    Left,
}

/// The build side of a join.
pub struct JoinTable {
    pub join: Join,
    pub records: Vec<Value<'static>>,
    /// Maps a key to indices into `records`.
    pub index: ValueIndex,
    pub reservation: MemoryReservation,
}

const PAIR_FIELDS: [&str; 2] = ["0", "1"];

impl PartitionView {
    /// `[match, record]` for each record and each of its matches, in the order of `table`.
    pub(super) fn join(&self, table: &JoinTable) -> Result<Self> {
        let (keys, mut matches) = (self.column(&table.join.key)?, Vec::new());
        let records = self.column(&Expr::Record)?;
        let mut builder = TableBuilder::new(Vec::new());
        let shape = builder.intern_shape(PAIR_FIELDS.into_iter());
        // Pairs share cells, so each record and each match is written once.
        let (null_cell, mut match_cells) = (builder.write_value(&Value::Null), HashMap::default());
        for (index, key) in keys.iter().enumerate() {
            table.index.find_all(&key, &mut matches);
            if matches.is_empty() && table.join.how == JoinType::Inner {
                continue;
            }
            let (record_cell, line) = (builder.write_value(&records.get(index)), self.line(index));
            if matches.is_empty() {
                builder.add_object(shape, [null_cell, record_cell], line);
            }
            for &match_index in &matches {
                let write_match = || builder.write_value(&table.records[match_index as usize]);
                let match_cell = *match_cells.entry(match_index).or_insert_with(write_match);
                builder.add_object(shape, [match_cell, record_cell], line);
            }
        }
        let pair = Expr::Pair(PAIR_FIELDS.map(Expr::field).into());
        Ok(self.with_table(finish_table(builder, &self.evaluator()).into(), pair))
    }
}
