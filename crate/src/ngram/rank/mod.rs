//! Ranks phrases by reviews, mentions or collocation.

mod collocation;
mod retained_tokens;
mod top_phrases;

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::collocation::CollocationScorer;
use self::retained_tokens::{CandidatePredictor, RetainedTokens};
use self::top_phrases::{ScoredPhrase, TopPhrases, remove_fragments};
use super::corpus::Corpus;
use super::count::{CountSpec, CountUnit, count_in_memory, count_phrases};
use super::grouping::Grouping;
use super::surface_forms::{Usage, select_surface_forms};
use crate::common::error::{Code, Result};
use crate::execution::Scan;
use crate::expr::Expr;
use crate::text::{Phrase, TextOptions};

/// Which phrases to rank, and by what.
#[derive(Clone, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "PhraseQuery"))]
pub struct PhraseOptions {
    pub texts: Vec<Expr>,
    pub k: usize,
    /// The minimum and maximum number of words, not counting stopwords.
    pub words: (usize, usize),
    pub by: PhraseRanking,
    pub text: TextOptions,
}

/// The measure that phrases are ranked by.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum PhraseRanking {
    Reviews,
    Mentions,
    Collocation,
}

/// A phrase in a ranking.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct PhraseRow {
    /// Its most frequent surface form.
    pub phrase: String,
    /// The number of reviews that contain it.
    pub reviews: u32,
    /// The number of occurrences. Absent in a ranking by reviews.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mentions: Option<u32>,
    /// Dunning's log-likelihood ratio, in a ranking by collocation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
}

/// The top two-word phrases of all, positive and negative reviews.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct BySentiment {
    pub all: Vec<PhraseRow>,
    pub positive: Vec<PhraseRow>,
    pub negative: Vec<PhraseRow>,
}

/// The top phrases of the records.
pub async fn rank_phrases(scan: &Scan, options: PhraseOptions) -> Result<Vec<PhraseRow>> {
    let PhraseOptions { texts, k, words: (min_length, max_length), by, text } = options;
    let lower_bound = if by == PhraseRanking::Collocation { 2 } else { 1 };
    if !(1..=max_length).contains(&min_length)
        || !(lower_bound..=Phrase::MAX_TERMS).contains(&max_length)
    {
        return Err(
            Code::InvalidArgument.with_message(format!("words must be from {lower_bound} to 4"))
        );
    }
    let corpus = Corpus::new(scan, texts, &text).await?;
    let spec = CountSpec {
        corpus: corpus.clone(),
        grouping: Grouping::default(),
        lengths: min_length..=max_length,
        unit: if by == PhraseRanking::Reviews { CountUnit::Reviews } else { CountUnit::Mentions },
    };
    let scorer = match by {
        PhraseRanking::Collocation => Some(CollocationScorer::compute(scan, &spec).await?),
        _ => None,
    };
    let group_ranges = &[Range { start: 0, end: 1 }];
    let (rankings, retained) = find_top_phrases(scan, spec, group_ranges, k, scorer).await?;
    let ranking = rankings.concat();
    if by == PhraseRanking::Reviews {
        return build_rows(scan, &corpus, &ranking, &retained).await;
    }
    let phrases: Vec<_> = ranking.iter().map(|scored| scored.phrase).collect();
    let usages = retained.find_usages(scan, &phrases, false).await?;
    let build_row = |(scored, usage): (&ScoredPhrase, &Usage)| PhraseRow {
        phrase: usage.select_form(&corpus, &scored.phrase),
        reviews: usage.review_count,
        mentions: Some(usage.mention_count()),
        score: (by == PhraseRanking::Collocation).then_some(scored.score),
    };
    Ok(ranking.iter().zip(&usages).map(build_row).collect())
}

/// The three rankings of the report, from one count.
pub async fn rank_by_sentiment(scan: &Scan, corpus: &Arc<Corpus>, k: usize) -> Result<BySentiment> {
    let spec = CountSpec {
        corpus: corpus.clone(),
        grouping: Grouping::by_sentiment(1),
        lengths: 2..=2,
        unit: CountUnit::Reviews,
    };
    let (rankings, retained) = find_top_phrases(scan, spec, &[0..3, 2..3, 0..1], k, None).await?;
    let mut rows = build_rows(scan, corpus, &rankings.concat(), &retained).await?.into_iter();
    let [all, positive, negative] =
        std::array::from_fn(|index| rows.by_ref().take(rankings[index].len()).collect());
    Ok(BySentiment { all, positive, negative })
}

/// The top `k` phrases over each of `group_ranges`, and the tokens to find their usage in.
async fn find_top_phrases(
    scan: &Scan,
    spec: CountSpec,
    group_ranges: &'static [Range<usize>],
    k: usize,
    scorer: Option<CollocationScorer>,
) -> Result<(Vec<Vec<ScoredPhrase>>, Arc<RetainedTokens>)> {
    // Fragments are removed, and the phrases that contain them rank lower. Both need more than `k`.
    let removes_fragments = spec.corpus.has_default_rules();
    let candidate_count =
        if removes_fragments { k.saturating_mul(4).saturating_add(40) } else { k };
    let predictor = create_predictor(spec.clone(), group_ranges, candidate_count.saturating_mul(2));
    let memory_pool = &scan.context().memory_pool;
    let retained = Arc::new(RetainedTokens::new(spec.corpus.clone(), memory_pool, predictor));

    let mut top_phrases = TopPhrases::new(&spec.corpus, group_ranges, candidate_count.max(1));
    top_phrases.scorer = scorer;
    if spec.corpus.has_default_rules() || spec.unit == CountUnit::Mentions {
        let retained = retained.clone();
        top_phrases.observer =
            Some(Box::new(move |id, reviews, groups| retained.add_partition(id, reviews, groups)));
    }
    let top_phrases = Arc::new(top_phrases);
    count_phrases(scan, spec, top_phrases.clone()).await?;
    let truncate = |ranking| {
        let mut ranking = if removes_fragments { remove_fragments(ranking) } else { ranking };
        ranking.truncate(k);
        ranking
    };
    Ok((top_phrases.take_sorted().into_iter().map(truncate).collect(), retained))
}

/// Predicts the `k` most frequent phrases of each ranking.
fn create_predictor(
    spec: CountSpec,
    group_ranges: &'static [Range<usize>],
    k: usize,
) -> Box<CandidatePredictor> {
    Box::new(move |partitions| {
        let top_phrases = TopPhrases::new(&spec.corpus, group_ranges, k);
        partitions.iter().for_each(|(_, groups)| top_phrases.observe_groups(groups));
        count_in_memory(&spec, partitions, &top_phrases);
        top_phrases.take_sorted().concat().into_iter().map(|scored| scored.phrase).collect()
    })
}

/// The rows of a `ranking` by reviews.
async fn build_rows(
    scan: &Scan,
    corpus: &Corpus,
    ranking: &[ScoredPhrase],
    retained: &RetainedTokens,
) -> Result<Vec<PhraseRow>> {
    let phrases: Vec<_> = ranking.iter().map(|scored| scored.phrase).collect();
    // The counts are final. If a stream cannot be read again, the forms seen so far must suffice.
    let usages = retained.find_usages(scan, &phrases, !scan.is_repeatable());
    let forms = select_surface_forms(corpus, &phrases, usages).await?;
    let build_row = |(phrase, scored): (String, &ScoredPhrase)| PhraseRow {
        phrase,
        reviews: scored.count,
        mentions: None,
        score: None,
    };
    Ok(forms.into_iter().zip(ranking).map(build_row).collect())
}
