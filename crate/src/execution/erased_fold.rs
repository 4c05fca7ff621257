//! A running fold behind an object-safe trait, so that folds of any types can share one scan.

use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use futures_channel::oneshot::{self, Receiver, Sender};

#[cfg(not(target_arch = "wasm32"))]
use super::codec::{ByteBuf, decode, encode};
use super::{Branch, Fold};
use crate::common::error::Result;
use crate::common::memory_pool::{MemoryPool, MemoryReservation};
use crate::plan::{PartitionId, PartitionView, Stage};

/// Maps one partition on a pool thread, and sends the partial to the fold that created the task.
pub(super) type MapTask = Box<dyn FnOnce(&PartitionView) -> Result<()> + Send>;

pub(super) trait ErasedFold {
    fn can_complete_early(&self) -> bool;

    fn is_complete(&self) -> bool;

    /// Creates the task for the next partition.
    fn create_task(&mut self) -> MapTask;

    /// Merges the partial of the oldest task, which must have succeeded.
    fn merge_next(&mut self);

    /// Sends the fold's output, or the error of its scan, to the caller that awaits it.
    fn finish(self: Box<Self>, scan_result: Result<()>);

    /// The fold's type name, and its serialized specification.
    #[cfg(not(target_arch = "wasm32"))]
    fn encode_specification(&self) -> Result<(&'static str, ByteBuf)>;

    #[cfg(not(target_arch = "wasm32"))]
    fn encode_accumulator(&self) -> Result<ByteBuf>;

    #[cfg(not(target_arch = "wasm32"))]
    fn merge_encoded(&mut self, partial: &[u8]) -> Result<()>;
}

/// A fold with the records that it is to read.
pub(super) struct ScheduledFold {
    pub fold: Box<dyn ErasedFold>,
    /// Folds that share this allocation can share a pass.
    pub branches: Rc<[Branch]>,
    /// Applied after the stages of the branch, for this fold alone.
    pub stages: Arc<[Stage]>,
    pub start: PartitionId,
}

struct RunningFold<F: Fold> {
    fold: Arc<F>,
    accumulator: F::Partial,
    /// One for each task in flight, in source order.
    partials: VecDeque<Receiver<F::Partial>>,
    reservation: MemoryReservation,
    output: Sender<Result<F::Output>>,
}

/// Returns `fold` in its initial state, and the receiver of its output.
pub(super) fn erase<F: Fold>(
    fold: F,
    memory_pool: &MemoryPool,
) -> (Box<dyn ErasedFold>, Receiver<Result<F::Output>>) {
    let (output, receiver) = oneshot::channel();
    let running = RunningFold {
        accumulator: fold.identity(),
        fold: Arc::new(fold),
        partials: VecDeque::new(),
        reservation: memory_pool.reserve(0),
        output,
    };
    (Box::new(running), receiver)
}

impl<F: Fold> RunningFold<F> {
    fn merge(&mut self, partial: F::Partial) {
        if !self.is_complete() {
            self.fold.merge(&mut self.accumulator, partial);
            self.reservation.resize(self.fold.count_reserved_bytes(&self.accumulator));
        }
    }
}

impl<F: Fold> ErasedFold for RunningFold<F> {
    fn can_complete_early(&self) -> bool {
        F::CAN_COMPLETE_EARLY
    }

    fn is_complete(&self) -> bool {
        self.fold.is_complete(&self.accumulator)
    }

    fn create_task(&mut self) -> MapTask {
        let (fold, (sender, receiver)) = (self.fold.clone(), oneshot::channel());
        self.partials.push_back(receiver);
        // Sending fails only if the job was cancelled.
        Box::new(move |view| fold.map_partition(view).map(|partial| _ = sender.send(partial)))
    }

    fn merge_next(&mut self) {
        let partial =
            self.partials.pop_front().and_then(|mut receiver| receiver.try_recv().ok()?);
        self.merge(partial.expect("the task has succeeded"));
    }

    fn finish(self: Box<Self>, scan_result: Result<()>) {
        let Self { fold, accumulator, output, .. } = *self;
        _ = output.send(scan_result.and_then(|()| fold.finish(accumulator)));
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn encode_specification(&self) -> Result<(&'static str, ByteBuf)> {
        Ok((std::any::type_name::<F>(), encode(&*self.fold)?))
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn encode_accumulator(&self) -> Result<ByteBuf> {
        encode(&self.accumulator)
    }

    #[cfg(not(target_arch = "wasm32"))]
    fn merge_encoded(&mut self, partial: &[u8]) -> Result<()> {
        decode(partial).map(|partial| self.merge(partial))
    }
}
