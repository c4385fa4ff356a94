//! Durable changes to one file. After a crash at any step the file is whole, old or new.
//!
//! Callers hold the vault's write lock, so one scratch name a folder is enough, and what a crash
//! leaves under it is removed when the journal is replayed.

use std::io::{self, ErrorKind, Write};

use cap_std::fs::{Dir, OpenOptions, Permissions};
use inkdex_text::paths::folder_of;

const SCRATCH: &str = ".inkdex-write.tmp";

/// Turns "no such file" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Writes `path`, keeping its permissions and owner, unless it no longer holds `before`.
pub fn replace(root: &Dir, path: &str, before: &[u8], after: &[u8]) -> io::Result<bool> {
    let old = root.metadata(path)?;
    let scratch = write_scratch(root, path, after, Some(old.permissions()))?;
    #[cfg(unix)]
    {
        use cap_std::fs::MetadataExt;
        // Only a privileged process may give a file away; any other can still keep its group.
        _ = std::os::unix::fs::fchown(&scratch, Some(old.uid()), Some(old.gid()))
            .or_else(|_| std::os::unix::fs::fchown(&scratch, None, Some(old.gid())));
    }
    drop(scratch);
    // Looked at last: syncing takes long enough for an editor to save meanwhile.
    if optional(root.read(path))?.as_deref() != Some(before) {
        return remove_scratch(root, path).map(|()| false);
    }
    root.rename(scratch_beside(path), root, path)?;
    sync_folder(root, folder_of(path)).map(|()| true)
}

/// Writes `path`, and fails with [`ErrorKind::AlreadyExists`] if there is such a file.
pub fn create(root: &Dir, path: &str, bytes: &[u8]) -> io::Result<()> {
    make_folders(root, folder_of(path))?;
    write_scratch(root, path, bytes, None)?;
    let scratch = scratch_beside(path);
    match root.hard_link(&scratch, root, path) {
        Ok(()) => root.remove_file(&scratch)?,
        // FAT and many network shares have no hard links.
        Err(_) if optional(root.symlink_metadata(path))?.is_none() => {
            root.rename(&scratch, root, path)?;
        }
        Err(error) => return Err(error),
    }
    sync_folder(root, folder_of(path))
}

pub fn rename(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    make_folders(root, folder_of(to))?;
    root.rename(from, root, to)?;
    sync_folder(root, folder_of(to))?;
    sync_folder(root, folder_of(from))
}

pub fn remove(root: &Dir, path: &str) -> io::Result<()> {
    root.remove_file(path)?;
    sync_folder(root, folder_of(path))
}

pub fn remove_scratch(root: &Dir, path: &str) -> io::Result<()> {
    optional(root.remove_file(scratch_beside(path))).map(drop)
}

fn scratch_beside(path: &str) -> String {
    match folder_of(path) {
        "" => SCRATCH.to_owned(),
        folder => format!("{folder}/{SCRATCH}"),
    }
}

fn write_scratch(
    root: &Dir,
    path: &str,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<cap_std::fs::File> {
    remove_scratch(root, path)?;
    let mut file =
        root.open_with(scratch_beside(path), OpenOptions::new().write(true).create_new(true))?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.sync_all()?;
    Ok(file)
}

fn make_folders(root: &Dir, folder: &str) -> io::Result<()> {
    if folder.is_empty() || root.is_dir(folder) {
        return Ok(());
    }
    make_folders(root, folder_of(folder))?;
    root.create_dir(folder)?;
    sync_folder(root, folder_of(folder))
}

/// Makes the names in a folder durable. Windows has no such call; NTFS logs them itself.
fn sync_folder(root: &Dir, folder: &str) -> io::Result<()> {
    if cfg!(unix) {
        root.open(if folder.is_empty() { "." } else { folder })?.sync_all()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_has_changed_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let root = Dir::open_ambient_dir(folder.path(), cap_std::ambient_authority()).unwrap();
        root.write("a.md", "typed meanwhile").unwrap();
        assert!(!replace(&root, "a.md", b"as it was read", b"new").unwrap());
        assert_eq!(root.read_to_string("a.md").unwrap(), "typed meanwhile");
        assert!(!root.exists(SCRATCH));
    }
}
