//! Files that are loaded on demand: the regex module, language data and models.
//!
//! The engine does no I/O, so [`get`] fails for an asset that is not registered. That error ends
//! the job; the host then loads the asset, calls [`register`] and starts the request again.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use super::error::{Code, Error, Result};

/// Precedes the asset's name in the message of a [`Code::MissingAsset`] error.
const MESSAGE_PREFIX: &str = "Missing asset: ";

static ASSETS: RwLock<BTreeMap<String, &'static [u8]>> = RwLock::new(BTreeMap::new());

/// The bytes of the asset `name`, on any thread. Propagate the error, and do not cache it.
pub fn get(name: &str) -> Result<&'static [u8]> {
    let bytes = ASSETS.read().unwrap_or_else(PoisonError::into_inner).get(name).copied();
    bytes.ok_or_else(|| Code::MissingAsset.with_message([MESSAGE_PREFIX, name].concat()))
}

/// Stores the asset `name` until the process ends. Only the first call for a name has an effect.
pub fn register(name: &str, bytes: Vec<u8>) {
    let mut assets = ASSETS.write().unwrap_or_else(PoisonError::into_inner);
    assets.entry(name.into()).or_insert_with(|| bytes.leak());
}

/// The asset that `error` reports as missing. It goes by the message, since an error that is
/// raised while a request is deserialized loses its code.
pub fn get_missing_name(error: &Error) -> Option<&str> {
    error.message.strip_prefix(MESSAGE_PREFIX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn get_names_the_asset_until_it_is_registered() {
        assert_eq!(get_missing_name(&get("test.bin").unwrap_err()), Some("test.bin"));
        register("test.bin", vec![1, 2]);
        register("test.bin", vec![3]);
        assert_eq!(get("test.bin"), Ok(&[1, 2][..]));
    }
}
