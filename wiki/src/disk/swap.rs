//! Changes what files hold, without losing what another program saves meanwhile.
//!
//! The new bytes go to a scratch file, which then trades names with the old file. What came out is
//! checked, and goes back if it is not what the write was built on.
//!
//! Invariants: after a crash at any step a file is whole, old or new; and a scratch file is only
//! removed once it is known to hold nothing but the old or the new bytes.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};

use cap_std::fs::{Dir, OpenOptions};
use inkdex_text::paths::{extension_of, folder_of, join, stem_of};
use rayon::prelude::*;

use crate::disk::lease::{Lease, Writers};
use crate::disk::sharing::{self, Sharing};
use crate::disk::{self, optional};
use crate::error::WikiError;
use crate::limits::apart;

/// So many files are swapped before the first of them is checked for the last time. A write of
/// more syncs the whole file system instead of each file.
const BATCH: usize = 32;

/// One file's change from `before` to `after`. `None` stands for no file.
pub struct Swap<'a> {
    root: &'a Dir,
    pub path: &'a str,
    scratch: String,
    before: Option<&'a [u8]>,
    after: Option<&'a [u8]>,
    /// The permissions of a file that is made, if not those usual in its folder.
    mode: Option<u32>,
}

/// Takes all `swaps` durably, but for those whose files have changed: it returns their paths.
/// These, or all after an error, must then be [cleared](Swap::clear).
pub fn take_all<'a>(root: &Dir, swaps: &[&Swap<'a>]) -> Result<Vec<&'a str>, WikiError> {
    let is_bulk = disk::CAN_SYNC_ALL && is_bulk(swaps.len());
    let sync_all =
        || if is_bulk { disk::sync_all(root).map_err(WikiError::io("the vault")) } else { Ok(()) };
    let sync_folders = |batch: &[&Swap]| {
        let folders: BTreeSet<&str> = batch.iter().map(|swap| folder_of(swap.path)).collect();
        let sync = |folder| disk::sync_folder(root, folder).map_err(WikiError::io(folder));
        folders.into_iter().filter(|_| !is_bulk).try_for_each(sync)
    };
    for swap in swaps.iter().filter(|swap| swap.before.is_none()) {
        disk::make_folders(root, folder_of(swap.path)).map_err(WikiError::io(swap.path))?;
    }
    each_batch(swaps, |batch| {
        let stage = |swap: &&Swap| swap.stage(!is_bulk).map_err(WikiError::io(swap.path));
        batch.iter().try_for_each(stage)
    })?;
    sync_all()?;
    let changed = each_batch(swaps, |batch| {
        let put = |swap: &&Swap| swap.put().map_err(WikiError::io(swap.path));
        let states: Vec<State> = batch.iter().map(put).collect::<Result<_, _>>()?;
        // This also gives a program that was just opening an old file the time to show itself.
        sync_folders(batch)?;
        let mut changed = Vec::new();
        for (swap, state) in batch.iter().zip(states) {
            if !swap.settle(state).map_err(WikiError::io(swap.path))? {
                changed.push(swap.path);
            }
        }
        Ok(changed)
    })?;
    sync_all()?;
    Ok(changed.concat())
}

/// Whether a write of this many files is a large one.
pub fn is_bulk(files: usize) -> bool {
    files > BATCH
}

