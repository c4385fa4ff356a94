//! Commits through the `git` program, so that the user's hooks, filters and signing apply.
//!
//! Invariant: a commit holds what its write changed and nothing else. It is built in an index of
//! its own, from `HEAD` and the write's steps, and what the user has staged stays staged.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use inkdex_storage::Notice;
use inkdex_text::Code;

use crate::disk::optional;
use crate::disk::path::Move;
use crate::history::journal::{self, Step};
use crate::history::merge::merge;
use crate::history::trail::Entry;
use crate::one_line;

/// What Git keeps in its folder while it is at something that a commit would disturb.
const OPERATIONS: [(&str, &str); 6] = [
    ("rebase-merge", "rebase"),
    ("rebase-apply", "rebase"),
    ("MERGE_HEAD", "merge"),
    ("CHERRY_PICK_HEAD", "cherry-pick"),
    ("REVERT_HEAD", "revert"),
    ("BISECT_LOG", "bisection"),
];

pub fn check_repository(root: &Path) -> io::Result<()> {
    Repository::around(root).map(drop)
}

/// Commits a write. Returns a notice for each file that had to be left out.
pub fn commit(root: &Path, entry: &Entry, steps: &[Step]) -> io::Result<Vec<Notice>> {
    let repository = Repository::around(root)?;
    repository.check_at_rest()?;
    let parent = repository.text(&["rev-parse", "-q", "--verify", "HEAD"], "").ok();
    let scratch = tempfile::tempdir_in(&repository.folder)?;
    let own = Repository { index: Some(scratch.path().join("index")), ..repository.clone() };
    if let Some(parent) = &parent {
        // The copy tells Git which files are unchanged, so that it need not read them all.
        optional(std::fs::copy(repository.folder.join("index"), scratch.path().join("index")))?;
        own.text(&["read-tree", "--reset", "-i", parent], "")?;
    }

    let head = own.files()?;
    let carried = carried(&repository, &head, steps);
    let changes = Vec::from_iter(steps.iter().chain(&carried).filter(|step| step.is_change()));
    let mut plan = Plan::new(&repository, head, &changes)?;
    if let Some(Move { from, to }) = journal::moved(steps)
        && plan
            .steps
            .iter()
            .any(|[_, new]| new.and_then(|new| Move { from: to, to }.of(new)).is_some())
    {
        plan.steps.insert(0, [Some(from), Some(to)]);
    }
    if plan.steps.is_empty() {
        return Ok(plan.notices);
    }
    own.stage(&plan.commit)?;
    repository.stage(&plan.stage)?;
    let committed = own.commit(entry, &plan.steps, parent.as_deref());
    committed.inspect_err(|_| _ = repository.stage(&plan.unstage))?;
    Ok(plan.notices)
}

/// The moves of the committed files that lie in a moved folder and have no step of their own.
fn carried(repository: &Repository, head: &HashMap<String, Blob>, steps: &[Step]) -> Vec<Step> {
    let own: HashSet<&str> = steps.iter().filter_map(|step| step.from.as_deref()).collect();
    let paths = head.keys().filter_map(|path| path.strip_prefix(&repository.prefix));
    let others = paths.filter(|path| !own.contains(path));
    others.filter_map(|from| Some(Step::rename(from, &journal::moved(steps)?.of(from)?))).collect()
}

/// A file in an index.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Blob {
    mode: String,
    id: String,
    is_unmerged: bool,
}

/// Paths from the repository's top, each with what an index is to hold there.
type Updates = Vec<(String, Option<Blob>)>;

/// What a write changes in the commit and in the user's index.
#[derive(Default)]
struct Plan<'a> {
    /// The steps that are committed, with the old and the new name as far as each is.
    steps: Vec<[Option<&'a str>; 2]>,
    commit: Updates,
    stage: Updates,
    unstage: Updates,
    notices: Vec<Notice>,
}

