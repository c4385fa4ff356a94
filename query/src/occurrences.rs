//! Finds a phrase: the index names the passages where it may start, and their text settles it.

use std::ops::Range;

use inkdex_storage::{
    Catalog, FileDetail, Keeping, PassageIndex, PassageNumber, Place, Postings, Selection,
    Snapshot, StorageError, TextReader,
};
use inkdex_text::{
    Counting, Folded, JOINED_TERM, MOST_FREQUENT, Phrase, PhraseMatch, fold, fold_into,
    joined_words,
};
use rayon::prelude::*;

use crate::QueryError;
use crate::view::{OpenFile, View};

/// Reading the list of one more term costs more than reading the few passages that it would rule out.
const MOST_TERMS: usize = 12;
/// A match may hold more tokens than its phrase: those of the links and tags that it passes over.
const MOST_TOKENS_AN_ATOM: usize = 4;
/// Fewer passages than this are not worth waking another thread for.
const PASSAGES_A_TASK: usize = 48;
const MOST_TASKS: usize = 128;

/// The matches that start in one passage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub place: Place,
    pub count: usize,
    /// How many folded bytes at the passage's start belong to a match from the one before.
    taken: usize,
    /// How far its own last match runs into the next.
    overrun: usize,
    /// The passage may have a word in pieces, which takes longer to look for.
    may_join: bool,
}

impl Tally {
    fn new(place: Place, count: usize) -> Self {
        Self { place, count, taken: 0, overrun: 0, may_join: true }
    }
}

/// The passages that hold any of some terms.
struct AnyOf<'a>(Vec<Postings<'a>>);

impl<'a> AnyOf<'a> {
    fn new(snapshot: &'a Snapshot, terms: &[String]) -> Result<Self, StorageError> {
        terms.iter().map(|term| snapshot.postings(term)).collect::<Result<_, _>>().map(Self)
    }

    fn stored_len(&self) -> u32 {
        self.0.iter().map(Postings::stored_len).sum()
    }

    fn select(&self, within: &Selection) -> Result<Selection, StorageError> {
        let mut lists = self.0.iter();
        lists.try_fold(Selection::default(), |held, list| Ok(held.union(list.select(within)?)))
    }
}

/// Every passage of `within` where a match can start, and few others.
pub fn phrase_candidates(
    view: &View,
    phrase: &Phrase,
    within: &Selection,
) -> Result<Selection, QueryError> {
    let (snapshot, mut seen) = (view.snapshot, foldhash::HashSet::default());
    let mut lists = Vec::new();
    for (index, term) in
        phrase.terms().into_iter().enumerate().filter(|(_, term)| seen.insert(term.clone()))
    {
        lists.push((AnyOf::new(snapshot, &[term])?, index == 0 && phrase.starts_with_term()));
    }
    for (opens, terms) in phrase.pair_terms().take(MOST_TERMS) {
        lists.push((AnyOf::new(snapshot, &terms)?, opens));
    }
    lists.sort_by_key(|(list, _)| list.stored_len());
    let Some((rarest, opens)) = lists.first() else { return Ok(Selection::default()) };
    let holders = rarest.select(within)?;
    let whole = lists[1..]
        .iter()
        .take(MOST_TERMS)
        .try_fold(holders.clone(), |holders, (list, _)| list.select(&holders))?;

    // A match runs on into the next passage, and further only through passages shorter than itself.
    let reach = |from: PassageNumber, step: fn(&Catalog, u32) -> u32| {
        let mut room = Some(phrase.atom_count() * MOST_TOKENS_AN_ATOM);
        std::iter::successors(Some(from), move |&passage| {
            let (left, next) = (room?, step(snapshot, passage));
            room = left.checked_sub((*snapshot.lengths().get(next as usize)?).into());
            Some(next)
        })
    };
    let (next, previous) = (Catalog::next, Catalog::previous);
    let mut starts = match opens {
        true => holders,
        false => {
            within.intersect(&holders.iter().flat_map(|holder| reach(holder, previous)).collect())
        }
    };
    if let Some(endings) = phrase.endings() {
        starts = AnyOf::new(snapshot, &endings)?.select(&starts)?;
    }
    starts = starts.without(&whole);
    for (rank, (list, opens)) in lists.iter().enumerate().skip(1) {
        if *opens {
            starts = list.select(&starts)?;
        } else if rank < MOST_TERMS {
            let holders =
                list.select(&starts.iter().flat_map(|start| reach(start, next)).collect())?;
            starts = starts
                .iter()
                .filter(|&start| reach(start, next).any(|passage| holders.contains(passage)))
                .collect();
        }
    }
    Ok(starts.union(whole))
}