fn each_batch<'a, T: Send>(
    swaps: &[&Swap<'a>],
    job: impl Fn(&[&Swap<'a>]) -> Result<T, WikiError> + Sync,
) -> Result<Vec<T>, WikiError> {
    match is_bulk(swaps.len()) {
        true => apart(swaps.len(), || swaps.par_chunks(BATCH).map(&job).collect()),
        false => job(swaps).map(|done| vec![done]),
    }
}

/// How far [`Swap::put`] got.
enum State {
    /// The file was not as the write expected, and is left as it was.
    Changed,
    Created,
    /// This old file now has the scratch name.
    Displaced(Lease),
}

impl<'a> Swap<'a> {
    /// `number` tells the scratch files of one write apart, and is the same when it is replayed.
    pub fn new(
        root: &'a Dir,
        number: usize,
        path: &'a str,
        [before, after]: [Option<&'a [u8]>; 2],
        mode: Option<u32>,
    ) -> Self {
        let scratch = join(folder_of(path), &format!(".inkdex-write-{number}.tmp"));
        Self { root, path, scratch, before, after, mode }
    }

    /// Whether the file is in its new state already.
    pub fn is_taken(&self) -> io::Result<bool> {
        Ok(optional(self.root.read(self.path))?.as_deref() == self.after)
    }

    /// Whether the file is still in its old state.
    pub fn is_due(&self) -> io::Result<bool> {
        Ok(optional(self.root.read(self.path))?.as_deref() == self.before)
    }

    /// Removes what a swap that was cut short has left. A scratch file that holds somebody's save
    /// is given a visible name instead, which is returned.
    pub fn clear(&self) -> io::Result<Option<String>> {
        let (root, aside) = (self.root, self.aside());
        if root.exists(&aside) {
            _ = disk::rename(root, &aside, self.path);
        }
        // If a save claimed the name, it may have been made on an empty file, not on the old one.
        let mut copy = match root.exists(&aside) && root.exists(&self.scratch) {
            true => Some(self.keep(&aside)?),
            false => None,
        };
        for leftover in [&self.scratch, &aside] {
            let Some(file) = optional(root.open(leftover))? else { continue };
            if self.is_own(&Lease::take(file.into_std()).read()?) {
                root.remove_file(leftover)?;
            } else {
                copy = Some(self.keep(leftover)?);
            }
        }
        Ok(copy)
    }

    /// Whether `bytes` are a side of the swap, the start of one, or one written over the other.
    fn is_own(&self, bytes: &[u8]) -> bool {
        let sides = [self.before, self.after].map(Option::unwrap_or_default);
        [sides, [sides[1], sides[0]]].iter().any(|[new, old]| {
            let same = bytes.iter().zip(*new).take_while(|(a, b)| a == b).count();
            same == bytes.len() || old.get(same..) == Some(&bytes[same..])
        })
    }

    fn keep(&self, leftover: &str) -> io::Result<String> {
        let (stem, extension) = (stem_of(self.path), extension_of(self.path));
        let mut number = 0;
        loop {
            number += 1;
            let copy =
                join(folder_of(self.path), &format!("{stem} (conflict {number}).{extension}"));
            match disk::rename(self.root, leftover, &copy) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                outcome => return outcome.map(|()| copy),
            }
        }
    }

    /// Writes the scratch file, with the permissions and owner of the file that it will replace.
    fn stage(&self, is_synced: bool) -> io::Result<()> {
        let Some(after) = self.after else { return Ok(()) };
        let mut file = disk::create_new(self.root, &self.scratch)?;
        match optional(self.root.open(self.path))? {
            Some(old) => imitate(&old.into_std().metadata()?, &file)?,
            None if let Some(mode) = self.mode => sharing::set_mode(&file, mode),
            None => Sharing::of(self.root, folder_of(self.path))?.extend(&file),
        }
        file.write_all(after)?;
        if is_synced { file.sync_all() } else { Ok(()) }
    }

    fn put(&self) -> io::Result<State> {
        let Some(before) = self.before else {
            return match disk::rename(self.root, &self.scratch, self.path) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(State::Changed),
                outcome => outcome.map(|()| State::Created),
            };
        };
        let Some(old) = optional(self.root.open(self.path))? else { return Ok(State::Changed) };
        let mut old = Lease::take(old.into_std());
        if old.writers == Writers::Some && self.after.is_none() {
            let message = "another program has it open for writing";
            return Err(io::Error::new(ErrorKind::ResourceBusy, message));
        }
        let displace = || match self.after {
            Some(_) => self.trade(),
            None => disk::rename(self.root, self.path, &self.scratch).map(|()| true),
        };
        if old.read()? != before || optional(displace())? != Some(true) {
            return Ok(State::Changed);
        }
        if self.root.read(&self.scratch)? != before {
            return self.put_back().map(|()| State::Changed);
        }
        Ok(State::Displaced(old))
    }

    /// Looks at the old file for the last time, and returns whether the swap stands.
    fn settle(&self, state: State) -> io::Result<bool> {
        let old = match state {
            State::Changed => return Ok(false),
            State::Created => return Ok(true),
            State::Displaced(old) => old,
        };
        let is_leased = old.writers == Writers::None;
        if old.is_wanted() || !is_leased && Some(&*self.root.read(&self.scratch)?) != self.before {
            return self.put_back().map(|()| false);
        }
        match self.after {
            Some(after) if !(is_leased && is_only_bytes(&old.file)) => {
                drop(old);
                self.reinstate(after)
            }
            _ => self.root.remove_file(&self.scratch).map(|()| true),
        }
    }

    /// Gives the old file the new bytes and then its name back. So it keeps its hard links, owner
    /// and extended attributes, and a program that has it open goes on writing to the note.
    fn reinstate(&self, after: &[u8]) -> io::Result<bool> {
        let Self { root, scratch, .. } = self;
        let mut old = match root.open_with(scratch, OpenOptions::new().write(true)) {
            Err(error)
                if error.kind() == ErrorKind::PermissionDenied || disk::is_in_use(&error) =>
            {
                return root.remove_file(scratch).map(|()| true);
            }
            opened => opened?.into_std(),
        };
        disk::sync_folder(root, folder_of(self.path))?;
        if Some(&*root.read(scratch)?) != self.before {
            return self.put_back().map(|()| false);
        }
        if let Err(error) = overwrite(&mut old, after) {
            _ = overwrite(&mut old, self.before.unwrap_or_default()).and_then(|()| self.put_back());
            return Err(error);
        }
        drop(old);
        if optional(self.trade())? == Some(true) {
            disk::sync_folder(root, folder_of(self.path))?;
            if Lease::take(root.open(scratch)?.into_std()).read()? != after {
                // A save made on top of the new text comes after the write, and stands.
                self.trade()?;
            }
        }
        self.clear().map(|_| true)
    }

    fn put_back(&self) -> io::Result<()> {
        match disk::rename(self.root, &self.scratch, self.path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => match self.after {
                Some(_) => self.trade().map(drop),
                None => Ok(()),
            },
            outcome => outcome,
        }
    }

    /// Trades the names of the file and the scratch file. Where that takes three renames, a save
    /// may claim the name in between: it then keeps it, and this returns false.
    fn trade(&self) -> io::Result<bool> {
        let Self { root, path, scratch, .. } = self;
        if let Some(outcome) = disk::exchange(root, scratch, path) {
            return outcome.map(|()| true);
        }
        let aside = self.aside();
        disk::rename_over(root, path, &aside)?;
        match disk::rename(root, scratch, path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            outcome => {
                outcome.and_then(|()| disk::rename_over(root, &aside, scratch)).map(|()| true)
            }
        }
    }

    fn aside(&self) -> String {
        self.scratch.replace(".inkdex-write-", ".inkdex-aside-")
    }
}

fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let is_shorter = (bytes.len() as u64) < file.metadata()?.len();
    file.rewind()?;
    file.write_all(bytes)?;
    // Not otherwise: it would cut off what a program that has the file open has just added.
    if is_shorter {
        file.set_len(bytes.len() as u64)?;
    }
    file.sync_all()
}

fn imitate(old: &std::fs::Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a privileged process may give a file away; any other can still keep its group.
        _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}

/// Whether a file has no other name and no attribute that a copy would lack.
#[cfg(target_os = "linux")]
fn is_only_bytes(file: &File) -> bool {
    let mut names = [0_u8; 64];
    let is_bare = match rustix::fs::flistxattr(file, &mut names[..]) {
        // A new file gets its label from its folder.
        Ok(length) => matches!(&names[..length], b"" | b"security.selinux\0"),
        Err(error) => error == rustix::io::Errno::NOTSUP,
    };
    is_bare && file.metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::nlink(&found) <= 1)
}

#[cfg(not(target_os = "linux"))]
fn is_only_bytes(_: &File) -> bool {
    false
}
