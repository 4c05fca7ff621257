//! Looks up product names, in a product file or in the reviews themselves.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::Role;
use crate::value::Value;

/// The first name in the files for each of `ids`. It takes a pass only if a file has names, so all
/// files must have been read once.
pub async fn look_up_product_names(
    scan: &Scan,
    ids: Vec<&Value<'_>>,
) -> Result<Vec<Option<String>>> {
    let mut has_names = false;
    for branch in scan.branches() {
        has_names |= scan.context().datasets.with_dataset(branch.dataset, |dataset| {
            dataset.schema().files.iter().any(|file| file.reviews.product_name.is_some())
        })?;
    }
    if !has_names || ids.is_empty() {
        return Ok(vec![None; ids.len()]);
    }
    let ids: Vec<String> = ids.iter().map(|id| id.to_text().unwrap_or_default().into()).collect();
    let indices: HashMap<_, _> = ids.iter().cloned().zip(0..).collect();
    let names =
        scan.fold(ProductNameFold { indices: indices.clone(), id_count: ids.len() }).await?;
    Ok(ids.iter().map(|id| names[indices[id]].clone()).collect())
}

#[derive(Serialize, Deserialize)]
struct ProductNameFold {
    /// The index of each distinct id in the partial.
    indices: HashMap<String, usize>,
    id_count: usize,
}

register_remote_fold!(ProductNameFold);

impl Fold for ProductNameFold {
    type Partial = Vec<Option<String>>;
    type Output = Vec<Option<String>>;

    fn identity(&self) -> Self::Partial {
        vec![None; self.id_count]
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let (records, mut found) =
            (view.source_view_with_excluded().unnest_reviews(), self.identity());
        if records.roles.get_paths(Role::ProductName).is_some() {
            let ids = records.column(&Expr::Role(Role::Product))?;
            let names = records.column(&Expr::Role(Role::ProductName))?;
            for (id, name) in ids.iter().zip(names.iter()) {
                let index = id.to_text().and_then(|id| self.indices.get(&*id).copied());
                if let Some(index) = index.filter(|&index| found[index].is_none()) {
                    found[index] = name.to_text().filter(|name| !name.is_empty()).map(String::from);
                }
            }
        }
        Ok(found)
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        accumulator.iter_mut().zip(other).for_each(|(name, other)| *name = name.take().or(other));
    }

    fn finish(&self, names: Self::Partial) -> Result<Self::Output> {
        Ok(names)
    }
}
