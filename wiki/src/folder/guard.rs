//! Which files the wiki may write.

use inkdex_formats::{format_of, is_book};
use inkdex_layout::{Layout, Shape};
use inkdex_pipeline::{Found, is_manuscript, preset_at, preview};
use inkdex_storage::{DocumentKind, Preset};

use crate::disk::path;
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::limits::apart;
use crate::note::file::NoteFile;

impl Wiki {
    /// Refuses a place that is set aside, whether or not a note is there.
    pub(crate) fn check_place(&self, asked: &str) -> Result<String, WikiError> {
        self.open_place(asked).map(|(path, _)| path)
    }

    /// Refuses a note that is set aside, read-only on disk, or part of a manuscript.
    pub(crate) fn check_writable(&self, file: &NoteFile) -> Result<(), WikiError> {
        let (path, preset) = self.open_place(&file.path)?;
        self.check_unprotected(&path)?;
        let is_catalogue = self.settings.catalogues.contains(&path);
        let found = Found { path, stamp: Default::default(), preset, real_path: None };
        let verdict = is_manuscript(&self.dir, &found, &self.sources.settings, is_catalogue);
        match verdict.map(|it| it.unwrap_or_else(|| self.is_placed_in_book(&found.path))) {
            Ok(true) if !self.settings.write_chapters => Err(chapter(found.path)),
            Ok(_) => Ok(()),
            Err(_) => {
                Err(WikiError::ReadOnly { path: found.path, reason: "it does not read as text" })
            }
        }
    }

    /// Refuses a file that the settings or its permissions make read-only, whatever it holds.
    pub(crate) fn check_unprotected(&self, path: &str) -> Result<(), WikiError> {
        if self.settings.read_only.contains(path) {
            return Err(set_aside(path));
        }
        match self.dir.metadata(path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            true => {
                Err(WikiError::ReadOnly { path: path.to_owned(), reason: "its permissions say so" })
            }
            false => Ok(()),
        }
    }

    /// Refuses to move a file or folder from or to `path` if that would get round the settings.
    pub(crate) fn check_movable(&self, path: &str) -> Result<(), WikiError> {
        path::check_recorded(&self.dir, path, false)?;
        if self.settings.read_only.overlaps(path) {
            return Err(set_aside(path));
        }
        match self.is_ignored(path) {
            true => Err(WikiError::PathRefused { path: path.to_owned(), reason: "is ignored" }),
            false => Ok(()),
        }
    }

    /// Refuses a file of any format that is part of a manuscript. A published book is none.
    pub(crate) fn check_no_manuscript(&self, path: &str) -> Result<(), WikiError> {
        let is_text = format_of(path).is_some() && !is_book(path) && !self.settings.write_chapters;
        let preset = is_text.then(|| preset_at(&self.sources, &self.dir, path).ok()?).flatten();
        let found = preset.map(|preset| Found {
            path: path.to_owned(),
            stamp: Default::default(),
            preset,
            real_path: None,
        });
        match found.map(|found| is_manuscript(&self.dir, &found, &self.sources.settings, false)) {
            Some(Ok(verdict)) if verdict.unwrap_or_else(|| self.is_placed_in_book(path)) => {
                Err(chapter(path.to_owned()))
            }
            _ => Ok(()),
        }
    }

    /// Whether the layout makes a chapter or a scene of a file, as a tool's manifest does. It is
    /// worked out from the files as they are now, since a write does not wait for the index.
    fn is_placed_in_book(&self, path: &str) -> bool {
        let placed = self.manuscript.get_or_init(|| {
            // On threads of its own: the caller may be a worker whose fellows wait here for it.
            let read = || apart(usize::MAX, || preview(&self.sources));
            let files = std::thread::scope(|scope| scope.spawn(read).join());
            let files =
                files.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_default();
            let layout = Layout::new(&files);
            let books = layout.books().iter().filter(|_| layout.shape() == Shape::Project);
            books.flat_map(|book| &book.files).map(|&file| files[file].path.clone()).collect()
        });
        placed.contains(path)
    }

    fn open_place(&self, asked: &str) -> Result<(String, Preset), WikiError> {
        let (path, preset) = self.place(asked)?;
        if self.settings.read_only.contains(&path) {
            return Err(set_aside(&path));
        }
        if preset.kind == Some(DocumentKind::Chapter) && !self.settings.write_chapters {
            return Err(chapter(path));
        }
        Ok((path, preset))
    }
}

fn chapter(path: String) -> WikiError {
    WikiError::ReadOnly {
        path,
        reason: "it is a chapter of a manuscript, and `write_chapters` in inkdex.toml is off",
    }
}

fn set_aside(path: &str) -> WikiError {
    WikiError::ReadOnly {
        path: path.to_owned(),
        reason: "it is the schema, a raw source or under `read_only` in inkdex.toml",
    }
}
