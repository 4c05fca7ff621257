//! The plan of a request, as a host writes it.

use std::hash::{Hash, Hasher};

use serde::Deserialize;

use crate::analysis::topics::TopicColumnOptions;
use crate::analysis::{Operation, Reading, Recipe, Selection};
use crate::common::error::{Error, Result};
use crate::expr::Expr;
use crate::plan::{Explode, Join, Step};

/// A source of records, and the operations on them.
#[derive(Clone, Debug, Hash, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Plan {
    /// The records of an open dataset.
    Dataset(u32),
    /// One plan's records after another's.
    Concat(Vec<Plan>),
    Then(Box<Plan>, Steps),
    Choose(Box<Plan>, Choice),
    /// The records, the table and the join.
    Join(Box<Plan>, Box<Plan>, Join),
}

/// A filter that depends on the order of all records, so it takes a separate pass.
#[derive(Clone, Debug, Hash, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Choice {
    /// The first record with each key, and all those for which the second expression is true.
    Distinct(Expr, Option<Expr>),
    /// Each record with a probability, by a seeded hash of its position.
    Sample(Probability, u64),
}

/// From 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Probability(pub f64);

impl Hash for Probability {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_bits().hash(state);
    }
}

/// A list of steps, compiled as it is deserialized.
#[derive(Clone, Debug, Hash, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(as = "Vec<PlanStep>"))]
#[serde(try_from = "Vec<PlanStep>")]
pub struct Steps(pub Vec<Operation>);

/// A [`Step`] of the same name, or a step on reviews that compiles to several operations.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Step"))]
#[serde(rename_all = "camelCase")]
pub enum PlanStep {
    Filter(Expr),
    Map(Expr),
    Flatten,
    Explode(Explode),
    Reviews,
    DistinctReviews(Option<Expr>),
    /// One record for each selected review.
    Where(Box<Selection>, Reading),
    /// The records that have selected reviews, with the other reviews removed.
    RecordsWhere(Box<Selection>, Reading),
    Recipe(Box<Recipe>),
    Topics(Box<TopicColumnOptions>),
}

impl PlanStep {
    fn into_operations(self) -> Result<Vec<Operation>> {
        let step = match self {
            Self::Filter(predicate) => Step::Filter(predicate),
            Self::Map(expr) => Step::Map(expr),
            Self::Flatten => Step::Flatten,
            Self::Explode(explode) => Step::Explode(explode),
            Self::Reviews => Step::Reviews,
            Self::DistinctReviews(key) => Step::DistinctReviews(key),
            Self::Where(selection, reading) => return selection.to_operations(&reading),
            Self::RecordsWhere(selection, reading) => {
                return Ok(vec![Operation::FilterNested(selection.to_operations(&reading)?)]);
            }
            Self::Topics(options) => return Ok(vec![Operation::AddTopics(options)]),
            Self::Recipe(recipe) => return recipe.to_operations(),
        };
        Ok(vec![Operation::Step(step)])
    }
}

impl TryFrom<Vec<PlanStep>> for Steps {
    type Error = Error;

    fn try_from(steps: Vec<PlanStep>) -> Result<Self> {
        let mut operations = Vec::new();
        for step in steps {
            operations.extend(step.into_operations()?);
        }
        Ok(Self(operations))
    }
}
