//! Files as people save them: each is known by its content, and gives the records of a clean one.

use serde_json::{Value as Json, json};
use starfold::common::error::Code;

use crate::host::{Host, Setup};
use crate::oracles::{read, with_floats};

fn two_reviews() -> Json {
    json!([{ "rating": 4.5, "text": "Good, \"strong\" tea" }, { "rating": 1, "text": "Stale café" }])
}

/// The file gives these records in any partition size, and again when its guesses are options.
#[track_caller]
fn assert_reads(file: impl AsRef<[u8]>, expected: &Json) {
    let (file, expected) = (file.as_ref(), with_floats(expected));
    let report = Host::from_file(file).get_source_report();
    for (options, blocksize) in
        [(&json!({}), 1), (&json!({}), 1 << 20), (&report["files"][0]["options"], 9)]
    {
        assert_eq!(
            json!(read(file, options.clone(), blocksize)),
            expected,
            "{options} on {}",
            file.escape_ascii()
        );
    }
    assert_eq!(report["problems"], json!([]), "{}", file.escape_ascii());
}

#[test]
fn tables_in_every_dialect() {
    let rows = "4.5,\"Good, \"\"strong\"\" tea\" \n1,Stale café\n";
    let starts = [
        "",
        "\u{feff}",
        "\n\n",
        "sep=,\n",
        "Tea reviews\n\n",
        "Tea reviews,\n,\n",
        "# Exported: today\n# By: shop\n",
        "Exported,2024-01-31\nShop,Tea house\n",
        "Tea, coffee and more\n",
    ];
    for start in starts {
        assert_reads(format!("{start}rating,text\n{rows}"), &two_reviews());
    }
    for file in [
        "rating,text\r4.5,\"Good, \"\"strong\"\" tea\"\r1,Stale café",
        "rating,text\r\n\r\n4.5,\"Good, \"\"strong\"\" tea\"\n  \n1,Stale café\r\n,\n",
        "rating ,text \n4.5,\"Good, \"\"strong\"\" tea\",\n1,Stale café,\n",
        "rating, text\n4.5, \"Good, \"\"strong\"\" tea\"\n1, Stale café\n",
        "rating,text\n(1-5),\n4.5,\"Good, \\\"strong\\\" tea\"\n1,Stale café\n",
        "rating,text\n[%],€/kg\n4.5,\"Good, \"\"strong\"\" tea\"\n1,Stale café\n",
        "```csv\nrating;text\n4,5;Good, \"strong\" tea\n1;Stale café\n```\n",
        "rating\ttext\n4.5\t\"Good, \"\"strong\"\" tea\"\n1\tStale café\n",
        "rating\ttext\n4.5\t\"Good, \\\"strong\\\" tea\"\n1\tStale café\n",
        "rating\ttext\n4,5\tGood, \"strong\" tea\n1\tStale café\n",
        "rating|text\n4.5|Good, \"strong\" tea\n1|Stale café\n",
        "sep=^\nrating^text\n4.5^Good, \"strong\" tea\n1^Stale café\n",
    ] {
        assert_reads(file, &two_reviews());
    }
}

#[test]
fn one_cell_among_many_shows_that_backslashes_escape() {
    for mark in [',', '\t'] {
        let (plain, odd) = ("Fine", "Said \"no\",\tand\nleft");
        let row = |text: &str| format!("5{mark}\"{}\"\n", text.replace('"', "\\\""));
        let file = format!("rating{mark}text\n{}{}", row(plain).repeat(300), row(odd));
        let texts = [plain; 300].into_iter().chain([odd]);
        assert_reads(file, &texts.map(|text| json!({ "rating": 5, "text": text })).collect());
    }
    let folders = "id,folder\n1,\"C:\\\"\n2,\"D:\\\"\n";
    assert_reads(folders, &json!([{ "id": 1, "folder": "C:\\" }, { "id": 2, "folder": "D:\\" }]));
}

