//! A per-thread cache from runs to word ids. It avoids the lock of the shared vocabulary.

use foldhash::HashMap;
use wide::bytemuck::{cast, cast_ref};
use wide::{u8x16, u16x8};

use super::runs::{BATCH_SIZE, MAX_SHORT_RUN_BYTES, RunKey, Runs};
use super::segments::ClauseSegmenter;
use super::split::split_run;
use crate::common::short_string_cache::ShortStringCache;
use crate::text::rules::TextRules;
use crate::text::unicode::is_unspaced;
use crate::text::vocabulary::{Vocabulary, is_identifier};
use crate::text::word_id::{WordId, pack_id};

const SLOT_BITS: u32 = 17;
const MAX_PROBE_COUNT: usize = 4;
/// The overflow map is cleared when it reaches this size.
const MAX_OVERFLOW_RUNS: usize = 200_000;
/// Longer runs are clauses of unspaced scripts, which rarely repeat.
const MAX_OVERFLOW_RUN_BYTES: usize = 48;
/// Ids are copied in chunks of this size, past the end if necessary: faster than calling `memcpy`.
const COPY_CHUNK_UNITS: usize = 32;

/// A [`RunKey`] with the word id in its last two bytes.
type ShortRunEntry = u8x16;

/// A hash table of the short runs that are one word with a one-unit id.
struct ShortRunTable {
    /// By hash, an index into `entries`. Entry 0 is the empty run, which is a break.
    slots: Box<[u16; (1 << SLOT_BITS) + MAX_PROBE_COUNT]>,
    /// In insertion order, so that frequent runs are adjacent in the processor's cache.
    entries: Box<[ShortRunEntry; 1 << 16]>,
    last_index: u16,
}

/// The keys and ids of one batch of runs.
pub(super) struct BatchBuffers {
    keys: [RunKey; BATCH_SIZE],
    ids: [u16; BATCH_SIZE + COPY_CHUNK_UNITS],
}

impl BatchBuffers {
    pub fn new() -> Self {
        Self { keys: [RunKey::ZERO; _], ids: [0; _] }
    }
}

/// The runs that one thread has seen, and its output buffer.
pub(super) struct RunCache {
    short_runs: ShortRunTable,
    /// Runs that are long, hold several words, or found no slot in `short_runs`.
    overflow_runs: HashMap<Box<[u8]>, Box<[u16]>>,
    /// The words of unspaced clauses.
    unspaced_words: Option<ShortStringCache<WordId>>,
    /// The first `unit_count` are valid.
    units: Vec<u16>,
    unit_count: usize,
}

impl Default for RunCache {
    fn default() -> Self {
        let slots = vec![0; (1 << SLOT_BITS) + MAX_PROBE_COUNT].try_into().unwrap();
        let entries = vec![ShortRunEntry::ZERO; 1 << 16].try_into().unwrap();
        Self {
            short_runs: ShortRunTable { slots, entries, last_index: 0 },
            overflow_runs: HashMap::default(),
            unspaced_words: None,
            units: Vec::new(),
            unit_count: 0,
        }
    }
}

impl RunCache {
    /// Appends the word ids of `runs` to the output, and returns its length in units.
    pub fn append_runs(
        &mut self,
        runs: &Runs,
        BatchBuffers { ids, keys }: &mut BatchBuffers,
        rules: TextRules,
        segmenter: &mut ClauseSegmenter,
        vocabulary: &Vocabulary,
    ) -> usize {
        for batch in runs.batches() {
            let keys = batch.compute_keys(keys);
            let (mut misses, mut appended) = (self.short_runs.probe_home_slots(keys, ids), 0);
            while misses != 0 {
                let miss = misses.trailing_zeros() as usize;
                match self.short_runs.find(&keys[miss]) {
                    Ok(id) => ids[miss] = id,
                    Err(vacant_slot) => {
                        self.append_ids(&ids[appended..], miss - appended);
                        let (run, vacancy) =
                            (batch.get_run(miss), vacant_slot.map(|slot| (slot, keys[miss])));
                        self.append_missed_run(run, vacancy, rules, segmenter, vocabulary);
                        appended = miss + 1;
                    }
                }
                misses &= misses - 1;
            }
            self.append_ids(&ids[appended..], keys.len() - appended);
        }
        self.unit_count
    }

    /// Returns the output and clears it.
    pub fn take_units(&mut self) -> Vec<u16> {
        self.units[..std::mem::take(&mut self.unit_count)].to_vec()
    }

