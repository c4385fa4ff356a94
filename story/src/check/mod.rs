//! `writing_check`: what a draft or a saved chapter gets wrong, going by the rest of its book.
//!
//! The [`ledger`] holds what the book has established, and is worked out once for each story. A
//! [`Checker`] holds one text against it, and each kind of finding is a module.
//!
//! Invariant: a finding needs evidence. Where a memory, a dream, a refrain or a new person could
//! explain the words, nothing is reported.

mod beside;
mod cards;
mod checker;
mod claims;
mod cues;
mod finding;
mod gone;
mod kin;
mod ledger;
mod looks;
mod misquotes;
mod names;
mod repeats;
mod tics;
mod traits;
mod units;

use std::cmp::Reverse;

use foldhash::HashSet;
use inkdex_formats::markdown::FrontMatter;
use inkdex_query::{QueryError, Scope, View, ask_which_book, scope_of};
use inkdex_storage::Notice;
use inkdex_text::Code;
use rayon::prelude::*;

use self::checker::{Checker, Fault, Prose};
pub use self::finding::{CheckRequest, CheckSettings, Checked, Finding, FindingKind};
pub(crate) use self::ledger::Ledger;
use crate::model::{Stories, story_of};
use crate::view::{BRIEF, StoryView};

const BOOKS_LISTED: usize = 20;
/// The most tics that are reported of one chapter, and of several.
const MOST_TICS: (usize, usize) = (3, 10);

/// The findings that a request asks for.
pub fn check(
    view: &View,
    stories: &Stories,
    request: &CheckRequest,
) -> Result<Checked, QueryError> {
    let draft = request.text.as_deref().filter(|text| !text.trim().is_empty());
    if let Some(size) = draft.map(str::len).filter(|&size| size > CheckRequest::MOST_BYTES) {
        return Err(QueryError::BadArgument(format!(
            "the draft has {size} bytes and the limit is {}; check it a chapter at a time, or save it in the book",
            CheckRequest::MOST_BYTES
        )));
    }
    let found = match scope_of(view, request.path.as_deref(), None)? {
        Ok(scope) => story_of(view, stories, &scope)?.map(|story| (scope, story)),
        Err(several) => Err(several),
    };
    let (scope, story) = match found {
        Ok(found) => found,
        Err(several) => {
            let asked = ask_which_book(view, &several, BOOKS_LISTED)?;
            return Ok(Checked {
                ambiguous: asked.ambiguous,
                diagnostics: asked.diagnostics,
                ..Checked::default()
            });
        }
    };
    let view = &StoryView { view, story };
    let (faults, chapters_checked) = match draft {
        // The path leads to notes, beside the books.
        _ if view.story.chapters.is_empty() && !view.layout.books().is_empty() => (Vec::new(), 0),
        Some(text) => (of_draft(view, text, request.target_chapter)?, 1),
        None => of_saved(view, &scope, request.target_chapter)?,
    };
    let mut checked =
        report(view, faults, &stories.settings().check, chapters_checked, request.limit)?;
    let (files, catalog) = (scope.files.clone(), view.snapshot.files());
    checked.diagnostics.extend(view.layout.undivided(files.clone(), catalog));
    checked.diagnostics.extend(view.layout.unreadable(files, catalog, false));
    if chapters_checked == 0 {
        let message = "No chapter lies here, so nothing was checked. `inkdex layout` shows what each file is taken for.";
        checked.diagnostics.push(Notice::new(Code::NoResults, message));
    }
    Ok(checked)
}

/// The faults of a draft that takes the place of the chapter at `position`, or follows the last.
fn of_draft(view: &StoryView, text: &str, position: Option<u32>) -> Result<Vec<Fault>, QueryError> {
    let (story, ledger) = (&*view.story, Ledger::of(view)?);
    let text =
        text.strip_prefix('\u{FEFF}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n");
    let end = story.book.chapter_count();
    let last = story.chapters.last().map_or(0, |chapter| story.position_of(chapter));
    let replaced = story.prose_with([], position.filter(|&it| it <= last && last > 0))?;
    let own = match (position.filter(|&it| it <= last), replaced.first().zip(replaced.last())) {
        (Some(_), Some((&first, &last))) if !story.chapters.is_empty() => first..last + 1,
        _ => end..end,
    };
    let start = FrontMatter::find(&text).map_or(0, |it| it.range.end);
    let draft = story.book.read_draft(&ledger.finder, &text, start);
    let prose = Prose {
        text: &text,
        record: &draft.record,
        mentions: &draft.mentions,
        reading: &draft.reading,
    };
    Checker::new(view, ledger, prose, own, None).faults(true)
}

/// The faults of the saved chapter at `position`, or of all in scope, and how many chapters those are.
fn of_saved(
    view: &StoryView,
    scope: &Scope,
    position: Option<u32>,
) -> Result<(Vec<Fault>, usize), QueryError> {
    let story = &*view.story;
    let part = |chapter: usize| story.part(story.prose_part(chapter));
    let mut chapters = story.prose_with([], position)?;
    chapters.retain(|&it| position.is_some() || scope.files.contains(&part(it).file));
    let (ledger, is_part) = (Ledger::of(view)?, chapters.len() < story.book.chapter_count());
    let faults = chapters.par_iter().map(|&chapter| {
        let text = Prose::text_of(view, chapter)?;
        let prose = Prose::saved(story, chapter, &text);
        Checker::new(view, ledger, prose, chapter..chapter + 1, Some(chapter)).faults(is_part)
    });
    let faults: Vec<_> = faults.collect::<Result<_, _>>()?;
    let is_one =
        |&a: &usize, &b: &usize| part(a).position.is_some() && part(a).position == part(b).position;
    Ok((faults.into_iter().flatten().collect(), chapters.chunk_by(is_one).count()))
}

/// Ranks the faults, leaves out the dismissed and the repeated, and cites the rest.
fn report(
    view: &StoryView,
    mut faults: Vec<Fault>,
    settings: &CheckSettings,
    chapters_checked: usize,
    limit: usize,
) -> Result<Checked, QueryError> {
    faults.sort_by_key(|fault| (fault.sureness, Reverse(fault.size), fault.site, fault.line));
    let mut seen = HashSet::default();
    faults.retain(|fault| seen.insert((fault.kind, fault.key.clone())));
    let all = faults.len();
    faults.retain(|fault| !settings.dismisses(fault.kind, &fault.key));
    let dismissed = all - faults.len();
    tics::keep_worst(&mut faults, if chapters_checked > 1 { MOST_TICS.1 } else { MOST_TICS.0 });
    let finding_count = faults.len();
    let findings = faults.into_iter().take(limit).map(|fault| {
        let place = fault.site.map(|site| view.show(site, 1)).transpose()?;
        Ok(Finding {
            id: format!("{}:{}", <&str>::from(fault.kind), fault.key),
            kind: fault.kind,
            line: place.as_ref().map_or(fault.line, |place| place.start_line),
            text: fault.text,
            message: fault.message,
            chapter: fault.site.and_then(|site| view.story.part(site.part).position),
            relative_path: place.map(|place| place.relative_path),
            evidence: fault.evidence.map(|site| view.show(site, BRIEF * 2)).transpose()?,
        })
    });
    let findings = findings.collect::<Result<_, QueryError>>()?;
    Ok(Checked { findings, finding_count, dismissed, chapters_checked, ..Checked::default() })
}
