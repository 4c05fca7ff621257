//! Selects the catalogue's aspects for a sample, and extends them with the sample's own words.

use foldhash::{HashMap, HashSet};

use super::sample::{Sample, SampleWord};
use crate::common::sort::sort_and_truncate;
use crate::text::{Language, is_unspaced};
use crate::topic::definitions::{Side, TopicDefinition};
use crate::topic::embeddings::Vector;
use crate::topic::model::{Entry, Model};

const GENERAL_DOMAIN: &str = "[general]";
/// The support of a domain is the share of reviews with two of its cues. One cue counts half.
const MIN_SUPPORT: f32 = 0.08;
/// A domain also needs this fraction of the support of the best one.
const MIN_RELATIVE_SUPPORT: f32 = 0.55;
/// The cosine that a compound needs with its seed, and a word for the subject with a cue.
const MIN_SIMILARITY: f32 = 0.5;
/// Only the most frequent words are compared with the seeds, which bounds the time.
const MAX_COMPARED_WORDS: usize = 5000;

/// A word of the catalogue.
struct Seed {
    text: &'static str,
    vector: Vector,
    /// The index of its topic, or `None` for a cue.
    topic: Option<usize>,
}

/// The aspects of the sample's domains. Excludes the generic words and the words for the subject
/// of the reviews from discovery.
pub fn select_aspects(sample: &mut Sample, model: &Model) -> Vec<TopicDefinition> {
    let entries = model.list_aspects();
    let domains = entries.chunk_by(|_, (key, _)| !key.starts_with('[')).collect();
    let stem = |term: &&'static str| model.language.stem(term);
    let (mut topics, mut seeds) = (Vec::<TopicDefinition>::new(), Vec::new());
    let mut add_seed = |text, topic| {
        // The vector of any other term only reflects its spelling.
        if model.embeddings.is_token(text) {
            seeds.push(Seed { text, vector: model.embeddings.embed(text), topic });
        }
    };
    let (mut seed_stems, mut cues) = (HashSet::default(), Vec::new());
    for domain in select_domains(sample, model, domains) {
        cues.extend_from_slice(&domain[0].1);
        for (key, terms) in &domain[1..] {
            let topic = parse_aspect(key);
            let index = topics.iter().position(|other| other.id == topic.id).unwrap_or_else(|| {
                topics.push(topic);
                topics.len() - 1
            });
            for &term in terms.iter().filter(|term| !seed_stems.contains(&stem(term))) {
                topics[index].terms.get_or_insert_default().push(term.into());
                add_seed(term, Some(index));
            }
        }
        seed_stems.extend(domain[1..].iter().flat_map(|(_, terms)| terms).map(stem));
    }
    cues.iter().for_each(|cue| add_seed(cue, None));

    let generic = model.list_lexicon().into_iter().filter(|(key, _)| *key == "generic");
    cues.extend(generic.flat_map(|(_, terms)| terms));
    let excluded_stems: HashSet<_> = cues.iter().map(stem).collect();
    for word in &mut sample.words {
        word.is_excluded = excluded_stems.contains(&*word.stem) || seed_stems.contains(&*word.stem);
    }
    let candidates =
        sample.words.iter_mut().filter(|word| word.vector.is_some() && !word.is_excluded);
    let candidates = sort_and_truncate(candidates.collect(), MAX_COMPARED_WORDS, |a, b| {
        b.review_count.cmp(&a.review_count)
    });
    for word in candidates {
        let Some((seed, similarity)) = find_nearest_seed(word, &seeds) else { continue };
        // English writes its compounds as separate words, except in hashtags and typos.
        let is_compound = (seed.text.len() >= 4 || seed.text.starts_with(is_unspaced))
            && word.text.contains(seed.text)
            && !(model.language == Language::En && model.embeddings.is_token(&word.text));
        match seed.topic {
            Some(index) if is_compound || similarity >= model.seed_similarity => {
                topics[index].terms.get_or_insert_default().push(word.text.clone());
            }
            Some(_) => {}
            None => word.is_excluded = true,
        }
    }
    topics.retain(|topic| topic.terms.is_some());
    topics
}

/// The domains that apply, best supported first.
fn select_domains<'a>(
    sample: &Sample,
    model: &Model,
    domains: Vec<&'a [Entry]>,
) -> Vec<&'a [Entry]> {
    let mut masks_by_stem = HashMap::<_, u64>::default();
    for (index, domain) in domains.iter().enumerate() {
        for cue in &domain[0].1 {
            *masks_by_stem.entry(model.language.stem(cue)).or_default() |= 1 << index;
        }
    }
    let get_mask = |stem: &str| masks_by_stem.get(stem).copied().unwrap_or_default();
    let masks: Vec<u64> = sample.words.iter().map(|word| get_mask(&word.stem)).collect();
    let mut supports = vec![0.0; domains.len()];
    for document in &sample.documents {
        let (mut once, mut twice) = (0, 0);
        for &word in &document.distinct_words {
            twice |= once & masks[word];
            once |= masks[word];
        }
        for (index, support) in supports.iter_mut().enumerate() {
            *support += ((once >> index & 1) + (twice >> index & 1)) as f32;
        }
    }
    let best = supports.iter().copied().fold(0.0, f32::max);
    let min_support =
        (MIN_RELATIVE_SUPPORT * best).max(MIN_SUPPORT * 2.0 * sample.documents.len() as f32);
    let by_support =
        sort_and_truncate(domains.into_iter().zip(supports).collect(), usize::MAX, |a, b| {
            b.1.total_cmp(&a.1)
        });
    let (best_key, best_support) = (by_support[0].0[0].0, by_support[0].1);
    let parent = best_key.split_once(" | ").filter(|_| best_support > min_support);
    let applies = |&(domain, support): &(&[Entry], f32)| {
        let key = domain[0].0;
        support > min_support
            || key == GENERAL_DOMAIN
            || parent.is_some_and(|(_, parent)| parent == key)
    };
    let mut selected: Vec<_> =
        by_support.into_iter().filter(applies).map(|(domain, _)| domain).collect();
    // The general seeds have the lowest priority, even beside a parent without support.
    let general = selected.iter().position(|domain| domain[0].0 == GENERAL_DOMAIN).unwrap_or(0);
    selected[general..].rotate_left(1);
    selected
}

/// `key` is `id | name | praise name`. The last part is optional, and `-` excludes praise.
fn parse_aspect(key: &str) -> TopicDefinition {
    let mut parts = key.split(" | ").map(String::from);
    let (id, name) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let mut praise_name = parts.next();
    let sides =
        praise_name.take_if(|name| name == "-").map(|_| vec![Side::Complaints, Side::Requests]);
    TopicDefinition { id, name, praise_name, sides, ..Default::default() }
}

/// The first of the seeds that are nearest to `word`, and its cosine, unless all are distant.
fn find_nearest_seed<'a>(word: &SampleWord, seeds: &'a [Seed]) -> Option<(&'a Seed, f32)> {
    let (vector, mut nearest) = (word.vector.as_ref()?, (None, MIN_SIMILARITY));
    for seed in seeds {
        let similarity = vector.cosine(&seed.vector);
        if similarity > nearest.1 {
            nearest = (Some(seed), similarity);
        }
    }
    Some((nearest.0?, nearest.1))
}
