//! Aggregates over any records: counts, statistics, groups and top-k.

mod candidate;
mod count;
mod covariance;
mod describe;
mod foldby;
mod group_by;
mod join;
mod key;
mod matrix;
mod moments;
mod quantile;
mod reduce;
mod reducer;
mod row_mask;
mod schema;
mod sort;
mod top_records;

pub use count::count_records;
pub use covariance::CovarianceAccumulator;
pub use describe::{Summary, describe};
pub use foldby::{Foldby, Groups, foldby};
pub use group_by::{GroupBatch, HashAggregate, count_distinct_keys};
pub use join::build_join_table;
pub use key::hash_value;
pub use matrix::{Matrix, compute_matrix};
pub use reduce::reduce;
pub use reducer::{Method, Reducer};
pub use row_mask::{RowMasks, select_distinct, select_sample};
pub use schema::{Schema, SchemaFold};
pub use sort::{Sort, SortedPage, group_records, sort_records};
pub use top_records::TopRecords;
