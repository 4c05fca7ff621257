//! Records in columnar form, so that the host allocates no object for each record.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Series;
use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::value::Value;

/// Above this, a partition's records are too sparse for columns and are written as a list.
const MAX_CELLS: usize = 1 << 21;

/// Which columns to write, and how.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ColumnChoice"))]
pub struct Columns {
    /// The fields to write; all if absent.
    pub names: Option<Vec<String>>,
    /// Whether text is written as [`Series::Texts`].
    pub utf8: bool,
}

/// One field of a partition's records.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct NamedSeries {
    pub name: String,
    /// Null if the field is not selected.
    pub series: Option<Series>,
    /// Whether an expression that returns times defines the field.
    pub is_time: bool,
}

impl Columns {
    /// The fields in order of appearance; `None` unless the records are objects with mostly the
    /// same fields.
    pub(super) fn write(&self, view: &PartitionView) -> Result<Option<Vec<NamedSeries>>> {
        let Some(records) = view.evaluator().objects(&view.bind(&Expr::Record)?) else {
            return Ok(None);
        };
        let mut columns = Vec::<(Cow<str>, Vec<Value>)>::new();
        let (mut positions, mut is_sparse) = (HashMap::default(), false);
        records.for_each(&mut |row, entries| {
            for (mut position, (name, value)) in entries.drain(..).enumerate() {
                // Most objects have their fields in the same order, which saves looking them up.
                if columns.get(position).is_none_or(|(existing, _)| *existing != name) {
                    position = *positions.entry(name.clone()).or_insert(columns.len());
                }
                is_sparse |= (position + 1) * view.len() > MAX_CELLS;
                if is_sparse {
                    return;
                } else if position == columns.len() {
                    columns.push((name, vec![Value::Null; view.len()]));
                }
                columns[position].1[row] = value;
            }
        });
        if is_sparse {
            return Ok(None);
        }
        let to_named_series = |(name, values): (Cow<str>, Vec<Value>)| {
            let is_selected = self
                .names
                .as_ref()
                .is_none_or(|names| names.iter().any(|selected| *selected == name));
            let is_time = matches!(view.bind(&Expr::field(&name)), Ok(Expr::Call(function, _)) if function.returns_time());
            NamedSeries {
                name: name.into(),
                series: is_selected.then(|| self.to_series(&values)),
                is_time,
            }
        };
        Ok(Some(columns.into_iter().map(to_named_series).collect()))
    }

    fn to_series(&self, values: &[Value]) -> Series {
        let are_strings =
            || values.iter().all(|value| matches!(value, Value::Text(_) | Value::Null));
        if self.utf8 && are_strings() {
            Series::from_strings(values)
        } else {
            Series::from_values(values)
        }
    }
}
