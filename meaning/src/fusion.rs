//! Joins the hits by words and the hits by vectors in one order, with a reranker's scores.

use std::ops::Range;

use inkdex_query::{Candidate, Candidates, QueryError, View, excerpt};
use inkdex_storage::Place;
use rayon::prelude::*;

use crate::ModelError;
use crate::language::Language;
use crate::model::Runner;
use crate::windows::{Passage, WINDOW_BYTES};

/// How many of the nearest windows are ranked. Any other window counts as the next after them.
pub(crate) const NEAREST: usize = 200;
/// How many of them become candidates.
const FROM_VECTORS: usize = 30;
/// A search's time is nearly all the reranker's. So it reads as many windows as this many
/// multiplications a token pay for, but no fewer or more than these.
const RERANKING_COST: usize = 260_000_000;
const RERANKED: (usize, usize) = (10, 24);
/// The rank by words of a window that no word led to.
const UNMATCHED: usize = 40;
/// A rank's worth has fallen to half at this place. Worths are added, so a hit that is first in one
/// list stays high, however low it is in the other.
const HALF_RANK: f32 = 5.0;
/// What a rank by vector is worth beside one by words: in the order of the hits, and in choosing
/// those that the reranker reads.
const VECTOR_WEIGHT: f32 = 0.4;
const VECTOR_WEIGHT_FOR_READING: f32 = 0.8;
/// What a unit of the reranker's log-odds is worth.
const ODDS_WEIGHT: f32 = 0.15;

/// A window that may be shown, with what speaks for it.
pub(crate) struct Contender {
    candidate: Candidate,
    window: Range<usize>,
    /// What a model is given for it.
    pub input: String,
    pub language: Language,
    by_words: usize,
    by_vector: usize,
    /// What the reranker adds to its merit.
    bonus: f32,
}

impl Contender {
    /// The window around what the words matched, or else the candidate's own range.
    fn new(view: &View, candidate: Candidate, by_words: Option<usize>) -> Result<Self, QueryError> {
        let file = view.open(candidate.place.file)?;
        let passage = Passage::read(view.snapshot, &file.detail, candidate.place.passage)?;
        let length = passage.text.len();
        let inside = |at: usize| at.clamp(passage.start, length);
        let mut window = inside(candidate.focus.start)..inside(candidate.focus.end);
        if by_words.is_some() {
            window = excerpt::around(&passage.text, passage.start..length, window, WINDOW_BYTES);
        }
        Ok(Self {
            candidate,
            input: passage.input(window.clone()),
            window,
            language: passage.language(),
            by_words: by_words.unwrap_or(UNMATCHED),
            by_vector: NEAREST,
            bonus: 0.0,
        })
    }

    fn merit(&self, vector_weight: f32) -> f32 {
        let worth = |rank: usize| HALF_RANK / (HALF_RANK + rank as f32);
        worth(self.by_words) + vector_weight * worth(self.by_vector) + self.bonus
    }

    /// Whether most of another window is in this one.
    fn covers(&self, place: Place, other: &Range<usize>) -> bool {
        let shared =
            self.window.end.min(other.end).saturating_sub(self.window.start.max(other.start));
        self.candidate.place == place && 3 * shared >= 2 * other.len()
    }
}

/// The hits by words, in their order.
pub(crate) fn by_words(view: &View, found: &Candidates) -> Result<Vec<Contender>, QueryError> {
    let ranked = found.by_words.iter().enumerate();
    ranked.map(|(rank, candidate)| Contender::new(view, candidate.clone(), Some(rank))).collect()
}

/// Adds the nearest windows that meet the query's conditions, and orders all by both ranks.
pub(crate) fn add_nearest(
    view: &View,
    found: &Candidates,
    nearest: Vec<(Place, Range<usize>)>,
    contenders: &mut Vec<Contender>,
) -> Result<(), QueryError> {
    let mut added = 0;
    for (rank, (place, focus)) in nearest.into_iter().enumerate() {
        if let Some(same) = contenders.iter_mut().find(|it| it.covers(place, &focus)) {
            same.by_vector = same.by_vector.min(rank);
        } else if added < FROM_VECTORS && (found.admits)(place)? {
            let mut contender = Contender::new(view, Candidate { place, focus }, None)?;
            contender.by_vector = rank;
            contenders.push(contender);
            added += 1;
        }
    }
    sort(contenders, VECTOR_WEIGHT);
    Ok(())
}

/// Reorders the best windows. One in a language that the model does not know keeps its place.
pub(crate) fn rerank(
    runner: &Runner,
    found: &Candidates,
    contenders: &mut Vec<Contender>,
) -> Result<(), ModelError> {
    sort(contenders, VECTOR_WEIGHT_FOR_READING);
    let count = (RERANKING_COST / runner.shape().cost()).clamp(RERANKED.0, RERANKED.1);
    let is_read = |(rank, contender): &(usize, &Contender)| {
        *rank < count
            && runner.model.card.languages.may_include(contender.language, &contender.input)
    };
    let places: Vec<_> =
        contenders.iter().enumerate().filter(is_read).map(|(rank, _)| rank).collect();
    // A window often has "he" or another name for the one in the question, so it is told who is there.
    let input = |Contender { candidate, input, .. }: &Contender| {
        (found.subject_in)(candidate.place)
            .map_or_else(|| input.clone(), |name| format!("{name}: {input}"))
    };
    let (query, inputs) =
        (found.query, Vec::from_iter(places.iter().map(|&rank| input(&contenders[rank]))));
    let scores = inputs.par_iter().with_max_len(1).map(|input| runner.score(query, input));
    let scores: Vec<_> = scores.collect::<Result<_, _>>()?;
    let mut read = Vec::new();
    for (&rank, odds) in places.iter().zip(scores).rev() {
        read.push(Contender { bonus: ODDS_WEIGHT * odds, ..contenders.remove(rank) });
    }
    sort(&mut read, VECTOR_WEIGHT);
    places.into_iter().zip(read).for_each(|(rank, contender)| contenders.insert(rank, contender));
    Ok(())
}

fn sort(contenders: &mut [Contender], vector_weight: f32) {
    let merit = |it: &Contender| it.merit(vector_weight);
    let order = |it: &Contender| (it.candidate.place, it.window.start);
    contenders.sort_by(|a, b| merit(b).total_cmp(&merit(a)).then(order(a).cmp(&order(b))));
}

/// Each passage once, at its best window.
pub(crate) fn passages(contenders: Vec<Contender>) -> Vec<Candidate> {
    let mut best: Vec<Candidate> = Vec::new();
    for Contender { candidate, .. } in contenders {
        if best.iter().all(|earlier| earlier.place != candidate.place) {
            best.push(candidate);
        }
    }
    best
}
