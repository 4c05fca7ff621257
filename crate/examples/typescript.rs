//! Prints the TypeScript declarations of all that crosses the WASM boundary.

use std::collections::BTreeMap;

use starfold::common::error::Code;
use starfold::common::problem::Problem;
use starfold::datasource::{InputEvent, ReadOptions};
use starfold::engine::JobStep;
use starfold::query::{Answer, Request};
use ts_rs::{Config, TS, TypeVisitor};

struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only named types have a path; the rest are written where they are used.
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
        if self.by_name.insert(T::ident(&self.config), text).is_none() {
            T::visit_dependencies(self);
        }
    }
}

fn main() {
    let config = Config::new().with_large_int("number");
    let mut declarations = Declarations { config, by_name: BTreeMap::new() };
    declarations.visit::<Request>();
    declarations.visit::<JobStep<Vec<Answer>>>();
    declarations.visit::<ReadOptions>();
    declarations.visit::<InputEvent>();
    declarations.visit::<Problem>();
    declarations.visit::<Code>();
    for text in declarations.by_name.values() {
        println!("{text}\n");
    }
}
