//! The languages of the default rules: their function words, stemmers and detection.

mod additional;
mod built_in;
mod detect;
mod japanese;
mod particles;

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};

pub(super) use self::built_in::nltk_stopwords;
pub(super) use self::detect::{Votes, get_built_in_votes};
pub(super) use self::japanese::is_japanese_ending;
use self::japanese::{is_hiragana, is_kanji};
pub use self::particles::Particle;
use self::particles::ParticleTable;
use crate::common::error::Result;

/// A language, by its ISO 639-1 code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[rustfmt::skip]
pub enum Language {
    // Built in, and told apart by their function words.
    #[default]
    En, De, Fr, Es, Pt, It,
    // Built in, and applied by script to every text.
    Ru, Zh, Ja,
    // Loaded on demand, in the order of `additional.tsv`.
    Af, Ar, Az, Be, Bg, Bn, Br, Ca, Cs, Da, El, Eo, Et, Eu, Fa, Fi, Ga, Gl, Gu, Ha, He, Hi, Hr, Hu,
    Hy, Id, Kk, Ko, Ku, La, Lt, Lv, Mr, Ms, Ne, Nl, No, Pl, Ro, Sk, Sl, So, Sq, St, Sv, Sw, Ta, Tg,
    Th, Tl, Tr, Uk, Ur, Uz, Vi, Yo, Zu,
}

impl Language {
    pub(super) const COUNT: usize = Self::Zu as usize + 1;
    const BUILT_IN: [Self; 9] =
        [Self::En, Self::De, Self::Fr, Self::Es, Self::Pt, Self::It, Self::Ru, Self::Zh, Self::Ja];
    pub(super) const BUILT_IN_LATIN: &[Self] = Self::BUILT_IN.split_at(6).0;
    const BUILT_IN_BY_SCRIPT: &[Self] = Self::BUILT_IN.split_at(6).1;

    /// The ISO 639-1 code.
    pub fn code(self) -> &'static str {
        match self.additional_index() {
            Some(index) => additional::get_code(index),
            None => ["en", "de", "fr", "es", "pt", "it", "ru", "zh", "ja"][self as usize],
        }
    }

    /// Makes the function words available. It fails while their asset is missing.
    pub fn load_particles(self) -> Result<()> {
        self.additional_index().map_or(Ok(()), additional::load_particles)
    }

    /// The loaded function words of a language that is not built in.
    pub(super) fn additional_words(self) -> impl Iterator<Item = &'static str> {
        self.additional_index().into_iter().flat_map(move |_| self.particles().keys().copied())
    }

    /// The role of `word` in a text of this language, or `None` for a content word.
    pub fn get_particle(self, word: &str) -> Option<Particle> {
        let own_languages = [self, self.latin_language()];
        let mut languages = own_languages.iter().chain(Self::BUILT_IN_BY_SCRIPT);
        let listed = languages.find_map(|language| language.particles().get(word).copied());
        let is_kana_ending = || word.chars().count() <= 3 && word.chars().all(is_hiragana);
        listed.or_else(|| is_kana_ending().then_some(Particle::Stopword))
    }

    /// The stem of the lower-case `word`.
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        // Naming each algorithm at its call lets the linker drop the unused ones.
        let stemmer = match (word.chars().next(), self.latin_language()) {
            (Some('а'..='ё'), _) if word.contains('ё') => {
                return self.stem(&word.replace('ё', "е")).into_owned().into();
            }
            (Some('а'..='я'), _) => Stemmer::create(Algorithm::Russian),
            (Some(first), _) if is_kanji(first) => {
                return word.trim_end_matches(is_hiragana).into();
            }
            (Some(..'a' | '\u{250}'..), _) => return word.into(),
            (_, Self::En) => Stemmer::create(Algorithm::English),
            (_, Self::De) => Stemmer::create(Algorithm::German),
            (_, Self::Fr) => Stemmer::create(Algorithm::French),
            (_, Self::Es) => Stemmer::create(Algorithm::Spanish),
            (_, Self::Pt) => Stemmer::create(Algorithm::Portuguese),
            (_, Self::It) => Stemmer::create(Algorithm::Italian),
            (_, Self::Da) => Stemmer::create(Algorithm::Danish),
            (_, Self::Nl) => Stemmer::create(Algorithm::Dutch),
            (_, Self::No) => Stemmer::create(Algorithm::Norwegian),
            (_, Self::Sv) => Stemmer::create(Algorithm::Swedish),
            _ => return word.into(),
        };
        // No language has longer words, and stemming takes quadratic time.
        if word.len() > 80 { word.into() } else { stemmer.stem(word) }
    }

    /// The language whose rules apply to the words in Latin script in a text of this language.
    fn latin_language(self) -> Self {
        let is_latin = match self.additional_index() {
            Some(index) => additional::is_latin(index),
            None => Self::BUILT_IN_LATIN.contains(&self),
        };
        if is_latin { self } else { Self::En }
    }

    fn additional_index(self) -> Option<usize> {
        (self as usize).checked_sub(Self::BUILT_IN.len())
    }

    fn particles(self) -> &'static ParticleTable {
        match self.additional_index() {
            Some(index) => additional::get_particles(index),
            None => built_in::get_particles(self as usize),
        }
    }
}
