//! The queries that a host can run on a plan. To add one, add a line to [`Query`], to [`Answer`]
//! and to `execute_query`.

mod compile;
mod plan;
mod refine;
mod requirements;

use std::rc::Rc;

use futures_util::future::{try_join, try_join_all};
use serde::{Deserialize, Serialize};

pub use self::plan::{Plan, Steps};
pub use self::refine::{FileStatistics, StatisticsFold, refine};
pub use self::requirements::Requirements;
use crate::aggregate;
use crate::analysis::{
    AnalysisRequest, AnalysisResult, Report, ReportRequest, apply_operations, compute_report,
    run_analysis,
};
use crate::common::error::Result;
use crate::common::problem::Problem;
use crate::datasource::DatasetSchema;
use crate::diagnostics::{SourceReport, compute_source_report};
use crate::execution::{Context, QueryFuture, Scan, box_query};
use crate::expr::{Expr, Stray};
use crate::ngram;
use crate::output::{self, Batch};

/// Queries on one plan's records. They share their passes.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "JobRequest"))]
pub struct Request {
    pub plan: Plan,
    pub queries: Vec<Query>,
}

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Query {
    Analysis(AnalysisRequest),
    Report(Box<ReportRequest>),
    Count(()),
    Describe(Expr),
    Foldby(aggregate::Foldby),
    Phrases(ngram::PhraseOptions),
    Reduce(aggregate::Reducer),
    Topk(aggregate::TopRecords),
    Sort(aggregate::Sort),
    Groupby(Expr),
    Schema(()),
    Matrix(Vec<Expr>),
    Page(output::Paging),
    /// A query on the records after additional steps, which still shares the passes.
    After(Steps, Box<Query>),
    Source(()),
    /// The problems of `Source`, without a bound on their number.
    Problems(()),
    /// What another request reads. It needs no dataset.
    Requirements(Box<Request>),
}

/// The result of the query of the same name.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Answer {
    Analysis(AnalysisResult),
    Report(Box<Report>),
    Count(u64),
    Describe(aggregate::Summary),
    Foldby(aggregate::Groups),
    Phrases(Vec<ngram::PhraseRow>),
    /// A list of the one result.
    Reduce(Batch),
    Topk(Batch),
    Sort(aggregate::SortedPage),
    Groupby(Batch),
    Schema(aggregate::Schema),
    Matrix(aggregate::Matrix),
    Page(output::Page),
    /// Follows the answers, if there were any such values.
    Strays(Vec<Stray>),
    Source(Box<SourceReport>),
    Problems(Vec<Problem>),
    Requirements(Requirements),
}

/// The answers to a request's queries, in order. They are computed under the inferred schema, and
/// again if refining it changes a layout, or a role that they read.
pub async fn execute_request(context: Rc<Context>, request: Request) -> Result<Vec<Answer>> {
    let roles = request.find_requirements().roles;
    // A page may start in mid-file or stop early, and statistics would extend its pass.
    let scans_all = request.queries.iter().any(|query| !matches!(query, Query::Page(_)));
    let needs_statistics = |schema: &DatasetSchema| {
        schema.files.iter().any(|file| {
            file.reviews.has_pending_override()
                || roles.iter().any(|&role| file.reviews.is_provisional(role))
        })
    };
    loop {
        let scan =
            Scan::new(context.clone(), compile::compile_plan(&context, &request.plan).await?);
        let shares_pass =
            scans_all && !roles.is_empty() && refine::has_unverified_schema(&scan, &|_| true)?;
        let answers = try_join_all(request.queries.iter().map(|query| execute_query(&scan, query)));
        let compute_statistics_if = async |condition| match condition {
            true => scan.fold(StatisticsFold).await.map(Some),
            false => Ok(None),
        };
        let (mut answers, mut statistics) =
            try_join(answers, compute_statistics_if(shares_pass)).await?;
        let strays = context.coercion_failures.take().0;
        if statistics.is_none() {
            let is_needed = refine::has_unverified_schema(&scan, &needs_statistics)?;
            statistics = compute_statistics_if(is_needed).await?;
        }
        if context.refine_layouts()? {
            continue;
        }
        let is_stale =
            statistics.map_or(Ok(false), |files| refine::refine_datasets(&scan, &files, &roles))?;
        if !is_stale && (roles.is_empty() || !refine::update_common_scale(&scan)?) {
            answers.extend((!strays.is_empty()).then_some(Answer::Strays(strays)));
            return Ok(answers);
        }
    }
}

fn execute_query<'a>(scan: &'a Scan, query: &'a Query) -> QueryFuture<'a, Answer> {
    match query {
        Query::Analysis(analysis) => box_query(run_analysis(scan, analysis), Answer::Analysis),
        Query::Report(request) => {
            box_query(compute_report(scan, request), |report| Answer::Report(report.into()))
        }
        Query::Count(()) => box_query(aggregate::count_records(scan), Answer::Count),
        Query::Describe(expr) => {
            box_query(aggregate::describe(scan, expr.clone()), Answer::Describe)
        }
        Query::Foldby(foldby) => box_query(aggregate::foldby(scan, foldby.clone()), Answer::Foldby),
        Query::Phrases(options) => {
            box_query(ngram::rank_phrases(scan, options.clone()), Answer::Phrases)
        }
        Query::Topk(topk) => box_query(scan.fold(topk.clone()), Answer::Topk),
        Query::Sort(sort) => box_query(aggregate::sort_records(scan, sort.clone()), Answer::Sort),
        Query::Groupby(key) => {
            box_query(aggregate::group_records(scan, key.clone()), Answer::Groupby)
        }
        Query::Schema(()) => box_query(scan.fold(aggregate::SchemaFold), Answer::Schema),
        Query::Matrix(columns) => {
            box_query(aggregate::compute_matrix(scan, columns.clone()), Answer::Matrix)
        }
        Query::Page(paging) => box_query(output::read_page(scan, paging.clone()), Answer::Page),
        Query::After(steps, query) => {
            Box::pin(
                async move { execute_query(&apply_operations(scan, &steps.0).await?, query).await },
            )
        }
        Query::Reduce(reducer) => box_query(aggregate::reduce(scan, reducer.clone()), |value| {
            Answer::Reduce(Batch::from_values([value].into_iter()))
        }),
        Query::Requirements(request) => {
            box_query(async { Ok(request.find_requirements()) }, Answer::Requirements)
        }
        Query::Source(()) => {
            box_query(compute_source_report(scan, false), |report| Answer::Source(report.into()))
        }
        Query::Problems(()) => {
            box_query(compute_source_report(scan, true), |report| Answer::Problems(report.problems))
        }
    }
}
