//! A book as the rules read it: its cast and mentions at once, and each chapter's speakers, scenes
//! and facts when they are first asked for.
//!
//! Invariant: it is a function of the records that it is given. A book cut at a chapter is joined
//! from the records up to that chapter, so no later one can sway it.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use crate::extract::extract;
use crate::finder::Finder;
use crate::join::{Cast, Declarations, Entry, EntryId};
use crate::language::Kind;
use crate::mentions::{Mention, Mentions};
use crate::quotations;
use crate::reading::Reading;
use crate::record::{Key, Record, Referent, Role};

/// The title of a first-person narrator whom nobody calls by name.
pub const NARRATOR: &str = "Narrator";
/// A shared name is listed as the own name of a bearer who has this share of its uses.
const OWNING_SHARE: f32 = 0.8;
/// Somebody who has acted this often in the narration is no newcomer.
const NEWCOMER_ACTS: u8 = 3;

/// A cast, and the chapters that it was joined from. Chapters are numbered from 0.
pub struct Book {
    /// Who is who.
    pub cast: Cast,
    chapters: Vec<Chapter>,
    /// For each entry, the chapters that name it or that it narrates.
    appearances: Vec<Vec<u32>>,
}

struct Chapter {
    record: Arc<Record>,
    mentions: Mentions,
    narrator: Option<EntryId>,
    reading: OnceLock<Reading>,
}

impl Book {
    /// Reads a book from its chapters' text, with nothing stored.
    pub fn read(chapters: &[&str], declarations: &Declarations) -> Self {
        let records: Vec<_> = chapters.par_iter().map(|text| extract(text, 0)).collect();
        let cast = Cast::join(&records.iter().collect::<Vec<_>>(), declarations);
        let finder = Finder::new(&cast.sought);
        let complete = |(record, text): (Record, &&str)| {
            Arc::new(finder.complete(&record, text).unwrap_or(record))
        };
        Self::new(cast, records.into_par_iter().zip(chapters).map(complete).collect())
    }

    /// `records` are those that `cast` was joined from, completed with its sought names.
    pub fn new(cast: Cast, records: Vec<Arc<Record>>) -> Self {
        let chapter = |record: Arc<Record>| {
            let mentions = Mentions::new(&cast, &record);
            Chapter { record, mentions, narrator: None, reading: OnceLock::new() }
        };
        let chapters = records.into_par_iter().map(chapter).collect();
        let mut book = Self { cast, chapters, appearances: Vec::new() };
        book.list_shared_names();
        book.find_narrators();
        book.find_newcomers();
        book.appearances = vec![Vec::new(); book.cast.entries.len()];
        for (number, chapter) in (0..).zip(&book.chapters) {
            for entry in chapter.mentions.list.iter().map(|it| it.entry).chain(chapter.narrator) {
                let chapters = &mut book.appearances[entry.0 as usize];
                chapters.extend((chapters.last() != Some(&number)).then_some(number));
            }
        }
        book
    }

    /// How many chapters it has.
    pub fn chapter_count(&self) -> usize {
        self.chapters.len()
    }

    /// What a chapter shows by itself.
    pub fn record(&self, chapter: usize) -> &Record {
        &self.chapters[chapter].record
    }

    /// A chapter's mentions, in order.
    pub fn mentions(&self, chapter: usize) -> &[Mention] {
        &self.chapters[chapter].mentions.list
    }

    /// Who tells a chapter, if it is in the first person.
    pub fn narrator(&self, chapter: usize) -> Option<EntryId> {
        self.chapters[chapter].narrator
    }

    /// Who tells most of the chapters that are in the first person.
    pub fn chief_narrator(&self) -> Option<EntryId> {
        let mut narrators: Vec<_> = self.chapters.iter().filter_map(|it| it.narrator).collect();
        narrators.sort_unstable();
        narrators.chunk_by(PartialEq::eq).max_by_key(|told| told.len()).map(|told| told[0])
    }

