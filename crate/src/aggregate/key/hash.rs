//! 128-bit hashes of values, which serve as group keys.

use std::borrow::Cow;

use xxhash_rust::xxh3::xxh3_128;

use crate::common::prefetch::prefetch;
use crate::table::Column;
use crate::value::{MAX_SAFE_INTEGER, Value, format_exact_integer};

/// A hash wide enough that collisions can be ignored.
pub type KeyHash = u128;

/// The hash of null.
pub const NULL_HASH: KeyHash = 1;

/// Equal values have equal hashes, whatever the order of an object's fields.
pub fn hash_value(value: &Value) -> KeyHash {
    match value {
        Value::Text(text) => hash_text(text.as_bytes()),
        Value::Null => NULL_HASH,
        Value::Bool(flag) => 2 + KeyHash::from(*flag),
        Value::Number(number) => hash_number(*number),
        Value::BigInt(digits) => xxh3_128(digits.as_bytes()) ^ 5,
        Value::List(_) => value
            .items()
            .fold(6, |accumulator, item| combine_hashes(accumulator, hash_value(&item))),
        Value::Object(_) => hash_entries(&value.sorted_entries()),
    }
}

/// The hash of each value of `column`.
#[inline(never)]
pub fn hash_column(column: &Column) -> Vec<KeyHash> {
    let mut hashes = vec![NULL_HASH; column.len()];
    match column {
        Column::Numbers(numbers) => {
            for (hash, &number) in hashes.iter_mut().zip(numbers).filter(|(_, x)| !x.is_nan()) {
                *hash = hash_number(number);
            }
        }
        Column::Values(values) => {
            prefetch(values.iter().map(|value| value.as_str().unwrap_or_default().as_bytes()));
            hashes.iter_mut().zip(values).for_each(|(slot, value)| *slot = hash_value(value));
        }
        _ => hashes
            .iter_mut()
            .zip(column.iter())
            .for_each(|(slot, value)| *slot = hash_value(&value)),
    }
    hashes
}

#[inline(always)]
fn hash_number(number: f64) -> KeyHash {
    if number.abs() > MAX_SAFE_INTEGER {
        return hash_value(&Value::BigInt(format_exact_integer(number).into()));
    }
    mix128((number + 0.0).to_bits(), u64::MAX)
}

/// Most keys fit in 128 bits together with their length.
#[inline(always)]
fn hash_text(text: &[u8]) -> KeyHash {
    let length = (text.len() as u64) << 56;
    match (text.len(), text.first_chunk().zip(text.last_chunk())) {
        (16.., _) => xxh3_128(text),
        (_, Some((first, last))) => {
            let rest = u64::from_le_bytes(*last) >> 8 >> (8 * (15 - text.len()));
            mix128(u64::from_le_bytes(*first), rest | length)
        }
        _ => mix128(text.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)), length),
    }
}

/// Mixes 128 bits. Each round is invertible, so no two inputs collide; and none needs the
/// wide product that xxh3 does, which WebAssembly lacks.
#[inline(always)]
fn mix128(mut low: u64, mut high: u64) -> KeyHash {
    #[inline(always)]
    fn mix64(bits: u64) -> u64 {
        let product = (bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        product ^ (product >> 29)
    }
    high ^= mix64(low);
    low ^= mix64(high);
    high ^= mix64(low);
    low ^= mix64(high);
    (KeyHash::from(high) << 64) | KeyHash::from(low)
}

/// The hash of the object that has these fields.
pub fn hash_entries(entries: &[(Cow<str>, Value)]) -> KeyHash {
    let hashes = entries
        .iter()
        .map(|(name, value)| combine_hashes(hash_text(name.as_bytes()), hash_value(value)));
    hashes.fold(7, KeyHash::wrapping_add)
}

fn combine_hashes(first: KeyHash, second: KeyHash) -> KeyHash {
    xxh3_128([first.to_le_bytes(), second.to_le_bytes()].as_flattened())
}

/// Assigns ids from 0 to hashes, in order of appearance. The hashes are uniform and their count is
/// bounded, so plain linear probing suffices.
pub struct GroupIdMap {
    /// An id plus 1, or 0 in an empty slot.
    slots: Vec<u32>,
    pub hashes: Vec<KeyHash>,
}

impl GroupIdMap {
    /// A map for at most `capacity` distinct hashes.
    pub fn with_capacity(capacity: usize) -> Self {
        let slots = vec![0; (2 * capacity).next_power_of_two()];
        Self { slots, hashes: Vec::with_capacity(capacity) }
    }

    /// The id of `hash`, and whether it is new.
    #[inline(always)]
    pub fn get_or_insert(&mut self, hash: KeyHash) -> (u32, bool) {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        while let Some(id) = self.slots[slot].checked_sub(1) {
            if self.hashes[id as usize] == hash {
                return (id, false);
            }
            slot = (slot + 1) & mask;
        }
        self.hashes.push(hash);
        self.slots[slot] = self.hashes.len() as u32;
        (self.slots[slot] - 1, true)
    }
}
