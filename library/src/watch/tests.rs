use std::fs;

use tempfile::TempDir;

use super::cookie::Cookies;
use super::*;

/// A watched folder with nothing on its backlog.
struct Folder<E> {
    scratch: TempDir,
    watch: Watch<E>,
}

impl<E: Events> Folder<E> {
    fn new(files: &[&str]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = crate::roots::canonical(scratch.path()).unwrap().join("above/root");
        fs::create_dir_all(root.join(".index")).unwrap();
        let folder = Self { watch: Watch::new(&root, &root.join(".index"), true), scratch };
        files.iter().for_each(|path| folder.write(path));
        assert_eq!(folder.changes(), None, "what happened before the watch is unknown");
        folder.await_events();
        folder
    }

    /// A watch that has just started may ask for more walks, until it is known to work.
    fn await_events(&self) {
        let changes = (0..1_000).find_map(|_| {
            std::thread::sleep(Duration::from_millis(10));
            self.changes()
        });
        assert_eq!(changes, Some(Vec::new()));
    }

    fn at(&self, path: &str) -> PathBuf {
        self.watch.root.join(path)
    }

    fn write(&self, path: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), "text").unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.at(from), self.at(to)).unwrap();
    }

    fn changes(&self) -> Option<Vec<String>> {
        self.watch.barrier();
        let Backlog { mark, under } = self.watch.backlog();
        self.watch.settle(mark, Vec::new());
        under
    }

    #[track_caller]
    fn assert_seen(&self, paths: &[&str]) {
        let under = self.changes().expect("no walk should be needed");
        for path in paths {
            assert!(under.iter().any(|top| Path::new(path).starts_with(top)), "{path}: {under:?}");
        }
    }
}

fn every_finished_save_is_seen<E: Events>() {
    let folder = Folder::<E>::new(&["a/one.md", "a/deep/two.md"]);
    for _ in 0..200 {
        folder.write("a/one.md");
        folder.assert_seen(&["a/one.md"]);
    }
    folder.write("a/.one.md.tmp");
    folder.rename("a/.one.md.tmp", "a/one.md");
    folder.assert_seen(&["a/one.md"]);
    folder.rename("a", "b");
    folder.assert_seen(&["a/deep/two.md", "b/deep/two.md"]);
    folder.write("b/deep/two.md");
    folder.assert_seen(&["b/deep/two.md"]);
    for round in 0..50 {
        let path = format!("new-{round}/deeper/three.md");
        for _ in 0..2 {
            folder.write(&path);
            folder.assert_seen(&[&path]);
        }
    }
    fs::remove_dir_all(folder.at("b")).unwrap();
    folder.assert_seen(&["b/one.md"]);
}

fn reads_and_hidden_files_are_no_change<E: Events>() {
    let folder = Folder::<E>::new(&["one.md", ".git/HEAD"]);
    fs::read(folder.at("one.md")).unwrap();
    [".git/HEAD", ".index/log", "node_modules/a/b.md"].iter().for_each(|path| folder.write(path));
    assert_eq!(folder.changes(), Some(Vec::new()));
    assert_eq!(fs::read_dir(folder.at(".index")).unwrap().count(), 1, "no cookie is left");
}

fn doubt_means_a_walk<E: Events>() {
    let folder = Folder::<E>::new(&["a/one.md"]);
    folder.write("a/.gitignore");
    assert_eq!(folder.changes(), None);

    // Windows does not let a folder move while one inside it is watched.
    if cfg!(unix) {
        fs::rename(folder.scratch.path().join("above"), folder.scratch.path().join("away"))
            .unwrap();
        folder.write(".index/log");
        assert_eq!(folder.changes(), None);
        folder.await_events();
        folder.write("two.md");
        folder.assert_seen(&["two.md"]);
    }
}

#[test]
fn native_events() {
    every_finished_save_is_seen::<Native>();
    reads_and_hidden_files_are_no_change::<Native>();
    doubt_means_a_walk::<Native>();
}

#[test]
fn cookies() {
    every_finished_save_is_seen::<Cookies>();
    reads_and_hidden_files_are_no_change::<Cookies>();
    doubt_means_a_walk::<Cookies>();
}

#[test]
#[cfg(target_os = "linux")]
fn an_overflow_means_a_walk_and_the_watch_goes_on() {
    use std::io::Write;

    let folder = Folder::<Native>::new(&["one.md"]);
    let limit = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    // Two files by turns, since the kernel folds an event into an equal one before it.
    let files = [".a", ".b"].map(|name| fs::File::create(folder.at(name)).unwrap());
    for mut file in files.iter().cycle().take(limit.trim().parse().unwrap()) {
        file.write_all(b".").unwrap();
    }
    folder.write("unreported/two.md");
    assert_eq!(folder.changes(), None);
    folder.write("unreported/two.md");
    folder.assert_seen(&["unreported/two.md"]);
}

#[test]
#[cfg(target_os = "linux")]
fn folders_that_trade_names_between_barriers_stay_watched() {
    let folder = Folder::<Native>::new(&["a/in/one.md", "b/in/two.md"]);
    fs::create_dir(folder.at("c")).unwrap();
    for (from, to) in [("c", "d"), ("a", "c"), ("b", "a"), ("c", "b")] {
        folder.rename(from, to);
    }
    folder.assert_seen(&["a/in/two.md", "b/in/one.md"]);
    let paths = ["a/in/two.md", "b/in/one.md", "d/three.md"];
    paths.iter().for_each(|path| folder.write(path));
    assert_eq!(folder.changes().unwrap(), paths);
}

#[test]
fn without_trusted_events_every_backlog_is_the_whole_work() {
    let (root, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for enabled in [true, false] {
        let watch = Watch::<Cookies>::new(root.path(), elsewhere.path(), enabled);
        watch.settle(watch.barrier(), Vec::new());
        assert_eq!(watch.backlog().under, None);
    }
}
