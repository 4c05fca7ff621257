//! Word ids, and their variable-length encoding in 16-bit units.

/// Identifies a word in the vocabulary. Threads intern words in no fixed order, so the value of an
/// id must never affect a result.
pub type WordId = u32;

/// The empty word, which represents punctuation that ends a phrase.
pub const BREAK: WordId = 0;

/// Numbers and codes have ids from here on. The ids of other words are consecutive from 0.
pub const MIN_IDENTIFIER_ID: WordId = 1 << 27;

/// Smaller ids take one unit and all others two. Frequent words are interned early, so this nearly
/// halves the memory of tokens.
pub(super) const MIN_TWO_UNIT_ID: WordId = 0xf000;

/// Returns the first unit of `id` in the low half, and the second unit or 0 in the high half.
#[inline(always)]
pub(super) fn pack_id(id: WordId) -> u32 {
    // The second unit is never 0, so the packed value determines its own length.
    if id < MIN_TWO_UNIT_ID {
        id
    } else {
        (MIN_TWO_UNIT_ID + id / 0xffff) | (id % 0xffff + 1) << 16
    }
}

/// Decodes the id at `offset` and advances `offset` past it.
#[inline(always)]
pub(super) fn unpack_id(units: &[u16], offset: &mut usize) -> Option<WordId> {
    let first = u32::from(*units.get(*offset)?);
    *offset += 1;
    if first < MIN_TWO_UNIT_ID {
        return Some(first);
    }
    *offset += 1;
    Some((first - MIN_TWO_UNIT_ID) * 0xffff + u32::from(units[*offset - 1]) - 1)
}

/// Decodes all ids in `units`.
#[inline(always)]
pub(super) fn unpack_ids(units: &[u16]) -> impl Iterator<Item = WordId> {
    let mut offset = 0;
    std::iter::from_fn(move || unpack_id(units, &mut offset))
}

#[cfg(test)]
#[test]
fn unpack_id_inverts_pack_id() {
    for id in (0..200_000).chain([0xfff * 0xffff, 0x1000 * 0xffff - 1]) {
        let (packed, mut offset) = (pack_id(id), 0);
        assert_eq!(unpack_id(&[packed as u16, (packed >> 16) as u16], &mut offset), Some(id));
        assert_eq!(offset, if packed > 0xffff { 2 } else { 1 });
    }
}
