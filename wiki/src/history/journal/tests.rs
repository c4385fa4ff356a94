use super::*;

const OLD: [(&str, &str); 3] = [("a.md", "[[port]] a"), ("b.md", "[[port]] b"), ("port.md", "p")];
const NEW: [(&str, &str); 3] =
    [("a.md", "[[quay]] a"), ("b.md", "[[quay]] b"), ("sea/quay.md", "q")];

fn vault() -> (tempfile::TempDir, Dir) {
    let folder = tempfile::tempdir().unwrap();
    let root = Dir::open_ambient_dir(folder.path(), cap_std::ambient_authority()).unwrap();
    OLD.iter().for_each(|(path, text)| root.write(path, text).unwrap());
    (folder, root)
}

fn move_steps() -> Vec<Step> {
    let steps = OLD.iter().zip(NEW).rev().map(|(&(from, before), (path, after))| Step {
        path: path.into(),
        from: (from != path).then(|| from.into()),
        before: Some(before.into()),
        after: Some(after.into()),
        mode: None,
    });
    steps.collect()
}

#[track_caller]
fn assert_holds(root: &Dir, notes: &[(&str, &str)], entries: usize) {
    for (path, text) in notes {
        assert_eq!(root.read_to_string(path).unwrap(), *text);
    }
    assert!(!(root.exists("port.md") && root.exists("sea/quay.md")));
    assert!(!root.exists(JOURNAL));
    assert_eq!(Trail(root).after(None, 10).unwrap().len(), entries);
}

#[test]
fn a_move_cut_short_at_any_step_is_finished() {
    let steps = move_steps();
    for taken in 0..=steps.len() + 1 {
        let (_folder, root) = vault();
        let mut journal = Journal::lock(&root).unwrap();
        let entry = journal.begin(Action::Move, None, &steps, None).unwrap();
        journal.take(&steps[..taken.min(steps.len())]).unwrap();
        if taken > steps.len() {
            Trail(&root).record(&entry).unwrap();
        } else {
            root.write(".inkdex-write-2.tmp", "[[qu").unwrap();
        }
        assert!(journal.recover().unwrap().is_some());
        assert_holds(&root, &NEW, 1);
        assert!(!root.exists(".inkdex-write-2.tmp"));
        assert_eq!(steps_of(&root, &entry).unwrap().unwrap()[0].before.as_deref(), Some(&b"p"[..]));
    }
}

#[test]
fn recovery_keeps_what_was_typed_after_the_crash() {
    let (_folder, root) = vault();
    let mut journal = Journal::lock(&root).unwrap();
    journal.begin(Action::Move, None, &move_steps(), None).unwrap();
    root.write("a.md", "typed later").unwrap();
    assert!(journal.recover().unwrap().unwrap().notice.message.contains("a.md"));
    assert_holds(&root, &[("a.md", "typed later"), NEW[1], NEW[2]], 1);
}

#[test]
fn a_write_that_meets_another_editor_is_undone() {
    let (_folder, root) = vault();
    root.write("a.md", "typed meanwhile").unwrap();
    let error = Journal::lock(&root).unwrap().commit(Action::Move, None, &move_steps(), None);
    assert!(matches!(error, Err(WikiError::Stale { path }) if path == "a.md"));
    assert_holds(&root, &[("a.md", "typed meanwhile"), OLD[1], OLD[2]], 0);
}

#[test]
fn a_planted_journal_cannot_write_outside_the_notes() {
    let (_folder, root) = vault();
    let mut journal = Journal::lock(&root).unwrap();
    let step = Step {
        path: ".git/x.md".into(),
        from: None,
        before: None,
        after: Some(vec![]),
        mode: None,
    };
    journal.begin(Action::Create, None, &[step], None).unwrap();
    assert!(journal.recover().is_err());
    assert!(!root.exists(".git"));
}

#[test]
fn old_versions_are_dropped_and_the_trail_reads_both_ways() {
    let (_folder, root) = vault();
    let mut journal = Journal::lock(&root).unwrap();
    let author = "n".repeat(50_000);
    let entries: Vec<Entry> = (0..4)
        .map(|number| {
            let path = format!("{number}.md");
            let step = Step { path, from: None, before: None, after: Some(vec![]), mode: None };
            journal.commit(Action::Create, Some(&author), &[step], None).unwrap()
        })
        .collect();
    let trail = Trail(&root);
    assert_eq!(trail.after(Some(entries[0].id), 2).unwrap(), entries[1..3]);
    assert!(trail.newest_first().unwrap().map(Result::unwrap).eq(entries.iter().rev().cloned()));

    root.create_dir(".inkdex/versions/2001-01-01").unwrap();
    root.write(".inkdex/versions/.DS_Store", "").unwrap();
    journal.prune(30).unwrap();
    assert!(!root.exists(".inkdex/versions/2001-01-01"));
    assert!(root.exists(record_path(&entries[0])));
}

#[test]
fn a_journal_that_a_backup_brings_back_is_not_replayed() {
    let (_folder, root) = vault();
    let mut journal = Journal::lock(&root).unwrap();
    let entry = journal.commit(Action::Move, None, &move_steps(), None).unwrap();
    let (before, after) = (Some(NEW[0].1.into()), Some(OLD[0].1.into()));
    let back = Step { path: "a.md".into(), from: None, before, after, mode: None };
    journal.commit(Action::Update, None, &[back], None).unwrap();
    root.copy(record_path(&entry), &root, JOURNAL).unwrap();
    assert!(journal.recover().unwrap().is_none());
    assert_holds(&root, &[OLD[0], NEW[1], NEW[2]], 2);
}

#[test]
fn a_first_write_that_was_cut_short_still_keeps_versions_out_of_git() {
    let (_folder, root) = vault();
    root.create_dir(HOME).unwrap();
    Journal::lock(&root).unwrap();
    assert_eq!(root.read_to_string(".inkdex/.gitignore").unwrap(), "*\n");
}

#[test]
fn a_save_that_a_crash_left_under_a_scratch_name_is_kept() {
    let (_folder, root) = vault();
    let mut journal = Journal::lock(&root).unwrap();
    journal.begin(Action::Move, None, &move_steps(), None).unwrap();
    root.write("a.md", NEW[0].1).unwrap();
    root.write(".inkdex-write-2.tmp", "typed at the last moment").unwrap();
    // Without an exchange, a crash can also fall between two renames.
    root.rename("b.md", &root, ".inkdex-aside-1.tmp").unwrap();
    journal.recover().unwrap();
    assert_holds(&root, &NEW, 1);
    assert_eq!(journal.conflict_copies, ["a (conflict 1).md"]);
    assert_eq!(root.read_to_string("a (conflict 1).md").unwrap(), "typed at the last moment");
}

#[test]
fn no_step_overwrites_or_removes_what_was_saved_since_it_was_planned() {
    let step = |from: Option<&str>, before: Option<&str>, after: Option<&str>| Step {
        path: "a.md".into(),
        from: from.map(Into::into),
        before: before.map(Into::into),
        after: after.map(Into::into),
        mode: None,
    };
    let (create, remove) = (step(None, None, Some("new")), step(None, Some("read"), None));
    for step in [create, remove, step(Some("port.md"), Some("p"), Some("p"))] {
        let (_folder, root) = vault();
        let error = Journal::lock(&root).unwrap().commit(Action::Move, None, &[step], None);
        assert!(matches!(error, Err(WikiError::Stale { path }) if path == "a.md"));
        assert_holds(&root, &OLD, 0);
        assert_eq!(root.entries().unwrap().count(), OLD.len() + 1);
    }
}
