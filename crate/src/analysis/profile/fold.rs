//! The pass that computes the statistics of each group of reviews.

use std::sync::Arc;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::products::ProductIndex;
use crate::analysis::period::Day;
use crate::analysis::ratings::ReviewRating;
use crate::analysis::{DailyHistogram, RatingStats};
use crate::common::error::Result;
use crate::execution::Fold;
use crate::expr::Expr;
use crate::plan::PartitionView;

/// Assigns reviews to groups. A review can be in any number of them.
pub trait Matcher: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Calls `visit` with a review's index in `view` and the index of a group that it is in.
    /// Review indices must not decrease. A pair may repeat.
    fn for_each_match(
        &self,
        view: &PartitionView,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()>;
}

/// A predicate defines one group.
impl Matcher for Expr {
    fn for_each_match(
        &self,
        view: &PartitionView,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        let flags = view.flags(self)?.into_iter().enumerate();
        flags.filter(|&(_, flag)| flag == Some(true)).for_each(|(index, _)| visit(index, 0));
        Ok(())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct GroupStats {
    pub ratings: RatingStats,
    /// The review count of each period.
    pub series: Vec<u32>,
    /// The review counts before the median day, and from that day on.
    pub halves: [u64; 2],
    /// Keyed by the product's index in the [`ProductIndex`].
    pub product_counts: HashMap<u32, u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ProfileFold<M> {
    pub matcher: M,
    pub dimensions: Dimensions,
}

/// The part of a [`ProfileFold`] that is compiled once for all matchers.
#[derive(Serialize, Deserialize)]
pub(super) struct Dimensions {
    pub group_count: usize,
    pub histogram: DailyHistogram,
    pub median_day: Day,
    pub products: Arc<ProductIndex>,
}

impl Dimensions {
    fn create_stats(&self) -> Vec<GroupStats> {
        let series = vec![0; self.histogram.periods.len()];
        vec![GroupStats { series, ..GroupStats::default() }; self.group_count]
    }

    fn compute_stats(
        &self,
        view: &PartitionView,
        matches: &[[usize; 2]],
    ) -> Result<Vec<GroupStats>> {
        let (ratings, days) = (ReviewRating::from_view(view)?, self.histogram.read_days(view)?);
        let products = self.products.read_indices(view)?;
        let (mut groups, mut last_reviews) =
            (self.create_stats(), vec![usize::MAX; self.group_count]);
        for &[review, group] in matches {
            if std::mem::replace(&mut last_reviews[group], review) == review {
                continue;
            }
            let stats = &mut groups[group];
            stats.ratings.add(ratings[review]);
            if let Some(day) = days[review] {
                stats.series[self.histogram.find_period_index(day)] += 1;
                stats.halves[usize::from(day >= self.median_day)] += 1;
            }
            if let Some(product) = products[review] {
                *stats.product_counts.entry(product).or_default() += 1;
            }
        }
        Ok(groups)
    }
}

impl GroupStats {
    fn merge(&mut self, other: Self) {
        self.ratings.merge(&other.ratings);
        self.series.iter_mut().zip(other.series).for_each(|(count, other)| *count += other);
        self.halves.iter_mut().zip(other.halves).for_each(|(count, other)| *count += other);
        for (product, count) in other.product_counts {
            *self.product_counts.entry(product).or_default() += count;
        }
    }
}

impl<M: Matcher> Fold for ProfileFold<M> {
    type Partial = Vec<GroupStats>;
    type Output = Vec<GroupStats>;

    fn identity(&self) -> Vec<GroupStats> {
        self.dimensions.create_stats()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Vec<GroupStats>> {
        let mut matches = Vec::new();
        self.matcher.for_each_match(view, &mut |review, group| matches.push([review, group]))?;
        self.dimensions.compute_stats(view, &matches)
    }

    fn merge(&self, accumulator: &mut Vec<GroupStats>, other: Vec<GroupStats>) {
        accumulator.iter_mut().zip(other).for_each(|(stats, other)| stats.merge(other));
    }

    fn finish(&self, groups: Vec<GroupStats>) -> Result<Vec<GroupStats>> {
        Ok(groups)
    }
}
