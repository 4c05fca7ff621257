//! Locates a selection's phrases, search strings and topics in the text of a review.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::analysis::{Reading, Selection};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::execution::Scan;
use crate::ngram::RecordMatcher;
use crate::review::Role;
use crate::text::SearchPattern;
use crate::topic::{Classifier, Side};

/// The `[start, end]` of each match, sorted and disjoint, as indices for `String.slice`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Matches {
    pub title: Vec<[usize; 2]>,
    pub text: Vec<[usize; 2]>,
}

pub struct Highlighter {
    phrases: RecordMatcher,
    /// The roles that `phrases` are matched in.
    phrase_roles: &'static [Role],
    searches: Vec<SearchPattern>,
    /// Each has one topic.
    topics: Vec<(Classifier, Side)>,
}

impl Highlighter {
    pub async fn new(scan: &Scan, reading: &Reading, selection: &Selection) -> Result<Self> {
        let selections = selection.flatten();
        let phrases = selections.iter().flat_map(|selection| selection.phrase_lists()).flatten();
        let phrases = phrases.cloned().collect::<Vec<_>>();
        let phrases =
            RecordMatcher::from_specs(scan, Vec::new(), reading.language, &phrases).await?;
        let searches = selections.iter().filter_map(|selection| selection.search.as_deref());
        let searches = searches.map(SearchPattern::new).collect();
        let mut topics = Vec::new();
        for filter in selections.iter().flat_map(|selection| selection.topics.iter().flatten()) {
            topics.push((Classifier::try_from(filter.to_definitions())?, filter.side));
        }
        Ok(Self { phrases, phrase_roles: reading.roles(), searches, topics })
    }

    /// `texts` are the title and the text of a review with this `sentiment`.
    pub fn find_matches(&self, texts: [&str; 2], sentiment: Option<f64>) -> Matches {
        let mut clauses = [Vec::new(), Vec::new()];
        for (classifier, side) in &self.topics {
            for clause in classifier.find_clauses(&texts, sentiment.unwrap_or(f64::NAN), 0, *side) {
                clauses[clause.text_index].push(clause.span);
            }
        }
        let [title_clauses, text_clauses] = clauses;
        Matches {
            title: self.find_spans(texts[0], Role::Title, title_clauses),
            text: self.find_spans(texts[1], Role::Text, text_clauses),
        }
    }

    /// Adds the searches and the phrases to `spans`.
    fn find_spans(&self, text: &str, role: Role, mut spans: Vec<Range<usize>>) -> Vec<[usize; 2]> {
        spans.extend(self.searches.iter().flat_map(|search| search.find_spans(text)));
        if !self.phrases.is_empty() && self.phrase_roles.contains(&role) {
            spans.extend(self.phrases.find_spans(text, 0..self.phrases.len()));
        }
        to_utf16_spans(text, spans)
    }
}

/// Sorts the byte `spans` of `text`, merges those that overlap, and converts them to UTF-16 offsets.
fn to_utf16_spans(text: &str, spans: Vec<Range<usize>>) -> Vec<[usize; 2]> {
    let (mut merged, mut byte_offset, mut utf16_offset) = (Vec::<[usize; 2]>::new(), 0, 0);
    for span in sort_and_truncate(spans, usize::MAX, |a, b| a.start.cmp(&b.start)) {
        let overlaps = span.start < byte_offset;
        let [start, end] = [span.start, span.end].map(|bound| {
            utf16_offset += text[byte_offset..bound.max(byte_offset)].encode_utf16().count();
            byte_offset = bound.max(byte_offset);
            utf16_offset
        });
        match merged.last_mut() {
            Some(last) if overlaps => last[1] = end,
            _ => merged.push([start, end]),
        }
    }
    merged
}
