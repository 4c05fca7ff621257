//! The groups of reviews that a query contrasts.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::MIN_REVIEWS_PER_SIDE;
use crate::analysis::statistics::Proportion;
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::ngram::{Counts, Grouping};
use crate::plan::PartitionView;

/// Two sides, each a range of groups. Together they cover all groups that have reviews.
pub type Split = [Range<usize>; 2];

/// Reviews in up to four groups, and the splits of those groups to test.
#[derive(Clone)]
pub struct ContrastGroups {
    pub(super) grouping: Grouping,
    sizes: GroupSizes,
    splits: Vec<Split>,
}

impl ContrastGroups {
    /// Measures the groups and their `texts`. The result has no splits yet.
    pub async fn compute(scan: &Scan, texts: Vec<Expr>, grouping: Grouping) -> Result<Self> {
        let sizes = scan.fold(GroupSizeFold { texts, grouping: grouping.clone() }).await?;
        Ok(Self { grouping, sizes, splits: Vec::new() })
    }

    /// Adds `split` if both of its sides have text and enough reviews. Returns whether it did.
    pub fn try_add_split(&mut self, split: Split) -> bool {
        let is_testable = split.iter().all(|side| {
            self.count_reviews(side) >= MIN_REVIEWS_PER_SIDE && self.count_characters(side) > 0
        });
        self.splits.extend(is_testable.then_some(split));
        is_testable
    }

    /// The number of reviews in each group.
    pub fn sizes(&self) -> [u64; 4] {
        self.sizes.review_counts
    }

    pub(super) fn splits(&self) -> &[Split] {
        &self.splits
    }

    /// The number of reviews on the smallest side of any split.
    pub(super) fn min_side_size(&self) -> u64 {
        self.splits.as_flattened().iter().map(|side| self.count_reviews(side)).min().unwrap_or(0)
    }

    /// The share of each side's reviews that contain a phrase with these `counts`.
    pub(super) fn get_proportions(&self, split: &Split, counts: Counts) -> [Proportion; 2] {
        split.each_ref().map(|side| {
            Proportion::new(counts[side.clone()].iter().sum::<u32>(), self.count_reviews(side))
        })
    }

    /// The mean text length of each side of an added `split`.
    pub(super) fn get_mean_lengths(&self, split: &Split) -> [f64; 2] {
        split
            .each_ref()
            .map(|side| self.count_characters(side) as f64 / self.count_reviews(side) as f64)
    }

    fn count_reviews(&self, side: &Range<usize>) -> u64 {
        self.sizes.review_counts[side.clone()].iter().sum()
    }

    fn count_characters(&self, side: &Range<usize>) -> u64 {
        self.sizes.character_counts[side.clone()].iter().sum()
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct GroupSizes {
    review_counts: [u64; 4],
    character_counts: [u64; 4],
}

#[derive(Serialize, Deserialize)]
struct GroupSizeFold {
    texts: Vec<Expr>,
    grouping: Grouping,
}

impl Fold for GroupSizeFold {
    type Partial = GroupSizes;
    type Output = GroupSizes;

    fn identity(&self) -> GroupSizes {
        GroupSizes::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<GroupSizes> {
        let (groups, mut sizes) = (self.grouping.assign_groups(view)?, GroupSizes::default());
        let add = |counts: &mut [u64; 4], group: u8, amount| {
            counts.get_mut(usize::from(group)).into_iter().for_each(|count| *count += amount);
        };
        groups.iter().for_each(|&group| add(&mut sizes.review_counts, group, 1));
        for text in &self.texts {
            // The length of a missing text is NaN, which converts to 0.
            for (&group, length) in
                groups.iter().zip(view.numbers(&text.clone().call("length", []))?)
            {
                add(&mut sizes.character_counts, group, length as u64);
            }
        }
        Ok(sizes)
    }

    fn merge(&self, sizes: &mut GroupSizes, other: GroupSizes) {
        for group in 0..sizes.review_counts.len() {
            sizes.review_counts[group] += other.review_counts[group];
            sizes.character_counts[group] += other.character_counts[group];
        }
    }

    fn finish(&self, sizes: GroupSizes) -> Result<GroupSizes> {
        Ok(sizes)
    }
}
