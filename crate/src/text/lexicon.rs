//! Classifies words under the rules, language and stopwords of one query.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use super::clause_filter::ClauseFilter;
use super::language::{Language, Particle};
use super::matcher::PhraseMatcher;
use super::options::{TextOptions, normalize_words};
use super::phrase::{Phrase, Term};
use super::rules::TextRules;
use super::terms::Terms;
use super::token_class::{Classifier, TokenClass, TokenClassCache};
use super::tokens::{LanguageDetector, Tokenizer, Tokens, for_each_query_word, for_each_word};
use super::unicode::is_unspaced;
use super::word_id::{BREAK, MIN_IDENTIFIER_ID, WordId, pack_id, unpack_ids};
use crate::common::error::Result;
use crate::common::memory_pool::MemoryPool;
use crate::common::object_pool::ObjectPool;

/// Joins a qualifier to its stem. No word contains it, so the result equals no other stem.
const QUALIFIER_SEPARATOR: &str = " ";

/// Converts tokens to terms. Other stopwords need a new lexicon, but no new tokens.
pub struct Lexicon {
    pub options: TextOptions,
    pub rules: TextRules,
    /// The dataset's main language. It selects the stemmer for all reviews, so a word has one stem.
    pub main_language: Language,
    /// Whether function words are terms too.
    pub(super) is_literal: bool,
    /// The stems of added stopwords, so that adding "flight" also drops "flights".
    added_stems: HashSet<WordId>,
    removed_stopwords: HashSet<WordId>,
    /// All stopwords, if the lists of the languages do not apply.
    replacement_stopwords: Option<HashSet<WordId>>,
    tokenizer: Arc<Tokenizer>,
    /// Absent under the `nltk` rules, which know only English.
    detector: Option<LanguageDetector>,
    thread_states: ObjectPool<ThreadState>,
}

/// One thread's term buffer, and its class cache for each language.
struct ThreadState {
    terms: Terms,
    classes: [Option<TokenClassCache>; Language::COUNT],
}

impl ThreadState {
    fn new() -> Self {
        Self { terms: Terms::default(), classes: [const { None }; _] }
    }
}

/// Maps a range of terms to its byte range in their text.
type GetSpan<'a> = dyn Fn(Range<usize>) -> Range<usize> + 'a;

impl Lexicon {
    /// `detected_language` is the main language unless `options` names one. Fails while the asset
    /// of that language is missing.
    pub fn new(options: &TextOptions, detected_language: Language) -> Result<Self> {
        let (rules, tokenizer) = (options.text_rules.unwrap_or_default(), Tokenizer::current());
        let main_language = options.language.unwrap_or(detected_language);
        let stopwords = options.stopwords.clone().unwrap_or_default();
        let vocabulary = &tokenizer.vocabulary;
        let intern_all = |words: HashSet<String>| -> HashSet<WordId> {
            words.iter().map(|word| vocabulary.intern(word)).collect()
        };
        let [added, removed, replacement] = [&stopwords.add, &stopwords.remove, &stopwords.replace]
            .map(|list| intern_all(normalize_words(list, rules)));
        let (replacement_stopwords, detector) = match rules {
            TextRules::Nltk => (Some(intern_all(stopwords.resolve_for_nltk())), None),
            TextRules::Default => {
                main_language.load_particles()?;
                let detector = LanguageDetector::new(&tokenizer, main_language);
                (stopwords.replace.is_some().then_some(replacement), Some(detector))
            }
        };
        Ok(Self {
            options: options.clone(),
            rules,
            main_language,
            is_literal: false,
            added_stems: added.iter().map(|&id| vocabulary.get_stem(id, main_language)).collect(),
            removed_stopwords: removed,
            replacement_stopwords,
            detector,
            tokenizer,
            thread_states: ObjectPool::default(),
        })
    }

    /// Counts the vocabulary against `memory_pool`.
    pub fn reserve_vocabulary(&self, memory_pool: &MemoryPool) {
        self.tokenizer.reserve_vocabulary(memory_pool);
    }

    pub fn reserved_vocabulary_bytes(&self) -> usize {
        self.tokenizer.reserved_bytes()
    }

    /// Calls `visit` with the index in `rows` and the terms of each review. A review has one text
    /// in each of `columns`.
    pub fn for_each_review(
        &self,
        columns: &[Arc<Tokens>],
        rows: &[u32],
        visit: &mut dyn FnMut(usize, &Terms),
    ) {
        self.thread_states.with_object(ThreadState::new, |state| {
            for (index, &row) in rows.iter().enumerate() {
                state.terms.clear();
                for tokens in columns {
                    self.append_text(state, tokens.units(row), tokens.language(row));
                }
                visit(index, &state.terms);
            }
        });
    }

