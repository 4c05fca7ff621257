//! Identifies the language of a file, and of each review, by its function words.

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::japanese::{is_hiragana, is_kanji};
use super::{Language, additional};
use crate::text::unicode::is_unspaced;

const MAX_SAMPLE_BYTES: usize = 32 << 10;
/// Fewer different markers than this can be names, codes or abbreviations.
const MIN_DISTINCT_MARKERS: usize = 3;

impl Language {
    /// The main language of a file that starts with `sample`.
    ///
    /// A language that is not built in must have more occurrences of its few markers than any
    /// built-in language has of all its function words.
    pub fn detect(sample: &[u8]) -> Self {
        let sample = String::from_utf8_lossy(&sample[..sample.len().min(MAX_SAMPLE_BYTES)]);
        let mut word_counts = HashMap::<&str, u32>::default();
        sample.split(' ').for_each(|word| *word_counts.entry(word).or_default() += 1);
        let built_in_scores = Self::BUILT_IN.map(|language| {
            language.particles().keys().filter_map(|word| word_counts.get(word)).sum::<u32>()
        });
        let count_marker = |marker: &str| match marker.starts_with(is_unspaced) {
            true => sample.matches(marker).count() as u32,
            false => word_counts.get(marker).copied().unwrap_or(0),
        };
        let (mut best_language, mut best_score) = select_best(&built_in_scores, Self::En);
        // Text without spaces has a function word in about every four characters.
        let [han, kana] = [is_kanji, is_hiragana].map(|is_in_script| {
            sample.chars().filter(|&next| is_in_script(next)).count() as u32 / 4
        });
        let unspaced = (if 4 * kana > han { Self::Ja } else { Self::Zh }, han + kana);
        for (language, score) in [(Self::Ru, built_in_scores[Self::Ru as usize]), unspaced] {
            if score > best_score {
                (best_language, best_score) = (language, score);
            }
        }
        for (code, markers) in additional::get_markers() {
            let counts: Vec<_> = markers.split(' ').map(count_marker).filter(|&n| n > 0).collect();
            let score = counts.iter().sum();
            if counts.len() >= MIN_DISTINCT_MARKERS && score > best_score {
                let language = Self::deserialize(StrDeserializer::<Error>::new(code));
                (best_language, best_score) = (language.expect("each row is a variant"), score);
            }
        }
        best_language
    }
}

/// One byte for each candidate language of a review, so that one addition updates all counts.
#[derive(Clone, Copy, Default)]
pub struct Votes(u64);

impl Votes {
    /// The number of words of a text that vote.
    pub const MAX_WORD_COUNT: usize = 24;
    /// One vote for a main language that is not built in.
    pub const FOR_ADDITIONAL: Self = Self(1 << (8 * Self::ADDITIONAL_LANE));
    const ADDITIONAL_LANE: usize = Language::BUILT_IN_LATIN.len();

    /// `main_language`, unless another language leads it by two votes.
    pub fn select_language(self, main_language: Language) -> Language {
        let mut scores = self.0.to_le_bytes().map(u32::from);
        if main_language.additional_index().is_some() {
            let (best, score) = select_best(&scores, Language::En);
            return if score > scores[Self::ADDITIONAL_LANE] + 1 { best } else { main_language };
        }
        scores[main_language.latin_language() as usize] += 1;
        select_best(&scores, main_language.latin_language()).0
    }
}

impl std::ops::AddAssign for Votes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// Each function word of each built-in language in Latin script, with its vote for that language.
pub fn get_built_in_votes() -> impl Iterator<Item = (&'static str, Votes)> {
    Language::BUILT_IN_LATIN.iter().flat_map(|&language| {
        language.particles().keys().map(move |&word| (word, Votes(1 << (8 * language as u32))))
    })
}

/// The built-in language in Latin script with the highest score. `preferred` wins ties.
fn select_best(scores: &[u32], preferred: Language) -> (Language, u32) {
    let mut best = (preferred, scores[preferred as usize]);
    for &language in Language::BUILT_IN_LATIN {
        if scores[language as usize] > best.1 {
            best = (language, scores[language as usize]);
        }
    }
    best
}
