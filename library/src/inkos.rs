//! Finds the books of an InkOS project: `books/<id>/`, or `works/<id>/source/` since InkOS 2.0.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use inkdex_layout::inkos::{self, BOOK_FOLDERS, PROJECT_FILE};
use inkdex_pipeline::OnDisk;

use crate::config::open_folder;
use crate::roots::canonical;
use crate::{Adapter, Location, WorkRef};

/// All books for a project or its `inkos.json`; one for a book's folder or a file directly in it.
pub(crate) fn books_at(real: &Path) -> Vec<Location> {
    let folder = if real.is_dir() { real } else { real.parent().unwrap_or(real) };
    let Some(project) = folder.ancestors().take(4).find(|above| above.join(PROJECT_FILE).is_file())
    else {
        return Vec::new();
    };
    if real == project || real == project.join(PROJECT_FILE) {
        let ids: BTreeSet<_> = BOOK_FOLDERS
            .iter()
            .filter_map(|shelf| project.join(shelf).read_dir().ok())
            .flat_map(|entries| entries.flatten().map(|entry| entry.file_name()))
            .collect();
        return ids.iter().filter_map(|id| book(project, id)).collect();
    }
    let parts: Vec<_> = folder.strip_prefix(project).into_iter().flatten().collect();
    let &[_, id, ..] = parts.as_slice() else { return Vec::new() };
    let is_meant =
        |book: &Location| book.root == folder || folder == project.join("works").join(id);
    book(project, id).filter(is_meant).into_iter().collect()
}

/// Migration to 2.0 leaves the old folder behind, so `works/` wins.
fn book(project: &Path, id: &OsStr) -> Option<Location> {
    let work = project.join("works").join(id);
    let is_novel =
        is_real(&work) && open_folder(&work).is_ok_and(|work| inkos::is_novel(&OnDisk(&work), ""));
    let root = if is_novel { work.join("source") } else { project.join("books").join(id) };
    (is_real(&root) && (is_novel || root.join("book.json").is_file())).then(|| Location {
        work_ref: WorkRef::of(&["inkos", &project.to_string_lossy(), &id.to_string_lossy()]),
        root,
        only: None,
        adapter: Adapter::Inkos,
    })
}

/// A linked book folder could lead anywhere.
fn is_real(folder: &Path) -> bool {
    canonical(folder).is_ok_and(|real| real == folder)
}

pub(crate) fn title(book: &Path) -> Option<String> {
    let titled = |folder, file| inkos::title(&OnDisk(&open_folder(folder).ok()?), file);
    let work = book.parent().filter(|_| book.ends_with("source"));
    titled(book, "book.json")
        .or_else(|| titled(work?, "work.json"))
        .or_else(|| Some(work?.file_name()?.to_string_lossy().into_owned()))
}
