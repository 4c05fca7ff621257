//! The equality of `eq`, `isIn`, `contains` and joins.
//!
//! A number equals text that parses to it, because a CSV file cannot say which of the two an id
//! is. Two texts are equal only if they are identical, so the relation is not transitive, and
//! groups use the strict equality of [`Value`]'s `Eq` instead.

use foldhash::HashMap;

use super::Value;

impl Value<'_> {
    pub fn loosely_equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(text), number @ (Value::Number(_) | Value::BigInt(_)))
            | (number @ (Self::Number(_) | Self::BigInt(_)), Value::Text(text)) => {
                Value::parse_number(text).as_ref() == Some(number)
            }
            _ => self == other,
        }
    }
}

/// A hash index that finds values by [`Value::loosely_equals`].
#[derive(Default)]
pub struct ValueIndex {
    /// The positions of each value, ascending.
    positions: HashMap<Value<'static>, Vec<u32>>,
    /// The positions of numeric texts, by the number that they parse to.
    text_positions: HashMap<Value<'static>, Vec<u32>>,
}

impl ValueIndex {
    pub fn new(values: Vec<Value<'static>>) -> Self {
        let mut index = Self::default();
        for (value, position) in values.into_iter().zip(0..) {
            if let Some(number) = value.as_str().and_then(Value::parse_number) {
                index.text_positions.entry(number.into_owned()).or_default().push(position);
            }
            index.positions.entry(value).or_default().push(position);
        }
        index
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.find(value).iter().any(|positions| !positions.is_empty())
    }

    /// Replaces `positions` with those of all values that equal `value`, ascending.
    pub fn find_all(&self, value: &Value, positions: &mut Vec<u32>) {
        let [same_type, other_type] = self.find(value);
        positions.clear();
        positions.extend(same_type.iter().chain(other_type));
        if !same_type.is_empty() && !other_type.is_empty() {
            positions.sort_unstable();
        }
    }

    fn find<'a>(&'a self, value: &'a Value) -> [&'a [u32]; 2] {
        let get = |map: &'a HashMap<Value<'a>, Vec<u32>>, key: &Value<'a>| map.get(key);
        let other_type = match value {
            Value::Text(text) => Value::parse_number(text).and_then(|n| get(&self.positions, &n)),
            _ => get(&self.text_positions, value),
        };
        [get(&self.positions, value), other_type].map(|found| found.map_or(&[][..], Vec::as_slice))
    }
}

#[cfg(test)]
#[test]
fn index_finds_exactly_the_loosely_equal_values() {
    let list = Value::from_json(
        r#"[1, "1", "1.0", "01", 1.0, true, "true", -0.0, "0", 1e20, "1e20", 100000000000000000000,
            "100000000000000000000", [1], ["1"], {"a": 1, "b": 2}, {"b": 2, "a": 1}, "", null]"#,
    );
    let values: Vec<_> = list.items().map(Value::into_owned).collect();
    let (index, mut actual) = (ValueIndex::new(values.clone()), Vec::new());
    for value in &values {
        let equal = values.iter().zip(0..).filter(|(other, _)| value.loosely_equals(other));
        index.find_all(value, &mut actual);
        assert_eq!(actual, equal.map(|(_, position)| position).collect::<Vec<u32>>(), "{value}");
    }
}
