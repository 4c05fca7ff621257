//! Assigns a field to each role, by name where possible and else by values.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::candidates::Candidates;
use super::field_name::{FieldName, Rank, VAGUE_RANK, is_title_name};
use super::sample::{FieldSample, Sample};
use super::text_parts;
use super::value_predicates::{self as values, Predicate};
use super::vocabulary;
use crate::common::suggestion::suggest_name;
use crate::review::fields::get_list_path;
use crate::review::{ContentKind, Fields, TEXT_PART_SEPARATOR};

pub(super) struct RoleAssignment {
    pub fields: Fields,
    pub product_name: Option<String>,
    pub content: ContentKind,
}

/// A field that the options name and a file lacks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MissingField {
    pub path: String,
    /// The error message if no file has it.
    pub message: String,
}

/// Keeps the roles in `overrides`, and infers the others.
pub(super) fn assign_roles(sample: &Sample, overrides: Fields) -> RoleAssignment {
    let (mut candidates, mut fields) = (Candidates::new(sample), overrides);
    let overridden = [&fields.rating, &fields.text].into_iter().flatten().find(|p| !p.is_empty());
    let list = overridden.map_or_else(|| candidates.find_review_list(), |path| get_list_path(path));
    let parent_name = list.and_then(|list| candidates.find_parent_name(list));
    candidates.restrict_to_list(list);
    if fields == Fields::default()
        && let Some(products) = detect_product_file(&candidates)
    {
        return products;
    }
    candidates.remove_assigned(&fields);
    let is_headerless = candidates.iter().all(|candidate| candidate.name.is_index());
    let infers_title = fields.title.is_none();
    assign_text(&mut fields, &mut candidates, &text_parts::find_named_parts);
    // A vague name such as `description` does not show that a file holds reviews.
    let has_named_text = match &fields.text {
        Some(path) => !path.is_empty(),
        None => candidates.find_text_by_name().is_some_and(|(rank, _)| !is_vague(rank)),
    };
    assign_by_name(&mut candidates, &mut fields);
    assign_by_values(&mut candidates, &mut fields, is_headerless);
    // Reviews in a list belong to a product, unless the enclosing record is their author.
    let has_parent_user = fields.user.as_ref().is_some_and(|user| get_list_path(user).is_none());
    let has_own_product = fields.product.as_ref().is_some_and(|id| get_list_path(id).is_some());
    let product_title = match infers_title && is_product_title(sample, &fields) {
        true => fields.title.take(),
        false => parent_name.filter(|_| !has_parent_user && !has_own_product),
    };
    fields.product = fields.product.or_else(|| product_title.clone());
    if fields.rating.is_some() || has_named_text {
        assign_field(&mut fields.product, &mut candidates, &Candidates::find_product_by_values);
    }
    finalize_roles(sample, &mut fields);
    let content = match (&fields.rating, &fields.text) {
        (Some(_), Some(_)) => ContentKind::Reviews,
        (None, _) if !has_named_text => ContentKind::Other,
        _ => ContentKind::PartsOfReviews,
    };
    let product_name = (candidates.find_best(&vocabulary::PRODUCT_NAME, values::are_texts))
        .map(|field| field.path.clone())
        .or(product_title)
        .filter(|name| fields.product.as_ref().is_some_and(|product| product != name));
    RoleAssignment { fields, product_name, content }
}

/// The `assigned` roles of a file, with those that its `late` fields fill. `overrides` win.
/// `text_parts` has the early and late fields that its text may be joined from.
pub(super) fn assign_late_roles(
    mut assigned: Fields,
    late: &Sample,
    text_parts: &Sample,
    mut overrides: Fields,
) -> Fields {
    if overrides.text.is_none() && assigned.title.is_none() {
        assigned.title = assigned.text.take_if(|path| is_title_name(path));
    }
    let has_early_parts = text_parts.fields.len() > late.fields.len();
    if overrides.text.is_none() && (assigned.text.is_none() || has_early_parts) {
        let (mut candidates, text) = (Candidates::new(text_parts), assigned.text.take());
        candidates.restrict_to_list(None);
        candidates.remove_assigned(&assigned);
        assigned.text = text_parts::find_named_parts(&candidates).or(text);
    }
    for path in overrides.paths_mut() {
        path.take_if(|path| !path.is_empty() && !late.has_path(path));
    }
    let (mut fields, mut candidates) = (overrides, Candidates::new(late));
    fields.fill_from(assigned);
    candidates.restrict_to_list(None);
    candidates.remove_assigned(&fields);
    assign_by_name(&mut candidates, &mut fields);
    finalize_roles(late, &mut fields);
    fields
}

