//! Selects the reviews that illustrate a topic, and extracts a sentence from each.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::PhraseCount;
use crate::text::to_plain_text;
use crate::value::Value;

const MAX_QUOTES: usize = 3;
/// Different reviews can have the same sentence, so there are more candidates than quotes.
const MAX_CANDIDATES: usize = 2 * MAX_QUOTES;
/// The maximum number of characters to quote on either side of the phrase.
const MAX_CONTEXT_CHARS: usize = 110;

/// A sentence from a review, as plain text.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Quote {
    pub text: String,
    /// Where the phrase starts and ends, as `String.slice` takes them.
    pub r#match: [usize; 2],
    /// The review's rating.
    pub rating: Value<'static>,
}

/// Ranks a review as the source of a quote. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct QuoteScore {
    /// Whether the review has the sentiment that the topic prefers.
    has_polarity: bool,
    /// Long enough to explain the topic, and short enough to be mainly about it.
    has_medium_length: bool,
    votes: f64,
}

impl QuoteScore {
    pub fn new(has_polarity: bool, length: f64, votes: f64) -> Self {
        let has_medium_length = (40.0..600.0).contains(&length);
        Self { has_polarity, has_medium_length, votes: votes.max(0.0) }
    }
}

/// The score, text and rating of the best reviews with distinct texts. Ties keep source order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct QuoteCandidates(Vec<(QuoteScore, String, Value<'static>)>);

impl QuoteCandidates {
    /// Adds a review that follows all earlier ones. `read_review` is called only if it may be kept.
    pub fn push(
        &mut self,
        score: QuoteScore,
        read_review: impl FnOnce() -> (String, Value<'static>),
    ) {
        if self.0.get(MAX_CANDIDATES - 1).is_some_and(|(lowest, ..)| *lowest >= score) {
            return;
        }
        let index = self.0.partition_point(|(other, ..)| *other >= score);
        let (text, rating) = read_review();
        if self.0[..index].iter().all(|(_, other, _)| *other != text) {
            self.0.retain(|(_, other, _)| *other != text);
            self.0.insert(index, (score, text, rating));
            self.0.truncate(MAX_CANDIDATES);
        }
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(score, text, rating)| self.push(score, || (text, rating)));
    }

    /// Prefers matches that are written as in `phrases`, because a stem can conflate unrelated
    /// words such as "carbonated" and "carbon".
    pub fn into_quotes(
        self,
        find_spans: &dyn Fn(&str) -> Vec<Range<usize>>,
        phrases: &[PhraseCount],
    ) -> Vec<Quote> {
        let mut quotes = Vec::<Quote>::new();
        for (has_polarity, requires_exact) in
            [(true, true), (true, false), (false, true), (false, false)]
        {
            let candidates = self.0.iter().filter(|(score, ..)| score.has_polarity == has_polarity);
            for (_, text, rating) in candidates {
                let text = &*to_plain_text(text);
                let is_exact = |span: &&Range<usize>| {
                    let surface_form = text[(*span).clone()].to_lowercase();
                    phrases.iter().any(|count| count.phrase.to_lowercase() == surface_form)
                };
                let spans = find_spans(text);
                let span =
                    spans.iter().find(is_exact).or(spans.first().filter(|_| !requires_exact));
                let quote = span.map(|span| extract_quote(text, span, rating.clone()));
                quotes
                    .extend(quote.filter(|new| quotes.iter().all(|other| other.text != new.text)));
                if quotes.len() == MAX_QUOTES {
                    return quotes;
                }
            }
        }
        quotes
    }
}

/// The sentence around `span` in the plain `text`.
fn extract_quote(text: &str, span: &Range<usize>, rating: Value<'static>) -> Quote {
    // The offset after a sentence terminator. The point in "3.5" is not one.
    let find_sentence_end = |(offset, character): (usize, char)| {
        let after = offset + character.len_utf8();
        let is_at_boundary = text[after..]
            .chars()
            .next()
            .is_none_or(|next| next.is_whitespace() || next.is_uppercase());
        (".!?".contains(character) && is_at_boundary || "。！？".contains(character))
            .then_some(after)
    };
    let before = || text[..span.start].char_indices().rev();
    let start = before().take(MAX_CONTEXT_CHARS).find_map(|(offset, character)| match character {
        '\n' | '\t' => Some(offset + 1),
        _ => find_sentence_end((offset, character)),
    });
    let prefix = match (start, before().nth(MAX_CONTEXT_CHARS)) {
        (None, Some((offset, _))) => {
            let context = &text[offset..span.start];
            format!("…{}", context.split_once(' ').map_or(context, |(_, whole_words)| whole_words))
        }
        _ => text[start.unwrap_or(0)..span.start].trim_start().into(),
    };
    let after = || {
        text[span.end..].char_indices().map(|(offset, character)| (span.end + offset, character))
    };
    let end = after().take(MAX_CONTEXT_CHARS).find_map(|(offset, character)| match character {
        '\n' | '\t' => Some(offset),
        _ => find_sentence_end((offset, character)),
    });
    let suffix = match (end, after().nth(MAX_CONTEXT_CHARS)) {
        (None, Some((offset, _))) => {
            let context = &text[span.end..offset];
            format!("{}…", context.rsplit_once(' ').map_or(context, |(whole_words, _)| whole_words))
        }
        _ => text[span.end..end.unwrap_or(text.len())].trim_end().into(),
    };
    let parts = [&prefix, &text[span.clone()], &suffix];
    let [start, length, _] = parts.map(|part| part.encode_utf16().count());
    Quote { text: parts.concat(), r#match: [start, start + length], rating }
}
