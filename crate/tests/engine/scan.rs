//! Passes: sharing, reading again, and telling a misspelt field from a rare one.

use proptest::prelude::*;
use serde_json::json;
use starfold::aggregate::count_records;
use starfold::common::error::Code;
use starfold::execution::yield_now;

use crate::host::{Host, Setup, seeded};

fn generate_lines(range: std::ops::Range<usize>) -> String {
    range.map(|n| format!("{{\"n\":{n},\"pad\":\"{}\"}}\n", "é".repeat(n % 40))).collect()
}

fn filter_less_than(field: &str, limit: u32) -> serde_json::Value {
    let arguments = json!([{ "get": ["record", field] }, { "literal": limit.to_string() }]);
    json!([{ "filter": { "call": [{ "name": "lt", "options": [] }, arguments] } }])
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn records_keep_their_order_however_they_are_read(
        threads in 1..3_usize,
        budget in prop_oneof![Just(0), Just(200_000), Just(1 << 30)],
        chunk_bytes in 100..400_000_usize,
        blocksize in 500..100_000_usize,
    ) {
        let (first, second) = (generate_lines(0..6000), generate_lines(6000..7000));
        let files = [("a", first.as_bytes()), ("empty", &[][..]), ("b", second.as_bytes())];
        let setup = Setup { threads, budget, chunk_bytes };
        let host = Host::new(&files, json!({ "blocksize": blocksize }), setup);
        for _pass in 0..2 {
            let numbers = host.records()?.into_iter().map(|record| record["n"].as_u64().unwrap());
            prop_assert!(numbers.eq(0..7000));
        }
    }
}

#[test]
fn a_field_of_only_the_last_record_is_not_unknown() {
    let lines = generate_lines(0..500) + "{\"rare\":1}\n";
    let host = Host::new(&[("a", lines.as_bytes())], json!({ "blocksize": 300 }), Setup::default());
    assert_eq!(
        host.run_query_after(filter_less_than("rare", 2), json!({ "count": null })),
        Ok(json!(1))
    );
}

#[test]
fn a_misspelt_field_names_the_nearest_every_time() {
    let host = Host::from_file("Score,Text\n5,good\n");
    assert_eq!(host.run_query(json!({ "count": null })), Ok(json!(1)));
    for _ in 0..2 {
        let error = host
            .run_query_after(filter_less_than("Scroe", 3), json!({ "count": null }))
            .unwrap_err();
        assert_eq!(error.code, Code::UnknownField);
        assert!(error.message.ends_with("Did you mean \"Score\"?"), "{error}");
    }
}

#[test]
fn concurrent_folds_share_a_pass_whenever_they_register() {
    let lines = generate_lines(0..2000);
    let setup = Setup { budget: 0, ..Setup::default() };
    let host = Host::new(&[("a", lines.as_bytes())], json!({ "blocksize": 1000 }), setup);
    let counts = host.scan(async |scan| {
        let delayed = async {
            for _ in 0..5 {
                yield_now().await;
            }
            count_records(&scan).await
        };
        futures_util::try_join!(count_records(&scan), delayed)
    });
    assert_eq!((counts, host.read_count.get()), (Ok((2000, 2000)), 1));
}
