//! Takes up a list at the right place though the work has changed between two pages.
//!
//! A page knows its place by counting results, which holds only while the work stays the same. So a
//! cursor also carries a [`Bookmark`]. After a change the list is made again from its start and goes
//! on after the last result that was given, or the cursor is refused: no result is skipped in silence.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::page::Position;
use crate::{Exploration, ExploreRequest, Item, Operation, QueryError};

/// How many results may have come in before the last one that was given, and the most that are
/// made again to find it.
const SLACK: usize = 1_000;
const MOST_REMADE: usize = 20_000;

/// What the pages so far have given, and of which state of the work.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Bookmark {
    state: u32,
    /// A hash of what was asked, so that a cursor cannot page through another question.
    question: u32,
    /// A hash of the last result's ref, and how many results in a row had it: a passage may hold
    /// several matches.
    last: u32,
    run: u32,
    /// The sum of all such hashes.
    sum: u32,
}

fn digest(text: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(text.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d])
}

impl Bookmark {
    /// Splits a cursor into the page's own part and its bookmark.
    fn parse(cursor: &str) -> Option<(&str, Self)> {
        let (place, rest) = cursor.split_once('.')?;
        let numbers = rest.split('.').map(|number| u32::from_str_radix(number, 16).ok());
        let [state, question, last, run, sum] =
            numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some((place, Self { state, question, last, run, sum }))
    }

    fn after<D>(self, item: &Item<D>) -> Self {
        let last = digest(&item.reference);
        let run = if last == self.last { self.run.saturating_add(1) } else { 1 };
        Self { last, run, sum: self.sum.wrapping_add(last), ..self }
    }
}

/// The page that `request` asks for. `answer` makes a page from a cursor without its bookmark, and
/// `state` changes whenever its answers may.
pub(crate) fn page<M, O: Operation<M>>(
    operation: &O,
    request: &ExploreRequest,
    state: u32,
    answer: impl Fn(&ExploreRequest) -> Result<Exploration<O::Details>, QueryError>,
) -> Result<Exploration<O::Details>, QueryError> {
    let asked = (O::NAME, operation, &request.query, &request.path, request.until_chapter);
    let question = FixedState::default().hash_one(asked) as u32;
    let (mut page, given) = match request.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
        None => (answer(&ExploreRequest { cursor: None, ..request.clone() })?, Bookmark::default()),
        Some(cursor) => {
            let (place, given) = Bookmark::parse(cursor)
                .filter(|(_, given)| given.question == question)
                .ok_or(QueryError::BadCursor)?;
            let request = ExploreRequest { cursor: Some(place.into()), ..request.clone() };
            match given.state == state {
                true => (answer(&request)?, given),
                false => (after_change(O::IS_IN_READING_ORDER, &request, given, answer)?, given),
            }
        }
    };
    if let Some(cursor) = &mut page.next_cursor {
        let Bookmark { last, run, sum, .. } = page.results.iter().fold(given, Bookmark::after);
        *cursor += &format!(".{state:x}.{question:x}.{last:x}.{run:x}.{sum:x}");
    }
    Ok(page)
}

fn after_change<D>(
    is_in_reading_order: bool,
    request: &ExploreRequest,
    given: Bookmark,
    answer: impl Fn(&ExploreRequest) -> Result<Exploration<D>, QueryError>,
) -> Result<Exploration<D>, QueryError> {
    let Position { result, byte } = request.cursor.as_deref().unwrap_or_default().parse()?;
    if byte > 0 || result > MOST_REMADE {
        return Err(QueryError::StaleCursor);
    }
    let first = |limit| {
        answer(&ExploreRequest {
            limit,
            budget_tokens: usize::MAX,
            cursor: None,
            ..request.clone()
        })
    };
    // In a ranked list a result may have risen past the last one given, and would never come.
    let remade = first(if is_in_reading_order { result + SLACK } else { result })?;
    let mut reached = Bookmark::default();
    let last = remade.results.iter().position(|item| {
        reached = reached.after(item);
        match is_in_reading_order {
            true => (reached.last, reached.run) == (given.last, given.run),
            false => reached.sum == given.sum,
        }
    });
    let before = first(last.ok_or(QueryError::StaleCursor)? + 1)?;
    match before.next_cursor {
        Some(cursor) => answer(&ExploreRequest { cursor: Some(cursor), ..request.clone() }),
        None => Ok(Exploration { results: Vec::new(), ..before }),
    }
}
