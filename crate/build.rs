//! Extracts stopword lists from the `stop-words` crate, which would add them all to the download.
//!
//! It writes one file for each built-in language, and `stopwords.tsv` for the others. A list is
//! NLTK's where NLTK has one, and else that of Stopwords ISO.

use std::{env, fs, io, path::PathBuf};

const ADDITIONAL_LANGUAGES: &str = include_str!("src/text/language/additional.tsv");

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for code in ["en", "de", "fr", "es", "pt", "it", "ru"] {
        fs::write(output_directory.join(code), join_stopwords(code))?;
    }
    let codes = ADDITIONAL_LANGUAGES.lines().skip(1).filter_map(|row| row.split('\t').next());
    let rows: String = codes.map(|code| format!("{code}\t{}\n", join_stopwords(code))).collect();
    fs::write(output_directory.join("stopwords.tsv"), rows)
}

/// The stopwords of the language `code`, separated by spaces. Entries of several words are omitted.
fn join_stopwords(code: &str) -> String {
    let entries = stop_words::get(code).iter().map(|entry| entry.trim());
    entries.filter(|entry| !entry.contains(char::is_whitespace)).collect::<Vec<_>>().join(" ")
}
