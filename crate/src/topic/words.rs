//! What each word and phrase contributes to a clause, computed once for each distinct word.

use std::sync::OnceLock;

use foldhash::HashMap;

use super::definitions::TopicDefinitions;
use super::embeddings::Vector;
use super::model::{Model, split_term};
use crate::common::error::{Code, Result};
use crate::text::{Language, Lexicon, Particle, TextOptions, WordId};

pub const MAX_PHRASE_WORDS: usize = 3;
/// The absolute polarity from which a word is polar.
pub const POLAR: f32 = 1.0;
/// The limit on the words and terms of all topics together.
const MAX_TERM_COUNT: usize = 10_000;
/// The cosine that two words with one stem need. It keeps "organic" from "organization".
const INFLECTION_SIMILARITY: f32 = 0.5;
/// The cosine from which a word matches one of a topic's `words`.
const MEANING_SIMILARITY: f32 = 0.47;
/// The same for a word of several tokens, whose vector is less reliable.
const SPELLING_SIMILARITY: f32 = 0.62;
/// A predicted polarity is noisy, so it is soft-thresholded at this value and then shrunk.
const POLARITY_THRESHOLD: f32 = 0.5;
const POLARITY_SHRINKAGE: f32 = 0.7;

const PAGE_LENGTH: usize = 1 << 14;
/// The pages cover the ids of ordinary words. Identifiers have higher ids.
const PAGE_COUNT: usize = 1 << 13;

/// The grammatical function of a word.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum WordKind {
    /// It can be a topic.
    #[default]
    Content,
    /// It carries meaning, but could be in any review.
    Generic,
    Stopword,
    /// Ends a clause, unless the clause is a short fragment.
    Punctuation,
    /// Ends a long clause.
    Conjunction,
    Contrast,
    Negator,
    /// Negates the next polar word, or else the previous one.
    BidirectionalNegator,
    TrailingNegator,
    Excess,
}

/// What a word or a phrase contributes to its clause.
#[derive(Clone, Default)]
pub struct Contribution {
    /// `None` for a phrase whose words keep their own polarity.
    pub polarity: Option<f32>,
    pub is_request: bool,
    /// Indices into [`WordTable::terms`].
    pub terms: Vec<u16>,
}

#[derive(Default)]
pub struct Word {
    pub kind: WordKind,
    /// Nonzero if a list has a word with this stem.
    stem_id: u16,
    /// A Bloom filter of the second words of the phrases that start with this one.
    followers: u64,
    pub contribution: Contribution,
    /// The polarity of a word that is not polar and contributes nothing else, as most are.
    pub plain_polarity: Option<f32>,
}

impl Word {
    /// False if no phrase starts with this word and `next`.
    #[inline(always)]
    pub fn may_precede(&self, next: &Self) -> bool {
        self.followers & get_follower_bit(next.stem_id) != 0
    }
}

#[inline(always)]
fn get_follower_bit(stem_id: u16) -> u64 {
    u64::from(stem_id != 0) << (stem_id % 64)
}

/// One of the `words` or `terms` of a topic.
pub struct Term {
    pub text: String,
    pub topic: usize,
    vector: Vector,
}

/// What the lists say of a stem.
#[derive(Default)]
struct Stem {
    id: u16,
    followers: u64,
    contribution: Contribution,
    /// The listed words with this stem. The weakest stands for the unlisted inflections.
    polarities: Vec<(String, f32)>,
    polarity_correction: f32,
}

pub struct WordTable {
    pub model: &'static Model,
    pub lexicon: Lexicon,
    pub terms: Vec<Term>,
    /// The terms that also match by meaning.
    semantic_terms: Vec<u16>,
    /// The kind and the polarity of the words that the lexicon lists, as it spells them.
    listed: HashMap<String, (WordKind, Option<f32>)>,
    stems: HashMap<String, Stem>,
    /// By stem ids, padded with zeros.
    phrases: HashMap<[u16; MAX_PHRASE_WORDS], Contribution>,
    /// By word id. All threads share them.
    pages: Vec<OnceLock<Box<[OnceLock<Word>]>>>,
    /// The identifiers that are part of a term. Any other is `unknown`.
    identifiers: HashMap<WordId, Word>,
    unknown: Word,
}

