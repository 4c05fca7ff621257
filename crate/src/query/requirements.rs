//! Finds what a request reads: the roles, and the fields of its input.
//!
//! The matches are exhaustive, so that a new step or query must declare what it reads.

use serde::Serialize;

use super::plan::{Choice, Plan, Steps};
use super::{Query, Request};
use crate::aggregate::{Sort, TopRecords};
use crate::analysis::Operation;
use crate::expr::{Expr, Role, split_path};
use crate::plan::Step;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Requirements {
    /// The roles that the request may read. If there are any, it depends on the inferred schema.
    pub roles: Vec<Role>,
    /// The top-level fields that the request may read, with repeats; null if it may read any.
    pub fields: Option<Vec<String>>,
}

impl Request {
    pub fn find_requirements(&self) -> Requirements {
        let mut requirements = Requirements { roles: Vec::new(), fields: Some(Vec::new()) };
        requirements.visit_plan(&self.plan);
        self.queries.iter().for_each(|query| requirements.visit_query(query));
        requirements
    }
}

impl Requirements {
    fn visit_query(&mut self, query: &Query) {
        match query {
            Query::Count(()) | Query::Requirements(_) => {}
            Query::Describe(expr) => self.visit_expr(expr),
            Query::Foldby(foldby) => {
                self.visit_expr(&foldby.key);
                foldby.reducers.iter().for_each(|reducer| self.visit_expr(&reducer.of));
            }
            Query::Reduce(reducer) => self.visit_expr(&reducer.of),
            Query::Matrix(columns) => columns.iter().for_each(|column| self.visit_expr(column)),
            Query::Phrases(options) => options.texts.iter().for_each(|text| self.visit_expr(text)),
            Query::Topk(TopRecords { key, .. })
            | Query::Sort(Sort { key, .. })
            | Query::Groupby(key) => {
                self.visit_expr(key);
                self.require_all_fields();
            }
            Query::Schema(()) | Query::Page(_) => self.require_all_fields(),
            Query::After(steps, query) => {
                self.visit_steps(steps);
                self.visit_query(query);
            }
            Query::Analysis(_) | Query::Report(_) | Query::Source(()) | Query::Problems(()) => {
                self.require_all_roles()
            }
        }
    }

    fn visit_plan(&mut self, plan: &Plan) {
        match plan {
            Plan::Dataset(_) => {}
            Plan::Concat(plans) => plans.iter().for_each(|plan| self.visit_plan(plan)),
            Plan::Then(input, steps) => {
                self.visit_plan(input);
                self.visit_steps(steps);
            }
            Plan::Choose(input, choice) => {
                self.visit_plan(input);
                match choice {
                    Choice::Distinct(key, exempt) => {
                        exempt.iter().chain([key]).for_each(|expr| self.visit_expr(expr));
                    }
                    Choice::Sample(..) => {}
                }
            }
            Plan::Join(input, table, join) => {
                [input, table].into_iter().for_each(|plan| self.visit_plan(plan));
                [&join.key, &join.table_key, &join.table_record]
                    .into_iter()
                    .for_each(|key| self.visit_expr(key));
                self.require_all_fields();
            }
        }
    }

    fn visit_steps(&mut self, steps: &Steps) {
        for operation in &steps.0 {
            match operation {
                Operation::Step(step) => self.visit_step(step),
                Operation::RemoveDuplicates
                | Operation::FilterNested(_)
                | Operation::AddTopics(_) => self.require_all_roles(),
            }
        }
    }

    fn visit_step(&mut self, step: &Step) {
        match step {
            Step::Filter(expr) | Step::Map(expr) | Step::DistinctReviews(Some(expr)) => {
                self.visit_expr(expr)
            }
            Step::Flatten | Step::Explode(_) | Step::Reviews => self.require_all_fields(),
            Step::DistinctReviews(None) => {}
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Get(parent, path) if matches!(**parent, Expr::Record) => {
                // A name can contain dots, so any prefix of the path can be one.
                let names = split_path(path).map(|(head, _)| head).chain([path.as_str()]);
                if let Some(fields) = &mut self.fields {
                    fields.extend(names.map(String::from));
                }
            }
            Expr::Record => self.require_all_fields(),
            Expr::Role(role) => {
                self.roles.push(*role);
                self.require_all_fields();
            }
            _ => expr.children().for_each(|child| self.visit_expr(child)),
        }
    }

    fn require_all_fields(&mut self) {
        self.fields = None;
    }

    fn require_all_roles(&mut self) {
        self.roles.extend(Role::ALL);
        self.require_all_fields();
    }
}
