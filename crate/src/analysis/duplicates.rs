//! Detects copies of a review, such as those that a shop lists under each variant of a product.

use futures_util::try_join;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_128;

use crate::aggregate::{self, RowMasks, hash_value};
use crate::common::error::Result;
use crate::execution::Scan;
use crate::expr::functions::Definition;
use crate::expr::{Evaluator, Expr};
use crate::review::Role;
use crate::table::Column;
use crate::value::Value;

/// The roles that identify a review.
const IDENTITY_ROLES: [Role; 6] =
    [Role::User, Role::Title, Role::Text, Role::Time, Role::Score, Role::Product];
/// The index of the product in [`IDENTITY_ROLES`].
const PRODUCT_INDEX: usize = 5;
/// Two people do not write the same text of this many characters by chance.
const MIN_DISTINCTIVE_CHARS: usize = 60;
/// Placeholder user names.
const ANONYMOUS_USERS: [&str; 9] = [
    "",
    "unknown",
    "anonymous",
    "anonym",
    "guest",
    "customer",
    "amazon customer",
    "kindle customer",
    "a google user",
];

/// How many reviews repeat an earlier one.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Duplicates {
    /// All reviews, duplicates included.
    pub reviews: u64,
    /// The number of reviews that removing duplicates drops.
    pub duplicates: u64,
}

/// The functions of [`IDENTITY_ROLES`], registered so that folds can serialize calls to them.
pub const FUNCTIONS: &[Definition] = &[
    Definition::new("hashReviewIdentity", 6..=6, hash_identities),
    Definition::new("isIdentifiableReview", 6..=6, test_identifiable).cached(),
];

pub async fn count_duplicates(scan: &Scan) -> Result<Duplicates> {
    let identifiable = scan.filter(call_on_roles("isIdentifiableReview")?);
    let (reviews, identifiable_count, distinct_count) = try_join!(
        aggregate::count_records(scan),
        aggregate::count_records(&identifiable),
        aggregate::count_distinct_keys(&identifiable, call_on_roles("hashReviewIdentity")?),
    )?;
    Ok(Duplicates { reviews, duplicates: identifiable_count - distinct_count })
}

/// Selects the first copy of each review, and every review that is not identifiable.
pub async fn mask_first_copies(scan: &Scan) -> Result<RowMasks> {
    let exempt = call_on_roles("isIdentifiableReview")?.call("not", []);
    aggregate::select_distinct(scan, call_on_roles("hashReviewIdentity")?, Some(exempt)).await
}

fn call_on_roles(function_name: &str) -> Result<Expr> {
    Expr::call_with(function_name, &[], IDENTITY_ROLES.map(Expr::Role))
}

/// A hash of the roles on which all copies of a review agree.
fn hash_identities<'a>(evaluator: &Evaluator<'a>, roles: &[Expr]) -> Column<'a> {
    let columns: Vec<_> = roles.iter().map(|role| evaluator.column(role)).collect();
    let hash_review = |index| {
        let mut hashes: [_; IDENTITY_ROLES.len()] =
            std::array::from_fn(|role| hash_value(&columns[role].get(index)).to_le_bytes());
        // One user can give two products the same rating, or the same few words. Only a
        // distinctive review is the same review under another product.
        let features = DedupFeatures::read(&columns, index);
        if features.has_long_text || features.has_words && features.has_date {
            hashes[PRODUCT_INDEX] = Default::default();
        }
        // Text is the only value wide enough for 128 bits: seven go in each character.
        let hash = xxh3_128(hashes.as_flattened());
        let digits = (0..128).step_by(7).map(|shift| char::from((hash >> shift) as u8 & 0x7f));
        Value::Text(digits.collect())
    };
    (0..evaluator.len()).map(hash_review).collect()
}

/// Whether a review has enough detail to be distinguished from another user's.
fn test_identifiable<'a>(evaluator: &Evaluator<'a>, roles: &[Expr]) -> Column<'a> {
    let columns: Vec<_> = roles.iter().map(|role| evaluator.column(role)).collect();
    let is_identifiable = |index| {
        let features = DedupFeatures::read(&columns, index);
        Some(features.has_user || features.has_long_text || features.has_seconds)
    };
    Column::Booleans((0..evaluator.len()).map(is_identifiable).collect())
}

struct DedupFeatures {
    has_user: bool,
    has_words: bool,
    has_long_text: bool,
    has_date: bool,
    has_seconds: bool,
}

impl DedupFeatures {
    /// `columns` are those of [`IDENTITY_ROLES`].
    fn read(columns: &[Column], index: usize) -> Self {
        let [user, title, text] =
            [0, 1, 2].map(|role| columns[role].get(index).to_text().unwrap_or_default());
        let (user, time) = (user.trim_ascii(), columns[3].get(index).as_number());
        Self {
            has_user: !ANONYMOUS_USERS.iter().any(|name| name.eq_ignore_ascii_case(user)),
            has_words: !(text.trim_ascii().is_empty() && title.trim_ascii().is_empty()),
            has_long_text: text.len() >= 4 * MIN_DISTINCTIVE_CHARS
                || bytecount::num_chars(text.as_bytes()) >= MIN_DISTINCTIVE_CHARS,
            has_date: time.is_some(),
            has_seconds: time.is_some_and(|time| time % 60_000.0 > 0.0),
        }
    }
}
