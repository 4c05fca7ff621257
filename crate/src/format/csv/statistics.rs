//! Evidence about a table's dialect and headers that its first bytes did not hold.

use serde::{Deserialize, Serialize};

use super::{ColumnSpec, Csv, LaterHeader, Quoting};
use crate::table::CellType;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::format) struct CsvStatistics {
    /// On whether a backslash escapes a quote.
    pub(super) backslashes: Votes,
    /// On whether a tab-separated file has quoted cells.
    pub(super) quoting: Votes,
    /// The header rows among the records, without those that repeat the one before.
    headers: Vec<LaterHeader>,
}

/// The rows that parse correctly only with a setting, and only without it. A vote depends on one
/// line, so the totals do not depend on the partitioning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Votes {
    pub in_favor: u64,
    pub against: u64,
}

impl CsvStatistics {
    pub fn merge(&mut self, other: &Self) {
        for (votes, more) in
            [(&mut self.backslashes, other.backslashes), (&mut self.quoting, other.quoting)]
        {
            votes.in_favor += more.in_favor;
            votes.against += more.against;
        }
        other.headers.iter().for_each(|header| self.add_header(header.clone()));
    }

    pub(super) fn add_header(&mut self, header: LaterHeader) {
        if self.headers.last().is_none_or(|last| last.names != header.names) {
            self.headers.push(header);
        }
    }

    /// Keeps each header inside its partition, which ends at `end_offset`. Replacing invalid bytes
    /// with U+FFFD shifts the offsets after them.
    pub fn clamp_offsets(&mut self, end_offset: u64) {
        self.headers
            .iter_mut()
            .for_each(|header| header.offset = header.offset.min(end_offset - 1));
    }
}

impl Csv {
    /// Adopts what the `statistics` of the file show. A setting that the user gave never gets votes.
    pub fn refine(&mut self, statistics: &CsvStatistics) {
        let CsvStatistics { backslashes, quoting, headers } = statistics;
        if backslashes.in_favor > backslashes.against {
            (self.syntax.backslashes, self.syntax.has_late_backslashes) = (Some(true), true);
        }
        if quoting.in_favor > quoting.against {
            self.syntax.quoting = Quoting::Quoted;
        }
        let repeats_first = |header: &&LaterHeader| {
            header.names.iter().eq(self.columns.iter().map(|column| &column.name))
        };
        let headers: Vec<_> = headers.iter().skip_while(repeats_first).cloned().collect();
        // The statistics may cover less of the file than those of an earlier refinement.
        if headers.len() > self.later_headers.len() {
            self.later_headers = headers;
        }
        for name in self.later_headers.iter().flat_map(|header| &header.names) {
            if self.find_column(name).is_none() {
                self.later_columns
                    .push(ColumnSpec { name: name.clone(), cell_type: CellType::Number });
            }
        }
    }

    pub(super) fn find_column(&self, name: &str) -> Option<&ColumnSpec> {
        self.columns.iter().chain(&self.later_columns).find(|column| column.name == name)
    }
}
