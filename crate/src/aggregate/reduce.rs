//! One reducer over all records.

use serde::{Deserialize, Serialize};

use super::group_by::count_distinct_keys;
use super::quantile::compute_quantiles;
use super::reducer::{Method, Reducer, ReducerStates};
use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::plan::PartitionView;
use crate::value::Value;

pub async fn reduce(scan: &Scan, reducer: Reducer) -> Result<Value<'static>> {
    match reducer.method {
        Method::Quantile => {
            let (_, quantiles) = compute_quantiles(scan, &reducer.of, &[reducer.parameter]).await?;
            Ok(Value::number(quantiles[0]))
        }
        Method::CountDistinct => {
            let non_null = scan.filter(reducer.of.clone().call("isNotNull", []));
            Ok(Value::Number(count_distinct_keys(&non_null, reducer.of).await? as f64))
        }
        _ => scan.fold(ReduceFold(reducer)).await,
    }
}

/// For the reducers whose state has a fixed size.
#[derive(Serialize, Deserialize)]
pub struct ReduceFold(Reducer);

register_remote_fold!(ReduceFold);

impl Fold for ReduceFold {
    /// One state for each partition. They merge only in `finish`, since floating-point addition is
    /// not associative.
    type Partial = Vec<ReducerStates>;
    type Output = Value<'static>;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        Ok(vec![self.0.compute_states(view, &vec![0; view.len()], 1)?])
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        accumulator.extend(other);
    }

    fn finish(&self, partitions: Self::Partial) -> Result<Value<'static>> {
        let mut accumulator = self.0.create_states(1);
        partitions.iter().for_each(|states| self.0.merge(&mut accumulator, states, &[(0, 0)]));
        Ok(self.0.finish(accumulator).get(0).into_owned())
    }
}
