//! The front matter of a note in the form that the index keeps.

use serde::{Deserialize, Serialize};

/// Ends a field.
const END: char = '\u{1c}';
/// Comes before each value.
const VALUE: char = '\u{1f}';

/// A note's top-level keys and their values, in one string, since a vault's are all held in memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fields(String);

/// What kind of value a key has. The discriminant is the byte that opens a stored field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum FieldShape {
    /// One value, or none.
    Scalar = b's',
    /// A list of single values.
    List = b'l',
    /// A map, or a list of lists or maps. Its values are not kept.
    Nested = b'n',
}

/// One key of a note's front matter.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The key as it is written.
    pub key: &'a str,
    /// The kind of its value.
    pub shape: FieldShape,
    values: &'a str,
}

impl Fields {
    /// Adds a key with those of its values that are not blank.
    pub fn push(&mut self, key: &str, shape: FieldShape, values: &[String]) {
        self.0.push(char::from(shape as u8));
        self.0.extend(key.split([END, VALUE]));
        for value in values.iter().map(|value| value.trim()).filter(|value| !value.is_empty()) {
            self.0.push(VALUE);
            self.0.extend(value.split([END, VALUE]));
        }
        self.0.push(END);
    }

    /// The keys in their order, the blank ones too.
    pub fn iter(&self) -> impl Iterator<Item = Field<'_>> {
        self.0.split_terminator(END).filter_map(|stored| {
            let (shape, rest) = stored.split_at_checked(1)?;
            let shapes = [FieldShape::Scalar, FieldShape::List, FieldShape::Nested];
            let shape = shapes.into_iter().find(|&known| shape.as_bytes() == [known as u8])?;
            let (key, values) = rest.split_once(VALUE).unwrap_or((rest, ""));
            Some(Field { key, shape, values })
        })
    }

    /// The key of this name, in any case.
    pub fn get(&self, key: &str) -> Option<Field<'_>> {
        self.iter().find(|field| field.key.eq_ignore_ascii_case(key))
    }

    /// A key's value, or the first item of its list.
    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.values().next()
    }
}

impl<'a> Field<'a> {
    /// Its value, or the items of its list, as they were written.
    pub fn values(self) -> impl Iterator<Item = &'a str> {
        self.values.split_terminator(VALUE)
    }

    /// Whether nothing follows the key. An empty list is something.
    pub fn is_blank(self) -> bool {
        self.shape == FieldShape::Scalar && self.values.is_empty()
    }
}
