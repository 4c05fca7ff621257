//! Compiles a plan's tree to a list of datasets, each with its stages.

use std::rc::Rc;
use std::sync::Arc;

use super::plan::{Choice, Plan};
use crate::aggregate::{self, RowMasks};
use crate::analysis::apply_operations;
use crate::common::cache_key::CacheKey;
use crate::common::error::Result;
use crate::execution::{Branch, Context, Scan};
use crate::plan::{Join, JoinTable, Stage};

/// Runs a pass for each mask and join table that is not in the job cache.
pub async fn compile_plan(context: &Rc<Context>, plan: &Plan) -> Result<Vec<Branch>> {
    let compile_input = |plan| Box::pin(compile_plan(context, plan));
    let mut branches = Vec::new();
    match plan {
        Plan::Dataset(dataset) => branches.push(Branch { dataset: *dataset, stages: Vec::new() }),
        Plan::Concat(plans) => {
            for plan in plans {
                branches.extend(compile_input(plan).await?);
            }
        }
        Plan::Then(plan, steps) => {
            let scan = Scan::new(context.clone(), compile_input(plan).await?);
            branches = apply_operations(&scan, &steps.0).await?.to_branches();
        }
        Plan::Choose(input, choice) => {
            branches = compile_input(input).await?;
            let scan = Scan::new(context.clone(), branches.clone());
            let masks = get_masks(&scan, choice, CacheKey::new(plan)).await?;
            for (branch, mask) in branches.iter_mut().zip(masks.iter()) {
                branch.stages.push(Stage::Mask(mask.clone()));
            }
        }
        Plan::Join(input, table, join) => {
            let join_table = get_join_table(context, table, join).await?;
            branches = compile_input(input).await?;
            for branch in &mut branches {
                branch.stages.push(Stage::Join(join_table.clone()));
            }
        }
    }
    Ok(branches)
}

async fn get_join_table(
    context: &Rc<Context>,
    table: &Plan,
    join: &Join,
) -> Result<Arc<JoinTable>> {
    let key = CacheKey::new((table, join));
    if let Some(join_table) = context.datasets.get_cached::<Arc<JoinTable>>(key) {
        return Ok(Arc::clone(&join_table));
    }
    let scan = Scan::new(context.clone(), Box::pin(compile_plan(context, table)).await?);
    let join_table = Arc::new(aggregate::build_join_table(&scan, join.clone()).await?);
    context.datasets.insert_cached(key, Rc::new(join_table.clone()));
    Ok(join_table)
}

async fn get_masks(scan: &Scan, choice: &Choice, cache_key: CacheKey) -> Result<Rc<RowMasks>> {
    if let Some(masks) = scan.context().datasets.get_cached(cache_key) {
        return Ok(masks);
    }
    let masks = Rc::new(match choice.clone() {
        Choice::Distinct(key, exempt) => aggregate::select_distinct(scan, key, exempt).await?,
        Choice::Sample(probability, seed) => {
            aggregate::select_sample(scan, probability.0, seed).await?
        }
    });
    scan.context().datasets.insert_cached(cache_key, masks.clone());
    Ok(masks)
}
