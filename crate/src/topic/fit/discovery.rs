//! Finds the topics that the catalogue lacks: clusters of similar words that concentrate on a side.

use std::ops::Range;

use foldhash::HashMap;

use super::sample::{Sample, SampleWord};
use crate::common::sort::sort_and_truncate;
use crate::text::{Language, is_unspaced};
use crate::topic::definitions::{Side, TopicDefinition};
use crate::topic::embeddings::Vector;
use crate::topic::words::WordTable;

const MAX_CANDIDATES: usize = 1200;
/// For each side.
const MAX_TOPICS: usize = 8;
const MAX_CLUSTER_WORDS: usize = 24;
/// The topicality that the first word of a cluster needs. Other words need 0.
const MIN_LEADER_TOPICALITY: f32 = 0.3;
/// The cosine of a member with the first word, and then with the centroid.
const LEADER_SIMILARITY: f32 = 0.42;
const CENTROID_SIMILARITY: f32 = 0.45;
/// The cosine with the centroid that suffices for a word which is nearly always on the side.
const EXCLUSIVE_WORD_SIMILARITY: f32 = 0.3;
/// A word with another polarity is a verdict. A mildly negative one can name a problem: "leak".
const CANDIDATE_POLARITY: Range<f32> = -1.9..1.0;
const MIN_REVIEWS: f32 = 3.0;
/// The part of the gap between the base rate and 1 that the rate of a cluster must close.
const MIN_CONCENTRATION: f32 = 0.3;
/// The same for words that are nearly always on the side.
const EXCLUSIVE_CONCENTRATION: f32 = 0.75;
/// A request is rare, so it needs less.
const MIN_REQUEST_CONCENTRATION: f32 = 0.15;
/// The z-score of a cluster's rate. It shrinks to 0 as the file becomes one-sided.
const MIN_Z_SCORE: f32 = 5.0;
/// Above this base rate, only its share of the reviews tells their subject from a topic.
const ONE_SIDED_RATE: f32 = 0.7;
const MAX_ONE_SIDED_SHARE: f32 = 0.12;
/// A cluster is redundant if a larger share of its clauses already has an aspect.
const MAX_OVERLAP: f32 = 0.6;

/// Numbers of reviews that contain a word.
#[derive(Clone, Copy, Default)]
struct Counts {
    all: f32,
    /// Those that have it in a clause on the side.
    on_side: f32,
    /// Those of `on_side` in which that clause has an aspect.
    explained: f32,
}

impl std::iter::Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, next| Self {
            all: sum.all + next.all,
            on_side: sum.on_side + next.on_side,
            explained: sum.explained + next.explained,
        })
    }
}

struct Candidate {
    /// An index into [`Sample::words`].
    word: usize,
    vector: Vector,
    counts: Counts,
    can_lead: bool,
}

pub struct DiscoveredTopic {
    pub definition: TopicDefinition,
    /// Whether its words are nearly always on its side, as "cockroach" is a complaint by itself.
    pub is_exclusive: bool,
}

/// Discovers the topics of `side` among the words that are not excluded, and excludes theirs.
pub fn discover_topics(sample: &mut Sample, table: &WordTable, side: Side) -> Vec<DiscoveredTopic> {
    let counts = count_words(sample, side);
    let content = sample.words.iter().zip(&counts).filter(|(word, _)| word.vector.is_some());
    let total: Counts = content.map(|(_, &counts)| counts).sum();
    let base_rate = (total.on_side + 1.0) / (total.all + 2.0);
    let candidates = list_candidates(sample, table, &counts, base_rate);

    let min_concentration =
        if side == Side::Requests { MIN_REQUEST_CONCENTRATION } else { MIN_CONCENTRATION };
    let compute_z_score = |members: &[&Candidate]| {
        let Counts { all, on_side, explained } = members.iter().map(|member| member.counts).sum();
        let excess = on_side - base_rate * all;
        let z_score = excess / (all * base_rate * (1.0 - base_rate)).sqrt();
        let is_topic = on_side >= MIN_REVIEWS
            && excess >= min_concentration * (1.0 - base_rate) * all
            && z_score >= MIN_Z_SCORE * (1.0 - base_rate)
            && explained <= MAX_OVERLAP * on_side;
        is_topic.then_some(z_score)
    };
    let is_exclusive = |Counts { all, on_side, .. }| {
        let min_rate = base_rate + EXCLUSIVE_CONCENTRATION * (1.0 - base_rate);
        on_side >= MIN_REVIEWS && on_side >= min_rate * all
    };
    let leaders = candidates.iter().filter(|candidate| candidate.can_lead);
    let clusters = leaders.filter_map(|leader| {
        let neighbours = find_neighbours(&candidates, &leader.vector, LEADER_SIMILARITY);
        Some((compute_z_score(&neighbours).filter(|_| neighbours[0].can_lead)?, neighbours))
    });
    let clusters = sort_and_truncate(clusters.collect(), usize::MAX, |a, b| b.0.total_cmp(&a.0));

    let mut topics = Vec::new();
    for (_, neighbours) in clusters {
        let is_free = |member: &&Candidate| !sample.words[member.word].is_excluded;
        if topics.len() == MAX_TOPICS || !neighbours.iter().all(is_free) {
            continue;
        }
        let centroid = Vector::average(neighbours.iter().map(|member| &member.vector));
        let mut members = find_neighbours(&candidates, &centroid, EXCLUSIVE_WORD_SIMILARITY);
        members.retain(|member| {
            let is_evident = base_rate < ONE_SIDED_RATE && is_exclusive(member.counts);
            is_free(member)
                && (is_evident || member.vector.cosine(&centroid) >= CENTROID_SIMILARITY)
        });
        members.truncate(MAX_CLUSTER_WORDS);
        if compute_z_score(&members).is_none() || !members[0].can_lead {
            members = neighbours;
        }
        topics.push(DiscoveredTopic {
            definition: define_topic(sample, &members, side),
            is_exclusive: is_exclusive(members.iter().map(|member| member.counts).sum()),
        });
        members.iter().for_each(|member| sample.words[member.word].is_excluded = true);
    }
    topics
}

