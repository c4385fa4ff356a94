//! What a vault's notes usually do, so that a new one can do the same.
//!
//! Settings decide where there are any. Otherwise a sample of the notes votes: those of the new
//! note's folder if they show a habit, or else those of the whole vault.

use std::cmp::Reverse;
use std::hash::Hash;

use indexmap::IndexMap;
use inkdex_storage::IndexRange;
use inkdex_text::paths::{folder_of, name_of, relative_to, stem_of, without_markdown_extension};
use inkdex_text::{FieldShape, Link, LinkKind, Note};
use serde::{Deserialize, Serialize};

use crate::links::graph::Graph;
use crate::links::resolver::{Address, Resolver};
use crate::note::dates;
use crate::rules::Rules;
use crate::settings::{Dialect, FileNames};

/// The most notes that vote, of a folder and of the vault. So a write costs the same in any vault.
const SAMPLE: usize = 128;
/// Fewer notes in a folder show no habit of their own.
const FEWEST_VOTERS: usize = 2;

/// How links are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkSyntax {
    /// `[[target|label]]`
    Wikilink,
    /// `[[label|target]]`
    Dendron,
    /// `[label](target.md)`
    Markdown,
}

/// How a link names its note. The names are those of Obsidian's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkPath {
    /// By its name, with as much of its path as tells it from others.
    Shortest,
    /// From the linking note's folder.
    Relative,
    /// From the vault's root.
    Absolute,
}

/// The habits that hold in one folder.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Habits {
    pub file_names: FileNames,
    pub links: LinkSyntax,
    pub link_paths: LinkPath,
    /// Whether notes open with an H1. Absent if there are none to tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub h1: Option<bool>,
    /// The keys that most notes have, in their usual order.
    pub properties: Vec<UsualKey>,
}

/// A key of the front matter that most notes have.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct UsualKey {
    pub key: String,
    #[serde(skip)]
    pub(crate) is_list: bool,
    /// The value that one of them has, which shows its form.
    #[serde(skip)]
    pub(crate) example: String,
}

type Voter<'a> = (&'a str, &'a Note);

impl Habits {
    /// The habits for a new note in `folder`.
    pub fn of(graph: &Graph, rules: &Rules, folder: &str) -> Self {
        let (near, all) = (sample(graph, rules, folder), sample(graph, rules, ""));
        let near = Vec::from_iter(near.into_iter().filter(|(path, _)| folder_of(path) == folder));
        let near = if near.len() < FEWEST_VOTERS { &all } else { &near };
        let obsidian = &rules.obsidian;
        let resolver = graph.resolver();
        let links =
            || all.iter().flat_map(|&(path, note)| note.links.iter().map(move |link| (path, link)));
        let links = || links().filter(|(_, link)| !link.embed && link.kind != LinkKind::Definition);
        let syntax = match resolver.dialect() {
            Dialect::Dendron => LinkSyntax::Dendron,
            Dialect::Obsidian => obsidian.link_syntax.unwrap_or_else(|| {
                let is_markdown = winner(links().map(|(_, link)| link.kind != LinkKind::Wiki));
                if is_markdown == Some(true) { LinkSyntax::Markdown } else { LinkSyntax::Wikilink }
            }),
        };
        let link_paths = obsidian.link_path.unwrap_or_else(|| {
            let way = |(_, link): (_, &Link)| match &*link.target {
                target if target.starts_with('.') => LinkPath::Relative,
                target if target.contains('/') => LinkPath::Absolute,
                _ => LinkPath::Shortest,
            };
            match syntax {
                LinkSyntax::Markdown => LinkPath::Relative,
                LinkSyntax::Dendron => LinkPath::Shortest,
                LinkSyntax::Wikilink => {
                    let wikilinks = links().filter(|(_, link)| link.kind == LinkKind::Wiki);
                    winner(wikilinks.map(way)).unwrap_or(LinkPath::Shortest)
                }
            }
        });
        Self {
            file_names: rules.settings.file_names.unwrap_or_else(|| file_names(near, &all, rules)),
            links: syntax,
            link_paths,
            h1: winner(near.iter().map(|(_, note)| note.opens_with_title)),
            properties: usual_keys(near),
        }
    }