/// The passages where matches start, in reading order. Matches do not overlap.
pub(crate) fn tally_matches(
    view: &View,
    phrase: &Phrase,
    within: &Selection,
) -> Result<Vec<Tally>, QueryError> {
    let mut tallies = tally_each(view, phrase, within)?;
    for index in 1..tallies.len() {
        let Tally { place, overrun, .. } = tallies[index - 1];
        if overrun > 0 && tallies[index].place == (Place { passage: place.passage + 1, ..place }) {
            tallies[index].taken = overrun;
            count_in_text(view, phrase, &mut tallies[index..=index], Keeping::All)?;
        }
    }
    tallies.retain(|tally| tally.count > 0);
    Ok(tallies)
}

/// The passages of `within` for which [`starts_in`] holds.
pub(crate) fn phrase_holders(
    view: &View,
    phrase: &Phrase,
    within: &Selection,
) -> Result<Selection, QueryError> {
    let tallies = tally_each(view, phrase, within)?.into_iter().filter(|tally| tally.count > 0);
    Ok(tallies.filter_map(|tally| view.snapshot.number(tally.place)).collect())
}

/// Whether a match of the phrase starts in the passage.
pub fn starts_in(view: &View, phrase: &Phrase, place: Place) -> Result<bool, QueryError> {
    let mut tally = [Tally::new(place, 0)];
    count_in_text(view, phrase, &mut tally, Keeping::All)?;
    Ok(tally[0].count > 0)
}

/// Counts in each candidate as if no match came in from the passage before.
fn tally_each(view: &View, phrase: &Phrase, within: &Selection) -> Result<Vec<Tally>, QueryError> {
    let snapshot = view.snapshot;
    let (counted, candidates) = match phrase.counting() {
        Some(counting) => count_in_index(snapshot, &counting, within)?,
        None => (Vec::new(), phrase_candidates(view, phrase, within)?),
    };
    let joining = match phrase.opens_with_word() {
        true => snapshot.postings(JOINED_TERM)?.select(&candidates)?,
        false => Selection::default(),
    };
    let unread = |passage| Tally {
        may_join: joining.contains(passage),
        ..Tally::new(snapshot.place(passage), 0)
    };
    let mut tallies: Vec<_> = candidates.iter().map(unread).collect();
    tallies.sort_by_key(|tally| tally.place);
    match tallies.len() {
        ..=PASSAGES_A_TASK => count_in_text(view, phrase, &mut tallies, Keeping::All)?,
        count => {
            let keeping = Keeping::for_pass(count);
            let tasks = tallies.par_chunks_mut(PASSAGES_A_TASK.max(count / MOST_TASKS));
            tasks.try_for_each(|some| count_in_text(view, phrase, some, keeping))?
        }
    }
    tallies.extend(counted);
    tallies.sort_by_key(|tally| tally.place);
    Ok(tallies)
}

