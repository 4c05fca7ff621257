//! Inferring whether a file is key-value text, and which keys it has.

use super::{KeyValue, find_key, has_section, is_rule};
use crate::format::layout::Parser;
use crate::format::line::{skip_byte_order_mark, split_lines, take_lines};
use crate::format::{ColumnSpec, Layout, Vocabulary};
use crate::table::CellType;

const MAX_SAMPLE_LINES: usize = 2000;
/// A key is looked up by linear search among the known ones. Further keys are still read.
const MAX_KNOWN_KEYS: usize = 200;
const MAX_TITLE_LINES: usize = 5;

/// The keys in a file's first lines.
struct KeySample<'a> {
    /// Each key with its values.
    keys: Vec<(&'a [u8], Vec<&'a str>)>,
    /// How many records the lines seem to hold.
    record_count: usize,
    has_sections: bool,
}

/// The layout of `head`, if it is key-value text or the user's options force it to be.
pub(in crate::format) fn sniff(
    head: &[u8],
    is_forced: bool,
    vocabulary: &Vocabulary,
) -> Option<Layout> {
    let mut first_lines =
        split_lines(head).filter(|line| !is_separator(line)).take(MAX_TITLE_LINES + 1);
    if !is_forced && !first_lines.any(|line| find_key(line).is_some()) {
        return None;
    }
    let lines = split_lines(head).take(MAX_SAMPLE_LINES);
    let lines: Vec<&[u8]> = lines.map(|line| &line[skip_byte_order_mark(line, 0)..]).collect();
    let sample = KeySample::compute(&lines);
    let infer_field = |(key, values): &(&[u8], Vec<&str>)| {
        ColumnSpec::infer(String::from_utf8_lossy(key).into(), values, false, vocabulary)
    };
    let fields: Vec<_> = sample.keys.iter().map(infer_field).collect();
    let separator_count = lines.iter().filter(|line| is_separator(line)).count();
    if !is_forced && !sample.is_plausible(&fields, lines.len() - separator_count, vocabulary) {
        return None;
    }
    let first_key = sample.keys.first().map(|(key, _)| *key);
    let format = KeyValue {
        fields,
        has_sections: sample.has_sections,
        has_rules: has_rules(&lines, first_key),
        is_unseparated: sample.record_count > 1 && separator_count == 0,
        has_padding: lines.iter().all(|line| find_key(line).is_none() || line.ends_with(b" ")),
    };
    // SNAP's files have no title, so there the text before the first key is an invalid record.
    let title_line_count = first_key.filter(|_| !sample.has_sections).and_then(|key| {
        lines.iter().take(MAX_TITLE_LINES + 1).position(|line| find_key(line) == Some(key))
    });
    Some(Layout::new(
        Parser::KeyValue(format),
        take_lines(head, title_line_count.unwrap_or(0)).len(),
    ))
}

/// Whether a rule precedes every record but the first.
fn has_rules(lines: &[&[u8]], first_key: Option<&[u8]>) -> bool {
    let lines: Vec<_> = lines.iter().filter(|line| !line.trim_ascii().is_empty()).collect();
    let starts = (0..lines.len())
        .filter(|&index| first_key.is_some() && find_key(lines[index]) == first_key);
    let mut later_starts = starts.skip(1).peekable();
    later_starts.peek().is_some() && later_starts.all(|index| is_rule(lines[index - 1]))
}

fn is_separator(line: &[u8]) -> bool {
    line.trim_ascii().is_empty() || is_rule(line)
}

impl<'a> KeySample<'a> {
    fn compute(lines: &[&'a [u8]]) -> Self {
        let mut keys: Vec<(&[u8], Vec<&str>)> = Vec::new();
        let mut section_balance = 0;
        for (key, line) in lines.iter().filter_map(|line| Some((find_key(line)?, line))) {
            let value = str::from_utf8(&line[key.len() + 1..]).unwrap_or_default();
            match keys.iter().position(|(other, _)| *other == key) {
                Some(index) => keys[index].1.push(value),
                None if keys.len() < MAX_KNOWN_KEYS => keys.push((key, vec![value])),
                None => {}
            }
            section_balance += if has_section(key) { 1 } else { -1 };
        }
        // Prose has colons too: a key is one that many records have, or that has a section.
        let count_records = |keys: &[(&[u8], Vec<&str>)]| {
            keys.iter().map(|(_, values)| values.len()).max().unwrap_or(0)
        };
        let record_count = count_records(&keys);
        let first_key = keys.first().map(|(key, _)| *key);
        let has_sections = section_balance > 0 || first_key.is_some_and(has_section);
        keys.retain(|(key, values)| match has_sections {
            true => has_section(key) || Some(*key) == first_key && values.len() > 1,
            false => 10 * values.len() >= record_count && (values.len() > 1 || record_count <= 2),
        });
        Self { record_count: count_records(&keys), keys, has_sections }
    }

    /// Whether the colons in a sample of `line_count` non-blank lines belong to keys.
    fn is_plausible(
        &self,
        fields: &[ColumnSpec],
        line_count: usize,
        vocabulary: &Vocabulary,
    ) -> bool {
        let key_count: usize = self.keys.iter().map(|(_, values)| values.len()).sum();
        let has_known_names =
            fields.iter().filter(|field| (vocabulary.is_known_name)(&field.name)).count() >= 2;
        let has_values = fields.iter().any(|field| field.cell_type != CellType::NullableText);
        match (self.has_sections, self.record_count) {
            (true, _) => key_count > 1 && 20 * key_count > line_count || key_count == line_count,
            (_, 1) => {
                has_known_names && 2 * key_count > line_count
                    || has_values && key_count == line_count && key_count > 1
            }
            _ => {
                has_known_names && 20 * key_count > line_count
                    || fields.len() > 1 && 2 * key_count > line_count
            }
        }
    }
}
