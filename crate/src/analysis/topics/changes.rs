//! Each topic's share in two selections, and whether it differs.

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::counts::{Group, TopicCountFold};
use super::sample::get_classifier;
use super::{DEFAULT_K, TopicDefinitionOptions, select_topic};
use crate::aggregate::count_records;
use crate::analysis::period::format_day;
use crate::analysis::selection::complement;
use crate::analysis::statistics::{Proportion, benjamini_hochberg_threshold, fisher_ln_p};
use crate::analysis::{
    DEFAULT_ERROR_RATE, DailyHistogram, MIN_REVIEWS_PER_SIDE, Operation, Reading, Selection,
    TimeAxis, apply_operations,
};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Scan;
use crate::expr::{Expr, Role};
use crate::topic::{Side, TopicDefinitions};
use crate::value::Value;
use crate::value::date::DAY;

/// The 97.5th percentile of the normal distribution.
const NORMAL_QUANTILE: f64 = 1.959_963_984_540;

#[derive(Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(optional_fields, rename = "TopicChangeRequest")
)]
#[serde(rename_all = "camelCase")]
pub struct TopicChangeOptions {
    pub source: TopicDefinitionOptions,
    pub a: Option<Selection>,
    pub b: Option<Selection>,
    pub k: Option<usize>,
    pub false_discovery_rate: Option<f64>,
    /// How the selections match phrases.
    pub reading: Reading,
}

/// How topics differ between two selections. Each list has its significant changes first, and then
/// the largest.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct TopicChanges {
    /// The number of reviews in `a`. Those in both selections count for the smaller one.
    pub a: u64,
    pub b: u64,
    /// The first day of `b`, as YYYY-MM-DD, if neither selection was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// Whether both selections have enough reviews. If not, the lists are empty.
    pub enough_data: bool,
    /// Whether any change is significant.
    pub changed: bool,
    pub complaints: Vec<TopicChange>,
    pub praise: Vec<TopicChange>,
    pub requests: Vec<TopicChange>,
    pub definitions: TopicDefinitions,
}

/// A topic's share before and after.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TopicChange {
    pub id: String,
    pub name: String,
    pub a: TopicShare,
    pub b: TopicShare,
    /// `b.share` minus `a.share`.
    pub change: f64,
    /// The 95% confidence interval of `change`.
    pub interval: [f64; 2],
    pub significant: bool,
    /// Selects the topic's reviews. Apply it after `a` or `b`.
    pub selection: Selection,
}

/// A topic within one of the two selections.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TopicShare {
    pub reviews: u64,
    /// Of all reviews in the selection.
    pub share: f64,
}

/// Tests every topic on every side, and controls the false discovery rate over all of them.
pub async fn find_topic_changes(
    scan: &Scan,
    options: &TopicChangeOptions,
    axis: TimeAxis,
) -> Result<TopicChanges> {
    let (classifier, ([a, b], since)) =
        try_join!(get_classifier(scan, &options.source), split_reviews(scan, options, axis))?;
    let create_fold = || TopicCountFold { classifier: classifier.clone(), is_inferred: false };
    let (a, b) = try_join!(a.fold(create_fold()), b.fold(create_fold()))?;
    let ([.., size_a], [.., size_b]) = (a.side_sizes, b.side_sizes);
    let enough_data = size_a.min(size_b) >= MIN_REVIEWS_PER_SIDE;

    let definitions = &classifier.definitions;
    let mut groups = Side::ALL.map(|side| Group::list(definitions, side)).concat();
    groups.retain(|&group| enough_data && a.get(group) + b.get(group) > 0);
    let test = |&group: &Group| fisher_ln_p(a.get_proportion(group), b.get_proportion(group));
    let ln_ps: Vec<_> = groups.iter().map(test).collect();
    let rate = options.false_discovery_rate.unwrap_or(DEFAULT_ERROR_RATE);
    let threshold = benjamini_hochberg_threshold(&ln_ps, ln_ps.len(), rate);

    let mut lists = [const { Vec::new() }; 3];
    for (&group, &ln_p) in groups.iter().zip(&ln_ps) {
        let (topic, before, after) =
            (&definitions.topics[group.topic], a.get_proportion(group), b.get_proportion(group));
        let name = topic.get_name(group.side);
        lists[group.side as usize].push(TopicChange {
            id: topic.id.clone(),
            name: name.into(),
            a: TopicShare { reviews: before.successes, share: before.share() },
            b: TopicShare { reviews: after.successes, share: after.share() },
            change: after.share() - before.share(),
            interval: compute_newcombe_interval(before, after),
            significant: ln_p <= threshold,
            selection: select_topic(definitions.to_filter(name, group.side, &[topic])),
        });
    }
    let [complaints, praise, requests] = lists.map(|list| {
        sort_and_truncate(list, options.k.unwrap_or(DEFAULT_K), |a, b| {
            b.significant.cmp(&a.significant).then(b.change.abs().total_cmp(&a.change.abs()))
        })
    });
    Ok(TopicChanges {
        a: size_a,
        b: size_b,
        since,
        enough_data,
        changed: ln_ps.iter().any(|&ln_p| ln_p <= threshold),
        complaints,
        praise,
        requests,
        definitions: definitions.clone(),
    })
}

