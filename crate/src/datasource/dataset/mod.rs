//! A dataset's partitions by index: from the cache, else by reading on, else by seeking.

mod refine;
#[cfg(not(target_arch = "wasm32"))]
mod split;

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

#[cfg(not(target_arch = "wasm32"))]
pub use self::split::{FileIndex, Split};
use super::partition::{ParseSummary, RawPartition};
use super::reader::{ReadEvent, Reader};
use super::replay::ReplayLog;
use super::{
    DatasetIndex, DatasetSchema, FileSchema, InputEvent, InputFile, Partition, ReadOptions,
};
use crate::common::error::{Code, Result};
use crate::common::memory_pool::MemoryPool;
use crate::common::problem::Problem;
use crate::format::LayoutStatistics;

/// Reading past this many partitions takes longer than a seek.
const MIN_FORWARD_SEEK_PARTITIONS: usize = 4;

pub enum PartitionPoll {
    Partition(Arc<Partition>),
    /// The host must push more input, from `restart` if that is set.
    NeedsInput {
        restart: Option<RestartPosition>,
    },
    /// The dataset made progress. Poll again.
    Pending,
    End,
}

/// A file's ordinal, and the number of its leading bytes that the engine does not need.
#[derive(Clone, Copy)]
pub struct RestartPosition {
    pub ordinal: usize,
    pub byte_offset: u64,
}

/// Files that are read as one.
pub struct Dataset {
    options: ReadOptions,
    memory_pool: MemoryPool,
    schema: DatasetSchema,
    index: DatasetIndex,
    reader: Reader,
    /// The index of the partition that `reader` gives next; `None` if it must seek first.
    position: Option<usize>,
    /// The first partitions. Most passes run from the start, so these are the ones to cache.
    cached: Vec<Partition>,
    /// The partitions just before `position`, for a pass that resumes where another stopped.
    recent: VecDeque<Partition>,
    max_recent_count: usize,
    /// One for each partition in `index`, set when that is first parsed.
    summaries: Vec<Arc<OnceLock<ParseSummary>>>,
    /// The statistics of the first `merged_count` summaries, by file ordinal.
    statistics: Vec<(usize, LayoutStatistics)>,
    merged_count: usize,
    /// Whether the input can be read only once, and its copy while that fits the budget.
    is_single_pass: bool,
    replay_log: Option<ReplayLog>,
    /// Whether partitions are being served, which waits until it is known which files hold records.
    is_serving: bool,
    /// The text that was read before that.
    lookahead_bytes: usize,
    /// The problems with whole files.
    pub problems: Vec<Problem>,
    /// Their files and messages, which a second reading reports again.
    problem_keys: HashSet<(String, String)>,
    /// Whether a file is truncated.
    pub partial: bool,
}

impl Dataset {
    /// `read_ahead_depth` is how many partitions a pass reads beyond the one that it is merging.
    pub fn new(options: ReadOptions, memory_pool: MemoryPool, read_ahead_depth: usize) -> Self {
        Self {
            options,
            memory_pool,
            schema: DatasetSchema::default(),
            index: DatasetIndex::default(),
            reader: Reader::default(),
            position: Some(0),
            cached: Vec::new(),
            recent: VecDeque::new(),
            max_recent_count: read_ahead_depth + 1,
            summaries: Vec::new(),
            statistics: Vec::new(),
            merged_count: 0,
            is_single_pass: false,
            replay_log: None,
            is_serving: false,
            lookahead_bytes: 0,
            problems: Vec::new(),
            problem_keys: HashSet::default(),
            partial: false,
        }
    }

    /// Takes the bytes that `fill` writes to an empty buffer.
    pub fn push_bytes(&mut self, fill: impl FnOnce(&mut Vec<u8>)) {
        let buffer = self.reader.input_buffer();
        fill(buffer);
        self.replay_log.iter_mut().for_each(|log| log.record_bytes(buffer));
    }

