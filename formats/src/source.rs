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
