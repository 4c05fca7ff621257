//! LZ4 frames, in which Arrow compresses its buffers.

use std::io::{Cursor, Read};

use lz4_flex::frame::FrameDecoder;

use crate::codec::{Codec, Status, Step};

/// The library cannot suspend inside a frame, so decoding starts at the end of the input.
pub(crate) struct Frames(FrameDecoder<Cursor<Vec<u8>>>);

impl Default for Frames {
    fn default() -> Self {
        Self(FrameDecoder::new(Cursor::default()))
    }
}

impl Codec for Frames {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        if !input.is_empty() {
            self.0.get_mut().get_mut().extend_from_slice(input);
            return Step { consumed: input.len(), produced: 0, status: Status::Running };
        }
        let (produced, status) = match self.0.read(output) {
            Ok(0) => (0, Status::Finished),
            Ok(produced) => (produced, Status::Running),
            Err(_) => (0, Status::Corrupt),
        };
        Step { consumed: 0, produced, status }
    }
}
