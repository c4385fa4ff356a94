//! Examines a work and its index, says what to do about each fault, and mends nothing.

use std::path::{Path, PathBuf};

use inkdex_pipeline::{audit, pending};
use inkdex_storage::StorageError;
use serde::Serialize;

use crate::{Library, LibraryError, Location, Work};

/// How many files a finding names.
const MOST_NAMED: usize = 5;
const REBUILD: &str =
    "Run `inkdex index --rebuild` on the work. The index holds nothing of its own.";
const UPDATE: &str = "Run `inkdex index` on the work, or let the next query do it.";

/// What `doctor` found of one work.
#[derive(Debug, Serialize)]
pub struct Examination {
    /// The work's path, as it was given.
    pub path: String,
    /// Absent, like `pending`, if the examination did not get that far.
    pub revision: Option<u64>,
    /// How many changes are not yet indexed.
    pub pending: Option<u64>,
    /// The result of each check that was made.
    pub findings: Vec<Finding>,
}

/// The result of one check.
#[derive(Debug, Serialize)]
pub struct Finding {
    /// The check's name.
    pub check: &'static str,
    /// How serious it is.
    pub level: Level,
    /// What was found.
    pub message: String,
    /// What to do, unless all is well.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<&'static str>,
}

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Nothing is wrong.
    Ok,
    /// Answers are still right.
    Warning,
    /// Answers are missing or wrong until it is mended.
    Error,
}

impl Library {
    /// Examines each work at `path`. Its first error ends an examination.
    pub fn examine(&self, path: &Path, index_file: Option<&Path>) -> Vec<Examination> {
        let examine = |path: &Path, location: Result<Location, LibraryError>| {
            let path = path.display().to_string();
            let mut examination =
                Examination { path, revision: None, pending: None, findings: Vec::new() };
            let work =
                location.and_then(|at| self.open_with_index(at, index_file.map(PathBuf::from)));
            let outcome = work.map_err(failed("root")).and_then(|work| examination.run(&work));
            examination.findings.extend(outcome.err());
            examination
        };
        match Location::of(path) {
            Err(LibraryError::SeveralBooks(books)) => {
                books.iter().map(Path::new).map(|book| examine(book, Location::of(book))).collect()
            }
            location => vec![examine(path, location)],
        }
    }
}

impl Examination {
    /// Whether any finding is an error.
    pub fn has_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    fn run(&mut self, work: &Work) -> Result<(), Finding> {
        work.root.confirm(false).map_err(failed("root"))?;
        self.pass("root", format!("{} can be read", work.location().path().display()));
        for notice in work.pending_notices.lock().drain(..) {
            self.warn("index", notice.message, "Name another path to be rid of this warning.");
        }
        let sources = work.location().sources(&*work.config().map_err(failed("settings"))?);
        match work.watch.try_out() {
            _ if sources.only.is_some() => {}
            Ok(()) => self.pass("watch", "a server is told of each save".into()),
            Err(cause) => self.warn(
                "watch",
                format!(
                    "the folder cannot be watched ({cause}), so a server scans it for each query"
                ),
                "Answers stay current. For speed, keep the work on a local disk; on Linux, raise \
                 the fs.inotify limits if they have run out.",
            ),
        }

        let snapshot = work.index.snapshot().map_err(unsound)?;
        snapshot.check().map_err(unsound)?;
        self.revision = Some(snapshot.revision());
        match snapshot.revision() {
            0 => self.warn("index", "there is none yet".into(), UPDATE),
            revision => self.pass(
                "index",
                format!("revision {revision} in {} is whole", work.index.path().display()),
            ),
        }
        let (changes, problems) = pending(&work.index, &sources).map_err(failed("changes"))?;
        match *self.pending.insert(changes.added + changes.updated + changes.deleted) {
            0 => self.pass("changes", "none are waiting".into()),
            count => self.warn("changes", format!("{count} waiting to be indexed"), UPDATE),
        }
        let skipped: Vec<_> = problems
            .into_iter()
            .map(|why| format!("{} [{}]", why.path.unwrap_or_default(), why.code))
            .collect();
        if !skipped.is_empty() {
            let remedy = "`inkdex index` gives the cause and the remedy for each.";
            self.warn("files", format!("not read, or not cleanly: {}", some_of(&skipped)), remedy);
        }

        let audit = audit(&snapshot, &sources).map_err(failed("evidence"))?;
        if !audit.mismatched.is_empty() {
            let message = format!("the stored text differs from {}", some_of(&audit.mismatched));
            return Err(Finding {
                check: "evidence",
                level: Level::Error,
                message,
                remedy: Some(REBUILD),
            });
        }
        self.pass(
            "evidence",
            format!(
                "text and lines agree with {} of the files, all that are current",
                audit.compared
            ),
        );
        Ok(())
    }

    fn pass(&mut self, check: &'static str, message: String) {
        self.findings.push(Finding { check, level: Level::Ok, message, remedy: None });
    }

    fn warn(&mut self, check: &'static str, message: String, remedy: &'static str) {
        self.findings.push(Finding { check, level: Level::Warning, message, remedy: Some(remedy) });
    }
}

fn failed<E: Into<LibraryError>>(check: &'static str) -> impl Fn(E) -> Finding {
    move |error| {
        let error = error.into();
        Finding {
            check,
            level: Level::Error,
            message: error.to_string(),
            remedy: Some(error.remedy()),
        }
    }
}

fn unsound(error: StorageError) -> Finding {
    let remedy = if error.needs_rebuild() { REBUILD } else { error.remedy() };
    Finding { remedy: Some(remedy), ..failed("index")(error) }
}

fn some_of(names: &[String]) -> String {
    match names.split_at(names.len().min(MOST_NAMED)) {
        (named, []) => named.join(", "),
        (named, rest) => format!("{} and {} more", named.join(", "), rest.len()),
    }
}
