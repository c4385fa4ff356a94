//! What every reply of a vault has in common: notices, and lists of bounded length.

use std::ops::Range;

use inkdex_query::QueryError;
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

/// The part of a list that a call asks for.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub(super) start: usize,
    pub(super) limit: usize,
}

impl Window {
    pub const ALL: Self = Self { start: 0, limit: usize::MAX };

    pub fn new(cursor: Option<&str>, limit: usize) -> Result<Self, QueryError> {
        let start = cursor.filter(|cursor| !cursor.is_empty()).map_or(Ok(0), str::parse::<u32>);
        Ok(Self { start: start.map_err(|_| QueryError::BadCursor)? as usize, limit })
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start..self.start.saturating_add(self.limit)
    }

    pub(super) fn cut<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.start).take(self.limit)
    }

    pub(super) fn next_cursor(self, total: usize) -> Option<String> {
        (total > self.range().end).then(|| self.range().end.to_string())
    }

    pub(super) fn page<T, U>(
        self,
        key: &'static str,
        all: Vec<T>,
        show: impl FnMut(T) -> U,
    ) -> Paged<U> {
        let total = all.len();
        Paged {
            key,
            items: self.cut(all).map(show).collect(),
            total: Some(total),
            next_cursor: self.next_cursor(total),
        }
    }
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

impl<T: Serialize> Serialize for Paged<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(self.key, &self.items)?;
        self.total.iter().try_for_each(|total| map.serialize_entry("total", total))?;
        self.next_cursor.iter().try_for_each(|cursor| map.serialize_entry("nextCursor", cursor))?;
        map.end()
    }
}
