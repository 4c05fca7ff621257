//! Many values in one buffer, which transfers to JavaScript far faster than separate values.

use memchr::memmem;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::common::simd;
use crate::value::{JsonTarget, Value};

/// A JSON list, written for [`JsonTarget::JavaScript`], or a chunk of a file.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Batch {
    #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
    pub bytes: ByteBuf,
    /// If false, `JSON.parse` needs no reviver.
    pub has_big_integers: bool,
}

impl Batch {
    /// The list of what `write` appends for each item.
    pub fn from_items<T>(
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(T, &mut String),
    ) -> Self {
        let mut json = String::from("[");
        for item in items {
            write(item, &mut json);
            json.push(',');
        }
        Self::from_open_list(json)
    }

    pub fn from_values<'a>(values: impl Iterator<Item = Value<'a>>) -> Self {
        Self::from_items(values, |value, json| value.write_json(JsonTarget::JavaScript, json))
    }

    /// Closes `json`, which has an opening bracket and a comma after each element.
    pub fn from_open_list(mut json: String) -> Self {
        json.truncate(json.trim_end_matches([',', '\n']).len());
        json.push(']');
        let has_big_integers = memmem::find(json.as_bytes(), b"\"\\udfff").is_some();
        Self { bytes: json.into_bytes().into(), has_big_integers }
    }

    pub fn from_file_bytes(bytes: Vec<u8>) -> Self {
        Self { bytes: bytes.into(), has_big_integers: false }
    }
}

/// A column of results.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "SeriesData"))]
#[serde(rename_all = "camelCase")]
pub enum Series {
    /// The bytes of a `Float64Array`, with NaN for a missing number.
    Numbers(#[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))] ByteBuf),
    Values(Batch),
    Texts(Texts),
}

/// Strings in Arrow's memory layout.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "TextsData"))]
pub struct Texts {
    #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
    pub utf8: ByteBuf,
    /// The bytes of an `Int32Array` of the start of each string, and the end of the last.
    #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
    pub offsets: ByteBuf,
    /// A bit for each text that is not missing.
    #[cfg_attr(feature = "typescript", ts(type = "Uint8Array"))]
    pub validity: ByteBuf,
    pub missing: usize,
}

impl Series {
    /// Uses the numeric form if all `values` are numbers or null.
    pub fn from_values(values: &[Value]) -> Self {
        if values.iter().all(|value| matches!(value, Value::Number(_) | Value::Null)) {
            // As in JSON, -0 is 0.
            Self::from_numbers(
                values.iter().map(|value| value.as_number().unwrap_or(f64::NAN) + 0.0),
            )
        } else {
            Self::Values(Batch::from_values(values.iter().map(Value::borrowed)))
        }
    }

    /// Any value that is not text becomes null.
    pub fn from_strings(values: &[Value]) -> Self {
        let texts = || values.iter().map(Value::as_str);
        let mut utf8 = String::with_capacity(texts().flatten().map(str::len).sum());
        let (mut offsets, mut validity) = (vec![0; 4], vec![0; values.len().div_ceil(8)]);
        for (index, text) in texts().enumerate() {
            simd::append_str(&mut utf8, text.unwrap_or_default());
            offsets.extend((utf8.len() as u32).to_le_bytes());
            validity[index / 8] |= u8::from(text.is_some()) << (index % 8);
        }
        Self::Texts(Texts {
            utf8: utf8.into_bytes().into(),
            offsets: offsets.into(),
            validity: validity.into(),
            missing: texts().filter(Option::is_none).count(),
        })
    }

    pub fn from_numbers(numbers: impl Iterator<Item = f64>) -> Self {
        let numbers: Vec<_> = numbers.map(f64::to_le_bytes).collect();
        Self::Numbers(numbers.into_flattened().into())
    }
}
