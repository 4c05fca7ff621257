//! Decompression in bounded steps, for `www/lib/io/decompress.ts`.
//!
//! The caller copies its next bytes into [`input`], calls [`step`], takes the [`output`], and
//! advances by the bytes [`consumed`]. No input is buffered between steps, so the bytes that follow
//! a stream in an archive stay with the caller.

mod codec;
mod lz4;
mod zstd;

use codec::{Codec, Status, Stored};
use flate2::{Crc, Decompress};

const INPUT_BYTES: usize = 512 << 10;
const OUTPUT_BYTES: usize = 1 << 20;

/// A decoder and its two buffers, reused from one compressed stream to the next.
pub struct Stream {
    codec: Box<dyn Codec>,
    /// Only for the codecs that have no checksum of their own.
    crc: Option<Crc>,
    input: Vec<u8>,
    output: Vec<u8>,
    consumed: usize,
    produced: usize,
}

/// A stream that lives as long as the module's instance.
#[unsafe(no_mangle)]
pub extern "C" fn create() -> Box<Stream> {
    Box::new(Stream {
        codec: Box::new(Stored),
        crc: None,
        input: vec![0; INPUT_BYTES],
        output: vec![0; OUTPUT_BYTES],
        consumed: 0,
        produced: 0,
    })
}

/// Starts a new stream: 0 stored, 1 deflate, 2 deflate64, 3 a gzip member, 4 a Zstandard frame,
/// 5 LZ4 frames.
#[unsafe(no_mangle)]
pub extern "C" fn reset(stream: &mut Stream, codec: u32) {
    stream.crc = (codec <= 2).then(Crc::new);
    stream.codec = match codec {
        0 => Box::new(Stored),
        1 => Box::new(Decompress::new(false)),
        2 => Box::new(deflate64::InflaterManaged::new()),
        3 => Box::new(Decompress::new_gzip(15)),
        4 => Box::new(zstd::Frame::default()),
        _ => Box::new(lz4::Frames::default()),
    };
}

/// The address of the input buffer.
#[unsafe(no_mangle)]
pub extern "C" fn input(stream: &mut Stream) -> *mut u8 {
    stream.input.as_mut_ptr()
}

/// The maximum input length of a step.
#[unsafe(no_mangle)]
pub extern "C" fn input_capacity() -> usize {
    INPUT_BYTES
}

/// The minimum input length of a step. A shorter input signals the end of the data.
#[unsafe(no_mangle)]
pub extern "C" fn lookahead(stream: &Stream) -> usize {
    stream.codec.lookahead()
}

/// Decodes from the first `length` bytes of the input.
#[unsafe(no_mangle)]
pub extern "C" fn step(stream: &mut Stream, length: usize) -> Status {
    let step = stream.codec.step(&stream.input[..length], &mut stream.output);
    (stream.consumed, stream.produced) = (step.consumed, step.produced);
    if let Some(crc) = &mut stream.crc {
        crc.update(&stream.output[..step.produced]);
    }
    match step.status {
        Status::Running if step.consumed + step.produced == 0 => Status::Truncated,
        status => status,
    }
}

/// The number of input bytes that the last step consumed.
#[unsafe(no_mangle)]
pub extern "C" fn consumed(stream: &Stream) -> usize {
    stream.consumed
}

/// The address of the last step's output.
#[unsafe(no_mangle)]
pub extern "C" fn output(stream: &Stream) -> *const u8 {
    stream.output.as_ptr()
}

/// The length of the last step's output.
#[unsafe(no_mangle)]
pub extern "C" fn produced(stream: &Stream) -> usize {
    stream.produced
}

/// The CRC-32 of all the output since the reset.
#[unsafe(no_mangle)]
pub extern "C" fn crc32(stream: &Stream) -> u32 {
    stream.crc.as_ref().map_or(0, Crc::sum)
}