impl<'a> Plan<'a> {
    fn new(user: &Repository, head: HashMap<String, Blob>, steps: &[&'a Step]) -> io::Result<Self> {
        let staged = user.files()?;
        let names = |step: &Step| {
            [step.from.as_ref().unwrap_or(&step.path), &step.path].map(|path| user.path(path))
        };
        let arriving = steps.iter().map(|step| user.path(&step.path));
        let ignored = user.ignored(arriving.filter(|path| !head.contains_key(path)))?;
        let committed = user.contents(steps.iter().filter_map(|step| head.get(&names(step)[0])))?;
        let saved = user.store_saved(steps, &head)?;
        let mut plan = Self::default();
        for &step in steps {
            let [from, to] = names(step);
            let mut leave_out = |reason: &str| {
                let message = format!("the write stands, but is not committed here: {reason}");
                plan.notices.push(Notice::new(Code::GitNotCommitted, message).at(&step.path));
            };
            let (old, is_ignored) = (head.get(&from), ignored.contains(&to));
            let is_new = step.before.is_none() && step.from.is_none();
            let refusal = match old {
                _ if staged.get(&from).is_some_and(|blob| blob.is_unmerged) => "it has a conflict",
                None if step.before.is_none() && !is_new && user.top.join(&to).is_dir() => continue,
                None if is_ignored => "Git ignores this file",
                None if !is_new && (step.after.is_some() || step.from.is_some()) => {
                    "it was never committed"
                }
                _ => "",
            };
            if !refusal.is_empty() {
                leave_out(refusal);
                continue;
            }
            // The file as the write would have left it had it started from `base`.
            let carry = |base: Option<&Blob>| -> io::Result<Option<Blob>> {
                let is_clean =
                    base.and_then(|blob| committed.get(&blob.id)) == step.before.as_ref();
                let id = match (saved.get(&to).filter(|_| is_clean), base) {
                    (_, Some(base)) if step.before == step.after => Some(base.id.clone()),
                    (Some(id), _) => Some(id.clone()),
                    (None, _) => user.store_merged(step, &to, base.filter(|_| !is_new))?,
                };
                let mode = base.map_or("100644", |base| &base.mode).to_owned();
                Ok(id.map(|id| Blob { mode, id, is_unmerged: false }))
            };
            let is_kept = !is_ignored && (step.after.is_some() || step.from.is_some());
            let new = if is_kept { carry(old)? } else { None };
            if is_ignored {
                leave_out("Git ignores this file");
            } else if is_kept && new.is_none() {
                leave_out("it changes lines that were not committed");
            }
            let new = new.or(old.filter(|_| is_kept).cloned());
            if new.as_ref() == old && from == to {
                continue;
            }
            let pending = match staged.get(&from) {
                Some(own) if is_kept && Some(own) != old => carry(Some(own))?.or(Some(own.clone())),
                _ => new.clone(),
            };
            let old_name = old.map(|_| step.from.as_deref().unwrap_or(&step.path));
            plan.steps.push([old_name, is_kept.then_some(&step.path)]);
            plan.unstage.extend([&from, &to].map(|path| (path.clone(), staged.get(path).cloned())));
            plan.commit.extend([(from.clone(), None), (to.clone(), new)]);
            plan.stage.extend([(from, None), (to, pending)]);
        }
        Ok(plan)
    }
}

#[derive(Clone)]
struct Repository {
    top: PathBuf,
    /// Git's own folder for this working tree.
    folder: PathBuf,
    /// The vault's path from `top`, with a final `/` unless it is empty.
    prefix: String,
    /// In place of the user's.
    index: Option<PathBuf>,
}

impl Repository {
    fn around(vault: &Path) -> io::Result<Self> {
        let (top, folder, prefix) = (vault.to_owned(), PathBuf::new(), String::new());
        let questions = ["rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-prefix"];
        let answers = Self { top, folder, prefix, index: None }.text(&questions, "")?;
        let mut answers = answers.lines();
        let [top, folder, prefix] = [(); 3].map(|()| answers.next().unwrap_or_default());
        Ok(Self { top: top.into(), folder: folder.into(), prefix: prefix.into(), index: None })
    }

    fn path(&self, in_vault: &str) -> String {
        [&self.prefix, in_vault].concat()
    }

