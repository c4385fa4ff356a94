//! A file of passages, each ended by a NUL.
//!
//! The baselines index Inkdex's own passages from it. They are thus spared the walk, decoding,
//! chapter detection, splitting and hashing that Inkdex's time includes.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use anyhow::Result;
use walkdir::WalkDir;

pub fn append(file: &mut impl Write, passage: &str) -> Result<()> {
    Ok(write!(file, "{}\0", passage.replace('\0', " "))?)
}

/// A folder is taken for a vault, each of whose files is one passage.
pub fn read(path: &Path) -> Result<Box<dyn Iterator<Item = Result<String>>>> {
    if path.is_dir() {
        let files = WalkDir::new(path).into_iter();
        let files =
            files.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.file_type().is_dir()));
        return Ok(Box::new(files.map(|file| Ok(std::fs::read_to_string(file?.path())?))));
    }
    let file = BufReader::with_capacity(1 << 20, File::open(path)?);
    Ok(Box::new(file.split(0).map(|bytes| Ok(String::from_utf8(bytes?)?))))
}
