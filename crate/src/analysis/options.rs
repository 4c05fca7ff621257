//! Options that several analyses share.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::significant_phrases::Screening;
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::ngram::Corpus;
use crate::review::Role;
use crate::text::{Language, Stopwords, TextOptions, TextRules};

/// Which texts of a review to find phrases in, and by which rules.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub text_rules: Option<TextRules>,
    /// The language of every review. By default it is detected.
    pub language: Option<Language>,
    pub stopwords: Option<Stopwords>,
    /// `"text"` by default.
    pub phrases_in: Option<PhraseSource>,
}

/// The part of a review that phrases are read from.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PhraseSource {
    Text,
    Title,
    Both,
}

impl Reading {
    pub fn roles(&self) -> &'static [Role] {
        match self.phrases_in {
            None | Some(PhraseSource::Text) => &[Role::Text],
            Some(PhraseSource::Title) => &[Role::Title],
            Some(PhraseSource::Both) => &[Role::Title, Role::Text],
        }
    }

    pub fn text_exprs(&self) -> Vec<Expr> {
        self.roles().iter().copied().map(Expr::Role).collect()
    }

    pub fn text_options(&self) -> TextOptions {
        let Self { text_rules, language, stopwords, .. } = self.clone();
        TextOptions { text_rules, language, stopwords }
    }

    pub async fn build_corpus(&self, scan: &Scan) -> Result<Arc<Corpus>> {
        Corpus::new(scan, self.text_exprs(), &self.text_options()).await
    }

    /// Takes each option that is unset from `fallback`.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            text_rules: self.text_rules.or(fallback.text_rules),
            language: self.language.or(fallback.language),
            stopwords: self.stopwords.or(fallback.stopwords),
            phrases_in: self.phrases_in.or(fallback.phrases_in),
        }
    }
}

/// The length of each list of significant phrases, and the thresholds of their tests.
#[derive(Clone, Copy, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields, rename = "Screening"))]
#[serde(rename_all = "camelCase")]
pub struct ScreeningOptions {
    /// The maximum number of phrases in each list, up to 100.
    pub k: Option<usize>,
    /// Phrases in fewer reviews are not tested. By default it grows with the data, from 3.
    pub min_reviews: Option<u32>,
    /// The expected share of false findings among the significant ones; 0.05 by default.
    pub false_discovery_rate: Option<f64>,
}

impl ScreeningOptions {
    pub fn with_default_k(self, default_k: usize) -> Screening {
        let Self { k, min_reviews, false_discovery_rate } = self;
        Screening { k: k.unwrap_or(default_k), min_reviews, false_discovery_rate }
    }
}

/// The phrases of each theme, by its name.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "Record<string, string[]>"))]
pub struct Themes(pub OrderedMap<Vec<String>>);

/// The entries of a JSON object, in the order written.
#[derive(Clone, Debug)]
pub struct OrderedMap<V>(pub Vec<(String, V)>);

impl<V: Serialize> Serialize for OrderedMap<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for OrderedMap<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(OrderedMapVisitor(PhantomData))
    }
}

struct OrderedMapVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for OrderedMapVisitor<V> {
    type Value = OrderedMap<V>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(OrderedMap)
    }
}
