//! One language's model, from the asset that `scripts/models` builds.

use std::sync::OnceLock;

use super::embeddings::{Embeddings, Regression};
use crate::common::assets;
use crate::common::error::{Code, Result};
use crate::text::{Language, TextRules, for_each_word};

/// The start of an asset. Its number changes with the format, since users keep copies of models.
const SIGNATURE: &[u8] = b"starfold-topics-1";

/// The languages that have a model.
const LANGUAGES: [Language; 9] = {
    use Language::*;
    [En, De, Fr, Es, Pt, It, Ru, Zh, Ja]
};

pub struct Model {
    pub language: Language,
    pub embeddings: Embeddings,
    /// The polarity of a word that the lexicon lacks.
    pub polarity: Regression,
    /// Positive for a word that can be a topic.
    pub topicality: Regression,
    /// The cosine from which a word joins the aspect of a seed.
    pub seed_similarity: f32,
    aspects: &'static str,
    lexicon: &'static str,
}

/// A line of a word list: its key and its terms. `scripts/models/data` describes the keys.
pub type Entry = (&'static str, Vec<&'static str>);

impl Model {
    /// The model of `language`, which is parsed once.
    pub fn load(language: Language) -> Result<&'static Self> {
        static MODELS: [OnceLock<Option<Model>>; LANGUAGES.len()] = [const { OnceLock::new() }; _];
        let Some(index) = LANGUAGES.iter().position(|&supported| supported == language) else {
            let (code, supported) = (language.code(), LANGUAGES.map(Language::code).join(", "));
            return Err(Code::LoadFailed.with_message(format!(
                "There is no topic model for the language \"{code}\", only for {supported}. \
                 If the reviews are in one of those, set the option language."
            )));
        };
        let name = format!("topics-{}.bin", language.code());
        let bytes = assets::get(&name)?;
        MODELS[index].get_or_init(|| Self::parse(language, bytes)).as_ref().ok_or_else(|| {
            Code::UnreadableFile
                .with_message(format!("The asset {name} is not a topic model of this version"))
        })
    }

    /// After the signature, each section follows its length, a little-endian `u32`.
    fn parse(language: Language, bytes: &'static [u8]) -> Option<Self> {
        let mut bytes = bytes.strip_prefix(SIGNATURE)?;
        let mut next = || {
            let (length, rest) = bytes.split_first_chunk()?;
            let section;
            (section, bytes) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some(section)
        };
        let text = |section| str::from_utf8(section).ok();
        let floats = |section: &[u8]| -> Vec<f32> {
            section.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
        };
        Some(Self {
            language,
            embeddings: Embeddings::new(text(next()?)?, floats(next()?), floats(next()?), next()?)?,
            aspects: text(next()?)?,
            lexicon: text(next()?)?,
            polarity: Regression::new(&floats(next()?))?,
            topicality: Regression::new(&floats(next()?))?,
            seed_similarity: *floats(next()?).first()?,
        })
    }

    /// The catalogue: each domain with its cues, followed by its aspects with their seeds.
    pub fn list_aspects(&self) -> Vec<Entry> {
        parse_entries(self.aspects)
    }

    pub fn list_lexicon(&self) -> Vec<Entry> {
        parse_entries(self.lexicon)
    }
}

fn parse_entries(text: &'static str) -> Vec<Entry> {
    let parse_line = |line: &'static str| {
        let (key, terms) = line.split_once(':')?;
        Some((key, terms.split_terminator(',').collect()))
    };
    text.split('\n').filter_map(parse_line).collect()
}

/// The words of `term`, normalized as those of a review are.
pub fn split_term(term: &str) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(term, TextRules::Default, |_, word| {
        words.extend((!word.is_empty()).then(|| word.to_owned()));
    });
    words
}
