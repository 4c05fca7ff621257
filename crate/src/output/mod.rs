//! Serializes records and columns for the host.

mod batch;
mod columns;
mod csv;
mod json_lines;
mod page;

pub use batch::{Batch, Series};
pub use json_lines::JsonLinesFold;
pub use page::{Page, Paging, read_page};
