//! The report: the source diagnostics, the summary, and the analyses that are included.

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::compare::{Comparison, compare_sides};
use super::complaints::{Complaints, find_complaints};
use super::duplicates::{Duplicates, count_duplicates};
use super::helpfulness::{Helpfulness, HelpfulnessFold};
use super::options::{PhraseSource, ScreeningOptions, Themes};
use super::ranking::{Ranking, RankingOptions, rank_groups};
use super::summary::{ReviewSummary, summarize_reviews};
use super::themes::{ThemeCounts, count_themes};
use super::timeline::compute_timeline;
use super::topics::{TopicDefinitionOptions, Topics, find_topics};
use super::trends::{Trends, find_trends};
use super::{Reading, Recipe, TimeAxis, Timeline, apply_operations, select_reviews};
use crate::aggregate::count_records;
use crate::common::error::Result;
use crate::diagnostics::{SourceReport, compute_source_report};
use crate::execution::{QueryFuture, Scan, box_query};
use crate::text::{Language, Stopwords, TextRules};

const DEFAULT_PHRASE_COUNT: usize = 20;

/// The report options of `analyze`. Each takes precedence over the same key of `recipe`.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ReportRequest {
    /// Its `read` options are for the host to pass when it opens the dataset.
    pub recipe: Option<Recipe>,
    pub include: Option<Vec<Include>>,
    pub themes: Option<Themes>,
    /// The length of each list of phrases.
    pub phrases: Option<usize>,
    pub text_rules: Option<TextRules>,
    pub language: Option<Language>,
    pub stopwords: Option<Stopwords>,
    pub phrases_in: Option<PhraseSource>,
    /// The host's clock, in milliseconds since 1970.
    pub now: f64,
}

/// An analysis that a report can include, with its default options.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Include {
    Topics,
    Complaints,
    Compare,
    Timeline,
    Trends,
    Ranking,
    Helpfulness,
    Duplicates,
}

/// A report, as plain JSON.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Report {
    /// Its `records` counts the selected records. The other fields ignore the selection.
    #[serde(flatten)]
    pub source: SourceReport,
    /// The number of threads that ran.
    pub threads: usize,
    #[serde(flatten)]
    pub summary: ReviewSummary,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topics: Option<Topics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub complaints: Option<Complaints>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compare: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Timeline>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trends: Option<Trends>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranking: Option<Ranking>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub helpfulness: Option<Helpfulness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates: Option<Duplicates>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub themes: Option<ThemeCounts>,
}

/// Computes the report on the records of `scan`. Its parts run concurrently to share passes.
pub async fn compute_report(scan: &Scan, request: &ReportRequest) -> Result<Report> {
    let (reading, recipe) = (&request.resolve_reading(), request.recipe.as_ref());
    let operations = recipe.map(|recipe| recipe.to_review_operations(reading)).transpose()?;
    let records = &apply_operations(scan, &operations.unwrap_or_default()).await?;
    let reviews = &select_reviews(records);

    let themes = request.themes.as_ref().or(recipe.and_then(|recipe| recipe.themes.as_ref()));
    let themes = themes.filter(|themes| !themes.0.0.is_empty());
    let includes = |name| request.include.iter().flatten().any(|included| *included == name);
    let (axis, screening) =
        (TimeAxis { unit: None, now: request.now }, ScreeningOptions::default());
    let (sides, ranking_options) = ([None, None], RankingOptions::default());
    let definitions = recipe.and_then(|recipe| recipe.definitions.clone());
    let topic_options = TopicDefinitionOptions { definitions, language: reading.language };
    let phrase_count = request.phrases.unwrap_or(DEFAULT_PHRASE_COUNT);
    let (
        source,
        record_count,
        summary,
        topics,
        complaints,
        compare,
        timeline,
        trends,
        ranking,
        helpfulness,
        duplicates,
        themes,
    ) = try_join!(
        box_query(compute_source_report(records, false), |source| source),
        count_records(records),
        box_query(summarize_reviews(reviews, reading, phrase_count), |summary| summary),
        run_if(includes(Include::Topics), find_topics(reviews, &topic_options, None, axis)),
        run_if(includes(Include::Complaints), find_complaints(reviews, reading, screening, axis)),
        run_if(includes(Include::Compare), compare_sides(reviews, reading, screening, &sides)),
        run_if(includes(Include::Timeline), compute_timeline(reviews, axis)),
        run_if(includes(Include::Trends), find_trends(reviews, reading, screening, axis, None)),
        run_if(includes(Include::Ranking), rank_groups(records, &ranking_options)),
        run_if(includes(Include::Helpfulness), reviews.fold(HelpfulnessFold)),
        run_if(includes(Include::Duplicates), count_duplicates(reviews)),
        run_optional(themes.map(|themes| count_themes(reviews, reading, themes, axis))),
    )?;
    Ok(Report {
        source: SourceReport { records: record_count, ..source },
        threads: scan.context().thread_pool.thread_count(),
        summary,
        topics,
        complaints,
        compare,
        timeline,
        trends,
        ranking,
        helpfulness,
        duplicates,
        themes,
    })
}

impl ReportRequest {
    fn resolve_reading(&self) -> Reading {
        let Self { text_rules, language, phrases_in, .. } = *self;
        let reading =
            Reading { text_rules, language, stopwords: self.stopwords.clone(), phrases_in };
        reading.or(self.recipe.as_ref().map(Recipe::reading).unwrap_or_default())
    }
}

fn run_if<'a, T: 'a>(
    is_included: bool,
    analysis: impl Future<Output = Result<T>> + 'a,
) -> QueryFuture<'a, Option<T>> {
    run_optional(is_included.then_some(analysis))
}

fn run_optional<'a, T: 'a>(
    analysis: Option<impl Future<Output = Result<T>> + 'a>,
) -> QueryFuture<'a, Option<T>> {
    match analysis {
        Some(analysis) => box_query(analysis, Some),
        None => Box::pin(std::future::ready(Ok(None))),
    }
}
