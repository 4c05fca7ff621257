//! Dictionary encoding of a partition's keys, cached so that grouping again only counts.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::dictionary::KeyDictionary;
use super::hash::{GroupIdMap, KeyHash, hash_column, hash_entries};
use crate::common::error::Result;
use crate::expr::{Evaluator, Expr};
use crate::plan::PartitionView;
use crate::table::{Column, HeapSize};

/// Marks a key or a record that a filter has excluded.
pub const ABSENT: u32 = u32::MAX;

/// The keys of a view's records.
pub struct EncodedKeys {
    /// Each record's index in the dictionary.
    pub codes: Vec<u32>,
    /// For each key, the index of its first record, or [`ABSENT`].
    pub first_indices: Vec<u32>,
    pub dictionary: Arc<KeyDictionary>,
}

impl EncodedKeys {
    /// Encodes the values of `expr`. Without `keeps_values`, the dictionary holds only hashes.
    ///
    /// The first query's keys are cached, and serve any narrower filter. Those of all rows are
    /// computed once other queries have requested that many rows in total.
    pub fn compute(view: &PartitionView, expr: &Expr, keeps_values: bool) -> Result<Self> {
        let (evaluator, expr) = (view.evaluator(), view.bind(expr)?);
        let compute = |evaluator: &Evaluator| CachedKeys::new(evaluator, &expr, keeps_values);
        let first = evaluator.get_or_compute_selected(("first keys", &expr, keeps_values), compute);
        if let Some(members) = first.select_rows(view.rows()) {
            return Ok(members);
        }
        let subtract_rows = |remaining: usize| Some(remaining.saturating_sub(view.len()));
        let is_uncached = first
            .unrequested_rows
            .fetch_update(Relaxed, Relaxed, subtract_rows)
            .is_ok_and(|remaining| remaining > view.len());
        let keys = if is_uncached {
            compute(&evaluator).into()
        } else {
            evaluator.get_or_compute(("keys", &expr, keeps_values), compute)
        };
        Ok(keys.select_rows(view.rows()).expect("the keys are of these rows"))
    }
}

/// The keys of some of a table's rows.
struct CachedKeys {
    /// By row, an index into the dictionary, or [`ABSENT`].
    codes: Vec<u32>,
    dictionary: Arc<KeyDictionary>,
    /// The table's row count, less the rows that queries have requested.
    unrequested_rows: AtomicUsize,
}

impl CachedKeys {
    /// `None` unless all of `rows` have their key here.
    fn select_rows(&self, rows: &[u32]) -> Option<EncodedKeys> {
        let (codes, keys) = (self.gather_codes(rows)?, self.dictionary.hashes.len());
        // With few keys, all of them usually occur in a short prefix.
        let prefix_indices = find_first_indices(&codes[..codes.len().min(32 * keys)], keys);
        let is_complete = codes.len() <= 32 * keys || !prefix_indices.contains(&ABSENT);
        let first_indices =
            if is_complete { prefix_indices } else { find_first_indices(&codes, keys) };
        Some(EncodedKeys { codes, first_indices, dictionary: self.dictionary.clone() })
    }

    #[inline(never)]
    fn gather_codes(&self, rows: &[u32]) -> Option<Vec<u32>> {
        let (by_row, mut codes) = (&self.codes[..], vec![0; rows.len()]);
        for (code, &row) in codes.iter_mut().zip(rows) {
            *code = Some(by_row[row as usize]).filter(|&code| code != ABSENT)?;
        }
        Some(codes)
    }

    fn new(evaluator: &Evaluator, expr: &Expr, keeps_values: bool) -> Self {
        let (hashes, column) = match (!keeps_values).then(|| evaluator.objects(expr)).flatten() {
            Some(objects) => {
                let mut hashes = Vec::with_capacity(evaluator.len());
                objects.for_each(&mut |_, entries| hashes.push(hash_entries(entries)));
                (hashes, None)
            }
            None => {
                let column = evaluator.column(expr);
                (hash_column(&column), keeps_values.then_some(column))
            }
        };
        let (group_ids, ids, first_rows) = assign_group_ids(&hashes);
        let order = argsort_hashes(&group_ids.hashes);
        let (mut dictionary, mut codes_by_id) = (KeyDictionary::default(), vec![0; order.len()]);
        dictionary.hashes = order.iter().map(|&id| group_ids.hashes[id]).collect();
        for (code, &id) in order.iter().enumerate() {
            codes_by_id[id] = code as u32;
            match &column {
                Some(Column::Values(keys)) => dictionary.values.push(&keys[first_rows[id]]),
                Some(keys) => dictionary.values.push(&keys.get(first_rows[id])),
                None => {}
            }
        }
        dictionary.values.shrink_to_fit();
        let (rows, table_row_count) = evaluator.rows();
        let codes = scatter_codes(table_row_count, rows, &ids, &codes_by_id);
        Self {
            codes,
            dictionary: dictionary.into(),
            unrequested_rows: (table_row_count - rows.len()).into(),
        }
    }
}

/// The first index in `codes` of each code below `keys`.
#[inline(never)]
fn find_first_indices(codes: &[u32], keys: usize) -> Vec<u32> {
    let mut first_indices = vec![ABSENT; keys];
    codes
        .iter()
        .enumerate()
        .rev()
        .for_each(|(index, &code)| first_indices[code as usize] = index as u32);
    first_indices
}

/// Returns the id map, the id of each of `hashes`, and the first index of each id.
#[inline(never)]
fn assign_group_ids(hashes: &[KeyHash]) -> (GroupIdMap, Vec<u32>, Vec<usize>) {
    let mut group_ids = GroupIdMap::with_capacity(hashes.len());
    let (mut ids, mut first_indices) = (vec![0; hashes.len()], Vec::new());
    for (index, &hash) in hashes.iter().enumerate() {
        let (id, is_new) = group_ids.get_or_insert(hash);
        if is_new {
            first_indices.push(index);
        }
        ids[index] = id;
    }
    (group_ids, ids, first_indices)
}

/// The code of each row of the table; [`ABSENT`] for those not in `rows`.
#[inline(never)]
fn scatter_codes(table_row_count: usize, rows: &[u32], ids: &[u32], codes: &[u32]) -> Vec<u32> {
    let mut by_row = vec![ABSENT; table_row_count];
    rows.iter().zip(ids).for_each(|(&row, &index)| by_row[row as usize] = codes[index as usize]);
    by_row
}

/// The indices of `hashes` in ascending order. They are uniform, so bucketing each by its leading
/// bits leaves only neighbours to swap.
fn argsort_hashes(hashes: &[KeyHash]) -> Vec<usize> {
    let bucket = |hash: KeyHash| (((hash >> 96) as u64 * hashes.len() as u64) >> 32) as usize;
    let mut starts = vec![0; hashes.len() + 1];
    hashes.iter().for_each(|&hash| starts[bucket(hash) + 1] += 1);
    (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
    let (mut ends, mut order) = (starts.clone(), vec![0; hashes.len()]);
    for (index, &hash) in hashes.iter().enumerate() {
        let (start, mut slot) = (starts[bucket(hash)], ends[bucket(hash)]);
        ends[bucket(hash)] += 1;
        while slot > start && hashes[order[slot - 1]] > hash {
            order[slot] = order[slot - 1];
            slot -= 1;
        }
        order[slot] = index;
    }
    order
}

impl HeapSize for CachedKeys {
    fn heap_size(&self) -> usize {
        self.codes.heap_size() + self.dictionary.heap_size()
    }
}
