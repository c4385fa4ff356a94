//! What every reply of a vault has in common: notices, and lists of bounded length.

use inkdex_storage::Notice;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::LibraryError;
use crate::indexing::bounded;

#[derive(Clone, Debug, Serialize)]
pub struct Reply<T> {
    #[serde(flatten)]
    pub found: T,
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_bounded")]
    pub notices: Vec<Notice>,
}

impl<T> Reply<T> {
    pub fn new(found: T) -> Self {
        Self { found, notices: Vec::new() }
    }

    pub fn with(mut self, notices: impl IntoIterator<Item = Notice>) -> Self {
        self.notices.extend(notices);
        self
    }
}

fn serialize_bounded<S: Serializer>(notices: &[Notice], serializer: S) -> Result<S::Ok, S::Error> {
    bounded(notices).serialize(serializer)
}

pub(super) type Listing<T> = Result<Reply<Paged<T>>, LibraryError>;

/// Serialised with `items` under the name `key`.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub(super) key: &'static str,
    pub items: Vec<T>,
    /// Absent where counting would cost more than answering.
    pub total: Option<usize>,
    pub next_cursor: Option<String>,
}

impl<T> Paged<T> {
    pub(super) fn map<U>(self, show: impl FnMut(T) -> U) -> Paged<U> {
        let Self { key, items, total, next_cursor } = self;
        Paged { key, items: items.into_iter().map(show).collect(), total, next_cursor }
    }
}

impl<T: Serialize> Serialize for Paged<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(self.key, &self.items)?;
        self.total.iter().try_for_each(|total| map.serialize_entry("total", total))?;
        self.next_cursor.iter().try_for_each(|cursor| map.serialize_entry("nextCursor", cursor))?;
        map.end()
    }
}
