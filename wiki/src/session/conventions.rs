//! What a vault expects of a note: its rules, its habits, a note to start from, and rules to adopt.

use jiff::ZonedDateTime;
use serde::Serialize;

use super::Session;
use super::cursor::id;
use crate::error::WikiError;
use crate::note::page::Page;
use crate::problem::Rule;
use crate::rules::habits::Habits;
use crate::rules::proposal::Proposal;
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};
use crate::write::compose::{Composer, NewNote, template_named};

/// A vault's rules and habits. A limit that does not hold is absent.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Taxonomy {
    #[serde(flatten)]
    pub tags: Paged<String>,
    /// Empty if any type is valid.
    pub types: Vec<String>,
    pub required: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_lines: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_links: Option<usize>,
    /// Absent while the first index is being built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub habits: Option<Habits>,
    /// Where Obsidian's settings put each kind of file.
    #[serde(skip_serializing_if = "serde_json::Map::is_empty")]
    pub folders: serde_json::Map<String, serde_json::Value>,
}

/// The skeleton of a note.
#[derive(Clone, Debug, Serialize)]
pub struct Skeleton {
    pub template: String,
}

impl Session<'_> {
    /// The valid tags and types, the limits on a note, and what the notes usually do.
    pub fn taxonomy(&self, window: Window) -> Result<Reply<Taxonomy>, WikiError> {
        let wiki = self.wiki()?;
        let rules = wiki.rules()?;
        let (settings, obsidian) = (&rules.settings, &rules.obsidian);
        let folders = [
            ("newNotes", obsidian.new_notes.as_ref()),
            ("attachments", Some(&obsidian.attachments.0)),
            ("templates", obsidian.templates.first()),
            ("dailyNotes", obsidian.daily.as_ref().map(|daily| &daily.folder)),
        ];
        let folders = folders.into_iter().filter_map(|(kind, folder)| {
            Some((kind.to_owned(), folder.filter(|folder| !folder.is_empty())?.as_str().into()))
        });
        let taxonomy = Taxonomy {
            tags: window.of_ranked("tags", "taxonomy", rules.tags.clone(), |tag| id(tag))?,
            types: rules.types.clone(),
            required: rules.required().to_vec(),
            max_lines: rules.applies(Rule::Length).then_some(settings.max_lines),
            min_links: rules.applies(Rule::Wikilink).then_some(settings.min_links),
            habits: self.exact_graph(&wiki, |graph| Ok(Habits::of(graph, &rules, ""))).ok(),
            folders: folders.collect(),
        };
        Ok(Reply::new(taxonomy).with(rules.notice()))
    }

    /// A note of this type to fill in: one that meets the rules, or where there are none, the
    /// vault's own template of that name or a note with its usual keys.
    pub fn template(&self, kind: &str) -> Result<Reply<Skeleton>, WikiError> {
        let wiki = self.wiki()?;
        let rules = wiki.rules()?;
        if rules.are_stated {
            return Ok(
                Reply::new(Skeleton { template: rules.template(kind)? }).with(rules.notice())
            );
        }
        self.exact_graph(&wiki, |graph| {
            let (resolver, title) = (graph.resolver(), "Title");
            let (page, notice) = match template_named(resolver, &rules, kind) {
                Some(path) => wiki.filled(&rules, path, title, &ZonedDateTime::now()),
                None => {
                    let new =
                        NewNote { title: title.into(), kind: kind.into(), ..NewNote::default() };
                    let habits = &Habits::of(graph, &rules, "");
                    let composer = Composer {
                        path: "Title.md",
                        rules: &rules,
                        habits,
                        resolver,
                        author: None,
                    };
                    (composer.compose(&new, &Page::new(""))?, None)
                }
            };
            Ok(Reply::new(Skeleton { template: page.text }).with(notice))
        })
    }

    /// The rules that the notes already meet, if there are any notes.
    pub fn proposal(&self) -> Result<Option<Proposal>, WikiError> {
        let wiki = self.wiki()?;
        let rules = wiki.rules()?;
        self.exact_view(&wiki, |view| {
            Ok(Proposal::of(view.graph, &rules, wiki.settings.state_rules()))
        })
    }
}
