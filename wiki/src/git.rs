//! Commits through the `git` program, so that the user's identity, hooks and signing apply.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::trail::Entry;

pub fn check_repository(root: &Path) -> io::Result<()> {
    git(root, &["rev-parse", "--show-toplevel"], "").map(drop)
}

/// Commits the paths of `entry`, and nothing else that is staged or changed.
pub fn commit(root: &Path, entry: &Entry) -> io::Result<()> {
    let written: HashSet<&str> = entry.paths().map(String::as_str).collect();
    let stage = ["update-index", "--add", "--remove", "-z", "--stdin"];
    git(root, &stage, &nul_ended(written.iter().copied()))?;
    // `commit` refuses a path that it never knew, such as the old name of an untracked note.
    let list = ["diff", "--cached", "--name-only", "--no-renames", "--relative", "-z"];
    let staged = git(root, &list, "")?;
    let paths = nul_ended(staged.split('\0').filter(|path| written.contains(path)));
    if paths.is_empty() {
        return Ok(());
    }
    let message = format!("--message={}", message(entry));
    git(root, &["commit", "-q", &message, "--pathspec-from-file=-", "--pathspec-file-nul"], &paths)
        .map(drop)
}

fn message(entry: &Entry) -> String {
    let subject = match entry.changes.as_slice() {
        [first, ..] if let Some(from) = &first.from => format!("{from} to {}", first.path),
        [only] => only.path.clone(),
        all => format!("{} notes", all.len()),
    };
    let author =
        entry.author.iter().map(|name| format!("\n\nWiki-Author: {}", crate::one_line(name)));
    format!("{:?} {subject}{}", entry.action, author.collect::<String>())
}

fn nul_ended<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    paths.flat_map(|path| [path, "\0"]).collect()
}

fn git(root: &Path, arguments: &[&str], input: &str) -> io::Result<String> {
    let mut child = Command::new("git")
        .arg("--literal-pathspecs")
        .args(arguments)
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    let output = std::thread::scope(|scope| {
        // If git stops reading, its exit status says why.
        scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        child.wait_with_output()
    })?;
    if !output.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
