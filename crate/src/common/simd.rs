//! SIMD search, comparison and copying for short byte strings.
//!
//! memchr wins on long haystacks, but most cells and keys end within its set-up time, and it
//! cannot search for a range of bytes.

use std::mem::transmute;

use wide::u8x16;

/// All ones in the lanes that hold `byte`.
#[inline(always)]
pub fn match_byte(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

/// The offset of the first byte from `offset` on whose lane `classify` sets, else the length.
#[inline(always)]
pub fn find_first(bytes: &[u8], mut offset: usize, classify: impl Fn(u8x16) -> u8x16) -> usize {
    while let Some(block) = bytes[offset..].first_chunk::<16>() {
        let bitmask = classify(u8x16::from(*block)).to_bitmask();
        if bitmask != 0 {
            return offset + bitmask.trailing_zeros() as usize;
        }
        offset += 16;
    }
    let bitmask = classify(load_padded(&bytes[offset..])).to_bitmask();
    bytes.len().min(offset + bitmask.trailing_zeros() as usize)
}

/// As many bytes as a mask has bits.
pub const BLOCK_BYTES: usize = 64;

/// A bit for each byte of `block` whose lane `classify` sets.
#[inline(always)]
pub fn compute_bitmask(block: &[u8; BLOCK_BYTES], classify: impl Fn(u8x16) -> u8x16) -> u64 {
    let [a, b, c, d]: [u8x16; 4] = wide::bytemuck::cast(*block);
    let bits = |lanes| u64::from(classify(lanes).to_bitmask());
    bits(a) | bits(b) << 16 | bits(c) << 32 | bits(d) << 48
}

/// Like [`find_first`], for a byte that is likely to be some blocks away.
#[inline(always)]
pub fn find_first_distant(
    bytes: &[u8],
    mut offset: usize,
    classify: impl Fn(u8x16) -> u8x16,
) -> usize {
    while let Some(block) = bytes[offset..].first_chunk() {
        let bitmask = compute_bitmask(block, &classify);
        if bitmask != 0 {
            return offset + bitmask.trailing_zeros() as usize;
        }
        offset += BLOCK_BYTES;
    }
    find_first(bytes, offset, classify)
}

/// How many bytes at the start are ASCII. encoding_rs has no SIMD for this in WASM.
pub fn count_ascii_prefix(bytes: &[u8]) -> usize {
    // The bitmask takes each lane's top bit, which is set in exactly the non-ASCII bytes.
    find_first_distant(bytes, 0, |lanes| lanes)
}

/// Whether `a` equals `b`. In WASM `==` is a call that compares a byte at a time.
#[inline(always)]
pub fn bytes_equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let (Some((x, a_rest)), Some((y, b_rest))) =
        (a.split_first_chunk(), b.split_first_chunk())
    {
        if u32::from_ne_bytes(*x) != u32::from_ne_bytes(*y) {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    match (a, b) {
        ([], []) => true,
        ([x], [y]) => x == y,
        ([x, x2], [y, y2]) => (x == y) & (x2 == y2),
        ([x, x2, x3], [y, y2, y3]) => (x == y) & (x2 == y2) & (x3 == y3),
        _ => false,
    }
}

/// Appends `text`. In WASM `push_str` is a call into the host, which costs more than copying a word.
#[inline(always)]
pub fn append_str(out: &mut String, text: &str) {
    let length = text.len();
    if length > 32 || out.capacity() - out.len() < length {
        return out.push_str(text);
    }
    // SAFETY: the spare capacity is at least `length` bytes, and no `T` is longer than that. They are all
    // written before the length is set, and are whole characters.
    unsafe {
        let (from, out) = (text.as_ptr(), out.as_mut_vec());
        let to = out.as_mut_ptr().add(out.len());
        match length {
            16.. => copy_ends::<u8x16>(from, to, length),
            8.. => copy_ends::<u64>(from, to, length),
            4.. => copy_ends::<u32>(from, to, length),
            2.. => copy_ends::<u16>(from, to, length),
            1 => *to = *from,
            0 => {}
        }
        out.set_len(out.len() + length);
    }
}

/// Two copies that overlap cover any `length` from the size of one `T` to that of two.
#[inline(always)]
unsafe fn copy_ends<T>(from: *const u8, to: *mut u8, length: usize) {
    let last = length - size_of::<T>();
    // SAFETY: the caller guarantees `length` valid bytes at `from` and at `to`.
    unsafe {
        to.cast::<T>().write_unaligned(from.cast::<T>().read_unaligned());
        to.add(last).cast::<T>().write_unaligned(from.add(last).cast::<T>().read_unaligned());
    }
}

/// A bit for each of up to 64 flags that is true.
#[inline(always)]
pub fn pack_true_flags(flags: &[Option<bool>]) -> u64 {
    let flags = flags.first_chunk::<64>().copied().unwrap_or_else(|| {
        let mut filled = [None; 64];
        filled[..flags.len()].copy_from_slice(flags);
        filled
    });
    // SAFETY: a flag is one byte, as the sizes show, and any byte is a lane.
    let (flags, true_byte) = unsafe {
        (
            transmute::<[Option<bool>; 64], [u8; 64]>(flags),
            transmute::<Option<bool>, u8>(Some(true)),
        )
    };
    compute_bitmask(&flags, |lanes| match_byte(lanes, true_byte))
}

/// The first sixteen bytes, padded with zeros.
#[inline(always)]
pub fn load_lanes(bytes: &[u8]) -> u8x16 {
    match bytes.first_chunk() {
        Some(block) => u8x16::from_array(*block),
        None => load_padded(bytes),
    }
}

/// Fewer than sixteen bytes, padded with zeros. Two reads that overlap cover any length.
#[inline(never)]
fn load_padded(rest: &[u8]) -> u8x16 {
    let length = rest.len();
    let halves = if let Some((first, last)) = rest.first_chunk().zip(rest.last_chunk()) {
        [u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8 >> (8 * (15 - length))]
    } else if let Some((first, last)) = rest.first_chunk().zip(rest.last_chunk()) {
        let (first, last) = (u32::from_le_bytes(*first), u32::from_le_bytes(*last));
        [u64::from(first) | u64::from(last) << (8 * (length - 4)), 0]
    } else if length > 0 {
        let byte = |offset: usize| u64::from(rest[offset]) << (8 * offset);
        [byte(0) | byte(length / 2) | byte(length - 1), 0]
    } else {
        [0, 0]
    };
    wide::bytemuck::cast(halves)
}

#[cfg(test)]
#[test]
fn append_str_agrees_with_push_str() {
    let characters: String = ('0'..='z').collect();
    for length in 0..40 {
        let mut out = String::with_capacity(30) + "é";
        append_str(&mut out, &characters[..length]);
        assert_eq!(out, format!("é{}", &characters[..length]));
    }
}

#[cfg(test)]
#[test]
fn pack_true_flags_sets_a_bit_for_each_true_flag() {
    for length in 0..=64 {
        let flags: Vec<_> =
            (0..length).map(|offset| [None, Some(true), Some(false)][offset % 3]).collect();
        assert_eq!(
            pack_true_flags(&flags),
            (0..length).filter(|offset| offset % 3 == 1).map(|offset| 1 << offset).sum::<u64>()
        );
    }
}

#[cfg(test)]
#[test]
fn bytes_equal_agrees_with_equality() {
    let name = |bits: u32| -> Vec<u8> {
        (0..bits.ilog2()).map(|offset| (bits >> offset) as u8 % 2).collect()
    };
    for (a, b) in (1..1024).flat_map(|a| (1..1024).map(move |b| (name(a), name(b)))) {
        assert_eq!(bytes_equal(&a, &b), a == b);
    }
}

#[cfg(test)]
#[test]
fn find_first_agrees_with_a_scalar_search() {
    for length in (0..50).chain(126..131) {
        for zero_index in 0..=length {
            let bytes: Vec<u8> = (0..length).map(|offset| u8::from(offset != zero_index)).collect();
            for from in 0..=length {
                let expected = (from..length).find(|&offset| bytes[offset] == 0).unwrap_or(length);
                assert_eq!(find_first(&bytes, from, |lanes| match_byte(lanes, 0)), expected);
                assert_eq!(
                    find_first_distant(&bytes, from, |lanes| match_byte(lanes, 0)),
                    expected
                );
            }
        }
    }
}