    /// The chapters that name an entry or that it narrates. It speaks and acts in no others.
    pub fn chapters_with(&self, entry: EntryId) -> impl DoubleEndedIterator<Item = usize> {
        self.appearances[entry.0 as usize].iter().map(|&chapter| chapter as usize)
    }

    /// A chapter's speeches, scenes, facts and ties.
    pub fn reading(&self, chapter: usize) -> &Reading {
        let Chapter { record, mentions, narrator, reading } = &self.chapters[chapter];
        reading.get_or_init(|| Reading::new(&self.cast, record, mentions, *narrator))
    }

    /// The readings of these chapters, worked out on all cores.
    pub fn readings(&self, chapters: impl Iterator<Item = usize>) -> Vec<(usize, &Reading)> {
        let chapters: Vec<_> = chapters.collect();
        if chapters.iter().any(|&chapter| self.chapters[chapter].reading.get().is_none()) {
            chapters.par_iter().for_each(|&chapter| _ = self.reading(chapter));
        }
        chapters.into_iter().map(|chapter| (chapter, self.reading(chapter))).collect()
    }

    /// A test of whether any chapter uses a name of the cast.
    pub fn used_names(&self) -> impl Fn(&str) -> bool + use<> {
        let keys = |chapter: &Chapter| {
            let Chapter { record, mentions, .. } = chapter;
            let shared = mentions.shared.iter().map(|it| it.0);
            let mut phrases = FixedBitSet::with_capacity(record.phrases.keys.len());
            for reference in mentions.list.iter().map(|it| it.reference).chain(shared) {
                if let Referent::Name(name) = record.references[reference as usize].referent {
                    phrases.insert(name.0 as usize);
                }
            }
            phrases.ones().map(|phrase| record.phrases.keys[phrase]).collect::<Vec<_>>()
        };
        let mut used: HashSet<Key> = self.chapters.iter().flat_map(keys).collect();
        let found = self.cast.sought.iter().filter(|sought| used.contains(&sought.key()));
        let found: Vec<_> = found.map(|sought| Key::of(sought.name())).collect();
        used.extend(found);
        move |name| used.contains(&Key::of(name))
    }

    /// Lists each shared name with the entries that it was found to stand for.
    fn list_shared_names(&mut self) {
        let mut uses = vec![HashMap::<Option<EntryId>, u32>::default(); self.cast.shared.len()];
        for &(_, name, bearer) in self.chapters.iter().flat_map(|it| &it.mentions.shared) {
            *uses[name as usize].entry(bearer).or_default() += 1;
        }
        for (shared, uses) in self.cast.shared.iter().zip(uses) {
            let all = uses.values().sum::<u32>().max(1);
            for &bearer in &shared.bearers {
                let entry = &mut self.cast.entries[bearer.0 as usize];
                let count = uses.get(&Some(bearer)).copied().unwrap_or(0);
                if entry.names.contains(&shared.name) {
                } else if count as f32 >= OWNING_SHARE * all as f32
                    && shared.default == Some(bearer)
                {
                    entry.names.push(shared.name.clone());
                } else if count > 0 || uses.is_empty() {
                    entry.shared_names.push(shared.name.clone());
                }
            }
        }
    }

    /// Notes in each chapter whom the narration has so far shown little of.
    fn find_newcomers(&mut self) {
        let mut acts = vec![0; self.cast.entries.len()];
        for Chapter { record, mentions, narrator, .. } in &mut self.chapters {
            narrator.iter().for_each(|entry| acts[entry.0 as usize] = NEWCOMER_ACTS);
            for &Mention { entry, span, reference } in &mentions.list {
                if acts[entry.0 as usize] < NEWCOMER_ACTS
                    && record.references[reference as usize].role.is_subject()
                    && quotations::at(&record.quotations, span.start).is_none()
                {
                    acts[entry.0 as usize] += 1;
                    mentions.newcomers.push((entry, span.start));
                }
            }
        }
    }

