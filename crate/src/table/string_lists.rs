//! Lists of strings in one buffer. As JSON, each step from words to n-grams to records would have to
//! serialize and parse them again.

use std::borrow::Cow;
use std::ops::Range;

use super::{CellType, Column, HeapSize, TableBuilder, gather};
use crate::common::short_string_cache::ShortStringCache;
use crate::common::simd;
use crate::value::Value;

/// A list of strings, or null, for each record of a partition.
#[derive(Clone, Debug, Default)]
pub struct StringLists {
    text: String,
    /// Spans of `text`. They may overlap.
    items: Vec<Range<usize>>,
    /// The range of `items` in each list.
    lists: Vec<Option<Range<usize>>>,
}

impl StringLists {
    /// With capacity for about `bytes` of text in words.
    pub fn with_capacity(bytes: usize) -> Self {
        let items = Vec::with_capacity(bytes / 5);
        Self { text: String::with_capacity(bytes), items, lists: Vec::new() }
    }

    /// With capacity for the words of `texts`.
    pub fn with_capacity_for(texts: &[Option<Cow<str>>]) -> Self {
        Self::with_capacity(texts.iter().flatten().map(|text| text.len()).sum())
    }

    /// The lists of `column`, without the elements that cannot be coerced to text.
    pub fn from_column(column: Column) -> Self {
        if let Column::Lists(lists) = column {
            return *lists;
        }
        let mut lists = Self::default();
        for value in column.iter() {
            lists.push_list(matches!(value, Value::List(_)).then_some(value), |lists, list| {
                list.items().filter_map(Value::into_text).for_each(|item| lists.push(&item));
            });
        }
        lists
    }

    /// Adds the list that `fill` makes of `source`, or null if `source` is `None`.
    #[inline(always)]
    pub fn push_list<T>(&mut self, source: Option<T>, fill: impl FnOnce(&mut Self, T)) {
        let first = self.items.len();
        let list = source.map(|source| fill(self, source)).map(|()| first..self.items.len());
        self.lists.push(list);
    }

    /// Adds an item to the list that is being filled.
    #[inline(always)]
    pub fn push(&mut self, item: &str) {
        let start = self.write(item);
        self.push_span(start..start + item.len());
    }

    /// Appends `text` for items to point into, and returns its offset.
    #[inline(always)]
    pub fn write(&mut self, text: &str) -> usize {
        simd::append_str(&mut self.text, text);
        self.text.len() - text.len()
    }

    /// Adds an item that has been written already.
    #[inline(always)]
    pub fn push_span(&mut self, span: Range<usize>) {
        self.items.push(span);
    }

    #[inline(always)]
    pub fn slice(&self, span: Range<usize>) -> &str {
        &self.text[span]
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    /// The size of the buffer.
    pub fn text_bytes(&self) -> usize {
        self.text.len()
    }

    /// The items of one list.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Option<impl ExactSizeIterator<Item = &str>> {
        let items = &self.items[self.lists[index].clone()?];
        Some(items.iter().map(|item| self.slice(item.clone())))
    }

    #[inline(never)]
    pub(super) fn value(&self, index: usize) -> Value<'static> {
        self.get(index).map_or(Value::Null, |items| Value::list(items.map(Value::from)))
    }

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        Self { lists: gather(&self.lists, rows), ..self.clone() }
    }

    /// Drops the items for which `predicate` is false.
    pub fn retain(&mut self, predicate: &dyn Fn(&str) -> bool) {
        let (mut cache, mut retained_count) = (ShortStringCache::default(), 0);
        for list in self.lists.iter_mut().flatten() {
            let first = retained_count;
            let items = &mut self.items[retained_count..list.end];
            retained_count += compact_items(items, list.start - retained_count, |item| {
                cache.get_or_compute(&self.text, item, predicate)
            });
            *list = first..retained_count;
        }
        self.items.truncate(retained_count);
    }

    /// A record for each item, on the `line` of its list.
    pub fn into_records(self, line: impl Fn(usize) -> u32) -> TableBuilder {
        let mut table = TableBuilder::new(self.text.into_bytes());
        table.reserve(self.items.len());
        for (index, list) in self.lists.into_iter().enumerate() {
            table.add_scalars(&self.items[list.unwrap_or_default()], CellType::Text, line(index));
        }
        table
    }
}

/// Moves the items from `start` that match `predicate` to the front, and returns their count.
#[inline(never)]
fn compact_items(
    items: &mut [Range<usize>],
    start: usize,
    mut predicate: impl FnMut(Range<usize>) -> bool,
) -> usize {
    let mut retained_count = 0;
    for index in start..items.len() {
        items[retained_count] = items[index].clone();
        retained_count += usize::from(predicate(items[retained_count].clone()));
    }
    retained_count
}

impl HeapSize for StringLists {
    fn heap_size(&self) -> usize {
        self.text.capacity() + self.items.heap_size() + self.lists.heap_size()
    }
}
