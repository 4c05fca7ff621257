//! The fields that have no role yet, and the best of them for each role.

use std::cmp::Reverse;

use super::field_name::{CLEAR_RANK, FieldName, KEYWORD_RANK, Rank, VAGUE_RANK};
use super::sample::{FieldSample, Sample};
use super::value_predicates::{self as values, Predicate};
use super::vocabulary::{self, RoleNames};
use crate::review::Fields;
use crate::review::fields::{LIST_SEPARATOR, get_list_path};

pub(super) struct Candidate<'a> {
    pub field: &'a FieldSample<'a>,
    pub name: FieldName,
}

impl<'a> Candidate<'a> {
    /// The innermost list that contains the field.
    pub fn list_path(&self) -> Option<&'a str> {
        get_list_path(&self.field.path)
    }

    /// Whether the field belongs to a record or element that encloses `list`.
    fn is_enclosing(&self, list: &str) -> bool {
        self.list_path().is_none_or(|outer| list.starts_with(&format!("{outer}{LIST_SEPARATOR}")))
    }

    pub fn mean_length(&self) -> usize {
        values::compute_mean_length(&self.field.values)
    }
}

/// Fields in order of appearance, which breaks ties.
pub(super) struct Candidates<'a>(Vec<Candidate<'a>>);

