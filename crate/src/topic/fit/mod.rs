//! Fits topic definitions to a sample of reviews.

mod catalogue;
mod discovery;
mod polarity;
mod sample;

pub use sample::SampledReview;

use self::sample::Sample;
use super::definitions::{Side, TopicDefinition, TopicDefinitions};
use super::model::split_term;
use super::words::WordTable;
use crate::common::error::Result;
use crate::text::Language;

/// The correction, in tenths, of a discovered word that names a problem by itself.
const PROBLEM_CORRECTION: i8 = -10;
/// The cosine from which two names say the same thing.
const NAME_SIMILARITY: f32 = 0.6;

/// The aspects of the reviews' domains, the topics that those lack, and corrections to polarity.
pub fn fit_definitions(reviews: &[SampledReview], language: Language) -> Result<TopicDefinitions> {
    let version = TopicDefinitions::VERSION;
    let mut definitions = TopicDefinitions { version, language, ..Default::default() };
    let table = WordTable::new(&definitions)?;
    let mut sample = Sample::new(reviews, &table);
    definitions.topics = catalogue::select_aspects(&mut sample, table.model);

    let table = WordTable::new(&definitions)?;
    sample.classify(&table);
    let mut problem_words = Vec::new();
    for side in Side::ALL {
        for topic in discovery::discover_topics(&mut sample, &table, side) {
            if side == Side::Complaints && topic.is_exclusive {
                problem_words.extend(topic.definition.terms.iter().flatten().cloned());
            }
            add_or_merge(&mut definitions.topics, topic.definition, &table);
        }
    }
    let mut corrections = polarity::fit_corrections(&sample, &table);
    for word in problem_words {
        corrections.insert(word, PROBLEM_CORRECTION);
    }
    definitions.polarity = Some(corrections).filter(|corrections| !corrections.is_empty());
    Ok(definitions)
}

/// Adds the terms of `topic` to the first of `topics` with a similar name, or else adds `topic`.
fn add_or_merge(topics: &mut Vec<TopicDefinition>, topic: TopicDefinition, table: &WordTable) {
    let embed_name = |name: &str| table.model.embeddings.embed(&split_term(name).join(" "));
    let vector = embed_name(&topic.name);
    let is_similar = |name: &str| embed_name(name).cosine(&vector) >= NAME_SIMILARITY;
    let Some(other) = topics.iter_mut().find(|other| other.name.split(" and ").any(is_similar))
    else {
        return topics.push(topic);
    };
    other.terms.get_or_insert_default().extend(topic.terms.unwrap_or_default());
    if let (Some(sides), Some(added)) = (&mut other.sides, topic.sides) {
        *sides = Side::ALL
            .into_iter()
            .filter(|side| sides.contains(side) || added.contains(side))
            .collect();
    }
}
