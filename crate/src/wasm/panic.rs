//! Reports to the host why a thread is about to trap.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = starfoldPanic)]
    fn send_to_host(message: &str) -> Result<(), JsValue>;
}

/// Sends `message` to this thread's host, or else to its console.
pub(super) fn report(message: &str) {
    if send_to_host(message).is_err() {
        web_sys::console::error_1(&message.into());
    }
}

pub(super) fn install_panic_hook() {
    std::panic::set_hook(Box::new(|panic| report(&panic.to_string())));
}
