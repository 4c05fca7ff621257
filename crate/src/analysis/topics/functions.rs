//! Topics as expressions, for selections and for `withTopics`.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::TopicDefinitionOptions;
use super::sample::get_classifier;
use crate::analysis::select_reviews;
use crate::common::error::{Code, Result};
use crate::execution::Scan;
use crate::expr::functions::{Definition, Function, Options};
use crate::expr::{Evaluator, Expr, Role};
use crate::plan::{PartitionView, Step};
use crate::table::{Column, StringLists};
use crate::text::Language;
use crate::topic::{
    Classifier, ReviewMentions, Side, TopicDefinition, TopicDefinitions, TopicFilter,
};
use crate::value::Value;

/// The arguments of each function.
const ARGUMENTS: [Role; 3] = [Role::Title, Role::Text, Role::Sentiment];

/// The first option of each is the definitions. The second option of `topicNames` is the side.
pub const FUNCTIONS: &[Definition] = &[
    Definition::with_options("topicNames", 3..=3, build_topic_names),
    Definition::with_options("inferredSentiment", 3..=3, build_inferred_sentiment),
];

/// The options of `withTopics`.
#[derive(Clone, Debug, Hash, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TopicColumnOptions {
    pub source: TopicDefinitionOptions,
    pub inferred_sentiment: bool,
}

/// The reviews of `scan`, each with the names of its topics on each side.
pub async fn add_topic_columns(scan: &Scan, options: &TopicColumnOptions) -> Result<Scan> {
    let classifier = get_classifier(&select_reviews(scan), &options.source).await?;
    let definitions = encode_definitions(&classifier.definitions);
    let mut fields = Vec::new();
    for side in Side::ALL {
        fields.push((side.name().into(), call_function("topicNames", &definitions, side)?));
    }
    if options.inferred_sentiment {
        let name = "inferredSentiment";
        fields.push((name.into(), call_function(name, &definitions, Side::Complaints)?));
    }
    let record = Expr::Derive(Expr::Record.into(), fields.into());
    Ok(scan.with_step(Step::Reviews).with_step(Step::Map(record)))
}

/// Whether a review passes `filter`.
pub fn build_topic_predicate(filter: &TopicFilter) -> Result<Expr> {
    let definitions = encode_definitions(&filter.to_definitions());
    let count = call_function("topicNames", &definitions, filter.side)?.call("length", []);
    let operator = if filter.exclude == Some(true) { "eq" } else { "gt" };
    let predicate = count.call(operator, [Expr::literal(&Value::Number(0.0))]);
    if filter.inferred_negative != Some(true) {
        return Ok(predicate);
    }
    let sentiment = call_function("inferredSentiment", &definitions, filter.side)?;
    Ok(predicate.call("and", [sentiment.call("eq", [Expr::literal(&"negative".into())])]))
}

/// The mentions of all rows of the view's table, which are computed once for each partition.
pub(super) fn classify_view(
    view: &PartitionView,
    classifier: &Classifier,
) -> Result<Arc<ReviewMentions>> {
    let arguments = ARGUMENTS.iter().map(|&role| view.bind(&Expr::Role(role)));
    Ok(classify_table(&view.evaluator(), &arguments.collect::<Result<Vec<_>>>()?, classifier))
}

fn classify_table(
    evaluator: &Evaluator,
    arguments: &[Expr],
    classifier: &Classifier,
) -> Arc<ReviewMentions> {
    evaluator.get_or_compute(("topics", classifier.key, arguments), |all_rows| {
        let tokenize = |text| all_rows.tokens(text, classifier.lexicon());
        let columns = [tokenize(&arguments[0]), tokenize(&arguments[1])];
        classifier.classify(&columns, &all_rows.numbers(&arguments[2]))
    })
}

fn call_function(name: &str, definitions: &Value, side: Side) -> Result<Expr> {
    let options = [definitions.borrowed(), side.name().into()];
    Expr::call_with(name, &options, ARGUMENTS.map(Expr::Role))
}

