//! Mends what can be mended without a guess: title, type, dates, H1 and wikilinks.
//!
//! Invariant: the words that a reader sees stay the same, and a second run changes nothing.

use inkdex_formats::markdown::Value;
use inkdex_storage::{LinkKind, Notice};
use inkdex_text::paths::{folder_of, name_key, name_of, stem_of, without_markdown_extension};
use rayon::prelude::*;
use serde::Serialize;

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::history::journal::Step;
use crate::history::merge::unified_diff;
use crate::links::resolver::{Address, Resolver};
use crate::note::dates;
use crate::note::edit::heading;
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::problem::Rule;
use crate::rules::Rules;
use crate::settings::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mend {
    Title,
    Type,
    Created,
    Updated,
    H1,
    Wikilinks,
}

/// A note that formatting would change.
pub struct Formatted {
    pub path: String,
    pub mends: Vec<Mend>,
    pub(crate) step: Step,
    old: String,
    new: String,
}

impl Formatted {
    pub fn diff(&self) -> String {
        unified_diff([&self.path, &self.path], &self.old, &self.new)
    }

    /// Names a set of changes, so that applying them can insist on what a dry run showed.
    pub fn hash_of(all: &[Self]) -> String {
        let hashes = all
            .iter()
            .flat_map(|one| [&one.path, &one.old, &one.new])
            .map(|text| crate::hash::of_file(text.as_bytes()));
        crate::hash::of_file(hashes.collect::<String>().as_bytes())
    }
}

impl Wiki {
    /// What formatting would do to one note. An exempt note is left as it is.
    pub fn format(
        &self,
        file: &NoteFile,
        rules: &Rules,
        resolver: &Resolver,
    ) -> Result<Option<Formatted>, WikiError> {
        // A plugin, such as Kanban or Excalidraw, marks the files whose layout it depends on.
        let is_a_plugins = file.page.properties.0.iter().any(|(key, _)| key.ends_with("-plugin"));
        if rules.exempts(&file.path) || is_a_plugins {
            return Ok(None);
        }
        let formatted = format(file, rules, resolver)?;
        formatted.map(|formatted| self.check_writable(file).map(|()| formatted)).transpose()
    }

    /// The same for many, with the reason for each note that had to be passed over.
    pub fn format_all(
        &self,
        paths: &[&str],
        resolver: &Resolver,
    ) -> Result<(Vec<Formatted>, Vec<Notice>), WikiError> {
        let rules = self.rules()?;
        Ok(paths
            .par_iter()
            .filter_map(|&path| {
                // A link to a note is formatted under the note's own name.
                let formatted = self.read(path).and_then(|file| {
                    if file.path == path { self.format(&file, &rules, resolver) } else { Ok(None) }
                });
                formatted.map_err(|error| error.notice().at(path)).transpose()
            })
            .partition_map(|outcome| match outcome {
                Ok(formatted) => rayon::iter::Either::Left(formatted),
                Err(notice) => rayon::iter::Either::Right(notice),
            }))
    }
}

fn format(
    file: &NoteFile,
    rules: &Rules,
    resolver: &Resolver,
) -> Result<Option<Formatted>, WikiError> {
    file.page.check_front_matter()?;
    let mender = Mender { file, rules, resolver };
    let (mut page, mut mends) = (file.page.clone(), Vec::new());
    for mend in [Mend::Title, Mend::Created, Mend::Updated, Mend::Type, Mend::H1, Mend::Wikilinks] {
        let Some(mended) = mender.apply(mend, &page).transpose()? else { continue };
        // An added H1 could take a note over the line limit.
        if mended.fault.is_none() && rules.check(&file.path, Some(&page), &mended).is_ok() {
            page = mended;
            mends.push(mend);
        }
    }
    if mends.is_empty() {
        return Ok(None);
    }
    let step = file.step_to(&page)?;
    Ok(Some(Formatted {
        path: file.path.clone(),
        mends,
        step,
        old: file.page.text.clone(),
        new: page.text,
    }))
}

struct Mender<'a> {
    file: &'a NoteFile,
    rules: &'a Rules,
    resolver: &'a Resolver,
}

