//! A query's passages from best to worst: the reordered top, then the rest of the first pass.

mod fused;

use std::borrow::Cow;
use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;
use inkdex_storage::{Notice, PassageNumber, Place, Selection};
use inkdex_text::{Code, TokenKind};

use super::first_pass::FirstPass;
use super::marks::{Mark, densest};
use super::matches::Matches;
use super::parse::{Origin, Query};
use super::scorer::Hit;
use super::signals;
use crate::QueryError;
use crate::occurrences::matches_in;
use crate::view::View;

/// How many hits are looked through for the spelling of a corrected word.
const SPELLING_HITS: usize = 20;

/// The hits of a query, handed out best first.
pub struct Ranking<'a> {
    pub(crate) matches: Matches<'a>,
    first_pass: FirstPass<'a>,
    /// What is left of the hits that the signals ordered.
    reranked: VecDeque<Hit>,
    /// The passages that came in as leads or by meaning, and that the first pass may yet reach.
    led: Vec<Place>,
    corrections: Option<Notice>,
    /// The part of a passage for which a model chose it.
    pub(crate) focuses: HashMap<PassageNumber, Range<usize>>,
    model_notices: Vec<Notice>,
}

impl<'a> Ranking<'a> {
    /// `expected` is how many hits the caller is likely to take.
    pub fn new(
        view: &'a View<'a>,
        query: &'a Query,
        scope: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        Self::among(view, query, scope, scope, expected)
    }

    /// Ranks only the `eligible` passages, by the statistics of all of `scope`.
    pub fn among(
        view: &'a View<'a>,
        query: &'a Query,
        scope: &'a Selection,
        eligible: &'a Selection,
        expected: usize,
    ) -> Result<Self, QueryError> {
        let (mut matches, reach) = (Matches::new(view, query, scope)?, signals::reach(query));
        let mut first_pass =
            FirstPass::new(view, query, &matches.weighed, eligible, expected.max(reach))?;
        let best = std::iter::from_fn(|| first_pass.next().transpose()).take(reach);
        let mut best: Vec<_> = best.collect::<Result<_, _>>()?;
        let mut led = Vec::new();
        for lead in query.question.iter().flat_map(|question| &question.background.leads) {
            if best.iter().all(|hit| hit.place != lead.place) {
                best.extend(first_pass.admit(lead.place)?);
                led.push(lead.place);
            }
        }
        signals::rerank(&mut matches, &mut best)?;
        let corrections = corrections(&mut matches, &best)?;
        let mut ranking = Self {
            matches,
            first_pass,
            reranked: best.into(),
            led,
            corrections,
            focuses: HashMap::default(),
            model_notices: Vec::new(),
        };
        if let Some(meaning) = &view.meaning
            && query.misquotation.is_none()
            && !query.text.trim().is_empty()
        {
            ranking.fuse(&**meaning)?;
        }
        Ok(ranking)
    }

    /// The best hit that has not been handed out yet.
    pub fn next_hit(&mut self) -> Result<Option<Hit>, QueryError> {
        if let Some(hit) = self.reranked.pop_front() {
            return Ok(Some(hit));
        }
        loop {
            match self.first_pass.next()? {
                Some(hit) if self.led.contains(&hit.place) => {}
                hit => return Ok(hit),
            }
        }
    }

    /// Where the query's terms are in a hit's passage.
    pub fn marks(&mut self, hit: Hit) -> Result<Rc<[Mark]>, QueryError> {
        self.matches.marks(hit)
    }

    /// What an excerpt of `size` bytes must show of a hit, counted from its passage's start.
    pub fn core(&self, hit: Hit, marks: &[Mark], size: usize) -> Result<Range<usize>, QueryError> {
        let phrase = match self.matches.query.required.first() {
            Some(phrase) => matches_in(
                self.matches.view,
                phrase,
                &self.matches.view.open(hit.place.file)?,
                hit.place.passage,
            )?
            .into_iter()
            .next(),
            None => None,
        };
        if let (None, Some(focus)) = (&phrase, self.focuses.get(&hit.passage)) {
            return Ok(core_of_focus(focus, marks, &self.matches.weighed.weights, size));
        }
        let sentence =
            self.matches.cores.get(&hit.passage).filter(|it| (1..=size).contains(&it.len()));
        Ok(phrase
            .or(sentence.cloned())
            .or_else(|| Some(densest(marks, &self.matches.weighed.weights, size * 3 / 4)?.0))
            .unwrap_or(0..0))
    }

