//! Statistical tests and estimators. `docs/methods.md` gives their sources and limits.

use libm::lgamma;
use serde::{Deserialize, Serialize};

/// A binomial proportion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Proportion {
    pub successes: u64,
    pub trials: u64,
}

impl Proportion {
    pub fn new(successes: impl Into<u64>, trials: impl Into<u64>) -> Self {
        Self { successes: successes.into(), trials: trials.into() }
    }

    /// `successes / trials`, or 0 without trials.
    pub fn share(self) -> f64 {
        self.successes as f64 / self.trials.max(1) as f64
    }

    /// The proportion among the trials that are not in `subset`.
    pub fn without(self, subset: Self) -> Self {
        Self { successes: self.successes - subset.successes, trials: self.trials - subset.trials }
    }
}

/// The logarithm of the two-sided p-value of Fisher's exact test, as twice the smaller tail.
/// On large inputs p itself underflows to 0, and could not order results.
pub fn fisher_ln_p(a: Proportion, b: Proportion) -> f64 {
    let (a, b) = if a.share() >= b.share() { (a, b) } else { (b, a) };
    let ln_choose = |k: u64, n: u64| {
        lgamma(n as f64 + 1.0) - lgamma(k as f64 + 1.0) - lgamma((n - k) as f64 + 1.0)
    };
    let observed = ln_choose(a.successes, a.trials) + ln_choose(b.successes, b.trials)
        - ln_choose(a.successes + b.successes, a.trials + b.trials);
    // Each further table moves one success from `b` to `a`. Terms are relative to the observed one.
    let (mut tail, mut term) = (1.0, 1.0);
    for moved in 0..b.successes.min(a.trials - a.successes) {
        term *= (a.trials - a.successes - moved) as f64 * (b.successes - moved) as f64;
        term /= (a.successes + moved + 1) as f64 * (b.trials - b.successes + moved + 1) as f64;
        tail += term;
        if term < tail * f64::EPSILON {
            break;
        }
    }
    (observed + (2.0 * tail).ln()).min(0.0)
}

/// The largest p-value that the Benjamini-Hochberg procedure accepts among `test_count` tests, as a
/// logarithm. `ln_ps` must hold all that are at most `rate`; larger ones cannot pass.
pub fn benjamini_hochberg_threshold(ln_ps: &[f64], test_count: usize, rate: f64) -> f64 {
    // Each p-value passes from a minimum rank on. A histogram of those ranks replaces a sort.
    let ranks: Vec<usize> =
        ln_ps.iter().map(|ln_p| (ln_p.exp() * test_count as f64 / rate).ceil() as usize).collect();
    let mut count_by_rank = vec![0; ranks.len() + 1];
    ranks.iter().filter(|&&rank| rank <= ranks.len()).for_each(|&rank| count_by_rank[rank] += 1);
    let (mut passing_count, mut accepted_count) = (0, 0);
    for (rank, count) in count_by_rank.into_iter().enumerate() {
        passing_count += count;
        if passing_count >= rank {
            accepted_count = rank;
        }
    }
    (rate * accepted_count as f64 / test_count.max(1) as f64).ln()
}

/// The log-odds ratio of `a` to `b` and its z-score, under a Dirichlet prior that adds `prior`
/// reviews to each side at the pooled share (Monroe, Colaresi and Quinn 2008).
pub fn log_odds(a: Proportion, b: Proportion, prior: f64) -> (f64, f64) {
    let pooled = Proportion::new(a.successes + b.successes, a.trials + b.trials).share();
    let side = |side: Proportion| {
        let with = side.successes as f64 + prior * pooled;
        let without = (side.trials - side.successes) as f64 + prior * (1.0 - pooled);
        ((with / without).ln(), 1.0 / with + 1.0 / without)
    };
    let ((odds_a, variance_a), (odds_b, variance_b)) = (side(a), side(b));
    (odds_a - odds_b, (odds_a - odds_b) / (variance_a + variance_b).sqrt())
}

/// The count, sum and sum of squares of some numbers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sums {
    pub count: u64,
    pub sum: f64,
    pub squares: f64,
    /// The rounding errors of `sum` and `squares` in merges. Carrying them makes merging
    /// associative, so that a tree of merges gives the same bits as a sequence.
    residuals: [f64; 2],
}

impl Sums {
    #[inline(never)]
    pub fn from_slice(numbers: &[f64]) -> Self {
        let mut sums = Self::default();
        numbers.iter().for_each(|&number| sums.add(number));
        sums
    }

    /// Adds `number` unless it is NaN.
    #[inline(always)]
    pub fn add(&mut self, number: f64) {
        if !number.is_nan() {
            self.count += 1;
            self.sum += number;
            self.squares += number * number;
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.count += other.count;
        [self.sum, self.residuals[0]] =
            add_double_doubles([self.sum, self.residuals[0]], [other.sum, other.residuals[0]]);
        [self.squares, self.residuals[1]] = add_double_doubles(
            [self.squares, self.residuals[1]],
            [other.squares, other.residuals[1]],
        );
    }

    /// Merges `others` into `accumulators`, element by element.
    pub fn merge_each<const N: usize>(accumulators: &mut [Self; N], others: [Self; N]) {
        accumulators.iter_mut().zip(others).for_each(|(sums, other)| sums.merge(other));
    }

    /// The sums of the numbers that are not in `subset`.
    pub fn without(self, subset: Self) -> Self {
        Self {
            count: self.count - subset.count,
            sum: self.sum - subset.sum,
            squares: self.squares - subset.squares,
            residuals: [0.0; 2],
        }
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }

    pub fn sum_squared_deviations(self) -> f64 {
        (self.squares - self.sum * self.mean().unwrap_or(0.0)).max(0.0)
    }
}

/// Adds two numbers, each a rounded value and its residual, by Knuth's two-sum.
fn add_double_doubles([a, a_residual]: [f64; 2], [b, b_residual]: [f64; 2]) -> [f64; 2] {
    let sum = a + b;
    let b_part = sum - a;
    let residual = (a - (sum - b_part)) + (b - b_part) + a_residual + b_residual;
    let rounded = sum + residual;
    [rounded, residual - (rounded - sum)]
}

/// Welch's 95% interval for the mean of `a` minus that of `b`; `None` if either count is below 5.
pub fn welch_interval(a: Sums, b: Sums) -> Option<[f64; 2]> {
    if a.count.min(b.count) < 5 {
        return None;
    }
    let side = |sums: Sums| {
        let degrees = sums.count as f64 - 1.0;
        let variance = sums.sum_squared_deviations() / degrees / sums.count as f64;
        (variance, variance * variance / degrees)
    };
    let ((variance_a, weight_a), (variance_b, weight_b)) = (side(a), side(b));
    let (gap, variance) = (a.mean()? - b.mean()?, variance_a + variance_b);
    let degrees = (variance * variance / (weight_a + weight_b)).max(4.0);
    let margin = student_t_quantile_975(degrees) * variance.sqrt();
    Some([gap - margin, gap + margin])
}

/// The 97.5th percentile of Student's t, by its expansion around the normal one.
/// The error is 0.001 at four degrees of freedom and falls with their fifth power.
fn student_t_quantile_975(degrees: f64) -> f64 {
    const TERMS: [f64; 5] =
        [1.959_963_984_540, 2.372_271_230_299, 2.822_498_615_740, 2.555_849_679_508, 1.589_534_053];
    TERMS.iter().rev().fold(0.0, |sum, term| sum / degrees + term)
}
