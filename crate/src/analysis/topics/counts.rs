//! Counts the reviews of every topic on every side.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::functions::classify_view;
use crate::analysis::profile::Matcher;
use crate::analysis::ratings::read_numeric_role;
use crate::analysis::statistics::Proportion;
use crate::common::error::Result;
use crate::execution::{Fold, register_remote_fold};
use crate::expr::Role;
use crate::plan::PartitionView;
use crate::topic::{Classifier, Mention, ReviewMentions, Side, TopicDefinitions};

/// A topic on one side.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Group {
    pub topic: usize,
    pub side: Side,
}

impl Group {
    /// The topics that are counted on `side`.
    pub fn list(definitions: &TopicDefinitions, side: Side) -> Vec<Self> {
        let topics = 0..definitions.topics.len();
        let counted = topics.filter(|&topic| definitions.topics[topic].is_counted(side));
        counted.map(|topic| Self { topic, side }).collect()
    }

    fn from_mention(mention: &Mention, classifier: &Classifier) -> Self {
        Self { topic: classifier.get_term(mention.term).1, side: mention.side }
    }

    /// Its index among all groups.
    fn index(self) -> usize {
        self.topic * Side::ALL.len() + self.side as usize
    }
}

/// -1, 0 or 1 for each review of `view`: from its text if `is_inferred`, else from its rating.
pub(super) fn read_sentiments(
    view: &PartitionView,
    mentions: &ReviewMentions,
    is_inferred: bool,
) -> Result<Vec<f64>> {
    if !is_inferred {
        return read_numeric_role(view, Role::Sentiment);
    }
    Ok(view.rows().iter().map(|&row| mentions.inferred_sentiments[row as usize].into()).collect())
}

#[derive(Serialize, Deserialize)]
pub(super) struct TopicCounts {
    /// By side: the negative reviews, the positive reviews and all reviews.
    pub side_sizes: [u64; 3],
    /// By [`Group::index`]: its reviews, and those of them that `side_sizes` counts for its side.
    groups: Vec<[u64; 2]>,
}

impl TopicCounts {
    pub fn get(&self, group: Group) -> u64 {
        self.groups[group.index()][0]
    }

    /// Its part of all reviews.
    pub fn get_proportion(&self, group: Group) -> Proportion {
        Proportion::new(self.get(group), self.side_sizes[Side::Requests as usize])
    }

    /// Its part of the reviews of its side.
    pub fn get_side_proportion(&self, group: Group) -> Proportion {
        Proportion::new(self.groups[group.index()][1], self.side_sizes[group.side as usize])
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct TopicCountFold {
    pub classifier: Arc<Classifier>,
    pub is_inferred: bool,
}

register_remote_fold!(TopicCountFold);

impl Fold for TopicCountFold {
    type Partial = TopicCounts;
    type Output = TopicCounts;

    fn identity(&self) -> TopicCounts {
        let group_count = self.classifier.definitions.topics.len() * Side::ALL.len();
        TopicCounts { side_sizes: [0; 3], groups: vec![[0; 2]; group_count] }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<TopicCounts> {
        let mentions = classify_view(view, &self.classifier)?;
        let mut counts = self.identity();
        let mut last_rows = vec![u32::MAX; counts.groups.len()];
        for (&row, sentiment) in
            view.rows().iter().zip(read_sentiments(view, &mentions, self.is_inferred)?)
        {
            let is_on_side = [sentiment < 0.0, sentiment > 0.0, true].map(u64::from);
            add_counts(&mut counts.side_sizes, &is_on_side);
            for mention in mentions.get(row) {
                let index = Group::from_mention(mention, &self.classifier).index();
                if std::mem::replace(&mut last_rows[index], row) != row {
                    add_counts(&mut counts.groups[index], &[1, is_on_side[mention.side as usize]]);
                }
            }
        }
        Ok(counts)
    }

    fn merge(&self, accumulator: &mut TopicCounts, other: TopicCounts) {
        add_counts(&mut accumulator.side_sizes, &other.side_sizes);
        add_counts(accumulator.groups.as_flattened_mut(), other.groups.as_flattened());
    }

    fn finish(&self, counts: TopicCounts) -> Result<TopicCounts> {
        Ok(counts)
    }
}

#[inline(always)]
pub(super) fn add_counts(counts: &mut [u64], others: &[u64]) {
    counts.iter_mut().zip(others).for_each(|(count, other)| *count += other);
}

/// Matches the reviews of some groups.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct GroupMatcher {
    pub classifier: Arc<Classifier>,
    pub groups: Vec<Group>,
}

impl GroupMatcher {
    /// Calls `visit` for each mention of one of the groups, with the index of its review in `view`
    /// and that of its group.
    pub fn for_each_mention(
        &self,
        view: &PartitionView,
        mentions: &ReviewMentions,
        mut visit: impl FnMut(usize, usize, &Mention),
    ) {
        let mut positions = vec![None; self.classifier.definitions.topics.len() * Side::ALL.len()];
        for (position, group) in self.groups.iter().enumerate() {
            positions[group.index()] = Some(position);
        }
        for (review, &row) in view.rows().iter().enumerate() {
            for mention in mentions.get(row) {
                if let Some(position) =
                    positions[Group::from_mention(mention, &self.classifier).index()]
                {
                    visit(review, position, mention);
                }
            }
        }
    }
}

#[cfg(not(target_arch = "wasm32"))]
inventory::submit!(crate::analysis::profile::create_fold_decoder::<GroupMatcher>());

impl Matcher for GroupMatcher {
    fn for_each_match(
        &self,
        view: &PartitionView,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        let mentions = classify_view(view, &self.classifier)?;
        self.for_each_mention(view, &mentions, |review, group, _| visit(review, group));
        Ok(())
    }
}
