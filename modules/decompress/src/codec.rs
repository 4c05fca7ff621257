//! A common interface for the decoders of several libraries.

use deflate64::InflaterManaged;
use flate2::{Decompress, FlushDecompress};

/// The outcome of a step. The step's output is valid under every status.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Status {
    /// There is more to decode.
    Running,
    /// The stream is complete.
    Finished,
    /// The input ended first.
    Truncated,
    /// The input is not valid, or fails its checksum.
    Corrupt,
    /// Decoding would need more history in memory than is allowed.
    WindowTooLarge,
    /// The input refers to a dictionary, which is a file of its own.
    NeedsDictionary,
}

pub(crate) struct Step {
    pub consumed: usize,
    pub produced: usize,
    pub status: Status,
}

pub(crate) trait Codec {
    /// Decodes until `input` is used up, `output` is full or the stream ends.
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step;

    /// The minimum input length with which `step` can make progress.
    fn lookahead(&self) -> usize {
        1
    }
}

/// No compression: the data ends where the input does.
pub(crate) struct Stored;

impl Codec for Stored {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        output[..input.len()].copy_from_slice(input);
        let status = if input.is_empty() { Status::Finished } else { Status::Running };
        Step { consumed: input.len(), produced: input.len(), status }
    }
}

impl Codec for Decompress {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        let before = (self.total_in(), self.total_out());
        let status = match self.decompress(input, output, FlushDecompress::None) {
            Ok(flate2::Status::StreamEnd) => Status::Finished,
            Ok(_) => Status::Running,
            Err(_) => Status::Corrupt,
        };
        let consumed = (self.total_in() - before.0) as usize;
        let produced = (self.total_out() - before.1) as usize;
        Step { consumed, produced, status }
    }
}

/// Deflate64, which Windows Explorer uses for large files. The decoder's 32-bit buffer can consume
/// up to 3 bytes past the end of the stream.
impl Codec for InflaterManaged {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        let result = self.inflate(input, output);
        let status = match (result.data_error, self.finished()) {
            (true, _) => Status::Corrupt,
            (false, true) => Status::Finished,
            (false, false) => Status::Running,
        };
        Step { consumed: result.bytes_consumed, produced: result.bytes_written, status }
    }
}
