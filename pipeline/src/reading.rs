//! Reads one file into text and documents.
//!
//! Invariant: a reading depends on the file's path, role, bytes and the settings, and on nothing
//! else, so no other file's change can make it stale.

mod large;
mod text;

use std::fs::File;
use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};
use inkdex_storage::{ContentHash, Document, Note, Notice};

pub(crate) use self::text::Body;
pub use self::text::{Slice, Text};
use crate::formats::{self, Draft, Format, docx, epub, markdown, plain};
use crate::{Found, Settings, chapters, decode};

/// A larger text file is surveyed in pieces and read again as it is indexed.
const MAX_HELD_TXT_BYTES: u64 = 16 << 20;
/// Markdown is parsed whole; a larger file is read as TXT.
const MAX_MARKDOWN_BYTES: u64 = 32 << 20;
/// Ignore files and InkOS metadata.
const MAX_SMALL_FILE_BYTES: u64 = 8 << 20;

pub struct Reading {
    /// Changes whenever the source's bytes do.
    pub hash: ContentHash,
    pub title: String,
    /// Where each document starts in the text: ascending from 0, each at the start of a line.
    pub documents: Vec<(u64, Document)>,
    /// Where the lines start that the format marks as headings.
    pub headings: Vec<(u64, String)>,
    /// In an EPUB, where the text of each ZIP entry starts. Lines count from 1 again there.
    pub entries: Vec<(u64, String)>,
    pub note: Option<Note>,
    pub notices: Vec<Notice>,
    pub text: Text,
}

/// Reads `found` from `dir`, the root of its work. The error says why the file is left out.
pub fn read(dir: &Dir, found: &Found, settings: &Settings) -> Result<Reading, Notice> {
    contained(&found.path, || read_whole(dir, found, settings))
}

/// One file that trips up a parser must not fail its work.
fn contained<T>(path: &str, read: impl FnOnce() -> Result<T, Notice>) -> Result<T, Notice> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        let message =
            "Inkdex's reader failed on it; save it in another format, and report the fault";
        Err(Notice::new("READER_FAILED", message).at(path))
    })
}

fn read_whole(dir: &Dir, found: &Found, settings: &Settings) -> Result<Reading, Notice> {
    let mut draft = draft(dir, found, settings).map_err(|notice| notice.at(&found.path))?;
    let (title, documents) = chapters::divide(found, &mut draft);
    Ok(Reading {
        hash: std::array::from_fn(|at| draft.hash[at]),
        title,
        text: Text::new(draft.body, &documents, &found.path),
        documents,
        headings: draft.headings,
        entries: draft.entries,
        note: draft.note,
        notices: draft.notices.into_iter().map(|notice| notice.at(&found.path)).collect(),
    })
}

fn draft(dir: &Dir, found: &Found, settings: &Settings) -> Result<Draft, Notice> {
    let (file, size) = open(dir, found.real_path.as_deref().unwrap_or(found.path.as_ref()))?;
    let encoding = settings.encoding_of(&found.path);
    let pattern = settings.chapter_pattern.as_ref();
    let format = Format::of(&found.path);
    let limit = match format {
        Some(Format::Epub) => return epub::read(file, size, pattern),
        Some(Format::Docx) => return docx::read(file, size, pattern),
        Some(Format::Markdown) => MAX_MARKDOWN_BYTES,
        Some(Format::Txt) | None => MAX_HELD_TXT_BYTES,
    };
    if size > limit {
        let mut draft = large::survey(file, encoding, pattern)?;
        draft.notices.extend((format == Some(Format::Markdown)).then(markdown::too_large));
        return Ok(draft);
    }
    let bytes = read_all(&file, size)?;
    let hash = blake3::hash(&bytes).into();
    let (text, mut notices) = plain::text(&bytes, encoding)?;
    let mut draft = match format {
        Some(Format::Markdown) if markdown::is_overloaded(&text) => {
            notices.push(markdown::too_large());
            plain::read(text, pattern)
        }
        Some(Format::Markdown) => markdown::read(text, pattern),
        Some(_) => plain::read(text, pattern),
        None => plain::read_json(text),
    };
    notices.append(&mut draft.notices);
    Ok(Draft { hash, notices, ..draft })
}

/// Opens a regular file inside `dir`, and returns its size too.
fn open(dir: &Dir, path: &Path) -> Result<(File, u64), Notice> {
    let mut options = OpenOptions::new();
    options.read(true);
    // Opening a pipe would otherwise wait for a writer.
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = dir.open_with(path, &options).map_err(unreadable)?.into_std();
    let metadata = file.metadata().map_err(unreadable)?;
    if metadata.is_file() { Ok((file, metadata.len())) } else { Err(formats::not_a_file()) }
}

/// Reads no more than `size`: a file that has grown since has a new stamp, and is read again.
fn read_all(file: &File, size: u64) -> Result<Vec<u8>, Notice> {
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// The decoded text of a settings or metadata file inside `dir`.
pub fn read_small(dir: &Dir, path: &str) -> Result<String, Notice> {
    let (file, size) = open(dir, path.as_ref())?;
    if size > MAX_SMALL_FILE_BYTES {
        return Err(too_large("the file", MAX_SMALL_FILE_BYTES));
    }
    Ok(decode(&read_all(&file, size)?, None).text.into_owned())
}

/// The title in an EPUB's metadata, without reading its text.
pub fn epub_title(dir: &Dir, path: &str) -> Option<String> {
    let (file, size) = open(dir, path.as_ref()).ok()?;
    epub::title(file, size)
}

pub(crate) fn unreadable(error: io::Error) -> Notice {
    let remedy = "check its permissions, and download it if it is a cloud placeholder";
    Notice::new("FILE_UNREADABLE", format!("cannot be read ({error}); {remedy}"))
}

pub(crate) fn too_large(what: &str, limit: u64) -> Notice {
    let message =
        format!("{what} is over the limit of {} MiB; split it, or ignore it", limit >> 20);
    Notice::new("SOURCE_FILE_TOO_LARGE", message)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_readers_panic_is_a_problem_of_its_file() {
        let problem = super::contained::<()>("a.md", || panic!("a parser's fault")).unwrap_err();
        assert_eq!((&*problem.code, problem.path.as_deref()), ("READER_FAILED", Some("a.md")));
    }
}
