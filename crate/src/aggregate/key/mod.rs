//! Group keys: their hashes, and their dictionary encoding for each partition.

mod dictionary;
mod encoded_keys;
mod hash;

pub use dictionary::{EncodedValues, KeyDictionary};
pub use encoded_keys::{ABSENT, EncodedKeys};
pub use hash::{GroupIdMap, KeyHash, NULL_HASH, hash_value};
