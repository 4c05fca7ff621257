//! The tests and intervals against SciPy's, as `tests/fixtures/analysis/record.py` recorded them.

use serde::de::DeserializeOwned;
use starfold::analysis::statistics::{
    Proportion, Sums, benjamini_hochberg_threshold, fisher_ln_p, welch_interval,
};

fn recorded<T: DeserializeOwned>(name: &str) -> Vec<T> {
    let json = include_str!("../../../tests/fixtures/analysis/statistics.json");
    let mut cases: serde_json::Value = serde_json::from_str(json).unwrap();
    serde_json::from_value(cases[name].take()).unwrap()
}

#[test]
fn fishers_test_holds_from_empty_tables_to_p_values_below_any_float() {
    for (a, a_of, b, b_of, expected) in recorded::<(u64, u64, u64, u64, f64)>("fisher") {
        let (a, b) = (Proportion::new(a, a_of), Proportion::new(b, b_of));
        for ln_p in [fisher_ln_p(a, b), fisher_ln_p(b, a)] {
            assert!((ln_p - expected).abs() < 1e-7, "{a:?} {b:?}: {ln_p} is not {expected}");
        }
    }
}

#[test]
fn welchs_interval_holds_down_to_five_ratings() {
    let sums = |ratings: &[f64]| {
        let mut sums = Sums::default();
        ratings.iter().for_each(|&rating| sums.add(rating));
        sums
    };
    for (a, b, expected) in recorded::<(Vec<f64>, Vec<f64>, [f64; 2])>("welch") {
        let interval = welch_interval(sums(&a), sums(&b)).unwrap();
        let error = (interval[0] - expected[0]).abs().max((interval[1] - expected[1]).abs());
        assert!(error < 1e-3, "{interval:?} is not {expected:?}");
        assert_eq!(welch_interval(sums(&a[..4]), sums(&b)), None);
    }
}

#[test]
fn benjamini_hochberg_needs_only_the_small_p_values() {
    for (ps, expected) in recorded::<(Vec<f64>, usize)>("discoveries") {
        let small: Vec<f64> = ps.iter().filter(|&&p| p <= 0.05).map(|p| p.ln()).collect();
        let threshold = benjamini_hochberg_threshold(&small, ps.len(), 0.05);
        assert_eq!(ps.iter().filter(|p| p.ln() <= threshold).count(), expected, "{ps:?}");
    }
}
