//! Parses one rating, in any notation.

use super::{Label, normalize_label};
use crate::value::Value;

/// Longer text is rejected without being parsed.
pub(super) const MAX_RATING_BYTES: usize = 48;

/// The denominators that make two numbers a fraction.
const DENOMINATORS: [f64; 9] = [1.0, 2.0, 4.0, 5.0, 6.0, 7.0, 10.0, 20.0, 100.0];
/// Stems of the words that accompany a rating's number, as in `4 stars` and `Scored 8.0`.
const CAPTION_STEMS: &str = "star ster stjer stjär étoil etoil estrel stell звезд gwiazd yıldız \
    bintang rate rating scor point punkt punt bubble label grade note nota bewert wertung ocen оцен";
/// The same in scripts without spaces.
const CAPTION_CHARACTERS: [char; 7] = ['星', '分', '点', '별', '점', '★', '⭐'];
const MAX_CAPTION_WORDS: usize = 5;
const NUMBER_WORDS: [&str; 5] = ["one", "two", "three", "four", "five"];

#[derive(Clone, Copy)]
pub enum Rating {
    Number(f64),
    /// A numerator and a denominator: `4/5`, `4.0 out of 5 stars`, `80%`.
    Fraction(f64, f64),
    Label(Label),
}

impl Rating {
    #[inline]
    pub fn parse(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number(*number)),
            Value::Bool(true) => Some(Self::Label(Label::Positive)),
            Value::Bool(false) => Some(Self::Label(Label::Negative)),
            Value::Text(text) if text.len() <= MAX_RATING_BYTES => Self::parse_text(text),
            _ => None,
        }
    }

    fn parse_text(text: &str) -> Option<Self> {
        if let Some(number) = Value::from(text).as_number() {
            return Some(Self::Number(number));
        }
        let text: String = normalize_label(text).chars().map(to_half_width).collect();
        if let Some(label) = Label::parse(&text) {
            return Some(Self::Label(label));
        }
        let first_word = text.trim_end_matches("stars").trim_end_matches("star").trim_end();
        if let Some(index) = NUMBER_WORDS.iter().position(|word| *word == first_word) {
            return Some(Self::Number(index as f64 + 1.0));
        }
        if text.starts_with(['★', '⭐']) && !text.contains(char::is_alphabetic) {
            let half_count = 2 * text.matches(['★', '⭐']).count() + text.matches('½').count();
            return Some(Self::Number(half_count as f64 / 2.0));
        }
        let is_separator = |next: char| !next.is_ascii_digit() && !matches!(next, '.' | ',' | '-');
        let numerals = (text.split(is_separator))
            .filter(|token| token.contains(|next: char| next.is_ascii_digit()));
        let parse_numeral = |numeral: &str| {
            numeral.trim_end_matches(['-', '.', ',']).replace(',', ".").parse().ok()
        };
        match *numerals.map(parse_numeral).collect::<Option<Vec<f64>>>()? {
            [number] if text.ends_with('%') => Some(Self::Fraction(number, 100.0)),
            [number] if has_rating_caption(&text) => Some(Self::Number(number)),
            [number, max] if number <= max && DENOMINATORS.contains(&max) => {
                Some(Self::Fraction(number, max))
            }
            // Japanese puts the denominator first: `5つ星のうち4.0`.
            [max, number] if text.contains("うち") => Some(Self::Fraction(number, max)),
            _ => None,
        }
    }
}

fn to_half_width(character: char) -> char {
    match character {
        '−' => '-',
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        _ => character,
    }
}

/// Whether the text around a single number is absent, or is what ratings have: a word such as
/// "stars", or a level as in `5 - Very satisfied`.
fn has_rating_caption(text: &str) -> bool {
    let is_numeric = |next: char| next.is_ascii_digit() || ",.-*".contains(next);
    let caption = text.trim_matches(|next: char| is_numeric(next) || " –=:()".contains(next));
    let is_enumerated = (text.trim_start_matches(|next: char| next.is_ascii_digit()))
        .strip_prefix(' ')
        .is_some_and(|rest| rest.starts_with(['-', '–', '=']));
    let has_stem = |word: &str| CAPTION_STEMS.split(' ').any(|stem| word.starts_with(stem));
    text.chars().all(is_numeric)
        || is_enumerated
        || Label::parse(caption).is_some()
        || text.split_whitespace().count() <= MAX_CAPTION_WORDS
            && (text.contains(CAPTION_CHARACTERS)
                || text.split(|next: char| !next.is_alphabetic()).any(has_stem))
}
