//! A compiled plan is a list of branches, whose records are concatenated.

use crate::plan::Stage;

/// One dataset and the stages that its records go through.
#[derive(Clone)]
pub struct Branch {
    pub dataset: u32,
    pub stages: Vec<Stage>,
}
