//! Counts the surface forms of some phrases: the words in which reviews write them.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, TokenizedReviews};
use crate::common::error::Result;
use crate::execution::{Fold, register_remote_fold};
use crate::plan::PartitionView;
use crate::text::{ClauseFilter, Phrase, PhraseMatcher};

/// The occurrences of one phrase.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Usage {
    pub review_count: u32,
    mentions_by_form: HashMap<String, u32>,
}

impl Usage {
    pub fn mention_count(&self) -> u32 {
        self.mentions_by_form.values().sum()
    }

    /// The most frequent form of `phrase`. Of equals, the shortest and then the first in order.
    pub fn select_form(&self, corpus: &Corpus, phrase: &Phrase) -> String {
        let forms = self.mentions_by_form.iter();
        let best = forms.min_by_key(|&(form, &count)| (!count, form.len(), form));
        best.map_or_else(|| corpus.lexicon.format_stems(phrase), |(form, _)| form.clone())
    }
}

/// The usage of each phrase that occurs, by its index in [`UsageFold::distinct_phrases`].
pub(super) type UsageMap = HashMap<usize, Usage>;

/// Finds the usage of each of some phrases.
#[derive(Serialize, Deserialize)]
pub(super) struct UsageFold {
    corpus: Arc<Corpus>,
    pub distinct_phrases: Vec<Phrase>,
    /// The index in `distinct_phrases` of each phrase that was given.
    indices: Vec<usize>,
    #[serde(skip)]
    compiled: OnceLock<(PhraseMatcher, ClauseFilter)>,
}

impl UsageFold {
    pub fn new(corpus: &Arc<Corpus>, phrases: &[Phrase]) -> Self {
        let (mut distinct_phrases, mut known) = (Vec::new(), HashMap::default());
        let get_index = |&phrase: &Phrase| {
            *known.entry(phrase).or_insert_with(|| {
                distinct_phrases.push(phrase);
                distinct_phrases.len() - 1
            })
        };
        let indices = phrases.iter().map(get_index).collect();
        Self { corpus: corpus.clone(), distinct_phrases, indices, compiled: OnceLock::new() }
    }

    /// The index of `phrase` in `distinct_phrases`.
    pub fn position(&self, phrase: &Phrase) -> Option<usize> {
        self.compile().0.position(phrase)
    }

    fn compile(&self) -> &(PhraseMatcher, ClauseFilter) {
        let phrases = &self.distinct_phrases;
        let create_filter = || self.corpus.lexicon.create_clause_filter(phrases);
        self.compiled.get_or_init(|| (PhraseMatcher::new(phrases), create_filter()))
    }

    pub fn map_reviews(&self, TokenizedReviews { columns, rows }: &TokenizedReviews) -> UsageMap {
        let (lexicon, (matcher, filter)) = (&self.corpus.lexicon, self.compile());
        // By phrase: the number of reviews, and the last of them.
        let mut reviews = vec![(0, usize::MAX); self.distinct_phrases.len()];
        let mut mentions = HashMap::<(usize, &[u16]), u32>::default();
        lexicon.for_each_clause(columns, rows, filter, &mut |record, terms, units| {
            matcher.for_each_match(terms, |index, range| {
                let (review_count, last_record) = &mut reviews[index];
                *review_count += u32::from(std::mem::replace(last_record, record) != record);
                *mentions
                    .entry((index, &units[terms.get_unit_range(range, units)]))
                    .or_default() += 1;
            });
        });
        let mut usages = UsageMap::default();
        for ((index, units), count) in mentions {
            let form = match self.corpus.has_default_rules() {
                true => lexicon.format_units(units),
                false => lexicon.format_stems(&self.distinct_phrases[index]),
            };
            let usage = usages.entry(index).or_default();
            usage.review_count = reviews[index].0;
            *usage.mentions_by_form.entry(form).or_default() += count;
        }
        usages
    }
}

register_remote_fold!(UsageFold);

impl Fold for UsageFold {
    type Partial = UsageMap;
    type Output = Vec<Usage>;

    fn identity(&self) -> UsageMap {
        UsageMap::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<UsageMap> {
        Ok(self.map_reviews(&self.corpus.tokenize(view)?))
    }

    fn merge(&self, usages: &mut UsageMap, other: UsageMap) {
        for (index, other) in other {
            let usage = usages.entry(index).or_default();
            usage.review_count += other.review_count;
            for (form, count) in other.mentions_by_form {
                *usage.mentions_by_form.entry(form).or_default() += count;
            }
        }
    }

    fn finish(&self, usages: UsageMap) -> Result<Vec<Usage>> {
        Ok(self
            .indices
            .iter()
            .map(|index| usages.get(index).cloned().unwrap_or_default())
            .collect())
    }
}

/// The most frequent form of each of `phrases`. `usages` is awaited only if the forms can vary.
pub(super) async fn select_surface_forms(
    corpus: &Corpus,
    phrases: &[Phrase],
    usages: impl Future<Output = Result<Vec<Usage>>>,
) -> Result<Vec<String>> {
    if !corpus.has_default_rules() || phrases.is_empty() {
        return Ok(phrases.iter().map(|phrase| corpus.lexicon.format_stems(phrase)).collect());
    }
    let select_form = |(usage, phrase): (&Usage, _)| usage.select_form(corpus, phrase);
    Ok(usages.await?.iter().zip(phrases).map(select_form).collect())
}
