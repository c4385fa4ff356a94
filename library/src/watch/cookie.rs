//! The barrier on macOS and Windows.
//!
//! Events arrive late there, but in order. So we write a cookie file and read events until its own
//! comes. The cookie goes in the index's folder, never among the user's files.
//!
//! Some systems accept a watch and then tell nothing of its subfolders, as Wine does. So no query
//! waits for a cookie until one has come back; until then, each scans.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{Events, is_never_listed};
use crate::sharing::is_on_network;

const QUEUE_LENGTH: usize = 16_384;
/// A cookie that takes longer is taken for lost.
const PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct Cookies {
    watcher: RecommendedWatcher,
    root: PathBuf,
    /// Paths relative to the root.
    events: Receiver<PathBuf>,
    has_lost_events: Arc<AtomicBool>,
    /// Every cookie of this process is this path, with its number as the extension.
    stem: PathBuf,
    written: u64,
    /// Whether any cookie has come back.
    is_proven: bool,
}

impl Cookies {
    fn write_cookie(&mut self) -> io::Result<PathBuf> {
        self.written += 1;
        let cookie = self.stem.with_extension(self.written.to_string());
        File::create(self.root.join(&cookie))?;
        fs::remove_file(self.root.join(&cookie))?;
        Ok(cookie)
    }
}

impl Events for Cookies {
    fn start(root: &Path, index_folder: &Path) -> io::Result<Self> {
        // Order holds only within one watch, so the cookie has to be under the root.
        // On a share our own cookie comes back, while another machine's edits may not.
        let (Ok(jar), false) = (index_folder.strip_prefix(root), is_on_network(root)?) else {
            return Err(io::Error::other("it is on a share, or its index is kept outside it"));
        };
        let stem = jar.join(format!("cookie-{}", std::process::id()));
        // On Windows this adds the `\\?\` without which a long path cannot be watched.
        let root = root.canonicalize()?;
        let (sender, events) = sync_channel(QUEUE_LENGTH);
        let has_lost_events = Arc::new(AtomicBool::new(false));
        let (lost, top, cookie) = (Arc::clone(&has_lost_events), root.clone(), stem.clone());
        let handler = move |event: notify::Result<Event>| {
            let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
                return lost.store(true, SeqCst);
            };
            for path in event.paths.iter().filter_map(|path| path.strip_prefix(&top).ok()) {
                let is_hidden = path.parent().is_some_and(|up| up.iter().any(is_never_listed));
                let is_wanted = !is_hidden || path.with_extension("") == cookie;
                if is_wanted && sender.try_send(path.into()).is_err() {
                    lost.store(true, SeqCst);
                }
            }
        };
        let config =
            Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(handler, config).map_err(io::Error::other)?;
        watcher.watch(&root, RecursiveMode::Recursive).map_err(io::Error::other)?;
        let mut cookies =
            Self { watcher, root, events, has_lost_events, stem, written: 0, is_proven: false };
        cookies.write_cookie()?;
        Ok(cookies)
    }

    fn drain(&mut self, mut changed: impl FnMut(&Path)) -> io::Result<()> {
        let cookie = self.write_cookie()?;
        loop {
            let path = match self.events.try_recv() {
                Ok(path) => path,
                Err(_) if self.is_proven => {
                    self.events.recv_timeout(PATIENCE).map_err(io::Error::other)?
                }
                Err(_) => return Ok(()),
            };
            let is_cookie = path.with_extension("") == self.stem;
            self.is_proven |= is_cookie;
            if self.has_lost_events.load(SeqCst) {
                return Err(io::Error::other("events were lost"));
            } else if path == cookie {
                // Where each folder has its own watch, this waits until new folders have theirs.
                return self.watcher.watched_paths().map(drop).map_err(io::Error::other);
            } else if !is_cookie {
                changed(&path);
            }
        }
    }

    fn is_proven(&self) -> bool {
        self.is_proven
    }

    fn prove(mut self) -> io::Result<()> {
        self.is_proven = true;
        self.drain(|_| {}).map_err(|_| io::Error::other("the system did not report a test save"))
    }
}
