//! Finds runs with SIMD: the maximal byte ranges that may hold words.
//!
//! Every non-ASCII byte is part of a run here. `split` decodes those.

use wide::bytemuck::cast;
use wide::{i8x16, u8x16};

use crate::common::simd::{self, BLOCK_BYTES, match_byte};
use crate::text::markup::{Target, rewrite_markup};
use crate::text::rules::TextRules;
use crate::text::unicode::PADDING;

/// The number of runs in a batch: one for each bit of a `u64` mask.
pub(super) const BATCH_SIZE: usize = 64;

/// A short run padded with zeros. The key of a longer run equals that of no short run.
pub(super) type RunKey = u8x16;
pub(super) const MAX_SHORT_RUN_BYTES: usize = 14;

/// Maps the previous, current and next bytes to the lane masks of runs and of breaks.
type Classify = fn([u8x16; 3]) -> [u8x16; 2];

/// The runs of one text. The buffers are reused for the next text.
#[derive(Default)]
pub(super) struct Runs {
    /// A space, the text, and spaces to the end of the last block.
    padded: Vec<u8>,
    /// The text in ASCII lower case, with zeros outside its runs, and one more block.
    folded: Vec<u8>,
    /// The first `count` are the offsets of the runs. An empty run is a break.
    starts: Vec<u32>,
    count: usize,
}

impl Runs {
    /// Replaces the runs with those of `text`.
    pub fn scan_text(&mut self, text: &str, rules: TextRules) {
        let block_count = text.len() / BLOCK_BYTES + 1;
        if self.folded.len() < (block_count + 1) * BLOCK_BYTES {
            self.padded.resize((block_count + 1) * BLOCK_BYTES + 2, b' ');
            self.folded.resize((block_count + 1) * BLOCK_BYTES, 0);
        }
        self.padded[1..=text.len()].copy_from_slice(text.as_bytes());
        *self.padded[text.len() + 1..].first_chunk_mut().unwrap() = [b' '; BLOCK_BYTES + 1];
        match rules {
            TextRules::Nltk => self.scan_word_characters(block_count),
            TextRules::Default => {
                rewrite_markup(&mut self.padded[1..=text.len()], Target::Tokens);
                self.scan_prose(block_count);
            }
        }
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts[..self.count]
    }

    /// The text of `length` bytes in ASCII lower case, with zeros outside its runs.
    pub fn folded_text(&self, length: usize) -> &str {
        simdutf8::basic::from_utf8(&self.folded[..length]).expect("runs end at ASCII bytes")
    }

    /// The run at offset `start`.
    #[inline(always)]
    pub fn get_run(&self, start: usize) -> &[u8] {
        &self.folded[start..simd::find_first(&self.folded, start, |lanes| match_byte(lanes, 0))]
    }

    /// The runs in batches of up to [`BATCH_SIZE`].
    pub fn batches(&self) -> impl Iterator<Item = RunBatch<'_>> {
        self.starts().chunks(BATCH_SIZE).map(|starts| RunBatch { runs: self, starts })
    }

    // One function for each rule set, so that V8 optimizes only the one in use.
    #[inline(never)]
    fn scan_word_characters(&mut self, block_count: usize) {
        self.scan_blocks(block_count, classify_word_characters);
    }

    #[inline(never)]
    fn scan_prose(&mut self, block_count: usize) {
        self.scan_blocks(block_count, classify_prose);
    }

    #[inline(always)]
    fn scan_blocks(&mut self, block_count: usize, classify: Classify) {
        let (mut count, mut run_carry, mut break_carry) = (0, 0, 0);
        for block in 0..block_count {
            let offset = block * BLOCK_BYTES;
            let source = self.padded[offset..].first_chunk::<{ BLOCK_BYTES + 2 }>().unwrap();
            let folded = self.folded[offset..].first_chunk_mut::<BLOCK_BYTES>().unwrap();
            // Unrolled by hand, because a build for size unrolls no loop.
            let masks = fold_lanes::<0>(source, folded, classify, [0; 2]);
            let masks = fold_lanes::<16>(source, folded, classify, masks);
            let masks = fold_lanes::<32>(source, folded, classify, masks);
            let [runs, breaks] = fold_lanes::<48>(source, folded, classify, masks);
            let starts =
                (runs & !(runs << 1 | run_carry)) | (breaks & !(breaks << 1 | break_carry));
            (run_carry, break_carry) = (runs >> 63, breaks >> 63);
            if self.starts.len() < count + BLOCK_BYTES {
                self.starts.resize(2 * count + BLOCK_BYTES, 0);
            }
            let output = self.starts[count..].first_chunk_mut().unwrap();
            count += write_bit_positions(starts, offset as u32, output);
        }
        self.count = count;
    }
}

/// Consecutive runs of one text.
#[derive(Clone, Copy)]
pub(super) struct RunBatch<'a> {
    runs: &'a Runs,
    starts: &'a [u32],
}

