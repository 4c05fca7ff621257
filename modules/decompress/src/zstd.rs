//! One Zstandard frame, a few blocks per step.

use structured_zstd::decoding::errors::FrameDecoderError;
use structured_zstd::decoding::{ContentChecksum, FrameDecoder};

use crate::codec::{Codec, Status, Step};

/// The library takes whole blocks. This holds the largest, with headers and the checksum.
const LOOKAHEAD_BYTES: usize = (128 << 10) + 32;

/// The decoder, once it has read the frame's header.
#[derive(Default)]
pub(crate) struct Frame(Option<FrameDecoder>);

impl Frame {
    /// Advances both slices past the bytes read and written. Blocks are decoded one per call, so
    /// that a corrupt block does not discard the output of earlier ones.
    fn decode(
        &mut self,
        input: &mut &[u8],
        output: &mut &mut [u8],
    ) -> Result<Status, FrameDecoderError> {
        let decoder = match &mut self.0 {
            Some(decoder) => decoder,
            none => none.insert(read_header(input)?),
        };
        while !decoder.is_finished() || decoder.can_collect() > 0 {
            let block = &input[..decoder.input_needed(input).min(input.len())];
            let (read, written) = decoder.decode_from_to(block, output)?;
            _ = (input.split_off(..read), output.split_off_mut(..written));
            if read + written == 0 || output.is_empty() {
                return Ok(Status::Running);
            }
        }
        Ok(Status::Finished)
    }
}

fn read_header(input: &mut &[u8]) -> Result<FrameDecoder, FrameDecoderError> {
    let mut decoder = FrameDecoder::new();
    decoder.set_content_checksum(ContentChecksum::Verify);
    decoder.init(input).map(|()| decoder)
}

impl Codec for Frame {
    fn step(&mut self, input: &[u8], output: &mut [u8]) -> Step {
        let (capacity, mut rest, mut unwritten) = (output.len(), input, output);
        let status = match self.decode(&mut rest, &mut unwritten) {
            Ok(status) => status,
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => Status::WindowTooLarge,
            Err(FrameDecoderError::DictNotProvided { .. }) => Status::NeedsDictionary,
            Err(_) if rest.is_empty() => Status::Truncated,
            Err(_) => Status::Corrupt,
        };
        Step { consumed: input.len() - rest.len(), produced: capacity - unwritten.len(), status }
    }

    fn lookahead(&self) -> usize {
        LOOKAHEAD_BYTES
    }
}
