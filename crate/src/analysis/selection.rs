//! Selections: conditions on reviews as plain data, and their compilation to filters.

use serde::{Deserialize, Serialize};

use super::options::OrderedMap;
use super::topics::build_topic_predicate;
use super::{IsoDate, Operation, Reading, text_length_expr};
use crate::common::error::{Code, Result};
use crate::expr::Expr;
use crate::plan::Step;
use crate::review::Role;
use crate::text::{Language, PhraseSpec, Stopwords, TextRules};
use crate::topic::TopicFilter;
use crate::value::Value;
use crate::value::date::DAY;

/// The reviews that meet every condition. An empty list or string is no condition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Selection {
    /// Values of a report's `ratings`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratings: Option<Vec<Label>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sentiment: Option<Sentiment>,
    /// The first day, inclusive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<IsoDate>,
    /// The last day, inclusive.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<IsoDate>,
    /// Product ids, whatever the file calls their field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub products: Option<Vec<Label>>,
    /// The allowed values of each field or path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "Record<string, (Label | null)[]>"))]
    pub values: Option<OrderedMap<Vec<Label>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpful: Option<bool>,
    /// The minimum number of characters of text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_length: Option<u32>,
    /// The maximum number of characters of text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_length: Option<u32>,
    /// A substring of the title or the text, in any letter case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<String>,
    /// A review must contain at least one of these phrases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrases: Option<Vec<PhraseSpec>>,
    /// A review must also contain a phrase of each of these lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub and_phrases: Option<Vec<Vec<PhraseSpec>>>,
    /// Conditions on topics, from the `selection` of a topic. All must hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topics: Option<Vec<TopicFilter>>,
    /// `"remove"` keeps the first copy of each review among those that `products` and `values` allow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates: Option<DuplicatePolicy>,
    /// Further selections, applied in order after the other keys.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all: Option<Vec<Selection>>,
    /// Excludes the reviews of this selection.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not: Option<Box<Selection>>,
}

/// A rating, an id or another value that reviews can be grouped by.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged, expecting = "a string, a number, true, false or null")]
pub enum Label {
    #[cfg_attr(feature = "typescript", ts(skip))]
    Null(()),
    Bool(bool),
    Number(f64),
    Text(String),
}

/// The discriminants are the values of the `sentiment` role.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Sentiment {
    Negative = -1,
    Neutral = 0,
    Positive = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum DuplicatePolicy {
    Keep,
    Remove,
}

impl Selection {
    pub fn from_phrases(phrases: Vec<PhraseSpec>) -> Self {
        // An empty list would be no condition.
        let not = phrases.is_empty().then(Box::default);
        Self { phrases: Some(phrases), not, ..Self::default() }
    }

    /// Compiles the selection. With no condition, the list is empty and nested records stay nested.
    pub fn to_operations(&self, reading: &Reading) -> Result<Vec<Operation>> {
        let to_filter = |predicate| Operation::Step(Step::Filter(predicate));
        let mut operations = Vec::new();
        for selection in self.flatten() {
            operations.extend(selection.build_copy_predicates()?.into_iter().map(to_filter));
            if selection.duplicates == Some(DuplicatePolicy::Remove) {
                operations.push(Operation::RemoveDuplicates);
            }
            operations
                .extend(selection.build_review_predicates(reading)?.into_iter().map(to_filter));
        }
        if !operations.is_empty() {
            operations.insert(0, Operation::Step(Step::Reviews));
        }
        Ok(operations)
    }

    /// Whether a review is selected. Fails if the selection removes duplicates, which depends on
    /// other reviews. `name` is the parameter that the error names.
    pub fn to_predicate(&self, name: &str, reading: &Reading) -> Result<Expr> {
        if self.removes_duplicates() {
            let message = format!("{name} cannot remove duplicates. Remove them beforehand.");
            return Err(Code::InvalidArgument.with_message(message));
        }
        self.to_predicate_ignoring_duplicates(reading)
    }

    pub fn to_predicate_ignoring_duplicates(&self, reading: &Reading) -> Result<Expr> {
        let mut predicates = Vec::new();
        for selection in self.flatten() {
            predicates.extend(selection.build_copy_predicates()?);
            predicates.extend(selection.build_review_predicates(reading)?);
        }
        let conjunction = predicates.into_iter().reduce(|left, right| left.call("and", [right]));
        Ok(conjunction.unwrap_or_else(|| Expr::literal(&Value::Bool(true))))
    }

    pub fn removes_duplicates(&self) -> bool {
        self.flatten().iter().any(|selection| selection.duplicates == Some(DuplicatePolicy::Remove))
    }

