//! Writes the stopword asset of each language that is not built in to the given directory.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let directory = PathBuf::from(env::args_os().nth(1).expect("usage: stopwords DIRECTORY"));
    let rows = include_str!(concat!(env!("OUT_DIR"), "/stopwords.tsv")).lines();
    rows.filter_map(|row| row.split_once('\t')).try_for_each(|(code, words)| {
        fs::write(directory.join(format!("language-{code}.bin")), words)
    })
}
