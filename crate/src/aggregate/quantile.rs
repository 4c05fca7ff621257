//! Exact quantiles in bounded memory.
//!
//! Each partition gives a sorted run of its distinct numbers, and a rank is found by bisection
//! over the runs. Runs that exceed the budget are merged into one. If that is still too large, it
//! collapses into a histogram, and a further pass reads only the bin that holds the rank.

use foldhash::HashMap;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::moments::Moments;
use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::table::count_frequencies;
use crate::value::{from_sort_key, to_sort_key};

const BIN_BITS: u32 = 16;
/// A report holds several distributions at once, beside its other folds.
const FOLD_LIMIT_DIVISOR: usize = 16;

/// Returns the moments of `expr` and its quantile at each of `fractions`; NaN without numbers.
pub async fn compute_quantiles(
    scan: &Scan,
    expr: &Expr,
    fractions: &[f64],
) -> Result<(Moments, Vec<f64>)> {
    let all_keys = KeyWindow { start: 0, bits: u64::BITS };
    let distribution = compute_distribution(scan, expr, all_keys).await?;
    let mut moments = Moments::default();
    distribution.partition_moments.iter().for_each(|partition| moments.merge(partition));
    let count = moments.count as u64;
    if count == 0 {
        return Ok((moments, vec![f64::NAN; fractions.len()]));
    }
    let ranks =
        fractions.iter().flat_map(|&fraction| get_adjacent_ranks(count, fraction)).collect();
    let keys = find_keys_at_ranks(scan, expr, distribution, ranks).await?;
    let get_quantile =
        |&fraction: &f64| interpolate_quantile(count, fraction, |rank| from_sort_key(keys[&rank]));
    Ok((moments, fractions.iter().map(get_quantile).collect()))
}

/// The quantile at `fraction` of `count` numbers, given the number at each rank.
pub fn interpolate_quantile(count: u64, fraction: f64, get_at_rank: impl FnMut(u64) -> f64) -> f64 {
    let [below, above] = get_adjacent_ranks(count, fraction).map(get_at_rank);
    let weight = ((count - 1) as f64 * fraction).fract();
    // The second form is less precise, but cannot overflow.
    Some(below + (above - below) * weight)
        .filter(|quantile| quantile.is_finite())
        .unwrap_or(below * (1.0 - weight) + above * weight)
}

fn get_adjacent_ranks(count: u64, fraction: f64) -> [u64; 2] {
    let position = (count - 1) as f64 * fraction;
    [position.floor() as u64, position.ceil() as u64]
}

/// The sort key at each of `ranks`, which count from the smallest number.
async fn find_keys_at_ranks(
    scan: &Scan,
    expr: &Expr,
    distribution: Distribution,
    ranks: Vec<u64>,
) -> Result<HashMap<u64, u64>> {
    let (mut keys, mut unresolved) = (HashMap::default(), vec![(distribution, ranks)]);
    while !unresolved.is_empty() {
        let mut narrowed = Vec::<(KeyWindow, Vec<u64>)>::new();
        for (distribution, ranks) in unresolved {
            for rank in ranks {
                let window = distribution.locate_rank(rank);
                if window.bits == 0 {
                    keys.insert(rank, window.start);
                } else if let Some((_, ranks)) = narrowed.iter_mut().find(|(w, _)| *w == window) {
                    ranks.push(rank);
                } else {
                    narrowed.push((window, vec![rank]));
                }
            }
        }
        let passes = narrowed.iter().map(|(window, _)| compute_distribution(scan, expr, *window));
        let distributions = try_join_all(passes).await?.into_iter();
        unresolved = distributions.zip(narrowed.into_iter().map(|(_, ranks)| ranks)).collect();
    }
    Ok(keys)
}

async fn compute_distribution(scan: &Scan, expr: &Expr, window: KeyWindow) -> Result<Distribution> {
    let histogram_bytes = size_of::<u64>() << BIN_BITS;
    let max_bytes =
        (scan.context().memory_pool.fold_limit() / FOLD_LIMIT_DIVISOR).max(histogram_bytes);
    scan.fold(DistributionFold { expr: expr.clone(), window, max_bytes }).await
}

/// The `2^bits` sort keys from `start` on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct KeyWindow {
    start: u64,
    bits: u32,
}

impl KeyWindow {
    fn last_key(self) -> u64 {
        self.start + (u64::MAX >> (u64::BITS - self.bits))
    }
}

/// Distinct sort keys in ascending order, each with the count of numbers up to and including it.
type SortedRun = Vec<(u64, u64)>;

/// Builds a run from keys in ascending order, each with its frequency. Keys may repeat.
fn build_run(frequencies: impl ExactSizeIterator<Item = (u64, u64)>) -> SortedRun {
    let (mut run, mut total) = (SortedRun::with_capacity(frequencies.len()), 0);
    for (key, count) in frequencies {
        total += count;
        run.pop_if(|(previous_key, _)| *previous_key == key);
        run.push((key, total));
    }
    run.shrink_to_fit();
    run
}

