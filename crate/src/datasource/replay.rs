//! A copy of input that can be read only once. Parsing unescapes text in place, so a refined layout
//! needs the original bytes.

use super::InputEvent;
use super::reader::Reader;
use crate::common::memory_pool::{MemoryPool, MemoryReservation};

/// A longer input is not worth its memory twice.
const MAX_LOG_BYTES: usize = 64 << 20;

enum Input {
    Event(InputEvent),
    Bytes(Vec<u8>),
}

pub(super) struct ReplayLog {
    inputs: Vec<Input>,
    /// How many of `inputs` the current reader has received.
    position: usize,
    reservation: MemoryReservation,
}

impl ReplayLog {
    pub fn new(memory_pool: &MemoryPool) -> Self {
        Self { inputs: Vec::new(), position: 0, reservation: memory_pool.reserve(0) }
    }

    pub fn record_event(&mut self, event: &InputEvent) {
        self.inputs.push(Input::Event(event.clone()));
        self.position += 1;
    }

    pub fn record_bytes(&mut self, bytes: &[u8]) {
        self.reservation.grow(size_of::<Input>() + bytes.len());
        self.inputs.push(Input::Bytes(bytes.into()));
        self.position += 1;
    }

    /// Whether the log should be dropped. It cannot be while it is being replayed.
    pub fn is_over_budget(&self, memory_pool: &MemoryPool) -> bool {
        self.position == self.inputs.len()
            && (self.reservation.bytes() > MAX_LOG_BYTES || memory_pool.excess_bytes() > 0)
    }

    pub fn rewind(&mut self) {
        self.position = 0;
    }

    /// Pushes the next input to `reader`. Returns false if the host must supply it.
    pub fn replay_next(&mut self, reader: &mut Reader) -> bool {
        match self.inputs.get(self.position) {
            Some(Input::Event(event)) => reader.push_event(event.clone()),
            Some(Input::Bytes(bytes)) => reader.input_buffer().extend_from_slice(bytes),
            None => return false,
        }
        self.position += 1;
        true
    }
}
