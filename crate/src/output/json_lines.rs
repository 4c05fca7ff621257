//! All records as one string, for a host that does not page.

use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::execution::Fold;
use crate::plan::PartitionView;
use crate::value::JsonTarget;

#[derive(Serialize, Deserialize)]
pub struct JsonLinesFold;

impl Fold for JsonLinesFold {
    type Partial = String;
    type Output = String;

    fn identity(&self) -> String {
        String::new()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<String> {
        let mut lines = String::new();
        view.write_records(JsonTarget::File, "\n", &mut lines);
        Ok(lines)
    }

    fn merge(&self, accumulator: &mut String, other: String) {
        accumulator.push_str(&other);
    }

    fn finish(&self, lines: String) -> Result<String> {
        Ok(lines)
    }
}
