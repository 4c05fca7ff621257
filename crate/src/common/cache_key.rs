//! Keys for caches and deferred checks. Formatting them as text would cost a short query a third of
//! its time.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// A 128-bit hash, wide enough that collisions can be ignored.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CacheKey(u128);

impl CacheKey {
    pub fn new(value: impl Hash) -> Self {
        let mut key = Self(0);
        value.hash(&mut key);
        key
    }
}

impl Hasher for CacheKey {
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) {
        // Multiplying by an odd number is invertible, and makes the order of the writes matter.
        self.0 = self.0.rotate_left(64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ xxh3_128(bytes);
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