impl<'a> RunBatch<'a> {
    /// Writes the key of each run to `buffer`, and returns those keys.
    #[inline(never)]
    pub fn compute_keys(self, buffer: &mut [RunKey; BATCH_SIZE]) -> &[RunKey] {
        let folded = self.runs.folded.as_ptr();
        for (key, &start) in buffer.iter_mut().zip(self.starts) {
            // SAFETY: every start is inside a scanned block, and `folded` has one more block.
            let bytes = unsafe { folded.add(start as usize).cast::<u8x16>().read_unaligned() };
            *key = compute_key(bytes);
        }
        &buffer[..self.starts.len()]
    }

    pub fn get_run(self, index: usize) -> &'a [u8] {
        self.runs.get_run(self.starts[index] as usize)
    }
}

/// Case-folds 16 bytes at `OFFSET`, and adds their bits to the block's run and break masks.
#[inline(always)]
fn fold_lanes<const OFFSET: usize>(
    source: &[u8; BLOCK_BYTES + 2],
    folded: &mut [u8; BLOCK_BYTES],
    classify: Classify,
    [runs, breaks]: [u64; 2],
) -> [u64; 2] {
    let bytes = load_vector(source, OFFSET + 1);
    let [in_run, is_break] =
        classify([load_vector(source, OFFSET), bytes, load_vector(source, OFFSET + 2)]);
    let lower_case = bytes | (match_letters(bytes) & u8x16::splat(0x20));
    *folded[OFFSET..].first_chunk_mut().unwrap() = (lower_case & in_run).to_array();
    [
        runs | u64::from(in_run.to_bitmask()) << OFFSET,
        breaks | u64::from(is_break.to_bitmask()) << OFFSET,
    ]
}

/// The key of the run at the start of `bytes`.
#[inline(always)]
fn compute_key(bytes: u8x16) -> RunKey {
    /// By run length. A long run has its first byte cleared, which is 0 in no other non-empty key.
    static MASKS: [u128; 16] = {
        let (mut masks, mut length) = ([!0xff; 16], 0);
        while length <= MAX_SHORT_RUN_BYTES {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let length = (match_byte(bytes, 0).to_bitmask() | 1 << 15).trailing_zeros();
    bytes & cast::<_, u8x16>(MASKS[length as usize % 16])
}

/// Writes `base` plus the position of each set bit to `output`, and returns the number of bits.
#[inline(always)]
fn write_bit_positions(mut bits: u64, base: u32, output: &mut [u32; BLOCK_BYTES]) -> usize {
    let count = bits.count_ones() as usize;
    // Writing 16 at a time, some of them invalid, is faster than an unpredictable loop exit.
    for chunks in output.as_chunks_mut::<8>().0.as_chunks_mut::<2>().0 {
        let mut next = || {
            let position = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
            position
        };
        for chunk in chunks {
            *chunk = [next(), next(), next(), next(), next(), next(), next(), next()];
        }
        if bits == 0 {
            break;
        }
    }
    count
}

/// Runs are `\w+`, and there are no breaks.
#[inline(always)]
fn classify_word_characters([_, bytes, _]: [u8x16; 3]) -> [u8x16; 2] {
    let is_non_ascii = match_range(bytes, 0x80, 0xff);
    [match_alphanumeric(bytes) | match_byte(bytes, b'_') | is_non_ascii, u8x16::ZERO]
}

/// Runs include `$%&'` and the punctuation inside numbers such as `3.5`. Every other byte is a
/// break, except a space and the hyphen of `gluten-free`.
#[inline(always)]
fn classify_prose([previous, bytes, next]: [u8x16; 3]) -> [u8x16; 2] {
    let is_between_digits = match_range(previous, b'0', b'9') & match_range(next, b'0', b'9');
    let in_number = is_between_digits & match_range(bytes, b',', b':');
    let is_symbol = match_range(bytes, b'$', b'\'') | match_range(bytes, PADDING, 0xff);
    let in_run = match_alphanumeric(bytes) | is_symbol | in_number;
    let is_dash = match_byte(previous, b' ') | match_byte(next, b' ') | match_byte(next, b'-');
    [in_run, !(in_run | match_byte(bytes, b' ') | (match_byte(bytes, b'-') & !is_dash))]
}

#[inline(always)]
fn match_alphanumeric(bytes: u8x16) -> u8x16 {
    match_letters(bytes) | match_range(bytes, b'0', b'9')
}

#[inline(always)]
fn match_letters(bytes: u8x16) -> u8x16 {
    match_range(bytes | u8x16::splat(0x20), b'a', b'z')
}

/// Shifts `low` to `i8::MIN`, so that one signed comparison tests both bounds.
#[inline(always)]
fn match_range(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let shifted: i8x16 = cast(bytes + u8x16::splat(0x80_u8.wrapping_sub(low)));
    let limit = i8x16::splat((high - low + 1).wrapping_add(0x80) as i8);
    cast(limit.simd_gt(shifted))
}

#[inline(always)]
fn load_vector(bytes: &[u8], offset: usize) -> u8x16 {
    u8x16::from(*bytes[offset..].first_chunk::<16>().unwrap())
}
