//! A pass that runs in other processes: its serialized form, and the tasks that map and merge it.

use std::rc::Rc;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::codec::{decode, encode};
use super::erased_fold::{ErasedFold, ScheduledFold, erase};
use super::pass::{PassInput, run_pass};
use super::{Branch, Cluster, Context, Fold};
use crate::common::error::{Code, Result};
use crate::common::memory_pool::MemoryPool;
use crate::expr::DeferredChecks;
use crate::plan::{PartitionId, Stage, Step};
use crate::text::Language;

type DecodeFold = fn(&[u8], &MemoryPool) -> Result<Box<dyn ErasedFold>>;

/// Deserializes the folds of one type. `register_remote_fold!` adds one.
pub struct FoldDecoder {
    get_type_name: fn() -> &'static str,
    decode: DecodeFold,
}

inventory::collect!(FoldDecoder);

impl FoldDecoder {
    pub const fn new<F: Fold>() -> Self {
        Self {
            get_type_name: std::any::type_name::<F>,
            decode: |bytes, memory_pool| Ok(erase(decode::<F>(bytes)?, memory_pool).0),
        }
    }
}

/// The folds of one pass over one dataset.
#[derive(Serialize, Deserialize)]
pub struct RemotePass {
    steps: Vec<Step>,
    language: Language,
    folds: Vec<RemoteFold>,
}

#[derive(Serialize, Deserialize)]
struct RemoteFold {
    type_name: String,
    specification: ByteBuf,
    steps: Vec<Step>,
}

/// The result of a [`RemotePass`] over consecutive partitions.
#[derive(Serialize, Deserialize)]
pub struct PassOutput {
    /// One for each fold.
    partials: Vec<ByteBuf>,
    checks: DeferredChecks,
}

/// Runs `folds` on `cluster`, and merges its output into them.
pub(super) fn run_remote_pass(
    context: &Context,
    cluster: &Cluster,
    PassInput { branches, language, .. }: PassInput,
    folds: &mut [ScheduledFold],
) -> Result<DeferredChecks> {
    let [branch] = branches else { return Err(Code::InvalidArgument.with_message(UNSUPPORTED)) };
    let to_remote = |scheduled: &ScheduledFold| {
        let (type_name, specification) = scheduled.fold.encode_specification()?;
        Ok(RemoteFold {
            type_name: type_name.into(),
            specification,
            steps: to_steps(&scheduled.stages)?,
        })
    };
    let pass = encode(&RemotePass {
        steps: to_steps(&branch.stages)?,
        language,
        folds: folds.iter().map(to_remote).collect::<Result<_>>()?,
    })?;
    let output =
        context.datasets.with_dataset(branch.dataset, |dataset| cluster(&pass, dataset))??;
    let PassOutput { partials, checks } = decode(&output)?;
    merge_partials(folds, &partials)?;
    Ok(checks)
}

const UNSUPPORTED: &str =
    "A step that compares records, such as removing duplicates, cannot run on a cluster";

fn to_steps(stages: &[Stage]) -> Result<Vec<Step>> {
    let to_step = |stage: &Stage| match stage {
        Stage::Step(step) => Ok(step.clone()),
        _ => Err(Code::InvalidArgument.with_message(UNSUPPORTED)),
    };
    stages.iter().map(to_step).collect()
}

fn merge_partials(folds: &mut [ScheduledFold], partials: &[ByteBuf]) -> Result<()> {
    folds
        .iter_mut()
        .zip(partials)
        .try_for_each(|(scheduled, partial)| scheduled.fold.merge_encoded(partial))
}

impl RemotePass {
    /// Maps `dataset`, which is the split that starts at the partition `partition_offset`.
    pub async fn map_split(
        &self,
        context: &Context,
        dataset: u32,
        partition_offset: usize,
    ) -> Result<PassOutput> {
        let branches =
            [Branch { dataset, stages: self.steps.iter().cloned().map(Stage::Step).collect() }];
        let mut folds = self.decode_folds()?;
        let input = PassInput { branches: &branches, language: self.language, partition_offset };
        let checks = run_pass(context, input, &mut folds).await?;
        PassOutput::new(&folds, checks)
    }

    /// Merges the `outputs` of consecutive splits.
    pub fn merge_outputs(
        &self,
        outputs: impl Iterator<Item = Result<PassOutput>>,
    ) -> Result<PassOutput> {
        let (mut folds, mut checks) = (self.decode_folds()?, DeferredChecks::default());
        for output in outputs {
            let output = output?;
            merge_partials(&mut folds, &output.partials)?;
            checks.merge(&output.checks);
        }
        PassOutput::new(&folds, checks)
    }

    fn decode_folds(&self) -> Result<Vec<ScheduledFold>> {
        // A task caches nothing that could be evicted, and each fold's specification has its limit.
        let memory_pool = MemoryPool::new(usize::MAX);
        let decode_fold = |RemoteFold { type_name, specification, steps }: &RemoteFold| {
            let decoder = inventory::iter::<FoldDecoder>()
                .find(|decoder| (decoder.get_type_name)() == type_name)
                .ok_or_else(|| {
                    Code::InvalidArgument
                        .with_message(format!("{type_name} cannot run on a cluster"))
                })?;
            Ok(ScheduledFold {
                fold: (decoder.decode)(specification, &memory_pool)?,
                branches: Rc::default(),
                stages: steps.iter().cloned().map(Stage::Step).collect::<Arc<_>>(),
                start: PartitionId::default(),
            })
        };
        self.folds.iter().map(decode_fold).collect()
    }
}

impl PassOutput {
    fn new(folds: &[ScheduledFold], checks: DeferredChecks) -> Result<Self> {
        let partials = folds.iter().map(|scheduled| scheduled.fold.encode_accumulator());
        Ok(Self { partials: partials.collect::<Result<_>>()?, checks })
    }
}