fn count_words(sample: &Sample, side: Side) -> Vec<Counts> {
    let to_counts =
        |word: &SampleWord| Counts { all: word.review_count as f32, ..Counts::default() };
    let mut counts: Vec<_> = sample.words.iter().map(to_counts).collect();
    let mut last_documents = vec![usize::MAX; counts.len()];
    for (index, document) in sample.documents.iter().enumerate() {
        for clause in document.list_clauses(side) {
            for &word in document.get_words(&clause.words) {
                if std::mem::replace(&mut last_documents[word], index) != index {
                    counts[word].on_side += 1.0;
                    counts[word].explained += f32::from(!clause.terms.is_empty());
                }
            }
        }
    }
    counts
}

/// The words that may be part of a topic, most frequent on the side first.
fn list_candidates(
    sample: &Sample,
    table: &WordTable,
    counts: &[Counts],
    base_rate: f32,
) -> Vec<Candidate> {
    let max_review_count = (MAX_ONE_SIDED_SHARE * sample.documents.len() as f32).max(20.0);
    let to_candidate = |(index, (word, &counts)): (usize, (&SampleWord, &Counts))| {
        let vector = word.vector.clone().filter(|_| !word.is_excluded && counts.on_side > 0.0)?;
        let polarity = table.get(word.id).contribution.polarity.unwrap_or_default();
        let topicality = table.model.topicality.predict(&vector);
        // Only a frequent word is dropped for its own rate. Dropping rare ones would bias the test.
        let is_off_side = counts.all >= 10.0 && counts.on_side < base_rate * counts.all;
        let is_known = counts.on_side >= 2.0 || table.model.embeddings.is_token(&word.text);
        let is_subject = base_rate > ONE_SIDED_RATE && counts.all > max_review_count;
        // Files in other languages often have some English reviews.
        let is_word = word.text.len() >= 3 && Language::En.get_particle(&word.text).is_none();
        let can_lead = counts.on_side >= 2.0 && topicality >= MIN_LEADER_TOPICALITY;
        (topicality > 0.0
            && CANDIDATE_POLARITY.contains(&polarity)
            && is_known
            && is_word
            && !is_off_side
            && !is_subject)
            .then_some(Candidate { word: index, vector, counts, can_lead })
    };
    let candidates = sample.words.iter().zip(counts).enumerate().filter_map(to_candidate);
    sort_and_truncate(candidates.collect(), MAX_CANDIDATES, |a, b| {
        b.counts.on_side.total_cmp(&a.counts.on_side)
    })
}

fn find_neighbours<'a>(
    candidates: &'a [Candidate],
    center: &Vector,
    min_similarity: f32,
) -> Vec<&'a Candidate> {
    let is_near = |candidate: &&Candidate| candidate.vector.cosine(center) >= min_similarity;
    candidates.iter().filter(is_near).collect()
}

/// Names a cluster by the usual phrase of its most frequent word, or else by its first two words.
fn define_topic(sample: &Sample, members: &[&Candidate], side: Side) -> TopicDefinition {
    let get_word = |member: &Candidate| &sample.words[member.word];
    let (first, first_word) = (members[0], get_word(members[0]));
    let second = members.iter().find(|member| {
        let is_variant = get_word(member).text.chars().take(2).eq(first_word.text.chars().take(2));
        !is_variant && member.can_lead && member.counts.on_side >= 0.5 * first.counts.on_side
    });
    let label = find_usual_phrase(sample, first, side).unwrap_or_else(|| match second {
        Some(second) => format!("{}, {}", first_word.text, get_word(second).text),
        None => first_word.text.clone(),
    });
    let (initial, rest) = label.split_at(label.ceil_char_boundary(1));
    let sides = if side == Side::Complaints { vec![side, Side::Requests] } else { vec![side] };
    let terms = members.iter().map(|member| get_word(member).text.clone());
    TopicDefinition {
        id: format!("discovered-{}", first_word.text),
        name: initial.to_uppercase() + rest,
        terms: Some(terms.collect()),
        sides: Some(sides),
        ..Default::default()
    }
}

/// The pair of content words that accounts for at least half of the occurrences of `candidate`.
fn find_usual_phrase(sample: &Sample, candidate: &Candidate, side: Side) -> Option<String> {
    let mut counts = HashMap::<&[usize], f32>::default();
    let min_count = (0.5 * candidate.counts.on_side).max(MIN_REVIEWS);
    for document in &sample.documents {
        for clause in document.list_clauses(side) {
            for pair in document.get_words(&clause.words).windows(2) {
                let [first, second] = [pair[0], pair[1]].map(|index| &sample.words[index]);
                if !pair.contains(&candidate.word)
                    || first.vector.is_none()
                    || second.vector.is_none()
                {
                    continue;
                }
                let count = counts.entry(pair).or_default();
                *count += 1.0;
                if *count >= min_count {
                    let separator = if first.text.ends_with(is_unspaced) { "" } else { " " };
                    return Some([&*first.text, &second.text].join(separator));
                }
            }
        }
    }
    None
}
