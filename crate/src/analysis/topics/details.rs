//! The keywords and quotes of the listed topics, and the negative reviews that they explain.

use serde::{Deserialize, Serialize};

use super::counts::{Group, GroupMatcher, add_counts, read_sentiments};
use super::functions::classify_view;
use crate::analysis::profile::{PhraseCount, Quote, QuoteCandidates, QuoteScore};
use crate::analysis::ratings::read_numeric_role;
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::{Fold, register_remote_fold};
use crate::expr::{Expr, Role};
use crate::plan::PartitionView;
use crate::topic::{LocatedClause, Side};

const MAX_KEYWORDS: usize = 8;

#[derive(Serialize, Deserialize)]
pub(super) struct DetailFold {
    pub matcher: GroupMatcher,
    pub is_inferred: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DetailPartial {
    /// The reviews of each term, by side.
    term_counts: Vec<[u64; 3]>,
    /// By group.
    quotes: Vec<QuoteCandidates>,
    explained_count: u64,
}

pub(super) struct Details {
    /// The keywords and the quotes of each group.
    pub groups: Vec<(Vec<PhraseCount>, Vec<Quote>)>,
    /// The negative reviews with at least one of the complaints.
    pub explained_count: u64,
}

register_remote_fold!(DetailFold);

impl Fold for DetailFold {
    type Partial = DetailPartial;
    type Output = Details;

    fn identity(&self) -> DetailPartial {
        DetailPartial {
            term_counts: vec![[0; 3]; self.matcher.classifier.term_count()],
            quotes: vec![QuoteCandidates::default(); self.matcher.groups.len()],
            explained_count: 0,
        }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<DetailPartial> {
        let mentions = classify_view(view, &self.matcher.classifier)?;
        let sentiments = read_sentiments(view, &mentions, self.is_inferred)?;
        let votes = read_numeric_role(view, Role::Helpful)?;
        let [titles, texts, ratings] =
            [Role::Title, Role::Text, Role::Rating].map(|role| view.column(&Expr::Role(role)));
        let (titles, texts, ratings) = (titles?, texts?, ratings?);
        let read_review = |review| {
            let parts =
                [&titles, &texts].map(|column| column.get(review).into_text().unwrap_or_default());
            (parts.join("\n"), ratings.get(review).into_owned())
        };

        let mut partial = self.identity();
        let mut last_reviews = vec![[usize::MAX; 3]; partial.term_counts.len()];
        let mut last_explained = usize::MAX;
        self.matcher.for_each_mention(view, &mentions, |review, group, mention| {
            let (term, side) = (usize::from(mention.term), mention.side as usize);
            let is_new = std::mem::replace(&mut last_reviews[term][side], review) != review;
            partial.term_counts[term][side] += u64::from(is_new);
            if mention.side == Side::Complaints
                && sentiments[review] < 0.0
                && last_explained != review
            {
                last_explained = review;
                partial.explained_count += 1;
            }
            let agrees = match mention.side {
                Side::Complaints => sentiments[review] < 0.0,
                Side::Praise => sentiments[review] > 0.0,
                Side::Requests => true,
            };
            // The clause decides, and votes only break ties.
            let rank = f64::from(mention.quote_score) + 1.0 - 1.0 / (1.0 + votes[review].max(0.0));
            // Bytes stand in for characters, which would take a pass to count.
            let length = texts.get(review).as_str().map_or(0, str::len) as f64;
            let score = QuoteScore::new(agrees && mention.is_quotable(), length, rank);
            partial.quotes[group].push(score, || read_review(review));
        });
        Ok(partial)
    }

    fn merge(&self, accumulator: &mut DetailPartial, other: DetailPartial) {
        add_counts(accumulator.term_counts.as_flattened_mut(), other.term_counts.as_flattened());
        accumulator
            .quotes
            .iter_mut()
            .zip(other.quotes)
            .for_each(|(quotes, other)| quotes.merge(other));
        accumulator.explained_count += other.explained_count;
    }

    fn finish(&self, partial: DetailPartial) -> Result<Details> {
        let describe_group = |(&group, candidates): (&Group, QuoteCandidates)| {
            let find_spans = |text: &str| {
                // This sentiment puts the most clauses on the side. The clearest of them is marked.
                let sentiment = if group.side == Side::Praise { 1.0 } else { -1.0 };
                let (title, body) = text.split_once('\n').unwrap_or(("", text));
                let classifier = &self.matcher.classifier;
                let clauses =
                    classifier.find_clauses(&[title, body], sentiment, group.topic, group.side);
                let best = clauses.into_iter().rev().max_by_key(|clause| clause.quote_score);
                let to_span = |LocatedClause { text_index, span, .. }| {
                    let offset = text_index * (text.len() - body.len());
                    offset + span.start..offset + span.end
                };
                best.map(to_span).into_iter().collect()
            };
            (
                self.list_keywords(group, &partial.term_counts),
                candidates.into_quotes(&find_spans, &[]),
            )
        };
        let groups = self.matcher.groups.iter().zip(partial.quotes).map(describe_group).collect();
        Ok(Details { groups, explained_count: partial.explained_count })
    }
}

impl DetailFold {
    /// The most frequent terms of `group`, one for each stem.
    fn list_keywords(&self, group: Group, term_counts: &[[u64; 3]]) -> Vec<PhraseCount> {
        let classifier = &self.matcher.classifier;
        let to_count = |(counts, index): (&[u64; 3], u16)| {
            let ((term, topic), reviews) =
                (classifier.get_term(index), counts[group.side as usize]);
            (topic == group.topic && reviews > 0)
                .then(|| PhraseCount { phrase: term.into(), reviews })
        };
        let counts = term_counts.iter().zip(0..).filter_map(to_count).collect();
        let mut keywords = sort_and_truncate(counts, usize::MAX, |a, b| b.reviews.cmp(&a.reviews));
        let mut stems = Vec::new();
        keywords.retain(|keyword| {
            let stem = classifier.definitions.language.stem(&keyword.phrase).into_owned();
            let is_kept = stems.len() < MAX_KEYWORDS && !stems.contains(&stem);
            stems.extend(is_kept.then_some(stem));
            is_kept
        });
        keywords
    }
}
