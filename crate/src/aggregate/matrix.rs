//! Numeric columns as one array, with their correlations.

use serde::{Deserialize, Serialize};

use super::covariance::CovarianceAccumulator;
use crate::common::error::Result;
use crate::common::triangular::pair_index;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::output::Series;
use crate::plan::PartitionView;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "MatrixData"))]
pub struct Matrix {
    /// In row-major order.
    pub data: Series,
    /// Pearson's, for each pair of columns, over the records that have both; null if undefined.
    pub correlation: Vec<Vec<Option<f64>>>,
}

/// Collects the numbers of `columns`, with NaN for nulls.
pub async fn compute_matrix(scan: &Scan, columns: Vec<Expr>) -> Result<Matrix> {
    scan.fold(MatrixFold { columns }).await
}

#[derive(Serialize, Deserialize)]
struct MatrixFold {
    columns: Vec<Expr>,
}

impl Fold for MatrixFold {
    /// The data, and each partition's accumulators by [`pair_index`]. They merge only in `finish`,
    /// since floating-point addition is not associative.
    type Partial = (Vec<f64>, Vec<Vec<CovarianceAccumulator>>);
    type Output = Matrix;

    fn identity(&self) -> Self::Partial {
        Default::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let columns = self.columns.iter().map(|expr| view.numbers(expr));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        let (mut data, mut pairs) = (Vec::with_capacity(view.len() * columns.len()), Vec::new());
        (0..view.len()).for_each(|row| data.extend(columns.iter().map(|column| column[row])));
        for (index, x) in columns.iter().enumerate() {
            pairs.extend(columns[..=index].iter().map(|y| CovarianceAccumulator::compute(x, y)));
        }
        Ok((data, vec![pairs]))
    }

    fn merge(&self, (data, partitions): &mut Self::Partial, other: Self::Partial) {
        data.extend(other.0);
        partitions.extend(other.1);
    }

    fn finish(&self, (data, partitions): Self::Partial) -> Result<Matrix> {
        let width = self.columns.len();
        let correlate = |x, y| {
            let mut accumulator = CovarianceAccumulator::default();
            partitions.iter().for_each(|pairs| accumulator.merge(&pairs[pair_index(x, y)]));
            accumulator.correlation()
        };
        Ok(Matrix {
            correlation: (0..width)
                .map(|x| (0..width).map(|y| correlate(x, y)).collect())
                .collect(),
            data: Series::from_numbers(data.into_iter()),
        })
    }
}
