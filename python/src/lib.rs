//! The `starfold._engine` extension module. `starfold/_engine.pyi` documents its functions.

mod host;

use std::rc::Rc;

use pyo3::prelude::*;
use starfold::analysis::Recipe;
use starfold::common::error::Result as EngineResult;
use starfold::datasource::Dataset;
use starfold::distributed::{self, DATASET};
use starfold::execution::codec::encode;
use starfold::execution::{Context, Executor};
use starfold::query::{Request, execute_request};

use crate::host::{ExceptionSlot, Failure, create_engine, run_detached, run_job};

/// Each split with the ordinal of its file.
type Splits = Vec<(usize, Vec<u8>)>;

#[pyfunction]
fn run_request(py: Python, host: Py<PyAny>, request: &str) -> PyResult<String> {
    run_detached(py, || {
        let engine = create_engine(&host)?;
        let job = engine.start(serde_json::from_str(request)?);
        Ok(serde_json::to_string(&run_job(&engine, job, &host)?)?)
    })
}

#[pyfunction]
fn validate_recipe(py: Python, recipe: &str) -> PyResult<()> {
    run_detached(py, || Ok(serde_json::from_str::<Recipe>(recipe).map(drop)?))
}

#[pyfunction]
fn validate_request(py: Python, host: Py<PyAny>, request: &str) -> PyResult<()> {
    run_detached(py, || {
        create_engine(&host)?;
        Ok(serde_json::from_str::<Request>(request).map(drop)?)
    })
}

#[pyfunction]
fn run_request_on_cluster(
    py: Python,
    host: Py<PyAny>,
    request: &str,
    file_indexes: Vec<Vec<u8>>,
    is_seekable: Vec<bool>,
    split_count: usize,
    run_pass: Py<PyAny>,
) -> PyResult<(String, Splits)> {
    run_detached(py, || {
        let is_seekable = is_seekable.clone();
        let list_splits = Rc::new(move |dataset: &Dataset| -> EngineResult<Splits> {
            let splits = dataset.list_splits(split_count, &|ordinal| is_seekable[ordinal]);
            splits.iter().map(|split| Ok((split.ordinal, encode(split)?.into_vec()))).collect()
        });
        let (mut engine, exception) = (create_engine(&host)?, ExceptionSlot::default());
        engine.executor = Executor::Cluster({
            let (list_splits, exception) = (list_splits.clone(), exception.clone());
            let run_pass = Python::attach(|py| run_pass.clone_ref(py));
            Rc::new(move |pass: &[u8], dataset: &Dataset| {
                let arguments = (pass, list_splits(dataset)?);
                Python::attach(|py| run_pass.bind(py).call1(arguments)?.extract::<Vec<u8>>())
                    .map_err(|error| exception.store(error))
            })
        });
        let (request, file_indexes) = (serde_json::from_str(request)?, file_indexes.clone());
        let job = engine.start_with(|context| async move {
            distributed::restore_files(&context, &file_indexes).await?;
            let answers = execute_request(context.clone(), request).await?;
            Ok((answers, context.datasets.with_dataset(DATASET, |dataset| list_splits(dataset))??))
        });
        let (answers, splits) = exception.restore(run_job(&engine, job, &host))?;
        Ok((serde_json::to_string(&answers)?, splits))
    })
}

#[pyfunction]
fn index_file(py: Python, host: Py<PyAny>) -> PyResult<Vec<u8>> {
    run_detached(py, || Ok(run_task(&host, distributed::index_file)?.into_vec()))
}

#[pyfunction]
fn map_split(py: Python, host: Py<PyAny>, pass: &[u8], split: &[u8]) -> PyResult<Vec<u8>> {
    let map = |context| distributed::map_split(context, pass.to_vec(), split.to_vec());
    run_detached(py, || Ok(run_task(&host, map)?.into_vec()))
}

#[pyfunction]
fn merge_outputs(py: Python, pass: &[u8], outputs: Vec<Vec<u8>>) -> PyResult<Vec<u8>> {
    run_detached(py, || Ok(distributed::merge_outputs(pass, &outputs)?.into_vec()))
}

#[pyfunction]
fn read_split(py: Python, host: Py<PyAny>, split: &[u8]) -> PyResult<String> {
    run_detached(py, || run_task(&host, |context| distributed::read_split(context, split.to_vec())))
}

fn run_task<T, F: Future<Output = EngineResult<T>> + 'static>(
    host: &Py<PyAny>,
    task: impl FnOnce(Rc<Context>) -> F,
) -> Result<T, Failure> {
    let engine = create_engine(host)?;
    run_job(&engine, engine.start_with(task), host)
}

#[pymodule]
mod _engine {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        index_file, map_split, merge_outputs, read_split, run_request, run_request_on_cluster,
        validate_recipe, validate_request,
    };

    #[pymodule_init]
    fn initialize(_module: &Bound<PyModule>) -> PyResult<()> {
        starfold::datasource::set_encoding_detector(crate::host::detect_encoding);
        starfold::engine::register_analysis_functions();
        Ok(())
    }
}
