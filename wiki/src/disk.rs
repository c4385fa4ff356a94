//! The file system's part in a write: which paths may be named, renames that replace nothing,
//! syncs, and the [`swap`] of a file's bytes.

mod lease;
pub mod path;
pub mod sharing;
pub mod swap;
#[cfg(windows)]
mod windows;

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use cap_std::fs::{Dir, OpenOptions};
use inkdex_text::paths::{folder_of, join, name_key};

use crate::disk::sharing::Sharing;

/// How long a write waits for a program that has the file open.
const PATIENCE: Duration = Duration::from_secs(1);

/// Whether a call failed because another program has the file open.
pub fn is_in_use(error: &io::Error) -> bool {
    // ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
    error.kind() == ErrorKind::ResourceBusy
        || cfg!(windows) && matches!(error.raw_os_error(), Some(32 | 33))
}

/// Turns "no such file" into `None`.
pub fn optional<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// Writes `path` whole and durably, and fails with [`ErrorKind::AlreadyExists`] if there is such
/// a file. `permit` sets its permissions while it is empty. The caller holds the vault's lock.
pub fn create(root: &Dir, path: &str, bytes: &[u8], permit: impl Fn(&File)) -> io::Result<()> {
    let scratch = join(folder_of(path), ".inkdex-write.tmp");
    optional(root.remove_file(&scratch))?;
    let mut file = create_new(root, &scratch)?;
    permit(&file);
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| rename(root, &scratch, path))
        .inspect_err(|_| _ = root.remove_file(&scratch))?;
    sync_folder(root, folder_of(path))
}

pub fn create_new(root: &Dir, path: &str) -> io::Result<File> {
    Ok(patiently(|| root.open_with(path, OpenOptions::new().write(true).create_new(true)))?
        .into_std())
}

/// Renames a file or folder, and fails with [`ErrorKind::AlreadyExists`] if `to` is another one.
pub fn rename(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    // Where the disk ignores case, a change of case finds the file itself in its way.
    if name_key(from) == name_key(to) && is_same_file(root, from, to) {
        return rename_over(root, from, to);
    }
    if let Some(outcome) = rename_as(Rename::NoReplace, root, from, to) {
        return outcome;
    }
    // A save under the old name between a link and an unlink would be lost, so only scratch
    // files go this way. FAT and many network shares have no hard links.
    if from.ends_with(".tmp") && root.hard_link(from, root, to).is_ok() {
        return root.remove_file(from);
    }
    match optional(root.symlink_metadata(to))? {
        None => rename_over(root, from, to),
        Some(_) => Err(ErrorKind::AlreadyExists.into()),
    }
}

/// Renames a file or folder, in place of any file at `to`.
pub fn rename_over(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    patiently(|| root.rename(from, root, to))
}

/// Repeats a call that Windows refuses while another program has the file open, as virus scanners
/// and sync clients do for a moment after each save.
fn patiently<T>(call: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let deadline = Instant::now() + PATIENCE;
    // Access is "denied" to a folder with an open file in it, and to a deleted file that is open.
    let may_pass = |error: &io::Error| {
        cfg!(windows) && (is_in_use(error) || error.kind() == ErrorKind::PermissionDenied)
    };
    loop {
        match call() {
            Err(error) if may_pass(&error) && Instant::now() < deadline => {
                std::thread::sleep(PATIENCE / 50)
            }
            outcome => return outcome,
        }
    }
}

/// Gives each of two files the other's name in one step, or `None` where that cannot be done.
pub fn exchange(root: &Dir, one: &str, other: &str) -> Option<io::Result<()>> {
    rename_as(Rename::Exchange, root, one, other)
}

enum Rename {
    NoReplace,
    Exchange,
}

#[cfg(any(target_os = "linux", target_vendor = "apple"))]
fn rename_as(manner: Rename, root: &Dir, from: &str, to: &str) -> Option<io::Result<()>> {
    use inkdex_text::paths::name_of;
    use rustix::fs::{RenameFlags, renameat_with};
    use rustix::io::Errno;

    let flags = match manner {
        Rename::NoReplace => RenameFlags::NOREPLACE,
        Rename::Exchange => RenameFlags::EXCHANGE,
    };
    let attempt = || -> io::Result<_> {
        // The folders are opened through the root's handle, which keeps the call inside the vault.
        let source = root.open_dir(or_dot(folder_of(from)))?;
        let is_beside = folder_of(from) == folder_of(to);
        let target = (!is_beside).then(|| root.open_dir(or_dot(folder_of(to)))).transpose()?;
        let target = target.as_ref().unwrap_or(&source);
        Ok(renameat_with(&source, name_of(from), target, name_of(to), flags))
    };
    match attempt() {
        Ok(Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP)) => None,
        outcome => Some(outcome.and_then(|renamed| Ok(renamed?))),
    }
}

#[cfg(windows)]
fn rename_as(manner: Rename, root: &Dir, from: &str, to: &str) -> Option<io::Result<()>> {
    matches!(manner, Rename::NoReplace)
        .then(|| patiently(|| windows::rename_exclusive(root, from, to)))
}

#[cfg(not(any(target_os = "linux", target_vendor = "apple", windows)))]
fn rename_as(_: Rename, _: &Dir, _: &str, _: &str) -> Option<io::Result<()>> {
    None
}

/// Whether two spellings name one file, as they may where the disk ignores case.
pub fn is_same_file(root: &Dir, one: &str, other: &str) -> bool {
    let handle = |path| {
        let opened = root.open_dir(path).map(Dir::into_std_file);
        same_file::Handle::from_file(
            opened.or_else(|_| root.open(path).map(|file| file.into_std()))?,
        )
    };
    matches!((handle(one), handle(other)), (Ok(one), Ok(other)) if one == other)
}

/// Makes `folder` and those above it, each shared as its parent is.
pub fn make_folders(root: &Dir, folder: &str) -> io::Result<()> {
    if folder.is_empty() || root.is_dir(folder) {
        return Ok(());
    }
    let parent = folder_of(folder);
    make_folders(root, parent)?;
    root.create_dir(folder)?;
    if let Ok(made) = root.open(folder) {
        Sharing::of(root, parent)?.extend(&made.into_std());
    }
    sync_folder(root, parent)
}

/// Removes those of `folders` that are empty. Each comes after those above it.
pub fn remove_empty_folders(root: &Dir, folders: &[String]) {
    folders.iter().rev().for_each(|folder| _ = root.remove_dir(folder));
}

/// Makes the names in a folder durable. Windows has no such call; NTFS logs them itself.
pub fn sync_folder(root: &Dir, folder: &str) -> io::Result<()> {
    if cfg!(unix) {
        optional(root.open(or_dot(folder)))?.map(|folder| folder.sync_all()).transpose()?;
    }
    Ok(())
}

/// Whether [`sync_all`] does anything on this system.
pub const CAN_SYNC_ALL: bool = cfg!(target_os = "linux");

/// Makes everything on the vault's file system durable, at far less cost than file by file.
pub fn sync_all(_root: &Dir) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::fs::syncfs(_root.open(".")?)?;
    Ok(())
}

fn or_dot(folder: &str) -> &str {
    if folder.is_empty() { "." } else { folder }
}
