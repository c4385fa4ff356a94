//! One page of results: as many as the limit and the token budget allow, and the way to the next.

use crate::{Exploration, ExploreRequest, Item, QueryError, reference};

/// Where a page starts: a result, and for one that did not fit its page, a byte in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Position {
    pub result: usize,
    pub byte: usize,
}

pub(crate) struct Page<'a> {
    request: &'a ExploreRequest,
    pub start: Position,
    results: Vec<Item>,
    tokens_left: usize,
}

impl<'a> Page<'a> {
    pub fn new(request: &'a ExploreRequest) -> Result<Self, QueryError> {
        let mut page = Self {
            request,
            start: Position::default(),
            results: Vec::new(),
            tokens_left: request.budget_tokens,
        };
        if let Some(cursor) = request.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
            let mut numbers =
                cursor.split('-').map(|number| number.parse::<u32>().map(|number| number as usize));
            let (Some(Ok(result)), Some(Ok(byte))) = (numbers.next(), numbers.next()) else {
                return Err(QueryError::BadCursor);
            };
            page.start = Position { result, byte };
            if page.cursor(page.start) != cursor {
                return Err(QueryError::BadCursor);
            }
        }
        Ok(page)
    }

    /// The page of `all` that the request asks for. `make` gives a result with an excerpt of some size.
    pub fn of<T>(
        request: &'a ExploreRequest,
        all: &[T],
        size: usize,
        make: impl Fn(&T, usize) -> Result<Item, QueryError>,
    ) -> Result<Exploration, QueryError> {
        let mut page = Self::new(request)?;
        for one in all.iter().skip(page.start.result) {
            if page.is_full() || !page.try_push_sized(size, |size| make(one, size))? {
                break;
            }
        }
        Ok(page.finish(all.len()))
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.results.len() >= self.request.limit
    }

    /// The number of the result that would come next.
    pub fn next_result(&self) -> usize {
        self.start.result + self.results.len()
    }

    /// Adds a result if there is room for its excerpt.
    pub fn try_push(&mut self, item: Item) -> bool {
        let hops = item.details.path_evidence.iter().flatten().map(|hop| &hop.evidence);
        let tokens = hops
            .chain([&item.evidence])
            .map(|evidence| self.request.tokenizer.count(&evidence.excerpt));
        let left = self.tokens_left.checked_sub(tokens.sum());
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
        make: impl Fn(usize) -> Result<Item, QueryError>,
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
    pub fn push_last(&mut self, item: Item) {
        self.tokens_left = 0;
        self.results.push(item);
    }

    /// `total` counts the results of all pages.
    pub fn finish(self, total: usize) -> Exploration {
        let next = Position { result: self.next_result(), byte: 0 };
        self.finish_at(next, total)
    }

    pub fn finish_at(self, next: Position, total: usize) -> Exploration {
        let truncated = next.result < total;
        let mut answer = Exploration {
            truncated,
            next_cursor: truncated.then(|| self.cursor(next)),
            ..Exploration::default()
        };
        answer.metrics.candidate_count = total as u64;
        answer.metrics.omitted_estimate = total.saturating_sub(next.result) as u64;
        Exploration { results: self.results, ..answer }
    }

    /// Ends in a check of the question, so that a cursor cannot page through another one.
    fn cursor(&self, Position { result, byte }: Position) -> String {
        let ExploreRequest { operation, query, path, target_chapter, until_chapter, .. } =
            self.request;
        let ExploreRequest { other, max_hops, .. } = self.request;
        let check = reference(
            "",
            &[
                &format!(
                    "{operation:?} {target_chapter:?} {until_chapter:?} {path:?} {other:?} {max_hops}"
                ),
                query,
            ],
        );
        format!("{result}-{byte}-{}", &check[1..7])
    }
}