    fn check_at_rest(&self) -> io::Result<()> {
        match OPERATIONS.iter().find(|(mark, _)| self.folder.join(mark).exists()) {
            Some((_, name)) => Err(io::Error::other(format!("a {name} is in progress"))),
            None => self.text(&["symbolic-ref", "-q", "HEAD"], "").map(drop).map_err(|_| {
                io::Error::other("no branch is checked out, so the commit would be lost")
            }),
        }
    }

    fn files(&self) -> io::Result<HashMap<String, Blob>> {
        let listing = self.text(&["ls-files", "--stage", "-z"], "")?;
        let file = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let mut fields = about.split(' ');
            let (mode, id) = (fields.next()?.to_owned(), fields.next()?.to_owned());
            Some((path.to_owned(), Blob { mode, id, is_unmerged: fields.next()? != "0" }))
        };
        Ok(listing.split('\0').filter_map(file).collect())
    }

    fn ignored(&self, paths: impl Iterator<Item = String>) -> io::Result<HashSet<String>> {
        // A leading `:` would make a pattern of a name.
        let input: String = paths.map(|path| format!("./{path}\0")).collect();
        let command = self.command(&["check-ignore", "--no-index", "-z", "--stdin"]);
        let output = run(command, input.as_bytes())?;
        let listing = if output.status.code() == Some(1) { Vec::new() } else { stdout(output)? };
        let listing = String::from_utf8_lossy(&listing);
        Ok(listing.split('\0').filter_map(|path| Some(path.strip_prefix("./")?.into())).collect())
    }

