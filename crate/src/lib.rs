//! The Starfold engine. Data flows one way through the modules:
//!
//! ```text
//! datasource ─▶ format ─▶ table ─▶ expr ─▶ plan ─▶ execution ─▶ aggregate, ngram, analysis ─▶ query ─▶ wasm
//! ```
//!
//! `docs/architecture.md` describes the responsibility of each.

pub mod aggregate;
pub mod analysis;
pub mod common;
pub mod datasource;
pub mod diagnostics;
#[cfg(not(target_arch = "wasm32"))]
pub mod distributed;
pub mod engine;
pub mod execution;
pub mod expr;
pub mod format;
pub mod ngram;
pub mod output;
pub mod plan;
pub mod query;
pub mod review;
pub mod table;
pub mod text;
pub mod topic;
pub mod value;
#[cfg(target_arch = "wasm32")]
mod wasm;
