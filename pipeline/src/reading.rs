//! Reads one file into text and documents.
//!
//! Invariant: a reading depends on the file's path, role, bytes and the settings, and on nothing
//! else, so no other file's change can make it stale.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};
use inkdex_formats::{
    Manifest, Source, Text, decode, format_of, too_large, unreadable, unsupported,
};
use inkdex_layout::{Facts, FileText, divide};
use inkdex_storage::{ContentHash, Document, FileEntry, Note, Notice};
use inkdex_text::Code;

use crate::{Found, OnDisk, Settings};

/// Ignore files and InkOS metadata.
const MAX_SMALL_FILE_BYTES: u64 = 8 << 20;

/// A file's text and documents: all that is indexed of it.
pub struct Reading {
    /// A hash that changes whenever the source's bytes do.
    pub hash: ContentHash,
    /// The title that it states, or else its name.
    pub title: String,
    /// Where each document starts in the text: ascending from 0, each at the start of a line.
    pub documents: Vec<(u64, Document)>,
    /// Where the lines start that the format marks as headings.
    pub headings: Vec<(u64, String)>,
    /// In a book that is an archive, where the text of each ZIP entry starts. Lines count from 1 again there.
    pub entries: Vec<(u64, String)>,
    /// The properties and links of a Markdown file.
    pub note: Option<Note>,
    /// The problems that did not stop it from being read.
    pub notices: Vec<Notice>,
    /// What it lists, if it is a writing tool's manifest.
    pub manifest: Option<Manifest>,
    /// The decoded text.
    pub text: Text,
}

/// Reads `found` from `dir`, the root of its work. The error says why the file is left out.
pub fn read(dir: &Dir, found: &Found, settings: &Settings) -> Result<Reading, Notice> {
    contained(&found.path, || read_whole(dir, found, settings))
}

/// The hash that a reading of `found` would have, if the file can be read.
pub(crate) fn hash(dir: &Dir, found: &Found) -> Option<ContentHash> {
    let source = open(dir, &found.path, found.real_path.as_deref()).ok()?;
    source.hash().ok()?.first_chunk().copied()
}

/// Whether `found` holds the text of a book, which the wiki leaves alone; `None` if only the files
/// around it can show that. In a catalogue, such as a log, only numbered chapters count. The error
/// says why the file cannot be read.
pub fn is_manuscript(
    dir: &Dir,
    found: &Found,
    settings: &Settings,
    is_catalogue: bool,
) -> Result<Option<bool>, Notice> {
    let reading = read(dir, found, settings)?;
    let opening = reading.text.slice(0)?.text;
    Ok(inkdex_layout::is_manuscript(&reading.of(found, &opening), &OnDisk(dir), is_catalogue))
}

impl Found {
    /// The catalog's entry for a file that could not be read.
    pub(crate) fn skipped(&self, problem: Notice) -> FileEntry {
        let problems = [(problem.code, problem.message)].into();
        FileEntry { skipped: true, problems, ..self.entry() }
    }

    fn entry(&self) -> FileEntry {
        let (path, preset) = (self.path.as_str().into(), self.preset.clone());
        FileEntry { path, stamp: self.stamp, preset, ..FileEntry::default() }
    }
}

impl Reading {
    /// The catalog's entry for the file, without its passages.
    pub(crate) fn entry(&self, found: &Found) -> FileEntry {
        let facts =
            self.text.slice(0).ok().and_then(|first| Facts::of(&self.of(found, &first.text)));
        let problem = |notice: &Notice| (notice.code, notice.message.clone());
        let mut entry = FileEntry {
            hash: self.hash,
            title: self.title.as_str().into(),
            first_chapter: self.documents.iter().find_map(|(_, it)| it.chapter.clone()),
            facts: facts.map(|facts| facts.encode()).unwrap_or_default(),
            problems: self.notices.iter().map(problem).collect(),
            ..found.entry()
        };
        self.documents.iter().for_each(|(_, it)| entry.documents[it.kind as usize] += 1);
        entry
    }

    /// The reading as the layout takes it. `opening` is the text of its first slice.
    fn of<'a>(&'a self, found: &'a Found, opening: &'a str) -> FileText<'a> {
        FileText {
            path: &found.path,
            preset: &found.preset,
            title: &self.title,
            text: opening,
            length: self.text.bytes(),
            documents: &self.documents,
            headings: &self.headings,
            note: self.note.as_ref(),
            manifest: self.manifest.as_ref(),
        }
    }
}

/// One file that trips up a parser must not fail its work.
fn contained<T>(path: &str, read: impl FnOnce() -> Result<T, Notice>) -> Result<T, Notice> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
        let message =
            "Inkdex's reader failed on it; save it in another format, and report the fault";
        Err(Notice::new(Code::ReaderFailed, message).at(path))
    })
}

fn read_whole(dir: &Dir, found: &Found, settings: &Settings) -> Result<Reading, Notice> {
    if let Some(problem) = format_of(&found.path).map_or_else(|| unsupported(&found.path), |_| None)
    {
        return Err(problem.at(&found.path));
    }
    let source = open(dir, &found.path, found.real_path.as_deref()).map(|source| Source {
        encoding: settings.encoding_of(&found.path),
        pattern: settings.chapter_pattern.as_ref().map(|pattern| &pattern.compiled),
        ..source
    });
    let mut content =
        source.and_then(inkdex_formats::read).map_err(|notice| notice.at(&found.path))?;
    let (title, documents) = divide(&found.path, &found.preset, &mut content);
    Ok(Reading {
        hash: std::array::from_fn(|at| content.hash[at]),
        title,
        text: Text::new(content.body, &documents, &found.path),
        documents,
        headings: content.headings,
        entries: content.entries,
        note: content.note,
        manifest: content.manifest,
        notices: content.notices.into_iter().map(|notice| notice.at(&found.path)).collect(),
    })
}

/// Opens a regular file inside `dir`. A link is opened at its `real_path`.
fn open<'a>(dir: &Dir, path: &'a str, real_path: Option<&Path>) -> Result<Source<'a>, Notice> {
    let mut options = OpenOptions::new();
    options.read(true);
    // Opening a pipe would otherwise wait for a writer.
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = dir.open_with(real_path.unwrap_or(path.as_ref()), &options);
    let file = file.map_err(unreadable)?.into_std();
    let metadata = file.metadata().map_err(unreadable)?;
    let source = Source { path, file, size: metadata.len(), encoding: None, pattern: None };
    metadata.is_file().then_some(source).ok_or_else(not_a_file)
}

/// The decoded text of a settings or metadata file inside `dir`.
pub fn read_small(dir: &Dir, path: &str) -> Result<String, Notice> {
    let source = open(dir, path, None)?;
    if source.size > MAX_SMALL_FILE_BYTES {
        return Err(too_large("the file", MAX_SMALL_FILE_BYTES));
    }
    Ok(decode(&source.bytes()?, None).text.into_owned())
}

/// The title in the metadata of a file inside `dir`, if that can be had without reading its text.
pub fn stated_title(dir: &Dir, path: &str) -> Option<String> {
    format_of(path)?.title(open(dir, path, None).ok()?)
}

pub(crate) fn not_a_file() -> Notice {
    let message = "this is a pipe, socket or device, not a file; remove it or ignore it";
    Notice::new(Code::NotARegularFile, message)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_readers_panic_is_a_problem_of_its_file() {
        let problem = super::contained::<()>("a.md", || panic!("a parser's fault")).unwrap_err();
        assert_eq!(
            (problem.code, problem.path.as_deref()),
            (inkdex_text::Code::ReaderFailed, Some("a.md"))
        );
    }
}
