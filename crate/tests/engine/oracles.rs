//! What the readers, the tokeniser and the phrase count must agree with. Property tests and the fuzz targets both call these.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value as Json, json};
use starfold::text::{Language, Lexicon, TextOptions, TextRules, Tokens, for_each_word};
use starfold::value::time;

use crate::host::{Host, Setup};

/// The records of one file, read in partitions of about `blocksize` bytes.
pub fn read(file: &[u8], mut options: Json, blocksize: usize) -> Vec<Json> {
    options["blocksize"] = blocksize.into();
    let records = Host::new(&[("file", file)], options, Setup::default()).records();
    records.unwrap().iter().map(with_floats).collect()
}

/// `value` with each number a float, as `5` and `5.0` are one number.
pub fn with_floats(value: &Json) -> Json {
    match value {
        Json::Number(number) => number.as_f64().into(),
        Json::Array(items) => items.iter().map(with_floats).collect(),
        Json::Object(entries) => {
            entries.iter().map(|(key, value)| (key.clone(), with_floats(value))).collect()
        }
        other => other.clone(),
    }
}

/// Any bytes give the same records and report, or the same error, however they are cut.
pub fn partitions_change_nothing(file: &[u8], blocksize: usize) {
    let outcome = |blocksize: usize, chunk_bytes| {
        let setup = Setup { chunk_bytes, ..Setup::default() };
        let host = Host::new(&[("file", file)], json!({ "blocksize": blocksize }), setup);
        (host.run_query(json!({ "source": null })), host.lines())
    };
    let whole = outcome(1 << 24, 1 << 24);
    if let (Ok(report), Ok(lines)) = &whole {
        assert_eq!(report["records"], lines.matches('\n').count());
    }
    assert_eq!(outcome(blocksize, 7 * blocksize), whole, "{}", file.escape_ascii());
}

/// What the csv crate writes is read as the csv crate reads it.
pub fn agrees_with_csv_crate(rows: &[[String; 3]], delimiter: u8, style: u8, blocksize: usize) {
    let mut writer = csv::WriterBuilder::new();
    writer.delimiter(delimiter);
    if style & 1 != 0 {
        writer.quote_style(csv::QuoteStyle::Always);
    }
    if style & 2 != 0 {
        writer.terminator(csv::Terminator::CRLF);
    }
    let mut writer = writer.from_writer(Vec::new());
    writer.write_record(["title", "text", "comment"]).unwrap();
    // A first row of words makes the columns text.
    for row in std::iter::repeat_n(&["a", "b", "c"].map(String::from), rows.len() + 1).chain(rows) {
        writer.write_record(row).unwrap();
    }
    let file = writer.into_inner().unwrap();
    let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(&*file);
    let cell = |text: &str| if text.is_empty() { Json::Null } else { text.into() };
    let expected: Vec<_> = (reader.records().map(Result::unwrap))
        .filter(|row| row.iter().any(|cell| !cell.trim_ascii().is_empty()))
        .map(|row| json!({ "title": cell(&row[0]), "text": cell(&row[1]), "comment": cell(&row[2]) }))
        .collect();
    let options = json!({ "delimiter": char::from(delimiter), "quoted": true });
    assert_eq!(read(&file, options, blocksize), expected, "{}", file.escape_ascii());
}

/// Records come back as serde_json wrote them, in every arrangement.
pub fn agrees_with_serde_json(values: &[Json], blocksize: usize) {
    let records: Vec<_> =
        values.iter().map(|value| json!({ "rating": 5, "text": "t", "x": value })).collect();
    let each = |write: fn(&Json) -> String, joint| {
        records.iter().map(write).collect::<Vec<_>>().join(joint)
    };
    let page =
        |records: &[Json]| json!({ "page": 1, "data": { "reviews": records }, "next": [{}] });
    let pages: Vec<_> = records.chunks(2).map(page).collect();
    let files = [
        each(Json::to_string, "\n"),
        each(Json::to_string, ""),
        each(|record| format!("{record:#}"), "\r\n"),
        json!(records).to_string(),
        format!("{:#}", page(&records)),
        json!(pages).to_string(),
        pages.iter().map(|page| format!("{page}\n")).collect(),
        each(as_python, "\n"),
        format!("[{}]", each(as_python, ",\n ")),
    ];
    let expected: Vec<_> = records.iter().map(with_floats).collect();
    for file in files {
        assert_eq!(read(file.as_bytes(), json!({}), blocksize), expected, "{file}");
    }
}