impl WordTable {
    pub fn new(definitions: &TopicDefinitions) -> Result<Self> {
        let mut table = Self {
            model: Model::load(definitions.language)?,
            lexicon: Lexicon::new(&TextOptions::default(), definitions.language)?,
            terms: Vec::new(),
            semantic_terms: Vec::new(),
            listed: HashMap::default(),
            stems: HashMap::default(),
            phrases: HashMap::default(),
            pages: (0..PAGE_COUNT).map(|_| OnceLock::new()).collect(),
            identifiers: HashMap::default(),
            unknown: Word { kind: WordKind::Generic, ..Word::default() },
        };
        for (key, terms) in table.model.list_lexicon() {
            terms.iter().for_each(|term| table.add_lexicon_term(key, &split_term(term)));
        }
        for (word, &tenths) in definitions.polarity.iter().flatten().take(MAX_TERM_COUNT) {
            table.get_stem(word).polarity_correction = f32::from(tenths) / 10.0;
        }
        let mut term_words = Vec::new();
        for (index, topic) in definitions.topics.iter().enumerate() {
            let terms = topic.words.iter().chain(topic.terms.iter().flatten());
            for (position, term) in terms.enumerate() {
                let words = split_term(term);
                table.add_topic_term(term, &words, index, position < topic.words.len())?;
                term_words.extend(words);
            }
        }
        for word in term_words {
            let id = table.lexicon.intern(&word);
            if id as usize / PAGE_LENGTH >= PAGE_COUNT {
                table.identifiers.insert(id, table.analyze_word(&word));
            }
        }
        Ok(table)
    }

    #[inline(always)]
    pub fn get(&self, id: WordId) -> &Word {
        let page = self.pages.get(id as usize / PAGE_LENGTH).and_then(OnceLock::get);
        let word = page.and_then(|page| page[id as usize % PAGE_LENGTH].get());
        word.unwrap_or_else(|| self.insert(id))
    }

    /// The phrase that consists of exactly `words`.
    #[inline(never)]
    pub fn get_phrase(&self, words: &[&Word]) -> Option<&Contribution> {
        let mut key = [0; MAX_PHRASE_WORDS];
        for (id, word) in key.iter_mut().zip(words) {
            *id = Some(word.stem_id).filter(|&id| id != 0)?;
        }
        self.phrases.get(&key)
    }

    #[cold]
    fn insert(&self, id: WordId) -> &Word {
        let Some(page) = self.pages.get(id as usize / PAGE_LENGTH) else {
            return self.identifiers.get(&id).unwrap_or(&self.unknown);
        };
        let page = page.get_or_init(|| (0..PAGE_LENGTH).map(|_| OnceLock::new()).collect());
        page[id as usize % PAGE_LENGTH]
            .get_or_init(|| self.analyze_word(&self.lexicon.get_word(id)))
    }

    fn analyze_word(&self, text: &str) -> Word {
        let (kind, listed_polarity) =
            (self.classify_word(text), self.listed.get(text).and_then(|listed| listed.1));
        let no_stem = Stem::default();
        let stem = self.stems.get(&*self.model.language.stem(text)).unwrap_or(&no_stem);
        let is_content = kind == WordKind::Content;
        let vector = is_content.then(|| self.model.embeddings.embed(text));
        let is_similar = |&index: &u16, min_similarity| {
            let term = &self.terms[usize::from(index)];
            vector.as_ref().is_some_and(|vector| vector.cosine(&term.vector) >= min_similarity)
        };
        let is_same = |&index: &u16| self.terms[usize::from(index)].text.to_lowercase() == text;
        // The English stemmer also strips derivations, but "flavor" is no form of "flavorful".
        let can_inflect = |base: &str| {
            self.model.language != Language::En || base.trim_end_matches('s').len() <= text.len()
        };
        let is_derived = |&index: &u16| !can_inflect(&self.terms[usize::from(index)].text);
        let mut terms = stem.contribution.terms.clone();
        terms.retain(|index| {
            is_same(index) || !is_derived(index) && is_similar(index, INFLECTION_SIMILARITY)
        });
        if !self.semantic_terms.is_empty() {
            let is_token = self.model.embeddings.is_token(text);
            let min_similarity = if is_token { MEANING_SIMILARITY } else { SPELLING_SIMILARITY };
            terms.extend(
                self.semantic_terms.iter().filter(|index| is_similar(index, min_similarity)),
            );
        }

        let predicted = vector.as_ref().map_or(0.0, |vector| self.model.polarity.predict(vector));
        let shrunk = (predicted.abs() - POLARITY_THRESHOLD).max(0.0) * POLARITY_SHRINKAGE;
        let bases = stem.polarities.iter().filter(|(base, _)| can_inflect(base));
        let weakest =
            bases.map(|&(_, polarity)| polarity).min_by(|a, b| a.abs().total_cmp(&b.abs()));
        let polarity = listed_polarity.or(weakest);
        let polarity = polarity.unwrap_or(shrunk.copysign(predicted)) + stem.polarity_correction;
        let is_request = stem.contribution.is_request;
        let is_plain = matches!(kind, WordKind::Content | WordKind::Generic | WordKind::Stopword)
            && terms.is_empty()
            && !is_request
            && polarity.abs() < POLAR;
        let plain_polarity = is_plain.then_some(polarity);
        let contribution = Contribution { polarity: Some(polarity), is_request, terms };
        Word { kind, stem_id: stem.id, followers: stem.followers, contribution, plain_polarity }
    }

