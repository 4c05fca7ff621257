//! Values as compact JSON text.

use std::fmt::{self, Write};

use super::number::MAX_SAFE_INTEGER;
use super::{Value, syntax};
use crate::common::simd;

/// The consumer of the JSON text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JsonTarget {
    File,
    /// `JSON.parse`, which would round big integers. They are written as strings that start with
    /// the escape `\udfff`: a lone surrogate, which no Rust string can contain.
    JavaScript,
}

impl Value<'_> {
    /// Appends the value as JSON on one line.
    pub fn write_json(&self, target: JsonTarget, output: &mut String) {
        match self {
            Self::Null => output.push_str("null"),
            Self::Bool(flag) => output.push_str(if *flag { "true" } else { "false" }),
            Self::Number(number) => write_number(*number, output),
            Self::BigInt(digits) if target == JsonTarget::JavaScript => {
                output.extend(["\"\\udfff", digits, "\""]);
            }
            Self::BigInt(digits) => output.push_str(digits),
            Self::Text(text) => write_string(text, output),
            Self::List(json) | Self::Object(json) => write_nested(json, target, output),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut json = String::new();
        self.write_json(JsonTarget::File, &mut json);
        f.write_str(&json)
    }
}

/// Appends `entries` as a JSON object.
pub fn write_object<'a>(
    entries: impl IntoIterator<Item = (impl AsRef<str>, Value<'a>)>,
    target: JsonTarget,
    output: &mut String,
) {
    output.push('{');
    for (index, (key, value)) in entries.into_iter().enumerate() {
        if index > 0 {
            output.push(',');
        }
        write_string(key.as_ref(), output);
        output.push(':');
        value.write_json(target, output);
    }
    output.push('}');
}

/// Appends `text` as a JSON string.
pub fn write_string(mut text: &str, output: &mut String) {
    output.push('"');
    loop {
        let plain = syntax::find_special_byte(text.as_bytes(), 0);
        simd::append_str(output, &text[..plain]);
        match text.as_bytes().get(plain) {
            None => return output.push('"'),
            Some(b'\n') => output.push_str("\\n"),
            Some(&byte @ (b'"' | b'\\')) => output.extend(['\\', byte.into()]),
            Some(control) => {
                write!(output, "\\u{control:04x}").expect("writing to a String cannot fail")
            }
        }
        text = &text[plain + 1..];
    }
}

fn write_number(number: f64, output: &mut String) {
    let written = if !number.is_finite() {
        output.write_str("null")
    } else if number.abs() > MAX_SAFE_INTEGER {
        // Plain digits would read back as a big integer.
        write!(output, "{number:e}")
    } else if number.fract() == 0.0 {
        output.write_str(itoa::Buffer::new().format(number as i64))
    } else {
        output.write_str(zmij::Buffer::new().format_finite(number))
    };
    written.expect("writing to a String cannot fail");
}

/// Iterates over tokens, so that the running time does not depend on the nesting depth.
fn write_nested(json: &str, target: JsonTarget, output: &mut String) {
    let mut offset = 0;
    while let Some(&byte) = json.as_bytes().get(offset) {
        let mut end = offset + 1;
        if matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':') {
            output.push(byte.into());
        } else {
            end = syntax::find_value_end(json.as_bytes(), offset)
                .expect("nested values are validated");
            Value::from_json(&json[offset..end]).write_json(target, output);
        }
        offset = syntax::skip_whitespace(json.as_bytes(), end);
    }
}
