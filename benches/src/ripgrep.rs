//! ripgrep, the thing to beat for anyone who has no index.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

/// How often `literal` occurs under `folder`, by these further options.
pub fn matches(folder: &Path, literal: &str, options: &[&str]) -> Result<usize> {
    let counts =
        run(folder, literal, &[&["--count-matches", "--no-filename", "-i"], options].concat())?;
    Ok(counts.lines().map(str::parse::<usize>).sum::<Result<_, _>>()?)
}

/// The quickest thing that it can do with a whole folder: name the files that hold a literal.
pub fn files(folder: &Path, literal: &str) -> Result<usize> {
    Ok(run(folder, literal, &["-l"])?.lines().count())
}

fn run(folder: &Path, literal: &str, options: &[&str]) -> Result<String> {
    let mut ripgrep = Command::new("rg");
    ripgrep.args(["--no-config", "--no-ignore", "-F"]).args(options).arg(literal).arg(folder);
    Ok(String::from_utf8_lossy(&ripgrep.output().context("cannot run ripgrep (rg)")?.stdout).into())
}
