//! The serialized form of folds and partials, for exchange between processes of one version.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use serde_bytes::ByteBuf;

use super::Fold;
use crate::common::error::{Code, Result};
use crate::plan::PartitionView;

/// Serializes `value` as MessagePack, which unlike JSON keeps NaN and 128-bit integers.
pub fn encode(value: &impl Serialize) -> Result<ByteBuf> {
    let bytes = rmp_serde::to_vec_named(value).map(ByteBuf::from);
    bytes.map_err(|error| Code::InvalidArgument.with_message(error.to_string()))
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    rmp_serde::from_slice(bytes)
        .map_err(|error| Code::InvalidArgument.with_message(error.to_string()))
}

/// Runs a fold as a cluster does: the specification and every partial are serialized, and partials
/// merge in a tree. Tests compare its output with that of the plain fold.
#[derive(Serialize, Deserialize)]
pub(super) struct RoundTrip<F>(F);

impl<F: Fold> RoundTrip<F> {
    pub fn new(fold: &F) -> Result<Self> {
        decode(&encode(fold)?).map(Self)
    }

    fn merge_tree(&self, partials: &[ByteBuf]) -> Result<F::Partial> {
        let (left, right) = match partials {
            [] => return Ok(self.0.identity()),
            [partial] => return decode(partial),
            _ => partials.split_at(partials.len() / 2),
        };
        let mut accumulator = self.0.identity();
        for half in [left, right] {
            if !self.0.is_complete(&accumulator) {
                self.0.merge(&mut accumulator, self.merge_tree(half)?);
            }
        }
        decode(&encode(&accumulator)?)
    }
}

impl<F: Fold> Fold for RoundTrip<F> {
    type Partial = Vec<ByteBuf>;
    type Output = F::Output;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        Ok(vec![encode(&self.0.map_partition(view)?)?])
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        accumulator.extend(other);
    }

    fn finish(&self, partials: Self::Partial) -> Result<F::Output> {
        let mut accumulator = self.0.identity();
        self.0.merge(&mut accumulator, self.merge_tree(&partials)?);
        self.0.finish(accumulator)
    }
}
