//! The values of a file's first records, by field path.

use foldhash::HashMap;

use crate::review::fields::LIST_SEPARATOR;
use crate::table::Table;
use crate::value::{Value, is_missing};

/// Enough to classify a field. A sparse field is sampled for up to `MAX_RECORD_COUNT` records.
const MAX_VALUE_COUNT: usize = 200;
const MAX_RECORD_COUNT: u32 = 2000;
/// Parsing nested values is the costly part, so it is done for fewer records.
const MAX_NESTED_RECORD_COUNT: u32 = 100;
const MAX_ELEMENT_COUNT: usize = 20;
/// Records that use ids as keys have an unbounded number of paths.
const MAX_PATH_COUNT: usize = 1000;
const MAX_DEPTH: usize = 16;

/// The first values at one path.
pub(super) struct FieldSample<'a> {
    pub path: String,
    /// Whether the path leads into a nested value.
    pub is_nested: bool,
    /// None is missing.
    pub values: Vec<Value<'a>>,
    /// For each value, the record or list element that holds it.
    pub owner_ids: Vec<u32>,
}

impl<'a> FieldSample<'a> {
    /// The pairs of values that this field and `other` have in the same record.
    pub fn zip(&self, other: &'a Self) -> impl Iterator<Item = (&Value<'a>, &Value<'a>)> {
        self.owner_ids.iter().zip(&self.values).filter_map(|(id, value)| {
            Some((value, &other.values[other.owner_ids.binary_search(id).ok()?]))
        })
    }
}

#[derive(Default)]
pub(super) struct Sample<'a> {
    /// In order of appearance.
    pub fields: Vec<FieldSample<'a>>,
    indices: HashMap<String, usize>,
    owner_count: u32,
}

impl<'a> Sample<'a> {
    pub fn from_table(table: &'a Table) -> Self {
        let (mut sample, mut path) = (Self::default(), String::new());
        for row in 0..MAX_RECORD_COUNT.min(table.len() as u32) {
            let (owner_id, descends) = (sample.create_owner_id(), row < MAX_NESTED_RECORD_COUNT);
            for (name, value) in table.entries(row) {
                name.clone_into(&mut path);
                if descends {
                    sample.add_children(&mut path, &value, owner_id, 1);
                }
                sample.add_value(&path, false, value, owner_id);
            }
        }
        for name in table.field_names().take(MAX_PATH_COUNT) {
            sample.add_value(name, false, Value::Null, 0);
        }
        sample
    }

    /// The sample that has each of `values` at its path, in a record of its own.
    pub fn from_values(values: impl Iterator<Item = (&'a str, Value<'a>)>) -> Self {
        let mut sample = Self::default();
        for (path, value) in values {
            let owner_id = sample.create_owner_id();
            sample.add_children(&mut path.into(), &value, owner_id, 1);
            sample.add_value(path, false, value, owner_id);
        }
        sample
    }

    pub fn get_field(&self, path: Option<&str>) -> Option<&FieldSample<'a>> {
        Some(&self.fields[*self.indices.get(path?)?])
    }

    pub fn get_values(&self, path: Option<&str>) -> &[Value<'a>] {
        self.get_field(path).map_or(&[], |field| &field.values)
    }

    /// Whether some record has `path`, or the list that it indexes.
    pub fn has_path(&self, path: &str) -> bool {
        let element = path.rsplit_once('.').filter(|(_, index)| index.parse::<i32>().is_ok());
        self.indices.contains_key(path)
            || element.is_some_and(|(list, _)| self.indices.contains_key(list))
    }

    fn create_owner_id(&mut self) -> u32 {
        self.owner_count += 1;
        self.owner_count
    }

    fn add_children(&mut self, path: &mut String, value: &Value, owner_id: u32, depth: usize) {
        if depth > MAX_DEPTH || !matches!(value, Value::Object(_) | Value::List(_)) {
            return;
        }
        self.add_entries(path, ".", value, owner_id, depth);
        for element in value.items().take(MAX_ELEMENT_COUNT) {
            let element_id = self.create_owner_id();
            self.add_entries(path, LIST_SEPARATOR, &element, element_id, depth);
        }
    }

    fn add_entries(
        &mut self,
        path: &mut String,
        separator: &str,
        object: &Value,
        owner_id: u32,
        depth: usize,
    ) {
        let parent_length = path.len();
        for (name, child) in object.entries().take(MAX_PATH_COUNT) {
            path.extend([separator, &name]);
            self.add_children(path, &child, owner_id, depth + 1);
            self.add_value(path, true, child.into_owned(), owner_id);
            path.truncate(parent_length);
        }
    }

    fn add_value(&mut self, path: &str, is_nested: bool, value: Value<'a>, owner_id: u32) {
        let index = self.indices.get(path).copied().unwrap_or(self.fields.len());
        if index == self.fields.len() && index < MAX_PATH_COUNT {
            self.indices.insert(path.into(), index);
            let (values, owner_ids) = Default::default();
            self.fields.push(FieldSample { path: path.into(), is_nested, values, owner_ids });
        }
        if let Some(field) = self.fields.get_mut(index)
            && field.values.len() < MAX_VALUE_COUNT
            && !is_missing(&value)
        {
            field.values.push(value);
            field.owner_ids.push(owner_id);
        }
    }
}
