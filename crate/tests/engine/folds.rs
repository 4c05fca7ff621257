//! Folds whose state exceeds the budget take more passes, and stay exact.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use starfold::aggregate::{self, Foldby, Method, Reducer};
use starfold::expr::Expr;
use starfold::output::Series;

use crate::host::{Host, Setup};

/// Enough for keys, quantiles and one group's lists each to exceed their minimum memory.
const ROWS: u64 = 90_000;

struct Row {
    user: u64,
    /// Nearly all rows are in group 0.
    group: u64,
    /// All distinct, and so close together that one bin of the first histogram holds most.
    x: f64,
}

fn generate_rows() -> Vec<Row> {
    let row = |n: u64| Row {
        user: n * n % 60_013,
        group: u64::from(n % 10 == 3),
        x: if n % 100 == 1 { -(n as f64) } else { 1.0 + (n * 7919 % ROWS) as f64 * 1e-9 },
    };
    (0..ROWS).map(row).collect()
}

/// Runs `check` with ample memory and with none, the latter with serialized partials too.
fn check_with_each_budget(check: impl Fn(&Host, &[Row])) {
    let rows = generate_rows();
    let lines = rows.iter().map(|Row { user, group, x }| format!("{user},{group},{x}\n"));
    let csv = lines.fold("user,group,x\n".to_string(), |csv, line| csv + &line);
    for (budget, serializes_folds) in [(1 << 30, false), (0, false), (0, true)] {
        let setup = Setup { threads: 2, budget, ..Setup::default() };
        let host = Host::new(&[("a", csv.as_bytes())], json!({ "blocksize": 100_000 }), setup);
        check(&if serializes_folds { host.with_serialized_folds() } else { host }, &rows);
    }
}

fn compute_quantile(numbers: impl Iterator<Item = f64>, fraction: f64) -> f64 {
    let mut sorted: Vec<f64> = numbers.collect();
    sorted.sort_by(f64::total_cmp);
    let position = (sorted.len() - 1) as f64 * fraction;
    let (below, above) = (sorted[position as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// The keys, and a column of numbers for each reducer.
fn foldby(host: &Host, key: &str, reducers: Vec<Reducer>) -> (Json, Vec<Vec<f64>>) {
    let query = Foldby { key: Expr::field(key), reducers, top: None };
    let groups = host.scan(async |scan| aggregate::foldby(&scan, query).await).unwrap();
    let numbers = |series: &Series| match series {
        Series::Numbers(bytes) => {
            bytes.as_chunks().0.iter().map(|b| f64::from_le_bytes(*b)).collect()
        }
        _ => panic!("these reducers give numbers"),
    };
    (
        serde_json::from_slice(&groups.keys.bytes).unwrap(),
        groups.columns.iter().map(numbers).collect(),
    )
}

#[test]
fn quantiles_of_distinct_floats_are_exact() {
    check_with_each_budget(|host, rows| {
        let summary = host.run_query(json!({ "describe": { "get": ["record", "x"] } })).unwrap();
        for (name, fraction) in [("min", 0.0), ("25%", 0.25), ("50%", 0.5), ("max", 1.0)] {
            assert_eq!(
                summary[name],
                compute_quantile(rows.iter().map(|row| row.x), fraction),
                "{name}"
            );
        }
    });
}

#[test]
fn keys_that_differ_in_one_byte_or_in_length_stay_apart() {
    let variants = |length: usize| {
        let marked = move |at| (0..length).map(|n| if n == at { 'a' } else { '\0' }).collect();
        (0..=length).map(marked)
    };
    let keys: BTreeSet<String> = (0..20).flat_map(variants).collect();
    let lines: Vec<_> =
        keys.iter().chain(&keys).map(|key| json!({ "key": key }).to_string()).collect();
    let count = Reducer::new(Method::Count, Expr::field("key"));
    let (actual, columns) = foldby(&Host::from_file(lines.join("\n")), "key", vec![count]);
    assert_eq!((actual, &columns[0]), (json!(keys), &vec![2.0; keys.len()]));
}

#[test]
fn foldby_is_exact_when_keys_exceed_the_budget() {
    check_with_each_budget(|host, rows| {
        let mut sums = BTreeMap::<u64, f64>::new();
        rows.iter().for_each(|row| *sums.entry(row.user).or_default() += row.group as f64);
        let (keys, columns) =
            foldby(host, "user", vec![Reducer::new(Method::Sum, Expr::field("group"))]);
        assert!(keys == json!(sums.keys().collect::<Vec<_>>()));
        assert!(columns[0].iter().eq(sums.values()));
    });
}

#[test]
fn foldby_is_exact_when_one_group_exceeds_the_budget() {
    check_with_each_budget(|host, rows| {
        let tercile =
            Reducer { parameter: 1.0 / 3.0, ..Reducer::new(Method::Quantile, Expr::field("x")) };
        let users = Reducer::new(Method::CountDistinct, Expr::field("user"));
        let (_, columns) = foldby(host, "group", vec![tercile, users]);
        for group in [0, 1] {
            let members = || rows.iter().filter(|row| row.group == group as u64);
            let users: BTreeSet<_> = members().map(|row| row.user).collect();
            assert_eq!(columns[0][group], compute_quantile(members().map(|row| row.x), 1.0 / 3.0));
            assert_eq!(columns[1][group], users.len() as f64);
        }
    });
}

#[test]
fn distinct_keeps_each_first_record() {
    check_with_each_budget(|host, rows| {
        let mut seen = BTreeSet::new();
        let masks = host
            .scan(async |scan| aggregate::select_distinct(&scan, Expr::field("user"), None).await);
        let firsts = rows.iter().map(|row| seen.insert(row.user));
        assert!(masks.unwrap()[0].iter().flatten().copied().eq(firsts));
    });
}

#[test]
fn big_integers_and_floats_compare_exactly() {
    use std::cmp::Ordering::{Equal, Greater, Less};
    use std::hash::{BuildHasher, RandomState};

    use starfold::aggregate::hash_value;
    use starfold::value::Value;

    let (hasher, huge) = (RandomState::new(), format!("1{}", "0".repeat(400)));
    // The orders are those of Python's integers and floats.
    for (digits, float, order) in [
        ("10000000000000000", 1e16, Equal),
        ("9999999999999999", 1e16, Less),
        ("10000000000000001", 1e16, Greater),
        ("-10000000000000000", -1e16, Equal),
        ("-10000000000000001", -1e16, Less),
        ("100000000000000000000000", 1e23, Greater),
        ("99999999999999991611392", 1e23, Equal),
        (&huge, f64::MAX, Greater),
        (&huge, f64::INFINITY, Less),
    ] {
        let (big, float) = (Value::from_json(digits), Value::Number(float));
        assert_eq!((big.cmp(&float), float.cmp(&big)), (order, order.reverse()), "{digits}");
        assert_eq!(hasher.hash_one(&big) == hasher.hash_one(&float), order == Equal, "{digits}");
        assert_eq!(hash_value(&big) == hash_value(&float), order == Equal, "{digits}");
    }
}
