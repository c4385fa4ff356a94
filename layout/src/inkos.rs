//! The three layouts of an InkOS book: legacy and 1.x in `books/<id>/`, 2.0 in `works/<id>/source/`.

use std::collections::BTreeSet;

use inkdex_formats::format_of;
use inkdex_storage::{DocumentKind, FileEntry, Notice, Preset};
use inkdex_text::paths::{child, folder_of, name_of};
use inkdex_text::{Code, numerals};
use serde::Deserialize;

use crate::{Disk, Verdict, Work};

/// The file that marks the folder of a project.
pub const PROJECT_FILE: &str = "inkos.json";
/// The folders of a project that hold a folder for each book: before 2.0, and since.
pub const BOOK_FOLDERS: [&str; 2] = ["books", "works"];
/// Each English folder of role cards, and the Chinese one that wins over it.
const ROLE_FOLDERS: [(&str, &str); 2] = [("major", "主要角色"), ("minor", "次要角色")];

/// One book of a project.
pub(crate) struct InkosBook {
    pub(crate) folder: String,
}

/// Whether a change to `path` can change what the other files of a book are.
pub fn shapes_layout(path: &str) -> bool {
    let path = format!("/{path}");
    ["/book.json", "/work.json", "/chapters/index.json", "/story"]
        .iter()
        .any(|end| path.ends_with(end))
        || ["/story/outline", "/story/roles"].iter().any(|part| path.contains(part))
}

/// Leaves out the copies that a 2.0 project keeps outside its books.
pub(crate) fn judge_project_folder(disk: &dyn Disk, path: &str) -> Option<Verdict> {
    let (parent, name) = (folder_of(path), name_of(path));
    if name == "revisions" && disk.exists(&child(parent, "work.json")) {
        return Some(Verdict::Ignored);
    }
    let project =
        parent.strip_suffix("books").filter(|rest| rest.is_empty() || rest.ends_with('/'))?;
    let work = format!("{project}works/{name}");
    (is_novel(disk, &work) && disk.is_folder(&child(&work, "source"))).then(|| {
        let message = format!("the book was migrated, so it is read from {work}/source instead");
        Verdict::Reported(Notice::new(Code::InkosBookMigrated, message))
    })
}

/// What is used of `book.json` and `work.json`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Description {
    title: Option<String>,
    profile_id: Option<String>,
}

/// Whether the folder `work` of a 2.0 project holds a novel, whose files are then in its `source`.
pub fn is_novel(disk: &dyn Disk, work: &str) -> bool {
    json(disk, &child(work, "work.json"))
        .is_some_and(|work: Description| work.profile_id.as_deref() == Some("longform-novel"))
}

/// The title in the `book.json` or `work.json` at `path`.
pub fn title(disk: &dyn Disk, path: &str) -> Option<String> {
    json::<Description>(disk, path)?.title
}

/// Whether the title of this file is that of its book.
pub(crate) fn holds_title(file: &FileEntry) -> bool {
    file.preset.kind.is_some() && file.path.ends_with("book.json")
}

fn json<T: for<'a> Deserialize<'a>>(disk: &dyn Disk, path: &str) -> Option<T> {
    serde_json::from_str(&disk.text(path)?).ok()
}

impl InkosBook {
    pub(crate) fn at(
        Work { disk, root, .. }: Work,
        folder: &str,
        has: impl Fn(&str) -> bool,
    ) -> Option<Self> {
        let (parent, name) = (folder_of(folder), name_of(folder));
        let is_book = has("book.json") && (has("story") || has("chapters"))
            || name == "source" && is_novel(disk, parent)
            || folder.is_empty()
                && root.ends_with("source")
                && root.with_file_name("work.json").is_file()
            || has("story") && disk.exists(&child(folder, "story/outline/story_frame.md"));
        is_book.then(|| Self { folder: folder.to_owned() })
    }

