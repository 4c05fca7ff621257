//! JSON in all its arrangements, and Python literals in the same.

mod columns;
mod cursor;
mod document;
mod entries;
mod lines;
pub(super) mod python;
mod record;
mod separators;
mod siblings;
mod sniff;
mod wrapper;

pub(super) use columns::Columns;
pub(super) use document::Document;
pub(super) use lines::JsonLines;
pub(super) use sniff::{find_start, sniff};
