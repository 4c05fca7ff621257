//! The distinct keys of a partition.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::hash::KeyHash;
use crate::common::simd;
use crate::table::HeapSize;
use crate::value::{JsonTarget, Value};

/// Values in one buffer: text as it is, after a quotation mark, and anything else as JSON.
#[derive(Default, Serialize, Deserialize)]
pub struct EncodedValues {
    buffer: String,
    ends: Vec<usize>,
}

impl EncodedValues {
    #[inline(always)]
    pub fn push(&mut self, value: &Value) {
        match value {
            Value::Text(text) => {
                self.buffer.push('"');
                simd::append_str(&mut self.buffer, text);
            }
            _ => value.write_json(JsonTarget::File, &mut self.buffer),
        }
        self.ends.push(self.buffer.len());
    }

    pub fn shrink_to_fit(&mut self) {
        self.buffer.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    /// Adds the value at `index` of `source`, unless that holds no values.
    #[inline(always)]
    pub fn push_from(&mut self, source: &Self, index: usize) {
        if !source.ends.is_empty() {
            simd::append_str(&mut self.buffer, source.get_encoded(index));
            self.ends.push(self.buffer.len());
        }
    }

    /// The values at `indices`.
    pub fn select(&self, indices: impl Iterator<Item = usize>) -> Self {
        let mut selected = Self::default();
        indices.for_each(|index| selected.push_from(self, index));
        selected
    }

    pub fn get(&self, index: usize) -> Value<'_> {
        let encoded = self.get_encoded(index);
        encoded.strip_prefix('"').map_or_else(|| Value::from_json(encoded), Value::from)
    }

    #[inline(always)]
    fn get_encoded(&self, index: usize) -> &str {
        &self.buffer
            [index.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[index]]
    }
}

impl HeapSize for EncodedValues {
    fn heap_size(&self) -> usize {
        self.buffer.capacity() + self.ends.heap_size()
    }
}

/// A partition's distinct keys sorted by hash, so that any hash range is a slice.
#[derive(Default, Serialize, Deserialize)]
pub struct KeyDictionary {
    pub hashes: Vec<KeyHash>,
    /// Empty unless key values were requested.
    pub values: EncodedValues,
}

impl KeyDictionary {
    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { values: self.values.select(range.clone()), hashes: self.hashes[range].to_vec() }
    }
}

impl HeapSize for KeyDictionary {
    fn heap_size(&self) -> usize {
        self.hashes.heap_size() + self.values.heap_size()
    }
}
