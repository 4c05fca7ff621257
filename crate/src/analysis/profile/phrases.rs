//! Profiles of groups that are defined by phrases, with phrase counts and quotes.

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use super::quotes::{QuoteCandidates, QuoteScore};
use super::{Matcher, PhraseCount, Topic, profile_groups};
use crate::analysis::ratings::read_numeric_role;
use crate::analysis::{DailyHistogram, RatingStats, Reading, Selection, text_length_expr};
use crate::common::error::Result;
use crate::execution::{Fold, Scan};
use crate::expr::Expr;
use crate::ngram::RecordMatcher;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::text::PhraseSpec;

/// The reviews that contain any of some phrases.
pub struct PhraseGroup {
    pub name: String,
    pub phrases: Vec<PhraseSpec>,
    /// The sentiment to prefer in quotes: -1, 1, or 0 for none.
    pub polarity: f64,
}

/// Profiles each of `groups`. `matcher` must match their phrases, concatenated in order.
pub async fn profile_phrases(
    scan: &Scan,
    reading: &Reading,
    matcher: RecordMatcher,
    groups: Vec<PhraseGroup>,
    histogram: &DailyHistogram,
    all_ratings: &RatingStats,
) -> Result<Vec<Topic>> {
    if groups.is_empty() {
        return Ok(Vec::new());
    }
    let group_indices = groups.iter().enumerate();
    let group_indices = group_indices.flat_map(|(index, group)| vec![index; group.phrases.len()]);
    let grouped =
        GroupedPhrases { matcher: matcher.clone(), group_indices: group_indices.collect() };
    let mentions = scan.fold(MentionFold {
        phrases: grouped.clone(),
        polarities: groups.iter().map(|group| group.polarity).collect(),
        texts: reading.text_exprs(),
    });
    let topics = profile_groups(scan, grouped, groups.len(), histogram, all_ratings);
    let (mut topics, Mentions { review_counts, candidates }) = try_join!(topics, mentions)?;

    let mut indices = 0..0;
    for ((topic, group), candidates) in topics.iter_mut().zip(groups).zip(candidates) {
        indices = indices.end..indices.end + group.phrases.len();
        let counts = group.phrases.iter().zip(&review_counts[indices.clone()]);
        topic.phrases = counts
            .map(|(phrase, &reviews)| PhraseCount { phrase: phrase.text().into(), reviews })
            .collect();
        let find_spans = |text: &str| matcher.find_spans(text, indices.clone());
        topic.quotes = candidates.into_quotes(&find_spans, &topic.phrases);
        topic.name = group.name;
        topic.selection = Selection::from_phrases(group.phrases);
    }
    Ok(topics)
}

#[derive(Clone, Serialize, Deserialize)]
struct GroupedPhrases {
    matcher: RecordMatcher,
    /// The group of each phrase.
    group_indices: Vec<usize>,
}

impl Matcher for GroupedPhrases {
    fn for_each_match(
        &self,
        view: &PartitionView,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        self.matcher
            .for_each_match(view, &mut |review, phrase| visit(review, self.group_indices[phrase]))
    }
}

#[derive(Serialize, Deserialize)]
struct MentionFold {
    phrases: GroupedPhrases,
    /// See [`PhraseGroup::polarity`].
    polarities: Vec<f64>,
    texts: Vec<Expr>,
}

#[derive(Serialize, Deserialize)]
struct Mentions {
    /// For each phrase.
    review_counts: Vec<u64>,
    /// For each group.
    candidates: Vec<QuoteCandidates>,
}

impl Fold for MentionFold {
    type Partial = Mentions;
    type Output = Mentions;

    fn identity(&self) -> Mentions {
        Mentions {
            review_counts: vec![0; self.phrases.group_indices.len()],
            candidates: vec![QuoteCandidates::default(); self.polarities.len()],
        }
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Mentions> {
        let sentiments = read_numeric_role(view, Role::Sentiment)?;
        let lengths = view.numbers(&text_length_expr())?;
        let votes = read_numeric_role(view, Role::Helpful)?;
        let ratings = view.column(&Expr::Role(Role::Rating))?;
        let texts = self.texts.iter().map(|text| view.column(text)).collect::<Result<Vec<_>>>()?;
        let mut mentions = self.identity();
        self.phrases.matcher.for_each_match(view, &mut |review, phrase| {
            mentions.review_counts[phrase] += 1;
            let group = self.phrases.group_indices[phrase];
            let has_polarity = sentiments[review] * self.polarities[group] > 0.0;
            let score = QuoteScore::new(has_polarity, lengths[review], votes[review]);
            mentions.candidates[group].push(score, || {
                let parts = texts.iter().filter_map(|text| text.get(review).to_text());
                (parts.map(|part| part + "\n").collect(), ratings.get(review).into_owned())
            });
        })?;
        Ok(mentions)
    }

    fn merge(&self, accumulator: &mut Mentions, other: Mentions) {
        let counts = accumulator.review_counts.iter_mut().zip(other.review_counts);
        counts.for_each(|(count, other)| *count += other);
        let candidates = accumulator.candidates.iter_mut().zip(other.candidates);
        candidates.for_each(|(candidates, other)| candidates.merge(other));
    }

    fn finish(&self, mentions: Mentions) -> Result<Mentions> {
        Ok(mentions)
    }
}
