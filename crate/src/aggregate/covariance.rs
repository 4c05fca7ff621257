//! Pearson's correlation, in a form that merges without losing precision.

use serde::{Deserialize, Serialize};

use super::moments::Moments;

/// The joint moments of two columns, over the records in which neither is NaN.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CovarianceAccumulator {
    x: Moments,
    y: Moments,
    /// The sum of the products of the deviations from the means.
    co_moment: f64,
}

impl CovarianceAccumulator {
    pub fn compute(x: &[f64], y: &[f64]) -> Self {
        let complete = x.iter().zip(y).filter(|(x, y)| !x.is_nan() && !y.is_nan());
        let (xs, ys): (Vec<f64>, Vec<f64>) = complete.unzip();
        let [x, y] = [&xs, &ys]
            .map(|column| Moments::from_frequencies(column.iter().map(|&number| (number, 1))));
        let (x_mean, y_mean) = (x.mean(), y.mean());
        Self { x, y, co_moment: xs.iter().zip(&ys).map(|(x, y)| (x - x_mean) * (y - y_mean)).sum() }
    }

    pub fn merge(&mut self, other: &Self) {
        let (count, other_count) = (self.x.count, other.x.count);
        if count > 0.0 && other_count > 0.0 {
            let deltas = (other.x.mean() - self.x.mean()) * (other.y.mean() - self.y.mean());
            self.co_moment += deltas * (count * other_count / (count + other_count));
        }
        self.co_moment += other.co_moment;
        self.x.merge(&other.x);
        self.y.merge(&other.y);
    }

    pub fn count(&self) -> u64 {
        self.x.count as u64
    }

    /// `None` if either column is constant.
    pub fn correlation(&self) -> Option<f64> {
        let scale = (self.x.squared_deviations * self.y.squared_deviations).sqrt();
        let correlation = self.co_moment / scale;
        (self.x.has_variance() && self.y.has_variance() && correlation.is_finite())
            .then(|| correlation.clamp(-1.0, 1.0))
    }
}
