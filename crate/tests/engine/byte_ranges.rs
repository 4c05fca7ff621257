//! A partition can be parsed from the serialized schema, the index and its own bytes.

use serde_json::json;
use starfold::datasource::{Dataset, DatasetIndex, DatasetSchema};

use crate::host::{Host, Setup};

fn open(file: &[u8]) -> Host {
    Host::new(&[("file", file)], json!({ "blocksize": 100 }), Setup::default())
}

/// The records of each partition, and the index and schema as JSON.
fn read_partitions(file: &[u8]) -> (Vec<Vec<String>>, String) {
    let host = open(file);
    host.lines().unwrap();
    let export =
        |dataset: &mut Dataset| serde_json::to_string(&(dataset.index(), dataset.schema()));
    let state = host.scan(async move |scan| scan.context().datasets.with_dataset(0, export));
    let state = state.unwrap().unwrap();
    let (index, _): (DatasetIndex, DatasetSchema) = serde_json::from_str(&state).unwrap();
    ((0..index.partitions.len()).map(|index| read_partition(&host, index)).collect(), state)
}

fn read_partition(host: &Host, index: usize) -> Vec<String> {
    let records = host.scan(async move |scan| {
        let partition = scan.context().read_partition(0, index).await?.unwrap();
        let table = partition.table();
        Ok((0..table.len() as u32).map(|row| table.record(row).to_string()).collect())
    });
    records.unwrap()
}

/// Each partition gives the same records in a new engine, with all earlier bytes overwritten.
#[track_caller]
fn assert_ranges_are_independent(file: &[u8], expected_record_count: usize) {
    let (partitions, state) = read_partitions(file);
    assert!(partitions.len() > 5);
    assert_eq!(partitions.concat().len(), expected_record_count);
    let mut end = 0;
    for (partition_index, expected) in partitions.iter().enumerate() {
        let (index, schema): (DatasetIndex, DatasetSchema) = serde_json::from_str(&state).unwrap();
        let bytes = index.partitions[partition_index].bytes.clone().unwrap();
        assert_eq!(bytes.start, std::mem::replace(&mut end, bytes.end));
        let mut masked = file.to_vec();
        masked[..bytes.start as usize].fill(b'"');
        let worker = open(&masked);
        let restore = move |dataset: &mut Dataset| dataset.restore(index, schema);
        worker.scan(async move |scan| scan.context().datasets.with_dataset(0, restore)).unwrap();
        assert_eq!(&read_partition(&worker, partition_index), expected);
    }
    assert_eq!(end, file.len() as u64);
}

fn repeat_rows(format_row: fn(usize) -> String) -> String {
    (0..30).map(format_row).collect()
}

#[test]
fn csv_ranges_are_independent_in_each_encoding() {
    let rows = repeat_rows(|index| format!("5,\"Très bon\n{index},\"\"café\"\"\"\n"));
    let swapped = repeat_rows(|index| format!("Thé {index},1\n"));
    let csv = format!("Title\nrating,text\n{rows}text,rating\n{swapped}");
    let latin1: Vec<u8> = csv.chars().map(|character| character as u8).collect();
    let marked = format!("\u{feff}{}", csv.replace("Thé", "😀"));
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [csv.as_bytes(), marked.as_bytes(), &latin1, &utf16] {
        assert_ranges_are_independent(file, 60);
    }
}

#[test]
fn json_ranges_are_independent_in_any_list_of_a_wrapper() {
    let list = repeat_rows(|index| format!(r#"{{"rating":5,"text":"Tea {index}"}},"#));
    let list = list.trim_end_matches(',');
    let json = format!(r#"{{"ios":{{"reviews":[{list}]}},"web":{{"eu":{{"items":[{list}]}}}}}}"#);
    assert_ranges_are_independent(json.as_bytes(), 60);
    assert_ranges_are_independent(json.replace('"', "'").as_bytes(), 60);
}

#[test]
fn key_value_ranges_are_independent() {
    let blocks = repeat_rows(|index| format!("review/score: 5\nreview/text: Tea\n{index}\n\n"));
    assert_ranges_are_independent(blocks.as_bytes(), 30);
}