fn build_topic_names(name: &str, options: Options) -> Result<Function> {
    let classifier = Classifier::try_from(decode_definitions(&options.get(0))?)?;
    let side: Side = decode_variant(&options.get(1))?;
    Ok(Function::new(name, move |evaluator, arguments| {
        let mentions = classify_table(evaluator, arguments, &classifier);
        let (mut lists, mut topics) = (StringLists::default(), Vec::new());
        for &row in evaluator.rows().0 {
            topics.clear();
            lists.push_list(Some(mentions.get(row)), |lists, mentions| {
                for mention in mentions.iter().filter(|mention| mention.side == side) {
                    let (_, topic) = classifier.get_term(mention.term);
                    if !topics.contains(&topic) {
                        topics.push(topic);
                        lists.push(classifier.definitions.topics[topic].get_name(side));
                    }
                }
            });
        }
        lists.into()
    }))
}

fn build_inferred_sentiment(name: &str, options: Options) -> Result<Function> {
    let classifier = Classifier::try_from(decode_definitions(&options.get(0))?)?;
    Ok(Function::new(name, move |evaluator, arguments| {
        let mentions = classify_table(evaluator, arguments, &classifier);
        let get_label = |&row: &u32| match mentions.inferred_sentiments[row as usize] {
            ..0 => "negative".into(),
            0 => Value::Null,
            1.. => "positive".into(),
        };
        Column::Values(evaluator.rows().0.iter().map(get_label).collect())
    }))
}

/// What classification needs of `definitions`, as the option of a function.
fn encode_definitions(definitions: &TopicDefinitions) -> Value<'static> {
    let encode_texts =
        |texts: &[String]| Value::list(texts.iter().map(|text| text.as_str().into()));
    let topics = definitions.topics.iter().map(|topic| {
        let sides = Side::ALL.into_iter().filter(|&side| topic.is_counted(side));
        Value::list([
            topic.name.as_str().into(),
            topic.get_name(Side::Praise).into(),
            encode_texts(&topic.words),
            encode_texts(topic.terms.as_deref().unwrap_or_default()),
            Value::list(sides.map(|side| side.name().into())),
        ])
    });
    let corrections = definitions.polarity.iter().flatten();
    let polarity =
        Value::object(corrections.map(|(word, &tenths)| (word, Value::Number(tenths.into()))));
    Value::list([definitions.language.code().into(), polarity, Value::list(topics)]).into_owned()
}

fn decode_definitions(value: &Value) -> Result<TopicDefinitions> {
    let decode_text = |text: Value| text.to_text().unwrap_or_default().into_owned();
    let [language, polarity, encoded_topics] = split_list(value);
    let language: Language = decode_variant(&language)?;
    let mut definitions = TopicDefinitions { language, ..Default::default() };
    for (word, tenths) in polarity.entries() {
        let tenths = tenths.as_number().unwrap_or_default() as i8;
        definitions.polarity.get_or_insert_default().insert(word.into(), tenths);
    }
    for topic in encoded_topics.items() {
        let [name, praise_name, words, terms, sides] = split_list(&topic);
        definitions.topics.push(TopicDefinition {
            name: decode_text(name),
            praise_name: Some(decode_text(praise_name)),
            words: words.items().map(decode_text).collect(),
            terms: Some(terms.items().map(decode_text).collect()),
            sides: Some(sides.items().map(|side| decode_variant(&side)).collect::<Result<_>>()?),
            ..Default::default()
        });
    }
    Ok(definitions)
}

/// The first items of `list`, with null for those that it lacks.
fn split_list<'a, const LENGTH: usize>(list: &'a Value) -> [Value<'a>; LENGTH] {
    let mut items = list.items();
    std::array::from_fn(|_| items.next().unwrap_or_default())
}

fn decode_variant<T: for<'a> Deserialize<'a>>(name: &Value) -> Result<T> {
    T::deserialize(StrDeserializer::<ValueError>::new(name.as_str().unwrap_or_default()))
        .map_err(|error| Code::InvalidArgument.with_message(error.to_string()))
}