    /// A narrator is the one whom others call by name, and whom the narration never names.
    fn find_narrators(&mut self) {
        let told: Vec<_> = self.chapters.iter().map(|it| it.calls(&self.cast)).collect();
        let mut totals: HashMap<EntryId, Calls> = HashMap::default();
        for (&entry, calls) in told.iter().flatten().flatten() {
            let total = totals.entry(entry).or_default();
            total.addressed += if calls.narrated <= 1 { calls.addressed } else { 0 };
            total.narrated += calls.narrated;
            total.chapters += u32::from(calls.addressed > 0 && calls.narrated <= 1);
        }
        let weight = |calls: &Calls| i64::from(calls.addressed) * 2 - i64::from(calls.narrated);
        let chapters = told.iter().flatten().count() as u32;
        let addressed: u32 =
            told.iter().flatten().flatten().map(|(_, calls)| calls.addressed).sum();
        let most_called = totals.iter().max_by_key(|&(&id, calls)| (weight(calls), Reverse(id)));
        let usual = most_called
            .filter(|(_, calls)| {
                weight(calls) >= 4
                    && calls.chapters * 4 >= chapters
                    && calls.addressed * 10 >= addressed
            })
            .map(|(&entry, _)| entry);
        // A letter here and there does not give a book a narrator.
        let has_narrator = chapters as usize * 5 >= self.chapters.len();
        let mut unnamed = None;
        for (chapter, calls) in self.chapters.iter_mut().zip(told) {
            let Some(calls) = calls.filter(|_| has_narrator) else { continue };
            let is_told_of = |entry: &EntryId| calls.get(entry).is_some_and(|it| it.narrated > 2);
            let here = calls.iter().filter(|(_, it)| it.narrated == 0 && it.addressed >= 2);
            let here = here.filter(|(entry, _)| totals[entry].addressed >= 4);
            let here = here.max_by_key(|&(&entry, calls)| (calls.addressed, Reverse(entry)));
            let named = usual.filter(|it| !is_told_of(it)).or(here.map(|(&entry, _)| entry));
            chapter.narrator = named.or_else(|| {
                let entry = *unnamed.get_or_insert_with(|| {
                    let (names, shared_names) = (vec![NARRATOR.to_owned()], Vec::new());
                    let kind = Kind::Character;
                    self.cast.entries.push(Entry {
                        kind,
                        names,
                        shared_names,
                        sex: None,
                        confidence: 0.9,
                    });
                    EntryId(self.cast.entries.len() as u32 - 1)
                });
                chapter.mention_narrator(entry);
                Some(entry)
            });
        }
    }
}

/// How a first-person chapter uses somebody's name.
#[derive(Clone, Copy, Default)]
struct Calls {
    addressed: u32,
    narrated: u32,
    /// In how many chapters it is used as a narrator's is.
    chapters: u32,
}

impl Chapter {
    /// How each person is named, if the chapter is in the first person.
    fn calls(&self, cast: &Cast) -> Option<HashMap<EntryId, Calls>> {
        let mut all = self.record.is_first_person.then(HashMap::<EntryId, Calls>::default)?;
        for mention in
            self.mentions.list.iter().filter(|it| cast.entry(it.entry).kind == Kind::Character)
        {
            let role = self.record.references[mention.reference as usize].role;
            let is_spoken = quotations::at(&self.record.quotations, mention.span.start).is_some();
            let calls = all.entry(mention.entry).or_default();
            calls.addressed += u32::from(role == Role::Addressed);
            calls.narrated += u32::from(!is_spoken && role != Role::Addressed);
        }
        Some(all)
    }

    /// Counts the narration's first "I" as a mention, so that a nameless narrator has evidence.
    fn mention_narrator(&mut self, entry: EntryId) {
        let first = (0..).zip(&self.record.references).find(|(_, it)| {
            let is_spoken = quotations::at(&self.record.quotations, it.span.start).is_some();
            it.referent == Referent::First && it.role.is_subject() && !is_spoken
        });
        if let Some((reference, first)) = first {
            let at = self.mentions.list.partition_point(|mention| mention.reference < reference);
            self.mentions.list.insert(at, Mention { entry, span: first.span, reference });
        }
    }
}
