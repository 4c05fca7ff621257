//! Boilerplate that review sites add to a text, and that exports and scrapers keep.

/// In a pattern, `#` matches digits, `@` a capitalized word such as a month, `*` a short part of a
/// line, and `$` the end of a line. Of two patterns with a common prefix, the longer comes first.
///
/// A label is found at the start of a line or after another label. One that starts with any of
/// `([DRV` is found anywhere.
const LABEL_PATTERNS: &[&str] = &[
    // Google
    "(Translated by Google)",
    "(Trad*Google)",
    "(Übersetzt von Google)",
    "(Von Google übersetzt)",
    "(Vertaald door Google)",
    "(Original)",
    "(Originale)",
    "(Avis d'origine)",
    // Amazon
    "Reviewed in * on @ #, #",
    "Reviewed in * on # @ #",
    "Verified Purchase",
    "Vine Customer Review of Free Product",
    "#.0 out of 5 stars",
    "# people found this helpful",
    "One person found this helpful",
    "The media could not be loaded.",
    "Report abuse$",
    "[[ASIN:* ",
    "[[VIDEOID:*]]",
    // Tripadvisor and Trustpilot
    "Reviewed @ #, #",
    "Reviewed # @ #",
    "Date of *: @ #, #",
    "Date of *: # @ #",
    "Date of *: @ #",
    // Skytrax
    "✅ Trip Verified |",
    "❎ Not Verified |",
    "Trip Verified |",
    "Not Verified |",
    "Verified Review |",
    // Booking.com, Steam, Bazaarvoice and shops
    "No Negative$",
    "No Positive$",
    "Early Access Review",
    "Product received for free",
    "[This review was collected as part of a promotion.]",
    "Verified Buyer",
    "Read more$",
    "Read More$",
    "READ MORE$",
];

const MAX_WILDCARD_BYTES: usize = 48;
const MAX_INDENT_BYTES: usize = 8;

/// A flag for each hash of a pattern's first two bytes. It rejects most prose in one lookup.
static PREFIX_FILTER: [bool; 1024] = {
    let (mut filter, mut index) = ([false; _], 0);
    while index < LABEL_PATTERNS.len() {
        let pattern = LABEL_PATTERNS[index].as_bytes();
        filter[hash_prefix(pattern[0], pattern[1])] = true;
        index += 1;
    }
    filter
};

const fn hash_prefix(first: u8, second: u8) -> usize {
    (first as usize * 37 + second as usize) % 1024
}

/// The length of the label at the start of `text`, including the whitespace before it.
pub(super) fn match_label(text: &[u8]) -> Option<usize> {
    let mut rest = text;
    while let [b' ' | b'\t' | b'\r' | b'\n', after @ ..] = rest
        && text.len() - rest.len() < MAX_INDENT_BYTES
    {
        rest = after;
    }
    let &[first, second] = rest.first_chunk()?;
    if !first.is_ascii_digit() && !PREFIX_FILTER[hash_prefix(first, second)] {
        return None;
    }
    let symbol = if first.is_ascii_digit() { b'#' } else { first };
    let patterns = LABEL_PATTERNS.iter().map(|pattern| pattern.as_bytes());
    let after = patterns
        .filter(|pattern| pattern[0] == symbol)
        .find_map(|pattern| strip_pattern(pattern, rest))?;
    Some(text.len() - after.len())
}

/// The offset of a vote count that ends `text`. It often follows the review on the same line.
pub(super) fn find_trailing_label(text: &[u8]) -> Option<usize> {
    let start = text.strip_suffix(b" found this helpful")?.len().saturating_sub(16);
    (start..text.len()).find(|&offset| match_label(&text[offset..]).is_some())
}

/// The rest of `text` after a prefix that matches `pattern`.
fn strip_pattern<'a>(mut pattern: &[u8], mut text: &'a [u8]) -> Option<&'a [u8]> {
    while let [symbol, rest @ ..] = pattern {
        let count_prefix = |is_match: fn(&u8) -> bool| {
            text.iter().take(MAX_WILDCARD_BYTES).take_while(|byte| is_match(byte)).count()
        };
        let length = match (symbol, text.first()) {
            (b'#', Some(b'0'..=b'9')) => count_prefix(u8::is_ascii_digit),
            (b'@', Some(b'A'..=b'Z')) => count_prefix(u8::is_ascii_alphabetic),
            (b'*', _) => {
                let mut lengths = 1..=count_prefix(|&byte| byte != b'\n');
                return lengths.find_map(|length| strip_pattern(rest, &text[length..]));
            }
            (b'$', _) if matches!(text, [] | [b' '] | [b'\r' | b'\n' | b'<' | b'\\', ..]) => 0,
            (b'#' | b'@' | b'$', _) => return None,
            (_, next) if next == Some(symbol) => 1,
            _ => return None,
        };
        (pattern, text) = (rest, &text[length..]);
    }
    Some(text)
}