    pub fn push_event(&mut self, event: InputEvent) {
        if matches!(&event, InputEvent::Member(member) if member.once == Some(true))
            && !self.is_single_pass
        {
            (self.is_single_pass, self.options.cache) = (true, None);
            self.replay_log = Some(ReplayLog::new(&self.memory_pool));
        }
        self.replay_log.iter_mut().for_each(|log| log.record_event(&event));
        self.reader.push_event(event);
    }

    pub fn options(&self) -> &ReadOptions {
        &self.options
    }

    pub fn schema(&self) -> &DatasetSchema {
        &self.schema
    }

    pub fn index(&self) -> &DatasetIndex {
        &self.index
    }

    /// Adopts the `index` and `schema` of the same files from another process. Any partition can
    /// then be read from its own bytes.
    pub fn restore(&mut self, index: DatasetIndex, schema: DatasetSchema) {
        self.invalidate_from(0);
        self.summaries = index.partitions.iter().map(|_| Arc::default()).collect();
        (self.statistics, self.merged_count) = (Vec::new(), 0);
        (self.index, self.schema, self.is_serving) = (index, schema, true);
    }

    /// The file with `ordinal`, if it has been read.
    pub fn get_file(&self, ordinal: usize) -> Option<&InputFile> {
        self.index.get_file(ordinal).map(Arc::as_ref)
    }

    /// The number of partitions, once all have been read.
    pub fn partition_count(&self) -> Option<usize> {
        self.index.is_complete.then_some(self.index.partitions.len())
    }

    /// The number of records in the partition `index`, if that has ever been parsed.
    pub fn get_record_count(&self, index: usize) -> Option<usize> {
        let is_excluded =
            self.schema.get_file(self.index.partitions.get(index)?.ordinal)?.is_excluded;
        Some(if is_excluded { 0 } else { self.summaries[index].get()?.record_count })
    }

    /// Whether another pass is possible over what has been read so far.
    pub fn can_repeat(&self) -> bool {
        !self.is_single_pass
            || self.replay_log.is_some()
            || self.cached.len() == self.index.partitions.len()
    }

    /// Whether every partition is available without reading.
    pub fn is_cached(&self) -> bool {
        self.partition_count() == Some(self.cached.len())
    }

    pub fn is_partition_cached(&self, index: usize) -> bool {
        index < self.cached.len()
    }

    /// How many more bytes would be cached.
    pub fn cache_available_bytes(&self) -> usize {
        if self.should_cache_next() { self.memory_pool.available_bytes() } else { 0 }
    }

    fn should_cache_next(&self) -> bool {
        self.position == Some(self.cached.len()) && self.options.cache != Some(false)
    }

    /// Takes one step toward the partition `index`.
    pub fn poll_partition(&mut self, index: usize) -> Result<PartitionPoll> {
        if !self.is_serving
            && let Some(first) = self.index.files.first()
        {
            if first.has_siblings
                && !self.index.is_complete
                && self.schema.is_content_undecided(self.lookahead_bytes)
            {
                return self.read_next();
            }
            self.is_serving = true;
            self.schema = std::mem::take(&mut self.schema).with_content_decided();
        }
        let recent_index =
            self.position.and_then(|position| (self.recent.len() + index).checked_sub(position));
        if let Some(partition) = self.cached.get(index).or_else(|| self.recent.get(recent_index?)) {
            let schema =
                self.schema.get_file(partition.schema.ordinal).unwrap_or(&partition.schema);
            return Ok(PartitionPoll::Partition(partition.with_schema(schema.clone()).into()));
        }
        if self.partition_count().is_some_and(|count| index >= count) {
            return self.validate_end();
        }
        let target = self.index.find_seek_target(index).unwrap_or(0);
        match self.position {
            Some(position)
                if position <= index
                    && (self.is_single_pass || target < position + MIN_FORWARD_SEEK_PARTITIONS) =>
            {
                self.read_next()
            }
            _ => Ok(self.seek(target)),
        }
    }

