//! Paging through lists that change while they are read.
//!
//! Invariant: an item that stays in a list is on one of its pages, whatever is written between
//! two calls, or else the cursor is refused.
//!
//! A list in reading order resumes after a path. A ranked list has no such landmark, since a write
//! moves its items. Its cursor is a digest of the items shown: if they still lead the list, the
//! rest follows, and otherwise the process must remember which they were.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use foldhash::HashSet;
use inkdex_query::QueryError;
use inkdex_text::natural_cmp;
use parking_lot::Mutex;

use crate::session::reply::Paged;

/// The latest cursors of ranked lists, oldest first.
static REMEMBERED: Mutex<VecDeque<Shown>> = Mutex::new(VecDeque::new());
const MOST_CURSORS: usize = 256;
/// Of all those cursors together.
const MOST_ITEMS: usize = 1 << 20;

/// The part of a list that a call asks for.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    pub(super) cursor: Option<&'a str>,
    pub(super) limit: usize,
}

impl<'a> Window<'a> {
    /// The whole list.
    pub const ALL: Self = Self { cursor: None, limit: usize::MAX };

    /// Up to `limit` items, from the start or after the page that gave `cursor`.
    pub fn new(cursor: Option<&'a str>, limit: usize) -> Self {
        Self { cursor: cursor.filter(|cursor| !cursor.is_empty()), limit }
    }

    /// What [`at`] was given for this `question`.
    pub(super) fn place(self, question: &impl Hash) -> Result<Option<&'a str>, QueryError> {
        let place = |cursor: &'a str| cursor.strip_prefix(&at(question, ""));
        self.cursor.map(|cursor| place(cursor).ok_or(QueryError::BadCursor)).transpose()
    }

    /// What follows the cursor in a list that is in reading order.
    pub(super) fn after_path<'l, T>(
        self,
        question: &impl Hash,
        all: &'l [T],
        path: impl Fn(&T) -> &str,
    ) -> Result<&'l [T], QueryError> {
        let shown = |last| all.partition_point(|item| natural_cmp(path(item), last).is_le());
        Ok(&all[self.place(question)?.map_or(0, shown)..])
    }

    /// A page, named `key`, of paths that are in reading order.
    pub(super) fn of_paths<'p>(
        self,
        key: &'static str,
        question: impl Hash,
        all: &[&'p str],
    ) -> Result<Paged<&'p str>, QueryError> {
        self.in_order(key, question, all, |path| path)
    }

    /// A page, named `key`, of items that are in the reading order of their paths.
    pub(super) fn in_order<T: Copy>(
        self,
        key: &'static str,
        question: impl Hash,
        all: &[T],
        path: impl Fn(&T) -> &str,
    ) -> Result<Paged<T>, QueryError> {
        let question = (key, question);
        let rest = self.after_path(&question, all, &path)?;
        let items = rest[..self.limit.min(rest.len())].to_vec();
        let last = items.last().filter(|_| items.len() < rest.len());
        let next_cursor = last.map(|last| at(&question, path(last)));
        Ok(Paged { key, items, total: Some(all.len()), next_cursor })
    }

    /// A page, named `key`, of a list in any order. `name` gives the [`id`] of an item.
    pub(super) fn of_ranked<T>(
        self,
        key: &'static str,
        question: impl Hash,
        all: Vec<T>,
        name: impl Fn(&T) -> u64,
    ) -> Result<Paged<T>, QueryError> {
        let total = Some(all.len());
        let (shown, mut items) = self.unshown((key, question), all, &name)?;
        let has_more = self.limit > 0 && items.len() > self.limit;
        items.truncate(self.limit);
        let next_cursor = has_more.then(|| shown.cursor_after(items.iter().map(name)));
        Ok(Paged { key, items, total, next_cursor })
    }

    /// The windows on several ranked lists that share one cursor; see [`joined`].
    pub(super) fn split<const LISTS: usize>(self) -> [Self; LISTS] {
        let mut cursors = self.cursor.map(|cursor| cursor.splitn(LISTS, '.'));
        [(); LISTS].map(|()| match cursors.as_mut().map(Iterator::next) {
            Some(Some("")) => Self::new(None, 0),
            own => Self { cursor: own.map(Option::unwrap_or_default), ..self },
        })
    }

    /// How many items of a ranked list the earlier pages showed.
    pub(super) fn count_shown(self) -> Result<usize, QueryError> {
        let count = |cursor: &str| cursor.split_once('-')?.0.parse::<u32>().ok();
        Ok(self.cursor.map_or(Some(0), count).ok_or(QueryError::BadCursor)? as usize)
    }

    /// What the earlier pages of a ranked list showed, and the list without it.
    pub(super) fn unshown<T>(
        self,
        question: impl Hash,
        mut all: Vec<T>,
        name: impl Fn(&T) -> u64,
    ) -> Result<(Shown, Vec<T>), QueryError> {
        let mut shown =
            Shown::new(id(question), all.iter().take(self.count_shown()?).map(&name).collect());
        match self.cursor {
            None => {}
            Some(cursor) if cursor == shown.cursor => _ = all.drain(..shown.items.len()),
            Some(cursor) => {
                let is_it =
                    |known: &&Shown| known.question == shown.question && known.cursor == cursor;
                shown = REMEMBERED.lock().iter().rfind(is_it).ok_or(QueryError::BadCursor)?.clone();
                let items: HashSet<u64> = shown.items.iter().copied().collect();
                all.retain(|item| !items.contains(&name(item)));
            }
        }
        Ok((shown, all))
    }
}

/// The items of a ranked list that some pages have shown.
#[derive(Clone)]
pub(super) struct Shown {
    question: u64,
    items: Vec<u64>,
    cursor: String,
}

impl Shown {
    fn new(question: u64, items: Vec<u64>) -> Self {
        let digest = items.iter().fold(question, |sum, item| sum.wrapping_add(*item));
        Self { question, cursor: format!("{}-{}", items.len(), digest as u32), items }
    }

    /// The cursor that follows one more page.
    pub(super) fn cursor_after(mut self, page: impl Iterator<Item = u64>) -> String {
        self.items.extend(page);
        let shown = Self::new(self.question, self.items);
        let (cursor, mut remembered) = (shown.cursor.clone(), REMEMBERED.lock());
        let mut items: usize = remembered.iter().map(|known| known.items.len()).sum();
        while remembered.len() >= MOST_CURSORS || items > MOST_ITEMS {
            items -= remembered.pop_front().map_or(0, |oldest| oldest.items.len());
        }
        remembered.push_back(shown);
        cursor
    }
}

/// The same for equal values, in every process of one build.
pub(super) fn id(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// The cursor that stands for `place` among the answers to `question`.
pub(super) fn at(question: &impl Hash, place: &str) -> String {
    format!("{:06x}:{place}", id(question) >> 40)
}

/// One cursor for several lists, if any goes on.
pub(super) fn joined<const LISTS: usize>(cursors: [&Option<String>; LISTS]) -> Option<String> {
    let goes_on = cursors.iter().any(|cursor| cursor.is_some());
    goes_on.then(|| cursors.map(|cursor| cursor.as_deref().unwrap_or_default()).join("."))
}
