//! The value model: JSON, plus integers that a float cannot represent.

pub mod date;
mod equality;
mod missing;
mod number;
pub mod numeral;
mod order;
pub mod syntax;
pub mod time;
mod write;

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use equality::ValueIndex;
pub use missing::{is_blank, is_missing};
pub use number::{MAX_SAFE_INTEGER, format_exact_integer, parse_small_integer};
pub use order::{from_sort_key, to_sort_key};
pub use write::{JsonTarget, write_object, write_string};

/// One value. Lists and objects stay JSON text until they are indexed, so a nested
/// field costs nothing unless a plan uses it.
#[derive(Clone, Debug, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    Bool(bool),
    /// Never NaN: [`Value::number`] turns that into `Null`.
    Number(f64),
    /// The digits of an integer beyond 2^53.
    BigInt(Cow<'a, str>),
    Text(Cow<'a, str>),
    /// Valid JSON, brackets included.
    List(Cow<'a, str>),
    /// Valid JSON, braces included.
    Object(Cow<'a, str>),
}

impl<'a> Value<'a> {
    /// Parses `json`, which must be one valid JSON value.
    pub fn from_json(json: &'a str) -> Self {
        match json.as_bytes()[0] {
            b'"' => Self::Text(syntax::unescape(&json[1..json.len() - 1])),
            b'[' => Self::List(json.into()),
            b'{' => Self::Object(json.into()),
            b't' => Self::Bool(true),
            b'f' => Self::Bool(false),
            _ => Self::parse_number(json).unwrap_or_default(),
        }
    }

    /// A number, or null for NaN.
    #[inline(always)]
    pub fn number(number: f64) -> Self {
        if number.is_nan() { Self::Null } else { Self::Number(number) }
    }

    /// A list of `items`.
    pub fn list<'b>(items: impl IntoIterator<Item = Value<'b>>) -> Self {
        let mut json = String::from("[");
        for item in items {
            json.extend((json.len() > 1).then_some(','));
            item.write_json(JsonTarget::File, &mut json);
        }
        Self::List((json + "]").into())
    }

    /// An object of `entries`.
    pub fn object<'b>(entries: impl IntoIterator<Item = (impl AsRef<str>, Value<'b>)>) -> Self {
        let mut json = String::new();
        write_object(entries, JsonTarget::File, &mut json);
        Self::Object(json.into())
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Coerces to a number: numeric text is parsed, and booleans are 0 and 1.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Bool(flag) => Some(f64::from(*flag)),
            Self::BigInt(text) | Self::Text(text) => number::parse_loosely(text),
            _ => None,
        }
    }

    /// The text, if the value is text.
    #[inline(always)]
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Coerces to text: numbers and booleans are formatted.
    pub fn to_text(&self) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) | Self::BigInt(text) => Some(text.clone()),
            Self::Number(_) | Self::Bool(_) => Some(self.to_string().into()),
            _ => None,
        }
    }

    /// Like [`Value::to_text`], without a copy.
    #[inline(always)]
    pub fn into_text(self) -> Option<Cow<'a, str>> {
        if let Self::Text(text) = self { Some(text) } else { self.to_text() }
    }

    /// The elements of a list; none for anything else.
    pub fn items(&self) -> impl Iterator<Item = Value<'_>> {
        let json = if let Self::List(json) = self { json } else { "[]" };
        syntax::children(json).map(Value::from_json)
    }

    /// The keys and values of an object; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (Cow<'_, str>, Value<'_>)> {
        let json = if let Self::Object(json) = self { json } else { "{}" };
        syntax::entries(json).map(|(key, value)| (key, Value::from_json(value)))
    }

    /// An object's value for `key`, or a list's element at that index (from the end if negative).
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        match self {
            Self::List(Cow::Borrowed(json)) | Self::Object(Cow::Borrowed(json)) => {
                syntax::child(json, key).map(Value::from_json)
            }
            Self::List(json) | Self::Object(json) => {
                syntax::child(json, key).map(|child| Value::from_json(child).into_owned())
            }
            _ => None,
        }
    }

    /// Copies any borrowed text, so that the value can outlive its partition.
    pub fn into_owned(self) -> Value<'static> {
        self.map_text(|text| text.into_owned().into())
    }

    /// The same value without a copy of its text.
    #[inline(always)]
    pub fn borrowed(&self) -> Value<'_> {
        match self {
            Self::BigInt(text) => Value::BigInt(Cow::Borrowed(text)),
            Self::Text(text) => Value::Text(Cow::Borrowed(text)),
            Self::List(text) => Value::List(Cow::Borrowed(text)),
            Self::Object(text) => Value::Object(Cow::Borrowed(text)),
            scalar => scalar.clone(),
        }
    }

    /// The bytes of the value and of its text.
    pub fn total_size(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::BigInt(text) | Self::Text(text) | Self::List(text) | Self::Object(text) => {
                    text.len()
                }
                _ => 0,
            }
    }

    fn map_text<'b>(self, map: impl FnOnce(Cow<'a, str>) -> Cow<'b, str>) -> Value<'b> {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Number(number) => Value::Number(number),
            Self::BigInt(text) => Value::BigInt(map(text)),
            Self::Text(text) => Value::Text(map(text)),
            Self::List(text) => Value::List(map(text)),
            Self::Object(text) => Value::Object(map(text)),
        }
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

/// The lossless representation, for the partials of folds.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Value")]
enum TaggedValue<'a> {
    Null,
    Bool(bool),
    Number(f64),
    BigInt(Cow<'a, str>),
    Text(Cow<'a, str>),
    List(Cow<'a, str>),
    Object(Cow<'a, str>),
}

impl<'de> Deserialize<'de> for Value<'_> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TaggedValue::deserialize(deserializer)
    }
}

/// Lossless in binary formats. In JSON, for labels, big integers and nested values become text.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            _ if !serializer.is_human_readable() => TaggedValue::serialize(self, serializer),
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => serializer.serialize_bool(*flag),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::BigInt(text) | Self::Text(text) | Self::List(text) | Self::Object(text) => {
                serializer.serialize_str(text)
            }
        }
    }
}

#[cfg(feature = "typescript")]
impl ts_rs::TS for Value<'_> {
    type WithoutGenerics = Value<'static>;
    type OptionInnerType = Self;

    fn name(_: &ts_rs::Config) -> String {
        "number | string | boolean | null".into()
    }

    fn inline(config: &ts_rs::Config) -> String {
        Self::name(config)
    }
}