    fn seek(&mut self, target: usize) -> PartitionPoll {
        self.recent.clear();
        if let Some(log) = &mut self.replay_log {
            log.rewind();
            (self.reader, self.position) = (Reader::default(), Some(0));
            return PartitionPoll::Pending;
        }
        let range = self.index.partitions.get(target).cloned().unwrap_or_default();
        let byte_offset = range.bytes.as_ref().map_or(0, |bytes| bytes.start);
        let restart = Some(RestartPosition { ordinal: range.ordinal, byte_offset });
        (self.reader, self.position) = (Reader::starting_at(range), Some(target));
        PartitionPoll::NeedsInput { restart }
    }

    fn read_next(&mut self) -> Result<PartitionPoll> {
        let position = self.position.expect("the reader has been positioned");
        match self.reader.next_event(&self.options, &self.schema)? {
            ReadEvent::NeedsInput => {
                if !self.replay_log.as_mut().is_some_and(|log| log.replay_next(&mut self.reader)) {
                    return Ok(PartitionPoll::NeedsInput { restart: None });
                }
            }
            ReadEvent::Partition(partition) => self.add_partition(partition, position),
            ReadEvent::End => {
                self.index.partitions.truncate(position);
                self.summaries.truncate(position);
                self.index.is_complete = true;
            }
            ReadEvent::Problem { problem, is_truncation } => {
                self.partial |= is_truncation;
                self.add_problem(problem);
            }
        }
        Ok(PartitionPoll::Pending)
    }

    fn add_problem(&mut self, problem: Problem) {
        if self.problem_keys.insert((problem.file.clone(), problem.message.clone())) {
            self.problems.push(problem);
        }
    }

    fn validate_end(&self) -> Result<PartitionPoll> {
        match self.problems.first() {
            Some(Problem { message, .. }) if self.index.partitions.is_empty() => {
                Err(Code::UnreadableFile.with_message(format!("No file could be read. {message}")))
            }
            _ => self.schema.check_missing_fields().map(|()| PartitionPoll::End),
        }
    }

    fn add_partition(&mut self, raw: RawPartition, position: usize) {
        match self.schema.get_file(raw.file.ordinal) {
            None => {
                let language = raw.language.unwrap_or_default();
                self.schema = std::mem::take(&mut self.schema)
                    .with_file(FileSchema::clone(&raw.schema), language);
            }
            Some(file) if file.encoding.is_none() && raw.schema.encoding.is_some() => {
                self.schema = std::mem::take(&mut self.schema).with_encoding_of(&raw.schema);
            }
            Some(_) => {}
        }
        if self.index.files.last().is_none_or(|last| last.ordinal < raw.file.ordinal) {
            self.index.files.push(raw.file.clone());
        }
        match self.index.partitions.get_mut(position) {
            Some(range) => range.clone_from(&raw.range),
            None => {
                self.index.partitions.push(raw.range.clone());
                self.summaries.push(Arc::default());
            }
        }
        if !self.is_serving {
            self.lookahead_bytes = self.lookahead_bytes.saturating_add(raw.text.len());
        }
        let partition = Partition::new(raw, self.summaries[position].clone(), &self.memory_pool);
        if self.should_cache_next() {
            self.cached.push(partition.clone());
        }
        if self.recent.len() == self.max_recent_count {
            self.recent.pop_front();
        }
        self.recent.push_back(partition);
        self.position = Some(position + 1);
    }

    /// Drops the partitions from `index` on, and the reader.
    fn invalidate_from(&mut self, index: usize) {
        self.cached.truncate(index);
        self.recent.clear();
        self.position = None;
    }

    /// Drops the replay log, and then cached partitions from the last, until the budget is met.
    pub fn evict(&mut self) {
        let needs_log = self.position.is_none();
        self.replay_log.take_if(|log| !needs_log && log.is_over_budget(&self.memory_pool));
        let mut excess_bytes = self.memory_pool.excess_bytes();
        while excess_bytes > 0
            && let Some(partition) = self.cached.pop()
        {
            // A partition in flight is freed only later, so count it now.
            excess_bytes = self
                .memory_pool
                .excess_bytes()
                .min(excess_bytes.saturating_sub(partition.byte_count));
        }
    }
}
