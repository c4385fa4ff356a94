//! Deletes the indexes that no work can reach any more.
//!
//! A work's ref, and so its index's folder, follows from its path. After a rename or a copy the old
//! index would stay for ever, with the text of files that have since been deleted.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use inkdex_storage::{Catalog, Index};

use crate::anchor::Anchor;
use crate::home::{CACHE_TAG_FILE, INDEX_FILE, INDEX_FOLDER};
use crate::{Location, Work, WorkRef, inkos};

/// In an index's folder, the file that holds the path of its work.
const PATH_RECORD: &str = "work";

impl Work {
    /// Deletes the leftovers in the work's own folder. A failure leaves them for the next time.
    pub(crate) fn drop_leftovers(&self) {
        drop_beside(&self.location().root);
    }

    /// Also deletes those in its subfolders, and those of its old paths wherever indexes are kept.
    pub(crate) fn drop_all_leftovers(&self, catalog: &Catalog) {
        let root = &self.location().root;
        let mut folders = HashSet::new();
        for file in catalog.files() {
            let above = Path::new(&*file.path).ancestors().skip(1);
            for folder in above.take_while(|&folder| folders.insert(folder)) {
                // Joined name by name, so that the path is spelt as a real one is.
                drop_beside(&root.components().chain(folder.components()).collect::<PathBuf>());
            }
        }
        let record = self.folder().join(PATH_RECORD);
        // Made anew, since a link may have been left there.
        _ = fs::remove_file(&record);
        if let Some(path) = self.location().path().to_str()
            && let Ok(mut file) = fs::File::create_new(record)
        {
            _ = std::io::Write::write_all(&mut file, path.as_bytes());
        }
        for (_, index) in self.homes.apart().flat_map(|home| indexes_in(&home)) {
            if has_moved(&index, root) {
                delete(&index);
            }
        }
    }
}

/// Keeps the indexes that belong to `folder` as it is named now, or to a file that is in it.
fn drop_beside(folder: &Path) {
    let mut indexes = indexes_in(&folder.join(INDEX_FOLDER));
    if indexes.is_empty() {
        return;
    }
    let books = std::iter::once_with(|| inkos::books_at(folder)).flatten();
    let files = std::iter::once_with(|| folder.read_dir()).flatten().flatten().flatten();
    let mut owners = std::iter::once(Location::generic_ref(folder))
        .chain(books.map(|book| book.work_ref))
        .chain(files.map(|file| Location::generic_ref(&file.path())));
    while !indexes.is_empty()
        && let Some(owner) = owners.next()
    {
        indexes.retain(|(work_ref, _)| *work_ref != owner);
    }
    indexes.iter().for_each(|(_, index)| delete(index));
}

/// Whether an index's work has left its path, as opposed to being on a drive that is away: its
/// folder is now `root`, or it was a file and its folder is still there.
fn has_moved(index: &Path, root: &Path) -> bool {
    let Ok(path) = fs::read_to_string(index.join(PATH_RECORD)).map(PathBuf::from) else {
        return false;
    };
    let mut folders = std::iter::once(root).chain(path.parent());
    path.try_exists().is_ok_and(|exists| !exists)
        && folders.any(|folder| Anchor::new(folder, index).holds())
}

/// The folders in `home` that Inkdex made for works. Links are not followed.
fn indexes_in(home: &Path) -> Vec<(WorkRef, PathBuf)> {
    let Some(entries) = home.read_dir().ok().filter(|_| !home.is_symlink()) else {
        return Vec::new();
    };
    let folders = entries.flatten().filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
    folders
        .filter_map(|entry| {
            Some((WorkRef::of_file_name(entry.file_name().to_str()?)?, entry.path()))
        })
        .collect()
}

/// An index that is in use stays: some process reaches the same folder by another path.
fn delete(index: &Path) {
    let is_idle = || Index::open(&index.join(INDEX_FILE))?.is_idle();
    if index.join(CACHE_TAG_FILE).is_file() && is_idle().unwrap_or(false) {
        _ = fs::remove_dir_all(index);
    }
}
