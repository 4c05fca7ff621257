//! Infers a [`ReviewSchema`] from a file's first records, and refines it by the statistics of all.
//!
//! The first records can mislead. Those of a file sorted by rating show only the bottom of its
//! scale, those of one sorted by date may all have days that could be months, and those of a JSON
//! file may lack a field altogether.

mod aliases;
mod candidates;
mod counts;
mod date_order;
pub(super) mod field_name;
mod late_fields;
mod rating_scale;
mod refine;
mod roles;
mod sample;
mod statistics;
mod text_parts;
mod value_predicates;
mod vocabulary;

pub use aliases::for_each_unread_alias;
pub(super) use late_fields::HeadSummary;
pub use refine::{check_missing_fields, refine_schemas};
pub(super) use roles::MissingField;
pub use statistics::ReviewStatistics;

use self::rating_scale::infer_rating_format;
use self::roles::RoleAssignment;
use self::sample::Sample;
use super::{ContentKind, Fields, ReviewSchema, RoleOptions};
use crate::table::{Column, Table};

/// Infers a schema from `head`, a file's first records. `may_gain_fields` says that more records
/// follow, and that they name their own fields.
pub fn infer_schema(head: &Table, may_gain_fields: bool, options: &RoleOptions) -> ReviewSchema {
    let sample = Sample::from_table(head);
    let mut overrides = options.fields.clone().unwrap_or_default();
    let missing_fields = roles::take_missing_fields(&sample, &mut overrides);
    let RoleAssignment { fields, product_name, content } = roles::assign_roles(&sample, overrides);
    let nested = sample.fields.iter().filter(|field| field.is_nested && !field.values.is_empty());
    let schema = ReviewSchema {
        product_name,
        content,
        nested_paths: nested.map(|field| field.path.clone()).collect(),
        late_paths: Vec::new(),
        aliases: Vec::new(),
        joins_texts: is_text_joined(&fields, &sample),
        ratings: infer_rating_format(&Default::default(), "", None),
        date_order: Default::default(),
        options: options.clone(),
        missing_fields,
        head: (may_gain_fields && content != ContentKind::Products)
            .then(|| HeadSummary::new(&sample, fields.text.as_deref()).into()),
        fields,
    };
    let column = |path: &Option<String>| Column::Values(sample.get_values(path.as_deref()).into());
    let mut statistics = ReviewStatistics::default();
    statistics.ratings.add_column(&column(&schema.fields.rating));
    statistics.dates.add_column(&column(&schema.fields.time));
    statistics.aliases = aliases::AliasStatistics::compute(&schema, head);
    refine::infer_value_formats(vec![schema], vec![statistics]).remove(0)
}

/// Whether the text is several fields, or one that holds lists.
fn is_text_joined(fields: &Fields, sample: &Sample) -> bool {
    let text = fields.text.as_deref();
    text.is_some_and(|path| !sample.has_path(path))
        || value_predicates::has_text_lists(sample.get_values(text))
}
