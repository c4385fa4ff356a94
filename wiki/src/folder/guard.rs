//! Which files the wiki may write.

use inkdex_pipeline::{Found, is_manuscript};
use inkdex_storage::{DocumentKind, Preset};

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::note::file::NoteFile;

impl Wiki {
    /// Refuses a place that is set aside, whether or not a note is there.
    pub(crate) fn check_place(&self, asked: &str) -> Result<String, WikiError> {
        self.open_place(asked).map(|(path, _)| path)
    }

    /// Refuses a note that is set aside, read-only on disk, or part of a manuscript.
    pub(crate) fn check_writable(&self, file: &NoteFile) -> Result<(), WikiError> {
        let (path, preset) = self.open_place(&file.path)?;
        if self.dir.metadata(&path).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(WikiError::ReadOnly { path, reason: "its permissions say so" });
        }
        let is_catalogue = self.settings.catalogues.contains(&path);
        let found = Found { path, stamp: Default::default(), preset, real_path: None };
        match is_manuscript(&self.dir, &found, &self.sources.settings, is_catalogue) {
            Ok(true) if !self.settings.write_chapters => Err(chapter(found.path)),
            Ok(_) => Ok(()),
            Err(_) => {
                Err(WikiError::ReadOnly { path: found.path, reason: "it does not read as text" })
            }
        }
    }

    fn open_place(&self, asked: &str) -> Result<(String, Preset), WikiError> {
        let (path, preset) = self.place(asked)?;
        if self.settings.read_only.contains(&path) {
            return Err(WikiError::ReadOnly {
                path,
                reason: "it is the schema, a raw source or under `read_only` in inkdex.toml",
            });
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