    fn inside<'a>(&self, path: &'a str) -> &'a str {
        path[self.folder.len()..].trim_start_matches('/')
    }

    /// `None` where the layout has nothing to say.
    pub(crate) fn judge(&self, disk: &dyn Disk, path: &str, is_folder: bool) -> Option<Verdict> {
        use DocumentKind::{Chapter, Character, Document, Foreshadow, Outline, State};
        let inside = self.inside(path);
        if is_folder {
            let history = matches!(inside, "story/snapshots" | "story/runtime" | "story/drafts");
            return history.then_some(Verdict::Ignored);
        }
        let exists = |path| disk.exists(&child(&self.folder, path));
        let unless = |superseded, kind| if superseded { Document } else { kind };
        let kind = match inside {
            "story/story_bible.md" | "story/character_matrix.md" | "story/book_rules.md"
                if is_pointer(disk, path) =>
            {
                return Some(Verdict::Ignored);
            }
            "story/story_bible.md" => unless(exists("story/outline/story_frame.md"), Outline),
            "story/volume_outline.md" => unless(exists("story/outline/volume_map.md"), Outline),
            "story/character_matrix.md" => unless(self.has_role_cards(disk), Character),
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
            _ if self.equals_twin(disk, path) == Some(true) => return Some(Verdict::Ignored),
            _ if inside.starts_with("story/roles/") => Character,
            _ if inside.starts_with("story/") => Document,
            _ => return None,
        };
        let (kind, book) = (Some(kind), Some(self.folder.as_str().into()));
        Some(Verdict::Take(Preset { kind, book, ..Preset::default() }))
    }

    fn has_role_cards(&self, disk: &dyn Disk) -> bool {
        let roles = child(&self.folder, "story/roles");
        let is_card = |name: &String| format_of(name).is_some();
        let holds_card = |name: &String| disk.names(&child(&roles, name)).iter().any(is_card);
        disk.names(&roles).iter().any(|name| is_card(name) || holds_card(name))
    }

    /// Whether a card in an English folder equals its twin in the Chinese one, if it has a twin.
    fn equals_twin(&self, disk: &dyn Disk, path: &str) -> Option<bool> {
        let (folder, name) = self.inside(path).strip_prefix("story/roles/")?.split_once('/')?;
        let (_, chinese) = ROLE_FOLDERS.iter().find(|(english, _)| *english == folder)?;
        let twin = child(&self.folder, &format!("story/roles/{chinese}/{name}"));
        let text = |path| disk.text(path);
        Some(text(&twin)? == text(path)?)
    }

    /// What is amiss in one folder of the book.
    pub(crate) fn problems<'a>(
        &self,
        disk: &dyn Disk,
        folder: &str,
        names: impl Iterator<Item = &'a str>,
    ) -> Vec<Notice> {
        match self.inside(folder) {
            "chapters" => missing_chapters(disk, folder, names).into_iter().collect(),
            "story/roles/major" | "story/roles/minor" => {
                let message = "the Chinese folder has a different card of this name; both are indexed, so merge them";
                let cards = names.map(|name| child(folder, name));
                let conflicts = cards.filter(|card| self.equals_twin(disk, card) == Some(false));
                conflicts
                    .map(|card| Notice::new(Code::InkosRoleAliasConflict, message).at(card))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Names the chapters that have no file though later files, or `index.json`, count them.
fn missing_chapters<'a>(
    disk: &dyn Disk,
    folder: &str,
    names: impl Iterator<Item = &'a str>,
) -> Option<Notice> {
    #[derive(Deserialize)]
    struct Listed {
        number: u64,
    }

    let files = names.filter(|name| format_of(name).is_some());
    let mut numbers: BTreeSet<u64> =
        files.filter_map(|name| Some(numerals::arabic(name)?.0)).collect();
    let listed: Vec<Listed> = json(disk, &child(folder, "index.json")).unwrap_or_default();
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
        Notice::new(Code::InkosChapterGap, message).at(folder)
    })
}

/// In 1.x some legacy files only point to, and repeat, their successors.
fn is_pointer(disk: &dyn Disk, path: &str) -> bool {
    disk.text(path).is_some_and(|text| {
        let heading = text.lines().find(|line| line.starts_with('#')).unwrap_or_default();
        heading.to_lowercase().contains("compat pointer") || heading.contains("兼容指针")
    })
}
