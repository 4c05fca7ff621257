//! The dataset schema as a value: it is refined by mergeable statistics, and can be transferred.

use proptest::prelude::*;
use serde_json::json;
use starfold::datasource::DatasetSchema;
use starfold::query::{StatisticsFold, refine};

use crate::host::{Host, Setup, seeded};

fn get_schema(host: &Host) -> DatasetSchema {
    host.scan(async |scan| scan.context().datasets.with_dataset(0, |d| d.schema().clone())).unwrap()
}

fn arbitrary_record() -> impl Strategy<Value = String> {
    let ratings = vec!["0", "2", "4.5", "7", "99", r#""4""#, r#""3/5""#, r#""Good""#, "null"];
    let dates = vec!["01/02/2024", "13/02/2024", "02/13/2024", "24.01.05", "31.01.24", "soon"];
    let names = vec!["rating", "stars"];
    let [name, rating, date] = [names, ratings, dates].map(prop::sample::select);
    (name, rating, date, prop::bool::weighted(0.1)).prop_map(|(name, rating, date, is_broken)| {
        let end = if is_broken { ",oops" } else { "}" };
        format!("{{\"{name}\":{rating},\"date\":\"{date}\",\"text\":\"Fine\"{end}\n")
    })
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn serialized_statistics_and_diagnostics_equal_those_of_one_partition(
        files in prop::collection::vec(prop::collection::vec(arbitrary_record(), 5..150), 1..4),
        blocksize in 50..1000_usize,
        threads in prop::sample::select(vec![1, 2, 16]),
    ) {
        let files: Vec<_> = files.iter().map(|records| records.concat()).collect();
        let files: Vec<_> = ["a", "b", "c"].into_iter().zip(files.iter().map(String::as_bytes)).collect();
        let whole = Host::new(&files, json!({}), Setup::default());
        let setup = Setup { threads, ..Setup::default() };
        let split = Host::new(&files, json!({ "blocksize": blocksize }), setup).with_serialized_folds();
        let compute_statistics = |host: &Host| host.scan(async |scan| scan.fold(StatisticsFold).await);
        prop_assert_eq!(compute_statistics(&split)?, compute_statistics(&whole)?);
        prop_assert_eq!(split.get_source_report(), whole.get_source_report());
        prop_assert_eq!(get_schema(&split), get_schema(&whole));
    }
}

#[test]
fn a_serialized_schema_makes_another_engine_read_a_split_as_the_whole_file() {
    let low = format!("{{\"rating\":4,\"text\":\"{}\"}}\n", "word ".repeat(60)).repeat(1000);
    let driver = Host::from_file(low.clone() + &"{\"rating\":9,\"text\":\"Good\"}\n".repeat(1000));
    let statistics = driver.scan(async |scan| scan.fold(StatisticsFold).await).unwrap();
    let inferred = get_schema(&driver);
    let refined = refine(&inferred, &statistics).unwrap();
    let describe =
        |schema: &DatasetSchema| (schema.find_common_scale().unwrap().max, schema.is_verified);
    assert_eq!([describe(&inferred), describe(&refined)], [(5.0, false), (10.0, true)]);
    assert_eq!(get_schema(&driver), inferred);

    let (worker, json) = (Host::from_file(low), serde_json::to_string(&refined).unwrap());
    let schema: DatasetSchema = serde_json::from_str(&json).unwrap();
    assert_eq!(schema, refined);
    worker
        .scan(async |scan| scan.context().datasets.with_dataset(0, |d| d.set_schema(schema)))
        .unwrap();
    let query = json!({ "describe": { "role": "sentiment" } });
    assert_eq!(worker.run_query(query).unwrap()["mean"], -1.0);
}