    /// How the query was read.
    pub fn notices(&self) -> impl Iterator<Item = Notice> {
        self.unmatched()
            .into_iter()
            .chain(self.corrections.clone())
            .chain(self.model_notices.clone())
    }

    /// A lower bound on the number of hits. Counting them all would undo the pruning.
    pub fn at_least(&self) -> Result<usize, QueryError> {
        let Matches { query, weighed, .. } = &self.matches;
        let mut sought = (0..query.terms.len()).filter(|&term| query.terms[term].boost > 0.0);
        let most = match self.first_pass.eligible() {
            Some(Cow::Borrowed(_)) => sought.map(|term| weighed.holders[term]).max().unwrap_or(0),
            Some(Cow::Owned(eligible)) => sought.try_fold(0, |most, term| {
                weighed.body[term].postings.count(eligible).map(|count| count.max(most))
            })?,
            None => 0,
        };
        Ok(most as usize)
    }

    /// Names the words that no passage in scope has.
    fn unmatched(&self) -> Option<Notice> {
        let missing = self.matches.query.terms.iter().zip(&self.matches.weighed.holders).filter(
            |(term, holders)| **holders == 0 && term.origin == Origin::Typed && !term.is_prefix,
        );
        // In a question, a pair of characters is as likely to lie across two words as to be one.
        let is_question = self.matches.query.question.is_some();
        let words: Vec<_> = missing
            .filter(|(term, _)| !(is_question && matches!(term.kind, TokenKind::Pair(..))))
            .filter(|(term, _)| term.kind != TokenKind::Compound || !term.word.contains('\''))
            .map(|(term, _)| &*term.word)
            .collect();
        let named = &words[..words.len().min(20)];
        let more = if named.len() < words.len() {
            format!(" and {} more", words.len() - named.len())
        } else {
            String::new()
        };
        (!words.is_empty()).then(|| {
            Notice::new(
                Code::UnmatchedTerms,
                format!("No passage has: {}{more}.", named.join(", ")),
            )
        })
    }
}

/// All of a focus if that fits in `size` bytes, or else its densest stretch, or else its start.
fn core_of_focus(
    focus: &Range<usize>,
    marks: &[Mark],
    weights: &[u32],
    size: usize,
) -> Range<usize> {
    if focus.len() <= size {
        return focus.clone();
    }
    let from = &marks[marks.partition_point(|mark| mark.range.start < focus.start)..];
    let inside = &from[..from.partition_point(|mark| mark.range.start < focus.end)];
    densest(inside, weights, size * 3 / 4).map_or(focus.start..focus.start, |(core, _)| core)
}

/// Says what each word that no passage has was taken for, in the spelling of the best hits.
fn corrections(matches: &mut Matches, best: &[Hit]) -> Result<Option<Notice>, QueryError> {
    let mut taken = BTreeMap::<usize, Vec<String>>::new();
    for (index, term) in matches.query.terms.iter().enumerate() {
        let typed = match term.origin {
            Origin::Guess(typed) => typed,
            Origin::Variant(typed)
                if matches.weighed.holders[typed] == 0 && !matches.query.terms[typed].is_prefix =>
            {
                typed
            }
            _ => continue,
        };
        let mut word = term.word.clone();
        for &hit in best.iter().take(SPELLING_HITS) {
            if let Some(mark) = matches.marks(hit)?.iter().find(|mark| mark.term == index) {
                word = matches.text(hit)?[mark.range.clone()].split_whitespace().collect();
                break;
            }
        }
        taken.entry(typed).or_default().push(word);
    }
    let each = |(typed, words): (&usize, &Vec<String>)| {
        format!("{} as {}", matches.query.terms[*typed].word, words.join(", "))
    };
    let all: Vec<_> = taken.iter().map(each).collect();
    Ok((!all.is_empty())
        .then(|| Notice::new(Code::TermsCorrected, format!("Searched for {}.", all.join("; ")))))
}
