//! The summary of a numeric column, as pandas' `describe` gives it.

use serde::Serialize;

use super::quantile::compute_quantiles;
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;

/// Nulls are skipped, `std` is the sample deviation and quantiles interpolate linearly. A statistic
/// is null where there are too few values for it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summary {
    pub count: u64,
    pub mean: Option<f64>,
    pub std: Option<f64>,
    pub min: Option<f64>,
    #[serde(rename = "25%")]
    pub lower_quartile: Option<f64>,
    #[serde(rename = "50%")]
    pub median: Option<f64>,
    #[serde(rename = "75%")]
    pub upper_quartile: Option<f64>,
    pub max: Option<f64>,
}

/// Computes the exact summary of the numbers of `expr`.
pub async fn describe(scan: &Scan, expr: Expr) -> Result<Summary> {
    let (moments, quartiles) = compute_quantiles(scan, &expr, &[0.0, 0.25, 0.5, 0.75, 1.0]).await?;
    let if_finite = |value: f64| value.is_finite().then_some(value);
    Ok(Summary {
        count: moments.count as u64,
        mean: if_finite(moments.mean()),
        std: if_finite(moments.variance(1.0).sqrt()),
        min: if_finite(quartiles[0]),
        lower_quartile: if_finite(quartiles[1]),
        median: if_finite(quartiles[2]),
        upper_quartile: if_finite(quartiles[3]),
        max: if_finite(quartiles[4]),
    })
}
