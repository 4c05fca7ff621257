//! The statistics that refine a [`ReviewSchema`].

use serde::{Deserialize, Serialize};

use super::aliases::AliasStatistics;
use super::date_order::DateStatistics;
use super::late_fields::FieldValues;
use super::rating_scale::RatingStatistics;
use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::review::{ReviewSchema, Role};

/// What some records of one file show about its schema. The size is bounded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReviewStatistics {
    pub(super) ratings: RatingStatistics,
    pub(super) dates: DateStatistics,
    pub(super) aliases: AliasStatistics,
    pub(super) late_fields: FieldValues,
}

impl ReviewStatistics {
    /// The statistics of `records`, which are all of a partition's, before any step.
    pub fn compute(schema: &ReviewSchema, records: &PartitionView) -> Result<Self> {
        let (table, mut statistics) = (records.source.table(), Self::default());
        let reviews = records.unnest_reviews();
        let read_role = |role| {
            let path = schema.get_review_path(role);
            path.map(|path| reviews.column(&Expr::field(&path))).transpose()
        };
        read_role(Role::Rating)?.inspect(|ratings| statistics.ratings.add_column(ratings));
        read_role(Role::Time)?.inspect(|times| statistics.dates.add_column(times));
        statistics.aliases = AliasStatistics::compute(schema, table);
        for path in schema.find_late_paths(table) {
            statistics.late_fields.add_column(path, &records.column(&Expr::field(path))?);
        }
        Ok(statistics)
    }

    /// Adds the statistics of the records that follow.
    pub fn merge(&mut self, other: Self) {
        self.ratings.merge(&other.ratings);
        self.dates.merge(&other.dates);
        self.aliases.merge(other.aliases);
        self.late_fields.merge(other.late_fields);
    }
}
