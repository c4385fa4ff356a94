//! Files that keep each book's scan between processes, in the work's private folder.
//!
//! They are a cache and nothing more: one that is missing, damaged or cannot be written only costs
//! time. A file is replaced by a rename and starts with a hash of the rest, so it needs no lock and
//! no sync.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use foldhash::HashSet;
use inkdex_query::Layout;
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

const FOLDER: &str = "casts";

pub(crate) struct ScanFiles {
    folder: PathBuf,
    /// The books that the folder was last found to hold nothing but.
    swept_for: Mutex<Weak<Layout>>,
}

/// A book has two: one for the whole of it, and one for its latest cut.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    pub book: &'a str,
    pub is_cut: bool,
}

impl Slot<'_> {
    fn file_name(self) -> String {
        let book = blake3::hash(self.book.as_bytes()).to_hex();
        format!("{}.{}", &book[..24], if self.is_cut { "cut" } else { "whole" })
    }
}

impl ScanFiles {
    pub fn within(private_folder: PathBuf) -> Self {
        Self { folder: private_folder.join(FOLDER), swept_for: Mutex::default() }
    }

    pub fn load<T: DeserializeOwned>(&self, slot: Slot) -> Option<T> {
        let path = self.folder.join(slot.file_name());
        let is_plain = path.symlink_metadata().is_ok_and(|file| file.is_file());
        let bytes = is_plain.then(|| fs::read(path))?.ok()?;
        let (hash, rest) = bytes.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        (blake3::hash(rest) == *hash).then(|| postcard::from_bytes(rest))?.ok()
    }

    /// Also drops what was kept of books that are gone.
    pub fn store(&self, slot: Slot, value: &impl Serialize, layout: &Arc<Layout>) {
        _ = self.write(slot, value).and_then(|()| self.sweep(layout));
    }

    pub fn clear(&self) {
        // This removes a link, and not what it leads to.
        _ = fs::remove_dir_all(&self.folder);
    }

    fn write(&self, slot: Slot, value: &impl Serialize) -> io::Result<()> {
        // Not with its parents: if the private folder is gone, it would not be private.
        _ = fs::create_dir(&self.folder);
        // A work may come from anyone, and a link in it would have us write somewhere else.
        if self.folder.is_symlink() {
            return Err(io::Error::other("it is a link"));
        }
        let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
        let mut draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        draft.write_all(blake3::hash(&bytes).as_bytes())?;
        draft.write_all(&bytes)?;
        draft.persist(self.folder.join(slot.file_name()))?;
        Ok(())
    }

    /// Takes a dead process's drafts too. A live one that loses its draft just keeps nothing.
    fn sweep(&self, layout: &Arc<Layout>) -> io::Result<()> {
        let current = Arc::downgrade(layout);
        if std::mem::replace(&mut *self.swept_for.lock(), current.clone()).ptr_eq(&current) {
            return Ok(());
        }
        // Notes that are in no book have the work's own slot.
        let paths = layout.books().iter().map(|book| &*book.path).chain([""]);
        let slots =
            paths.flat_map(|book| [false, true].map(|is_cut| Slot { book, is_cut }.file_name()));
        let slots: HashSet<String> = slots.collect();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if !slots.contains(&*entry.file_name().to_string_lossy()) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
