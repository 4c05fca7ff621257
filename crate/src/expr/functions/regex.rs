//! Regular expressions. They run in a separate module, `modules/regex`, which documents the
//! messages. The host loads it for the first plan that needs it.

use std::sync::OnceLock;

use super::text::text_value;
use super::{Definition, Function, Options};
use crate::common::error::{Code, Result};
use crate::table::{Column, make_excerpt};
use crate::value::Value;

/// Returns the module's response to a request, on any thread. Fails until the module is loaded.
pub type RegexMatcher = fn(&[u8]) -> Result<Vec<u8>>;

static MATCHER: OnceLock<RegexMatcher> = OnceLock::new();

/// Only the first call has an effect.
pub fn set_regex_matcher(matcher: RegexMatcher) {
    MATCHER.get_or_init(|| matcher);
}

pub(super) const FUNCTIONS: &[Definition] = &[
    Definition::with_options("matches", 1..=1, |name, options| {
        create_function(name, options, |matches| Value::Bool(!matches.is_empty()))
    })
    .cached(),
    Definition::with_options("extract", 1..=1, |name, options| {
        create_function(name, options, get_first_text)
    }),
    Definition::with_options("replaceMatches", 1..=1, |name, options| {
        create_function(name, options, get_first_text)
    }),
    Definition::with_options("splitMatches", 1..=1, |name, options| {
        create_function(name, options, |parts| Value::list(parts.iter().copied().map(Value::from)))
    }),
];

/// `to_value` converts the texts that the module returns for one input.
fn create_function(
    name: &str,
    options: Options,
    to_value: fn(&[&str]) -> Value<'static>,
) -> Result<Function> {
    let (pattern, mut header) = (options.text(0), Vec::new());
    [name, &pattern, &options.text(1)].iter().for_each(|text| push_text(&mut header, text));
    let invalid_pattern = |cause: &str| {
        let excerpt = make_excerpt(pattern.as_bytes());
        Code::InvalidArgument
            .with_message(format!("The pattern /{excerpt}/ cannot be used: {cause}"))
    };
    let matcher =
        MATCHER.get().ok_or_else(|| invalid_pattern("the host has no regular expressions"))?;
    match Response(&matcher(&header)?).read_text() {
        "" => {}
        cause => return Err(invalid_pattern(cause)),
    }
    let is_predicate = name == "matches";
    Ok(Function::new(name, move |evaluator, arguments| {
        let texts = evaluator.texts(&arguments[0]);
        let mut request = header.clone();
        request
            .reserve_exact(texts.iter().flatten().map(|text| size_of::<u32>() + text.len()).sum());
        texts.iter().flatten().for_each(|text| push_text(&mut request, text));
        let bytes = matcher(&request).expect("the module was loaded to compile the pattern");
        let mut response = Response(&bytes);
        // Skips the error message, which is empty.
        response.read_text();
        let read_value = |text: &Option<_>| {
            text.as_ref().map_or(Value::Null, |_| to_value(&response.read_texts()))
        };
        let column: Column = texts.iter().map(read_value).collect();
        if is_predicate { Column::Booleans(column.to_booleans().into_owned()) } else { column }
    }))
}

fn get_first_text(texts: &[&str]) -> Value<'static> {
    texts.first().map_or(Value::Null, |&text| text_value(text.into()))
}

fn push_text(request: &mut Vec<u8>, text: &str) {
    request.extend_from_slice(&(text.len() as u32).to_le_bytes());
    request.extend_from_slice(text.as_bytes());
}

/// The unread part of a response.
struct Response<'a>(&'a [u8]);

impl<'a> Response<'a> {
    fn read_length(&mut self) -> usize {
        let (number, rest) = self.0.split_first_chunk().expect("the response is complete");
        self.0 = rest;
        u32::from_le_bytes(*number) as usize
    }

    fn read_text(&mut self) -> &'a str {
        let length = self.read_length();
        let text = self.0.split_off(..length).expect("the response is complete");
        simdutf8::basic::from_utf8(text).expect("the module writes text")
    }

    fn read_texts(&mut self) -> Vec<&'a str> {
        (0..self.read_length()).map(|_| self.read_text()).collect()
    }
}
