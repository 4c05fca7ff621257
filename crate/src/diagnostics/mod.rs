//! The source report: how many records each file gave, what was wrong with them, and what was inferred.

mod fold;
mod problem_list;
mod value_problems;

use serde::Serialize;

pub use self::fold::{DiagnosticsFold, FileDiagnostics};
use self::problem_list::ProblemList;
use crate::common::error::Result;
use crate::common::problem::Problem;
use crate::datasource::{Dataset, ReadOptions};
use crate::execution::Scan;
use crate::review::{ContentKind, Fields, Scale};

/// What the files behind a bag contain, whatever the bag's steps do with it.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct SourceReport {
    /// The number of records kept.
    pub records: u64,
    /// The number of records read but not kept.
    pub rejected: u64,
    /// Whether an input was truncated.
    pub partial: bool,
    /// All that was skipped, repaired or truncated. The list is bounded and its counts are exact.
    pub problems: Vec<Problem>,
    /// Each role's field, in the first file that has the role.
    pub fields: Fields,
    /// The scale that all ratings are converted to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<Scale>,
    pub files: Vec<SourceFile>,
}

/// One file of a dataset.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SourceFile {
    pub name: String,
    pub records: u64,
    pub rejected: u64,
    /// Its field names in order of appearance, and then the nested paths of its first records.
    pub columns: Vec<String>,
    /// Whether it only supplies the names of the other files' products.
    pub products_only: bool,
    /// The format that it was converted from, such as `"xlsx"` or `"parquet"`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub container: Option<String>,
    /// The options that reproduce everything that was inferred.
    pub options: ReadOptions,
}

/// Computes the report on the files of `scan`, in a pass that other folds can share.
/// `lists_all` lifts the bound on the list of problems.
pub async fn compute_source_report(scan: &Scan, lists_all: bool) -> Result<SourceReport> {
    let files = scan.fold(DiagnosticsFold { lists_all }).await?;
    build_source_report(scan, files, lists_all)
}

/// Combines the diagnostics of all `files` of `scan` with their schemas.
pub fn build_source_report(
    scan: &Scan,
    files: Vec<FileDiagnostics>,
    lists_all: bool,
) -> Result<SourceReport> {
    let (mut report, mut problems) = (SourceReport::default(), ProblemList::new(lists_all));
    report.scale = scan.context().common_scale.get();
    let mut files = files.into_iter().peekable();
    for (index, branch) in scan.branches().iter().enumerate() {
        scan.context().datasets.with_dataset(branch.dataset, |dataset| {
            report.scale = report.scale.or(dataset.schema().find_common_scale());
            while let Some(file) = files.next_if(|file| file.branch == index) {
                report.add_file(dataset, file, &mut problems);
            }
            let names = report.files.iter().map(|file| file.name.as_str());
            for key in dataset.options().find_unused_file_keys(names) {
                let message = format!("No file is named {key}, so its options were not applied");
                problems.add(Problem::for_file("unused-options", key, message));
            }
            report.partial |= dataset.partial;
            dataset.problems.iter().for_each(|problem| problems.add(problem.clone()));
        })?;
    }
    Ok(SourceReport { problems: problems.into_sorted(), ..report })
}

impl SourceReport {
    fn add_file(
        &mut self,
        dataset: &Dataset,
        mut file: FileDiagnostics,
        problems: &mut ProblemList,
    ) {
        let (Some(input), Some(schema)) =
            (dataset.get_file(file.ordinal), dataset.schema().get_file(file.ordinal))
        else {
            return;
        };
        let (name, reviews) = (&*input.name, &schema.reviews);
        if schema.is_excluded && reviews.content == ContentKind::Other {
            let cause =
                "it has no ratings and does not look like reviews. Open it alone to read it";
            let message = format!("{name} was skipped: {cause}");
            return problems.add(Problem::for_file("skipped-file", name, message));
        }
        self.partial |= file.is_truncated();
        problems.add_groups(name, schema.preamble_line_count, &file.problems);
        if !schema.is_excluded {
            self.fields.fill_from(reviews.fields.clone());
        }
        if let Some((own, common)) = reviews.scale().zip(self.scale)
            && !own.is_compatible(&common)
        {
            let (own, common) = (own.format_range(), common.format_range());
            let message =
                format!("{name} is rated from {own}; its ratings were converted to {common}");
            problems.add(Problem::for_file("mixed-scales", name, message));
        }
        file.add_columns(&mut reviews.nested_paths.iter().map(String::as_str));
        self.records += file.record_count;
        self.rejected += file.rejected_count;
        self.files.push(SourceFile {
            name: name.into(),
            records: file.record_count,
            rejected: file.rejected_count,
            columns: file.columns,
            products_only: schema.is_excluded,
            container: input.container.clone(),
            options: schema.to_options(),
        });
    }
}
