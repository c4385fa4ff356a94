//! A query, with where it matches.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use inkdex_storage::{PassageNumber, Selection, StoredText};

use super::marks::{Mark, Marker};
use super::parse::Query;
use super::scorer::Hit;
use super::weighed::Weighed;
use crate::{QueryError, View};

/// What signals and excerpts know of a query. A passage's text is scanned once, when first needed.
pub(crate) struct Matches<'a> {
    pub view: &'a View<'a>,
    pub query: &'a Query,
    pub weighed: Weighed<'a>,
    /// What a hit's excerpt must show, where a signal knows better than its densest stretch.
    pub cores: HashMap<PassageNumber, Range<usize>>,
    marker: Marker<'a>,
    marked: HashMap<PassageNumber, Rc<[Mark]>>,
}

impl<'a> Matches<'a> {
    pub fn new(view: &'a View, query: &'a Query, scope: &'a Selection) -> Result<Self, QueryError> {
        let (weighed, marker) =
            (Weighed::new(view.snapshot, query, scope)?, Marker::new(&query.terms));
        Ok(Self {
            view,
            query,
            weighed,
            cores: HashMap::default(),
            marker,
            marked: HashMap::default(),
        })
    }

    /// The text of a hit's passage.
    pub fn text(&self, hit: Hit) -> Result<StoredText, QueryError> {
        self.view.passage_text(&self.view.open(hit.place.file)?, hit.place.passage)
    }

    /// Where the query's terms are in a hit's passage.
    pub fn marks(&mut self, hit: Hit) -> Result<Rc<[Mark]>, QueryError> {
        if let Some(marks) = self.marked.get(&hit.passage) {
            return Ok(marks.clone());
        }
        let marks = self.marker.marks(&self.text(hit)?).into();
        Ok(self.marked.entry(hit.passage).or_insert(marks).clone())
    }
}