impl Mender<'_> {
    fn apply(&self, mend: Mend, page: &Page) -> Option<Result<Page, WikiError>> {
        match mend {
            Mend::Title => {
                self.lacks(page, "title").then(|| page.set_text("title", &self.title(page)))
            }
            Mend::Type => self.kind(page).map(|kind| page.set_text("type", kind)),
            Mend::Created => self.date(page, "created").map(|day| page.set_plain("created", &day)),
            Mend::Updated => self.date(page, "updated").map(|day| page.set_plain("updated", &day)),
            Mend::H1 => self.with_heading(page).map(Ok),
            Mend::Wikilinks => self.with_links(page).map(Ok),
        }
    }

    fn lacks(&self, page: &Page, key: &str) -> bool {
        let is_blank = match page.properties.get(key) {
            None | Some(Value::Empty) => true,
            Some(value) => matches!(value, Value::Text(text) if text.trim().is_empty()),
        };
        is_blank && self.rules.required().iter().any(|required| required == key)
    }

    fn title(&self, page: &Page) -> String {
        let stated = page.properties.text("title").map(str::to_owned);
        let name = stem_of(&self.file.path);
        stated.or_else(|| page.title_heading(name)).unwrap_or_else(|| name.to_owned())
    }

    /// The type that is written in another case or in the plural, or else that the folder names.
    fn kind(&self, page: &Page) -> Option<&str> {
        let named = |name: &str| {
            let name = name_key(name);
            let singular =
                [("", ""), ("s", ""), ("es", ""), ("ies", "y")].map(|(plural, ending)| {
                    name.strip_suffix(plural).map(|stem| [stem, ending].concat())
                });
            self.rules.types.iter().find(|kind| singular.contains(&Some(name_key(kind))))
        };
        let kind = match page.properties.get("type") {
            _ if self.lacks(page, "type") => folder_of(&self.file.path).rsplit('/').find_map(named),
            Some(Value::Text(old))
                if self.rules.applies(Rule::Type)
                    && !self.rules.types.iter().any(|kind| kind == old.trim()) =>
            {
                named(old.trim())
            }
            _ => None,
        };
        kind.map(String::as_str)
    }

    fn date(&self, page: &Page, key: &str) -> Option<String> {
        if self.lacks(page, key) {
            return page.first_date(key, &self.file.path, self.file.modified);
        }
        let Some(Value::Text(old)) = page.properties.get(key) else { return None };
        // Dendron cannot read its notes without their timestamps.
        let is_needed = dates::epoch(old).is_some()
            && (self.resolver.dialect() == Dialect::Dendron || page.properties.get("id").is_some());
        dates::mended(old)
            .filter(|day| day != old.trim() && !is_needed && self.rules.applies(Rule::Date))
    }

    fn with_heading(&self, page: &Page) -> Option<Page> {
        let title = &self.title(page);
        let is_lower_down = page.title_heading(title).is_some();
        if page.note().opens_with_title || is_lower_down || !self.rules.applies(Rule::H1) {
            return None;
        }
        let body = page.body();
        let (before, after) =
            (page.gap_before(body.start), if body.is_empty() { "" } else { "\n" });
        Some(
            page.replaced(body.start..body.start, &format!("{before}{}{after}", heading(1, title))),
        )
    }

    /// Points a dead link at the one note that has its words as title or alias, and keeps the
    /// words as the label.
    fn with_links(&self, page: &Page) -> Option<Page> {
        let links = page.written_links(self.resolver);
        let edits = links.iter().filter_map(|link| {
            let (span, home) = (link.span, &self.file.path);
            // Not a path, a wildcard or the placeholder of a template.
            let is_name = !link.target.contains(['/', '*', '{', '<', '$', '%', '@', '^']);
            let is_dead = is_name
                && span.kind == LinkKind::Wiki
                && span.range != span.target
                && self.resolver.resolve(home, link.address()).is_none();
            let [note] = self.resolver.namesakes(&link.target) else { return None };
            let full = without_markdown_extension(note);
            let leads_there = |target: &&str| {
                self.resolver
                    .resolve(home, Address::wiki(target))
                    .is_some_and(|found| found.path == *note && !found.ambiguous)
            };
            let target = [name_of(full), full]
                .into_iter()
                .find(leads_there)
                .filter(|target| is_dead && !target.contains(['#', '|']))?;
            if span.label.is_some() || span.embed {
                return Some((link.range.clone(), target.to_owned()));
            }
            let inner = span.range.start + 2..span.range.end - 2;
            let (words, anchor) =
                (&page.text[inner.clone()], &page.text[link.range.end..inner.end]);
            let pipe = if page.is_table_row(inner.start) { "\\|" } else { "|" };
            Some((
                inner,
                match self.resolver.dialect() {
                    Dialect::Obsidian => format!("{target}{anchor}{pipe}{words}"),
                    Dialect::Dendron => format!("{words}{pipe}{target}{anchor}"),
                },
            ))
        });
        let edits: Vec<_> = edits.collect();
        (!edits.is_empty()).then(|| page.with_edits(edits))
    }
}