    /// The target by which a link in the note at `from` names the note at `to`, without `.md`.
    pub fn target(&self, resolver: &Resolver, from: &str, to: &str) -> String {
        let full = without_markdown_extension(to);
        let leads_there = |target: &&str| {
            let found = resolver.resolve(from, Address::wiki(target));
            found.is_none_or(|found| *found.path == *to && !found.ambiguous)
        };
        match self.link_paths {
            LinkPath::Relative => relative_to(folder_of(from), full),
            LinkPath::Absolute => full.to_owned(),
            LinkPath::Shortest => {
                Some(name_of(full)).filter(leads_there).unwrap_or(full).to_owned()
            }
        }
    }

    /// A whole link to `target`, which shows `label`. `anchor` has no `#`.
    pub fn link(&self, target: &str, anchor: Option<&str>, label: &str) -> String {
        let anchor = anchor.map(|anchor| format!("#{anchor}")).unwrap_or_default();
        let address = format!("{target}{anchor}");
        match self.links {
            LinkSyntax::Markdown => {
                let address =
                    format!("{target}.md{anchor}").replace('%', "%25").replace(' ', "%20");
                format!("[{label}]({})", address.replace('(', "%28").replace(')', "%29"))
            }
            _ if address == label => format!("[[{address}]]"),
            LinkSyntax::Wikilink => format!("[[{address}|{label}]]"),
            LinkSyntax::Dendron => format!("[[{label}|{address}]]"),
        }
    }
}

/// Notes from all over `folder`, but none that the rules exempt.
fn sample<'a>(graph: &'a Graph, rules: &Rules, folder: &str) -> Vec<Voter<'a>> {
    let files = &graph.catalog().files()[graph.catalog().under(folder).plain()];
    let paths = files.iter().step_by(files.len().div_ceil(SAMPLE).max(1)).map(|file| &*file.path);
    let paths = paths.filter(|path| !rules.exempts(path));
    paths.filter_map(|path| Some((path, &graph.get(path)?.note))).collect()
}

/// Names of several words show the habit. Failing those, a capital letter suggests titles.
fn file_names(near: &[Voter], all: &[Voter], rules: &Rules) -> FileNames {
    // A date or a number at the start is written in its own way.
    fn words(path: &str) -> &str {
        stem_of(path).trim_start_matches(|c: char| !c.is_alphabetic())
    }
    let style = |(path, _): &Voter<'_>| {
        let name = words(path);
        let is_lower = !name.contains(char::is_uppercase);
        [(' ', FileNames::Title), ('-', FileNames::Hyphens), ('_', FileNames::Underscores)]
            .into_iter()
            .find(|&(gap, _)| name.contains(gap) && (gap == ' ' || is_lower))
            .map(|(_, style)| style)
    };
    let shown = |voters: &[Voter]| winner(voters.iter().filter_map(style));
    shown(near).or_else(|| shown(all)).unwrap_or_else(|| {
        let firsts = all.iter().filter_map(|&(path, _)| words(path).chars().next());
        let is_titled = winner(firsts.map(|first| !first.is_lowercase()));
        let is_titled = !rules.are_stated && (rules.obsidian.is_used || is_titled == Some(true));
        if is_titled { FileNames::Title } else { FileNames::Hyphens }
    })
}

fn usual_keys(voters: &[Voter]) -> Vec<UsualKey> {
    let mut keys: IndexMap<&str, (usize, UsualKey)> = IndexMap::new();
    for field in voters.iter().flat_map(|(_, note)| note.fields.iter()) {
        let (count, usual) = keys.entry(field.key).or_insert_with(|| {
            (0, UsualKey { key: field.key.to_owned(), is_list: false, example: String::new() })
        });
        *count += 1;
        usual.is_list |= field.shape == FieldShape::List;
        if let Some(value) = field.values().next() {
            value.clone_into(&mut usual.example);
        }
    }
    let usual = keys.into_values().filter(|(count, _)| count * 2 > voters.len());
    usual.map(|(_, usual)| usual).collect()
}

/// The folder in which most notes are named for a day, if any are.
pub(crate) fn daily_folder(graph: &Graph) -> Option<&str> {
    let daily = graph.catalog().files().iter().filter(|file| dates::is_date(stem_of(&file.path)));
    winner(daily.map(|file| folder_of(&file.path)))
}

/// The most frequent vote; of several, the one cast first.
fn winner<T: Eq + Hash>(votes: impl Iterator<Item = T>) -> Option<T> {
    let mut counts: IndexMap<T, usize> = IndexMap::new();
    votes.for_each(|vote| *counts.entry(vote).or_default() += 1);
    counts.into_iter().min_by_key(|&(_, count)| Reverse(count)).map(|(vote, _)| vote)
}