/// `value` as Python's `ascii` writes it.
fn as_python(value: &Json) -> String {
    let list = |items: Vec<String>| items.join(", ");
    let escape = |character: char| match u32::from(character) {
        0x27 | 0x5c => format!("\\{character}"),
        0x20..0x7f => character.into(),
        code @ ..0x80 => format!("\\x{code:02x}"),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    match value {
        Json::Null => "None".into(),
        Json::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Json::Number(number) => number.to_string(),
        Json::String(text) => format!("'{}'", text.chars().map(escape).collect::<String>()),
        Json::Array(items) => format!("[{}]", list(items.iter().map(as_python).collect())),
        Json::Object(entries) => {
            let entry = |(key, value): (&String, _)| {
                format!("{}: {}", as_python(&json!(key)), as_python(value))
            };
            format!("{{{}}}", list(entries.iter().map(entry).collect()))
        }
    }
}

/// A line is kept if serde_json accepts it, and rejected if not, save for what is read on purpose:
/// NaN, Infinity, halves of surrogate pairs, numbers beyond a float, spare commas, and an object after it.
pub fn judges_lines_as_serde_json(line: &str) {
    let file = format!("{{\"x\":{line}}}");
    let lenient = ["NaN", "Infinity", "\\ud", "\\uD", "\n"].iter().any(|part| line.contains(part));
    let expected = match serde_json::from_str::<Json>(&file) {
        _ if lenient => return,
        Ok(record) => vec![with_floats(&record)],
        Err(error)
            if ["out of range", "recursion", "trailing characters", "trailing comma"]
                .iter()
                .any(|cause| error.to_string().contains(cause)) =>
        {
            return;
        }
        Err(_) => Vec::new(),
    };
    let options = json!({ "format": "jsonl", "encoding": "utf-8" });
    // Without a line feed, a carriage return would end the line.
    assert_eq!(read(format!("{file}\n").as_bytes(), options, 1 << 20), expected, "{file}");
}

/// SNAP text gives what splitting it at blank lines and keys gives.
pub fn agrees_with_splitting(texts: &[Vec<String>], line_end: &str, blocksize: usize) {
    let is_plain =
        |line: &&String| !line.contains(['\r', '\n', '/']) && !line.trim_ascii().is_empty();
    let texts = texts.iter().map(|lines| {
        lines.iter().filter(is_plain).fold("first".to_owned(), |text, line| text + "\n" + line)
    });
    let (mut file, mut expected) = (String::new(), Vec::new());
    for text in texts {
        file += &format!("review/score: 5.0\nreview/text: {text}\nreview/time: 7\n\n")
            .replace('\n', line_end);
        expected.push(json!({ "review/score": 5.0, "review/text": text, "review/time": 7.0 }));
    }
    let options = json!({ "format": "key-value", "encoding": "utf-8" });
    assert_eq!(read(file.as_bytes(), options, blocksize), expected, "{file}");
}

/// A time that jiff writes, in any of several forms, is read back.
pub fn agrees_with_jiff(seconds: u32, zone_minutes: i16) {
    let instant = jiff::Timestamp::from_second(seconds.into()).unwrap();
    let offset = jiff::tz::Offset::from_seconds(i32::from(zone_minutes % 840) * 60).unwrap();
    let mut parts = jiff::fmt::strtime::BrokenDownTime::from(offset.to_datetime(instant));
    parts.set_offset(Some(offset));
    for form in [
        "%Y-%m-%dT%H:%M:%S%:z",
        "%a, %d %b %Y %T %z",
        "%B %-d, %Y %I:%M:%S %p %z",
        "%a %b %d %T %z %Y",
    ] {
        let mut text = String::new();
        parts.format(form, jiff::fmt::StdFmtWrite(&mut text)).unwrap();
        assert_eq!(time::parse_text(&text, None), Some(f64::from(seconds) * 1e3), "{text}");
    }
}

/// Under `nltk` rules the words are those of a regex. Under the default ones the caches change no
/// word, and every word has a place in its text.
pub fn tokenises_as_the_obvious_versions(texts: &[String]) {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+").unwrap());
    let by_regex = texts.iter().map(|text| {
        WORD.find_iter(&text.to_lowercase())
            .map(|found| found.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    });
    assert_eq!(through_ids(texts, TextRules::Nltk), by_regex.collect::<Vec<_>>());
    let uncached = texts.iter().map(|text| {
        prose(text).into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(through_ids(texts, TextRules::Default), uncached.collect::<Vec<_>>());
    for text in texts {
        for_each_word(text, TextRules::Default, |place, _| assert!(text.get(place).is_some()));
    }
}

/// Each text's words, by way of word ids.
fn through_ids(texts: &[String], rules: TextRules) -> Vec<String> {
    let texts: Vec<_> = texts.iter().map(Some).collect();
    let tokens = Tokens::new(&texts, rules, Language::En);
    let options = TextOptions { text_rules: Some(TextRules::Nltk), ..TextOptions::default() };
    let lexicon = Lexicon::new(&options, Language::En).unwrap();
    let single_spaces = |text: String| {
        text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    (0..texts.len() as u32)
        .map(|row| single_spaces(lexicon.format_units(tokens.units(row))))
        .collect()
}

/// A text's words under the default rules, with no cache.
pub fn prose(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    for_each_word(text, TextRules::Default, |_, word| found.push(word.to_owned()));
    found
}

/// The top phrases of texts without stopwords are those of a plain count. They are asked for
/// twice, since a cached file is counted in another way.
pub fn counts_as_a_map_does(
    texts: &[String],
    length: usize,
    by: &str,
    blocksize: usize,
    setup: Setup,
) {
    let file: String = texts.iter().map(|text| format!("{}\n", json!({ "t": text }))).collect();
    let host = Host::new(&[("file", file.as_bytes())], json!({ "blocksize": blocksize }), setup);
    let expected = plain_count(texts, length, by, 50);
    for k in [50, 50, 3] {
        let (field, text) = (json!({ "get": ["record", "t"] }), json!({ "textRules": "nltk" }));
        let query =
            json!({ "texts": [field], "k": k, "words": [length, length], "by": by, "text": text });
        let rows = host.run_query(json!({ "phrases": query })).unwrap();
        let row = |row: &Json| (row["phrase"].as_str().unwrap().into(), row[by].as_u64().unwrap());
        let found: Vec<(String, u64)> = rows.as_array().unwrap().iter().map(row).collect();
        assert_eq!(found, expected[..k.min(expected.len())]);
    }
}

fn plain_count(texts: &[String], length: usize, by: &str, k: usize) -> Vec<(String, u64)> {
    let mut counts = BTreeMap::<Vec<&str>, u64>::new();
    for text in texts {
        let words: Vec<_> = text.split_whitespace().collect();
        let mut mentions: Vec<_> = words.windows(length).collect();
        if by == "reviews" {
            mentions.sort_unstable();
            mentions.dedup();
        }
        mentions.into_iter().for_each(|words| *counts.entry(words.into()).or_default() += 1);
    }
    let mut top: Vec<_> =
        counts.into_iter().map(|(words, count)| (words.join(" "), count)).collect();
    top.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    top.into_iter().take(k).collect()
}
