//! The syntax tree of an expression, and its traversal.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Role;
use super::functions::Function;
use crate::value::{Value, syntax};

/// A value computed from each record.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Expr {
    /// The record itself.
    Record,
    Literal(#[cfg_attr(feature = "typescript", ts(type = "string"))] Literal),
    /// A field, a list index, or a dot-separated path of those.
    Get(Arc<Expr>, String),
    Role(Role),
    Call(Function, Arc<[Expr]>),
    Object(Arc<[(String, Expr)]>),
    /// An object with some fields added or replaced.
    Derive(Arc<Expr>, Arc<[(String, Expr)]>),
    Drop(Arc<Expr>, Arc<[String]>),
    /// An object with fields renamed. Each pair is an old name and a new one.
    Rename(Arc<Expr>, Arc<[(String, String)]>),
    /// The list `[match, record]` of a join. A field name reads the record, or else the match.
    #[serde(skip)]
    Pair(Arc<[Expr]>),
}

impl Expr {
    /// The field of the record at `path`.
    pub fn field(path: &str) -> Self {
        Self::Record.get(path)
    }

    /// The field of this expression's value at `path`.
    pub fn get(self, path: &str) -> Self {
        Self::Get(self.into(), path.into())
    }

    pub fn literal(value: &Value) -> Self {
        Self::Literal(Literal::new(value))
    }

    /// Whether the expression builds an object, whose fields can be traced to their definitions.
    pub fn is_object_constructor(&self) -> bool {
        matches!(self, Self::Object(_) | Self::Derive(..) | Self::Drop(..) | Self::Rename(..))
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        let (positional, named): (&[Self], &[(String, Self)]) = match self {
            Self::Record | Self::Literal(_) | Self::Role(_) => (&[], &[]),
            Self::Get(input, _) | Self::Drop(input, _) | Self::Rename(input, _) => {
                (std::slice::from_ref(input), &[])
            }
            Self::Call(_, arguments) | Self::Pair(arguments) => (arguments, &[]),
            Self::Object(fields) => (&[], fields),
            Self::Derive(input, fields) => (std::slice::from_ref(input), fields),
        };
        positional.iter().chain(named.iter().map(|(_, field)| field))
    }

    /// This node with each child replaced by the result of `map`.
    pub fn map_children(&self, map: &dyn Fn(&Self) -> Self) -> Self {
        let map_fields = |fields: &[(String, Self)]| {
            fields.iter().map(|(name, field)| (name.clone(), map(field))).collect()
        };
        match self {
            Self::Record | Self::Literal(_) | Self::Role(_) => self.clone(),
            Self::Get(input, path) => Self::Get(map(input).into(), path.clone()),
            Self::Call(function, arguments) => {
                Self::Call(function.clone(), arguments.iter().map(map).collect())
            }
            Self::Object(fields) => Self::Object(map_fields(fields)),
            Self::Derive(input, fields) => Self::Derive(map(input).into(), map_fields(fields)),
            Self::Drop(input, names) => Self::Drop(map(input).into(), names.clone()),
            Self::Rename(input, names) => Self::Rename(map(input).into(), names.clone()),
            Self::Pair(elements) => Self::Pair(elements.iter().map(map).collect()),
        }
    }

    /// Calls `visit` on every node in pre-order, until it fails.
    pub fn try_visit<E>(&self, visit: &mut dyn FnMut(&Self) -> Result<(), E>) -> Result<(), E> {
        visit(self)?;
        self.children().try_for_each(|child| child.try_visit(visit))
    }
}

/// A constant, as validated JSON text.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Literal(pub(super) Arc<str>);

impl Literal {
    pub fn new(value: &Value) -> Self {
        Self(value.to_string().into())
    }

    pub fn value(&self) -> Value<'_> {
        Value::from_json(&self.0)
    }
}

impl TryFrom<String> for Literal {
    type Error = &'static str;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        let is_valid = syntax::find_value_end(json.as_bytes(), 0) == Ok(json.len());
        if is_valid { Ok(Self(json.into())) } else { Err("A constant is not valid JSON") }
    }
}
