//! The source report: every record is kept or counted, and every problem has its line.

use serde_json::{Value as Json, json};
use starfold::common::error::Code;
use starfold::common::limits;

use crate::host::{Host, Setup};

/// Records, rejected, partial, and each problem's code and line; the same in any partition size.
fn summarize_source(file: impl AsRef<[u8]>) -> Json {
    crate::oracles::partitions_change_nothing(file.as_ref(), 1);
    let report = Host::from_file(file).get_source_report();
    let problems = report["problems"].as_array().unwrap().iter();
    let problems: Vec<_> =
        problems.map(|problem| json!([problem["code"], problem["line"]])).collect();
    json!([report["records"], report["rejected"], report["partial"], problems])
}

#[test]
fn a_bad_record_is_counted_and_the_rest_load() {
    let good = r#"{"rating": 5, "text": "a\nb"}"#;
    let bad = json!([2, 1, false, [["bad-record", 2]]]);
    assert_eq!(summarize_source(format!("{good}\n{{\"rating\": \n{good}\n")), bad);
    assert_eq!(
        summarize_source(format!("[{good},\n{{\"rating\": 5, \"text\": \"a\",\n{good}]")),
        bad
    );
    assert_eq!(
        summarize_source(format!("{{\"reviews\":\n[{good},{{\"rating\":oops}},{good}]}}")),
        bad
    );
    assert_eq!(summarize_source("{'a': 1}\n{'a': open(\n{'a': 3}\n"), bad);
    assert_eq!(
        summarize_source(format!("ext\": \"end\"}}\n{good}\n{good}\n")),
        json!([2, 1, false, [["bad-record", 1]]])
    );
}

