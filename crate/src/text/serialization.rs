//! Serializes terms by their spelling, because word ids differ between processes.
//!
//! A deserialized term is valid only while a lexicon exists, so a lexicon is deserialized first.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::language::Language;
use super::lexicon::Lexicon;
use super::options::TextOptions;
use super::phrase::Term;
use super::phrase_set::{PhraseSet, PhraseSpec};
use super::tokens::Tokenizer;

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (Tokenizer::current().vocabulary.get_word(self.stem()), self.modifiers())
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (stem, modifiers) = <(String, u32)>::deserialize(deserializer)?;
        Ok(Self(Self::from_stem(Tokenizer::current().vocabulary.intern(&stem)).0 | modifiers))
    }
}

impl Serialize for Lexicon {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.options, self.main_language).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Lexicon {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (options, language) = <(TextOptions, Language)>::deserialize(deserializer)?;
        Self::new(&options, language).map_err(|error| de::Error::custom(error.message))
    }
}

impl Serialize for PhraseSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.specs, self.language, self.detected_language).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for PhraseSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (specs, language, detected_language) =
            <(Vec<PhraseSpec>, _, _)>::deserialize(deserializer)?;
        Self::new(&specs, language, detected_language)
            .map_err(|error| de::Error::custom(error.message))
    }
}
