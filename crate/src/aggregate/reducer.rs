//! The built-in reducers, each over all of a partition's groups at once.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::candidate::compare_numbers_first;
use super::key::{EncodedKeys, KeyHash, NULL_HASH};
use super::moments::Moments;
use super::quantile::interpolate_quantile;
use crate::common::error::Result;
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::table::{Column, HeapSize};
use crate::value::{Value, from_sort_key, to_sort_key};

/// An aggregate function and its argument. All skip nulls.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "ReducerNode"))]
pub struct Reducer {
    pub method: Method,
    pub of: Expr,
    /// A quantile's fraction, from 0 to 1, or a variance's delta degrees of freedom.
    pub parameter: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Method {
    Count,
    Sum,
    Mean,
    Var,
    Std,
    Min,
    Max,
    First,
    Quantile,
    CountDistinct,
}

/// One reducer's state for each of some groups.
#[derive(Clone, Serialize, Deserialize)]
pub enum ReducerStates {
    Counts(Vec<f64>),
    Moments(Vec<Moments>),
    Values(Vec<Value<'static>>),
    /// A quantile's sort keys, or the hashes of distinct values. Only these grow with their group.
    Lists(Vec<Vec<KeyHash>>),
}

impl Reducer {
    pub fn new(method: Method, of: Expr) -> Self {
        Self { method, of, parameter: 0.0 }
    }

    /// The states of `count` groups without records.
    pub(super) fn create_states(&self, count: usize) -> ReducerStates {
        use Method::*;
        match self.method {
            Count => ReducerStates::Counts(vec![0.0; count]),
            Sum | Mean | Var | Std => ReducerStates::Moments(vec![Moments::default(); count]),
            Min | Max | First => ReducerStates::Values(vec![Value::Null; count]),
            Quantile | CountDistinct => ReducerStates::Lists(vec![Vec::new(); count]),
        }
    }

    /// The states of `count` groups, given the group that each of the view's records is in.
    pub(super) fn compute_states(
        &self,
        view: &PartitionView,
        group_ids: &[u32],
        count: usize,
    ) -> Result<ReducerStates> {
        let groups = || group_ids.iter().map(|&group| group as usize);
        let mut states = self.create_states(count);
        match &mut states {
            ReducerStates::Counts(counts) => match view.column(&self.of)? {
                Column::Constant(value, _) if !value.is_null() => {
                    *counts = count_group_sizes(group_ids, count)
                }
                column => (groups().zip(column.iter()))
                    .for_each(|(group, value)| counts[group] += f64::from(!value.is_null())),
            },
            ReducerStates::Moments(moments) => {
                let numbers = view.numbers(&self.of)?;
                let present = || groups().zip(&numbers).filter(|(_, number)| !number.is_nan());
                accumulate_sums(group_ids, &numbers, moments);
                if matches!(self.method, Method::Var | Method::Std) {
                    for (group, number) in present() {
                        moments[group].squared_deviations +=
                            (number - moments[group].mean()).powi(2);
                    }
                }
            }
            ReducerStates::Values(values) => (groups().zip(view.column(&self.of)?.iter()))
                .for_each(|(group, value)| self.update_extremum(&mut values[group], &value)),
            ReducerStates::Lists(lists) if self.method == Method::Quantile => {
                let numbers = groups().zip(view.numbers(&self.of)?).filter(|(_, n)| !n.is_nan());
                numbers.for_each(|(group, number)| lists[group].push(to_sort_key(number).into()));
            }
            ReducerStates::Lists(lists) => {
                let keys = EncodedKeys::compute(view, &self.of, false)?;
                for (group, code) in groups().zip(keys.codes) {
                    let hash = keys.dictionary.hashes[code as usize];
                    lists[group].extend((hash != NULL_HASH).then_some(hash));
                }
                lists.iter_mut().for_each(sort_and_dedup);
            }
        }
        Ok(states)
    }

