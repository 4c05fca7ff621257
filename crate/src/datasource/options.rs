//! The caller's overrides for reading files.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::common::sort::sort_and_truncate;
use crate::format::Dialect;
use crate::review::RoleOptions;

/// How to read a dataset. Whatever is omitted is inferred.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ReadOptions {
    #[serde(flatten)]
    pub dialect: Dialect,
    #[serde(flatten)]
    pub roles: RoleOptions,
    /// A label from the WHATWG Encoding Standard, such as `"windows-1252"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// Options for single files, by name. Each takes precedence over the same option for all files.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "typescript",
        ts(
            optional,
            type = r#"{ [name: string]: Omit<ReadOptions, "files" | "blocksize" | "cache"> }"#
        )
    )]
    pub files: Option<HashMap<String, ReadOptions>>,
    /// The approximate size of a partition, in bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocksize: Option<usize>,
    /// `false` caches nothing for later queries, which makes a single one faster and smaller.
    /// Input that cannot be read again is cached regardless.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cache: Option<bool>,
}

impl ReadOptions {
    /// The keys of `files` that match none of the file `names`, sorted.
    pub fn find_unused_file_keys<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<&str> {
        let used: HashSet<_> = names.flat_map(to_file_keys).collect();
        let keys = self.files.iter().flatten().map(|(key, _)| key.as_str());
        sort_and_truncate(keys.filter(|key| !used.contains(key)).collect(), usize::MAX, Ord::cmp)
    }

    /// The options for the file `name`.
    pub(super) fn for_file(&self, name: &str) -> Self {
        let overrides = to_file_keys(name).iter().find_map(|key| self.files.as_ref()?.get(*key));
        let Self { dialect, roles, encoding, .. } = overrides.cloned().unwrap_or_default();
        let defaults = self.dialect.clone();
        Self {
            dialect: Dialect {
                format: dialect.format.or(defaults.format),
                delimiter: dialect.delimiter.or(defaults.delimiter),
                header: dialect.header.or(defaults.header),
                quoted: dialect.quoted.or(defaults.quoted),
                backslashes: dialect.backslashes.or(defaults.backslashes),
                skip_lines: dialect.skip_lines.or(defaults.skip_lines),
                records_at: dialect.records_at.or(defaults.records_at),
            },
            roles: roles.or(&self.roles),
            encoding: encoding.or_else(|| self.encoding.clone()),
            files: None,
            ..*self
        }
    }
}

/// The keys of `files` that match the file `name`: that name, and its last path segment.
fn to_file_keys(name: &str) -> [&str; 2] {
    [name, name.rsplit(['/', '\\']).next().unwrap_or(name)]
}
