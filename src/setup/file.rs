//! A client's settings on disk. At any moment the file is whole, old or new.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use inkdex_library::LibraryError;
use tempfile::NamedTempFile;

pub struct SettingsFile {
    path: PathBuf,
    /// `None` if there is no file yet.
    old: Option<Vec<u8>>,
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self, LibraryError> {
        let read = || Ok(Self { path: path::absolute(path)?, old: contents(path)? });
        read().map_err(LibraryError::at(path))
    }

    pub fn bytes(&self) -> &[u8] {
        self.old.as_deref().unwrap_or_default()
    }

    /// Returns the backup, if there was a file. With a secret, the file becomes its owner's alone.
    pub fn replace(&self, text: &str, has_secret: bool) -> Result<Option<PathBuf>, LibraryError> {
        match &self.old {
            Some(old) => self.overwrite(old, text, has_secret).map(Some),
            None => self.create(text).map(|()| None),
        }
        .map_err(LibraryError::at(&self.path))
    }

    fn create(&self, text: &str) -> io::Result<()> {
        self.path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        draft_beside(&self.path, text.as_bytes(), None)?.persist_noclobber(&self.path)?;
        Ok(())
    }

    fn overwrite(&self, old: &[u8], text: &str, has_secret: bool) -> io::Result<PathBuf> {
        // Settings are often a link into a repository of such files, and must stay one.
        let real = self.path.canonicalize()?;
        let permissions = real.metadata()?.permissions();
        if permissions.readonly() {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }
        let draft =
            draft_beside(&real, text.as_bytes(), Some(&permissions).filter(|_| !has_secret))?;
        let backup = self.free_backup_name();
        draft_beside(&backup, old, Some(&permissions))?.persist_noclobber(&backup)?;
        // A running client saves its settings when it likes.
        if contents(&real)? != self.old {
            return Err(io::Error::other("another program changed it just now"));
        }
        draft.persist(real)?;
        Ok(backup)
    }

    /// `NAME.bak`, or `NAME.2.bak` and so on: an earlier backup may be the one that is wanted.
    fn free_backup_name(&self) -> PathBuf {
        let (mut name, mut number) = (self.path.with_added_extension("bak"), 1);
        while name.symlink_metadata().is_ok() {
            number += 1;
            name = self.path.with_added_extension(format!("{number}.bak"));
        }
        name
    }
}

fn contents(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !path.is_symlink() => Ok(None),
        read => read.map(Some),
    }
}

/// Settings hold other servers' keys, so a draft is private until it is given `permissions`.
fn draft_beside(
    path: &Path,
    bytes: &[u8],
    permissions: Option<&Permissions>,
) -> io::Result<NamedTempFile> {
    let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    draft.write_all(bytes)?;
    permissions.into_iter().try_for_each(|kept| draft.as_file().set_permissions(kept.clone()))?;
    draft.as_file().sync_all()?;
    Ok(draft)
}