#[test]
fn backslash_escapes_after_the_head_refine_the_dialect() {
    let start = format!("text,rating\n{}", format!("\"{}\",5\n", "Fine".repeat(25)).repeat(3000));
    let late = |rows: &str| {
        let file = format!("{start}{rows}");
        let problems = Host::from_file(file.as_bytes()).get_source_report()["problems"].clone();
        let is_named =
            problems.as_array().unwrap().iter().any(|one| one["option"] == "backslashes");
        (json!(read(file.as_bytes(), json!({}), 1000)[3000..]), is_named)
    };
    let said = with_floats(&json!([{ "text": "Said \"no\", left", "rating": 1 }]));
    assert_eq!(late("\"Said \\\"no\\\", left\",1\n"), (said, false));
    assert!(late("\"The 12\\\", not the large\",1\n").1);
    let two_lines = with_floats(&json!([{ "text": "Said \"no\"\nand left", "rating": 1 }]));
    assert_eq!(late("\"Said \\\"no\\\"\nand left\",1\n"), (two_lines, false));
    let (records, _) = late("\"C:\\dir\\\" is where,1\nPlain,4\nSize 12\",4\n");
    assert_eq!(records.as_array().unwrap().len(), 3);
}

#[test]
fn a_late_quoted_tab_refines_the_dialect() {
    let file = format!("rating\ttext\n{}1\t\"Good\tbad\"\n", "5\tFine tea\n".repeat(30_000));
    assert_eq!(Host::from_file(file.as_bytes()).get_source_report()["problems"], json!([]));
    let records = read(file.as_bytes(), json!({}), 1 << 20);
    assert_eq!(records[30_000]["text"], "Good\tbad");
}

#[test]
fn numbers_as_people_write_them() {
    let column = |mark: char, cells: &str, expected: Json| {
        let rows: String = cells.split(' ').map(|cell| format!("a{mark}{cell}\n")).collect();
        let records =
            expected.as_array().unwrap().iter().map(|x| json!({ "name": "a", "price": x }));
        assert_reads(format!("name{mark}price\n{rows}"), &records.collect());
    };
    column(',', "+5 -3 .5 -.25 +1.5", json!([5, -3, 0.5, -0.25, 1.5]));
    column(',', "1 2 3 +4917612345 +-1 .", json!([1, 2, 3, "+4917612345", "+-1", "."]));
    column(',', "12 -007 3", json!(["12", "-007", "3"]));
    column(';', "1.000 12,5 -1.234.567,5 0.125", json!([1000, 12.5, -1234567.5, 0.125]));
    column(';', "4.333 4,5 3.5", json!([4.333, 4.5, 3.5]));
    column(';', "1.234,5 2.000,25 +,5 1.23,4", json!([1234.5, 2000.25, 0.5, "1.23,4"]));
    column(';', "1.125 4.5", json!([1.125, 4.5]));
}

#[test]
fn headers_are_told_from_records() {
    assert_reads(
        "5,Good tea\n1,Bad tea\n",
        &json!([{ "0": 5, "1": "Good tea" }, { "0": 1, "1": "Bad tea" }]),
    );
    assert_reads("Review\tLiked\nGood tea\t1\n", &json!([{ "Review": "Good tea", "Liked": 1 }]));
    assert_reads(
        "Good tea\tyes\nBad tea\tno\n",
        &json!([{ "0": "Good tea", "1": "yes" }, { "0": "Bad tea", "1": "no" }]),
    );
    assert_reads("x,y\n1,2\n", &json!([{ "x": 1, "y": 2 }]));
    assert_reads("name,city\nAnn,Oslo\n", &json!([{ "name": "Ann", "city": "Oslo" }]));
    assert_reads(",a,a,a_2\n0,1,2,3\n", &json!([{ "0": 0, "a": 1, "a_2": 2, "a_2_2": 3 }]));
    assert_reads(
        "review\nGood, hot tea\n\"Two\nlines\"\n",
        &json!([{ "review": "Good, hot tea" }, { "review": "Two\nlines" }]),
    );
    assert_reads("rating,text\n", &json!([]));
}

#[test]
fn cells_are_numbers_only_where_nothing_is_lost() {
    let file = "asin,text,verified,n\n0012,10,True,1e2\n1234,Fine,FALSE,x\n";
    let expected = json!([
        { "asin": "0012", "text": "10", "verified": true, "n": 100 },
        { "asin": "1234", "text": "Fine", "verified": false, "n": "x" },
    ]);
    assert_reads(file, &expected);
}

