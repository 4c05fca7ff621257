//! A host for tests: serves files from memory and drives jobs to their end.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use serde_json::{Value as Json, json};
use starfold::common::error::Result;
use starfold::datasource::{InputEvent, Member, ReadOptions, set_encoding_detector};
use starfold::engine::{Engine, Job, JobStep};
use starfold::execution::{Branch, Executor, Scan};
use starfold::output::JsonLinesFold;

/// How a test runs the engine. None of it should change a result.
#[derive(Clone, Copy, Debug)]
pub struct Setup {
    pub threads: usize,
    pub budget: usize,
    pub chunk_bytes: usize,
}

impl Default for Setup {
    fn default() -> Self {
        Self { threads: 1, budget: 1 << 30, chunk_bytes: 1 << 20 }
    }
}

enum Input {
    Event(InputEvent),
    Bytes(Vec<u8>),
}

/// An engine with one open dataset, whose id is 0.
pub struct Host {
    engine: Engine,
    files: Vec<(String, Vec<u8>)>,
    chunk_bytes: usize,
    queue: RefCell<VecDeque<Input>>,
    /// How often reading has started.
    pub read_count: Cell<usize>,
}

impl Host {
    /// One file with no options.
    pub fn from_file(file: impl AsRef<[u8]>) -> Self {
        Self::new(&[("file", file.as_ref())], json!({}), Setup::default())
    }

    pub fn new(files: &[(&str, &[u8])], options: Json, setup: Setup) -> Self {
        // Detection is the host's, and tests/api/encoding.test.js covers it.
        set_encoding_detector(|_| Some("windows-1252".into()));
        let engine = Engine::new(setup.threads, setup.budget);
        engine.open(0, serde_json::from_value::<ReadOptions>(options).unwrap());
        let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.to_vec())).collect();
        let (queue, read_count) = Default::default();
        let host = Self { engine, files, chunk_bytes: setup.chunk_bytes, queue, read_count };
        host.read_from(0);
        host
    }

    /// Makes every fold serialize its specification and partials, and merge them in a tree.
    pub fn with_serialized_folds(mut self) -> Self {
        self.engine.executor = Executor::RoundTrip;
        self
    }

    /// The answer to one query about the dataset, both as JSON.
    pub fn run_query(&self, query: Json) -> Result<Json> {
        self.run_query_after(json!([]), query)
    }

    /// The answer to one query about the dataset's records after `steps`.
    pub fn run_query_after(&self, steps: Json, query: Json) -> Result<Json> {
        let request = json!({ "plan": { "then": [{ "dataset": 0 }, steps] }, "queries": [query] });
        let answers = self.finish(self.engine.start(serde_json::from_value(request).unwrap()))?;
        let named = serde_json::to_value(&answers[0]).unwrap();
        Ok(named.as_object().unwrap().values().next().unwrap().clone())
    }

    /// Runs `work` on the dataset's records.
    pub fn scan<T: 'static>(
        &self,
        work: impl AsyncFnOnce(Scan) -> Result<T> + 'static,
    ) -> Result<T> {
        let branches = vec![Branch { dataset: 0, stages: Vec::new() }];
        self.finish(
            self.engine.start_with(|context| async { work(Scan::new(context, branches)).await }),
        )
    }

    /// The account of the dataset's files.
    pub fn get_source_report(&self) -> Json {
        self.run_query(json!({ "source": null })).unwrap()
    }

    /// Every record.
    pub fn records(&self) -> Result<Vec<Json>> {
        Ok(self
            .lines()?
            .split_terminator('\n')
            .map(|line| serde_json::from_str(line).unwrap())
            .collect())
    }

    /// Every record, as JSON Lines.
    pub fn lines(&self) -> Result<String> {
        self.scan(async |scan| {
            loop {
                let lines = scan.fold(JsonLinesFold).await?;
                if !scan.context().refine_layouts()? {
                    return Ok(lines);
                }
            }
        })
    }

    fn finish<T>(&self, mut job: Job<T>) -> Result<T> {
        loop {
            match job.step()? {
                JobStep::Done { answers } => return Ok(answers),
                JobStep::Busy { .. } => {}
                JobStep::Read { restart_at, .. } => {
                    restart_at.into_iter().for_each(|ordinal| self.read_from(ordinal));
                    match self.queue.borrow_mut().pop_front().expect("nothing is read past the end")
                    {
                        Input::Event(event) => self.engine.push_event(0, event)?,
                        Input::Bytes(bytes) => {
                            self.engine.push_bytes(0, |buffer| *buffer = bytes)?
                        }
                    }
                }
            }
        }
    }

    fn read_from(&self, ordinal: usize) {
        self.read_count.update(|read_count| read_count + 1);
        let mut queue = VecDeque::new();
        for (name, bytes) in &self.files[ordinal..] {
            let (name, several) = (name.clone(), self.files.len() > 1);
            queue.push_back(Input::Event(InputEvent::Member(Member {
                name,
                several,
                ..Member::default()
            })));
            queue.extend(bytes.chunks(self.chunk_bytes).map(|chunk| Input::Bytes(chunk.into())));
        }
        queue.push_back(Input::Event(InputEvent::End));
        self.queue.replace(queue);
    }
}

/// Property tests run the same few cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
