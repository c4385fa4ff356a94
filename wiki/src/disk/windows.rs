//! Two things that a handle on a folder does not offer on Windows.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions, OpenOptionsExt};
use inkdex_text::paths::{folder_of, name_of};

use super::or_dot;

/// `FILE_FLAG_BACKUP_SEMANTICS`, without which a folder cannot be opened.
const OR_FOLDER: u32 = 0x0200_0000;

/// Renames a file or folder in one step, unless there is one at `to`.
pub fn rename_exclusive(root: &Dir, from: &str, to: &str) -> io::Result<()> {
    let place = |path| -> io::Result<_> {
        Ok(location(root, or_dot(folder_of(path)).as_ref())?.join(name_of(path)))
    };
    atomicwrites::move_atomic(&place(from)?, &place(to)?)
}

/// `path` as its folders list it: in their letter case, and with no short name such as `DRAFTS~1`.
pub fn listed_name(root: &Dir, path: &Path) -> Option<PathBuf> {
    let top = location(root, ".".as_ref()).ok()?;
    Some(location(root, path).ok()?.strip_prefix(top).ok()?.into())
}

/// The whole path of a file or folder. It is opened through the root's handle, so it is inside.
fn location(root: &Dir, path: &Path) -> io::Result<PathBuf> {
    // Asking for no access, we are kept out by no other program.
    let opened = root.open_with(path, OpenOptions::new().access_mode(0).custom_flags(OR_FOLDER))?;
    winx::file::get_file_path(&opened.into_std())
}
