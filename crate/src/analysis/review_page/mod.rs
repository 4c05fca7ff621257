//! One page of the reviews in a selection, sorted, with the selection's matches located.

mod fetch;
mod highlight;
mod order;

use futures_util::try_join;
use serde::{Deserialize, Serialize};

use self::fetch::{Review, fetch_reviews};
use self::highlight::Highlighter;
use self::order::{PagePositionsFold, ReviewOrder};
use super::product_names::look_up_product_names;
use super::statistics::Proportion;
use super::{RatingStats, Reading, Selection, apply_operations, select_reviews};
use crate::common::error::Result;
use crate::execution::Scan;

const DEFAULT_LIMIT: usize = 20;

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct PageOptions {
    pub selection: Selection,
    pub sort: Option<ReviewOrder>,
    pub descending: Option<bool>,
    pub offset: Option<usize>,
    pub limit: Option<usize>,
}

/// One page of the selected reviews, with statistics of all pages.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct ReviewPage {
    /// The number of selected reviews.
    pub total: u64,
    /// Their share of the bag's reviews.
    pub share: f64,
    pub negative: u64,
    pub positive: u64,
    /// Their mean rating.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// The mean rating of the bag's other reviews.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_without: Option<f64>,
    pub reviews: Vec<Review>,
}

pub async fn read_review_page(
    records: &Scan,
    reading: &Reading,
    options: &PageOptions,
) -> Result<ReviewPage> {
    let selected = apply_operations(records, &options.selection.to_operations(reading)?).await?;
    let (selected, scan) = (&select_reviews(&selected), &select_reviews(records));
    let positions = selected.fold(PagePositionsFold {
        sort: options.sort.unwrap_or_default(),
        descending: options.descending.unwrap_or(false),
        offset: options.offset.unwrap_or(0),
        limit: options.limit.unwrap_or(DEFAULT_LIMIT),
    });
    let (positions, ratings, all_ratings) =
        try_join!(positions, RatingStats::compute(selected), RatingStats::compute(scan))?;

    let mut reviews = fetch_reviews(selected, positions).await?;
    let product_ids = reviews.iter().map(|review| &review.product).collect();
    let names = look_up_product_names(scan, product_ids).await?;
    let highlighter = Highlighter::new(scan, reading, &options.selection).await?;
    for (review, name) in reviews.iter_mut().zip(names) {
        review.product_name = name;
        let texts = [&review.title, &review.text].map(|text| text.as_deref().unwrap_or_default());
        review.matches = highlighter.find_matches(texts, review.sentiment);
    }
    Ok(ReviewPage {
        total: ratings.reviews,
        share: Proportion::new(ratings.reviews, all_ratings.reviews).share(),
        negative: ratings.negative,
        positive: ratings.positive,
        mean: ratings.scores.mean(),
        mean_without: all_ratings.scores.without(ratings.scores).mean(),
        reviews,
    })
}
