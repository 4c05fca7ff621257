//! Refines the polarity of words by the ratings of a sample.

use super::sample::Sample;
use crate::common::sort::sort_and_truncate;
use crate::topic::definitions::PolarityCorrections;
use crate::topic::words::WordTable;

const MAX_CORRECTIONS: usize = 80;
const MAX_CORRECTION: f32 = 1.5;
/// A word with a higher topicality can be a topic.
const MAX_TOPICALITY: f32 = 0.5;
const MIN_Z_SCORE: f32 = 3.0;
/// The L2 penalty of a correction.
const PENALTY: f32 = 10.0;
const ITERATION_COUNT: usize = 30;

/// Fits a logistic regression of the rating on the polarity of the text. A word whose reviews have
/// significant residuals gets one Newton step. A word that can be a topic is only moved toward 0,
/// as "bitter" is in reviews of beer.
pub fn fit_corrections(sample: &Sample, table: &WordTable) -> PolarityCorrections {
    let examples: Vec<_> = (sample.documents.iter())
        .filter_map(|document| {
            let is_positive = document.sentiment.filter(|&sentiment| sentiment != 0.0)? > 0.0;
            let polarity = document.polarity / (document.words.len() as f32 + 5.0).sqrt();
            Some((document, polarity, f32::from(is_positive)))
        })
        .collect();
    let (mut slope, mut intercept) = (2.0, 0.0);
    let predict = |logit: f32| 1.0 / (1.0 + libm::expf(-logit));
    for _ in 0..ITERATION_COUNT {
        let (mut slope_gradient, mut intercept_gradient) = (0.0, 0.0);
        for &(_, polarity, target) in &examples {
            let residual = target - predict(slope * polarity + intercept);
            slope_gradient += residual * polarity;
            intercept_gradient += residual;
        }
        let step = 4.0 / (examples.len() + 1) as f32;
        slope += step * slope_gradient;
        intercept += step * intercept_gradient;
    }
    // The gradient and the curvature of the log-likelihood in each word's coefficient.
    let mut derivatives = vec![(0.0, 0.0); sample.words.len()];
    for &(document, polarity, target) in &examples {
        let probability = predict(slope * polarity + intercept);
        for &word in &document.distinct_words {
            derivatives[word].0 += target - probability;
            derivatives[word].1 += probability * (1.0 - probability);
        }
    }
    let corrections =
        sample.words.iter().zip(derivatives).filter_map(|(word, (gradient, curvature))| {
            let z_score = gradient.abs() / (curvature + 1.0_f32).sqrt();
            let is_topical = table.model.topicality.predict(word.vector.as_ref()?) > MAX_TOPICALITY;
            let mut correction =
                (gradient / (curvature + PENALTY)).clamp(-MAX_CORRECTION, MAX_CORRECTION);
            if word.is_excluded || is_topical {
                let polarity = table.get(word.id).contribution.polarity.unwrap_or_default();
                correction = correction.clamp(-polarity.max(0.0), -polarity.min(0.0));
            }
            let tenths = (10.0 * correction) as i8;
            (z_score >= MIN_Z_SCORE && tenths != 0).then_some((z_score, word, tenths))
        });
    let strongest =
        sort_and_truncate(corrections.collect(), MAX_CORRECTIONS, |a, b| b.0.total_cmp(&a.0));
    let mut corrections = PolarityCorrections::new();
    for (_, word, tenths) in strongest {
        corrections.insert(word.text.clone(), tenths);
    }
    corrections
}
