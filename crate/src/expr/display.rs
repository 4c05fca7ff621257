//! Expressions as text, in the syntax of the JavaScript API.

use std::fmt::{self, Display, Formatter};

use super::Expr;

impl Expr {
    /// The subject of a sentence about the expression. Messages also reach users of the app and the
    /// command, who have written no code, so a field is not shown as `col(...)`.
    pub fn describe(&self) -> String {
        match self {
            Self::Record => "The record".into(),
            Self::Get(parent, path) if matches!(**parent, Self::Record) => {
                format!("The field {path:?}")
            }
            _ => format!("The expression {self:#}"),
        }
    }
}

/// The alternate form shows a field as its quoted name.
impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_alternate = f.alternate();
        let format =
            |expr: &Self| if is_alternate { format!("{expr:#}") } else { expr.to_string() };
        let format_fields = |fields: &[(String, Self)]| {
            join(&mut fields.iter().map(|(name, expr)| format!("{name:?}: {}", format(expr))))
        };
        match self {
            Self::Record => f.write_str("it"),
            Self::Literal(literal) => f.write_str(&literal.0),
            Self::Get(parent, path) => match **parent {
                Self::Record if is_alternate => write!(f, "{path:?}"),
                Self::Record => write!(f, "col({path:?})"),
                _ => write!(f, "{}.get({path:?})", format(parent)),
            },
            Self::Role(role) => write!(f, "role({role:?})"),
            Self::Call(function, arguments) => {
                if let Some(receiver) = arguments.first() {
                    write!(f, "{}.", format(receiver))?;
                }
                let options = function.options.iter().map(|option| option.0.to_string());
                let mut parameters = arguments.iter().skip(1).map(format).chain(options);
                write!(f, "{}({})", function.name, join(&mut parameters))
            }
            Self::Object(fields) => write!(f, "{{{}}}", format_fields(fields)),
            Self::Derive(input, fields) => {
                write!(f, "{}.derive({{{}}})", format(input), format_fields(fields))
            }
            Self::Drop(input, names) => write!(f, "{}.drop({names:?})", format(input)),
            Self::Rename(input, names) => {
                let mut pairs = names.iter().map(|(old, new)| format!("{old:?}: {new:?}"));
                write!(f, "{}.rename({{{}}})", format(input), join(&mut pairs))
            }
            Self::Pair(elements) => write!(f, "[{}]", join(&mut elements.iter().map(format))),
        }
    }
}

fn join(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}
