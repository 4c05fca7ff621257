//! The products in whose reviews a topic is concentrated.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::analysis::DEFAULT_ERROR_RATE;
use crate::analysis::groups::{count_reducer, for_each_group};
use crate::analysis::statistics::{Proportion, fisher_ln_p};
use crate::common::error::Result;
use crate::common::sort::sort_and_truncate;
use crate::common::top_k::TopK;
use crate::execution::Scan;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;

/// Only the most reviewed products are tested, which bounds the memory that a topic takes.
const MAX_TESTED_PRODUCTS: usize = 10_000;
/// A product with fewer mentions is not tested.
const MIN_MENTIONS: u32 = 3;
/// The minimum ratio of a product's share of mentions to that of the other products.
const MIN_LIFT: f64 = 1.5;
const MAX_LISTED_PRODUCTS: usize = 3;

/// A product whose reviews mention a topic unusually often.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Concentration {
    #[cfg_attr(feature = "typescript", ts(type = "number | string | boolean"))]
    pub product: Value<'static>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its reviews that mention the topic.
    pub reviews: u64,
    /// Their share of all its reviews.
    pub share: f64,
}

/// The most reviewed products, indexed by descending review count.
#[derive(Serialize, Deserialize)]
pub(super) struct ProductIndex {
    review_counts: Vec<(Value<'static>, u64)>,
    indices: HashMap<Value<'static>, u32>,
}

impl ProductIndex {
    pub async fn compute(scan: &Scan) -> Result<Self> {
        let mut top_k = TopK::<(Value, u64)>::new(MAX_TESTED_PRODUCTS, |a, b| {
            b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0))
        });
        for_each_group(scan, &Expr::Role(Role::Product), &[count_reducer()], &mut |id, results| {
            if !id.is_null() && results[0] >= MIN_MENTIONS.into() {
                top_k.push((id.into_owned(), results[0] as u64));
            }
        })
        .await?;
        let review_counts = top_k.into_sorted();
        let indices = review_counts.iter().map(|(id, _)| id.clone()).zip(0..).collect();
        Ok(Self { review_counts, indices })
    }

    /// The index of each record's product, if it has one.
    pub fn read_indices(&self, view: &PartitionView) -> Result<Vec<Option<u32>>> {
        let (ids, indices): (_, &HashMap<Value, u32>) =
            (view.column(&Expr::Role(Role::Product))?, &self.indices);
        Ok(ids.iter().map(|id| indices.get(&id).copied()).collect())
    }

    /// The most significant concentrations of a topic, given its `mention_counts` by product index
    /// and its `overall` proportion of the reviews.
    pub fn find_concentrations(
        &self,
        mention_counts: &HashMap<u32, u32>,
        overall: Proportion,
    ) -> Vec<Concentration> {
        let threshold = (DEFAULT_ERROR_RATE / self.review_counts.len() as f64).ln();
        let test_product = |(&index, &count): (&u32, &u32)| {
            let product = Proportion::new(count, self.review_counts[index as usize].1);
            let others = overall.without(product);
            let is_elevated = count >= MIN_MENTIONS && product.share() >= MIN_LIFT * others.share();
            let ln_p = is_elevated.then(|| fisher_ln_p(product, others))?;
            (ln_p <= threshold).then_some((ln_p, index, product))
        };
        let significant = mention_counts.iter().filter_map(test_product).collect();
        let listed = sort_and_truncate(significant, MAX_LISTED_PRODUCTS, |a, b| {
            a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
        });
        let to_row = |(_, index, proportion): (f64, u32, Proportion)| Concentration {
            product: self.review_counts[index as usize].0.clone(),
            name: None,
            reviews: proportion.successes,
            share: proportion.share(),
        };
        listed.into_iter().map(to_row).collect()
    }
}
