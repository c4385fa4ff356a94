//! The work's own ranking, with each note counted once, at its best passage.

use std::borrow::Cow;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use inkdex_storage::{
    Catalog, FileIndex, Note, Notice, PassageIndex, PassageNumber, Selection, Snapshot,
};
use inkdex_text::label_terms;
use inkdex_text::paths::{covers, name_key};
use serde::Serialize;

use crate::engine::check_length;
use crate::search::{
    Marker, Query, Ranking, densest, forgive, nothing_to_match, with_excluded_words,
};
use crate::view::{OpenFile, View};
use crate::{Engine, Hit, QueryError, excerpt};

/// In bytes. The first is about 24 words; a tight budget takes the next.
pub const SNIPPET_SIZES: [usize; 4] = [160, 120, 84, 48];
/// A filter that lets fewer than one file in this many pass is applied before the ranking.
const FEW_FILES: usize = 20;

/// The conditions that a note must meet.
#[derive(Clone, Debug, Default, Hash)]
pub struct NoteFilter {
    /// A folder that it lies under.
    pub folder: Option<String>,
    /// Covers the tags nested under it.
    pub tag: Option<String>,
    /// Its `type`.
    pub kind: Option<String>,
    /// The only files that may pass, by their numbers in the catalog.
    pub files: Option<FixedBitSet>,
}

impl NoteFilter {
    fn admits(&self, note: &Note) -> bool {
        let has_kind =
            |wanted: &String| note.kind.as_deref().map(name_key) == Some(name_key(wanted));
        self.kind.as_ref().is_none_or(has_kind)
            && self.tag.as_ref().is_none_or(|wanted| has_tag(note, wanted))
    }

    /// The passages of `within` whose notes may pass, as far as the index can tell.
    fn candidates<'a>(
        &self,
        view: &View,
        within: &'a Selection,
    ) -> Result<Cow<'a, Selection>, QueryError> {
        let snapshot = view.snapshot;
        let mut candidates = Cow::Borrowed(within);
        if let Some(folder) = &self.folder {
            let files = snapshot.numbered_files();
            let inside = files.filter(|(_, file)| covers(folder, &file.path));
            let passages = inside.flat_map(|(file, _)| snapshot.numbers(file, PassageIndex::ALL));
            candidates = Cow::Owned(within.intersect(&passages.collect()));
        }
        // Where many files pass, it is quicker to skip the hits in the others. A model reads too few.
        if let Some(files) = &self.files
            && (files.count_ones(..) * FEW_FILES < files.len() || view.meaning.is_some())
        {
            let passages = files
                .ones()
                .flat_map(|file| snapshot.numbers(FileIndex::new(file), PassageIndex::ALL));
            candidates = Cow::Owned(candidates.intersect(&passages.collect()));
        }
        let tag = self.tag.as_deref().map(|tag| tag.trim_start_matches('#'));
        let mut openings = None;
        for term in label_terms(self.kind.as_deref(), tag) {
            let among = openings.as_ref().unwrap_or(&*candidates);
            openings = Some(snapshot.postings(&term)?.select(among)?);
        }
        Ok(openings.map_or(candidates, |openings| Cow::Owned(whole_notes(snapshot, &openings))))
    }
}

/// Whether a note has a tag, or one nested under it.
pub(crate) fn has_tag(note: &Note, wanted: &str) -> bool {
    note.tags.iter().any(|tag| covers(wanted.trim_start_matches('#'), tag))
}

/// Every passage of the notes that have one of `passages`.
pub(crate) fn whole_notes(catalog: &Catalog, passages: &Selection) -> Selection {
    passages
        .iter()
        .flat_map(|at| catalog.numbers(catalog.place(at).file, PassageIndex::ALL))
        .collect()
}

/// A note that a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NoteHit {
    /// Its path in the vault.
    pub path: String,
    /// Its title.
    pub title: String,
    /// A verbatim piece of the lines named.
    pub snippet: String,
    /// How well it matches, beside the other hits.
    pub score: f64,
    /// The snippet's first line, counted from 1.
    pub start_line: u64,
    /// The snippet's last line.
    pub end_line: u64,
}

/// The best notes for a query. Their snippets are cut when it is known how much room there is.
pub struct NoteHits<'a> {
    view: View<'a>,
    query: Query,
    weights: Vec<u32>,
    /// The part of a passage for which a model chose it.
    focuses: HashMap<PassageNumber, Range<usize>>,
    /// Each note's best passage, best first.
    pub hits: Vec<Hit>,
    /// How the query was read.
    pub notices: Vec<Notice>,
}

