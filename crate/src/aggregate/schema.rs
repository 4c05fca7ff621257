//! The structure of the records: the union over all of them, with counts.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::common::error::Result;
use crate::common::simd;
use crate::execution::{Fold, register_remote_fold};
use crate::expr::Expr;
use crate::plan::PartitionView;
use crate::value::Value;

/// Past this many fields in a record, or in a nested object, the names are taken to be ids.
const MAX_RECORD_FIELDS: usize = 16_384;
const MAX_NESTED_FIELDS: usize = 256;

/// The values at one path in the records.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Schema {
    /// The field's name; empty for the records themselves, for `items` and for `values`.
    pub name: String,
    /// How many values are here, null included.
    pub count: u64,
    pub types: TypeCounts,
    /// The objects' fields, in order of appearance.
    pub fields: Vec<Schema>,
    /// The lists' elements.
    pub items: Option<Box<Schema>>,
    /// In place of `fields` where there are too many names, as when ids are keys: all their values.
    pub values: Option<Box<Schema>>,
    #[serde(skip)]
    field_indices: HashMap<String, usize>,
}

/// How many values are of each type.
#[derive(Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TypeCounts {
    pub null: u64,
    pub boolean: u64,
    pub integer: u64,
    pub float: u64,
    /// Integers beyond 2^53.
    pub bigint: u64,
    pub string: u64,
    pub list: u64,
    pub object: u64,
}

/// Computes the [`Schema`] of all records.
#[derive(Serialize, Deserialize)]
pub struct SchemaFold;

register_remote_fold!(SchemaFold);

impl Fold for SchemaFold {
    type Partial = Schema;
    type Output = Schema;

    fn identity(&self) -> Schema {
        Schema::default()
    }

    fn map_partition(&self, view: &PartitionView) -> Result<Schema> {
        let mut schema = Schema::default();
        match view.evaluator().objects(&view.bind(&Expr::Record)?) {
            Some(records) => records.for_each(&mut |_, entries| {
                schema.add_object(&mut entries.drain(..), MAX_RECORD_FIELDS)
            }),
            None => (view.column(&Expr::Record)?.iter())
                .for_each(|record| schema.add(&record, MAX_RECORD_FIELDS)),
        }
        Ok(schema)
    }

    fn merge(&self, accumulator: &mut Schema, other: Schema) {
        accumulator.merge(other, MAX_RECORD_FIELDS);
    }

    fn finish(&self, schema: Schema) -> Result<Schema> {
        Ok(schema)
    }
}

impl Schema {
    fn add(&mut self, value: &Value, max_fields: usize) {
        let types = &mut self.types;
        *match value {
            Value::Null => &mut types.null,
            Value::Bool(_) => &mut types.boolean,
            Value::Number(number) if *number == (*number as i64) as f64 => &mut types.integer,
            Value::Number(_) => &mut types.float,
            Value::BigInt(_) => &mut types.bigint,
            Value::Text(_) => &mut types.string,
            Value::List(_) => &mut types.list,
            Value::Object(_) => return self.add_object(&mut value.entries(), max_fields),
        } += 1;
        self.count += 1;
        if let Value::List(_) = value {
            for item in value.items() {
                self.items.get_or_insert_default().add(&item, MAX_NESTED_FIELDS);
            }
        }
    }

    fn add_object(
        &mut self,
        entries: &mut dyn Iterator<Item = (Cow<str>, Value)>,
        max_fields: usize,
    ) {
        self.count += 1;
        self.types.object += 1;
        for (index, (name, value)) in entries.enumerate() {
            // Most objects have their fields in the same order, which saves looking them up.
            match self.fields.get_mut(index) {
                Some(field) if simd::bytes_equal(field.name.as_bytes(), name.as_bytes()) => {
                    field.add(&value, MAX_NESTED_FIELDS)
                }
                _ => self.get_or_insert_field(&name, max_fields).add(&value, MAX_NESTED_FIELDS),
            }
        }
    }

    fn get_or_insert_field(&mut self, name: &str, max_fields: usize) -> &mut Self {
        let mut index = self.field_indices.get(name).copied();
        if index.is_none() && self.values.is_none() && self.fields.len() < max_fields {
            index = Some(self.fields.len());
            self.field_indices.insert(name.into(), self.fields.len());
            self.fields.push(Self { name: name.into(), ..Self::default() });
        }
        match index {
            Some(index) => &mut self.fields[index],
            None => self.collapse_fields(),
        }
    }

    /// Merges all fields into `values`. Merging the early ones too keeps the counts exact.
    fn collapse_fields(&mut self) -> &mut Self {
        let values = self.values.get_or_insert_default();
        self.field_indices = HashMap::default();
        self.fields.drain(..).for_each(|field| values.merge(field, MAX_NESTED_FIELDS));
        values
    }

    fn merge(&mut self, other: Self, max_fields: usize) {
        let (types, other_types) = (&mut self.types, &other.types);
        types.null += other_types.null;
        types.boolean += other_types.boolean;
        types.integer += other_types.integer;
        types.float += other_types.float;
        types.bigint += other_types.bigint;
        types.string += other_types.string;
        types.list += other_types.list;
        types.object += other_types.object;
        self.count += other.count;
        if let Some(items) = other.items {
            self.items.get_or_insert_default().merge(*items, MAX_NESTED_FIELDS);
        }
        if let Some(values) = other.values {
            self.collapse_fields().merge(*values, MAX_NESTED_FIELDS);
        }
        for field in other.fields {
            self.get_or_insert_field(&field.name, max_fields).merge(field, MAX_NESTED_FIELDS);
        }
    }
}
