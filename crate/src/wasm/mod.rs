//! The JavaScript binding. No other module depends on JavaScript.

mod heap;
mod panic;
mod unicode;

use js_sys::Uint8Array;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
// Linking it is what exports `initThreadPool`.
use wasm_bindgen_rayon as _;

use crate::common::assets;
use crate::common::error::{Code, Error};
use crate::datasource::ReadOptions;
use crate::engine;
use crate::query::Answer;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = starfoldRegex)]
    fn run_regex_module(module: &[u8], request: &[u8]) -> Vec<u8>;

    #[wasm_bindgen(js_name = starfoldDetectEncoding)]
    fn detect_encoding(sample: &[u8]) -> Option<String>;

    #[wasm_bindgen(js_name = starfoldWarmUp)]
    fn warm_up();
}

#[wasm_bindgen]
pub struct Engine(engine::Engine);

#[wasm_bindgen]
impl Engine {
    /// `threads` is the size of the running pool, or 1 if there is none.
    #[wasm_bindgen(constructor)]
    pub fn new(threads: usize, budget: f64) -> Self {
        panic::install_panic_hook();
        crate::text::set_unicode_host(unicode::HOST);
        crate::datasource::set_encoding_detector(detect_encoding);
        crate::expr::functions::set_regex_matcher(|request| {
            Ok(run_regex_module(assets::get("regex.wasm")?, request))
        });
        // The rest of the heap is for what the budget does not count, and for gaps.
        let engine = engine::Engine::new(threads, (budget as usize).min(heap::size() / 4 * 3));
        engine.thread_pool().spawn_background(Box::new(warm_up));
        Self(engine)
    }

    pub fn open(&self, dataset: u32, options: JsValue) -> Result<(), Error> {
        self.0.open(
            dataset,
            serde_wasm_bindgen::from_value::<ReadOptions>(options).map_err(to_invalid_argument)?,
        );
        Ok(())
    }

    pub fn close(&self, dataset: u32) {
        self.0.close(dataset);
    }

    #[wasm_bindgen(js_name = pushEvent)]
    pub fn push_event(&self, dataset: u32, event: JsValue) -> Result<(), Error> {
        self.0.push_event(dataset, from_js(event)?)
    }

    /// At least `remaining_bytes` more bytes will follow these.
    #[wasm_bindgen(js_name = pushBytes)]
    pub fn push_bytes(
        &self,
        dataset: u32,
        bytes: &Uint8Array,
        remaining_bytes: f64,
    ) -> Result<(), Error> {
        heap::prepare(
            self.0.thread_pool(),
            self.0.available_cache_bytes(dataset)?.min(remaining_bytes as usize),
        );
        self.0.push_bytes(dataset, |buffer| {
            let length = bytes.length() as usize;
            buffer.reserve(length);
            bytes.copy_to_uninit(&mut buffer.spare_capacity_mut()[..length]);
            // SAFETY: the buffer was empty, and the copy has filled its first `length` bytes.
            unsafe { buffer.set_len(length) };
        })
    }

    #[wasm_bindgen(js_name = registerAsset)]
    pub fn register_asset(&self, name: &str, bytes: Vec<u8>) {
        assets::register(name, bytes);
    }

    pub fn start(&self, request: JsValue) -> Result<Job, Error> {
        Ok(Job(self.0.start(from_js(request)?)))
    }

    /// The bytes allocated now, and the most that ever were.
    pub fn memory(&self) -> JsValue {
        to_js(&heap::usage())
    }
}

#[wasm_bindgen]
pub struct Job(engine::Job<Vec<Answer>>);

#[wasm_bindgen]
impl Job {
    pub fn step(&mut self) -> Result<JsValue, Error> {
        Ok(to_js(&self.0.step()?))
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::new()
        .serialize_maps_as_objects(true)
        .serialize_missing_as_null(true);
    value.serialize(&serializer).expect("answers are plain data")
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Error> {
    serde_wasm_bindgen::from_value(value).map_err(to_invalid_argument)
}

fn to_invalid_argument(error: serde_wasm_bindgen::Error) -> Error {
    Code::InvalidArgument.with_message(js_sys::Error::from(JsValue::from(error)).message())
}
