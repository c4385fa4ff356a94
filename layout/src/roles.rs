//! The roles of the files that are no part of any set.

use foldhash::{HashMap, HashSet};
use inkdex_storage::{DocumentKind, FileIndex};
use inkdex_text::paths::{and_above, folder_of, name_of};

use crate::Role;
use crate::cues::Cues;
use crate::files::Files;
use crate::role::Reason;

/// A shorter README only describes the repository.
const LEAST_NOTES_BYTES: u64 = 4 << 10;

/// The role that some cues suggest for a file about the story.
pub(crate) fn suggested(cues: Cues) -> Option<Role> {
    let roles = [
        (Cues::COMMENTARY, Role::Commentary),
        (Cues::PLAN, Role::Plan),
        (Cues::NOTES | Cues::REFERENCE, Role::Notes),
    ];
    roles.into_iter().find(|(cue, _)| cues.intersects(*cue)).map(|(_, role)| role)
}

/// The role that the nearest folder with a telling name suggests.
fn of_folders(folder: &str) -> Option<Role> {
    folder.rsplit('/').find_map(|name| {
        // `Reports of the War` may be the world's, so only a plain label hides its files.
        let cues = Cues::of(name);
        suggested(if cues.contains(Cues::OTHER) && name.len() > 20 {
            cues - Cues::COMMENTARY
        } else {
            cues
        })
    })
}

/// What a file that is about the story is, going by its text and then by its names.
fn of_apparatus(files: &Files, file: FileIndex, by_folder: Option<Role>) -> Option<(Role, Reason)> {
    let stem = files.stem(file);
    let mut cues = Cues::of(stem);
    if cues.contains(Cues::OTHER) && by_folder.is_some() && stem.is_ascii() {
        cues -= Cues::COMMENTARY;
    }
    if stem.eq_ignore_ascii_case("readme") && files.length(file) < LEAST_NOTES_BYTES {
        cues |= Cues::COMMENTARY;
    }
    // The log of a story's state is a note, and the plan of a review is commentary.
    let by_name = suggested(cues).filter(|&role| match by_folder {
        Some(Role::Commentary) => false,
        Some(Role::Notes) => role != Role::Commentary || !stem.to_lowercase().ends_with("log"),
        _ => true,
    });
    let is_criticism = files.facts(file).is_criticism
        && by_name.or(by_folder).is_none_or(|it| it == Role::Commentary);
    (is_criticism.then_some((Role::Commentary, Reason::Criticism)))
        .or(by_name.map(|role| (role, Reason::FileName)))
        .or(by_folder.map(|role| (role, Reason::FolderName)))
}

/// Settles a file that was read as a chapter, but is about one.
pub(crate) fn settle_apparatus(files: &mut Files, file: FileIndex) {
    let folder = folder_of(files.path(file));
    let (role, reason) = match is_discarded(folder) {
        true => (Role::Copy, Reason::FolderName),
        false => {
            of_apparatus(files, file, of_folders(folder)).unwrap_or((Role::Notes, Reason::NoStory))
        }
    };
    files.settle(file, role, reason);
}

fn is_discarded(folder: &str) -> bool {
    let mut names = folder.split('/').filter(|name| !name.is_empty()).map(Cues::of_label);
    let is_put_aside = |cues: Cues| cues.contains(Cues::DISCARDED);
    names.next().is_some_and(|top| is_put_aside(top) || top.contains(Cues::OUTPUT))
        || names.any(is_put_aside)
}

/// Settles every file that is still open. `homes` are the folders that hold a current book, at any
/// depth; `copies` gives the folders of the sets that were passed over, each with its book.
pub(crate) fn settle_rest(
    files: &mut Files,
    homes: &HashSet<&str>,
    copies: &HashMap<&str, u32>,
    same_text: impl Fn(&Files, FileIndex) -> Option<u32>,
) {
    let mut last: Option<(&str, Option<Reason>, Option<Role>)> = None;
    for file in files.indexes() {
        if files.roles[file].is_some() {
            continue;
        }
        let (entry, folder) = (&files.entries[file], folder_of(files.path(file)));
        let (_, copy, by_folder) =
            *last.insert(last.filter(|last| last.0 == folder).unwrap_or_else(|| {
                // The names of the folders that a book lies in say nothing of what lies beside it.
                let mut above = and_above(folder);
                let below = &folder[above.find(|it| homes.contains(it)).map_or(0, str::len)..];
                let rival = copies
                    .get(folder)
                    .filter(|_| !below.is_empty())
                    .map(|&book| Reason::Rival(book));
                (
                    folder,
                    rival.or(is_discarded(below).then_some(Reason::FolderName)),
                    of_folders(below),
                )
            }));
        let is_backup = || {
            let stem = name_of(files.stem(file)).to_lowercase();
            ["backup", ".bak", " copy", "copy of ", "副本", "备份"]
                .iter()
                .any(|it| stem.contains(it))
        };
        let is_sheet = entry.count_of(DocumentKind::Document) == 0 && entry.document_count() > 0;
        let (role, reason) = if let Some(reason) = copy {
            (Role::Copy, reason)
        } else if let Some(book) = same_text(files, file) {
            (Role::Copy, Reason::SameTextAs(book))
        } else if is_backup() {
            (Role::Copy, Reason::FileName)
        } else if is_sheet && (by_folder != Some(Role::Commentary) || entry.preset.kind.is_some()) {
            let is_plan = entry.count_of(DocumentKind::Outline) > 0;
            (if is_plan { Role::Plan } else { Role::Notes }, Reason::Sheet)
        } else {
            of_apparatus(files, file, by_folder).unwrap_or((Role::Notes, Reason::Default))
        };
        files.settle(file, role, reason);
    }
}