impl<'a> NoteHits<'a> {
    /// The best `count` notes that pass `filter`.
    pub fn find(
        engine: &'a Engine,
        snapshot: &'a Snapshot,
        query: &str,
        filter: &NoteFilter,
        count: usize,
    ) -> Result<Self, QueryError> {
        check_length(query)?;
        let view = engine.view_of_notes(snapshot);
        let mut query = Query::parse(query);
        (query.is_for_notes, query.question) = (true, None);
        forgive(&mut query, snapshot, snapshot.live())?;
        if query.terms.is_empty() {
            let notices = nothing_to_match().diagnostics;
            return Ok(Self {
                view,
                query,
                weights: Vec::new(),
                focuses: HashMap::default(),
                hits: Vec::new(),
                notices,
            });
        }
        let mut allowed = Cow::Borrowed(snapshot.live());
        // An excluded word rules out the whole note, not just the passage that has it.
        let holders = with_excluded_words(&view, &query, &allowed)?;
        if !holders.is_empty() {
            allowed = Cow::Owned(allowed.without(&whole_notes(snapshot, &holders)));
        }
        let eligible = filter.candidates(&view, &allowed)?;
        let skipped =
            filter.files.as_ref().map_or(1, |files| files.len() / files.count_ones(..).max(1));
        let wanted = 3 * count * if skipped < FEW_FILES { skipped.max(1) } else { 1 };
        let mut ranking = Ranking::among(&view, &query, &allowed, &eligible, wanted)?;
        let (mut seen, mut hits) = (HashSet::default(), Vec::new());
        while hits.len() < count
            && let Some(hit) = ranking.next_hit()?
        {
            let file = &snapshot.files()[hit.place.file];
            if filter.files.as_ref().is_none_or(|files| files.contains(hit.place.file.get()))
                && seen.insert(hit.place.file)
                && snapshot.detail(file)?.note.as_ref().is_some_and(|note| filter.admits(note))
            {
                hits.push(hit);
            }
        }
        let (notices, weights) = (ranking.notices().collect(), ranking.matches.weighed.weights);
        let focuses = ranking.focuses;
        Ok(Self { view, query, weights, focuses, hits, notices })
    }

    /// A hit with a snippet of about `size` bytes.
    pub fn show(&self, hit: Hit, size: usize) -> Result<NoteHit, QueryError> {
        let file = self.view.open(hit.place.file)?;
        let passage = file.detail.passage_range(hit.place.passage);
        let body_start = file.detail.note.as_ref().map_or(0, |note| u64::from(note.body_start));
        let opening = file.detail.passage_range(file.detail.passage_at(body_start));
        // Prose says more than front matter, so a match there is shown only if the opening has none.
        let prose =
            if passage.start < body_start { body_start..opening.end } else { passage.clone() };
        let focus = self.focuses.get(&hit.passage);
        let focus = focus.map(|it| passage.start + it.start as u64..passage.start + it.end as u64);
        // A model's window is shown even if no word matches in it.
        let (prose, fallback) =
            match focus.filter(|it| it.start >= body_start && it.end - it.start > size as u64) {
                Some(focus) => (focus.clone(), focus),
                None => (prose, passage),
            };
        let shown = match self.around_match(&file, prose.clone(), size)? {
            Some(shown) => Some(shown),
            None => self.around_match(&file, fallback, size)?,
        };
        let shown = match shown {
            Some(shown) => shown,
            None => self.around(&file, prose, 0..0, size)?,
        };
        let text = self.view.snapshot.text(&file.detail, shown.clone())?;
        let start_line = self.view.line_at(&file, shown.start)?;
        Ok(NoteHit {
            path: file.entry.path.to_string(),
            title: file.entry.title.to_string(),
            score: (hit.score() * 100.0).ceil() / 100.0,
            start_line,
            end_line: start_line + text.matches('\n').count() as u64,
            snippet: text.to_string(),
        })
    }

    fn around_match(
        &self,
        file: &OpenFile,
        within: Range<u64>,
        size: usize,
    ) -> Result<Option<Range<u64>>, QueryError> {
        let text = self.view.snapshot.text(&file.detail, within.clone())?;
        let marks = Marker::new(&self.query.terms).marks(&text);
        let core = densest(&marks, &self.weights, size * 3 / 4);
        core.map(|(core, _)| self.around(file, within, core, size)).transpose()
    }

    /// `core` counts from the start of `within`. A match in a bare heading shows what follows it.
    fn around(
        &self,
        file: &OpenFile,
        within: Range<u64>,
        core: Range<usize>,
        size: usize,
    ) -> Result<Range<u64>, QueryError> {
        let next = file.detail.passage_range(file.detail.passage_at(within.end));
        let text = self.view.snapshot.text(&file.detail, within.start..next.end)?;
        let own = (within.end - within.start) as usize;
        let end = if own < size / 2 { text.len() } else { own };
        let mut shown = excerpt::around(&text, 0..end, core, size);
        // Half of a long sentence says more than none of it.
        if shown.len() < size / 2 {
            let most = text.floor_char_boundary(end.min(shown.start + size)).max(shown.end);
            let gap = text[shown.end..most].rfind(' ').filter(|_| most < end);
            shown = excerpt::trim(&text, shown.start..gap.map_or(most, |gap| shown.end + gap));
        }
        Ok(within.start + shown.start as u64..within.start + shown.end as u64)
    }
}
