//! Samples the reviews with the smallest hashes, and fits definitions to them. The sample does not
//! depend on the partitions, and has each text once.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::TopicDefinitionOptions;
use crate::analysis::operation::hash_branches;
use crate::analysis::ratings::read_numeric_role;
use crate::common::cache_key::CacheKey;
use crate::common::error::Result;
use crate::execution::{Branch, Fold, Scan, register_remote_fold};
use crate::expr::{Expr, Role};
use crate::plan::PartitionView;
use crate::text::Language;
use crate::topic::{Classifier, SampledReview, fit_definitions};

const SAMPLE_SIZE: usize = 5000;
/// The rest of a sampled text is ignored.
const MAX_TEXT_BYTES: usize = 3000;
/// Only this much of each end of a text is hashed.
const HASHED_BYTES: usize = 48;
/// The number of sampled reviews from which the language is detected.
const LANGUAGE_SAMPLE_SIZE: usize = 500;

struct FittedClassifier {
    classifier: Arc<Classifier>,
    /// Keeps the addresses in the cache key unique.
    _input: Vec<Branch>,
}

/// The classifier of `options.definitions`, or else of definitions that are fitted to `scan`.
pub(super) async fn get_classifier(
    scan: &Scan,
    options: &TopicDefinitionOptions,
) -> Result<Arc<Classifier>> {
    if let Some(definitions) = &options.definitions {
        definitions.validate()?;
        return Classifier::try_from(definitions.clone()).map(Arc::new);
    }
    let (cache, branches) = (&scan.context().datasets, scan.to_branches());
    let key = CacheKey::new((options.language, hash_branches(&branches)));
    if let Some(fitted) = cache.get_cached::<FittedClassifier>(key) {
        return Ok(fitted.classifier.clone());
    }
    let max_hash = scan.fold(MaxHashFold).await?;
    let reviews = scan.fold(SampleFold { max_hash }).await?;
    let language = options.language.unwrap_or_else(|| detect_language(&reviews));
    let classifier = Arc::new(Classifier::try_from(fit_definitions(&reviews, language)?)?);
    cache.insert_cached(
        key,
        Rc::new(FittedClassifier { classifier: classifier.clone(), _input: branches }),
    );
    Ok(classifier)
}

fn detect_language(reviews: &[SampledReview]) -> Language {
    let mut text = String::new();
    for review in reviews.iter().take(LANGUAGE_SAMPLE_SIZE) {
        text.extend([&review.text[..review.text.floor_char_boundary(300)], " "]);
    }
    Language::detect(text.to_lowercase().replace('\n', " ").as_bytes())
}

/// The hash of each review, or `u64::MAX` if it has no text. Positive reviews are the majority and
/// say the least about problems, so the others are four times as likely to be sampled.
fn hash_reviews(view: &PartitionView) -> Result<Vec<u64>> {
    let arguments =
        [Role::Title, Role::Text, Role::Sentiment].map(|role| view.bind(&Expr::Role(role)));
    let [title, text, sentiment] = arguments;
    let (title, text, sentiment) = (title?, text?, sentiment?);
    let hashes =
        view.evaluator().get_or_compute(("sample", &title, &text, &sentiment), |all_rows| {
            let texts = all_rows.texts(&title).into_iter().zip(all_rows.texts(&text));
            let hash_review = |((title, text), sentiment): ((Option<_>, Option<_>), f64)| {
                let texts: [std::borrow::Cow<str>; 2] =
                    [title.unwrap_or_default(), text.unwrap_or_default()];
                let hash =
                    texts.iter().fold(sentiment as i64 as u64, |seed, text| hash_text(text, seed));
                match texts.iter().all(|text| text.is_empty()) {
                    true => u64::MAX,
                    false => hash >> if sentiment > 0.0 { 1 } else { 3 },
                }
            };
            texts.zip(all_rows.numbers(&sentiment)).map(hash_review).collect::<Vec<_>>()
        });
    Ok(view.rows().iter().map(|&row| hashes[row as usize]).collect())
}

fn hash_text(text: &str, seed: u64) -> u64 {
    let (bytes, length) = (text.as_bytes(), text.len().min(HASHED_BYTES));
    let seed = xxh3_64_with_seed(&bytes[..length], seed ^ (bytes.len() as u64) << 8);
    xxh3_64_with_seed(&bytes[bytes.len() - length..], seed)
}

/// Finds the largest hash in the sample.
#[derive(Serialize, Deserialize)]
struct MaxHashFold;

fn keep_smallest(hashes: &mut Vec<u64>) {
    hashes.sort();
    hashes.dedup();
    hashes.truncate(SAMPLE_SIZE);
}

register_remote_fold!(MaxHashFold);

impl Fold for MaxHashFold {
    /// The smallest distinct hashes, in order.
    type Partial = Vec<u64>;
    type Output = u64;

    fn identity(&self) -> Vec<u64> {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Vec<u64>> {
        let mut hashes = hash_reviews(view)?;
        hashes.retain(|&hash| hash != u64::MAX);
        keep_smallest(&mut hashes);
        Ok(hashes)
    }

    fn merge(&self, accumulator: &mut Vec<u64>, other: Vec<u64>) {
        accumulator.extend(other);
        keep_smallest(accumulator);
    }

    fn finish(&self, hashes: Vec<u64>) -> Result<u64> {
        Ok(hashes.last().copied().unwrap_or_default())
    }
}

/// Reads the first review with each hash up to `max_hash`, in order of hash.
#[derive(Serialize, Deserialize)]
struct SampleFold {
    max_hash: u64,
}

register_remote_fold!(SampleFold);

impl Fold for SampleFold {
    type Partial = BTreeMap<u64, SampledReview>;
    type Output = Vec<SampledReview>;

    fn identity(&self) -> Self::Partial {
        BTreeMap::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let mut hashes = hash_reviews(view)?;
        let view = view.filter_by_mask(hashes.iter().map(|&hash| hash <= self.max_hash));
        hashes.retain(|&hash| hash <= self.max_hash);
        let (titles, texts) =
            (view.texts(&Expr::Role(Role::Title))?, view.texts(&Expr::Role(Role::Text))?);
        let sentiments = read_numeric_role(&view, Role::Sentiment)?;
        let mut reviews = self.identity();
        for (index, hash) in hashes.into_iter().enumerate() {
            reviews.entry(hash).or_insert_with(|| {
                let [title, text] = [&titles, &texts].map(|column| {
                    let text = column[index].as_deref().unwrap_or_default();
                    &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]
                });
                let sentiment = Some(sentiments[index]).filter(|sentiment| !sentiment.is_nan());
                SampledReview { text: [title, text].join("\n"), sentiment }
            });
        }
        Ok(reviews)
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        for (hash, review) in other {
            accumulator.entry(hash).or_insert(review);
        }
    }

    fn finish(&self, reviews: Self::Partial) -> Result<Vec<SampledReview>> {
        Ok(reviews.into_values().collect())
    }
}
