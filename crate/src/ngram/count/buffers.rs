//! The mentions that one thread has written, by bucket, in the order written.

use std::ops::Range;

use super::key::{BUCKET_COUNT, Key, NEW_REVIEW, WideKey, pack_narrow, pack_wide};
use crate::text::{Phrase, Term};

pub(super) const PAGE_BYTES: usize = 4096;

/// A phrase of two terms, or of one term and the default term.
pub(super) type TermPair = [Term; 2];

/// The review whose mentions are being written.
#[derive(Clone, Copy)]
pub(super) struct ReviewTag {
    /// Differs from that of the thread's previous reviews.
    pub serial: u32,
    pub group: u32,
}

/// The pages of all buckets, for both key types.
#[derive(Default)]
pub(super) struct BucketBuffers {
    narrow: PagedBuffers<u32>,
    wide: PagedBuffers<WideKey>,
}

/// The mentions of one bucket.
#[derive(Default)]
pub(super) struct MentionPages {
    pub narrow: Vec<Vec<u32>>,
    pub wide: Vec<Vec<WideKey>>,
}

impl BucketBuffers {
    /// Allocates no more pages for other buckets. Their mentions belong to another pass.
    pub fn set_active_buckets(&mut self, buckets: Range<usize>) {
        (self.narrow.active_buckets, self.wide.active_buckets) = (buckets.clone(), buckets);
    }

    /// The memory of all pages.
    pub fn bytes(&self) -> usize {
        self.narrow.bytes + self.wide.bytes
    }

    #[inline(never)]
    pub fn push(&mut self, phrase: Phrase, review: ReviewTag) {
        let Phrase([first, second, third, _]) = phrase;
        match pack_narrow(first, second).filter(|_| third == Term::default()) {
            Some(narrow) => self.narrow.push(narrow, review),
            None => self.wide.push(pack_wide(phrase), review),
        }
    }

    #[inline(never)]
    pub fn push_pairs(&mut self, pairs: &[TermPair], review: ReviewTag) {
        for &[first, second] in pairs {
            let narrow = pack_narrow(first, second);
            if !narrow.is_some_and(|(bucket, key)| self.narrow.open[bucket].try_push(key, review)) {
                self.push(Phrase([first, second, Term(0), Term(0)]), review);
            }
        }
    }

    /// Moves the pages of `bucket` to the end of `pages`. It must be called between reviews.
    pub fn take_pages(&mut self, bucket: usize, pages: &mut MentionPages) {
        self.narrow.take_pages(bucket, &mut pages.narrow);
        self.wide.take_pages(bucket, &mut pages.wide);
    }
}

/// The pages of all buckets, for one key type.
struct PagedBuffers<K> {
    open: Box<[OpenPage<K>; BUCKET_COUNT]>,
    full: Vec<Vec<Vec<K>>>,
    active_buckets: Range<usize>,
    bytes: usize,
}

#[derive(Clone, Default)]
struct OpenPage<K> {
    mentions: Vec<K>,
    last_serial: u32,
}

impl<K: Key> OpenPage<K> {
    /// Appends a mention, unless the page is full.
    #[inline(always)]
    fn try_push(&mut self, key: K, review: ReviewTag) -> bool {
        let length = self.mentions.len();
        let Some(slot) = self.mentions.spare_capacity_mut().first_mut() else { return false };
        let is_new = std::mem::replace(&mut self.last_serial, review.serial) != review.serial;
        slot.write(key.with_tag(review.group | (u32::from(is_new) * NEW_REVIEW)));
        // SAFETY: the element at `length` has just been initialized.
        unsafe { self.mentions.set_len(length + 1) };
        true
    }
}

impl<K: Key> Default for PagedBuffers<K> {
    fn default() -> Self {
        Self {
            open: vec![OpenPage::default(); BUCKET_COUNT].try_into().ok().unwrap(),
            full: vec![Vec::new(); BUCKET_COUNT],
            active_buckets: 0..BUCKET_COUNT,
            bytes: 0,
        }
    }
}

impl<K: Key> PagedBuffers<K> {
    #[inline(always)]
    fn push(&mut self, (bucket, key): (usize, K), review: ReviewTag) {
        while !self.open[bucket].try_push(key, review) && self.active_buckets.contains(&bucket) {
            self.allocate_page(bucket);
        }
    }

    /// A bucket's first pages are small, so that a small file needs little memory.
    #[inline(never)]
    fn allocate_page(&mut self, bucket: usize) {
        let open = &mut self.open[bucket].mentions;
        let capacity = (4 * open.capacity()).clamp(16, PAGE_BYTES / size_of::<K>());
        let full = std::mem::replace(open, Vec::with_capacity(capacity));
        self.bytes += capacity * size_of::<K>();
        self.full[bucket].extend((!full.is_empty()).then_some(full));
    }

    fn take_pages(&mut self, bucket: usize, pages: &mut Vec<Vec<K>>) {
        let open = std::mem::take(&mut self.open[bucket].mentions);
        for page in self.full[bucket].drain(..).chain((!open.is_empty()).then_some(open)) {
            self.bytes -= page.capacity() * size_of::<K>();
            pages.push(page);
        }
    }
}
