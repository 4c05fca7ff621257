//! The plain data that determines how reviews are classified.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::common::error::{Code, Result};
use crate::text::Language;

/// The kind of clause in which a topic is mentioned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TopicSide"))]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Complaints,
    Praise,
    Requests,
}

impl Side {
    pub const ALL: [Self; 3] = [Self::Complaints, Self::Praise, Self::Requests];

    pub fn name(self) -> &'static str {
        ["complaints", "praise", "requests"][self as usize]
    }
}

/// One topic. Its matches do not depend on any other topic.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct TopicDefinition {
    /// Unique, and unchanged by a rename.
    pub id: String,
    pub name: String,
    /// The name in the list of praise, if it differs: "Punctuality" for "Delays".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub praise_name: Option<String>,
    /// Words and phrases of up to three words. Words of similar meaning match too.
    #[serde(default)]
    pub words: Vec<String>,
    /// Words and phrases that match only themselves and their inflections.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<String>>,
    /// The sides on which it is counted; all by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sides: Option<Vec<Side>>,
    /// Neither counted nor listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// Listed even if it is not among the `k` largest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned: Option<bool>,
}

impl TopicDefinition {
    pub fn get_name(&self, side: Side) -> &str {
        self.praise_name.as_ref().filter(|_| side == Side::Praise).unwrap_or(&self.name)
    }

    pub fn is_counted(&self, side: Side) -> bool {
        self.hidden != Some(true) && self.sides.as_ref().is_none_or(|sides| sides.contains(&side))
    }
}

/// Tenths of a point to add to the polarity of each word.
pub type PolarityCorrections = BTreeMap<String, i8>;

/// Everything that determines the counts of topics, as plain JSON.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct TopicDefinitions {
    #[cfg_attr(feature = "typescript", ts(type = "1"))]
    pub version: u8,
    /// The language of the model.
    pub language: Language,
    pub topics: Vec<TopicDefinition>,
    /// Tenths of a point to add to the polarity of some words, fitted to the ratings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, number>"))]
    pub polarity: Option<PolarityCorrections>,
}

impl TopicDefinitions {
    pub const VERSION: u8 = 1;

    pub fn validate(&self) -> Result<()> {
        let mut ids = HashSet::default();
        let message = if self.version != Self::VERSION {
            format!("definitions.version must be {}, not {}.", Self::VERSION, self.version)
        } else if let Some(topic) = self.topics.iter().find(|topic| !ids.insert(&topic.id)) {
            format!("definitions.topics has the id {:?} twice.", topic.id)
        } else {
            return Ok(());
        };
        Err(Code::InvalidArgument.with_message(message))
    }

    /// A filter for the reviews that mention any of `topics` on `side`.
    pub fn to_filter(&self, name: &str, side: Side, topics: &[&TopicDefinition]) -> TopicFilter {
        let mut filter = TopicFilter {
            name: name.into(),
            side,
            language: self.language,
            words: Vec::new(),
            terms: Vec::new(),
            polarity: self.polarity.clone(),
            exclude: None,
            inferred_negative: None,
        };
        for topic in topics {
            filter.words.extend_from_slice(&topic.words);
            filter.terms.extend_from_slice(topic.terms.as_deref().unwrap_or_default());
        }
        filter
    }
}

/// The condition of a selection that a review mentions a topic. It needs no other definitions.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct TopicFilter {
    /// For display only.
    pub name: String,
    pub side: Side,
    pub language: Language,
    pub words: Vec<String>,
    pub terms: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, number>"))]
    pub polarity: Option<PolarityCorrections>,
    /// Selects the reviews that do not mention the topic.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exclude: Option<bool>,
    /// Also requires that the text of the review is negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inferred_negative: Option<bool>,
}

impl TopicFilter {
    /// Definitions whose only topic is that of the filter.
    pub fn to_definitions(&self) -> TopicDefinitions {
        let Self { language, words, terms, polarity, .. } = self.clone();
        let topic = TopicDefinition { words, terms: Some(terms), ..Default::default() };
        TopicDefinitions {
            version: TopicDefinitions::VERSION,
            language,
            topics: vec![topic],
            polarity,
        }
    }
}
