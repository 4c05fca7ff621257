//! Count, mean and variance in a form that merges without losing precision.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Moments {
    pub count: f64,
    rounded_sum: f64,
    /// The rounding error of `rounded_sum`. Without it, the mean of timestamps would drift.
    compensation: f64,
    /// The sum of squared deviations from the mean. A plain sum of squares would cancel.
    pub squared_deviations: f64,
}

impl Moments {
    /// From numbers other than NaN, each with its frequency.
    pub fn from_frequencies(frequencies: impl Iterator<Item = (f64, u32)> + Clone) -> Self {
        let (weighted, mut moments) =
            (frequencies.map(|(x, n)| (x, f64::from(n))), Self::default());
        weighted.clone().for_each(|(x, weight)| moments.add(weight, weight * x));
        let mean = moments.mean();
        moments.squared_deviations =
            weighted.map(|(x, weight)| weight * (x - mean) * (x - mean)).sum();
        moments
    }

    /// Adds the `sum` of `count` numbers by Knuth's two-sum. Leaves `squared_deviations` unchanged.
    #[inline(always)]
    pub fn add(&mut self, count: f64, sum: f64) {
        let (before, after) = (self.rounded_sum, self.rounded_sum + sum);
        let added = after - before;
        self.compensation += (before - (after - added)) + (sum - added);
        (self.count, self.rounded_sum) = (self.count + count, after);
    }

    #[inline(always)]
    pub fn merge(&mut self, other: &Self) {
        if self.count > 0.0 && other.count > 0.0 {
            let delta = other.mean() - self.mean();
            let weight = self.count * other.count / (self.count + other.count);
            self.squared_deviations += delta * delta * weight;
        }
        self.add(other.count, other.rounded_sum);
        self.compensation += other.compensation;
        self.squared_deviations += other.squared_deviations;
    }

    #[inline(always)]
    pub fn sum(&self) -> f64 {
        self.rounded_sum + if self.compensation.is_nan() { 0.0 } else { self.compensation }
    }

    /// NaN if `count` is 0.
    #[inline(always)]
    pub fn mean(&self) -> f64 {
        self.sum() / self.count
    }

    /// NaN unless `count` exceeds `ddof`.
    pub fn variance(&self, ddof: f64) -> f64 {
        if self.count > ddof { self.squared_deviations / (self.count - ddof) } else { f64::NAN }
    }

    /// Whether the numbers differ by more than the rounding error of their mean.
    pub fn has_variance(&self) -> bool {
        self.variance(0.0).sqrt() > 2.0 * f64::EPSILON * self.mean().abs()
    }
}
