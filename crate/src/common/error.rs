//! Failures that stop a job.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The result of an operation that can stop a job.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure with a stable code and a message for the user.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

/// The package's error codes that the engine raises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    EmptyFile,
    BinaryFile,
    UnreadableFile,
    UnknownField,
    WrongType,
    InvalidArgument,
    LimitExceeded,
    Closed,
    LoadFailed,
    /// Handled by the host and never shown: see [`super::assets`].
    MissingAsset,
}

impl Code {
    /// An error with this code.
    pub fn with_message(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
