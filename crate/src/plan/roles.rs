//! What a plan needs to know about roles. `review` infers them and implements the trait.

use std::sync::Arc;

use crate::expr::{Expr, Role};

/// Maps roles to the fields of one file's records.
pub trait RoleResolver: Send + Sync {
    /// The paths that `role` is read from; `None` if the records lack it.
    fn get_paths(&self, role: Role) -> Option<Vec<&str>>;

    /// The paths of all roles, except those inside the review list.
    fn list_paths(&self) -> Vec<&str>;

    /// The paths that are known to exist in the file, even if the first partitions lack them.
    fn list_late_paths(&self) -> Vec<&str>;

    /// The expression that computes `role`. `bind_path` returns the expression for a path.
    fn bind_role(self: Arc<Self>, role: Role, bind_path: &dyn Fn(&str) -> Expr) -> Expr;

    /// The path of the outermost list that contains each record's reviews, if they are nested.
    fn review_list_path(&self) -> Option<&str>;

    /// The path of an object that an element of the review list must have to be a review.
    fn get_review_object_path(&self) -> Option<String>;

    /// The roles once each element of the review list has its own record: in place of the list if
    /// `with_parent`, otherwise as the whole record.
    fn unnest(&self, with_parent: bool) -> Arc<dyn RoleResolver>;
}
