//! Recipes: saved settings that are applied to another file.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::options::{PhraseSource, Themes};
use super::{Operation, Reading, Selection};
use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::{Explode, Step};
use crate::text::{Language, Stopwords, TextRules};
use crate::topic::TopicDefinitions;

/// How to read some files, which of their reviews to select, and what to count in those.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recipe {
    pub version: RecipeVersion,
    /// The options for `open`: roles, scale, format and encoding.
    #[cfg_attr(
        feature = "typescript",
        ts(optional, as = "Option<crate::datasource::ReadOptions>")
    )]
    pub read: Option<IgnoredAny>,
    pub steps: Option<Vec<RecipeStep>>,
    pub selection: Option<Selection>,
    pub text_rules: Option<TextRules>,
    pub language: Option<Language>,
    pub stopwords: Option<Stopwords>,
    pub phrases_in: Option<PhraseSource>,
    pub themes: Option<Themes>,
    /// The topics that a report counts if it includes `topics`.
    pub definitions: Option<TopicDefinitions>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(type = "1"))]
#[serde(try_from = "u32")]
pub struct RecipeVersion;

impl TryFrom<u32> for RecipeVersion {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        if version == 1 {
            Ok(Self)
        } else {
            Err(format!("recipe.version must be 1, not {version}."))
        }
    }
}

/// A change to each record. `derive` names a new field: the value at `from`, or its length.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "a step must be one of { explode }, { derive, from }, { drop } and { select }")]
pub enum RecipeStep {
    Explode {
        explode: String,
    },
    Derive {
        derive: String,
        from: String,
        #[cfg_attr(feature = "typescript", ts(optional))]
        length: Option<bool>,
    },
    Drop {
        drop: Vec<String>,
    },
    Select {
        select: Vec<String>,
    },
}

impl Recipe {
    pub fn reading(&self) -> Reading {
        let Self { text_rules, language, phrases_in, .. } = *self;
        Reading { text_rules, language, stopwords: self.stopwords.clone(), phrases_in }
    }

    /// The whole recipe: `explode` and `derive`, the selection, and last `drop` and `select`.
    /// In that order, a step or a condition can read a field that the output omits.
    pub fn to_operations(&self) -> Result<Vec<Operation>> {
        let mut operations = self.to_review_operations(&self.reading())?;
        operations.extend(self.build_projections().map(|expr| Operation::Step(Step::Map(expr))));
        Ok(operations)
    }

    /// The operations that determine the reviews, with phrases matched under `reading`.
    pub fn to_review_operations(&self, reading: &Reading) -> Result<Vec<Operation>> {
        let steps = self.steps.iter().flatten().filter_map(RecipeStep::to_record_step);
        let mut operations: Vec<_> = steps.map(Operation::Step).collect();
        if let Some(selection) = &self.selection {
            operations.extend(selection.to_operations(reading)?);
        }
        Ok(operations)
    }

    /// The `drop` and `select` steps, adjusted to keep the fields that later steps derive.
    fn build_projections(&self) -> impl Iterator<Item = Expr> {
        let steps = self.steps.as_deref().unwrap_or_default();
        steps.iter().enumerate().filter_map(move |(index, step)| {
            let mut derived_later = steps[index..].iter().filter_map(|step| match step {
                RecipeStep::Derive { derive, .. } => Some(derive),
                _ => None,
            });
            match step {
                RecipeStep::Drop { drop } => {
                    let is_dropped = |name: &&String| derived_later.clone().all(|new| new != *name);
                    let names = drop.iter().filter(is_dropped).cloned().collect();
                    Some(Expr::Drop(Expr::Record.into(), names))
                }
                RecipeStep::Select { select } => {
                    let mut fields = Vec::<(String, Expr)>::new();
                    for name in select.iter().chain(&mut derived_later) {
                        if fields.iter().all(|(other, _)| other != name) {
                            fields.push((name.clone(), Expr::field(name)));
                        }
                    }
                    Some(Expr::Object(fields.into()))
                }
                _ => None,
            }
        })
    }
}

impl RecipeStep {
    /// `None` for a projection.
    fn to_record_step(&self) -> Option<Step> {
        match self {
            Self::Explode { explode } => Some(Step::Explode(Explode::new(explode))),
            Self::Derive { derive, from, length } => {
                let value = match length {
                    Some(true) => Expr::field(from).call("length", []),
                    _ => Expr::field(from),
                };
                Some(Step::Map(Expr::Derive(Expr::Record.into(), [(derive.clone(), value)].into())))
            }
            Self::Drop { .. } | Self::Select { .. } => None,
        }
    }
}
