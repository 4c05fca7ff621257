//! Suggestions for misspelt names.

use std::borrow::Cow;

const MAX_COMPARED_NAMES: usize = 10_000;

/// A sentence to append to an error message, with the name most similar to `misspelt`. Empty if
/// there are no `names`.
pub fn suggest_name(misspelt: &str, names: &mut dyn Iterator<Item = Cow<str>>) -> String {
    let misspelt = misspelt.to_lowercase();
    let similarity =
        |name: &Cow<str>| strsim::jaro_winkler(&name.to_lowercase(), &misspelt).to_bits();
    let nearest = names.take(MAX_COMPARED_NAMES).max_by_key(similarity);
    nearest.map(|name| format!(" Did you mean {name:?}?")).unwrap_or_default()
}
