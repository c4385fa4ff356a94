//! Repacking, repair, and the things that may stop a reader or a writer.

use std::fs;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use fastrand::Rng;
use inkdex_pipeline::{
    Progress, UpdateError, UpdateOptions, audit, compact, compact_when_idle, update,
};
use inkdex_storage::{Index, StorageError};

use crate::prose;
use crate::work::{Operation, Work, request};

/// A work that has lost most of its files.
fn swollen(seed: u64) -> Work {
    let mut random = Rng::with_seed(seed);
    let work = Work::empty();
    (0..400).for_each(|number| work.write(&format!("{number}.txt"), &prose::file(&mut random).1));
    work.update(2);
    for number in (0..400).filter(|number| number % 4 > 0) {
        fs::remove_file(work.sources.root.join(format!("{number}.txt"))).unwrap();
    }
    work.update(2);
    work
}

fn size(work: &Work) -> u64 {
    work.index.path().metadata().unwrap().len()
}

#[test]
fn compaction_gives_space_back_with_or_without_another_user() {
    for is_shared in [false, true] {
        let work = swollen(1);
        let other = Index::open(work.index.path()).unwrap();
        let before = is_shared.then(|| other.snapshot().unwrap().catalog().clone());
        let fresh = size(&work.fresh_twin(2));
        assert!(size(&work) * 10 > fresh * 13);
        compact(&work.index, &Progress::default()).unwrap();
        assert!(size(&work) * 10 <= fresh * 11 && !work.index.is_swollen().unwrap());

        let after = other.snapshot().unwrap();
        after.check().unwrap();
        assert_eq!(
            (after.revision(), audit(&after, &work.sources).unwrap().mismatched),
            (2, vec![])
        );
        assert!(before.is_none_or(|before| before.differences(&after).next().is_none()));
    }
}

#[test]
fn idle_compaction_leaves_the_lock_to_a_writer() {
    let work = swollen(2);
    let lock = work.index.lock(|| true).unwrap();
    let outcome = compact_when_idle(&work.index, &Progress::default());
    assert!(matches!(outcome, Err(UpdateError::Cancelled)));

    let looks = std::cell::RefCell::new(Vec::new());
    let look_twice = || {
        looks.borrow_mut().push(work.index.is_lock_wanted().unwrap());
        looks.borrow().len() < 2
    };
    assert!(matches!(work.index.lock(look_twice), Err(StorageError::Busy)));
    assert_eq!(*looks.borrow(), [false, true]);
    drop(lock);
    compact_when_idle(&work.index, &Progress::default()).unwrap();
}

#[test]
fn differences_are_the_paths_that_were_added_edited_or_deleted() {
    let work = Work::empty();
    ["a.md", "b.md", "c.md", "d.md"].iter().for_each(|path| work.write(path, "One."));
    let before = work.update(1).catalog;
    work.write("b.md", "Longer.");
    work.write("e.md", "New.");
    fs::remove_file(work.sources.root.join("c.md")).unwrap();
    let after = work.update(1).catalog;
    let paths: std::collections::BTreeSet<_> = before.differences(&after).collect();
    assert_eq!(paths, ["b.md", "c.md", "e.md"].into());
}

#[test]
fn a_guard_stops_a_query() {
    let work = Work::empty();
    work.write("a.md", "A grey heron.");
    work.update(1);
    for operation in [Operation::Search, Operation::Quote] {
        let snapshot =
            work.index.snapshot().unwrap().guarded_by(Box::new(|| Err(StorageError::TimedOut)));
        let error = work.explore(&snapshot, &request(operation, "heron")).unwrap_err();
        assert_eq!(error.code().name(), "EXPLORE_TIME_LIMIT_EXCEEDED");
    }
}

#[test]
fn a_guest_index_leaves_another_file_alone() {
    let mut work = Work::empty();
    work.write("a.md", "A grey heron.");
    let path = work.index.path().with_file_name("notes.db");
    work.index = Index::open_as_guest(&path).unwrap();
    work.update(1);
    assert_eq!(Index::open_as_guest(&path).unwrap().path(), path);

    fs::remove_file(&path).unwrap();
    fs::write(&path, "Someone's only copy.").unwrap();
    let refusal = work.index.discard(&work.index.lock(|| true).unwrap());
    assert!(matches!(refusal, Err(StorageError::Foreign)));
    work.index = Index::open_as_guest(&path).unwrap();
    assert_eq!(work.update(1).files, 1);
    assert_eq!(work.index.path(), path.with_extension("db.inkdex"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "Someone's only copy.");
}

#[test]
fn a_build_that_was_stopped_goes_on_from_its_last_whole_segment() {
    // A segment ends at 65,535 passages, and each of these chapters is one.
    let work = Work::empty();
    let book: String = (1..=1_000)
        .map(|number| {
            format!("Chapter {number}\n\nThe tide turned once more, and the keeper slept.\n\n")
        })
        .collect();
    (0..100).for_each(|number| work.write(&format!("{number}.txt"), &book));
    // Only a file whose stamp is old enough to be trusted is taken up again.
    std::thread::sleep(Duration::from_millis(50));
    let progress = &Progress::default();
    let options =
        UpdateOptions { extractor: None, rebuild: false, jobs: Some(1), under: None, progress };
    std::thread::scope(|scope| {
        let build = scope.spawn(|| update(&work.index, &work.sources, &options));
        while progress.files_done.load(Relaxed) < 67 && !build.is_finished() {
            std::thread::yield_now();
        }
        progress.cancelled.store(true, Relaxed);
        assert!(matches!(build.join().unwrap(), Err(UpdateError::Cancelled)));
    });
    assert_eq!(work.index.snapshot().unwrap().revision(), 0);

    work.write("0.txt", "Changed since it was stored.");
    let report = work.update(2);
    assert_eq!((report.resumed, report.files), (64, 100));
    let snapshot = work.index.snapshot().unwrap();
    snapshot.check().unwrap();
    assert_eq!(work.ask(&request(Operation::Quote, "changed since")).results.len(), 1);
    assert_eq!(snapshot.live().len(), 99_001);
}
