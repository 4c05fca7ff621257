//! Ranks a field's name as a candidate for each role.
//!
//! A name is split into words and its stopwords are dropped, so that `reviewText`, `review/text`
//! and `Text of the review` all become `text`. The whole name is then looked up, so that
//! `business_stars` is no rating and `Developer Reply Text` no text.

use super::vocabulary::*;
use crate::common::simd;
use crate::review::fields::LIST_SEPARATOR;

/// What precedes the top of a scale in a name such as `Rating (1-10)` or `Note /20`.
const RANGE_PREFIXES: [&str; 9] =
    ["1-", "0-", "1–", "0–", "1 to ", "0 to ", "/", "out of ", "sur "];
/// Path prefixes that only wrap a whole record, as in Hugging Face's `{"row": {…}}`.
const ENVELOPE_PREFIXES: [&str; 7] =
    ["row.", "data.", "record.", "node.", "fields.", "attributes.", "_source."];
/// Path suffixes that only wrap a value.
const WRAPPER_SUFFIXES: [&str; 8] = [
    ".$numberDouble",
    ".label",
    ".value",
    ".seconds",
    ".$date",
    ".$numberInt",
    ".$numberLong",
    ".$oid",
];
/// Characters after these are ignored, which bounds the cost of a name.
const MAX_NAME_LENGTH: usize = 200;
/// A name of so many words is a question even without a question mark.
const MIN_SENTENCE_WORDS: usize = 9;

/// How well a name fits a role; lower is better.
pub(super) type Rank = usize;
/// The worst rank that is unambiguous, as of `stars` and `comment`.
pub(super) const CLEAR_RANK: Rank = 2;
/// The rank of `description` as a text and of `feedback` as a rating.
pub(super) const VAGUE_RANK: Rank = 6;
/// The rank of an unlisted name that contains one of the role's keywords.
pub(super) const KEYWORD_RANK: Rank = 20;

/// A field's name, normalized for lookup.
pub(super) struct FieldName {
    words: Vec<String>,
    /// The words without stopwords, concatenated.
    key: String,
    /// For a path: the key of its last segment, and the words of the segments before it.
    last_segment: Option<(String, Vec<String>)>,
    /// Whether the name is a survey's question.
    pub is_question: bool,
}

impl FieldName {
    pub fn new(path: &str) -> Self {
        let path = path.rsplit_once(LIST_SEPARATOR).map_or(path, |(_, inner)| inner);
        let all_words = split_words(path);
        let is_question = path.contains(['?', '？'])
            || all_words.len() >= MIN_SENTENCE_WORDS && !path.contains(['.', '_'])
            || all_words.len() >= 3 && contains_any(&all_words[..2], QUESTION_WORDS);
        if is_question {
            return Self { key: String::new(), words: all_words, last_segment: None, is_question };
        }
        let path = ENVELOPE_PREFIXES.iter().find_map(|p| path.strip_prefix(p)).unwrap_or(path);
        let path = WRAPPER_SUFFIXES.iter().find_map(|s| path.strip_suffix(s)).unwrap_or(path);
        // Drops units and ranges, as in `Rating (1-5)`.
        let unbracketed = path.split_once(['(', '[']).map(|(name, _)| name);
        let path = unbracketed.filter(|name| !name.is_empty()).unwrap_or(path);
        let range = split_range(path).filter(|(name, _)| name.split_whitespace().count() == 1);
        let path = range.map_or(path, |(name, _)| name);
        let last_segment = (path.rsplit_once(['.', '/']))
            .map(|(parent, last)| (to_key(&split_words(last)), split_words(parent)));
        let words = split_words(path);
        Self { key: to_key(&words), last_segment, words, is_question }
    }

    /// Even ranks are matches of the whole name, and odd ones of a path's last segment.
    pub fn get_rank(&self, role: &RoleNames) -> Option<Rank> {
        let find_tier = |key: &str| {
            Some(bytecount::count(&role.tiers.as_bytes()[..find_word(role.tiers, key)?], b'|'))
        };
        let by_last_segment = || {
            let (last, parent) = self.last_segment.as_ref()?;
            // `author.user_id` is a user's id, but `business.stars` is no rating.
            let is_id = |tier| tier == 0 && role.keywords.is_empty();
            find_tier(last).filter(|&tier| is_id(tier) || !has_excluded_word(parent, role))
        };
        let by_keyword = || self.contains_any(role.keywords) && !self.is_excluded(role);
        (find_tier(&self.key).map(|tier| 2 * tier))
            .or_else(|| by_last_segment().map(|tier| 2 * tier + 1))
            .or_else(|| by_keyword().then_some(KEYWORD_RANK))
    }

    /// Whether a word shows that the field describes something other than the review.
    pub fn is_excluded(&self, role: &RoleNames) -> bool {
        match self.is_question {
            // A question mentions its subject freely: "Would you recommend our company?"
            true => self.contains_any(PERSONAL_QUESTION_WORDS),
            false => has_excluded_word(&self.words, role),
        }
    }

    /// Whether one of the name's words is in the space-separated `list`.
    pub fn contains_any(&self, list: &str) -> bool {
        contains_any(&self.words, list)
    }