/// Assigns the roles that others imply, and clears those that are disabled.
fn finalize_roles(sample: &Sample, fields: &mut Fields) {
    if fields.votes.is_none() {
        let helpful = sample.get_values(fields.helpful.as_deref());
        fields.votes = fields.helpful.clone().filter(|_| values::are_vote_pairs(helpful));
    }
    // A review's title is its text if it has no other.
    if fields.text.is_none() && fields.rating.is_some() {
        fields.text = fields.title.take();
    }
    for path in fields.paths_mut() {
        path.take_if(|path| path.is_empty());
    }
}

/// Sets `path`, if it is unset, to the field that `find` returns.
fn assign_field<'a>(
    path: &mut Option<String>,
    candidates: &mut Candidates<'a>,
    find: &dyn Fn(&Candidates<'a>) -> Option<&'a FieldSample<'a>>,
) {
    if path.is_none()
        && let Some(field) = find(candidates)
    {
        candidates.remove(&field.path);
        *path = Some(field.path.clone());
    }
}

/// Sets the text, if it is unset, to the joined paths that `find` returns.
fn assign_text(
    fields: &mut Fields,
    candidates: &mut Candidates,
    find: &dyn Fn(&Candidates) -> Option<String>,
) {
    if fields.text.is_none() {
        fields.text = find(candidates);
        candidates.remove_assigned(fields);
    }
}

/// The roles with the strictest values go first, so that a `Review` of labels is the rating.
fn assign_by_name(candidates: &mut Candidates, fields: &mut Fields) {
    use vocabulary::*;
    let assign = |path: &mut _, candidates: &mut Candidates, role: &RoleNames, predicate| {
        assign_field(path, candidates, &|candidates| candidates.find_best(role, predicate));
    };
    assign_field(&mut fields.rating, candidates, &Candidates::find_rating_by_name);
    assign(&mut fields.time, candidates, &TIME, values::are_times as Predicate);
    assign(&mut fields.votes, candidates, &VOTES, values::are_vote_counts);
    assign(&mut fields.helpful, candidates, &HELPFUL, values::are_vote_counts);
    assign_field(&mut fields.text, candidates, &|all| Some(all.find_text_by_name()?.1.field));
    assign(&mut fields.title, candidates, &TITLE, values::are_texts);
    assign(&mut fields.product, candidates, &PRODUCT, values::are_ids);
    assign(&mut fields.user, candidates, &USER, values::are_ids);
    assign(&mut fields.version, candidates, &VERSION, values::are_ids);
}

/// Assigns the roles that no name identifies, as in a file with no header or in another language.
fn assign_by_values(candidates: &mut Candidates, fields: &mut Fields, is_headerless: bool) {
    let has_prose = || text_parts::find_unnamed_parts(candidates, true).is_some();
    let has_times = || candidates.find_first(values::are_unmistakable_times).is_some();
    let may_be_reviews = match is_headerless {
        true => fields.text.is_some() || has_prose() || has_times(),
        false => fields.text.is_none() && has_prose(),
    };
    if may_be_reviews {
        assign_field(&mut fields.rating, candidates, &|all| {
            all.find_rating_by_values(is_headerless)
        });
    }
    if fields.text.as_ref().is_some_and(|text| !text.is_empty()) {
        assign_field(&mut fields.rating, candidates, &Candidates::find_sole_rating);
        assign_field(&mut fields.rating, candidates, &Candidates::find_unparsed_rating);
    }
    let has_ratings = fields.rating.is_some();
    assign_text(fields, candidates, &|all| text_parts::find_unnamed_parts(all, has_ratings));
    if is_headerless || has_ratings {
        assign_field(&mut fields.text, candidates, &Candidates::find_text_list);
    }
    if has_ratings || fields.text.is_some() {
        assign_field(&mut fields.time, candidates, &|all| {
            all.find_first(values::are_unmistakable_times)
        });
    }
}

