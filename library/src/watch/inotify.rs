//! The barrier on Linux.
//!
//! The kernel queues an event before the call that caused it returns. Reading the queue dry is
//! therefore a barrier by itself: two system calls, with no cookie and no thread.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
use rustix::io::Errno;

use super::{Events, is_never_listed};

/// File systems that only this kernel changes, by `statfs` magic number. On any other (NFS, SMB,
/// FUSE, a folder shared with a virtual machine) an edit may raise no event.
const LOCAL_FILE_SYSTEMS: [u32; 11] = [
    0x0000_ef53, // ext2, ext3, ext4
    0x5846_5342, // XFS
    0x9123_683e, // Btrfs
    0x2fc1_2fc1, // ZFS
    0xf2f5_2010, // F2FS
    0xca45_1a4e, // bcachefs
    0x0102_1994, // tmpfs
    0x794c_7630, // overlayfs
    0x0000_4d44, // FAT
    0x2011_bab0, // exFAT
    0x7366_746e, // NTFS3
];

/// `CLOSE_WRITE` is the only sign of a write through a memory map.
const CHANGES: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW);

pub(crate) struct Inotify {
    queue: OwnedFd,
    folders: Folders,
    /// The table of mounts. A drive that is mounted inside the work raises no event but here.
    mounts: Option<File>,
}

/// The watched folders, relative to the root, by watch descriptor.
struct Folders {
    root: PathBuf,
    paths: HashMap<i32, PathBuf>,
}

impl Events for Inotify {
    fn start(root: &Path, _: &Path) -> io::Result<Self> {
        let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC)?;
        let mounts = File::open("/proc/self/mounts").ok();
        let mut folders = Folders { root: root.into(), paths: HashMap::new() };
        folders.watch(&queue, PathBuf::new())?;
        Ok(Self { queue, folders, mounts })
    }

    fn drain(&mut self, mut changed: impl FnMut(&Path)) -> io::Result<()> {
        let Self { queue, folders, mounts } = self;
        if let Some(mounts) = mounts
            && poll(&mut [PollFd::new(mounts, PollFlags::PRI)], Some(&Timespec::default()))? > 0
        {
            return Err(io::Error::other("a drive was mounted or unmounted"));
        }
        let mut buffer = [MaybeUninit::uninit(); 8_192];
        let mut events = Reader::new(&*queue, &mut buffer);
        loop {
            let event = match events.next() {
                Err(Errno::AGAIN) => return Ok(()),
                event => event?,
            };
            let kind = event.events();
            if kind.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) {
                return Err(io::Error::other("events were lost"));
            }
            if kind.contains(ReadFlags::IGNORED) {
                let deleted = folders.paths.remove(&event.wd());
                if deleted.is_some_and(|folder| folder.as_os_str().is_empty()) {
                    return Err(ErrorKind::NotFound.into());
                }
            }
            let Some(folder) = folders.paths.get(&event.wd()) else { continue };
            let name = event.file_name().map(|name| OsStr::from_bytes(name.to_bytes()));
            let path = name.map_or_else(|| folder.clone(), |name| folder.join(name));
            changed(&path);
            if kind.contains(ReadFlags::ISDIR) && !name.is_some_and(is_never_listed) {
                if kind.contains(ReadFlags::MOVED_FROM) {
                    folders.forget(queue, &path);
                } else if !kind.contains(ReadFlags::DELETE) {
                    // What happened in it before this watch is covered by the report above.
                    folders.watch(queue, path)?;
                }
            }
        }
    }
}

impl Folders {
    fn watch(&mut self, queue: &OwnedFd, top: PathBuf) -> io::Result<()> {
        let mut unvisited = vec![top];
        while let Some(folder) = unvisited.pop() {
            match self.watch_one(queue, &folder, &mut unvisited) {
                // Its parent tells when it is back, or readable again.
                Err(error) if is_out_of_reach(&error) && !folder.as_os_str().is_empty() => {}
                result => result?,
            }
        }
        Ok(())
    }

    fn watch_one(
        &mut self,
        queue: &OwnedFd,
        folder: &Path,
        unvisited: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        let absolute = self.root.join(folder);
        if !LOCAL_FILE_SYSTEMS.contains(&(rustix::fs::statfs(&absolute)?.f_type as u32)) {
            return Err(io::Error::other("its file system may be changed from elsewhere"));
        }
        // The watch comes first, so a subfolder is either listed below or reported later.
        self.paths.insert(inotify::add_watch(queue, &absolute, CHANGES)?, folder.into());
        for entry in absolute.read_dir()? {
            let entry = entry?;
            if entry.file_type()?.is_dir() && !is_never_listed(&entry.file_name()) {
                unvisited.push(folder.join(entry.file_name()));
            }
        }
        Ok(())
    }

    fn forget(&mut self, queue: &OwnedFd, top: &Path) {
        for (descriptor, _) in self.paths.extract_if(|_, folder| folder.starts_with(top)) {
            // It fails only for a folder that has since been deleted.
            _ = inotify::remove_watch(queue, descriptor);
        }
    }
}

fn is_out_of_reach(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::PermissionDenied
    )
}