/// The tallies that the index can give, and the passages of `within` that must be read instead.
fn count_in_index(
    snapshot: &Snapshot,
    Counting { term, less, unsure }: &Counting,
    within: &Selection,
) -> Result<(Vec<Tally>, Selection), StorageError> {
    let unsure = AnyOf::new(snapshot, unsure)?.select(within)?;
    let sure = within.without(&unsure);
    let mut others = Vec::new();
    if let Some(less) = less {
        snapshot.postings(less)?.visit(&sure, |passages, counts| {
            others.extend(passages.iter().copied().zip(counts.iter().copied()))
        })?;
    }
    let (list, mut others) = (snapshot.postings(term)?, others.into_iter().peekable());
    let (mut tallies, mut capped) = (Vec::new(), Selection::default());
    list.visit(&sure, |passages, counts| {
        for (&passage, &count) in passages.iter().zip(counts) {
            let other = others.next_if(|other| other.0 == passage).map_or(0, |other| other.1);
            match count {
                MOST_FREQUENT => capped.push(passage..passage + 1),
                _ => tallies.push(Tally::new(snapshot.place(passage), (count - other) as usize)),
            }
        }
    })?;
    Ok((tallies, unsure.union(capped)))
}

/// The matches that a tally counted, in bytes from the start of its passage.
pub(crate) fn locate_matches(
    view: &View,
    phrase: &Phrase,
    file: &OpenFile,
    tally: &Tally,
) -> Result<Vec<Range<usize>>, QueryError> {
    let mut found = Vec::new();
    let mut scanner = Scanner::new(phrase, TextReader::new(view.snapshot, Keeping::All));
    let (read, _) = scanner.scan(&file.detail, tally, |range| found.push(range))?;
    let text = view.snapshot.text(&file.detail, read)?;
    let folded = Folded::new(&text);
    Ok(found.into_iter().map(|range| folded.source_range(&text, range)).collect())
}

/// The matches that start in a passage, in bytes from its start.
pub(crate) fn matches_in(
    view: &View,
    phrase: &Phrase,
    file: &OpenFile,
    passage: PassageIndex,
) -> Result<Vec<Range<usize>>, QueryError> {
    locate_matches(view, phrase, file, &Tally::new(Place { file: file.index, passage }, 0))
}

fn count_in_text(
    view: &View,
    phrase: &Phrase,
    tallies: &mut [Tally],
    keeping: Keeping,
) -> Result<(), QueryError> {
    let mut scanner = Scanner::new(phrase, TextReader::new(view.snapshot, keeping));
    for of_one_file in tallies.chunk_by_mut(|a, b| a.place.file == b.place.file) {
        let detail = scanner.reader.detail(&view.snapshot.files()[of_one_file[0].place.file])?;
        for tally in of_one_file {
            let mut count = 0;
            (_, tally.overrun) = scanner.scan(&detail, tally, |_| count += 1)?;
            tally.count = count;
        }
    }
    Ok(())
}

/// Looks for a phrase in one passage after another.
struct Scanner<'a> {
    phrase: &'a Phrase,
    reader: TextReader<'a>,
    folded: String,
}

impl<'a> Scanner<'a> {
    fn new(phrase: &'a Phrase, reader: TextReader<'a>) -> Self {
        Self { phrase, reader, folded: String::new() }
    }

    /// Calls `found` with each match that starts in a tally's passage, in folded bytes. Returns the
    /// text that had to be read for that, and how far the last match runs past the passage.
    fn scan(
        &mut self,
        detail: &FileDetail,
        tally: &Tally,
        mut found: impl FnMut(Range<usize>),
    ) -> Result<(Range<u64>, usize), QueryError> {
        let (mut read, mut from) = (detail.passage_range(tally.place.passage), tally.taken);
        fold_into(&self.reader.text(detail, read.clone())?, &mut self.folded);
        let own = self.folded.len();
        let may_join = tally.may_join && self.phrase.opens_with_word();
        let joined = if may_join { joined_words(&self.folded) } else { Vec::new() };
        loop {
            match self.phrase.find(&self.folded, from..own, &joined) {
                Some(PhraseMatch::Whole(range)) => {
                    from = range.end;
                    found(range);
                }
                Some(PhraseMatch::Unfinished)
                    if read.end < detail.contiguous_range(read.start).end =>
                {
                    let next = detail.passage_range(detail.passage_at(read.end));
                    read.end = next.end;
                    self.folded.push_str(&fold(&self.reader.text(detail, next)?));
                }
                _ => return Ok((read, from.saturating_sub(own))),
            }
        }
    }
}
