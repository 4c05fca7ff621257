//! The best and worst products, or other groups, by a mean that is shrunk toward the overall one.

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::DEFAULT_ERROR_RATE;
use super::groups::{count_reducer, for_each_group};
use super::product_names::look_up_product_names;
use super::ratings::RatingStats;
use super::statistics::{Proportion, Sums, fisher_ln_p};
use crate::aggregate::{Method, Reducer};
use crate::common::error::Result;
use crate::common::top_k::TopK;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::plan::Step;
use crate::review::Role;
use crate::value::Value;

/// Bounds on the estimated prior. The minimum keeps a group of one review from ranking first. The
/// maximum applies if the groups' true means hardly differ.
const PRIOR_BOUNDS: (f64, f64) = (5.0, 100.0);

/// The parameters of a ranking.
#[derive(Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields, rename = "RankingQuery"))]
#[serde(rename_all = "camelCase")]
pub struct RankingOptions {
    /// The product by default.
    pub by: Option<Expr>,
    pub k: Option<usize>,
    pub min_reviews: Option<u64>,
    pub prior: Option<f64>,
}

/// The best and the worst groups.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Ranking {
    /// Whether at least two groups have enough reviews. If not, both lists are empty.
    pub enough_data: bool,
    /// Groups with a rated review.
    pub groups: u64,
    /// Groups with enough of them to be ranked.
    pub ranked: u64,
    /// The mean rating over all groups' reviews.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// How many reviews at the overall mean are added to each group's own.
    pub prior: f64,
    /// Groups at or above the mean, best first.
    pub best: Vec<Standing>,
    /// Groups below it, worst first.
    pub worst: Vec<Standing>,
}

/// One group in a ranking.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub key: Value<'static>,
    /// A product's name, if the files give one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Rated reviews.
    pub reviews: u64,
    pub mean: f64,
    pub shrunk_mean: f64,
    pub negative: u64,
    pub positive: u64,
    /// Whether it has more positive (best) or negative (worst) reviews than chance would give any
    /// of so many groups.
    pub significant: bool,
}

/// Ranks the reviews in `records`. A review counts once in each group that it belongs to.
pub async fn rank_groups(records: &Scan, options: &RankingOptions) -> Result<Ranking> {
    let key = options.by.clone().unwrap_or(Expr::Role(Role::Product));
    let scan =
        &records.with_step(Step::Reviews).with_step(Step::DistinctReviews(Some(key.clone())));
    let is_present = |expr: &Expr| expr.clone().call("isNotNull", []);
    let rated = scan.filter(is_present(&Expr::Role(Role::Score))).filter(is_present(&key));
    let (all, anova) = try_join!(RatingStats::compute(&rated), AnovaSums::compute(&rated, &key))?;
    let prior = options.prior.unwrap_or_else(|| anova.estimate_prior(all.scores));
    let overall = all.scores.mean().unwrap_or_default();

    let k = options.k.unwrap_or(10);
    let mut best = TopK::<Standing>::new(k, |a, b| {
        b.shrunk_mean.total_cmp(&a.shrunk_mean).then_with(|| a.key.cmp(&b.key))
    });
    let mut worst = TopK::<Standing>::new(k, |a, b| {
        a.shrunk_mean.total_cmp(&b.shrunk_mean).then_with(|| a.key.cmp(&b.key))
    });
    let mut ranked = 0;
    for_each_group(&rated, &key, &group_reducers(), &mut |key, results| {
        let &[count, sum, negative, positive] = results else { return };
        if count as u64 >= options.min_reviews.unwrap_or(3) {
            ranked += 1;
            let top_k = if sum / count >= overall { &mut best } else { &mut worst };
            top_k.push(Standing {
                key: key.into_owned(),
                name: None,
                reviews: count as u64,
                mean: sum / count,
                shrunk_mean: (sum + prior * overall) / (count + prior),
                negative: negative as u64,
                positive: positive as u64,
                significant: false,
            });
        }
    })
    .await?;

    let enough_data = ranked >= 2;
    let [mut best, mut worst] =
        [best, worst].map(|top_k| if enough_data { top_k.into_sorted() } else { Vec::new() });
    let is_significant = |group: Proportion, total_successes: u64| {
        let others = Proportion::new(total_successes, all.reviews).without(group);
        group.share() > others.share()
            && fisher_ln_p(group, others).exp() * ranked as f64 <= DEFAULT_ERROR_RATE
    };
    for group in &mut best {
        group.significant =
            is_significant(Proportion::new(group.positive, group.reviews), all.positive);
    }
    for group in &mut worst {
        group.significant =
            is_significant(Proportion::new(group.negative, group.reviews), all.negative);
    }
    if options.by.is_none() {
        let names = look_up_product_names(
            scan,
            best.iter().chain(&worst).map(|group| &group.key).collect(),
        )
        .await?;
        best.iter_mut().chain(&mut worst).zip(names).for_each(|(group, name)| group.name = name);
    }
    let (groups, mean) = (anova.groups as u64, all.scores.mean());
    Ok(Ranking { enough_data, groups, ranked, mean, prior, best, worst })
}

/// A group's count, its sum of scores, and its negative and positive reviews.
fn group_reducers() -> [Reducer; 4] {
    let zero = || [Expr::literal(&Value::Number(0.0))];
    let sentiment = |test| Expr::Role(Role::Sentiment).call(test, zero());
    [
        count_reducer(),
        Reducer::new(Method::Sum, Expr::Role(Role::Score)),
        Reducer::new(Method::Sum, sentiment("lt")),
        Reducer::new(Method::Sum, sentiment("gt")),
    ]
}

/// The sums over groups that a one-way analysis of variance needs.
#[derive(Default)]
struct AnovaSums {
    groups: f64,
    /// The sum of each group's count times its squared mean.
    squared_means: f64,
    squared_counts: f64,
}

impl AnovaSums {
    async fn compute(rated: &Scan, key: &Expr) -> Result<Self> {
        let mut anova = Self::default();
        for_each_group(rated, key, &group_reducers()[..2], &mut |_, results| {
            let &[count, sum] = results else { return };
            anova.groups += 1.0;
            anova.squared_means += sum * sum / count;
            anova.squared_counts += count * count;
        })
        .await?;
        Ok(anova)
    }

    /// The variance within groups divided by the variance of their true means, rounded.
    fn estimate_prior(&self, all: Sums) -> f64 {
        let (count, Self { groups, .. }) = (all.count as f64, self);
        let between = self.squared_means - all.sum * all.sum / count;
        let within = (all.sum_squared_deviations() - between) / (count - groups);
        let typical_size = (count - self.squared_counts / count) / (groups - 1.0);
        let true_mean_variance = (between / (groups - 1.0) - within) / typical_size;
        let prior = (within / true_mean_variance).round();
        if true_mean_variance > 0.0 && prior.is_finite() {
            prior.clamp(PRIOR_BOUNDS.0, PRIOR_BOUNDS.1)
        } else {
            PRIOR_BOUNDS.1
        }
    }
}
