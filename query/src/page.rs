//! One page of results: as many as the limit and the token budget allow, and the way to the next.

use crate::{Details, Exploration, ExploreRequest, Item, NoDetails, QueryError};

/// Where a page starts: a result, and for one that did not fit its page, a byte in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub result: usize,
    pub byte: usize,
}

impl std::str::FromStr for Position {
    type Err = QueryError;

    fn from_str(cursor: &str) -> Result<Self, QueryError> {
        let number = |text: &str| text.parse::<u32>().ok().map(|number| number as usize);
        let read = |(result, byte)| Some(Self { result: number(result)?, byte: number(byte)? });
        cursor.split_once('-').and_then(read).ok_or(QueryError::BadCursor)
    }
}

/// A page that is being filled.
pub struct Page<'a, D = NoDetails> {
    request: &'a ExploreRequest,
    /// Where this page starts.
    pub start: Position,
    results: Vec<Item<D>>,
    tokens_left: usize,
}

impl<'a, D: Details> Page<'a, D> {
    /// An empty page, at the request's cursor.
    pub fn new(request: &'a ExploreRequest) -> Result<Self, QueryError> {
        let start = request.cursor.as_deref().map_or(Ok(Position::default()), str::parse)?;
        Ok(Self { request, start, results: Vec::new(), tokens_left: request.budget_tokens })
    }

    /// The page of `all` that the request asks for. `make` gives a result with an excerpt of some size.
    pub fn of<T>(
        request: &'a ExploreRequest,
        all: &[T],
        size: usize,
        make: impl Fn(&T, usize) -> Result<Item<D>, QueryError>,
    ) -> Result<Exploration<D>, QueryError> {
        let mut page = Self::new(request)?;
        for one in all.iter().skip(page.start.result) {
            if page.is_full() || !page.try_push_sized(size, |size| make(one, size))? {
                break;
            }
        }
        Ok(page.finish(all.len()))
    }

    /// Whether it has no result yet.
    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    /// Whether it has as many results as were asked for.
    pub fn is_full(&self) -> bool {
        self.results.len() >= self.request.limit
    }

    /// The number of the result that would come next.
    pub fn next_result(&self) -> usize {
        self.start.result + self.results.len()
    }

    /// Adds a result if there is room for its excerpt.
    pub fn try_push(&mut self, item: Item<D>) -> bool {
        let tokens = item
            .details
            .evidence()
            .chain([&item.evidence])
            .map(|evidence| self.request.tokenizer.count(&evidence.excerpt))
            .sum();
        let left = self.tokens_left.checked_sub(tokens);
        let Some(left) = left.filter(|_| !self.is_full()) else { return false };
        self.tokens_left = left;
        self.results.push(item);
        true
    }

    /// Adds the result that `make` gives for an excerpt of `size` bytes. The first of a page is
    /// shortened until it fits, down to the match itself, so that paging always moves on.
    pub fn try_push_sized(
        &mut self,
        mut size: usize,
        make: impl Fn(usize) -> Result<Item<D>, QueryError>,
    ) -> Result<bool, QueryError> {
        while !self.try_push(make(size)?) {
            if !self.is_empty() {
                return Ok(false);
            }
            size /= 2;
            if size == 0 {
                self.push_last(make(0)?);
                break;
            }
        }
        Ok(true)
    }

    /// Adds a result whatever it costs, and spends the budget.
    pub fn push_last(&mut self, item: Item<D>) {
        self.tokens_left = 0;
        self.results.push(item);
    }

    /// `total` counts the results of all pages.
    pub fn finish(self, total: usize) -> Exploration<D> {
        let next = Position { result: self.next_result(), byte: 0 };
        self.finish_at(next, total)
    }

    /// Ends the page, with the next one starting at `next`.
    pub fn finish_at(self, next: Position, total: usize) -> Exploration<D> {
        let truncated = next.result < total;
        let mut answer = Exploration {
            truncated,
            next_cursor: truncated.then(|| format!("{}-{}", next.result, next.byte)),
            ..Exploration::default()
        };
        answer.metrics.candidate_count = total as u64;
        answer.metrics.omitted_estimate = total.saturating_sub(next.result) as u64;
        Exploration { results: self.results, ..answer }
    }
}