/// Whether the field named `title` is the title of the product, as in exports of Google Maps. It
/// then repeats, with good and bad ratings alike, while a review's title follows its rating.
fn is_product_title(sample: &Sample, fields: &Fields) -> bool {
    let [Some(titles), Some(ratings), Some(_)] =
        [&fields.title, &fields.rating, &fields.text].map(|path| sample.get_field(path.as_deref()))
    else {
        return false;
    };
    let name = FieldName::new(&titles.path);
    if name.get_rank(&vocabulary::CATALOG_NAME).is_none()
        || name.contains_any("review")
        || !values::are_repeated_names(&titles.values)
    {
        return false;
    }
    let (mut previous_ratings, mut repeat_count, mut change_count) = (HashMap::default(), 0, 0);
    for (title, rating) in titles.zip(ratings) {
        if let Some(previous) = previous_ratings.insert(title, rating) {
            repeat_count += 1;
            change_count += usize::from(previous != rating);
        }
    }
    3 * change_count > repeat_count
}

/// The roles of a file that has one record for each product, with its name, and no reviews.
fn detect_product_file(candidates: &Candidates) -> Option<RoleAssignment> {
    use vocabulary::*;
    let has = |role, predicate: Predicate, max_rank: Rank| {
        candidates.rank_all(role, predicate).iter().any(|(rank, _)| *rank <= max_rank)
    };
    let is_catalog = has(&PRICE, |_| true, 0)
        && has(&CATALOG_NAME, values::are_texts, 0)
        && !has(&USER, values::are_ids, VAGUE_RANK);
    let id = match has(&PRODUCT, values::are_ids, 2) {
        true => candidates.find_best(&PRODUCT, values::are_ids),
        false => candidates.find_best(&CATALOG_ID, values::are_ids).filter(|_| is_catalog),
    }?;
    let name = (candidates.find_best(&PRODUCT_NAME, values::are_texts))
        .or(candidates.find_best(&CATALOG_NAME, values::are_texts))?;
    let has_reviews = candidates.find_text_by_name().is_some_and(|(rank, _)| !is_vague(rank))
        || has(&USER, values::are_ids, 0)
        || has(&RATING, values::are_ratings, VAGUE_RANK) && !has(&PRODUCT_ATTRIBUTE, |_| true, 0);
    (!has_reviews && values::are_distinct(&id.values)).then(|| RoleAssignment {
        fields: Fields { product: Some(id.path.clone()), ..Fields::default() },
        product_name: Some(name.path.clone()),
        content: ContentKind::Products,
    })
}

fn is_vague(rank: Rank) -> bool {
    rank / 2 == VAGUE_RANK / 2
}

/// Removes from `overrides` the fields that `sample` lacks, and returns them.
pub(super) fn take_missing_fields(sample: &Sample, overrides: &mut Fields) -> Vec<MissingField> {
    let (text, mut missing_fields) = (overrides.text.clone(), Vec::new());
    for role_path in overrides.paths_mut() {
        let Some(path) = role_path.as_deref().filter(|p| !p.is_empty() && !sample.has_path(p))
        else {
            continue;
        };
        let missing_part = match *role_path == text {
            true => path.split(TEXT_PART_SEPARATOR).find(|part| !sample.has_path(part)),
            false => Some(path),
        };
        if let Some(part) = missing_part {
            let mut paths = sample.fields.iter().map(|field| field.path.as_str().into());
            let message =
                format!("No file has the field {part:?}.{}", suggest_name(part, &mut paths));
            missing_fields.push(MissingField { path: path.into(), message });
            *role_path = None;
        }
    }
    missing_fields
}
