//! How a snapshot's categories and chapter list reach the index.
//!
//! Kinds go into the project's `inkdex.toml`. Reading order is the order of paths, so where the
//! host's order differs, its chapters are stored in numbered folders and named back in replies.

use std::collections::{BTreeMap, HashMap};

use inkdex_text::natural_cmp;
use inkdex_text::paths::{name_of, stem_of};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::snapshot::{Category, Document, Snapshot};

pub(super) const SOURCE: &str = "source";
const ORDERED: &str = "source/in-order";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Layout {
    /// The chapters' paths as the host knows them, in reading order; empty if none had to move.
    moved: Vec<String>,
}

#[derive(Serialize)]
struct Settings<'a> {
    join: [&'static str; 1],
    kinds: BTreeMap<&'a str, &'static str>,
    /// So that no name makes a backup or a review of what the host keeps as notes.
    roles: BTreeMap<&'a str, &'static str>,
}

impl Layout {
    /// Chapters that no key names follow the others, in the order of their paths.
    pub fn of(snapshot: &Snapshot) -> Self {
        let ordinals: HashMap<&str, usize> = snapshot
            .chapters
            .iter()
            .map(|chapter| (&*chapter.chapter_key, chapter.ordinal))
            .collect();
        let ordinal =
            |document| keys(document).iter().find_map(|key| ordinals.get(&**key).copied());
        let mut chapters: Vec<_> = snapshot
            .documents
            .iter()
            .filter(|document| document.category == Category::Chapter)
            .collect();
        chapters.sort_by(|a, b| natural_cmp(&a.relative_path, &b.relative_path));
        let mut ranked: Vec<_> = chapters
            .into_iter()
            .map(|chapter| (ordinal(chapter).unwrap_or(usize::MAX), chapter))
            .collect();
        if ranked.is_sorted_by_key(|(ordinal, _)| *ordinal) {
            return Self::default();
        }
        ranked.sort_by_key(|(ordinal, _)| *ordinal);
        Self { moved: ranked.iter().map(|(_, chapter)| host_path(chapter)).collect() }
    }

    /// Each document with its path in the project's folder.
    pub fn place<'a>(&self, snapshot: &'a Snapshot) -> Vec<(String, &'a Document)> {
        let ranks: HashMap<&str, usize> = self.moved.iter().map(String::as_str).zip(1..).collect();
        let place = |document| {
            let path = host_path(document);
            (ranks.get(&*path).map_or_else(|| path.clone(), |&rank| stored(rank, &path)), document)
        };
        snapshot.documents.iter().map(place).collect()
    }

    /// The `inkdex.toml` that makes the placed documents one book, each of its category's kind.
    pub fn settings(placed: &[(String, &Document)]) -> Result<String, toml::ser::Error> {
        let kind = |category| match category {
            Category::Project | Category::World => "document",
            Category::Character => "character",
            Category::Outline => "outline",
            Category::Chapter => "chapter",
            Category::Foreshadow => "foreshadow",
        };
        let kinds = placed.iter().map(|(path, document)| (&**path, kind(document.category)));
        let roles = placed.iter().filter_map(|(path, document)| match document.category {
            Category::Chapter => None,
            Category::Outline => Some((&**path, "plan")),
            _ => Some((&**path, "notes")),
        });
        toml::to_string(&Settings {
            join: [SOURCE],
            kinds: kinds.collect(),
            roles: roles.collect(),
        })
    }

    /// Where the index has what the host calls `path`: a moved chapter, or the folder of them all.
    pub fn to_stored(&self, path: &str) -> Option<String> {
        let folder = format!("{}/", path.trim_end_matches('/'));
        let holds_all = !self.moved.is_empty()
            && folder.len() > SOURCE.len() + 1
            && self.moved.iter().all(|chapter| chapter.starts_with(&folder));
        match self.moved.iter().position(|chapter| chapter == path) {
            Some(index) => Some(stored(index + 1, path)),
            None => holds_all.then(|| ORDERED.into()),
        }
    }

    /// Gives every path in a reply the name that the host knows, and drops the server's own paths.
    pub fn to_host(&self, reply: &mut Value) {
        match reply {
            Value::Array(items) => items.iter_mut().for_each(|item| self.to_host(item)),
            Value::Object(fields) => {
                let private = ["rootPath", "sourcePath", "artifactPath", "diagnosticsDirectory"];
                fields.retain(|key, _| !private.contains(&key.as_str()));
                for (key, value) in fields {
                    match (key.as_str(), value) {
                        ("relativePath" | "path", Value::String(path)) => self.rename(path),
                        (_, other) => self.to_host(other),
                    }
                }
            }
            _ => {}
        }
    }

    fn rename(&self, path: &mut String) {
        let rank = path.strip_prefix(ORDERED).and_then(|rest| rest.split('/').nth(1)?.parse().ok());
        let host = rank.and_then(|rank: usize| self.moved.get(rank.checked_sub(1)?));
        if let Some((_, host)) = rank.zip(host).filter(|&(rank, host)| stored(rank, host) == *path)
        {
            path.clone_from(host);
        }
    }
}

fn host_path(document: &Document) -> String {
    format!("{SOURCE}/{}", document.relative_path)
}

fn stored(rank: usize, host_path: &str) -> String {
    format!("{ORDERED}/{rank:04}/{}", name_of(host_path))
}

/// The keys that a chapter's file name can stand for, the closest first. The protocol does not
/// say how the two are tied, so `7`, `n-7` and `chapter-007` are all `n:7`.
fn keys(document: &Document) -> Vec<String> {
    let stem = stem_of(&document.relative_path);
    let mut keys = vec![stem.to_owned(), format!("s:{stem}")];
    let separators = || stem.match_indices(['-', '_', ' ', ':']).map(|(at, _)| at);
    keys.extend(separators().map(|at| format!("s:{}", &stem[at + 1..])));
    keys.extend(separators().rev().map(|at| format!("s:{}", &stem[..at])));
    let numbers = stem.split(|character: char| !character.is_ascii_digit());
    keys.extend(
        numbers
            .filter_map(|digits| digits.parse::<u128>().ok())
            .map(|number| format!("n:{number}")),
    );
    keys
}
