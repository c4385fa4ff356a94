//! What every reply of a vault has in common: notices, and lists of bounded length.

use inkdex_storage::Notice;
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::error::WikiError;

/// What a tool returns.
#[derive(Clone, Debug, Serialize)]
pub struct Reply<T> {
    /// The answer.
    #[serde(flatten)]
    pub found: T,
    /// What was skipped or is in doubt.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "serialize_bounded")]
    pub notices: Vec<Notice>,
}

impl<T> Reply<T> {
    /// An answer with no notice.
    pub fn new(found: T) -> Self {
        Self { found, notices: Vec::new() }
    }

    /// The same reply with more notices.
    pub fn with(mut self, notices: impl IntoIterator<Item = Notice>) -> Self {
        self.notices.extend(notices);
        self
    }
}

fn serialize_bounded<S: Serializer>(notices: &[Notice], serializer: S) -> Result<S::Ok, S::Error> {
    Notice::bounded(notices).serialize(serializer)
}

pub(super) type Listing<T> = Result<Reply<Paged<T>>, WikiError>;

/// A page of a list, serialised with `items` under the name `key`.
#[derive(Clone, Debug)]
pub struct Paged<T> {
    pub(super) key: &'static str,
    /// The items of this page.
    pub items: Vec<T>,
    /// The length of the whole list. Absent where counting would cost more than answering.
    pub total: Option<usize>,
    /// The cursor of the next page, if there is one.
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
