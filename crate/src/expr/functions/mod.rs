//! The functions that expressions can call. To add one, add a line to a family's `FUNCTIONS`.

mod arithmetic;
mod cast;
mod compare;
mod list;
mod logic;
mod regex;
mod registry;
mod search;
mod text;
mod time;
mod words;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

pub(super) use logic::fill_null;
pub use regex::set_regex_matcher;
pub use registry::{Definition, VARIADIC, register_functions};

use super::{Evaluator, Expr, Literal};
use crate::common::error::{Code, Error, Result};
use crate::table::Column;
use crate::value::Value;

type Kernel = dyn for<'a> Fn(&Evaluator<'a>, &[Expr]) -> Column<'a> + Send + Sync;

/// The serialized form of a [`Function`].
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FunctionReference {
    name: String,
    /// Constants that the function compiles once, such as a pattern.
    #[cfg_attr(feature = "typescript", ts(type = "string[]"))]
    options: Vec<Literal>,
}

/// The options of a call. An omitted one is null.
#[derive(Clone, Copy)]
pub struct Options<'a>(&'a [Literal]);

impl<'a> Options<'a> {
    pub fn get(self, index: usize) -> Value<'a> {
        self.0.get(index).map_or(Value::Null, Literal::value)
    }

    pub fn text(self, index: usize) -> String {
        self.get(index).to_text().unwrap_or_default().into()
    }
}

/// A compiled function, which evaluates its arguments and returns a column.
#[derive(Clone, Deserialize)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(as = "FunctionReference", rename = "Callee")
)]
#[serde(try_from = "FunctionReference")]
pub struct Function {
    pub(super) name: Arc<str>,
    pub(super) options: Arc<[Literal]>,
    pub(super) is_cached: bool,
    returns_time: bool,
    arity: RangeInclusive<usize>,
    kernel: Arc<Kernel>,
}

impl Function {
    /// `name` is the key of cached results, so it must be unique to `kernel`.
    pub fn new(
        name: impl Into<Arc<str>>,
        kernel: impl for<'a> Fn(&Evaluator<'a>, &[Expr]) -> Column<'a> + Send + Sync + 'static,
    ) -> Self {
        Self::from_kernel(name.into(), Arc::new(kernel))
    }

    fn from_kernel(name: Arc<str>, kernel: Arc<Kernel>) -> Self {
        let (options, arity) = ([].into(), 0..=VARIADIC);
        Self { name, options, is_cached: false, returns_time: false, arity, kernel }
    }

    /// Caches the results with each partition. For results that are slow to compute and small.
    pub fn cached(self) -> Self {
        Self { is_cached: true, ..self }
    }

    /// Declares whether the numbers returned are milliseconds since 1970.
    pub fn with_time_result(self, returns_time: bool) -> Self {
        Self { returns_time, ..self }
    }

    pub fn returns_time(&self) -> bool {
        self.returns_time
    }

    /// Kernels index their arguments, so a call must pass this check before it is evaluated.
    pub fn check_arity(&self, argument_count: usize) -> Result<()> {
        if self.arity.contains(&argument_count) {
            return Ok(());
        }
        let (name, min) = (&self.name, *self.arity.start());
        let bound = if *self.arity.end() == min { "" } else { "at least " };
        let plural = if min == 1 { "" } else { "s" };
        let message = format!("{name} takes {bound}{min} argument{plural}, not {argument_count}");
        Err(Code::InvalidArgument.with_message(message))
    }

    pub(super) fn apply<'a>(&self, evaluator: &Evaluator<'a>, arguments: &[Expr]) -> Column<'a> {
        (self.kernel)(evaluator, arguments)
    }
}

impl TryFrom<FunctionReference> for Function {
    type Error = Error;

    fn try_from(reference: FunctionReference) -> Result<Self> {
        registry::create_function(&reference.name, reference.options)
    }
}

impl Serialize for Function {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        FunctionReference { name: self.name.to_string(), options: self.options.to_vec() }
            .serialize(serializer)
    }
}

impl Hash for Function {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.options).hash(state);
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.name, self.options)
    }
}

impl Expr {
    /// Calls the registered function `name`, which takes no options, on this and `others`.
    pub fn call(self, name: &str, others: impl IntoIterator<Item = Self>) -> Self {
        Self::call_with(name, &[], [self].into_iter().chain(others)).expect("the function exists")
    }

    /// Calls the registered function `name`. Fails if it rejects `options`.
    pub fn call_with(
        name: &str,
        options: &[Value],
        arguments: impl IntoIterator<Item = Self>,
    ) -> Result<Self> {
        let function = registry::create_function(name, options.iter().map(Literal::new).collect())?;
        Ok(Self::Call(function, arguments.into_iter().collect()))
    }
}
