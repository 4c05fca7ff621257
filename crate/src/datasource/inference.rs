//! Inferring a file's schema from its first bytes.

use super::{FileSchema, InputFile, ReadOptions};
use crate::common::error::Result;
use crate::common::memory_pool::MemoryPool;
use crate::format::{self, Edges, FormatName, Layout, SniffOptions, Vocabulary};
use crate::review::inference::infer_schema;
use crate::review::{self, ContentKind};
use crate::table::Table;

/// Plain text with fewer lines is a note, if it comes with files of rated reviews.
const MIN_PLAIN_TEXT_LINES: usize = 50;
/// A change of dialect can reveal a header, and that in turn a column's type.
const MAX_REFINE_ROUNDS: usize = 3;

/// What the formats need to know about reviews.
pub(super) const VOCABULARY: Vocabulary = Vocabulary {
    is_known_name: review::is_role_name,
    is_text_name: review::is_text_name,
    is_count_name: review::is_vote_count_name,
    is_score_name: review::is_rating_name,
    is_record_list_name: |name| name.to_ascii_lowercase().contains("review"),
    is_label: review::is_rating_label,
};

/// The schema of `file`, which starts with `head`; `None` if more bytes are needed.
/// `is_complete` says that `head` is the whole file.
pub(super) fn infer_file_schema(
    file: &InputFile,
    head: &[u8],
    is_complete: bool,
    options: &ReadOptions,
) -> Result<Option<FileSchema>> {
    let sniff_options = SniffOptions { overrides: &options.dialect, vocabulary: &VOCABULARY };
    let Some(layout) = format::sniff(head, is_complete, sniff_options)? else { return Ok(None) };
    let Some((layout, sample)) = parse_sample(layout, file, head, is_complete) else {
        return Ok(None);
    };
    let format = layout.to_dialect().format;
    let has_keys = !matches!(format, Some(FormatName::Csv | FormatName::Lines | FormatName::Text));
    let mut reviews = infer_schema(&sample, has_keys && !is_complete, &options.roles);
    let is_prose = format == Some(FormatName::Lines) && reviews.fields.rating.is_none();
    if is_prose && is_complete && sample.len() < MIN_PLAIN_TEXT_LINES {
        reviews.content = ContentKind::Other;
    }
    let count_in_preamble = |byte| bytecount::count(&head[..layout.preamble_bytes], byte) as u64;
    Ok(Some(FileSchema {
        ordinal: file.ordinal,
        encoding: None,
        preamble_line_count: count_in_preamble(b'\n').max(count_in_preamble(b'\r')),
        layout: layout.into(),
        reviews: reviews.into(),
        is_excluded: false,
    }))
}

/// The first records in `head`, with `layout` refined by them.
fn parse_sample(
    mut layout: Layout,
    file: &InputFile,
    head: &[u8],
    is_complete: bool,
) -> Option<(Layout, Table)> {
    let records = &head[layout.preamble_bytes..];
    let edges = Edges { first: true, last: is_complete, ..Edges::default() };
    let mut round = 1;
    loop {
        let end = match is_complete {
            true => records.len(),
            false => layout.find_record_boundary(records, records.len() / 2, &edges)?.offset,
        };
        let (table, mut statistics) =
            layout.parse_records(records[..end].to_vec(), &edges, &file.fields);
        let table = table.finish(MemoryPool::new(0).reserve(0));
        statistics.add_cells(&table, &layout, false);
        let refined = format::refine_layouts(&[(&layout, &statistics)], &VOCABULARY).pop()?;
        if refined == layout || round == MAX_REFINE_ROUNDS {
            return Some((layout, table));
        }
        (layout, round) = (refined, round + 1);
    }
}
