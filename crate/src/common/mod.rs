//! Errors, limits, memory accounting and small data structures that every stage uses.

pub mod assets;
pub mod cache_key;
pub mod error;
pub mod limits;
pub(crate) mod lru_cache;
pub mod memory_pool;
pub(crate) mod object_pool;
pub(crate) mod prefetch;
pub mod problem;
pub(crate) mod short_string_cache;
pub(crate) mod simd;
pub(crate) mod sort;
pub(crate) mod suggestion;
pub(crate) mod top_k;
pub(crate) mod triangular;