    /// Appends a run that is not in `short_runs`. `vacancy` is a free slot there, with its key.
    #[inline(never)]
    fn append_missed_run(
        &mut self,
        run: &[u8],
        vacancy: Option<(usize, RunKey)>,
        rules: TextRules,
        segmenter: &mut ClauseSegmenter,
        vocabulary: &Vocabulary,
    ) {
        let text = str::from_utf8(run).expect("runs end at ASCII bytes");
        if is_identifier(run) && run.iter().all(u8::is_ascii_alphanumeric) {
            return self.append_packed_id(pack_id(vocabulary.intern(text)));
        }
        if let Some(units) = self.overflow_runs.get(run) {
            let end = self.unit_count + units.len();
            self.units.resize(self.units.len().max(end), 0);
            self.units[self.unit_count..end].copy_from_slice(units);
            self.unit_count = end;
            return;
        }
        let (start, mut word_count, mut packed_id) = (self.unit_count, 0, 0);
        split_run(text, rules, segmenter, &mut |_, word| {
            let intern = &|word: &str| vocabulary.intern(word);
            let id = if word.starts_with(is_unspaced) {
                let cache = self.unspaced_words.get_or_insert_default();
                cache.get_or_compute(word, 0..word.len(), intern)
            } else {
                intern(word)
            };
            (word_count, packed_id) = (word_count + 1, pack_id(id));
            self.append_packed_id(packed_id);
        });
        let vacancy = vacancy.filter(|_| word_count == 1 && run.len() <= MAX_SHORT_RUN_BYTES);
        if let (Some((slot, key)), Ok(id)) = (vacancy, u16::try_from(packed_id)) {
            self.short_runs.insert(slot, key, id);
        } else if run.len() <= MAX_OVERFLOW_RUN_BYTES {
            if self.overflow_runs.len() == MAX_OVERFLOW_RUNS {
                self.overflow_runs.clear();
            }
            self.overflow_runs.insert(run.into(), self.units[start..self.unit_count].into());
        }
    }

    /// Appends the first `count` of `ids`, which must have a chunk of padding.
    #[inline(always)]
    fn append_ids(&mut self, ids: &[u16], count: usize) {
        self.reserve(count + COPY_CHUNK_UNITS);
        let mut offset = 0;
        while offset < count {
            let source = ids[offset..].first_chunk::<COPY_CHUNK_UNITS>().unwrap();
            let chunk: [u16x8; COPY_CHUNK_UNITS / 8] = cast(*source);
            let target = &mut self.units[self.unit_count + offset..];
            *target.first_chunk_mut::<COPY_CHUNK_UNITS>().unwrap() = cast(chunk);
            offset += COPY_CHUNK_UNITS;
        }
        self.unit_count += count;
    }

    fn append_packed_id(&mut self, packed_id: u32) {
        self.reserve(2);
        self.units[self.unit_count] = packed_id as u16;
        self.units[self.unit_count + 1] = (packed_id >> 16) as u16;
        self.unit_count += 1 + usize::from(packed_id > 0xffff);
    }

    #[inline(always)]
    fn reserve(&mut self, additional: usize) {
        if self.units.len() < self.unit_count + additional {
            self.units.resize(self.unit_count + self.unit_count / 4 + additional, 0);
        }
    }
}

impl ShortRunTable {
    /// Writes the id of each key that is in its home slot, and returns a bit for each other key.
    /// The loops are short and branchless, so the processor overlaps many lookups.
    #[inline(never)]
    fn probe_home_slots(
        &self,
        keys: &[RunKey],
        ids: &mut [u16; BATCH_SIZE + COPY_CHUNK_UNITS],
    ) -> u64 {
        let (slots, entries, mut misses) = (&*self.slots, &*self.entries, 0);
        for (index, key) in ids.iter_mut().zip(keys) {
            *index = slots[get_home_slot(key)];
        }
        for (id, key) in ids.iter_mut().zip(keys).rev() {
            let entry = &entries[usize::from(*id)];
            *id = get_id(entry);
            misses = 2 * misses + u64::from(!has_key(entry, key));
        }
        misses
    }

    /// The id of `key`, or else a vacant slot for it if there is one.
    #[inline(always)]
    fn find(&self, key: &RunKey) -> Result<u16, Option<usize>> {
        for slot in get_home_slot(key)..get_home_slot(key) + MAX_PROBE_COUNT {
            let entry = &self.entries[usize::from(self.slots[slot])];
            if has_key(entry, key) {
                return Ok(get_id(entry));
            } else if self.slots[slot] == 0 && slot > 0 {
                return Err((self.last_index < u16::MAX).then_some(slot));
            }
        }
        Err(None)
    }

    fn insert(&mut self, slot: usize, key: RunKey, id: u16) {
        let mut entry: [u16; 8] = cast(key);
        entry[7] = id;
        self.last_index += 1;
        self.entries[usize::from(self.last_index)] = cast(entry);
        self.slots[slot] = self.last_index;
    }
}

/// The empty run hashes to slot 0, which is reserved for it.
#[inline(always)]
fn get_home_slot(key: &RunKey) -> usize {
    let [head, tail] = *cast_ref::<_, [u64; 2]>(key);
    ((head ^ tail << 3).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize
}

#[inline(always)]
fn has_key(entry: &ShortRunEntry, key: &RunKey) -> bool {
    let key_lanes = (1 << MAX_SHORT_RUN_BYTES) - 1;
    entry.simd_eq(*key).to_bitmask() & key_lanes == key_lanes
}

#[inline(always)]
fn get_id(entry: &ShortRunEntry) -> u16 {
    cast_ref::<_, [u16; 8]>(entry)[7]
}
