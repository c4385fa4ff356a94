//! Lists and stats the files of a folder: the least that a check for changes can do.

use anyhow::{Context, Result};
use walkdir::WalkDir;

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).context("usage: walk FOLDER")?;
    let mut bytes = 0;
    for entry in WalkDir::new(folder) {
        bytes += entry?.metadata()?.len();
    }
    println!("{bytes}");
    Ok(())
}