/// The reviews of the two selections, without overlap, and the day that divides them by default.
async fn split_reviews(
    scan: &Scan,
    options: &TopicChangeOptions,
    axis: TimeAxis,
) -> Result<([Scan; 2], Option<String>)> {
    let selections = [&options.a, &options.b];
    let removes_duplicates = selections.into_iter().flatten().any(Selection::removes_duplicates);
    let operations = removes_duplicates.then_some(Operation::RemoveDuplicates);
    let scan = &apply_operations(scan, operations.as_slice()).await?;
    let [a, b] = selections.map(|selection| {
        let selection = selection.as_ref()?;
        Some(selection.to_predicate_ignoring_duplicates(&options.reading))
    });
    Ok(match (a.transpose()?, b.transpose()?) {
        (None, None) => {
            let day = DailyHistogram::compute(scan, axis).await?.find_quantile_day(0.5);
            let time =
                Expr::literal(&day.map_or(Value::Null, |day| Value::Number(day as f64 * DAY)));
            let compare_time = |operator| Expr::Role(Role::Time).call(operator, [time.clone()]);
            (["lt", "gte"].map(|operator| scan.filter(compare_time(operator))), day.map(format_day))
        }
        (Some(a), None) => ([scan.filter(a.clone()), scan.filter(complement(a))], None),
        (None, Some(b)) => ([scan.filter(complement(b.clone())), scan.filter(b)], None),
        (Some(a), Some(b)) => {
            let (in_a, in_b) = (scan.filter(a.clone()), scan.filter(b.clone()));
            let (size_a, size_b) = try_join!(count_records(&in_a), count_records(&in_b))?;
            let scans = if size_a <= size_b {
                [in_a, in_b.filter(complement(a))]
            } else {
                [in_a.filter(complement(b)), in_b]
            };
            (scans, None)
        }
    })
}

/// The 95% interval of the share of `after` minus that of `before`, from their Wilson intervals
/// (Newcombe 1998, method 10).
fn compute_newcombe_interval(before: Proportion, after: Proportion) -> [f64; 2] {
    let compute_margins = |proportion: Proportion| {
        let (share, trials) = (proportion.share(), proportion.trials as f64);
        let prior = NORMAL_QUANTILE * NORMAL_QUANTILE / trials;
        let center = (share + prior / 2.0) / (1.0 + prior);
        let radius = (prior * (share * (1.0 - share) + prior / 4.0)).sqrt() / (1.0 + prior);
        (share - center + radius, center + radius - share)
    };
    let ((below_before, above_before), (below_after, above_after)) =
        (compute_margins(before), compute_margins(after));
    let change = after.share() - before.share();
    [
        change - libm::hypot(below_after, above_before),
        change + libm::hypot(above_after, below_before),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two of the examples in Newcombe (1998).
    #[test]
    fn newcombe_interval_matches_the_published_examples() {
        let cases = [
            ((48_u64, 80_u64), (56_u64, 70_u64), [0.0524, 0.3339]),
            ((0, 10), (0, 10), [-0.2775, 0.2775]),
        ];
        for (before, after, expected) in cases {
            let [before, after] = [before, after].map(|(count, size)| Proportion::new(count, size));
            let actual = compute_newcombe_interval(before, after);
            assert!(
                (actual[0] - expected[0]).abs() + (actual[1] - expected[1]).abs() < 2e-4,
                "{actual:?}"
            );
        }
    }
}
