//! The three layouts of an InkOS book: legacy and 1.x in `books/<id>/`, 2.0 in `works/<id>/source/`.

use std::collections::BTreeSet;

use inkdex_formats::format_of;
use inkdex_storage::{DocumentKind, Notice, Role};
use inkdex_text::numerals;
use inkdex_text::paths::{folder_of, name_of};
use serde::Deserialize;

use super::rules::Verdict;
use super::{Entry, Walk, child};
use crate::reading::read_small;

/// Each English folder of role cards, and the Chinese one that wins over it.
const ROLE_FOLDERS: [(&str, &str); 2] = [("major", "主要角色"), ("minor", "次要角色")];

pub(super) struct Book {
    pub(super) folder: String,
}

pub(super) fn shapes_layout(path: &str) -> bool {
    let path = format!("/{path}");
    ["/book.json", "/work.json", "/chapters/index.json", "/story"]
        .iter()
        .any(|end| path.ends_with(end))
        || ["/story/outline", "/story/roles"].iter().any(|part| path.contains(part))
}

/// Leaves out the copies that a 2.0 project keeps outside its books.
pub(super) fn judge_project_folder(walk: &Walk, path: &str) -> Option<Verdict> {
    let (parent, name) = (folder_of(path), name_of(path));
    if name == "revisions" && walk.dir.exists(child(parent, "work.json")) {
        return Some(Verdict::Ignored);
    }
    let project =
        parent.strip_suffix("books").filter(|rest| rest.is_empty() || rest.ends_with('/'))?;
    let work = format!("{project}works/{name}");
    (is_novel(walk, &work) && walk.dir.is_dir(child(&work, "source"))).then(|| {
        let message = format!("the book was migrated, so it is read from {work}/source instead");
        Verdict::Reported(Notice::new("INKOS_BOOK_MIGRATED", message))
    })
}

fn is_novel(walk: &Walk, work: &str) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Work {
        profile_id: String,
    }
    json(walk, &child(work, "work.json"))
        .is_some_and(|work: Work| work.profile_id == "longform-novel")
}

fn json<T: for<'a> Deserialize<'a>>(walk: &Walk, path: &str) -> Option<T> {
    serde_json::from_str(&read_small(&walk.dir, path).ok()?).ok()
}

impl Book {
    pub(super) fn at(walk: &Walk, folder: &str, has: impl Fn(&str) -> bool) -> Option<Self> {
        let (parent, name) = (folder_of(folder), name_of(folder));
        let is_book = has("book.json") && (has("story") || has("chapters"))
            || name == "source" && is_novel(walk, parent)
            || folder.is_empty()
                && walk.root.ends_with("source")
                && walk.root.with_file_name("work.json").is_file()
            || has("story") && walk.dir.exists(child(folder, "story/outline/story_frame.md"));
        is_book.then(|| Self { folder: folder.to_owned() })
    }

