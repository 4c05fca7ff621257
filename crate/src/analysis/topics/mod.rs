//! The topics of complaints, praise and requests, and how they change. `crate::topic` classifies
//! each review; this module samples and counts.

mod changes;
mod counts;
mod details;
mod functions;
mod sample;

use std::sync::Arc;

use futures_util::try_join;
use serde::{Deserialize, Serialize};

pub use changes::{TopicChangeOptions, TopicChanges, find_topic_changes};
pub use functions::{FUNCTIONS, TopicColumnOptions, add_topic_columns, build_topic_predicate};

use self::counts::{Group, GroupMatcher, TopicCountFold, TopicCounts};
use self::details::DetailFold;
use self::sample::get_classifier;
use super::profile::{Topic, profile_groups};
use super::selection::Sentiment;
use super::statistics::Proportion;
use super::{DailyHistogram, RatingStats, Selection, TimeAxis, Timeline};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Scan;
use crate::text::Language;
use crate::topic::{Side, TopicDefinitions, TopicFilter};

const DEFAULT_K: usize = 10;

/// Where the definitions of topics come from.
#[derive(Clone, Debug, Default, Hash, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct TopicDefinitionOptions {
    /// By default they are fitted to the reviews.
    pub definitions: Option<TopicDefinitions>,
    /// The language to fit them in; by default that of most reviews.
    pub language: Option<Language>,
}

/// The topics of some reviews. Each list has its largest topic first.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Topics {
    pub reviews: u64,
    pub negative: u64,
    pub positive: u64,
    /// Whether `negative` and `positive` come from the text, because no review has a rating.
    pub sentiment_inferred: bool,
    /// The overall rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    pub timeline: Timeline,
    pub complaints: Vec<TopicSummary>,
    pub praise: Vec<TopicSummary>,
    pub requests: Vec<TopicSummary>,
    pub coverage: TopicCoverage,
    pub definitions: TopicDefinitions,
}

/// A topic on one side. `phrases` counts its keywords, and each quote's `match` is a clause.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TopicSummary {
    /// The `id` of its definition.
    pub id: String,
    #[serde(flatten)]
    pub profile: Topic,
    /// Its share of the negative reviews; for praise, of the positive ones; for requests, of all.
    pub side_share: f64,
    /// Its most frequent words.
    pub keywords: Vec<String>,
}

/// How many negative reviews the listed complaints explain.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TopicCoverage {
    /// The negative reviews with at least one listed complaint.
    pub reviews: u64,
    /// Their share of the negative reviews.
    pub share: f64,
    /// The number of other negative reviews.
    pub remaining: u64,
    /// Selects exactly the `remaining` reviews.
    pub selection: Selection,
}

/// Lists the `k` largest topics of each side, and the pinned ones.
pub async fn find_topics(
    scan: &Scan,
    options: &TopicDefinitionOptions,
    k: Option<usize>,
    axis: TimeAxis,
) -> Result<Topics> {
    let (classifier, ratings, histogram) = try_join!(
        get_classifier(scan, options),
        RatingStats::compute(scan),
        DailyHistogram::compute(scan, axis),
    )?;
    let definitions = &classifier.definitions;
    let is_inferred = ratings.negative + ratings.neutral + ratings.positive == 0;
    let counts = scan.fold(TopicCountFold { classifier: classifier.clone(), is_inferred }).await?;
    let groups = select_groups(definitions, &counts, k.unwrap_or(DEFAULT_K));
    let matcher = GroupMatcher { classifier: Arc::clone(&classifier), groups: groups.clone() };
    let (profiles, details) = try_join!(
        profile_groups(scan, matcher.clone(), groups.len(), &histogram, &ratings),
        scan.fold(DetailFold { matcher, is_inferred }),
    )?;

    let mut lists = [const { Vec::new() }; 3];
    for ((group, profile), details) in groups.iter().zip(profiles).zip(details.groups) {
        let (topic, side) = (&definitions.topics[group.topic], group.side);
        let name = topic.get_name(side);
        let selection = select_topic(definitions.to_filter(name, side, &[topic]));
        let (phrases, quotes) = details;
        lists[side as usize].push(TopicSummary {
            id: topic.id.clone(),
            side_share: counts.get_side_proportion(*group).share(),
            keywords: phrases.iter().map(|count| count.phrase.clone()).collect(),
            profile: Topic { name: name.into(), selection, phrases, quotes, ..profile },
        });
    }
    let [complaints, praise, requests] = lists;
    let [negative, positive, reviews] = counts.side_sizes;
    let explained = Proportion::new(details.explained_count, negative);
    Ok(Topics {
        reviews,
        negative,
        positive,
        sentiment_inferred: is_inferred && reviews > 0,
        mean: ratings.scores.mean(),
        timeline: Timeline::from_histogram(&histogram),
        complaints,
        praise,
        requests,
        coverage: describe_coverage(definitions, &groups, explained, is_inferred),
        definitions: definitions.clone(),
    })
}

fn select_groups(definitions: &TopicDefinitions, counts: &TopicCounts, k: usize) -> Vec<Group> {
    let mut selected = Vec::new();
    for side in Side::ALL {
        let groups = Group::list(definitions, side);
        let by_size = |a: &Group, b: &Group| counts.get(*b).cmp(&counts.get(*a));
        for (rank, group) in sort_and_truncate(groups, usize::MAX, by_size).into_iter().enumerate()
        {
            // A pinned topic without reviews is listed once, to show that it was counted.
            let is_pinned = definitions.topics[group.topic].pinned == Some(true);
            if counts.get(group) > 0 && (rank < k || is_pinned)
                || is_pinned && side == Side::Complaints
            {
                selected.push(group);
            }
        }
    }
    selected
}

fn describe_coverage(
    definitions: &TopicDefinitions,
    groups: &[Group],
    explained: Proportion,
    is_inferred: bool,
) -> TopicCoverage {
    let complaints = groups.iter().filter(|group| group.side == Side::Complaints);
    let topics: Vec<_> = complaints.map(|group| &definitions.topics[group.topic]).collect();
    let filter = TopicFilter {
        exclude: Some(true),
        inferred_negative: is_inferred.then_some(true),
        ..definitions.to_filter("Other complaints", Side::Complaints, &topics)
    };
    let sentiment = (!is_inferred).then_some(Sentiment::Negative);
    TopicCoverage {
        reviews: explained.successes,
        share: explained.share(),
        remaining: explained.trials - explained.successes,
        selection: Selection { sentiment, ..select_topic(filter) },
    }
}

fn select_topic(filter: TopicFilter) -> Selection {
    Selection { topics: Some(vec![filter]), ..Selection::default() }
}
