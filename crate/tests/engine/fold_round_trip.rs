//! Serializing a fold's partials, merging them in a tree and finishing equals one plain pass.

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use starfold::aggregate::build_join_table;
use starfold::execution::Scan;

use crate::host::{Host, Setup, seeded};

fn field(name: &str) -> Json {
    json!({ "get": ["record", name] })
}

/// At least one query for each fold that is not an analysis.
fn list_queries() -> Vec<Json> {
    let methods = "count sum mean var std min max first quantile countDistinct".split(' ');
    let reducers: Vec<_> = methods
        .map(|method| json!({ "method": method, "of": field("x"), "parameter": 0.5 }))
        .collect();
    let top = json!({ "k": 2, "reducer": 1, "negated": true });
    let mut queries = vec![
        json!({ "count": null }),
        json!({ "schema": null }),
        json!({ "source": null }),
        json!({ "describe": field("x") }),
        json!({ "matrix": [field("x"), field("y")] }),
        json!({ "topk": { "k": 3, "key": field("key") } }),
        json!({ "reduce": { "method": "max", "of": field("key"), "parameter": 0 } }),
        json!({ "foldby": { "key": field("key"), "reducers": reducers, "top": null } }),
        json!({ "foldby": { "key": field("key"), "reducers": reducers, "top": top } }),
    ];
    queries.push(json!({ "groupby": field("key") }));
    for (descending, limit) in [(false, None), (true, Some(4))] {
        queries.push(json!({ "sort": {
            "key": field("key"), "descending": descending, "after": null, "limit": limit, "jsonLines": false,
        } }));
    }
    let csv = json!({ "columns": [["key", field("key")]], "delimiter": 44, "guardFormulas": true });
    let columns = json!({ "names": null, "utf8": true });
    for notation in [json!("list"), json!({ "csv": csv }), json!({ "columns": columns })] {
        let from = json!({ "branch": 0, "partition": 0 });
        queries.push(
            json!({ "page": { "from": from, "skip": 15, "limit": 3, "notation": notation } }),
        );
    }
    queries.extend(reducers.into_iter().map(|reducer| json!({ "reduce": reducer })));
    queries
}

fn arbitrary_record() -> impl Strategy<Value = String> {
    let keys = ["null", "true", "1", "2.5", "12345678901234567890", "\"a\"", "[1]", r#"{"a":1}"#];
    (prop::sample::select(keys.to_vec()), -1e6..1e6_f64, prop::option::of(0..9_u8))
        .prop_map(|(key, x, y)| format!("{{\"key\":{key},\"x\":{x},\"y\":{}}}\n", json!(y)))
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn serialized_partials_give_the_result_of_one_pass(
        records in prop::collection::vec(arbitrary_record(), 20..120),
        blocksize in 100..1000_usize,
        threads in prop::sample::select(vec![1, 2, 16]),
    ) {
        let lines = records.concat();
        let open = |setup| Host::new(&[("a", lines.as_bytes())], json!({ "blocksize": blocksize }), setup);
        let plain = open(Setup::default());
        let serialized = open(Setup { threads, ..Setup::default() }).with_serialized_folds();
        for query in list_queries() {
            prop_assert_eq!(serialized.run_query(query.clone())?, plain.run_query(query.clone())?, "{}", query);
        }
        let read_join_table = async |scan: Scan| {
            let join = json!({ "key": "record", "tableKey": field("key"), "tableRecord": "record", "how": "inner" });
            Ok(build_join_table(&scan, serde_json::from_value(join).unwrap()).await?.records)
        };
        prop_assert_eq!(serialized.scan(read_join_table)?, plain.scan(read_join_table)?);
    }
}
