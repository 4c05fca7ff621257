//! Converts the texts of a partition to word ids.
//!
//! `runs` finds the byte ranges that may hold words, with SIMD. `cache` maps most runs straight to
//! their ids, and `split` handles the others character by character.

mod cache;
mod runs;
mod segments;
mod split;

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use foldhash::HashSet;

use self::cache::{BatchBuffers, RunCache};
use self::runs::Runs;
use self::segments::ClauseSegmenter;
use super::language::{self, Language, Votes};
use super::rules::TextRules;
use super::vocabulary::Vocabulary;
use super::word_id::{WordId, unpack_id, unpack_ids};
use crate::common::memory_pool::{MemoryPool, MemoryReservation};
use crate::common::object_pool::ObjectPool;
use crate::table::HeapSize;

/// A vocabulary of up to this size is fixed overhead, like the caches of the threads.
const UNRESERVED_VOCABULARY_BYTES: usize = 16 << 20;

/// The vocabulary, with the caches that are valid only for its ids.
pub(super) struct Tokenizer {
    pub vocabulary: Vocabulary,
    /// By word id: the languages that list the word. Such words are interned first.
    votes: Vec<Votes>,
    /// Each thread's state, by [`TextRules`].
    thread_states: [ObjectPool<(Runs, RunCache)>; 2],
    reservation: Mutex<Option<MemoryReservation>>,
}

impl Tokenizer {
    /// The tokenizer of the process. It is freed with the last tokens or lexicon that refer to it.
    pub fn current() -> Arc<Self> {
        static CURRENT: Mutex<Weak<Tokenizer>> = Mutex::new(Weak::new());
        let mut current = CURRENT.lock().unwrap();
        current.upgrade().unwrap_or_else(|| {
            let tokenizer = Arc::new(Self::new());
            *current = Arc::downgrade(&tokenizer);
            tokenizer
        })
    }

    fn new() -> Self {
        let (vocabulary, mut votes) = (Vocabulary::new(), vec![Votes::default()]);
        for (word, word_votes) in language::get_built_in_votes() {
            let id = vocabulary.intern(word) as usize;
            votes.resize(votes.len().max(id + 1), Votes::default());
            votes[id] += word_votes;
        }
        Self { vocabulary, votes, thread_states: Default::default(), reservation: Mutex::default() }
    }

    /// Counts the vocabulary against `memory_pool`, in place of any earlier reservation.
    pub fn reserve_vocabulary(&self, memory_pool: &MemoryPool) {
        let bytes = self.vocabulary.heap_bytes().saturating_sub(UNRESERVED_VOCABULARY_BYTES);
        let mut reservation = self.reservation.lock().unwrap();
        *reservation = None;
        *reservation = Some(memory_pool.reserve(bytes));
    }

    pub fn reserved_bytes(&self) -> usize {
        self.reservation.lock().unwrap().as_ref().map_or(0, MemoryReservation::bytes)
    }
}

/// Detects the language of each review in a dataset.
pub(super) struct LanguageDetector {
    main_language: Language,
    /// The function words of `main_language`, unless it is built in.
    additional_words: HashSet<WordId>,
}

impl LanguageDetector {
    pub fn new(tokenizer: &Tokenizer, main_language: Language) -> Self {
        let ids = main_language.additional_words().map(|word| tokenizer.vocabulary.intern(word));
        Self { main_language, additional_words: ids.collect() }
    }

    /// The language of the text of `units`, by its first words.
    pub fn detect(&self, Tokenizer { votes, .. }: &Tokenizer, units: &[u16]) -> Language {
        let (mut total, mut offset) = (Votes::default(), 0);
        for _ in 0..Votes::MAX_WORD_COUNT {
            let Some(id) = unpack_id(units, &mut offset).map(|id| id as usize) else { break };
            // Any other word maps to `BREAK`, which has no votes, without a branch.
            total += votes[id * usize::from(id < votes.len())];
        }
        if !self.additional_words.is_empty() {
            let own_ids =
                unpack_ids(&units[..offset]).filter(|id| self.additional_words.contains(id));
            own_ids.for_each(|_| total += Votes::FOR_ADDITIONAL);
        }
        total.select_language(self.main_language)
    }
}

