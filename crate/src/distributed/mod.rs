//! The tasks that let a scheduler such as Dask run a request over many processes.
//!
//! 1. A worker runs [`index_file`] for each file, which finds its schema and record boundaries.
//! 2. The driver combines those with [`restore_files`], and runs the request with
//!    [`Executor::Cluster`](crate::execution::Executor::Cluster).
//! 3. For each pass, workers run [`map_split`] on every split and [`merge_outputs`] in a tree.
//!
//! Arguments and results are opaque bytes, valid between processes of one version.

use std::rc::Rc;

use serde_bytes::ByteBuf;

use crate::aggregate::count_records;
use crate::common::error::Result;
use crate::datasource::{FileIndex, Split};
use crate::execution::codec::{decode, encode};
use crate::execution::{Branch, Context, RemotePass, Scan};
use crate::output::JsonLinesFold;

/// The id of the one dataset that each task opens.
pub const DATASET: u32 = 0;

fn create_scan(context: &Rc<Context>) -> Scan {
    Scan::new(context.clone(), vec![Branch { dataset: DATASET, stages: Vec::new() }])
}

/// Parses the dataset, which is one file, and returns its [`FileIndex`].
pub async fn index_file(context: Rc<Context>) -> Result<ByteBuf> {
    loop {
        let result = count_records(&create_scan(&context)).await;
        let file_index = context.datasets.with_dataset(DATASET, |dataset| {
            // The errors raised at the end concern the whole dataset, so they are the driver's.
            dataset.partition_count().map_or(result.map(drop), |_| Ok(()))?;
            Ok((!dataset.refine_layouts()).then(|| dataset.to_file_index()))
        })??;
        if let Some(file_index) = file_index {
            return encode(&file_index);
        }
    }
}

/// Makes the dataset the concatenation of the files that [`index_file`] has described.
pub async fn restore_files(context: &Context, file_indexes: &[Vec<u8>]) -> Result<()> {
    let files =
        file_indexes.iter().map(|bytes| decode(bytes)).collect::<Result<Vec<FileIndex>>>()?;
    context.datasets.with_dataset(DATASET, |dataset| dataset.restore_files(&files))?;
    // Reading past the end raises the errors that concern the whole dataset.
    context.read_partition(DATASET, usize::MAX / 2).await.map(drop)
}

/// Runs `pass` over `split`, and returns its output.
pub async fn map_split(context: Rc<Context>, pass: Vec<u8>, split: Vec<u8>) -> Result<ByteBuf> {
    let partition_offset = restore_split(&context, &split)?;
    let pass: RemotePass = decode(&pass)?;
    encode(&pass.map_split(&context, DATASET, partition_offset).await?)
}

/// Merges the `outputs` of `pass` over consecutive splits.
pub fn merge_outputs(pass: &[u8], outputs: &[Vec<u8>]) -> Result<ByteBuf> {
    let outputs = outputs.iter().map(|bytes| decode(bytes));
    encode(&decode::<RemotePass>(pass)?.merge_outputs(outputs)?)
}

/// Returns the records of `split` as JSON Lines.
pub async fn read_split(context: Rc<Context>, split: Vec<u8>) -> Result<String> {
    restore_split(&context, &split)?;
    create_scan(&context).fold(JsonLinesFold).await
}

/// Returns the partition offset of `split`.
fn restore_split(context: &Context, split: &[u8]) -> Result<usize> {
    let split: Split = decode(split)?;
    let partition_offset = split.partition_offset;
    context.datasets.with_dataset(DATASET, |dataset| dataset.restore_split(split))?;
    Ok(partition_offset)
}