#[test]
fn quoting_is_not_judged_by_the_start_of_a_file_alone() {
    let last_texts = |start: &str, row: &str, end: &str| {
        let records =
            read(format!("{start}{}{end}", row.repeat(30_000)).as_bytes(), json!({}), 1 << 16);
        json!(records[30_000..].iter().map(|record| &record["text"]).collect::<Vec<_>>())
    };
    assert_eq!(
        last_texts("rating,text\n", "5,some words\n", "1,\"a, b\n2,c\"\n"),
        json!(["a, b\n2,c"])
    );
    let lone_quotes = "1\t\"Not good\n2\tIt is 12\"\n3\t\"a\nb\"\n";
    assert_eq!(
        last_texts("rating\ttext\n", "5\tsome words\n", lone_quotes),
        json!(["\"Not good", "It is 12\"", "a\nb"])
    );
    assert_reads("rating\ttext\n1\t\"a\tb\nc\"\n", &json!([{ "rating": 1, "text": "a\tb\nc" }]));
    let unquoted = "rating\ttext\n1\t\"Not good\n2\tIt is 12\"\n";
    assert_reads(
        unquoted,
        &json!([{ "rating": 1, "text": "\"Not good" }, { "rating": 2, "text": "It is 12\"" }]),
    );
}

#[test]
fn json_in_every_arrangement() {
    let (one, two) = (&two_reviews()[0], &two_reviews()[1]);
    for file in [
        format!("{one}\r{two}\r"),
        format!("// exported today\n{one},\n\n{two}"),
        format!("```json\n[{one}, {two},]\n```"),
        format!("{one}\n,{two}\n"),
        format!("{one},,\n{two},\n"),
        format!("{{\"data\": [\n{one},\n{two}\n]}}"),
        format!("[{one}]\n[{two}]\n"),
        format!(r#"{{"feed":{{"link":[{{"href":"x"}}],"entry":[{one},{two}],"id":7}}}}"#),
        format!(r#"{{"feed":{{"entry":{one},"link":[{{}}]}}}} {{"feed":{{"entry":[{two}]}}}}"#),
format!(r#"{{"name":"Tea","rating":3,"reviews":[{one},{two}]}}"#),
        format!("{{\"next\":2,\"items\":[{one}]}}\n{{\"error\":\"busy\"}}\n{{\"items\":[{two}]}}"),
        r#"{"rating":{"0":4.5,"1":1},"text":{"0":"Good, \"strong\" tea","1":"Stale café"}}"#.into(),
        r#"{"rating":[4.5,1],"text":["Good, \"strong\" tea","Stale café"]}"#.into(),
        r#"{"columns":["rating","text"],"data":[[4.5,"Good, \"strong\" tea"],[1,"Stale café"]]}"#.into(),
        "{u'rating': 4.5, 'text': 'Good, \"strong\" tea'}\n{'rating': 1L, 'text': 'Stale caf\\xc3\\xa9'}".into(),
        "[{'rating': Decimal(4.5),\n  'text': 'Good, '\n    '\"strong\" tea'},\n {'rating': 1, 'text': \"Stale caf\\xe9\",}]".into(),
        "[OrderedDict({'rating': 4.5, 'text': 'Good, \"strong\" tea'}),\n OrderedDict({'rating': 1, 'text': 'Stale café'})]".into(),
    ] {
        assert_reads(file, &two_reviews());
    }
    assert_reads("{\"a\":1}\n{\"a\":[\",]\", 2, ],}\n", &json!([{ "a": 1 }, { "a": [",]", 2] }]));
    assert_reads("[1,2],\n[3],\n", &json!([[1, 2], [3]]));
    assert_reads(
        "{\"a\":1}\n{\"a\":2}, {\"a\":3},\n",
        &json!([{ "a": 1 }, { "a": 2 }, { "a": 3 }]),
    );
    assert_reads(r#"{"reviews":[]}"#, &json!([]));
    assert_reads("[1,2]\n[3]\n", &json!([[1, 2], [3]]));
    assert_reads("[1,2]", &json!([1, 2]));
    assert_reads(
        "{'at': datetime.datetime(2024, 1, 31, 9, 5), 1: (None,)}",
        &json!([{ "at": "2024-01-31T09:05:00", "1": [null] }]),
    );
}

#[test]
fn columns_that_leave_out_cells_are_lined_up_by_label() {
    assert_reads(
        r#"{"rating":{"0":5,"1":1,"7":3},"text":{"7":"Fair","1":"Bad","9":"Unrated"}}"#,
        &json!([
            { "rating": 5 },
            { "rating": 1, "text": "Bad" },
            { "rating": 3, "text": "Fair" },
            { "text": "Unrated" },
        ]),
    );
}

#[test]
fn columns_may_have_text_for_labels_or_be_empty() {
    for rows in [2, 30_000] {
        let column = |cell: Json| -> Json {
            (0..rows).map(|row| (format!("r{row}"), cell.clone())).collect()
        };
        let table =
            json!({ "note": {}, "rating": column(json!(5)), "text": column(json!("Fine")) });
        let expected = vec![json!({ "rating": 5.0, "text": "Fine" }); rows];
        assert_eq!(read(table.to_string().as_bytes(), json!({}), 1 << 20), expected);
    }
    let review = json!({ "rating": { "label": "5", "of": "5" }, "title": { "label": "Fine" } });
    assert_eq!(read(review.to_string().as_bytes(), json!({}), 1 << 20), [review]);
}

#[test]
fn wide_records_under_ids_are_no_columns_when_the_file_is_cut_off() {
    let record: Json = (0..70).map(|field| (format!("q{field}"), json!(field))).collect();
    let file: Json = (0..20).map(|id| (format!("id{id}"), record.clone())).collect();
    let file = file.to_string();
    let report = Host::from_file(&file.as_bytes()[..file.len() - 30]).get_source_report();
    assert_eq!([&report["records"], &report["rejected"]], [19, 1]);
}

#[test]
fn a_record_with_a_list_is_no_wrapper() {
    for record in [
        json!({ "rating": 5, "text": "Good", "comments": [{ "text": "Agreed", "user": "a" }] }),
        json!({ "name": "Ann", "jobs": [{ "firm": "A" }] }),
    ] {
        assert_reads(record.to_string(), &json!([record]));
    }
    let product = json!({ "asin": "A", "reviews": two_reviews() });
    assert_reads(format!("{product}\n{product}\n"), &json!([product, product]));
}

#[test]
fn ids_as_keys_become_a_field() {
    let file = r#"{"r1":{"rating":5,"text":"a"},"__proto__":{"rating":1,"text":"b"}}"#;
    assert_reads(
        file,
        &json!([{ "key": "r1", "rating": 5, "text": "a" }, { "key": "__proto__", "rating": 1, "text": "b" }]),
    );
}

#[test]
fn key_value_text_with_any_keys() {
    let (one, two) = ("rating: 4.5\ntext: Good, \"strong\" tea\n", "rating: 1\ntext: Stale café");
    for file in [
        format!("{one}\n{two}"),
        format!("Tea reviews\n\n{one}\n\n{two}\n\n").replace('\n', "\r\n"),
        format!("{one}\n{two}\n").replace('\n', "\r"),
        format!("{one}\n{two}\n").replace('\n', " \n"),
        format!("{one}-----\n{two}\n-----\n"),
        format!("{one}{two}\n"),
    ] {
        assert_reads(file, &two_reviews());
    }
    assert_reads("a/x: 1\na/y:\u{a0}b\n", &json!([{ "a/x": 1, "a/y": "b" }]));
    assert_reads(
        "a/n: 0\na/x: 1\nb: 2\n---\nb: 3\n",
        &json!([{ "a/n": 0, "a/x": "1\nb: 2\n---\nb: 3" }]),
    );
    let snap = "review/name: Ann\nof Oslo\nreview/text: Pros: hot\nCons: none\n\nAlso cheap\n\nreview/name: Bo\nreview/text:";
    let expected = json!([
        { "review/name": "Ann\nof Oslo", "review/text": "Pros: hot\nCons: none\n\nAlso cheap" },
        { "review/name": "Bo", "review/text": null },
    ]);
    assert_reads(snap, &expected);
}

#[test]
fn prose_is_a_review_on_each_line() {
    for lines in [
        ["Great taste, fair price", "Too sweet, not for me", "Hot, strong tea"],
        ["Great", "Pros: it is cheap", "It broke; I sent it back"],
        ["[Verified] Good tea", "\"Best\" is too strong", "Fine"],
        ["很快，好吃", "送餐快,态度好", "量大"],
    ] {
        assert_reads(lines.join("\n\n"), &json!(lines.map(|text| json!({ "text": text }))));
    }
    let labelled = "__label__2 Good, hot tea\n__label__1 Bad, cold tea\n";
    assert_reads(
        labelled,
        &json!([{ "label": 2, "text": "Good, hot tea" }, { "label": 1, "text": "Bad, cold tea" }]),
    );
}

#[test]
fn an_encoding_is_told_from_the_first_byte_that_is_not_ascii() {
    let late =
        [b"rating,text\n", "5,plain words\n".repeat(30_000).as_bytes(), b"1,a caf\xe9 cr\xe8me\n"]
            .concat();
    let host = Host::from_file(&late);
    assert_eq!(host.records().unwrap()[30_000]["text"], "a café crème");
    assert_eq!(host.get_source_report()["files"][0]["options"]["encoding"], "windows-1252");
    assert_reads(b"rating,text\n5,Good caf\xe9", &json!([{ "rating": 5, "text": "Good café" }]));
    let utf16: Vec<u8> =
        "\u{feff}rating\ttext\r\n5\tчай\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_reads(utf16, &json!([{ "rating": 5, "text": "чай" }]));
}

#[test]
fn options_win_over_guesses() {
    let first = |file: &str, options| read(file.as_bytes(), options, 1 << 20)[0].clone();
    assert_eq!(first("a,b\nc,d\n", json!({ "header": false })), json!({ "0": "a", "1": "b" }));
    assert_eq!(
        first("a,b;c\nd,e;f\n", json!({ "delimiter": "," })),
        json!({ "a": "d", "b;c": "e;f" })
    );
    assert_eq!(first("text\n\"a\"\n", json!({ "quoted": false })), json!({ "text": "\"a\"" }));
    assert_eq!(first("a,b\nc,d\ne,f\n", json!({ "skipLines": 1 })), json!({ "c": "e", "d": "f" }));
    assert_eq!(
        first("rating,text\n5,a\n", json!({ "format": "lines" })),
        json!({ "text": "rating,text" })
    );
    let wrapper = r#"{"reviews":[{"a":"b"}],"tags":["c"]}"#;
    assert_eq!(first(wrapper, json!({ "recordsAt": "tags" })), json!("c"));
    assert_eq!(first(wrapper, json!({ "recordsAt": "" }))["tags"], json!(["c"]));
}

#[test]
fn a_file_with_no_records_is_refused_by_name_and_cause() {
    let cases: [(&[u8], _, _); 4] = [
        (b"", Code::EmptyFile, "it is empty"),
        (b" \n\n", Code::EmptyFile, "it is empty"),
        (b"\x7fELF\x02\x01\x01\0\0\0", Code::BinaryFile, "it holds binary data"),
        (b"<!DOCTYPE html>\n<title>Sign in</title>", Code::UnreadableFile, "it is a web page"),
    ];
    for (file, code, cause) in cases {
        let error =
            Host::new(&[("tea.csv", file)], json!({}), Setup::default()).records().unwrap_err();
        assert_eq!(error.code, code);
        assert!(error.message.starts_with(&format!("Cannot read tea.csv: {cause}")), "{error}");
    }
    assert_reads("rating,text\n5,a\0\n", &json!([{ "rating": 5, "text": "a\0" }]));
}

#[test]
fn a_comma_may_stand_before_the_first_record() {
    let (one, other) = (&two_reviews()[0], &two_reviews()[1]);
    for file in [
        format!("[,{one},{other}]"),
        format!("[\n,{one}\n,{other}\n]\n"),
        format!("{{\"reviews\":[ , {one},{other}]}}"),
    ] {
        assert_reads(file, &two_reviews());
    }
    assert_reads(format!(",{one}\n").repeat(3), &json!([one, one, one]));
}