    /// A filter that accepts every clause with one of `phrases`, and few others.
    pub fn create_clause_filter(&self, phrases: &[Phrase]) -> ClauseFilter {
        let mut filter = ClauseFilter::new();
        for phrase in phrases {
            match (phrase.terms().iter().find(|term| term.is_modified()), phrase.terms()) {
                (Some(term), _) => {
                    let stem = self.get_word(term.stem());
                    let unqualified = stem.rsplit(QUALIFIER_SEPARATOR).next().unwrap_or_default();
                    filter.accept_modified_stem(self.intern(unqualified));
                }
                (None, [first, second, ..]) => filter.accept_stems(first.stem(), second.stem()),
                (None, _) => filter.accept_stem(phrase.0[0].stem()),
            }
        }
        filter
    }

    /// Like [`Lexicon::for_each_review`], for each clause that `filter` accepts, with its units.
    pub fn for_each_clause<'a>(
        &self,
        columns: &'a [Arc<Tokens>],
        rows: &[u32],
        filter: &ClauseFilter,
        visit: &mut dyn FnMut(usize, &Terms, &'a [u16]),
    ) {
        self.thread_states.with_object(ThreadState::new, |ThreadState { terms, classes }| {
            for (index, &row) in rows.iter().enumerate() {
                for tokens in columns {
                    let language = self.resolve_language(tokens.language(row));
                    let classes = classes[language as usize].get_or_insert_default();
                    let (units, classifier, mut start) = (tokens.units(row), &(self, language), 0);
                    while let Some(clause) = filter.find_clause(units, start, classes, classifier) {
                        start = clause.end;
                        terms.clear();
                        terms.append_text(&units[clause.clone()], language, classes, classifier);
                        visit(index, terms, &units[clause]);
                    }
                }
            }
        });
    }

    /// The phrase that a ranking lists as `text`, if there can be one.
    pub fn parse_phrase(&self, text: &str) -> Option<Phrase> {
        self.parse_in_each_language(text).first().map(|&(phrase, _)| phrase)
    }

    /// Like [`Lexicon::parse_phrase`], followed by each other phrase that `text` is in the reviews
    /// of some language, with that language. A few words rarely identify their own.
    pub(super) fn parse_in_each_language(&self, text: &str) -> Vec<(Phrase, Option<Language>)> {
        let units = self.tokenize_query(text);
        let parse = |language| {
            self.with_terms(&units, language, |terms| {
                let all = 0..terms.as_slice().len();
                let phrase = terms.get_phrase(all.clone())?;
                (terms.get_unit_range(all, &units).len() == units.len()).then_some(phrase)
            })
        };
        let Some(phrase) =
            parse(self.detect_language(&units)).or_else(|| parse(self.main_language))
        else {
            return Vec::new();
        };
        let languages = Language::BUILT_IN_LATIN.iter().chain([&self.main_language]);
        let others = languages.filter_map(|&language| Some((parse(language)?, Some(language))));
        [(phrase, None)].into_iter().chain(others.filter(|(other, _)| *other != phrase)).collect()
    }

    /// The terms of `text`, each with whether it is linked to the previous one.
    pub fn parse_terms(&self, text: &str) -> Vec<(Term, bool)> {
        self.with_terms(&self.tokenize_query(text), self.main_language, |terms| {
            terms.as_slice().iter().map(|found| (found.term, found.is_linked())).collect()
        })
    }

    /// The byte range of each occurrence of `phrases` in `text`, in order.
    pub fn find_spans(&self, text: &str, phrases: &[Phrase]) -> Vec<Range<usize>> {
        let (matcher, mut spans) = (PhraseMatcher::new(phrases), Vec::new());
        self.with_located_terms(text, &mut |terms, get_span| {
            matcher.for_each_match(terms, |_, range| spans.push(get_span(range)));
        });
        spans
    }

    /// Calls `visit` with the terms of the review `text`.
    pub(super) fn with_located_terms(&self, text: &str, visit: &mut dyn FnMut(&Terms, &GetSpan)) {
        let (mut units, mut unit_spans) = (Vec::new(), Vec::new());
        for_each_word(text, self.rules, |span, word| {
            self.push_word(word, &mut units);
            unit_spans.resize(units.len(), span);
        });
        self.with_terms(&units, self.detect_language(&units), |terms| {
            visit(terms, &|range| {
                let range = terms.get_unit_range(range, &units);
                unit_spans[range.start].start..unit_spans[range.end - 1].end
            });
        });
    }

    /// Orders phrases by the spelling of their stems, which breaks ties reproducibly.
    pub fn compare_phrases(&self, a: &Phrase, b: &Phrase) -> Ordering {
        match a.terms().iter().zip(b.terms()).find(|(a, b)| a != b) {
            Some((a, b)) => (self.tokenizer.vocabulary.compare_words(a.stem(), b.stem()))
                .then(a.modifiers().cmp(&b.modifiers())),
            None => a.terms().len().cmp(&b.terms().len()),
        }
    }

    /// Whether `phrase` is one term that starts with no letter. The default rules list none.
    #[inline(always)]
    pub fn is_bare_number(&self, &Phrase([first, second, ..]): &Phrase) -> bool {
        let starts_with_letter = |word: &str| word.starts_with(char::is_alphabetic);
        self.rules == TextRules::Default
            && second == Term::default()
            && !self.tokenizer.vocabulary.with_word(first.stem(), starts_with_letter)
    }

