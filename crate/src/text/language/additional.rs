//! The languages whose stopwords load on demand. `additional.tsv` has one row for each.
//!
//! Its markers are the language's most frequent words. They identify it before anything is loaded.

use std::sync::{LazyLock, OnceLock};

use super::particles::{ParticleTable, WordLists};
use crate::common::error::Result;

struct AdditionalLanguage {
    code: &'static str,
    /// Without the published stopwords. The markers are in `more_stopwords`.
    lists: WordLists,
    particles: OnceLock<ParticleTable>,
}

static LANGUAGES: LazyLock<Vec<AdditionalLanguage>> =
    LazyLock::new(|| include_str!("additional.tsv").lines().skip(1).map(parse_row).collect());

fn parse_row(row: &'static str) -> AdditionalLanguage {
    let mut cells = row.split('\t');
    let mut next_cell = || cells.next().unwrap_or_default();
    AdditionalLanguage {
        code: next_cell(),
        lists: WordLists {
            more_stopwords: next_cell(),
            negators: next_cell(),
            bidirectional_negators: next_cell(),
            trailing_negators: next_cell(),
            excess: next_cell(),
            clause_boundaries: next_cell(),
            content_words: next_cell(),
            ..WordLists::EMPTY
        },
        particles: OnceLock::new(),
    }
}

/// The code and the markers of each language.
pub(super) fn get_markers() -> impl Iterator<Item = (&'static str, &'static str)> {
    LANGUAGES.iter().map(|language| (language.code, language.lists.more_stopwords))
}

pub(super) fn get_code(index: usize) -> &'static str {
    LANGUAGES[index].code
}

pub(super) fn is_latin(index: usize) -> bool {
    LANGUAGES[index].lists.more_stopwords.starts_with(|first| first < '\u{250}')
}

pub(super) fn load_particles(index: usize) -> Result<()> {
    let AdditionalLanguage { lists, particles, .. } = &LANGUAGES[index];
    if particles.get().is_none() {
        let published_stopwords = read_stopwords(get_code(index))?;
        particles.get_or_init(|| WordLists { published_stopwords, ..*lists }.to_table());
    }
    Ok(())
}

pub(super) fn get_particles(index: usize) -> &'static ParticleTable {
    LANGUAGES[index].particles.get().expect("a lexicon loads the particles of its language")
}

#[cfg(target_arch = "wasm32")]
fn read_stopwords(code: &str) -> Result<&'static str> {
    let bytes = crate::common::assets::get(&["language-", code, ".bin"].concat())?;
    Ok(str::from_utf8(bytes).unwrap_or_default())
}

/// A native build has no download to keep small, and embeds all lists.
#[cfg(not(target_arch = "wasm32"))]
fn read_stopwords(code: &str) -> Result<&'static str> {
    let mut rows = include_str!(concat!(env!("OUT_DIR"), "/stopwords.tsv")).lines();
    Ok(rows.find_map(|row| row.strip_prefix(code)?.strip_prefix('\t')).unwrap_or_default())
}
