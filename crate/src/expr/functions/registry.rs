//! Finds a function's definition by name.

use std::ops::RangeInclusive;
use std::sync::{PoisonError, RwLock};

use super::{Function, Options, arithmetic, cast, compare, list, logic, regex, text, time, words};
use crate::common::error::{Code, Result};
use crate::expr::{Evaluator, Expr, Literal};
use crate::table::Column;

/// The upper bound of a variadic function's arity.
pub const VARIADIC: usize = usize::MAX;

static BUILT_IN: [&[Definition]; 9] = [
    compare::FUNCTIONS,
    logic::FUNCTIONS,
    list::FUNCTIONS,
    text::FUNCTIONS,
    cast::FUNCTIONS,
    arithmetic::FUNCTIONS,
    time::FUNCTIONS,
    words::FUNCTIONS,
    regex::FUNCTIONS,
];

static EXTENSIONS: RwLock<Vec<&'static Definition>> = RwLock::new(Vec::new());

type StaticKernel = for<'a> fn(&Evaluator<'a>, &[Expr]) -> Column<'a>;
/// Takes the function's name and the options of a call.
type Factory = fn(&str, Options) -> Result<Function>;

enum Implementation {
    Kernel(StaticKernel),
    Factory(Factory),
}

/// A function that a plan can call by name.
pub struct Definition {
    name: &'static str,
    /// The number of argument expressions, not counting options.
    arity: RangeInclusive<usize>,
    implementation: Implementation,
    is_cached: bool,
}

impl Definition {
    /// A function without options.
    pub const fn new(
        name: &'static str,
        arity: RangeInclusive<usize>,
        kernel: StaticKernel,
    ) -> Self {
        Self { name, arity, implementation: Implementation::Kernel(kernel), is_cached: false }
    }

    /// A function that `factory` compiles from its options, once for each call in a plan.
    pub const fn with_options(
        name: &'static str,
        arity: RangeInclusive<usize>,
        factory: Factory,
    ) -> Self {
        Self { name, arity, implementation: Implementation::Factory(factory), is_cached: false }
    }

    /// See [`Function::cached`].
    pub const fn cached(mut self) -> Self {
        self.is_cached = true;
        self
    }
}

/// Adds functions that a later stage of the engine defines. Repeating a call has no effect.
pub fn register_functions(definitions: &'static [Definition]) {
    let mut extensions = EXTENSIONS.write().unwrap_or_else(PoisonError::into_inner);
    for definition in definitions {
        if extensions.iter().all(|known| known.name != definition.name) {
            extensions.push(definition);
        }
    }
}

pub(super) fn create_function(name: &str, options: Vec<Literal>) -> Result<Function> {
    let has_name = |definition: &&Definition| definition.name == name;
    let definition = (BUILT_IN.into_iter().flatten().find(has_name))
        .or_else(|| EXTENSIONS.read().ok()?.iter().copied().find(has_name))
        .ok_or_else(|| {
            Code::InvalidArgument.with_message(format!("There is no function {name}"))
        })?;
    let function = match definition.implementation {
        Implementation::Kernel(kernel) => Function::new(name, kernel),
        Implementation::Factory(factory) => factory(name, Options(&options))?,
    };
    Ok(Function {
        options: options.into(),
        arity: definition.arity.clone(),
        is_cached: function.is_cached || definition.is_cached,
        ..function
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_unique() {
        let mut names: Vec<_> =
            BUILT_IN.into_iter().flatten().map(|definition| definition.name).collect();
        names.sort_unstable();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn arity_is_checked() {
        let check = |name, count| create_function(name, Vec::new()).unwrap().check_arity(count);
        assert_eq!([check("not", 1), check("or", 1500)], [Ok(()), Ok(())]);
        assert_eq!(check("eq", 1).unwrap_err().message, "eq takes 2 arguments, not 1");
        assert_eq!(check("or", 0).unwrap_err().message, "or takes at least 1 argument, not 0");
    }
}
