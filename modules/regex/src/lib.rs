//! Regular expressions, called by the engine's regex functions through
//! `www/lib/worker/regex.ts`. They would be a fifth of the engine's download, and few plans use
//! them.
//!
//! A request and its response are sequences of strings, each prefixed by its length as a
//! little-endian `u32`. A request holds a function name, a pattern, an argument and the input
//! strings. A response holds an error message, which is empty on success, and then for each input
//! string its result count and its results.

use std::cell::RefCell;

use regex::{Regex, RegexBuilder};

const MAX_PATTERN_BYTES: usize = 64 << 10;
const MAX_COMPILED_BYTES: usize = 10 << 20;
/// Every partition uses the same few patterns.
const CACHE_CAPACITY: usize = 16;

thread_local! {
    static REQUEST: RefCell<Vec<u8>> = RefCell::default();
    static RESPONSE: RefCell<Vec<u8>> = RefCell::default();
    static CACHE: RefCell<Vec<Regex>> = RefCell::default();
}

/// Returns the buffer for a request of `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn allocate_request(length: usize) -> *mut u8 {
    REQUEST.with_borrow_mut(|request| {
        request.resize(length, 0);
        request.as_mut_ptr()
    })
}

/// Executes the request, and returns the length of the response.
#[unsafe(no_mangle)]
pub extern "C" fn execute() -> usize {
    RESPONSE.with_borrow_mut(|response| {
        response.clear();
        if let Err(message) = REQUEST.with_borrow(|request| handle_request(request, response)) {
            push_text(response, &message);
        }
        response.len()
    })
}

/// The address of the latest response.
#[unsafe(no_mangle)]
pub extern "C" fn response_pointer() -> *const u8 {
    RESPONSE.with_borrow(Vec::as_ptr)
}

fn handle_request(mut request: &[u8], response: &mut Vec<u8>) -> Result<(), String> {
    let mut texts = std::iter::from_fn(|| {
        let (length, rest) = request.split_first_chunk()?;
        let text;
        (text, request) = rest.split_at(u32::from_le_bytes(*length) as usize);
        str::from_utf8(text).ok()
    });
    let [function, pattern, argument] = [(); 3].map(|()| texts.next().unwrap_or_default());
    let regex = get_or_compile(pattern)?;
    let group = if function == "extract" { resolve_group(&regex, argument)? } else { 0 };
    push_text(response, "");
    for text in texts {
        match function {
            "matches" => push_texts(response, regex.is_match(text).then_some("").as_slice()),
            "extract" => {
                let found = regex.captures(text).and_then(|groups| groups.get(group));
                push_texts(response, found.map(|found| found.as_str()).as_slice());
            }
            "splitMatches" => push_texts(response, &regex.split(text).collect::<Vec<_>>()),
            _ => push_texts(response, &[&regex.replace_all(text, argument)]),
        }
    }
    Ok(())
}

fn get_or_compile(pattern: &str) -> Result<Regex, String> {
    CACHE.with_borrow_mut(|cache| {
        if let Some(regex) = cache.iter().find(|regex| regex.as_str() == pattern) {
            return Ok(regex.clone());
        }
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(format!("it is over {MAX_PATTERN_BYTES} bytes long"));
        }
        let regex = RegexBuilder::new(pattern)
            .size_limit(MAX_COMPILED_BYTES)
            .build()
            .map_err(describe_error)?;
        cache.insert(0, regex.clone());
        cache.truncate(CACHE_CAPACITY);
        Ok(regex)
    })
}

fn describe_error(error: regex::Error) -> String {
    match error {
        // The lines before the last only quote the pattern.
        regex::Error::Syntax(text) => text.rsplit("error: ").next().unwrap_or_default().into(),
        _ => format!("it compiles to over {MAX_COMPILED_BYTES} bytes"),
    }
}

/// The index of `group`, a name or a number. The default is the first group, else the whole match.
fn resolve_group(regex: &Regex, group: &str) -> Result<usize, String> {
    let count = regex.captures_len();
    let index = match group.parse() {
        _ if group.is_empty() => Some(usize::from(count > 1)),
        Ok(index) => (index < count).then_some(index),
        Err(_) => regex.capture_names().position(|name| name == Some(group)),
    };
    index.ok_or_else(|| format!("it has no group {group}"))
}

fn push_texts(response: &mut Vec<u8>, texts: &[&str]) {
    response.extend((texts.len() as u32).to_le_bytes());
    texts.iter().for_each(|text| push_text(response, text));
}

fn push_text(response: &mut Vec<u8>, text: &str) {
    response.extend((text.len() as u32).to_le_bytes());
    response.extend(text.as_bytes());
}