    pub fn classify_word(&self, text: &str) -> WordKind {
        let listed_kind = self.listed.get(text).map(|listed| listed.0).unwrap_or_default();
        match self.model.language.get_particle(text) {
            _ if text.is_empty() => WordKind::Punctuation,
            _ if matches!(listed_kind, WordKind::Contrast | WordKind::Conjunction) => listed_kind,
            Some(Particle::Negator) => WordKind::Negator,
            Some(Particle::BidirectionalNegator) => WordKind::BidirectionalNegator,
            Some(Particle::TrailingNegator) => WordKind::TrailingNegator,
            Some(Particle::Excess) => WordKind::Excess,
            Some(Particle::ClauseBoundary) => WordKind::Conjunction,
            Some(_) => WordKind::Stopword,
            None if !text.starts_with(char::is_alphabetic) => WordKind::Generic,
            None => listed_kind,
        }
    }

    fn add_lexicon_term(&mut self, key: &str, words: &[String]) {
        let polarity = key.parse::<f32>().ok();
        let kind = match key {
            "contrast" => Some(WordKind::Contrast),
            "conjunction" => Some(WordKind::Conjunction),
            "generic" => Some(WordKind::Generic),
            _ => None,
        };
        if let [word] = words {
            let listed = self.listed.entry(word.clone()).or_default();
            listed.0 = kind.filter(|_| listed.0 == WordKind::Content).unwrap_or(listed.0);
            listed.1 = polarity.or(listed.1);
            self.get_stem(word)
                .polarities
                .extend(polarity.map(|polarity| (word.clone(), polarity)));
        }
        if kind.is_none()
            && let Some(contribution) = self.get_contribution(words)
        {
            contribution.is_request |= key == "request";
            contribution.polarity = polarity.or(contribution.polarity);
        }
    }

    fn add_topic_term(
        &mut self,
        text: &str,
        words: &[String],
        topic: usize,
        is_semantic: bool,
    ) -> Result<()> {
        if self.terms.len() == MAX_TERM_COUNT {
            let message =
                format!("The topics exceed the limit of {MAX_TERM_COUNT} words and terms");
            return Err(Code::LimitExceeded.with_message(message));
        }
        let index = self.terms.len() as u16;
        let vector = self.model.embeddings.embed(&words.join(" "));
        self.terms.push(Term { text: text.into(), topic, vector });
        self.semantic_terms.extend(is_semantic.then_some(index));
        if let Some(contribution) = self.get_contribution(words) {
            contribution.terms.push(index);
        }
        Ok(())
    }

    /// The entry of a word or a phrase, which is added if it is new. `None` if it is too long.
    fn get_contribution(&mut self, words: &[String]) -> Option<&mut Contribution> {
        if let [word] = words {
            return Some(&mut self.get_stem(word).contribution);
        }
        let mut key = [0; MAX_PHRASE_WORDS];
        for (position, word) in words.iter().enumerate() {
            *key.get_mut(position)? = self.get_stem(word).id;
        }
        self.get_stem(words.first()?).followers |= get_follower_bit(key[1]);
        Some(self.phrases.entry(key).or_default())
    }

    fn get_stem(&mut self, word: &str) -> &mut Stem {
        let id = self.stems.len() as u16 + 1;
        let stem = self.model.language.stem(word).into_owned();
        self.stems.entry(stem).or_insert(Stem { id, ..Stem::default() })
    }
}
