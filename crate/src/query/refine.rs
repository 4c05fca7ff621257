//! Verifies a schema, which is inferred from each file's first records, against all records.
//!
//! Waiting for the whole input would cost every job a pass. A job therefore runs on the inferred
//! schema while [`StatisticsFold`] shares its scan, and runs again if [`refine`] changes it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::datasource::{Dataset, DatasetSchema, FileSchema};
use crate::execution::{Fold, Scan, register_remote_fold};
use crate::plan::PartitionView;
use crate::review::inference::refine_schemas;
use crate::review::{ReviewStatistics, Role, Scale};

/// Computes the statistics of every file's stored records, whatever the plan's steps are.
#[derive(Serialize, Deserialize)]
pub struct StatisticsFold;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FileStatistics {
    /// The index of the file's dataset in the plan.
    pub branch: usize,
    pub ordinal: usize,
    pub reviews: ReviewStatistics,
}

register_remote_fold!(StatisticsFold);

impl Fold for StatisticsFold {
    /// In source order.
    type Partial = Vec<FileStatistics>;
    type Output = Vec<FileStatistics>;

    fn identity(&self) -> Self::Partial {
        Vec::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Self::Partial> {
        let FileSchema { ordinal, reviews, is_excluded, .. } = &*view.source.schema;
        let reviews = match is_excluded {
            true => ReviewStatistics::default(),
            false => ReviewStatistics::compute(reviews, &view.source_view())?,
        };
        Ok(vec![FileStatistics { branch: view.partition_id.branch, ordinal: *ordinal, reviews }])
    }

    fn merge(&self, accumulator: &mut Self::Partial, other: Self::Partial) {
        for file in other {
            match accumulator.last_mut() {
                Some(last) if (last.branch, last.ordinal) == (file.branch, file.ordinal) => {
                    last.reviews.merge(file.reviews);
                }
                _ => accumulator.push(file),
            }
        }
    }

    fn finish(&self, accumulator: Self::Partial) -> Result<Self::Output> {
        Ok(accumulator)
    }
}

/// The schema that `statistics`, one for each of `schema.files`, imply. It is not yet verified if
/// a late field has gained a role, whose statistics take another scan.
pub fn refine(schema: &DatasetSchema, statistics: &[FileStatistics]) -> Result<DatasetSchema> {
    let (reviews, is_verified) = refine_schemas(
        &schema.files.iter().map(|file| &*file.reviews).collect::<Vec<_>>(),
        statistics.iter().map(|file| file.reviews.clone()).collect(),
    );
    let mut refined = schema.clone();
    refined.is_verified = is_verified;
    for (file, reviews) in refined.files.iter_mut().zip(reviews) {
        if is_verified {
            reviews.validate_scale()?;
        }
        Arc::make_mut(file).reviews = reviews.into();
    }
    refined.check_missing_fields().map(|()| refined)
}

/// Whether the schema of any dataset of `scan` is unverified and satisfies `predicate`.
pub(super) fn has_unverified_schema(
    scan: &Scan,
    predicate: &dyn Fn(&DatasetSchema) -> bool,
) -> Result<bool> {
    let is_match = |schema: &DatasetSchema| !schema.is_verified && predicate(schema);
    scan.branches().iter().try_fold(false, |found, branch| {
        let datasets = &scan.context().datasets;
        Ok(found || datasets.with_dataset(branch.dataset, |dataset| is_match(dataset.schema()))?)
    })
}

/// Refines the schema of each dataset of `scan`. Returns whether results that read `roles` are
/// stale: their values have changed, or may still.
pub(super) fn refine_datasets(
    scan: &Scan,
    statistics: &[FileStatistics],
    roles: &[Role],
) -> Result<bool> {
    let (datasets, mut is_stale) = (&scan.context().datasets, false);
    for (index, branch) in scan.branches().iter().enumerate() {
        let schema = datasets.with_dataset(branch.dataset, |dataset| dataset.schema().clone())?;
        // A dataset that is concatenated with itself is refined once.
        let is_repeated = scan.branches()[..index].iter().any(|b| b.dataset == branch.dataset);
        if schema.is_verified || is_repeated {
            continue;
        }
        let start = statistics.partition_point(|file| file.branch < index);
        let end = statistics.partition_point(|file| file.branch <= index);
        let refined = refine(&schema, &statistics[start..end])?;
        is_stale |=
            !schema.is_equivalent(&refined, roles) || !refined.is_verified && !roles.is_empty();
        if !schema.is_equivalent(&refined, &Role::ALL) {
            datasets.clear_job_cache();
        }
        datasets.with_dataset(branch.dataset, |dataset| dataset.set_schema(refined))?;
    }
    Ok(is_stale)
}

/// Makes the job use one scale, if `scan` concatenates datasets that differ in theirs. Returns
/// whether that is a change, after which the job must run again.
pub(super) fn update_common_scale(scan: &Scan) -> Result<bool> {
    let (context, mut scales) = (scan.context(), Vec::new());
    for branch in scan.branches() {
        let find_scale = |dataset: &mut Dataset| dataset.schema().find_common_scale();
        scales.extend(context.datasets.with_dataset(branch.dataset, find_scale)?);
    }
    let common = Scale::find_common(scales.iter().copied())
        .filter(|common| scales.iter().any(|scale| !scale.is_compatible(common)));
    let has_changed = context.common_scale.replace(common) != common;
    if has_changed {
        context.datasets.clear_job_cache();
    }
    Ok(has_changed)
}
