//! The steps of a plan, and their application to one partition.

mod bind;
mod join;
mod nested_filter;
mod roles;
mod step;
mod unnest;
mod view;

pub use join::{Join, JoinTable, JoinType};
pub use roles::RoleResolver;
pub use step::{Explode, Stage, Step};
pub use view::{PartitionId, PartitionView};
