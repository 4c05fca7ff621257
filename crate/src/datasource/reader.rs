//! Turning the events and bytes that the host pushes into one sequence of partitions.

use super::partition::RawPartition;
use super::splitter::Splitter;
use super::{DatasetSchema, InputEvent, InputFile, Member, PartitionRange, ReadOptions};
use crate::common::error::{Code, Error, Result};
use crate::common::problem::Problem;
use crate::format::Dialect;

pub(super) enum ReadEvent {
    Partition(RawPartition),
    /// `is_truncation` says that a file ends early.
    Problem {
        problem: Problem,
        is_truncation: bool,
    },
    NeedsInput,
    End,
}

/// One reading of a dataset, from its start or from one of its partitions.
#[derive(Default)]
pub(super) struct Reader {
    /// The partition to start at, until its file begins.
    start: Option<PartitionRange>,
    /// How many of the next bytes precede that partition.
    skip_bytes: u64,
    /// `None` between files, and while one is being skipped.
    splitter: Option<Splitter>,
    next_ordinal: usize,
    /// The bytes that the host pushed last, of which the first `consumed_bytes` have been used.
    buffer: Vec<u8>,
    consumed_bytes: usize,
    pending_event: Option<InputEvent>,
}

impl Reader {
    pub fn starting_at(start: PartitionRange) -> Self {
        Self { next_ordinal: start.ordinal, start: Some(start), ..Self::default() }
    }

    /// The empty buffer for the next bytes. Call it only after [`ReadEvent::NeedsInput`].
    pub fn input_buffer(&mut self) -> &mut Vec<u8> {
        self.buffer.clear();
        self.consumed_bytes = 0;
        &mut self.buffer
    }

    /// Call it only after [`ReadEvent::NeedsInput`].
    pub fn push_event(&mut self, event: InputEvent) {
        self.pending_event = Some(event);
    }

    pub fn next_event(
        &mut self,
        options: &ReadOptions,
        schema: &DatasetSchema,
    ) -> Result<ReadEvent> {
        loop {
            if let Some(event) = self.poll_splitter()? {
                return Ok(event);
            }
            match self.pending_event.take() {
                None => return Ok(ReadEvent::NeedsInput),
                Some(InputEvent::Member(member)) => self.start_file(member, options, schema)?,
                Some(InputEvent::Problem { code, message, file, partial }) => {
                    let problem = Problem::for_file(&code, &file, message);
                    return Ok(ReadEvent::Problem { problem, is_truncation: partial });
                }
                Some(InputEvent::End) => {
                    self.pending_event = Some(InputEvent::End);
                    return Ok(ReadEvent::End);
                }
            }
        }
    }

    fn start_file(
        &mut self,
        member: Member,
        options: &ReadOptions,
        schema: &DatasetSchema,
    ) -> Result<()> {
        let mut options = options.for_file(&member.name);
        if let Some(format) = member.format {
            options.dialect = Dialect {
                format: Some(format),
                delimiter: Some(",".into()),
                quoted: Some(true),
                backslashes: Some(false),
                ..options.dialect
            };
            options.encoding = Some("utf-8".into());
        }
        let file = InputFile {
            ordinal: self.next_ordinal,
            name: member.name,
            container: member.container,
            fields: member.fields.unwrap_or_default(),
            has_siblings: member.several,
        };
        let start = self.start.take();
        let start_offset =
            start.as_ref().and_then(|start| start.bytes.clone()).unwrap_or_default().start;
        self.skip_bytes =
            start_offset.checked_sub(member.offset.unwrap_or(0)).ok_or_else(|| {
                Code::InvalidArgument.with_message("The member's offset exceeds the restart offset")
            })?;
        self.splitter = Some(Splitter::new(file.into(), options, schema, start)?);
        self.next_ordinal += 1;
        self.consumed_bytes = self.buffer.len();
        Ok(())
    }

    /// `None` once the current file needs more input or has ended.
    fn poll_splitter(&mut self) -> Result<Option<ReadEvent>> {
        let Some(splitter) = &mut self.splitter else { return Ok(None) };
        let skip_bytes = self.skip_bytes.min((self.buffer.len() - self.consumed_bytes) as u64);
        self.skip_bytes -= skip_bytes;
        self.consumed_bytes += skip_bytes as usize;
        if matches!(self.pending_event, Some(InputEvent::Member(_) | InputEvent::End)) {
            splitter.finish();
        }
        loop {
            match splitter.next_partition() {
                Ok(None) if self.consumed_bytes == self.buffer.len() => return Ok(None),
                Ok(None) => {
                    self.consumed_bytes += splitter.push(&self.buffer[self.consumed_bytes..])
                }
                Ok(Some(partition)) => {
                    self.splitter.take_if(|_| partition.range.edges.last);
                    return Ok(Some(ReadEvent::Partition(partition)));
                }
                Err(error) => {
                    let problem = to_skipped_file_problem(&splitter.file, &error)?;
                    self.splitter = None;
                    return Ok(Some(ReadEvent::Problem { problem, is_truncation: false }));
                }
            }
        }
    }
}

/// A file that holds no records is skipped if the dataset has others, and is an error if not.
fn to_skipped_file_problem(file: &InputFile, error: &Error) -> Result<Problem> {
    let name = &file.name;
    let has_no_records =
        matches!(error.code, Code::EmptyFile | Code::BinaryFile | Code::UnreadableFile);
    if file.has_siblings && has_no_records {
        Ok(Problem::for_file("skipped-file", name, format!("{name} was skipped: {error}")))
    } else {
        Err(error.code.with_message(format!("Cannot read {name}: {error}")))
    }
}
