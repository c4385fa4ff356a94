//! A file of passages, each ended by a NUL.
//!
//! The baselines index Inkdex's own passages from it. They are thus spared the walk, decoding,
//! chapter detection, splitting and hashing that Inkdex's time includes.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use anyhow::Result;

pub fn append(file: &mut impl Write, passage: &str) -> Result<()> {
    Ok(write!(file, "{}\0", passage.replace('\0', " "))?)
}

pub fn read(path: &Path) -> Result<impl Iterator<Item = Result<String>> + use<>> {
    let file = BufReader::with_capacity(1 << 20, File::open(path)?);
    Ok(file.split(0).map(|bytes| Ok(String::from_utf8(bytes?)?)))
}