    fn inside<'a>(&self, path: &'a str) -> &'a str {
        path[self.folder.len()..].trim_start_matches('/')
    }

    /// `None` where the layout has nothing to say.
    pub(super) fn judge(&self, walk: &Walk, path: &str, is_folder: bool) -> Option<Verdict> {
        use DocumentKind::{Chapter, Character, Document, Foreshadow, Outline, State};
        let inside = self.inside(path);
        if is_folder {
            let history = matches!(inside, "story/snapshots" | "story/runtime" | "story/drafts");
            return history.then_some(Verdict::Ignored);
        }
        let exists = |path| walk.dir.exists(child(&self.folder, path));
        let unless = |superseded, kind| if superseded { Document } else { kind };
        let kind = match inside {
            "story/story_bible.md" | "story/character_matrix.md" | "story/book_rules.md"
                if is_pointer(walk, path) =>
            {
                return Some(Verdict::Ignored);
            }
            "story/story_bible.md" => unless(exists("story/outline/story_frame.md"), Outline),
            "story/volume_outline.md" => unless(exists("story/outline/volume_map.md"), Outline),
            "story/character_matrix.md" => unless(self.has_role_cards(walk), Character),
            "story/pending_hooks.md" | "story/state/hooks.json" => Foreshadow,
            "story/current_state.md"
            | "story/chapter_summaries.md"
            | "story/volume_summaries.md"
            | "story/subplot_board.md"
            | "story/emotional_arcs.md"
            | "story/particle_ledger.md"
            | "story/state/current_state.json"
            | "story/state/chapter_summaries.json" => State,
            "book.json" | "story/book_rules.json" => Document,
            _ if format_of(path).is_none() => return None,
            _ if inside.starts_with("chapters/") => Chapter,
            _ if inside.starts_with("story/outline/") => Outline,
            _ if inside.starts_with("story/summaries_archive/") => State,
            _ if self.equals_twin(walk, path) == Some(true) => return Some(Verdict::Ignored),
            _ if inside.starts_with("story/roles/") => Character,
            _ if inside.starts_with("story/") => Document,
            _ => return None,
        };
        Some(Verdict::Take(Role { kind: Some(kind), book: Some(self.folder.as_str().into()) }))
    }

    fn has_role_cards(&self, walk: &Walk) -> bool {
        let is_card = |entry: &cap_std::fs::DirEntry| {
            format_of(&entry.file_name().to_string_lossy()).is_some()
        };
        let roles = walk.dir.read_dir(child(&self.folder, "story/roles"));
        roles.into_iter().flatten().flatten().any(|entry| {
            let cards = entry.open_dir().and_then(|folder| folder.entries());
            is_card(&entry) || cards.into_iter().flatten().flatten().any(|card| is_card(&card))
        })
    }

    /// Whether a card in an English folder equals its twin in the Chinese one, if it has a twin.
    fn equals_twin(&self, walk: &Walk, path: &str) -> Option<bool> {
        let (folder, name) = self.inside(path).strip_prefix("story/roles/")?.split_once('/')?;
        let (_, chinese) = ROLE_FOLDERS.iter().find(|(english, _)| *english == folder)?;
        let twin = child(&self.folder, &format!("story/roles/{chinese}/{name}"));
        let text = |path| read_small(&walk.dir, path).ok();
        Some(text(&twin)? == text(path)?)
    }

    /// What is amiss in one folder of the book.
    pub(super) fn problems(&self, walk: &Walk, folder: &str, entries: &[Entry]) -> Vec<Notice> {
        match self.inside(folder) {
            "chapters" => missing_chapters(walk, folder, entries).into_iter().collect(),
            "story/roles/major" | "story/roles/minor" => {
                let message = "the Chinese folder has a different card of this name; both are indexed, so merge them";
                let cards = entries.iter().map(|entry| child(folder, &entry.name));
                let conflicts = cards.filter(|card| self.equals_twin(walk, card) == Some(false));
                conflicts
                    .map(|card| Notice::new("INKOS_ROLE_ALIAS_CONFLICT", message).at(card))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Names the chapters that have no file though later files, or `index.json`, count them.
fn missing_chapters(walk: &Walk, folder: &str, entries: &[Entry]) -> Option<Notice> {
    #[derive(Deserialize)]
    struct Listed {
        number: u64,
    }

    let files = entries.iter().filter(|entry| format_of(&entry.name).is_some());
    let mut numbers: BTreeSet<u64> =
        files.filter_map(|file| Some(numerals::arabic(&file.name)?.0)).collect();
    let listed: Vec<Listed> = json(walk, &child(folder, "index.json")).unwrap_or_default();
    let last = listed.iter().map(|chapter| chapter.number).chain(numbers.last().copied()).max()?;
    numbers.extend([0, last.saturating_add(1)]);
    let gaps: Vec<String> = (numbers.iter().zip(numbers.iter().skip(1)))
        .filter_map(|(before, after)| match after - before {
            1 => None,
            2 => Some((before + 1).to_string()),
            _ => Some(format!("{}-{}", before + 1, after - 1)),
        })
        .collect();
    (!gaps.is_empty()).then(|| {
        let message = format!(
            "the book counts {last} chapters but has no file for {}; the files that exist are \
                 indexed, so restore the others if they were lost",
            gaps.join(", ")
        );
        Notice::new("INKOS_CHAPTER_GAP", message).at(folder)
    })
}

/// In 1.x some legacy files only point to, and repeat, their successors.
fn is_pointer(walk: &Walk, path: &str) -> bool {
    read_small(&walk.dir, path).is_ok_and(|text| {
        let heading = text.lines().find(|line| line.starts_with('#')).unwrap_or_default();
        heading.to_lowercase().contains("compat pointer") || heading.contains("兼容指针")
    })
}
