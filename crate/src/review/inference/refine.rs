//! Refines the schemas of a dataset's files by their statistics.

use super::rating_scale::{choose_display, infer_rating_format};
use super::{ReviewStatistics, is_text_joined, roles};
use crate::common::error::{Code, Result};
use crate::review::{ReviewSchema, Scale};

/// The schemas that the complete `statistics` of each file imply, and whether they are final.
/// They are not if a late field has gained a role: no statistics of that role exist yet.
pub fn refine_schemas(
    schemas: &[&ReviewSchema],
    statistics: Vec<ReviewStatistics>,
) -> (Vec<ReviewSchema>, bool) {
    let files = schemas.iter().zip(&statistics);
    let refined: Vec<_> = files.map(|(schema, file)| assign_late_fields(schema, file)).collect();
    if refined.iter().zip(schemas).any(|(new, old)| new.fields != old.fields) {
        return (refined, false);
    }
    (infer_value_formats(refined, statistics), true)
}

fn assign_late_fields(schema: &ReviewSchema, statistics: &ReviewStatistics) -> ReviewSchema {
    let mut refined = ReviewSchema { head: None, ..schema.clone() };
    let late = statistics.late_fields.to_sample();
    let Some(head) = schema.head.as_ref().filter(|_| !late.fields.is_empty()) else {
        return refined;
    };
    let text_parts = head.text_parts_with(&statistics.late_fields);
    let text_parts = text_parts.to_sample();
    let overrides = schema.options.fields.clone().unwrap_or_default();
    refined.fields = roles::assign_late_roles(schema.fields.clone(), &late, &text_parts, overrides);
    if refined.fields.text != schema.fields.text {
        refined.joins_texts = is_text_joined(&refined.fields, &text_parts);
    }
    refined.missing_fields.retain(|field| !late.has_path(&field.path));
    let late_paths = refined.fields.used_paths().filter(|path| late.has_path(path));
    refined.late_paths = late_paths.map(String::from).collect();
    refined
}

/// Infers each file's aliases, rating format and date order. A file that has too few values to
/// decide follows the files with the same fields.
pub(super) fn infer_value_formats(
    mut schemas: Vec<ReviewSchema>,
    mut statistics: Vec<ReviewStatistics>,
) -> Vec<ReviewSchema> {
    let mut layouts = Vec::<(_, ReviewStatistics)>::new();
    let mut layout_indices = Vec::new();
    for (schema, file) in schemas.iter_mut().zip(&mut statistics) {
        schema.aliases = file.accept_aliases(schema);
        let index = layouts.iter().rposition(|(fields, _)| *fields == schema.fields);
        let index = index.unwrap_or_else(|| {
            layouts.push((schema.fields.clone(), ReviewStatistics::default()));
            layouts.len() - 1
        });
        layouts[index].1.ratings.merge(&file.ratings);
        layouts[index].1.dates.merge(&file.dates);
        layout_indices.push(index);
    }
    for ((schema, file), index) in schemas.iter_mut().zip(&statistics).zip(layout_indices) {
        let layout = &layouts[index].1;
        let name = schema.fields.rating.as_deref().unwrap_or_default();
        let infer = |ratings| infer_rating_format(ratings, name, schema.options.scale);
        let own = infer(&file.ratings);
        let shared = file.ratings.is_sparse().then(|| infer(&layout.ratings));
        schema.ratings = shared.filter(|shared| shared.scale.max > own.scale.max).unwrap_or(own);
        let dates = if file.dates.is_empty() { &layout.dates } else { &file.dates };
        schema.date_order = dates.infer_order(&schema.options);
    }
    if let Some(common) = Scale::find_common(schemas.iter().filter_map(ReviewSchema::scale)) {
        schemas.iter_mut().for_each(|schema| schema.set_common_scale(common));
    }
    let ratings = statistics.iter().map(|file| &file.ratings);
    let display = choose_display(&mut schemas.iter().map(|schema| &schema.ratings).zip(ratings));
    for (schema, file) in schemas.iter_mut().zip(&statistics) {
        if file.ratings.has_text() {
            schema.ratings.display = display.clone();
        }
    }
    schemas
}

/// Fails if the options assign a role to a field that is in none of the files they apply to.
pub fn check_missing_fields(schemas: &[&ReviewSchema]) -> Result<()> {
    let mut checked = Vec::new();
    for field in schemas.iter().flat_map(|schema| &schema.missing_fields) {
        if checked.contains(&&field.path) {
            continue;
        }
        checked.push(&field.path);
        if !schemas.iter().any(|schema| schema.may_have_override(&field.path)) {
            return Err(Code::UnknownField.with_message(&field.message));
        }
    }
    Ok(())
}

impl ReviewSchema {
    /// Converts scores to `common`, if that is another scale than the file's.
    pub fn set_common_scale(&mut self, common: Scale) {
        let needs_conversion = self.scale().is_some_and(|scale| !scale.is_compatible(&common));
        self.ratings.common_scale = needs_conversion.then_some(common);
    }

    /// Fails if the `scale` option contradicts the rest of the scale. For a final schema only.
    pub fn validate_scale(&self) -> Result<()> {
        let scale_and_overrides = self.scale().zip(self.options.scale);
        scale_and_overrides.map_or(Ok(()), |(scale, overrides)| scale.validate(&overrides))
    }

    /// Whether the options name a field that the first records lack and later ones may have.
    pub fn has_pending_override(&self) -> bool {
        self.head.is_some() && !self.missing_fields.is_empty()
    }

    /// Whether the options name `path`, and the file has it or may yet gain it.
    fn may_have_override(&self, path: &str) -> bool {
        let is_missing = self.missing_fields.iter().any(|field| field.path == path);
        self.options.fields.iter().any(|fields| fields.used_paths().any(|named| named == path))
            && (!is_missing || self.head.is_some())
    }
}