impl<'a> Candidates<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        let to_candidate =
            |field: &'a FieldSample<'a>| Candidate { field, name: FieldName::new(&field.path) };
        Self(sample.fields.iter().map(to_candidate).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Candidate<'a>> {
        self.0.iter()
    }

    pub fn remove(&mut self, path: &str) {
        self.0.retain(|candidate| candidate.field.path != path);
    }

    /// Removes the fields that have a role in `fields`.
    pub fn remove_assigned(&mut self, fields: &Fields) {
        fields.used_paths().for_each(|path| self.remove(path));
    }

    /// Keeps the fields of `list`, followed by the ids and dates of the records that enclose it.
    pub fn restrict_to_list(&mut self, list: Option<&str>) {
        let is_inherited = |candidate: &Candidate| {
            let own_roles = [&vocabulary::RATING, &vocabulary::TEXT, &vocabulary::TITLE];
            list.is_some_and(|list| candidate.is_enclosing(list))
                && own_roles.iter().all(|role| candidate.name.get_rank(role).is_none())
        };
        let others: Vec<_> = self.0.extract_if(.., |other| other.list_path() != list).collect();
        self.0.extend(others.into_iter().filter(is_inherited));
    }

    /// The fields whose names and values fit a role. A field with no values needs a clear name,
    /// and still ranks below those that have values.
    pub fn rank_all(&self, role: &RoleNames, predicate: Predicate) -> Vec<(Rank, &Candidate<'a>)> {
        let rank = |candidate: &Candidate| match (
            candidate.name.get_rank(role)?,
            &*candidate.field.values,
        ) {
            (rank, []) => (rank <= CLEAR_RANK).then_some(rank + KEYWORD_RANK / 2),
            (rank, values) => predicate(values).then_some(rank),
        };
        self.iter().filter_map(|candidate| Some((rank(candidate)?, candidate))).collect()
    }

    /// Of fields that are named equally well, `review_title` beats `title`.
    pub fn find_best(&self, role: &RoleNames, predicate: Predicate) -> Option<&'a FieldSample<'a>> {
        let sort_key = |(rank, candidate): &(Rank, &Candidate)| {
            (*rank, !candidate.name.contains_any("review"))
        };
        Some(self.rank_all(role, predicate).into_iter().min_by_key(sort_key)?.1.field)
    }

    pub fn find_first(&self, predicate: Predicate) -> Option<&'a FieldSample<'a>> {
        self.iter().map(|candidate| candidate.field).find(|field| predicate(&field.values))
    }

    /// The best-named rating. A classifier's `score` loses to its `label`, an average to the
    /// review's own rating, and a survey's question about one aspect to the overall one.
    pub fn find_rating_by_name(&self) -> Option<&'a FieldSample<'a>> {
        let is_computed = |Candidate { field, name }: &Candidate| {
            name.contains_any("score points") && values::are_computed_scores(&field.values)
        };
        let sort_key = |(rank, candidate @ Candidate { field, name }): &(Rank, &Candidate)| {
            (
                if is_computed(candidate) { VAGUE_RANK.max(*rank) } else { *rank },
                !name.contains_any("review overall") && !name.is_nps(),
                values::are_averages(&field.values),
            )
        };
        let ratings = self.rank_all(&vocabulary::RATING, values::are_ratings);
        let best = ratings.into_iter().min_by_key(sort_key)?.1;
        let label = is_computed(best).then(|| self.find_first(values::are_opinion_labels));
        Some(label.flatten().unwrap_or(best.field))
    }

    /// The field whose values are most like stars. Unless `is_required`, they must be typical.
    pub fn find_rating_by_values(&self, is_required: bool) -> Option<&'a FieldSample<'a>> {
        let (objections, field) = (self.iter())
            .filter(|other| !other.field.is_nested && !other.name.is_excluded(&vocabulary::RATING))
            .filter_map(|other| {
                Some((values::find_objections_to_stars(&other.field.values)?, other.field))
            })
            .min_by_key(|(objections, field)| (*objections, values::are_booleans(&field.values)))?;
        let is_typical = !objections.contains(&true) && !values::are_distinct(&field.values);
        (is_typical || is_required).then_some(field)
    }

    /// The only field whose values are opinions or typical stars. Beside a text with a listed name,
    /// an unlisted name is more likely to be something else, so this asks for more evidence.
    pub fn find_sole_rating(&self) -> Option<&'a FieldSample<'a>> {
        let mut fields = self.iter().filter(|Candidate { field, name }| {
            let are_stars = || {
                values::find_objections_to_stars(&field.values) == Some([false; 4])
                    && values::count_distinct(&field.values) >= 4
                    && values::are_repeated(&field.values)
            };
            !field.is_nested
                && !name.is_excluded(&vocabulary::RATING)
                && !name.contains_any(vocabulary::QUANTITY_WORDS)
                && !name.contains_any(vocabulary::ATTRIBUTE_WORDS)
                && (values::are_opinion_labels(&field.values) || are_stars())
        });
        fields.next().filter(|_| fields.next().is_none()).map(|candidate| candidate.field)
    }

    /// A field that is named as the rating and repeats unknown words. With the role, those words
    /// are reported and not ignored.
    pub fn find_unparsed_rating(&self) -> Option<&'a FieldSample<'a>> {
        let mut ratings = self.rank_all(&vocabulary::RATING, values::are_repeated).into_iter();
        let is_match = |(rank, Candidate { field, name }): &(Rank, &Candidate)| {
            *rank < VAGUE_RANK && name.contains_any("rating sentiment") && !field.is_nested
        };
        Some(ratings.find(is_match)?.1.field)
    }

    /// The longest of the best-named texts, with its rank.
    pub fn find_text_by_name(&self) -> Option<(Rank, &Candidate<'a>)> {
        let mut texts = self.rank_all(&vocabulary::TEXT, values::are_texts);
        // A mere keyword needs confirmation by the values, which is slow and seldom matters.
        if texts.iter().all(|(rank, _)| *rank == KEYWORD_RANK) {
            texts.retain(|(_, Candidate { field, name })| {
                name.get_rank(&vocabulary::TITLE).is_none() && values::are_prose(&field.values)
            });
        }
        texts.into_iter().min_by_key(|(rank, candidate)| (*rank, Reverse(candidate.mean_length())))
    }

    /// A field that is clearly named as a text, and holds lists of texts.
    pub fn find_text_list(&self) -> Option<&'a FieldSample<'a>> {
        let lists = self.rank_all(&vocabulary::TEXT, values::has_text_lists);
        Some(lists.into_iter().find(|(rank, _)| *rank <= CLEAR_RANK)?.1.field)
    }

    /// The field of repeated names or ids that has the most, unless its own name says what they are.
    pub fn find_product_by_values(&self) -> Option<&'a FieldSample<'a>> {
        let may_be_product = |Candidate { field, name }: &&Candidate| {
            !field.is_nested
                && !name.is_index()
                && !name.is_question
                && !name.contains_any(vocabulary::ATTRIBUTE_WORDS)
                && [&vocabulary::RATING, &vocabulary::TEXT, &vocabulary::USER]
                    .iter()
                    .all(|r| name.get_rank(r).is_none())
                && (values::are_repeated_names(&field.values)
                    || name.contains_any("id code") && values::are_repeated(&field.values))
        };
        let fields = self.iter().filter(may_be_product).map(|candidate| candidate.field);
        fields.min_by_key(|field| Reverse(values::count_distinct(&field.values)))
    }

    /// The path of the name or title of the record that encloses `list`.
    pub fn find_parent_name(&self, list: &str) -> Option<String> {
        let names = self.rank_all(&vocabulary::CATALOG_NAME, values::are_texts).into_iter();
        let mut names = names.filter(|(rank, name)| rank % 2 == 0 && name.is_enclosing(list));
        Some(names.next()?.1.field.path.clone())
    }

    /// The list that holds the reviews, unless the records themselves are the reviews. A product's
    /// own stars and description lose to its reviews, and so does one featured review.
    pub fn find_review_list(&self) -> Option<&'a str> {
        let find_listed = |role, predicate| {
            self.rank_all(role, predicate).into_iter().filter(|(rank, _)| *rank < KEYWORD_RANK)
        };
        let ratings: Vec<_> = find_listed(&vocabulary::RATING, values::are_ratings).collect();
        let has_rating = |candidate: &Candidate| {
            ratings.iter().any(|(_, rating)| rating.list_path() == candidate.list_path())
        };
        let is_named_reviews = |candidate: &Candidate| {
            let name = candidate.list_path().and_then(|list| list.rsplit(LIST_SEPARATOR).next());
            name.is_some_and(|name| name.to_lowercase().contains("review"))
        };
        let evidence = find_listed(&vocabulary::TEXT, values::are_texts)
            .filter(|(_, text)| {
                text.list_path().is_none() || has_rating(text) || is_named_reviews(text)
            })
            .chain(ratings.iter().copied().filter(|(_, rating)| is_named_reviews(rating)));
        let (_, best) = evidence.min_by_key(|(rank, candidate)| {
            let is_outside_lists = candidate.list_path().is_none();
            (
                !has_rating(candidate),
                *rank >= VAGUE_RANK,
                candidate.field.is_nested,
                is_outside_lists,
            )
        })?;
        best.list_path()
    }
}