    /// The bytes of each blob, by its id.
    fn contents<'b>(
        &self,
        blobs: impl Iterator<Item = &'b Blob>,
    ) -> io::Result<HashMap<String, Vec<u8>>> {
        let ids: String = blobs.flat_map(|blob| [&blob.id, "\n"]).collect();
        let output =
            self.bytes(&["cat-file", "--batch=%(objectname) %(objectsize)"], ids.as_bytes())?;
        let mut rest = &output[..];
        let next = || {
            let (header, body) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')? + 1);
            let (id, size) = str::from_utf8(header).ok()?.trim_end().split_once(' ')?;
            let bytes = body.get(..size.parse().ok()?)?;
            rest = body.get(bytes.len() + 1..)?;
            Some((id.to_owned(), bytes.to_vec()))
        };
        Ok(std::iter::from_fn(next).collect())
    }

    /// Stores, in one run of Git, the committed files that still hold what the write left.
    fn store_saved(
        &self,
        steps: &[&Step],
        head: &HashMap<String, Blob>,
    ) -> io::Result<HashMap<String, String>> {
        let changed = steps.iter().filter(|step| step.after.is_some() && step.before != step.after);
        let files: Vec<(String, &Step)> = changed
            .map(|&step| (self.path(&step.path), step))
            .filter(|(path, _)| head.contains_key(path) && !path.contains(['\n', '"']))
            .collect();
        let paths: String = files.iter().flat_map(|(path, _)| [path, "\n"]).collect();
        let ids = self.text(&["hash-object", "-w", "--stdin-paths"], &paths)?;
        let stored = files.into_iter().zip(ids.lines());
        let intact = stored
            .filter(|((path, step), _)| std::fs::read(self.top.join(path)).ok() == step.after);
        Ok(intact.map(|((path, _), id)| (path, id.to_owned())).collect())
    }

    /// Stores `base` with the change of `step`, unless they conflict. The versions are compared
    /// as Git stores them, which its filters and line end settings decide.
    fn store_merged(
        &self,
        step: &Step,
        path: &str,
        base: Option<&Blob>,
    ) -> io::Result<Option<String>> {
        let store = |bytes: &[u8], filters: &str| -> io::Result<String> {
            let id = self.bytes(&["hash-object", "-w", "--stdin", filters], bytes)?;
            Ok(String::from_utf8_lossy(&id).trim_end().to_owned())
        };
        let filtered = |side: &Option<Vec<u8>>| {
            store(side.as_deref().unwrap_or_default(), &format!("--path={path}"))
        };
        let after = filtered(&step.after)?;
        let Some(base) = base else { return Ok(Some(after)) };
        let before = filtered(&step.before)?;
        if before == base.id {
            return Ok(Some(after));
        }
        let read = |id: &str| self.bytes(&["cat-file", "blob", id], b"");
        let merged = merge(&read(&before)?, &read(&after)?, &read(&base.id)?);
        merged.conflicts.is_empty().then(|| store(&merged.bytes, "--no-filters")).transpose()
    }

    fn stage(&self, updates: &Updates) -> io::Result<()> {
        let mut blobs = updates.iter().filter_map(|(_, blob)| blob.as_ref());
        let length = match blobs.next() {
            Some(blob) => blob.id.len(),
            None => self.text(&["hash-object", "--stdin"], "")?.len(),
        };
        let line = |(path, blob): &(String, Option<Blob>)| match blob {
            Some(Blob { mode, id, .. }) => format!("{mode} {id}\t{path}\0"),
            None => format!("0 {}\t{path}\0", "0".repeat(length)),
        };
        let lines: String = updates.iter().map(line).collect();
        self.text(&["update-index", "-z", "--index-info"], &lines).map(drop)
    }

    /// Commits the index on top of `parent`, with the writer as its author.
    fn commit(
        &self,
        entry: &Entry,
        names: &[[Option<&str>; 2]],
        parent: Option<&str>,
    ) -> io::Result<()> {
        let subject = match names {
            [[Some(from), Some(to)], ..] if from != to => format!("{from} to {to}"),
            [[_, Some(only)] | [Some(only), None]] => (*only).to_owned(),
            all => format!("{} notes", all.len()),
        };
        let author = entry.author.as_deref().map(one_line);
        let trailer = author.iter().map(|name| format!("\n\nWiki-Author: {name}"));
        let message = format!("{} {subject}{}", entry.action, trailer.collect::<String>());
        let mut command = self.command(&["commit", "-q", "--file=-"]);
        for role in ["AUTHOR", "COMMITTER"] {
            let is_writer = role == "AUTHOR" && author.is_some();
            if is_writer || self.text(&["var", &format!("GIT_{role}_IDENT")], "").is_err() {
                let writer = author.as_deref().unwrap_or("Inkdex");
                let (name, address) = writer.split_once(" <").unwrap_or((writer, ""));
                command.env(format!("GIT_{role}_NAME"), name);
                command.env(format!("GIT_{role}_EMAIL"), address.trim_end_matches('>'));
            }
        }
        stdout(run(command, message.as_bytes())?)?;
        // On top of a commit that came in between, this one would take that one's changes back.
        let made = self.text(&["log", "-1", "--no-show-signature", "--format=%H%n%P%n%s"], "")?;
        if let [id, below, subject] = made.lines().collect::<Vec<_>>()[..]
            && below != parent.unwrap_or_default()
            && message.lines().next() == Some(subject)
        {
            self.text(&["update-ref", "HEAD", below, id], "")?;
            return Err(io::Error::other("another commit was made at the same moment"));
        }
        Ok(())
    }

    fn text(&self, arguments: &[&str], input: &str) -> io::Result<String> {
        let output = self.bytes(arguments, input.as_bytes())?;
        Ok(String::from_utf8_lossy(&output).trim_end_matches('\n').to_owned())
    }

    fn bytes(&self, arguments: &[&str], input: &[u8]) -> io::Result<Vec<u8>> {
        stdout(run(self.command(arguments), input)?)
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.top);
        command.envs(self.index.iter().map(|index| ("GIT_INDEX_FILE", index)));
        command
    }
}

fn run(mut command: Command, input: &[u8]) -> io::Result<Output> {
    let [stdin, stdout, stderr] = [(); 3].map(|()| Stdio::piped());
    let mut child = command.stdin(stdin).stdout(stdout).stderr(stderr).spawn()?;
    let stdin = child.stdin.take();
    std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
        child.wait_with_output()
    })
}

fn stdout(output: Output) -> io::Result<Vec<u8>> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    Err(io::Error::other(if said.is_empty() {
        format!("git ended with {}", output.status)
    } else {
        said
    }))
}
