//! Coverage-guided fuzzing of the parsers, the tokeniser and the phrase count. `npm run fuzz` builds and runs it.
//!
//! The targets share one binary, so that the engine is instrumented once. `FUZZ_TARGET` picks one.

#![no_main]

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../crate/tests/engine/host.rs"]
mod host;
#[path = "../../crate/tests/engine/oracles.rs"]
mod oracles;

use std::sync::LazyLock;

use serde_json::Value as Json;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The input's length varies the settings, so that any file is an input as it stands.
    let blocksize = 1 + bytes.len() % 61;
    let text = String::from_utf8_lossy(bytes);
    let parts = |mark| text.split(mark).map(String::from).collect::<Vec<_>>();
    match TARGET.as_str() {
        "files" => oracles::partitions_change_nothing(bytes, blocksize),
        "csv" => {
            let delimiter = b",;\t|"[bytes.len() % 4];
            let style = (bytes.len() / 4 % 4) as u8;
            oracles::agrees_with_csv_crate(parts(' ').as_chunks().0, delimiter, style, blocksize);
        }
        "json" => {
            oracles::judges_lines_as_serde_json(&text);
            let values = serde_json::Deserializer::from_str(&text).into_iter::<Json>();
            let values: Vec<_> = values.map_while(Result::ok).collect();
            // serde_json reads less deeply than the engine, and wrapping adds some levels.
            // A lone record that holds a list of reviews is a wrapper.
            let is_wrapper = values.len() == 1 && text.to_lowercase().contains("review");
            if !values.is_empty() && !is_wrapper && text.matches(['[', '{']).count() < 100 {
                oracles::agrees_with_serde_json(&values, blocksize);
            }
        }
        "key-value" => {
            let texts = text.split("\n\n").map(|block| block.lines().map(String::from).collect());
            let line_end = ["\n", "\r\n"][bytes.len() % 2];
            oracles::agrees_with_splitting(&texts.collect::<Vec<_>>(), line_end, blocksize);
        }
        "values" => {
            let [a, b, c, d, e, f] = bytes.first_chunk().copied().unwrap_or_default();
            oracles::agrees_with_jiff(u32::from_le_bytes([a, b, c, d]), i16::from_le_bytes([e, f]));
            let review =
                |value| serde_json::json!({ "rating": value, "date": value, "helpful": value });
            let file: String =
                parts('\n').iter().map(|value| format!("{}\n", review(value))).collect();
            oracles::partitions_change_nothing(file.as_bytes(), blocksize);
        }
        "tokens" => oracles::tokenises_as_the_obvious_versions(&parts('|')),
        "phrases" => {
            let word = |byte: &u8| format!("x{} ", byte % 32);
            let reviews = bytes.split(|&byte| byte == b'\n').map(|words| words.iter().map(word).collect());
            let (length, by) = (1 + bytes.len() % 4, ["reviews", "mentions"][bytes.len() / 4 % 2]);
            let reviews: Vec<String> = reviews.collect();
            oracles::counts_as_a_map_does(&reviews, length, by, 9 * blocksize, Default::default());
        }
        other => panic!("there is no target {other}"),
    }
});
