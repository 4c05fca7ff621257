//! Interns words as integers. All later stages work on the ids.
//!
//! Ordinary words get consecutive ids from 0. Identifiers, such as order numbers, can outnumber
//! them a hundredfold. They get ids from [`MIN_IDENTIFIER_ID`] on, in shards with a lock each, so
//! they use no small ids, stems or cache entries.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::Mutex;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::language::Language;
use super::word_id::{BREAK, MIN_IDENTIFIER_ID, WordId};

const SHARD_COUNT: u32 = 64;
const MIN_IDENTIFIER_BYTES: usize = 4;

/// Whether `word` is a number or a code. It is then neither a function word nor inflected.
#[inline(always)]
pub(super) fn is_identifier(word: &[u8]) -> bool {
    word.len() >= MIN_IDENTIFIER_BYTES && word.iter().any(u8::is_ascii_digit)
}

/// The words of all open datasets.
pub(super) struct Vocabulary {
    words: Mutex<StringTable>,
    identifier_shards: [Mutex<StringTable>; SHARD_COUNT as usize],
    /// By language and word id: the stem, or [`BREAK`] if it has not been computed.
    stems: [Mutex<Vec<WordId>>; Language::COUNT],
    hasher: RandomState,
}

impl Vocabulary {
    pub fn new() -> Self {
        let vocabulary = Self {
            words: Mutex::default(),
            identifier_shards: std::array::from_fn(|_| Mutex::default()),
            stems: std::array::from_fn(|_| Mutex::default()),
            hasher: RandomState::default(),
        };
        assert_eq!(vocabulary.intern(""), BREAK);
        vocabulary
    }

    /// The id of `word`, which is added if it is new.
    pub fn intern(&self, word: &str) -> WordId {
        let hash = self.hasher.hash_one(word);
        if !is_identifier(word.as_bytes()) {
            let id = self.words.lock().unwrap().intern(word, hash, &self.hasher);
            assert!(id < MIN_IDENTIFIER_ID, "the vocabulary exceeds {MIN_IDENTIFIER_ID} words");
            return id;
        }
        // A hash table uses the lowest and the highest bits of the hash, and not these.
        let shard = (hash >> 40) as u32 % SHARD_COUNT;
        let mut table = self.identifier_shards[shard as usize].lock().unwrap();
        let offset = table.intern(word, hash, &self.hasher) * SHARD_COUNT + shard;
        // The last ids below 2^28 have no two-unit encoding.
        assert!(
            offset < MIN_IDENTIFIER_ID - 0x1000,
            "the vocabulary exceeds 134 million identifiers"
        );
        MIN_IDENTIFIER_ID + offset
    }

    /// Calls `read` with the word `id`. It holds a lock, so `read` must not use the vocabulary.
    pub fn with_word<T>(&self, id: WordId, read: impl FnOnce(&str) -> T) -> T {
        let (table, index) = match id.checked_sub(MIN_IDENTIFIER_ID) {
            Some(offset) => {
                (&self.identifier_shards[(offset % SHARD_COUNT) as usize], offset / SHARD_COUNT)
            }
            None => (&self.words, id),
        };
        let table = table.lock().unwrap();
        read(slice_string(&table.text, &table.ends, index))
    }

    pub fn get_word(&self, id: WordId) -> String {
        self.with_word(id, str::to_owned)
    }

    /// Orders two words by their spelling.
    pub fn compare_words(&self, a: WordId, b: WordId) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        let a = self.get_word(a);
        self.with_word(b, |b| a.as_str().cmp(b))
    }

    /// The stem of the word `id`. Stemming is slow, so it runs once and holds no lock.
    pub fn get_stem(&self, id: WordId, language: Language) -> WordId {
        if id >= MIN_IDENTIFIER_ID {
            return id;
        }
        let stems = &self.stems[language as usize];
        let cached = stems.lock().unwrap().get(id as usize).copied();
        cached.filter(|&stem| stem != BREAK).unwrap_or_else(|| {
            let word = self.get_word(id);
            let stem = language.stem(&word);
            let stem = if stem == word || stem.is_empty() { id } else { self.intern(&stem) };
            let mut stems = stems.lock().unwrap();
            let length = stems.len().max(id as usize + 1);
            stems.resize(length, BREAK);
            stems[id as usize] = stem;
            stem
        })
    }

    pub fn heap_bytes(&self) -> usize {
        let tables = self.identifier_shards.iter().chain([&self.words]);
        let table_bytes = tables.map(|table| table.lock().unwrap().heap_bytes());
        let stem_bytes = self.stems.iter().map(|stems| 4 * stems.lock().unwrap().capacity());
        table_bytes.chain(stem_bytes).sum()
    }
}

/// Distinct strings in one buffer, indexed in insertion order.
#[derive(Default)]
struct StringTable {
    text: String,
    ends: Vec<u32>,
    indices: HashTable<u32>,
}

impl StringTable {
    /// The index of `string`, which is added if it is new. `hash` is its hash under `hasher`.
    fn intern(&mut self, string: &str, hash: u64, hasher: &RandomState) -> u32 {
        let Self { text, ends, indices } = self;
        let rehash = |&index: &u32| hasher.hash_one(slice_string(text, ends, index));
        if indices.len() == indices.capacity() {
            // The table's own growth would read the strings in random order.
            *indices = HashTable::with_capacity(ends.len() + 1);
            for index in 0..ends.len() as u32 {
                indices.insert_unique(rehash(&index), index, rehash);
            }
        }
        let is_equal = |&index: &u32| slice_string(text, ends, index) == string;
        let next_index = ends.len() as u32;
        let index = *indices.entry(hash, is_equal, rehash).or_insert(next_index).get();
        if index == next_index {
            // Doubling would leave up to half of a large vocabulary's memory unused.
            if text.capacity() - text.len() < string.len() {
                text.reserve_exact(text.len() / 4 + string.len() + 256);
            }
            text.push_str(string);
            ends.push(u32::try_from(text.len()).expect("the vocabulary exceeds 4 GiB"));
        }
        index
    }

    fn heap_bytes(&self) -> usize {
        self.text.capacity() + 4 * self.ends.capacity() + self.indices.allocation_size()
    }
}

#[inline(always)]
fn slice_string<'a>(text: &'a str, ends: &[u32], index: u32) -> &'a str {
    let start = (index as usize).checked_sub(1).map_or(0, |previous| ends[previous]);
    &text[start as usize..ends[index as usize] as usize]
}