    /// This selection and, depth first, the members of `all`.
    pub fn flatten(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.all.iter().flatten().flat_map(Self::flatten)).collect()
    }

    /// `phrases` and each list of `and_phrases`, but for the empty ones.
    pub fn phrase_lists(&self) -> impl Iterator<Item = &Vec<PhraseSpec>> {
        self.phrases.iter().chain(self.and_phrases.iter().flatten()).filter(|list| !list.is_empty())
    }

    /// The conditions on which copies of one review can differ. They apply before duplicates are
    /// removed, so that a selected product keeps a copy of each of its reviews.
    fn build_copy_predicates(&self) -> Result<Vec<Expr>> {
        let products = self.products.iter().map(|ids| (Expr::Role(Role::Product), ids));
        let fields = self.values.iter().flat_map(|values| &values.0);
        let conditions = products.chain(fields.map(|(path, labels)| (Expr::field(path), labels)));
        conditions.filter_map(|(expr, labels)| build_is_in(expr, labels)).collect()
    }

    fn build_review_predicates(&self, reading: &Reading) -> Result<Vec<Expr>> {
        self.validate_ranges()?;
        let (role, length) = (Expr::Role, text_length_expr);
        let comparisons = [
            (role(Role::Sentiment), "eq", self.sentiment.map(|sentiment| (sentiment as i8).into())),
            (role(Role::Time), "gte", self.from.map(IsoDate::timestamp)),
            (role(Role::Time), "lt", self.to.map(|day| day.timestamp() + DAY)),
            (length(), "gte", self.min_length.map(f64::from)),
            (length(), "lte", self.max_length.map(f64::from)),
        ];
        let mut predicates = Vec::new();
        if let Some(ratings) = &self.ratings {
            predicates.extend(build_is_in(role(Role::Rating), ratings).transpose()?);
        }
        for (expr, operator, bound) in comparisons {
            let bound = bound.map(|bound| Expr::literal(&Value::Number(bound)));
            predicates.extend(bound.map(|bound| expr.call(operator, [bound])));
        }
        predicates.extend(self.helpful.map(|is_helpful| match is_helpful {
            true => role(Role::IsHelpful),
            false => complement(role(Role::IsHelpful)),
        }));
        if let Some(search) = self.search.as_deref().filter(|search| !search.is_empty()) {
            let texts = [role(Role::Title), role(Role::Text)];
            predicates.push(Expr::call_with("search", &[search.into()], texts)?);
        }
        for phrases in self.phrase_lists() {
            predicates.push(build_mentions(phrases, reading)?);
        }
        for filter in self.topics.iter().flatten() {
            predicates.push(build_topic_predicate(filter)?);
        }
        if let Some(excluded) = &self.not {
            predicates.push(complement(excluded.to_predicate("selection.not", reading)?));
        }
        Ok(predicates)
    }

    fn validate_ranges(&self) -> Result<()> {
        let message = match (self.from.zip(self.to), self.min_length.zip(self.max_length)) {
            (Some((from, to)), _) if from.timestamp() > to.timestamp() => {
                format!("selection.to must be on or after from ({from}), not {to}.")
            }
            (_, Some((min, max))) if min > max => {
                format!("selection.maxLength must be at least minLength ({min}), not {max}.")
            }
            _ => return Ok(()),
        };
        Err(Code::InvalidArgument.with_message(message))
    }
}

/// True where `predicate` is false or missing.
pub fn complement(predicate: Expr) -> Expr {
    predicate.call("fillNull", [Expr::literal(&Value::Bool(false))]).call("not", [])
}

/// `None` if `labels` is empty, which is no condition.
fn build_is_in(expr: Expr, labels: &[Label]) -> Option<Result<Expr>> {
    let values = labels.iter().map(|label| match label {
        Label::Null(()) => Value::Null,
        Label::Bool(flag) => Value::Bool(*flag),
        Label::Number(number) => Value::number(*number),
        Label::Text(text) => text.as_str().into(),
    });
    (!labels.is_empty()).then(|| Expr::call_with("isIn", &[Value::list(values)], [expr]))
}

fn build_mentions(phrases: &[PhraseSpec], reading: &Reading) -> Result<Expr> {
    let query_options = Value::object([("language", language_to_value(reading.language))]);
    let options = [Value::list(phrases.iter().map(phrase_to_value)), query_options];
    Expr::call_with("mentions", &options, reading.text_exprs())
}

/// `spec` in its JSON form, as the options of a function are given.
fn phrase_to_value(spec: &PhraseSpec) -> Value<'_> {
    let PhraseSpec::Listed(listed) = spec else { return spec.text().into() };
    let to_list = |words: &Option<Vec<String>>| match words {
        Some(words) => Value::list(words.iter().map(|word| word.as_str().into())),
        None => Value::Null,
    };
    let stopwords = listed.stopwords.as_ref().map(|Stopwords { add, remove, replace }| {
        let lists = [("add", add), ("remove", remove), ("replace", replace)];
        ("stopwords", Value::object(lists.map(|(key, words)| (key, to_list(words)))))
    });
    let text_rules = listed.text_rules.map(|rules| match rules {
        TextRules::Default => ("textRules", "default".into()),
        TextRules::Nltk => ("textRules", "nltk".into()),
    });
    let entries =
        [("phrase", spec.text().into()), ("language", language_to_value(listed.language))];
    Value::object(entries.into_iter().chain(text_rules).chain(stopwords))
}

fn language_to_value(language: Option<Language>) -> Value<'static> {
    language.map_or(Value::Null, |language| language.code().into())
}
