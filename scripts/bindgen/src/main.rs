//! The part of `wasm-bindgen-cli` that the build needs. It compiles in a fraction of the time,
//! and the workspace's lock file keeps it at the version of the `wasm-bindgen` crate.

mod waits;

use std::env;
use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [module, directory, name] = arguments.as_slice() else {
        return Err("usage: bindgen MODULE.wasm DIRECTORY NAME".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate_output()?;
    waits::isolate(output.wasm_mut());
    Ok(output.emit(directory)?)
}