    /// Whether the name is a column index, as in a file with no header.
    pub fn is_index(&self) -> bool {
        !self.key.is_empty() && self.key.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether the name ends with a number, as `text_2` does.
    pub fn is_numbered(&self) -> bool {
        self.key.ends_with(|last: char| last.is_ascii_digit())
    }

    /// Whether the name says that the field holds a Net Promoter Score.
    pub fn is_nps(&self) -> bool {
        self.contains_any("nps promoter")
            || self.contains_any("likely likelihood") && self.contains_any("recommend")
    }
}

fn has_excluded_word(words: &[String], role: &RoleNames) -> bool {
    words.iter().any(|word| is_listed(EXCLUDED_WORDS, word) && !is_listed(role.keywords, word))
}

fn contains_any(words: &[String], list: &str) -> bool {
    words.iter().any(|word| is_listed(list, word))
}

fn is_listed(list: &str, word: &str) -> bool {
    find_word(list, word).is_some()
}

/// The offset of `word` in a `list` whose words are separated by spaces or bars.
fn find_word(list: &str, word: &str) -> Option<usize> {
    let (list, word, mut start) = (list.as_bytes(), word.as_bytes(), 0);
    let &first_byte = word.first()?;
    let is_boundary = |offset| matches!(list.get(offset), None | Some(b' ' | b'|'));
    loop {
        start = simd::find_first(list, start, |lanes| simd::match_byte(lanes, first_byte));
        let end = start + word.len();
        if simd::bytes_equal(list.get(start..end)?, word)
            && is_boundary(start.wrapping_sub(1))
            && is_boundary(end)
        {
            return Some(start);
        }
        start += 1;
    }
}

/// The lower-case words of a name in `snake_case`, in `camelCase` or with spaces.
fn split_words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lowercase) = (String::new(), false);
    for character in name.chars().take(MAX_NAME_LENGTH) {
        if follows_lowercase && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        follows_lowercase = character.is_lowercase();
    }
    let strip_review = |word: &str| match word.strip_prefix("review") {
        Some(rest) if rest.len() > 3 && !rest.starts_with("er") => rest.into(),
        _ => word.replace("unixreview", "unix"),
    };
    let mut words: Vec<_> = spaced.to_lowercase().split_whitespace().map(strip_review).collect();
    // In `userComment`, "user" says who wrote the review, not that the field describes the user.
    if matches!(&words[..], [user, next, ..] if user == "user" && is_listed("comment review feedback", next))
    {
        words.remove(0);
    }
    words
}

fn to_key(words: &[String]) -> String {
    let all = || words.iter().map(String::as_str);
    let mut kept: Vec<_> = all().filter(|word| !is_listed(STOPWORDS, word)).collect();
    kept.dedup();
    if kept.is_empty() { all().next_back().unwrap_or_default().into() } else { kept.concat() }
}

/// What the name of a rating field says about its scale.
pub(super) struct RatingName {
    pub kind: RatingKind,
    pub stated_range: Option<StatedRange>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RatingKind {
    Stars,
    /// A name such as `label`, whose numbers need not be stars.
    Class,
    Nps,
    /// A column index.
    Unnamed,
    Other,
}

#[derive(Clone, Copy)]
pub(super) struct StatedRange {
    pub starts_at_zero: bool,
    pub max: f64,
}

pub(super) fn describe_rating_name(path: &str) -> RatingName {
    let name = FieldName::new(path);
    let last_key = name.last_segment.as_ref().map_or(&name.key, |(last, _)| last);
    let kind = match () {
        () if name.is_nps() => RatingKind::Nps,
        () if name.is_index() => RatingKind::Unnamed,
        () if name.contains_any(STAR_WORDS) => RatingKind::Stars,
        () if is_listed(CLASS_NAMES, &name.key) || is_listed(CLASS_NAMES, last_key) => {
            RatingKind::Class
        }
        () => RatingKind::Other,
    };
    // The question of the NPS is also asked on other scales, but the score itself is not.
    let implied = StatedRange { starts_at_zero: true, max: 10.0 };
    let stated_range = split_range(path).map(|(_, range)| range);
    RatingName {
        kind,
        stated_range: stated_range.or(name.contains_any("nps promoter").then_some(implied)),
    }
}

/// The part of `name` before the range that it states, and that range.
fn split_range(name: &str) -> Option<(&str, StatedRange)> {
    if !name.contains(['0', '5', '7']) {
        return None;
    }
    let lowercase = name.to_ascii_lowercase();
    RANGE_PREFIXES.iter().find_map(|prefix| {
        let (before, after) = lowercase.split_once(prefix)?;
        let digits = after.trim_start().split(|next: char| !next.is_ascii_digit()).next()?;
        let max = digits.parse().ok().filter(|_| is_listed("5 7 10 20 100", digits))?;
        Some((&name[..before.len()], StatedRange { starts_at_zero: prefix.starts_with('0'), max }))
    })
}

/// Whether `name` is listed for a role, and so is typical of a review file.
pub fn is_role_name(name: &str) -> bool {
    let name = FieldName::new(name);
    let roles = [&RATING, &TEXT, &TITLE, &TIME, &PRODUCT, &USER, &HELPFUL];
    name.words.len() <= 4 && is_listed_for_any(&name, &roles)
}

/// Whether a field called `name` holds text, even where that consists of digits.
pub fn is_text_name(name: &str) -> bool {
    let name = FieldName::new(name);
    name.get_rank(&RATING).is_none() && [&TEXT, &TITLE].iter().any(|r| name.get_rank(r).is_some())
}

pub fn is_rating_name(name: &str) -> bool {
    is_listed_for_any(&FieldName::new(name), &[&RATING])
}

pub fn is_vote_count_name(name: &str) -> bool {
    is_listed_for_any(&FieldName::new(name), &[&HELPFUL, &VOTES])
}

pub(super) fn is_listed_for_any(name: &FieldName, roles: &[&RoleNames]) -> bool {
    roles.iter().any(|role| name.get_rank(role).is_some_and(|rank| rank < KEYWORD_RANK))
}

pub(super) fn is_title_name(name: &str) -> bool {
    FieldName::new(name).get_rank(&TITLE).is_some()
}

pub(super) fn is_pros_or_cons_name(name: &str) -> bool {
    is_listed_for_any(&FieldName::new(name), &[&PROS, &CONS])
}
