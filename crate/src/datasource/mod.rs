//! From the bytes of files to partitions, which are cached while they fit the memory budget.

mod dataset;
mod decoder;
mod index;
mod inference;
mod input_event;
mod options;
mod partition;
mod reader;
mod replay;
mod schema;
mod splitter;

pub use dataset::{Dataset, PartitionPoll, RestartPosition};
#[cfg(not(target_arch = "wasm32"))]
pub use dataset::{FileIndex, Split};
pub use decoder::set_encoding_detector;
pub use index::{DatasetIndex, InputFile, PartitionRange};
pub use input_event::{InputEvent, Member};
pub use options::ReadOptions;
pub use partition::Partition;
pub use schema::{DatasetSchema, FileSchema};
