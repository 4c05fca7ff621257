//! The records with the greatest keys.

use serde::{Deserialize, Serialize};

use super::candidate::{Candidate, can_enter_top_k};
use crate::common::error::Result;
use crate::execution::Fold;
use crate::expr::Expr;
use crate::output::Batch;
use crate::plan::PartitionView;
use crate::value::{JsonTarget, Value};

/// Finds `k` records in descending order of `key`, ties in source order. Null keys are skipped.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TopK"))]
pub struct TopRecords {
    pub k: usize,
    pub key: Expr,
}

impl Fold for TopRecords {
    /// Records in source order, each as its key and its JSON.
    type Partial = Vec<(Value<'static>, String)>;
    type Output = Batch;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (keys, mut lines) = (view.column(&self.key)?, String::new());
        let mask = to_mask(self.find_top_indices(&mut keys.iter()), view.len());
        view.filter_by_mask(mask.iter().copied()).write_records(
            JsonTarget::JavaScript,
            "\n",
            &mut lines,
        );
        let top_keys = keys.iter().zip(mask).filter(|(_, is_top)| *is_top);
        Ok(top_keys
            .zip(lines.lines())
            .map(|((key, _), json)| (key.into_owned(), json.into()))
            .collect())
    }

    fn merge(&self, records: &mut Self::Partial, other: Self::Partial) {
        records.extend(other);
        if records.len() / 2 > self.k {
            let indices = self.find_top_indices(&mut records.iter().map(|(key, _)| key.borrowed()));
            let mut mask = to_mask(indices, records.len()).into_iter();
            records.retain(|_| mask.next() == Some(true));
        }
    }

    fn finish(&self, records: Self::Partial) -> Result<Batch> {
        let indices = self.find_top_indices(&mut records.iter().map(|(key, _)| key.borrowed()));
        Ok(Batch::from_items(indices.into_iter(), |index, json| json.push_str(&records[index].1)))
    }
}

impl TopRecords {
    /// The indices of the `k` greatest of `keys`, the greatest first.
    fn find_top_indices(&self, keys: &mut dyn Iterator<Item = Value>) -> Vec<usize> {
        let mut top_k = Candidate::top_k(self.k);
        for (index, score) in keys.enumerate() {
            if can_enter_top_k(&score, &top_k) {
                top_k.push(Candidate { score, key: Value::Null, position: (0, index) });
            }
        }
        top_k.into_sorted().iter().map(|candidate| candidate.position.1).collect()
    }
}

fn to_mask(indices: Vec<usize>, length: usize) -> Vec<bool> {
    let mut mask = vec![false; length];
    indices.into_iter().for_each(|index| mask[index] = true);
    mask
}
