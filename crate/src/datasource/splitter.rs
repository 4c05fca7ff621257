//! Splitting one file into partitions as its bytes arrive.
//!
//! The boundaries depend only on the file, its layout and the partition size, never on how the bytes
//! arrive or where reading starts. Reading a file again therefore gives the same partitions.

use std::sync::Arc;

use encoding_rs::Encoding;

use super::decoder::Decoder;
use super::inference::infer_file_schema;
use super::partition::RawPartition;
use super::{DatasetSchema, FileSchema, InputFile, PartitionRange, ReadOptions};
use crate::common::error::{Code, Result};
use crate::common::limits;
use crate::format::{Boundary, Edges};
use crate::review::inference::check_missing_fields;
use crate::text::Language;

const PARTITION_BYTES: usize = 2 << 20;
/// After this many, every thread has work and the partition size doubles: a fast query spends as
/// long on starting a partition as on its records.
const SMALL_PARTITION_COUNT: usize = 16;
/// How much of a file its schema is inferred from, unless its records are longer.
const HEAD_BYTES: usize = 256 << 10;
/// Read past the partition size to find a boundary. The text after the boundary is copied again.
const LOOKAHEAD_BYTES: usize = 16 << 10;

pub(super) struct Splitter {
    pub file: Arc<InputFile>,
    options: ReadOptions,
    /// `None` until it has been inferred.
    schema: Option<Arc<FileSchema>>,
    /// The dataset's language, which is detected in the head of its first file.
    language: Option<Language>,
    decoder: Decoder,
    /// Decoded text that is in no partition yet.
    text: Vec<u8>,
    /// The next step needs more text than this.
    required_bytes: usize,
    /// Whether `text` still starts with the title and the header.
    has_preamble: bool,
    /// The position of the next partition. `edges.last` says that all bytes have been pushed.
    index_in_file: usize,
    edges: Edges,
    /// The offsets in the undecoded file of the next partition and of `text`.
    byte_offsets: Option<(u64, u64)>,
}