#[test]
fn a_broken_first_key_costs_one_record_of_a_minified_array() {
    for broken in [r#"{a":2}"#, r#"{"a:2}"#] {
        let file = format!(r#"[{{"a":1}},{broken},{{"a":3}},{{"a":4}}]"#);
        assert_eq!(summarize_source(file), json!([3, 1, false, [["bad-record", 1]]]));
    }
}

#[test]
fn ragged_rows_are_kept_and_non_data_rows_are_rejected() {
    let file = "Title\nrating,text,n\n5,\"a\nb\",1\n4\n3,c,1,extra\nrating,text,n\nTotal,,2\n";
    let problems =
        json!([["not-a-record", 7], ["not-a-record", 8], ["ragged-row", 5], ["ragged-row", 6]]);
    assert_eq!(summarize_source(file), json!([3, 2, false, problems]));
    assert_eq!(
        summarize_source("rating,text\r5,a\r4\r"),
        json!([2, 0, false, [["ragged-row", 3]]])
    );
}

#[test]
fn an_unclosed_quote_consumes_no_later_record() {
    for rest in ["4,fine\n3,ok\n", "4,fine\n3,\"ok, then\"\n", "4,fine\n3,ok"] {
        assert_eq!(
            summarize_source(format!("rating,text\n5,\"never closed\n{rest}")),
            json!([3, 0, false, [["stray-quote", 2]]])
        );
    }
}

#[test]
fn a_truncated_file_is_partial() {
    let truncated =
        |records, rejected, line| json!([records, rejected, true, [["truncated", line]]]);
    assert_eq!(summarize_source("{\"a\":1}\n{\"a\":\"tex"), truncated(1, 1, 2));
    assert_eq!(summarize_source("[{\"a\":1},\n{\"a\":"), truncated(1, 1, 2));
    assert_eq!(summarize_source("{\"reviews\":[{\"a\":1},\n{\"a\":2}"), truncated(2, 0, 2));
    assert_eq!(
        summarize_source("rating,text\n5,a\n4,\"First part.\n\nSecond, and"),
        truncated(1, 1, 3)
    );
    assert_eq!(summarize_source("[{'a': 1},\n {'a': datetime.da"), truncated(1, 1, 2));
    assert_eq!(summarize_source("{'a': 1}\n{'a': 2}\n{'a': datetime.date(20"), truncated(2, 1, 3));
    assert_eq!(summarize_source("rating,text\n5,a\n4"), truncated(2, 0, 3));
    assert_eq!(summarize_source("a/x: 1\na/y: 2\n\na/x: 3"), truncated(2, 0, 4));
    let problem = &Host::from_file("[{\"a\":1},{").get_source_report()["problems"][0];
    assert_eq!(problem["message"], "file ends in the middle of a record");
}

#[test]
fn invalid_values_are_reported_and_their_rows_kept() {
    let file = "rating,date,helpful_votes,total_votes,text\n".to_owned()
        + &"5,2024-01-31,1,2,a\n".repeat(30)
        + "55,2024-01-31,1,2,a\nn/a,soon,3,2,a\n,,,,a\n";
    let problems =
        json!([["odd-helpfulness", 33], ["odd-rating", 32], ["odd-rating", 33], ["odd-time", 33]]);
    assert_eq!(summarize_source(file), json!([33, 0, false, problems]));
    let nested = "{\"user_id\":1,\"reviews\":[{\"stars\":5},{\"stars\":4}]}\n{\"user_id\":2,\"reviews\":[{\"stars\":\"?\"}]}\n";
    assert_eq!(summarize_source(nested), json!([2, 0, false, [["odd-rating", 2]]]));
    assert_eq!(
        summarize_source(b"\xef\xbb\xbftext\nfine\nbro\xffken\n"),
        json!([2, 0, false, [["invalid-bytes", 3]]])
    );
}

#[test]
fn the_list_is_bounded_and_its_counts_are_exact() {
    let file = "{\"a\":1}\n{\"a\":oops}\n".repeat(500);
    let files = [("one", file.as_bytes()), ("two", file.as_bytes())];
    let report =
        Host::new(&files, json!({ "blocksize": 700 }), Setup::default()).get_source_report();
    let problems = report["problems"].as_array().unwrap();
    assert!(problems.len() < 30);
    assert_eq!(
        problems.iter().map(|problem| problem["count"].as_u64().unwrap()).sum::<u64>(),
        1000
    );
    assert_eq!((&report["records"], &report["rejected"]), (&json!(1000), &json!(1000)));
    let second = problems.iter().find(|problem| problem["file"] == "two").unwrap();
    assert_eq!((&second["line"], &second["excerpt"]), (&json!(2), &json!("{\"a\":oops}")));
}

#[test]
fn nesting_past_the_limit_rejects_the_record() {
    let nested =
        |depth| format!("{{\"a\":1}}\n{{\"a\":{}{}}}\n", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(summarize_source(nested(limits::MAX_NESTING_DEPTH)), json!([2, 0, false, []]));
    assert_eq!(
        summarize_source(nested(limits::MAX_NESTING_DEPTH + 1)),
        json!([1, 1, false, [["too-deep", 2]]])
    );
    assert_eq!(summarize_source("[".repeat(100_000)), json!([0, 1, false, [["too-deep", 1]]]));
}

#[test]
fn an_invalid_delimiter_is_rejected() {
    let host = Host::new(&[("file", b"a::b\n")], json!({ "delimiter": "tab" }), Setup::default());
    assert_eq!(host.records().unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn a_file_with_no_reviews_is_skipped_only_beside_reviews() {
    let users = ("users", &b"user_id,name\n1,Ann\n2,Bo\n"[..]);
    let reviews = ("reviews", &b"rating,text\n5,Good tea\n"[..]);
    let lines = "Good tea\nBad tea\n".repeat(25);
    let lines = ("lines", lines.as_bytes());
    let report = |files: &[_], budget| {
        Host::new(files, json!({}), Setup { budget, ..Setup::default() }).get_source_report()
    };
    for (files, budget) in [([users, reviews, lines], 0), ([reviews, users, lines], 1 << 30)] {
        let report = report(&files, budget);
        assert_eq!(report["records"], 51);
        assert_eq!(
            report["problems"][0]["message"],
            "users was skipped: it has no ratings and does not look like reviews. Open it alone to read it"
        );
    }
    assert_eq!(report(&[users, users, lines], 0)["records"], 54);
    for note in [
        "These were collected in March.\nPlease cite the paper.\n",
        "column,description\nrating,The stars given\ntext,The words stored\n",
        r#"{"title":"Tea reviews","description":"Collected in March"}"#,
    ] {
        let note = ("about", note.as_bytes());
        for files in [[note, reviews], [reviews, note]] {
            let report = report(&files, 0);
            assert_eq!(report["records"], 1);
            assert_eq!(report["problems"][0]["file"], "about");
        }
        assert_eq!(report(&[note, note], 0)["problems"], json!([]));
    }
}

#[test]
fn invalid_bytes_have_their_line_with_cr_line_endings() {
    let table = b"rating,text\r5,\"two\rlines\"\r4,fine\r3,b\xffd\r";
    let prose = b"Good tea\rNice cup\rToo sweet\rQuick post\rb\xffd\r";
    for file in [&table[..], prose] {
        for blocksize in [1, 1000] {
            let options = json!({ "encoding": "utf-8", "blocksize": blocksize });
            let host = Host::new(&[("file", file)], options, Setup::default());
            assert_eq!(
                host.run_query(json!({ "source": null })).unwrap()["problems"][0]["line"],
                5
            );
        }
    }
}

#[test]
fn each_word_with_invalid_bytes_counts_at_any_partition_size() {
    let file = b"[{\"text\":\"so b\xffd\"},{\"text\":\"s\xff\xffd too\"}]";
    for blocksize in [1, 1000] {
        let options = json!({ "encoding": "utf-8", "blocksize": blocksize });
        let report = Host::new(&[("file", file)], options, Setup::default())
            .run_query(json!({ "source": null }));
        let problems = report.unwrap()["problems"].as_array().unwrap().clone();
        let excerpts: Vec<_> = problems.iter().map(|problem| &problem["excerpt"]).collect();
        assert_eq!(excerpts, ["b\u{fffd}d", "s\u{fffd}\u{fffd}d"]);
    }
}

#[test]
fn an_excerpt_stays_on_its_own_line() {
    let report = Host::from_file("rating,text\n5,good\n4,fine\n\u{b}\n3,next\n")
        .run_query(json!({ "source": null }));
    assert_eq!(report.unwrap()["problems"][0]["excerpt"], "\u{b}");
}

#[test]
fn a_broken_python_record_changes_no_other() {
    let unbalanced = "[{u'rating': 5L, 'text': 'a\\xe9'\n 'b', 'at': datetime.datetime(20?time(20?4, 1, 2)},\n \
        {1: (True, None,)4, 1, 2)},\n {1: (True, None,)}]";
    assert_eq!(summarize_source(unbalanced), json!([2, 1, false, [["bad-record", 3]]]));
    // Reading resumes at what looks like a record, and here that is inside a string.
    summarize_source("[{'a': 1}, oops 'x {} y', {'a': (2,)}, {'a': 3}]");
}

#[test]
fn a_fragment_of_an_array_with_a_record_on_each_line_is_read() {
    let file = format!("ext\": \"end\"}},\n{}", "{\"rating\": 5, \"text\": \"a\"},\n".repeat(3));
    assert_eq!(summarize_source(file), json!([3, 1, false, [["bad-record", 1]]]));
}
