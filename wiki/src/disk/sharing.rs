//! The permissions of what Inkdex adds to a vault.
//!
//! Invariant: whoever may write to a folder may use what is made in it, whatever the maker's
//! umask; and an earlier version of a note is readable by nobody who cannot read the note.

pub use system::{Sharing, mode_of, set_mode};

#[cfg(unix)]
mod system {
    use std::fs::{File, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt as _, PermissionsExt, fchown};

    use cap_std::fs::{Dir, MetadataExt};
    use inkdex_text::paths::folder_of;

    const OWNER: u32 = 0o700;
    const GROUP: u32 = 0o070;
    const OTHERS: u32 = 0o007;
    const INHERITS_GROUP: u32 = 0o2000;
    const STICKY: u32 = 0o1000;

    /// The permission bits of a file.
    pub fn mode_of(root: &Dir, path: &str) -> Option<u32> {
        Some(root.metadata(path).ok()?.mode() & 0o777)
    }

    /// Gives a file the bits of [`mode_of`], where its file system has any.
    pub fn set_mode(file: &File, mode: u32) {
        _ = file.set_permissions(Permissions::from_mode(mode & 0o777));
    }

    /// The users who share a folder.
    #[derive(Clone, Copy, Debug)]
    pub struct Sharing {
        /// All three permission bits of each class of them.
        classes: u32,
        owner: Option<u32>,
        group: u32,
    }

    impl Sharing {
        /// Those who may replace the files in `folder`.
        pub fn of(root: &Dir, folder: &str) -> io::Result<Self> {
            let found = root.metadata(if folder.is_empty() { "." } else { folder })?;
            let writes = |class: &u32| found.mode() & class & 0o222 != 0;
            let sharers = [GROUP, OTHERS].into_iter().take_while(writes).sum::<u32>();
            let classes = OWNER | if found.mode() & STICKY == 0 { sharers } else { 0 };
            Ok(Self { classes, owner: Some(found.uid()), group: found.gid() })
        }

        /// Those of them who may also read the file at `path`, if there is one.
        pub fn reading(mut self, root: &Dir, path: &str) -> Self {
            let (mut path, mut needed) = (path, 0o444);
            while self.classes != OWNER && !path.is_empty() {
                if let Ok(found) = root.metadata(path) {
                    let may = |class: u32| found.mode() & class & needed != 0;
                    let group = if found.gid() == self.group { GROUP } else { OTHERS };
                    if !may(group) {
                        (self.classes, self.owner) = (OWNER, None);
                    } else if !may(OTHERS) {
                        self.classes &= !OTHERS;
                    }
                }
                (path, needed) = (folder_of(path), 0o111);
            }
            self
        }

        /// Only the user who is writing.
        pub fn private(self) -> Self {
            Self { classes: OWNER, owner: None, ..self }
        }

        /// Whether a folder is open to just these users.
        pub fn fits(self, folder: &cap_std::fs::Metadata) -> bool {
            folder.mode() & 0o777 == self.classes
        }

        /// Opens a file or folder to these users and to no others.
        pub fn confine(self, file: &File) {
            // Only a privileged process may give a file away, and only it would lock the owner out.
            _ = fchown(file, self.owner, None);
            self.set(file, 0);
        }

        /// Opens a new note or folder to these users too.
        pub fn extend(self, file: &File) {
            if self.classes != OWNER {
                self.set(file, 0o7777);
            }
        }

        /// Fails silently: FAT and many shares have no permissions, and a file may be another's.
        fn set(self, file: &File, kept: u32) {
            let Ok(found) = file.metadata() else { return };
            let is_grouped = self.classes & GROUP != 0
                && (found.gid() == self.group || fchown(file, None, Some(self.group)).is_ok());
            let classes =
                if is_grouped || self.classes & OTHERS != 0 { self.classes } else { OWNER };
            let mode = match found.is_dir() {
                true if is_grouped => classes | INHERITS_GROUP,
                true => classes,
                false => classes & 0o666,
            };
            _ = file.set_permissions(Permissions::from_mode(found.mode() & kept | mode));
        }
    }
}

/// On Windows a new file inherits the access list of its folder.
#[cfg(not(unix))]
mod system {
    use std::fs::File;

    use cap_std::fs::{Dir, Metadata};

    pub fn mode_of(_: &Dir, _: &str) -> Option<u32> {
        None
    }

    pub fn set_mode(_: &File, _: u32) {}

    /// The users who share a folder.
    #[derive(Clone, Copy, Debug)]
    pub struct Sharing;

    impl Sharing {
        pub fn of(_: &Dir, _: &str) -> std::io::Result<Self> {
            Ok(Self)
        }

        pub fn reading(self, _: &Dir, _: &str) -> Self {
            self
        }

        pub fn private(self) -> Self {
            self
        }

        pub fn fits(self, _: &Metadata) -> bool {
            true
        }

        pub fn confine(self, _: &File) {}

        pub fn extend(self, _: &File) {}
    }
}
