//! The reduce side of the shuffle: counts the mentions of one bucket.

use super::buffers::{MentionPages, PAGE_BYTES};
use super::filter::BucketFilter;
use super::key::{Key, NEW_REVIEW, WideKey};
use super::spec::CountUnit;
use crate::ngram::grouping::{Counts, add_counts};
use crate::text::Phrase;

/// The partial counts of one bucket. Their pages are as large as those of mentions, so either can
/// reuse the other's memory. Growing vectors would fragment the heap.
#[derive(Default)]
pub(super) struct CountPages {
    narrow: Vec<Vec<KeyCounts<u32>>>,
    wide: Vec<Vec<KeyCounts<WideKey>>>,
}

impl CountPages {
    pub fn bytes(&self) -> usize {
        (self.narrow.len() + self.wide.len()) * PAGE_BYTES
    }

    pub fn push(&mut self, key: u32, counts: Counts) {
        push_to_pages(&mut self.narrow, KeyCounts { key, counts });
    }
}

/// A table for each key type.
#[derive(Default)]
pub(super) struct CountTables {
    narrow: CountTable<u32>,
    wide: CountTable<WideKey>,
}

impl CountTables {
    /// Adds partial counts and mentions. A total below `min_count` may come out too low.
    pub fn add(
        &mut self,
        counts: CountPages,
        mentions: MentionPages,
        unit: CountUnit,
        min_count: u32,
    ) {
        self.narrow.add(&counts.narrow, mentions.narrow, unit, min_count);
        self.wide.add(&counts.wide, mentions.wide, unit, min_count);
    }

    /// Empties the tables into partial counts.
    pub fn take_pages(&mut self) -> CountPages {
        let mut pages = CountPages::default();
        self.narrow.drain(|entry| push_to_pages(&mut pages.narrow, entry));
        self.wide.drain(|entry| push_to_pages(&mut pages.wide, entry));
        pages
    }

    /// Empties the tables of `bucket`, and replaces `phrases` with their contents.
    pub fn take_phrases(&mut self, bucket: usize, phrases: &mut Vec<(Phrase, Counts)>) {
        phrases.clear();
        self.narrow.drain(|entry| phrases.push((entry.key.to_phrase(bucket), entry.counts)));
        self.wide.drain(|entry| phrases.push((entry.key.to_phrase(bucket), entry.counts)));
    }
}

#[derive(Clone, Copy, Default)]
struct KeyCounts<K> {
    key: K,
    counts: Counts,
}

/// A hash table that is reused for one bucket after another.
struct CountTable<K> {
    /// Open addressing at a load of a quarter at most: an index into `entries`, or 0 for none.
    slots: Vec<u32>,
    /// Each with the serial of the last review counted. Entry 0 is unused, and those from
    /// `next_index` on have no counts.
    entries: Vec<(KeyCounts<K>, u32)>,
    next_index: usize,
    review_serial: u32,
}

impl<K: Key> Default for CountTable<K> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            entries: vec![Default::default()],
            next_index: 1,
            review_serial: 0,
        }
    }
}

impl<K: Key> CountTable<K> {
    fn add(
        &mut self,
        counts: &[Vec<KeyCounts<K>>],
        mut mentions: Vec<Vec<K>>,
        unit: CountUnit,
        min_count: u32,
    ) {
        if min_count > 2 && !mentions.is_empty() {
            let (mut filter, mut carry) = (BucketFilter::new(), 0);
            for entry in counts.iter().flatten() {
                *filter.get_counter(entry.key) += entry.counts.iter().sum::<u32>();
            }
            mentions.iter().for_each(|page| filter.add_mentions(page));
            if !filter.has_counter_at_least(min_count) {
                return;
            }
            mentions
                .iter_mut()
                .for_each(|page| filter.retain_frequent(page, min_count, &mut carry));
        }
        counts.iter().for_each(|page| self.add_partial_counts(page));
        mentions.iter().for_each(|page| self.add_mentions(page, unit));
    }

    /// Counts one page of mentions. A thread's pages must be added in order.
    #[inline(never)]
    fn add_mentions(&mut self, mentions: &[K], unit: CountUnit) {
        let (mut serial, counts_mentions) = (self.review_serial, unit == CountUnit::Mentions);
        self.update_entries(
            mentions,
            |mention| mention.split_tag().0,
            |mention, counts, last_serial| {
                let tag = mention.split_tag().1;
                serial += tag / NEW_REVIEW;
                let is_first = std::mem::replace(last_serial, serial) != serial;
                counts[(tag % NEW_REVIEW) as usize] += u32::from(is_first | counts_mentions);
            },
        );
        self.review_serial = serial;
    }

    /// Adds the counts of other reviews.
    fn add_partial_counts(&mut self, page: &[KeyCounts<K>]) {
        self.update_entries(
            page,
            |other| other.key,
            |other, counts, _| add_counts(counts, &other.counts),
        );
    }

    /// Passes each entry to `visit`, and leaves the table empty.
    #[inline(always)]
    fn drain(&mut self, mut visit: impl FnMut(KeyCounts<K>)) {
        if self.next_index > 1 {
            self.slots.fill(0);
        }
        for entry in &mut self.entries[1..self.next_index] {
            visit(std::mem::take(entry).0);
        }
        (self.next_index, self.review_serial) = (1, 0);
    }

    /// Calls `update` on the entry of each item. A quarter of the keys are new, unpredictably, so
    /// the key is always written to the next free entry and an insertion needs no branch.
    #[inline(always)]
    fn update_entries<T>(
        &mut self,
        items: &[T],
        get_key: impl Fn(&T) -> K,
        mut update: impl FnMut(&T, &mut Counts, &mut u32),
    ) {
        self.reserve(items.len());
        let (slots, entries) = (&mut self.slots[..], &mut self.entries[..]);
        let mut next_index = self.next_index;
        for item in items {
            let key = get_key(item);
            let mut slot = get_home_slot(key, slots.len());
            entries[next_index].0.key = key;
            let (entry, last_serial) = loop {
                let is_new = slots[slot] == 0;
                let index = slots[slot] | (next_index as u32 & u32::from(is_new).wrapping_neg());
                slots[slot] = index;
                next_index += usize::from(is_new);
                if entries[index as usize].0.key == key {
                    break &mut entries[index as usize];
                }
                slot = (slot + 1) & (slots.len() - 1);
            };
            update(item, &mut entry.counts, last_serial);
        }
        self.next_index = next_index;
    }

    fn reserve(&mut self, additional: usize) {
        let capacity = self.next_index + additional;
        self.entries.resize(self.entries.len().max(capacity), Default::default());
        if self.slots.len() < 4 * capacity {
            self.slots = vec![0; (4 * capacity).next_power_of_two()];
            for index in 1..self.next_index {
                let mut slot = get_home_slot(self.entries[index].0.key, self.slots.len());
                while self.slots[slot] != 0 {
                    slot = (slot + 1) & (self.slots.len() - 1);
                }
                self.slots[slot] = index as u32;
            }
        }
    }
}

fn push_to_pages<K>(pages: &mut Vec<Vec<KeyCounts<K>>>, entry: KeyCounts<K>) {
    let page_length = PAGE_BYTES / size_of::<KeyCounts<K>>();
    if pages.last().is_none_or(|page| page.len() == page_length) {
        pages.push(Vec::with_capacity(page_length));
    }
    pages.last_mut().expect("the last page has capacity").push(entry);
}

#[inline(always)]
fn get_home_slot(key: impl Key, slot_count: usize) -> usize {
    ((u64::from(key.hash()) * slot_count as u64) >> 32) as usize
}
