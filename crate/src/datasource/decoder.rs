//! Decoding a file to UTF-8.
//!
//! A file's encoding is the one that its byte-order mark names, or else the host's detector's result
//! on a sample around its first non-ASCII byte. Before that byte the encoding makes no difference.

use std::sync::OnceLock;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::common::simd;

/// The sample's size after and before the first non-ASCII byte.
const SAMPLE_BYTES: usize = 4 << 10;
const CONTEXT_BYTES: usize = 1 << 10;

/// Stands for a malformed sequence. UTF-8 never contains it, so the parser replaces and counts it
/// as it does the invalid bytes of a UTF-8 file.
const MALFORMED: u8 = 0xff;

type EncodingDetector = fn(&[u8]) -> Option<String>;
static DETECTOR: OnceLock<EncodingDetector> = OnceLock::new();

/// Sets the function that gives the WHATWG label of a sample's encoding. It runs on the coordinator.
pub fn set_encoding_detector(detector: EncodingDetector) {
    DETECTOR.get_or_init(|| detector);
}

/// Decodes one file, chunk by chunk.
pub(super) struct Decoder {
    /// From the options or an earlier reading. A byte-order mark takes precedence.
    known_encoding: Option<&'static Encoding>,
    decoder: Option<encoding_rs::Decoder>,
    /// The bytes that are held back until the encoding is decided.
    pending: Vec<u8>,
    is_at_file_start: bool,
    /// The length of the byte-order mark that was dropped.
    pub mark_length: usize,
}

impl Decoder {
    pub fn new(known_encoding: Option<&'static Encoding>, is_at_file_start: bool) -> Self {
        Self {
            known_encoding,
            decoder: None,
            pending: Vec::new(),
            is_at_file_start,
            mark_length: 0,
        }
    }

    /// `None` while there has been only ASCII.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.decoder.as_ref().map(encoding_rs::Decoder::encoding).or(self.known_encoding)
    }

    /// Appends what can be decoded so far to `output`. `is_last` says that the file ends here.
    pub fn push(&mut self, mut bytes: &[u8], is_last: bool, output: &mut Vec<u8>) {
        if let Some(decoder) = &mut self.decoder {
            return decode(decoder, bytes, is_last, output);
        }
        if self.pending.is_empty() && self.known_encoding.is_none() {
            let ascii;
            (ascii, bytes) = bytes.split_at(simd::count_ascii_prefix(bytes));
            output.extend_from_slice(ascii);
            self.is_at_file_start &= ascii.is_empty();
        }
        self.pending.extend_from_slice(bytes);
        if self.pending.len() > SAMPLE_BYTES || (is_last && !self.pending.is_empty()) {
            let pending = std::mem::take(&mut self.pending);
            let marked = Encoding::for_bom(&pending).filter(|_| self.is_at_file_start);
            let encoding = marked.map(|(encoding, _)| encoding).or(self.known_encoding);
            let encoding = encoding.unwrap_or_else(|| detect_encoding(output, &pending));
            self.mark_length = marked.map_or(0, |(_, length)| length);
            let decoder = self.decoder.insert(encoding.new_decoder_without_bom_handling());
            decode(decoder, &pending[self.mark_length..], is_last, output);
        }
    }

    /// How many bytes of the file decode to `text`, if the text determines that.
    pub fn count_source_bytes(&self, text: &[u8]) -> Option<usize> {
        let encoding = self.encoding().unwrap_or(UTF_8);
        if encoding == UTF_8 {
            Some(text.len())
        } else if encoding == UTF_16LE || encoding == UTF_16BE {
            let surrogate_pair_count =
                text.iter().filter(|byte| matches!(byte, 0xf0..=0xf4)).count();
            Some(2 * (bytecount::num_chars(text) + surrogate_pair_count))
        } else {
            encoding.is_single_byte().then(|| bytecount::num_chars(text))
        }
    }
}

/// The encoding of `bytes`, which start at a file's first non-ASCII byte and follow `ascii`.
fn detect_encoding(ascii: &[u8], bytes: &[u8]) -> &'static Encoding {
    let is_cut = bytes.len() > SAMPLE_BYTES;
    let bytes = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    // The detector gives UTF-8 for valid UTF-8 too, but takes milliseconds for each file.
    if str::from_utf8(bytes).map_or_else(|error| is_cut && error.error_len().is_none(), |_| true) {
        return UTF_8;
    }
    let sample = [&ascii[ascii.len().saturating_sub(CONTEXT_BYTES)..], bytes].concat();
    let label = DETECTOR.get().and_then(|detect| detect(&sample));
    label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes())).unwrap_or(UTF_8)
}

fn decode(
    decoder: &mut encoding_rs::Decoder,
    mut bytes: &[u8],
    is_last: bool,
    output: &mut Vec<u8>,
) {
    if decoder.encoding() == UTF_8 {
        return output.extend_from_slice(bytes);
    }
    let mut block = [0; 16 << 10];
    loop {
        let (result, read, written) =
            decoder.decode_to_utf8_without_replacement(bytes, &mut block, is_last);
        output.extend_from_slice(&block[..written]);
        bytes = &bytes[read..];
        match result {
            DecoderResult::InputEmpty => return,
            DecoderResult::OutputFull => {}
            DecoderResult::Malformed(..) => output.push(MALFORMED),
        }
    }
}