    /// The word with this `id`.
    pub fn get_word(&self, id: WordId) -> String {
        self.tokenizer.vocabulary.get_word(id)
    }

    /// The id of the normalized `word`.
    pub fn intern(&self, word: &str) -> WordId {
        self.tokenizer.vocabulary.intern(word)
    }

    /// The words of `units` as text.
    pub fn format_units(&self, units: &[u16]) -> String {
        self.join_words(&mut unpack_ids(units))
    }

    /// The stems of `phrase` as text. Under the `nltk` rules these are its words.
    pub fn format_stems(&self, phrase: &Phrase) -> String {
        self.join_words(&mut phrase.terms().iter().map(|term| term.stem()))
    }

    /// The role of the word `id` in a review that is written in `language`.
    pub fn classify(&self, id: WordId, language: Language) -> TokenClass {
        if id == BREAK {
            return TokenClass::Particle(Particle::ClauseBoundary);
        }
        let is_listed = self.replacement_stopwords.as_ref().map(|list| list.contains(&id));
        if self.rules == TextRules::Nltk {
            return if is_listed == Some(true) {
                TokenClass::Ignored
            } else {
                TokenClass::Term(id)
            };
        }
        let vocabulary = &self.tokenizer.vocabulary;
        let get_particle = || vocabulary.with_word(id, |word| language.get_particle(word));
        let built_in = if id < MIN_IDENTIFIER_ID { get_particle() } else { None };
        let particle = match (built_in, is_listed) {
            // "Doesnt" is the same word as "doesn't".
            (Some(Particle::Negator), _) if self.is_literal => {
                return TokenClass::Term(self.intern(&self.get_word(id).replace('\'', "")));
            }
            _ if self.is_literal || self.removed_stopwords.contains(&id) => None,
            (None, Some(true)) => Some(Particle::Stopword),
            (Some(particle), Some(false)) if particle.is_stopword() => None,
            // Replacing the stopwords leaves negators and other particles in effect.
            _ => built_in,
        };
        particle.map(TokenClass::Particle).unwrap_or_else(|| {
            let stem = vocabulary.get_stem(id, self.main_language);
            if self.added_stems.contains(&stem) {
                TokenClass::Particle(Particle::Stopword)
            } else {
                TokenClass::Term(stem)
            }
        })
    }

    fn join_words(&self, ids: &mut dyn Iterator<Item = WordId>) -> String {
        let mut text = String::new();
        for word in ids.map(|id| self.get_word(id)) {
            let are_unspaced = text.ends_with(is_unspaced) && word.starts_with(is_unspaced);
            let is_attached =
                self.rules == TextRules::Default && (are_unspaced || text.ends_with('\''));
            text.extend((!text.is_empty() && !is_attached).then_some(' '));
            text.push_str(&word);
        }
        text
    }

    fn push_word(&self, word: &str, units: &mut Vec<u16>) {
        let packed = pack_id(self.intern(word));
        units.push(packed as u16);
        units.extend((packed > 0xffff).then_some((packed >> 16) as u16));
    }

    /// The units of a caller's phrase, without the breaks at its ends.
    fn tokenize_query(&self, text: &str) -> Vec<u16> {
        let mut units = Vec::new();
        for_each_query_word(text, self.rules, &mut |word| self.push_word(word, &mut units));
        // The second unit of an id is never 0, so every 0 is a break.
        let start = units.iter().position(|&unit| unit != 0).unwrap_or(0);
        units[start..units.iter().rposition(|&unit| unit != 0).map_or(0, |last| last + 1)].into()
    }

    fn detect_language(&self, units: &[u16]) -> Language {
        let detect = |detector: &LanguageDetector| detector.detect(&self.tokenizer, units);
        self.detector.as_ref().map(detect).unwrap_or_default()
    }

    fn with_terms<T>(
        &self,
        units: &[u16],
        language: Language,
        read: impl FnOnce(&Terms) -> T,
    ) -> T {
        self.thread_states.with_object(ThreadState::new, |state| {
            state.terms.clear();
            self.append_text(state, units, language);
            read(&state.terms)
        })
    }

    /// The language whose rules apply to a review with `detected_language`.
    fn resolve_language(&self, detected_language: Language) -> Language {
        // A literal lexicon has the same terms in every language.
        let is_fixed = self.is_literal || self.options.language.is_some();
        if is_fixed { self.main_language } else { detected_language }
    }

    fn append_text(&self, state: &mut ThreadState, units: &[u16], detected_language: Language) {
        let language = self.resolve_language(detected_language);
        let classes = state.classes[language as usize].get_or_insert_default();
        state.terms.append_text(units, language, classes, &(self, language));
    }
}

impl Classifier for (&Lexicon, Language) {
    fn classify(&self, id: WordId) -> TokenClass {
        self.0.classify(id, self.1)
    }

    fn qualify_stem(&self, qualifier: WordId, stem: WordId) -> WordId {
        self.0
            .intern(&[self.0.get_word(qualifier), self.0.get_word(stem)].join(QUALIFIER_SEPARATOR))
    }
}
