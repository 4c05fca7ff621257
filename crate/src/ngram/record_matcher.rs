//! Finds the records that mention each of some phrases.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::concordance::{Concordance, Mention, SEED_START};
use super::surface_forms::{UsageFold, select_surface_forms};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::text::{Language, Phrase, PhraseSet, PhraseSpec};

/// Matches the records of a scan against a list of phrases.
#[derive(Clone, Serialize, Deserialize)]
pub struct RecordMatcher(Arc<Source>);

#[derive(Serialize, Deserialize)]
enum Source {
    /// Phrases that a count has found.
    Concordance { concordance: Arc<Concordance>, phrases: Vec<Phrase>, probes: Vec<Vec<Probe>> },
    /// Phrases that a caller names.
    Specs { phrase_set: PhraseSet, texts: Vec<Expr> },
}

/// A phrase to look for in the windows of one seed.
#[derive(Clone, Serialize, Deserialize)]
struct Probe {
    phrase_index: usize,
    window_range: Range<usize>,
}

impl Concordance {
    /// A matcher for `phrases`, each of which must contain a seed.
    pub fn create_matcher(self: &Arc<Self>, phrases: Vec<Phrase>) -> RecordMatcher {
        let mut probes = vec![Vec::new(); self.seeds.len()];
        for (phrase_index, phrase) in phrases.iter().enumerate() {
            let mut seeds = self.seeds.iter().enumerate();
            let found = seeds.find_map(|(index, seed)| Some((index, phrase.find(seed)?)));
            let (seed_index, offset) = found.expect("each phrase contains a seed");
            let window_range = SEED_START - offset..SEED_START - offset + phrase.terms().len();
            probes[seed_index].push(Probe { phrase_index, window_range });
        }
        RecordMatcher(Arc::new(Source::Concordance { concordance: self.clone(), phrases, probes }))
    }
}

impl RecordMatcher {
    /// A matcher for `specs` in `texts`. `language` is the option of the query.
    pub async fn from_specs(
        scan: &Scan,
        texts: Vec<Expr>,
        language: Option<Language>,
        specs: &[PhraseSpec],
    ) -> Result<Self> {
        let phrase_set = PhraseSet::new(specs, language, scan.language().await?)?;
        Ok(Self(Arc::new(Source::Specs { phrase_set, texts })))
    }

    /// The number of phrases.
    pub fn len(&self) -> usize {
        match &*self.0 {
            Source::Concordance { phrases, .. } => phrases.len(),
            Source::Specs { phrase_set, .. } => phrase_set.specs.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Calls `visit` once with each record index and the index of each phrase that the record
    /// mentions, in record order.
    pub fn for_each_match(
        &self,
        view: &PartitionView,
        visit: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        match &*self.0 {
            Source::Concordance { concordance, phrases, probes } => {
                probe_mentions(&concordance.find_mentions(view)?, phrases, probes, visit);
            }
            Source::Specs { phrase_set, texts } => {
                let texts = texts.iter().map(|text| view.bind(text)).collect::<Result<Vec<_>>>()?;
                for [record, index] in view.evaluator().match_phrases(phrase_set, &texts) {
                    visit(record as usize, index as usize);
                }
            }
        }
        Ok(())
    }

    /// The byte range of each mention in `text` of the phrases at `indices`, in order.
    pub fn find_spans(&self, text: &str, indices: Range<usize>) -> Vec<Range<usize>> {
        match &*self.0 {
            Source::Concordance { concordance, phrases, .. } => {
                concordance.corpus.find_spans(text, &phrases[indices])
            }
            Source::Specs { phrase_set, .. } => {
                let spans = phrase_set.find_spans(text).into_iter();
                spans.filter(|(index, _)| indices.contains(index)).map(|(_, span)| span).collect()
            }
        }
    }

    /// Each phrase as the caller wrote it, or else in its most frequent surface form.
    pub async fn find_surface_forms(&self, scan: &Scan) -> Result<Vec<String>> {
        match &*self.0 {
            Source::Concordance { concordance, phrases, .. } => {
                let corpus = &concordance.corpus;
                let usages = async { scan.fold(UsageFold::new(corpus, phrases)).await };
                select_surface_forms(corpus, phrases, usages).await
            }
            Source::Specs { phrase_set, .. } => {
                Ok(phrase_set.specs.iter().map(|spec| spec.text().into()).collect())
            }
        }
    }
}

fn probe_mentions(
    mentions: &[Mention],
    phrases: &[Phrase],
    probes: &[Vec<Probe>],
    visit: &mut dyn FnMut(usize, usize),
) {
    let mut last_records = vec![u32::MAX; phrases.len()];
    for &Mention { record, seed_index, ref window } in mentions {
        for &Probe { phrase_index, ref window_range } in &probes[seed_index as usize] {
            let mut pairs = window[window_range.clone()].iter().zip(&phrases[phrase_index].0);
            if pairs.all(|(found, expected)| found == expected)
                && std::mem::replace(&mut last_records[phrase_index], record) != record
            {
                visit(record as usize, phrase_index);
            }
        }
    }
}
