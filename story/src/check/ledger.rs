//! What a book has established: its names, what it says of each person, and the wording of its
//! sentences and phrases. One pass over the text makes it, and it is kept with the story.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use inkdex_cast::{EntryId, Finder, Span};
use inkdex_query::QueryError;
use rayon::prelude::*;

use super::checker::{Prose, Source};
use super::claims::{self, Statement};
use super::units::{self, on_one_line};
use super::{cards, repeats, tics};
use crate::view::StoryView;

/// A phrase that the book uses less often is not kept.
const LEAST_PHRASE_USES: u8 = 3;

/// What a book has established.
pub(crate) struct Ledger {
    /// Finds the names that a draft alone would not show.
    pub(super) finder: Finder,
    /// Each spelling of a name, the most used first.
    pub(super) names: Vec<Name>,
    /// Those whom a tag names as a speaker, and who are therefore surely people.
    pub(super) speakers: HashSet<EntryId>,
    /// What is said of each person: by sheets, and then in reading order.
    pub(super) statements: HashMap<EntryId, Vec<Statement>>,
    /// Each sentence, at its first byte.
    pub(super) sentences: Prints,
    /// Each short phrase of the narration that recurs, at the number of its first unit.
    pub(super) phrases: Prints,
    /// The length of each chapter in words, as [`units::words`] counts them.
    pub(super) words: Vec<usize>,
    /// For each chapter, the number of the first unit of each sentence.
    pub(super) sentence_units: Vec<Vec<u32>>,
}

/// One spelling of a name.
pub(super) struct Name {
    pub spelling: String,
    pub entry: EntryId,
    /// A sheet or the settings give it.
    pub is_declared: bool,
    /// For each chapter that uses it: how often, and the first sentence that does.
    pub uses: Vec<(usize, u32, Span)>,
    /// How often the book uses it.
    pub total: u32,
}

/// The hash of some wording, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Print {
    pub hash: u64,
    pub chapter: u32,
    pub at: u32,
}

/// Prints, ordered so that those of one wording stand together and in reading order.
pub(super) struct Prints(Vec<Print>);

impl Prints {
    pub fn new(mut prints: Vec<Print>) -> Self {
        prints.par_sort_unstable();
        Self(prints)
    }

    /// The places of one wording.
    pub fn of(&self, hash: u64) -> &[Print] {
        let from = &self.0[self.0.partition_point(|print| print.hash < hash)..];
        &from[..from.partition_point(|print| print.hash == hash)]
    }
}

/// What one chapter adds.
struct Page {
    names: IndexMap<(String, EntryId), (u32, Span)>,
    statements: Vec<Statement>,
    sentences: Vec<Print>,
    phrases: Vec<Print>,
    words: usize,
    sentence_units: Vec<u32>,
}

impl Page {
    fn read(view: &StoryView, chapter: usize) -> Result<Self, QueryError> {
        let text = Prose::text_of(view, chapter)?;
        let (prose, units) = (Prose::saved(&view.story, chapter, &text), units::cut(&text));
        let mut names = IndexMap::new();
        for mention in prose.mentions {
            let first = (0, prose.record.sentence_at(mention.span.start));
            names
                .entry((on_one_line(prose.words(mention.span)), mention.entry))
                .or_insert(first)
                .0 += 1;
        }
        let first_unit =
            |sentence: Span| units.partition_point(|it| it.span.start < sentence.start) as u32;
        Ok(Self {
            names,
            statements: claims::read(&prose, |span| Source::Chapter(chapter, span)),
            sentences: repeats::prints(&prose, &units, chapter as u32),
            phrases: tics::prints(&prose, &units, chapter as u32),
            words: units::words(&units),
            sentence_units: prose.record.sentences().map(first_unit).collect(),
        })
    }
}

impl Ledger {
    /// The ledger of a story, which is made on first use.
    pub(super) fn of<'a>(view: &'a StoryView) -> Result<&'a Self, QueryError> {
        if let Some(ledger) = view.story.ledger.get() {
            return Ok(ledger);
        }
        let ledger = Self::new(view)?;
        Ok(view.story.ledger.get_or_init(|| ledger))
    }

    fn new(view: &StoryView) -> Result<Self, QueryError> {
        let book = &view.story.book;
        let pages =
            (0..book.chapter_count()).into_par_iter().map(|chapter| Page::read(view, chapter));
        let pages: Vec<Page> = pages.collect::<Result<_, _>>()?;
        let mut statements: HashMap<EntryId, Vec<Statement>> = HashMap::default();
        for statement in
            cards::read(view)?.iter().chain(pages.iter().flat_map(|page| &page.statements))
        {
            statements.entry(statement.entry).or_default().push(statement.clone());
        }
        let speakers = |chapter| {
            let tags =
                book.mentions(chapter).iter().filter(move |it| book.record(chapter).speaks(it));
            tags.map(|mention| mention.entry)
        };
        Ok(Self {
            finder: Finder::new(&book.cast.sought),
            names: names(view, &pages),
            speakers: (0..book.chapter_count()).flat_map(speakers).collect(),
            statements,
            sentences: Prints::new(
                pages.iter().flat_map(|page| &page.sentences).copied().collect(),
            ),
            phrases: recurring(&pages),
            words: pages.iter().map(|page| page.words).collect(),
            sentence_units: pages.into_iter().map(|page| page.sentence_units).collect(),
        })
    }
}

fn names(view: &StoryView, pages: &[Page]) -> Vec<Name> {
    let (story, mut names) = (&*view.story, IndexMap::<&str, Name>::new());
    let new = |spelling: &str, entry, is_declared| Name {
        spelling: spelling.into(),
        entry,
        is_declared,
        uses: Vec::new(),
        total: 0,
    };
    for (id, entity) in story.entities() {
        let Some(entry) = story.entry_of(id) else { continue };
        let declared = entity.definitions.iter().map(|it| &it.declared);
        for spelling in declared.flat_map(|it| std::iter::once(&it.name).chain(&it.aliases)) {
            names.entry(spelling).or_insert_with(|| new(spelling, entry, true));
        }
    }
    for (chapter, page) in pages.iter().enumerate() {
        for ((spelling, entry), &(count, first)) in &page.names {
            let name = names.entry(spelling).or_insert_with(|| new(spelling, *entry, false));
            name.uses.push((chapter, count, first));
            name.total += count;
        }
    }
    names.sort_by_key(|_, name| std::cmp::Reverse(name.total));
    names.into_values().collect()
}

/// The phrases that may be used often enough to keep. Counters that phrases share tell, so that the
/// many that are used once are never sorted.
fn recurring(pages: &[Page]) -> Prints {
    let all = || pages.iter().flat_map(|page| &page.phrases);
    let mut counts = vec![0_u8; all().count() * 2 + 1];
    let size = counts.len();
    let slot = |print: &Print| (print.hash >> 24) as usize % size;
    all().for_each(|print| counts[slot(print)] = counts[slot(print)].saturating_add(1));
    let Prints(likely) = Prints::new(
        all().filter(|print| counts[slot(print)] >= LEAST_PHRASE_USES).copied().collect(),
    );
    let groups = likely.chunk_by(|a, b| a.hash == b.hash);
    Prints(
        groups.filter(|uses| uses.len() >= LEAST_PHRASE_USES.into()).flatten().copied().collect(),
    )
}
