//! Analyses of reviews, one to a file, with the selections and recipes that choose their input.
//! `docs/methods.md` describes the statistics.

mod compare;
mod complaints;
mod daily_histogram;
mod duplicates;
mod groups;
mod helpfulness;
mod operation;
mod options;
mod period;
mod product_names;
pub mod profile;
mod ranking;
mod ratings;
mod recipe;
mod report;
mod review_page;
mod selection;
mod significant_phrases;
pub mod statistics;
mod summary;
mod themes;
mod timeline;
pub mod topics;
mod trends;

use serde::{Deserialize, Serialize};

pub use daily_histogram::{DailyHistogram, TimeAxis};
pub use duplicates::FUNCTIONS;
pub use operation::{Operation, apply_operations, select_reviews};
pub use options::Reading;
pub use period::IsoDate;
pub use product_names::look_up_product_names;
pub use ratings::RatingStats;
pub use recipe::Recipe;
pub use report::{Report, ReportRequest, compute_report};
pub use selection::Selection;
pub use timeline::Timeline;

use self::options::{ScreeningOptions, Themes};
use crate::execution::{QueryFuture, Scan, box_query};
use crate::expr::Expr;
use crate::review::Role;

/// The default significance level and false discovery rate.
pub const DEFAULT_ERROR_RATE: f64 = 0.05;
/// A comparison with fewer reviews on either side reports `enoughData: false`.
pub const MIN_REVIEWS_PER_SIDE: u64 = 10;

/// An analysis and its parameters.
#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AnalysisRequest {
    Timeline(TimeAxis),
    Complaints(Reading, ScreeningOptions, TimeAxis),
    Themes(Reading, Themes, TimeAxis),
    Profile(Reading, Box<Selection>, TimeAxis),
    Compare(Reading, ScreeningOptions, [Option<compare::Side>; 2]),
    /// With the day to compare before and after.
    Trends(Reading, ScreeningOptions, TimeAxis, Option<IsoDate>),
    /// With the maximum length of each list.
    Topics(topics::TopicDefinitionOptions, Option<usize>, TimeAxis),
    TopicChanges(Box<topics::TopicChangeOptions>, TimeAxis),
    Ranking(ranking::RankingOptions),
    Helpfulness(()),
    Duplicates(()),
    Reviews(Reading, Box<review_page::PageOptions>),
}

/// The result of the [`AnalysisRequest`] variant of the same name.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AnalysisResult {
    Timeline(Timeline),
    Complaints(complaints::Complaints),
    Themes(themes::ThemeCounts),
    Profile(Box<profile::SelectionProfile>),
    Compare(compare::Comparison),
    Trends(trends::Trends),
    Topics(Box<topics::Topics>),
    TopicChanges(topics::TopicChanges),
    Ranking(ranking::Ranking),
    Helpfulness(helpfulness::Helpfulness),
    Duplicates(duplicates::Duplicates),
    Reviews(review_page::ReviewPage),
}

/// Runs `request` on the reviews in the records of `scan`.
pub fn run_analysis<'a>(
    scan: &'a Scan,
    request: &'a AnalysisRequest,
) -> QueryFuture<'a, AnalysisResult> {
    Box::pin(async move { dispatch_analysis(scan, &select_reviews(scan), request).await })
}

/// `scan` has the reviews of `records`.
fn dispatch_analysis<'a>(
    records: &'a Scan,
    scan: &'a Scan,
    request: &'a AnalysisRequest,
) -> QueryFuture<'a, AnalysisResult> {
    use {AnalysisRequest as Request, AnalysisResult as Output};
    match request {
        Request::Timeline(axis) => {
            box_query(timeline::compute_timeline(scan, *axis), Output::Timeline)
        }
        Request::Complaints(reading, screening, axis) => box_query(
            complaints::find_complaints(scan, reading, *screening, *axis),
            Output::Complaints,
        ),
        Request::Themes(reading, themes, axis) => {
            box_query(themes::count_themes(scan, reading, themes, *axis), Output::Themes)
        }
        Request::Profile(reading, selection, axis) => {
            let profile = profile::profile_selection(scan, reading, selection, *axis);
            box_query(profile, |profile| Output::Profile(profile.into()))
        }
        Request::Compare(reading, screening, sides) => {
            box_query(compare::compare_sides(scan, reading, *screening, sides), Output::Compare)
        }
        Request::Trends(reading, screening, axis, since) => {
            box_query(trends::find_trends(scan, reading, *screening, *axis, *since), Output::Trends)
        }
        Request::Topics(options, k, axis) => {
            box_query(topics::find_topics(scan, options, *k, *axis), |topics| {
                Output::Topics(topics.into())
            })
        }
        Request::TopicChanges(options, axis) => {
            box_query(topics::find_topic_changes(scan, options, *axis), Output::TopicChanges)
        }
        Request::Ranking(options) => {
            box_query(ranking::rank_groups(records, options), Output::Ranking)
        }
        Request::Helpfulness(()) => {
            box_query(scan.fold(helpfulness::HelpfulnessFold), Output::Helpfulness)
        }
        Request::Duplicates(()) => {
            box_query(duplicates::count_duplicates(scan), Output::Duplicates)
        }
        Request::Reviews(reading, options) => {
            box_query(review_page::read_review_page(records, reading, options), Output::Reviews)
        }
    }
}

/// The number of characters in a review's text.
fn text_length_expr() -> Expr {
    Expr::Role(Role::Text).call("length", [])
}
