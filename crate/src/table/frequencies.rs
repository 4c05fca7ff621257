//! How often each number of a column occurs.

use std::iter::from_fn;

use crate::value::{from_sort_key, to_sort_key};

/// Integers below this, which are the common case, are counted in an array.
const MAX_DENSE_VALUE: usize = 4096;

/// The distinct numbers in ascending order, each with its count. NaN is left out.
pub fn count_frequencies(numbers: &[f64]) -> Vec<(f64, u32)> {
    let dense_count = numbers.len().min(MAX_DENSE_VALUE);
    let (mut counts, mut others) = (vec![0; dense_count + 1], vec![0; numbers.len()]);
    let sparse_count = count_dense(numbers, &mut counts, &mut others);
    let others = &mut others[..sparse_count];
    others.iter_mut().for_each(|bits| *bits = to_sort_key(f64::from_bits(*bits)));
    others.sort_unstable();

    let integer = (0_u32..).map(f64::from).zip(counts).take(dense_count);
    let (mut integer, mut frequencies) =
        (integer.filter(|(_, count)| *count > 0).peekable(), Vec::new());
    for run in others.chunk_by(u64::eq) {
        let number = from_sort_key(run[0]);
        frequencies.extend(from_fn(|| integer.next_if(|(integer, _)| *integer < number)));
        frequencies.push((number, run.len() as u32));
    }
    frequencies.extend(integer);
    frequencies
}

/// Counts each number that is an index of `counts`, whose last slot takes all others. Writes the
/// bits of those, except NaN, to `others` and returns their count. The loop has no branch.
#[inline(never)]
fn count_dense(numbers: &[f64], counts: &mut [u32], others: &mut [u64]) -> usize {
    // Adding this rounds to an integer and leaves that in the low bits, far faster than a cast.
    const SHIFT: f64 = (1_u64 << 52) as f64;
    let (overflow_index, mut length) = (counts.len() as u64 - 1, 0);
    for &number in numbers {
        let integer = (number + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits());
        let fraction_mask = u64::from(number + SHIFT - SHIFT != number).wrapping_neg();
        let index = (integer | fraction_mask).min(overflow_index);
        counts[index as usize] += 1;
        others[length] = number.to_bits();
        length += usize::from((index == overflow_index) & !number.is_nan());
    }
    length
}

#[cfg(test)]
#[test]
fn frequencies_agree_with_sorting() {
    let large = 2_f64.powi(52);
    let edge_cases =
        [f64::NAN, -0.0, -1.0, 0.5, 1e-320, 4095.0, 4096.0, large, -large, f64::INFINITY];
    for length in [0, 1, 7, 100, 9000] {
        let generate = |index: usize| {
            if index % 3 == 1 { edge_cases[index / 3 % 10] } else { (index * index % 5000) as f64 }
        };
        let numbers: Vec<_> = (0..length).map(generate).collect();
        let mut sorted: Vec<_> = numbers.iter().copied().filter(|x| !x.is_nan()).collect();
        sorted.sort_by(f64::total_cmp);
        let runs = sorted.chunk_by(f64::eq).map(|run| (run[0], run.len() as u32));
        assert_eq!(count_frequencies(&numbers), runs.collect::<Vec<_>>());
    }
}