impl Splitter {
    /// Starts at the beginning of `file`, or at the partition `start`, if `dataset_schema` covers it.
    pub fn new(
        file: Arc<InputFile>,
        options: ReadOptions,
        dataset_schema: &DatasetSchema,
        start: Option<PartitionRange>,
    ) -> Result<Self> {
        let schema = dataset_schema.get_file(file.ordinal).cloned();
        let label = schema
            .as_ref()
            .and_then(|schema| schema.encoding.as_ref())
            .or(options.encoding.as_ref());
        let encoding = label.map(|label| {
            Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                Code::InvalidArgument.with_message(format!("\"{label}\" is not a known encoding"))
            })
        });
        let PartitionRange { index_in_file, bytes, edges, .. } = start.unwrap_or_default();
        let (is_first, byte_offset) = (index_in_file == 0, bytes.map_or(0, |bytes| bytes.start));
        let mut splitter = Self {
            file,
            decoder: Decoder::new(encoding.transpose()?, is_first),
            options,
            schema,
            language: dataset_schema.language,
            text: Vec::new(),
            required_bytes: HEAD_BYTES,
            has_preamble: is_first,
            index_in_file,
            edges: Edges { first: is_first, last: false, ..edges },
            byte_offsets: Some((byte_offset, byte_offset)),
        };
        if !is_first {
            splitter.required_bytes = splitter.get_partition_bytes() + LOOKAHEAD_BYTES;
        }
        Ok(splitter)
    }

    /// Takes as many of `bytes` as the next step needs, and returns their count.
    pub fn push(&mut self, bytes: &[u8]) -> usize {
        let missing_count = (self.required_bytes + 1).saturating_sub(self.text.len());
        let taken = &bytes[..bytes.len().min(missing_count)];
        self.text.reserve(taken.len());
        self.decoder.push(taken, false, &mut self.text);
        taken.len()
    }

    /// Says that the file has no more bytes.
    pub fn finish(&mut self) {
        if !std::mem::replace(&mut self.edges.last, true) {
            self.decoder.push(&[], true, &mut self.text);
        }
    }

    /// The next partition, or `None` if more bytes are needed. A file gives at least one.
    pub fn next_partition(&mut self) -> Result<Option<RawPartition>> {
        while self.edges.last || self.text.len() > self.required_bytes {
            let Some(schema) = self.schema.clone() else {
                self.infer_schema()?;
                continue;
            };
            if self.has_preamble {
                self.skip_preamble(schema.layout.preamble_bytes)?;
                continue;
            }
            match schema.layout.find_record_boundary(
                &self.text,
                self.get_partition_bytes(),
                &self.edges,
            ) {
                // Whether a partition is the last must not depend on when the end is announced.
                Some(boundary) if boundary.offset < self.text.len() => {
                    return Ok(Some(self.split_off(schema, boundary)));
                }
                _ if self.edges.last => {
                    return Ok(Some(self.split_off(schema, self.text.len().into())));
                }
                _ => self.require_more_bytes()?,
            }
        }
        Ok(None)
    }

    fn get_partition_bytes(&self) -> usize {
        let default = PARTITION_BYTES << usize::from(self.index_in_file >= SMALL_PARTITION_COUNT);
        self.options.blocksize.unwrap_or(default).clamp(1, limits::MAX_RECORD_BYTES / 2)
    }

    fn infer_schema(&mut self) -> Result<()> {
        let is_complete = self.text.len() <= self.required_bytes;
        let head = &self.text[..self.text.len().min(self.required_bytes)];
        let Some(schema) = infer_file_schema(&self.file, head, is_complete, &self.options)? else {
            return match is_complete {
                true => Err(Code::UnreadableFile.with_message("it holds no whole record")),
                false => self.require_more_bytes(),
            };
        };
        if !self.file.has_siblings {
            check_missing_fields(&[&schema.reviews])?;
        }
        self.language
            .get_or_insert_with(|| Language::detect(&head[schema.layout.preamble_bytes..]));
        self.schema = Some(schema.into());
        Ok(())
    }

    fn skip_preamble(&mut self, preamble_bytes: usize) -> Result<()> {
        if self.text.len() < preamble_bytes && !self.edges.last {
            return self.require_more_bytes();
        }
        let length = preamble_bytes.min(self.text.len());
        self.advance_byte_offset(length);
        self.text.drain(..length);
        self.has_preamble = false;
        self.required_bytes = self.get_partition_bytes() + LOOKAHEAD_BYTES;
        Ok(())
    }

    fn require_more_bytes(&mut self) -> Result<()> {
        if self.required_bytes >= limits::MAX_RECORD_BYTES {
            let megabytes = limits::MAX_RECORD_BYTES >> 20;
            return Err(
                Code::LimitExceeded.with_message(format!("a record is over {megabytes} MB"))
            );
        }
        self.required_bytes = (2 * self.required_bytes).min(limits::MAX_RECORD_BYTES);
        Ok(())
    }

    /// Accounts for the first `length` bytes of `text`, which are about to be removed.
    fn advance_byte_offset(&mut self, length: usize) {
        let mark_length = std::mem::take(&mut self.decoder.mark_length);
        let source_length = self.decoder.count_source_bytes(&self.text[..length]);
        let offsets = self.byte_offsets.zip(source_length);
        self.byte_offsets =
            offsets.map(|((start, end), length)| (start, end + (mark_length + length) as u64));
    }

    fn split_off(&mut self, mut schema: Arc<FileSchema>, boundary: Boundary) -> RawPartition {
        let Boundary { offset: end, json_path } = boundary;
        self.advance_byte_offset(end);
        let next_edges =
            Edges { first: false, offset: self.edges.offset + end as u64, json_path, ..self.edges };
        let range = PartitionRange {
            ordinal: self.file.ordinal,
            index_in_file: self.index_in_file,
            bytes: self.byte_offsets.map(|(start, end)| start..end),
            edges: Edges {
                last: end == self.text.len(),
                ..std::mem::replace(&mut self.edges, next_edges)
            },
        };
        self.byte_offsets = self.byte_offsets.map(|(_, end)| (end, end));
        self.index_in_file += 1;
        self.required_bytes = self.get_partition_bytes() + LOOKAHEAD_BYTES;
        let mut text = if 2 * end < self.text.len() {
            self.text.drain(..end).collect()
        } else {
            let mut rest =
                Vec::with_capacity(if range.edges.last { 0 } else { self.required_bytes + 1 });
            rest.extend_from_slice(&self.text[end..]);
            std::mem::replace(&mut self.text, rest)
        };
        text.truncate(end);
        if text.capacity() > end + 2 * LOOKAHEAD_BYTES {
            text.shrink_to_fit();
        }
        if let Some(encoding) = self.decoder.encoding().filter(|_| schema.encoding.is_none()) {
            Arc::make_mut(&mut schema).encoding = Some(encoding.name().to_ascii_lowercase());
            self.schema = Some(schema.clone());
        }
        RawPartition { file: self.file.clone(), schema, language: self.language, range, text }
    }
}