/// The inverse of [`build_run`].
fn into_frequencies(run: SortedRun) -> impl Iterator<Item = (u64, u64)> {
    run.into_iter()
        .scan(0, |previous, (key, total)| Some((key, total - std::mem::replace(previous, total))))
}

/// The numbers of `expr` that lie in `window`.
#[derive(Serialize, Deserialize)]
pub struct DistributionFold {
    expr: Expr,
    window: KeyWindow,
    max_bytes: usize,
}

/// The numbers in a window, as either `runs` or `bins`.
#[derive(Default, Serialize, Deserialize)]
pub struct Distribution {
    window: KeyWindow,
    /// Of all numbers. They merge only at the end, since floating-point addition is not associative.
    partition_moments: Vec<Moments>,
    count_below_window: u64,
    runs: Vec<SortedRun>,
    run_bytes: usize,
    bins: Vec<u64>,
}

register_remote_fold!(DistributionFold);

impl Fold for DistributionFold {
    type Partial = Distribution;
    type Output = Distribution;

    fn identity(&self) -> Distribution {
        Distribution { window: self.window, ..Distribution::default() }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Distribution> {
        let all = count_frequencies(&view.numbers(&self.expr)?);
        let start = all.partition_point(|&(number, _)| to_sort_key(number) < self.window.start);
        let end = all.partition_point(|&(number, _)| to_sort_key(number) <= self.window.last_key());
        let run =
            build_run(all[start..end].iter().map(|&(x, count)| (to_sort_key(x), count.into())));
        Ok(Distribution {
            partition_moments: vec![Moments::from_frequencies(all.iter().copied())],
            count_below_window: all[..start].iter().map(|&(_, count)| u64::from(count)).sum(),
            run_bytes: size_of_val(&run[..]),
            runs: vec![run],
            ..self.identity()
        })
    }

    fn merge(&self, accumulator: &mut Distribution, other: Distribution) {
        accumulator.partition_moments.extend(other.partition_moments);
        accumulator.count_below_window += other.count_below_window;
        accumulator.runs.extend(other.runs);
        accumulator.run_bytes += other.run_bytes;
        accumulator.bins.resize(accumulator.bins.len().max(other.bins.len()), 0);
        accumulator.bins.iter_mut().zip(other.bins).for_each(|(count, other)| *count += other);
        let is_too_large = accumulator.run_bytes > self.max_bytes && {
            accumulator.merge_runs();
            // Merging again before half the budget has been added would take quadratic time.
            accumulator.run_bytes > self.max_bytes / 2
        };
        if is_too_large || !accumulator.bins.is_empty() {
            accumulator.collapse_runs();
        }
    }

    fn finish(&self, distribution: Distribution) -> Result<Distribution> {
        Ok(distribution)
    }

    fn count_reserved_bytes(&self, distribution: &Distribution) -> usize {
        distribution.run_bytes
    }
}

impl Distribution {
    fn merge_runs(&mut self) {
        let mut frequencies: Vec<_> = self.runs.drain(..).flat_map(into_frequencies).collect();
        frequencies.sort_unstable();
        let run = build_run(frequencies.into_iter());
        self.run_bytes = size_of_val(&run[..]);
        self.runs.push(run);
    }

    /// Moves the runs into the histogram.
    fn collapse_runs(&mut self) {
        self.bins.resize(1 << BIN_BITS, 0);
        for (key, count) in self.runs.drain(..).flat_map(into_frequencies) {
            self.bins[((key - self.window.start) >> (self.window.bits - BIN_BITS)) as usize] +=
                count;
        }
        self.run_bytes = 0;
    }

    /// The narrowest window that is known to hold `rank`.
    fn locate_rank(&self, rank: u64) -> KeyWindow {
        let (rank, mut cumulative_count) = (rank - self.count_below_window, 0);
        let exceeds_rank = |count: &u64| {
            cumulative_count += count;
            cumulative_count > rank
        };
        if let Some(bin) = self.bins.iter().position(exceeds_rank) {
            let bits = self.window.bits - BIN_BITS;
            return KeyWindow { start: self.window.start + ((bin as u64) << bits), bits };
        }
        let (mut low, mut high) = (self.window.start, self.window.last_key());
        while low < high {
            match self.split_at_key(low.midpoint(high)) {
                (count, predecessor, _) if count > rank => high = predecessor,
                (_, _, successor) => low = successor,
            }
        }
        KeyWindow { start: low, bits: 0 }
    }

    /// The count of numbers up to `key`, the greatest of those, and the smallest of the others.
    fn split_at_key(&self, key: u64) -> (u64, u64, u64) {
        let (mut count, mut predecessor, mut successor) = (0, 0, u64::MAX);
        for run in &self.runs {
            let (below, above) = run.split_at(run.partition_point(|&(other, _)| other <= key));
            if let Some(&(last_key, total)) = below.last() {
                (count, predecessor) = (count + total, predecessor.max(last_key));
            }
            successor = above.first().map_or(successor, |&(next_key, _)| successor.min(next_key));
        }
        (count, predecessor, successor)
    }
}
