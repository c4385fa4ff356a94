//! A file to read, and the problems that any format can meet.

use std::fs::File;
use std::io::{self, Read};

use encoding_rs::Encoding;
use inkdex_text::{Code, Notice};
use regex::Regex;

/// An open file, with the settings that bear on how it is read.
pub struct Source<'a> {
    /// Its path in the work, with `/`.
    pub path: &'a str,
    /// The file itself. Formats open no other.
    pub file: File,
    /// Its length in bytes when it was opened.
    pub size: u64,
    /// The encoding to use if it has no BOM and is not UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// The work's own pattern for chapter headings. Its first group holds the number.
    pub pattern: Option<&'a Regex>,
}

impl Source<'_> {
    /// Its first `size` bytes. A file that has grown since has a new stamp, and is read again.
    pub fn bytes(&self) -> Result<Vec<u8>, Notice> {
        let mut bytes = Vec::with_capacity(self.size as usize);
        (&self.file).take(self.size).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    }

    /// The hash that a reading of it would have, which takes no parsing.
    pub fn hash(&self) -> Result<[u8; 32], Notice> {
        crate::hash::of_file(&self.file, self.size)
    }
}

/// The problem of a file that the system would not let Inkdex read.
pub fn unreadable(error: io::Error) -> Notice {
    let remedy = "check its permissions, and download it if it is a cloud placeholder";
    Notice::new(Code::FileUnreadable, format!("cannot be read ({error}); {remedy}"))
}

/// The problem of a file where `what` is over `limit` bytes.
pub fn too_large(what: &str, limit: u64) -> Notice {
    let message =
        format!("{what} is over the limit of {} MiB; split it, or ignore it", limit >> 20);
    Notice::new(Code::SourceFileTooLarge, message)
}

#[cfg(unix)]
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(windows)]
pub(crate) fn read_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    let mut done = 0;
    while done < bytes.len() {
        match std::os::windows::fs::FileExt::seek_read(
            file,
            &mut bytes[done..],
            offset + done as u64,
        )? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => done += count,
        }
    }
    Ok(())
}
