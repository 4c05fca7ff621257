//! Drives a job to its end with the GIL released, calling Python for input and progress.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde_json::Value;
use starfold::common::assets;
use starfold::common::error::{Code, Error};
use starfold::datasource::ReadOptions;
use starfold::distributed::DATASET;
use starfold::engine::{Engine, Job, JobStep};

/// How often a job reports progress and checks for Ctrl-C. Both need the GIL.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pyo3::import_exception!(starfold._errors, StarfoldError);

/// An engine error, or an exception raised by a callback.
pub enum Failure {
    Engine(Error),
    Python(PyErr),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        // The position refers to JSON that the caller never sees.
        let message = error.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        Self::Engine(Code::InvalidArgument.with_message(message))
    }
}

/// Runs `action` without the GIL. When it lacks an asset, loads that and runs it again. A panic
/// becomes a `StarfoldError`.
pub fn run_detached<T: Send>(
    py: Python,
    action: impl Fn() -> Result<T, Failure> + Sync,
) -> PyResult<T> {
    loop {
        let error = match py.detach(|| catch_unwind(AssertUnwindSafe(&action))) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(Failure::Python(error))) => return Err(error),
            Ok(Err(Failure::Engine(error))) => error,
            Err(payload) => {
                let message = payload.downcast_ref::<String>().map(String::as_str);
                let message =
                    message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
                return Err(StarfoldError::new_err((
                    "engine-crashed",
                    format!("The engine crashed: {message}"),
                )));
            }
        };
        let Some(name) = assets::get_missing_name(&error) else {
            let code = serde_json::to_value(error.code).expect("a code is a string");
            return Err(StarfoldError::new_err((code.as_str().map(String::from), error.message)));
        };
        let bytes = py.import("starfold._assets")?.call_method1("load_asset", (name,))?;
        assets::register(name, bytes.extract()?);
    }
}

/// Creates an engine with the one dataset that `host`, a `starfold._host.Host`, describes.
pub fn create_engine(host: &Py<PyAny>) -> Result<Engine, Failure> {
    let (threads, memory_limit, read_options): (usize, usize, String) =
        Python::attach(|py| host.bind(py).call_method0("start")?.extract())?;
    // A forked child has rayon's global pool without its threads, so tasks would never run.
    static POOL_PROCESS: OnceLock<u32> = OnceLock::new();
    let has_pool = threads > 1 && *POOL_PROCESS.get_or_init(std::process::id) == std::process::id();
    let engine = Engine::new(if has_pool { rayon::current_num_threads() } else { 1 }, memory_limit);
    engine.open(DATASET, parse_read_options(&read_options)?);
    Ok(engine)
}

/// serde cannot refuse unknown keys beside flattened fields, but they do not survive a round trip.
fn parse_read_options(json: &str) -> Result<ReadOptions, Failure> {
    let options: ReadOptions = serde_json::from_str(json)?;
    match find_lost_key(&serde_json::from_str(json)?, &serde_json::to_value(&options)?) {
        Some(key) => {
            Err(Code::InvalidArgument.with_message(format!("There is no option {key}.")).into())
        }
        None => Ok(options),
    }
}

/// The path of a non-null key of `original` that `parsed` lacks.
fn find_lost_key(original: &Value, parsed: &Value) -> Option<String> {
    let mut entries = original.as_object()?.iter().filter(|(_, value)| !value.is_null());
    entries.find_map(|(key, value)| match parsed.get(key) {
        None => Some(key.clone()),
        Some(parsed) => find_lost_key(value, parsed).map(|path| format!("{key}.{path}")),
    })
}

pub fn run_job<T>(engine: &Engine, mut job: Job<T>, host: &Py<PyAny>) -> Result<T, Failure> {
    let mut last_poll = Instant::now();
    loop {
        let record_count = match job.step()? {
            JobStep::Done { answers } => return Ok(answers),
            JobStep::Busy { records, .. } => records,
            JobStep::Read { restart_at, restart_offset, records, .. } => {
                push_input(engine, host, restart_at, restart_offset.unwrap_or(0))?;
                records
            }
        };
        if last_poll.elapsed() >= POLL_INTERVAL {
            last_poll = Instant::now();
            Python::attach(|py| {
                py.check_signals()?;
                host.call_method1(py, "report_progress", (record_count,))
            })?;
        }
    }
}

fn push_input(
    engine: &Engine,
    host: &Py<PyAny>,
    restart_at: Option<usize>,
    offset: u64,
) -> Result<(), Failure> {
    Python::attach(|py| {
        let input = host.bind(py).call_method1("read", (restart_at, offset))?;
        match input.cast::<PyBytes>() {
            Ok(bytes) => engine.push_bytes(DATASET, |buffer| buffer.extend(bytes.as_bytes()))?,
            Err(_) => {
                engine.push_event(DATASET, serde_json::from_str(&input.extract::<String>()?)?)?
            }
        }
        Ok(())
    })
}

/// Carries a Python exception across engine code, which knows only its own errors.
#[derive(Clone, Default)]
pub struct ExceptionSlot(Rc<RefCell<Option<PyErr>>>);

impl ExceptionSlot {
    pub fn store(&self, exception: PyErr) -> Error {
        self.0.replace(Some(exception));
        Code::Closed.with_message("A callback raised an exception")
    }

    /// The stored exception, if there is one, and else `result`.
    pub fn restore<T>(&self, result: Result<T, Failure>) -> Result<T, Failure> {
        self.0.take().map_or(result, |exception| Err(exception.into()))
    }
}

pub fn detect_encoding(sample: &[u8]) -> Option<String> {
    Python::attach(|py| {
        let host = py.import("starfold._host").ok()?;
        host.call_method1("detect_encoding", (sample,)).ok()?.extract().ok()
    })
}