    /// Merges the states of later records into `accumulator`; each of `index_pairs` is an index in `other` and one in `accumulator`.
    pub(super) fn merge(
        &self,
        accumulator: &mut ReducerStates,
        other: &ReducerStates,
        index_pairs: &[(u32, u32)],
    ) {
        let index_pairs = index_pairs.iter().map(|&(from, to)| (from as usize, to as usize));
        match (accumulator, other) {
            (ReducerStates::Counts(accumulator), ReducerStates::Counts(other)) => {
                index_pairs.for_each(|(from, to)| accumulator[to] += other[from]);
            }
            (ReducerStates::Moments(accumulator), ReducerStates::Moments(other)) => {
                index_pairs.for_each(|(from, to)| accumulator[to].merge(&other[from]));
            }
            (ReducerStates::Values(accumulator), ReducerStates::Values(other)) => {
                index_pairs.for_each(|(from, to)| {
                    self.update_extremum(&mut accumulator[to], &other[from])
                });
            }
            (ReducerStates::Lists(accumulator), ReducerStates::Lists(other)) => {
                index_pairs.for_each(|(from, to)| accumulator[to].extend(&other[from]));
            }
            _ => unreachable!("a reducer's states are of one kind"),
        }
    }

    /// Each group's result.
    pub(super) fn finish(&self, states: ReducerStates) -> Column<'static> {
        let finish_moments = |moments: Moments| match self.method {
            Method::Sum => moments.sum(),
            Method::Mean => moments.mean(),
            Method::Var => moments.variance(self.parameter),
            _ => moments.variance(self.parameter).sqrt(),
        };
        let finish_list = |mut list: Vec<KeyHash>| match self.method {
            Method::Quantile if list.is_empty() => f64::NAN,
            Method::Quantile => {
                list.sort_unstable();
                let get_at_rank = |rank| from_sort_key(list[rank as usize] as u64);
                interpolate_quantile(list.len() as u64, self.parameter, get_at_rank)
            }
            _ => {
                sort_and_dedup(&mut list);
                list.len() as f64
            }
        };
        match states {
            ReducerStates::Counts(counts) => Column::Numbers(counts),
            ReducerStates::Moments(all) => {
                Column::Numbers(all.into_iter().map(finish_moments).collect())
            }
            ReducerStates::Values(values) => Column::Values(values),
            ReducerStates::Lists(lists) => {
                Column::Numbers(lists.into_iter().map(finish_list).collect())
            }
        }
    }

    #[inline(always)]
    fn update_extremum(&self, current: &mut Value<'static>, next: &Value) {
        let replaces = match self.method {
            _ if next.is_null() => false,
            _ if current.is_null() => true,
            Method::Min => compare_numbers_first(next, current, Ordering::reverse).is_gt(),
            Method::Max => compare_numbers_first(next, current, |order| order).is_gt(),
            _ => false,
        };
        if replaces {
            *current = next.clone().into_owned();
        }
    }
}

/// How often each of `count` groups occurs. Adding to one integer again and again is far faster
/// than adding to one float.
#[inline(never)]
fn count_group_sizes(groups: &[u32], count: usize) -> Vec<f64> {
    let mut sizes = vec![0_u32; count];
    groups.iter().for_each(|&group| sizes[group as usize] += 1);
    sizes.into_iter().map(f64::from).collect()
}

/// Adds each number other than NaN to its group's count and sum.
#[inline(never)]
fn accumulate_sums(groups: &[u32], numbers: &[f64], moments: &mut [Moments]) {
    for (&group, &number) in groups.iter().zip(numbers) {
        let is_present = !number.is_nan();
        moments[group as usize].add(is_present.into(), if is_present { number } else { 0.0 });
    }
}

fn sort_and_dedup(hashes: &mut Vec<KeyHash>) {
    hashes.sort_unstable();
    hashes.dedup();
    hashes.shrink_to_fit();
}

impl ReducerStates {
    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Counts(counts) => Self::Counts(counts[range].to_vec()),
            Self::Moments(moments) => Self::Moments(moments[range].to_vec()),
            Self::Values(values) => Self::Values(values[range].to_vec()),
            Self::Lists(lists) => Self::Lists(lists[range].to_vec()),
        }
    }
}

impl HeapSize for ReducerStates {
    fn heap_size(&self) -> usize {
        match self {
            Self::Counts(counts) => counts.heap_size(),
            Self::Moments(moments) => moments.heap_size(),
            Self::Values(values) => {
                values.heap_size()
                    + values.iter().flat_map(Value::as_str).map(str::len).sum::<usize>()
            }
            Self::Lists(lists) => {
                lists.heap_size() + lists.iter().map(Vec::heap_size).sum::<usize>()
            }
        }
    }
}