/// The words of a column of texts.
pub struct Tokens {
    units: Vec<u16>,
    /// The end offset of each text in `units`.
    ends: Vec<u32>,
    /// The language of each text, under the default rules.
    languages: Vec<Language>,
    /// Keeps the ids valid.
    _tokenizer: Arc<Tokenizer>,
}

impl Tokens {
    /// Tokenizes `texts`. A text that shows no other language is in `main_language`, whose
    /// particles must be loaded under the default rules.
    pub fn new(
        texts: &[Option<impl AsRef<str>>],
        rules: TextRules,
        main_language: Language,
    ) -> Self {
        let tokenizer = Tokenizer::current();
        let texts: Vec<_> =
            texts.iter().map(|text| text.as_ref().map_or("", AsRef::as_ref)).collect();
        let mut ends = Vec::with_capacity(texts.len());
        let states = &tokenizer.thread_states[rules as usize];
        let units = states.with_object(Default::default, |(runs, cache)| {
            let (mut segmenter, mut buffers) = (ClauseSegmenter::default(), BatchBuffers::new());
            for (index, text) in texts.iter().enumerate() {
                segmenter.remaining_texts = &texts[index..];
                runs.scan_text(text, rules);
                let vocabulary = &tokenizer.vocabulary;
                let end = cache.append_runs(runs, &mut buffers, rules, &mut segmenter, vocabulary);
                ends.push(end as u32);
            }
            cache.take_units()
        });
        let mut tokens = Self { units, ends, languages: Vec::new(), _tokenizer: tokenizer.clone() };
        if rules == TextRules::Default {
            let detector = LanguageDetector::new(&tokenizer, main_language);
            let detect = |row| detector.detect(&tokenizer, tokens.units(row));
            tokens.languages = (0..texts.len() as u32).map(detect).collect();
        }
        tokens
    }

    /// The packed word ids of the text in `row`.
    #[inline(always)]
    pub fn units(&self, row: u32) -> &[u16] {
        let start = (row as usize).checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.units[start as usize..self.ends[row as usize] as usize]
    }

    /// The word ids of the text in `row`.
    #[inline(always)]
    pub fn word_ids(&self, row: u32) -> impl Iterator<Item = WordId> {
        unpack_ids(self.units(row))
    }

    /// The detected language of the text in `row`.
    pub fn language(&self, row: u32) -> Language {
        self.languages.get(row as usize).copied().unwrap_or_default()
    }
}

impl HeapSize for Tokens {
    fn heap_size(&self) -> usize {
        self.units.heap_size() + self.ends.heap_size() + self.languages.heap_size()
    }
}

/// Calls `visit` with the byte range and the normalized form of each word of `text`, and with an
/// empty word for each break. These are the words of [`Tokens`], computed without its caches.
pub fn for_each_word(text: &str, rules: TextRules, visit: impl FnMut(Range<usize>, &str)) {
    WordSplitter::default().for_each_word(text, rules, visit);
}

/// Like [`for_each_word`], for a caller's phrase or stopword. Such a `text` can end in an elided
/// word, whose apostrophe would otherwise be read as a closing quote.
pub(super) fn for_each_query_word(text: &str, rules: TextRules, visit: &mut dyn FnMut(&str)) {
    for_each_word(text, rules, |span, word| {
        let rest = text.get(span.end..).unwrap_or_default();
        if rules == TextRules::Default && split::is_final_elision(word, rest) {
            visit(&format!("{word}'"));
        } else {
            visit(word);
        }
    });
}

/// Reusable buffers for [`for_each_word`].
#[derive(Default)]
pub struct WordSplitter(Runs);

impl WordSplitter {
    /// See [`for_each_word`].
    #[inline(never)]
    pub fn for_each_word(
        &mut self,
        text: &str,
        rules: TextRules,
        mut visit: impl FnMut(Range<usize>, &str),
    ) {
        self.0.scan_text(text, rules);
        let (folded, mut segmenter) = (self.0.folded_text(text.len()), ClauseSegmenter::default());
        let are_runs_words = rules == TextRules::Nltk && text.is_ascii();
        for &start in self.0.starts() {
            let start = start as usize;
            let run = start..start + self.0.get_run(start).len();
            if are_runs_words {
                visit(run.clone(), &folded[run]);
            } else {
                split::split_run(&folded[run], rules, &mut segmenter, &mut |span, word| {
                    visit(start + span.start..start + span.end, word);
                });
            }
        }
    }
}
