use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use cap_std::fs::Dir;
use inkdex_pipeline::{Listing, Reading, Settings, Sources, discover, read};
use inkdex_storage::{ChapterLabel, Document, Notice};
use tempfile::TempDir;

/// A work in a scratch folder.
pub struct Work {
    pub folder: TempDir,
    pub settings: Settings,
}

impl Work {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let work =
            Self { folder: TempDir::new().expect("a folder"), settings: Settings::default() };
        files.iter().for_each(|(path, text)| work.write(path, text));
        work
    }

    pub fn with_settings(self, toml: &str) -> Self {
        Self { settings: toml::from_str(toml).expect("valid settings"), ..self }
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.folder.path().join(path);
        fs::create_dir_all(path.parent().expect("a parent")).expect("a folder");
        fs::write(path, bytes).expect("a file");
    }

    pub fn sources(&self) -> Sources {
        Sources { root: self.folder.path().into(), only: None, settings: self.settings.clone() }
    }

    pub fn list(&self) -> Listing {
        discover(&self.sources(), None).expect("a listing")
    }

    pub fn paths(&self) -> Vec<String> {
        self.list().files.into_iter().map(|found| found.path).collect()
    }

    pub fn read(&self, path: &str) -> Result<Book, Notice> {
        let found =
            self.list().files.into_iter().find(|found| found.path == path).expect("a listed file");
        read(&open(self.folder.path()), &found, &self.settings).map(Book::new)
    }
}

pub fn open(root: &Path) -> Dir {
    Dir::open_ambient_dir(root, cap_std::ambient_authority()).expect("a folder")
}

pub fn try_book(path: &str, bytes: impl AsRef<[u8]>) -> Result<Book, Notice> {
    let work = Work::new(&[]);
    work.write(path, bytes);
    work.read(path)
}

pub fn book(path: &str, bytes: impl AsRef<[u8]>) -> Book {
    try_book(path, bytes).expect("a readable file")
}

pub fn refusal(path: &str, bytes: impl AsRef<[u8]>) -> Notice {
    try_book(path, bytes).err().expect("a refusal")
}

/// A reading with all of its text.
pub struct Book {
    pub reading: Reading,
    pub text: String,
}

impl Book {
    /// Checks what every reading promises.
    pub fn new(reading: Reading) -> Self {
        let (mut text, mut line) = (String::new(), 1);
        for index in 0..reading.text.slice_count() {
            let slice = reading.text.slice(index).expect("an unchanged file");
            assert_eq!((slice.start, slice.first_line), (text.len() as u64, line));
            assert!(text.is_empty() || text.ends_with('\n'));
            line += memchr::memchr_iter(b'\n', slice.text.as_bytes()).count() as u64;
            text.push_str(&slice.text);
        }
        assert_eq!(text.len() as u64, reading.text.bytes());
        let starts_line = |at: u64| {
            at == 0 || text.as_bytes()[at as usize - 1] == b'\n' && at < text.len() as u64
        };
        let documents = &reading.documents;
        assert_eq!(documents[0].0, 0);
        assert!(documents.is_sorted_by(|a, b| a.0 < b.0), "{documents:?}");
        assert!(documents.iter().all(|(at, _)| starts_line(*at)), "{documents:?}");
        for places in [&reading.headings, &reading.entries] {
            assert!(
                places.is_sorted_by_key(|(at, _)| *at)
                    && places.iter().all(|(at, _)| starts_line(*at)),
                "{places:?}"
            );
        }
        let pieces: std::collections::BTreeSet<_> =
            documents.iter().map(|(_, document)| &document.piece).collect();
        assert_eq!(pieces.len(), documents.len());
        Self { reading, text }
    }

    pub fn documents(&self) -> impl Iterator<Item = (&Document, &str)> {
        let documents = &self.reading.documents;
        let ends =
            documents.iter().skip(1).map(|(start, _)| *start as usize).chain([self.text.len()]);
        documents
            .iter()
            .zip(ends)
            .map(|((start, document), end)| (document, &self.text[*start as usize..end]))
    }

    pub fn chapters(&self) -> impl Iterator<Item = (&Document, &str)> {
        self.documents().filter(|(document, _)| document.chapter.is_some())
    }

    pub fn labels(&self) -> Vec<&ChapterLabel> {
        self.documents().filter_map(|(document, _)| document.chapter.as_ref()).collect()
    }

    pub fn titles(&self) -> Vec<&str> {
        self.chapters().map(|(document, _)| document.title.as_str()).collect()
    }

    /// The pieces of all documents, as in `preface v1-c1 v1-c2`; `-` is a whole file.
    pub fn pieces(&self) -> String {
        self.documents()
            .map(|(document, _)| document.piece.as_deref().unwrap_or("-"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn codes(&self) -> Vec<&str> {
        codes(&self.reading.notices)
    }
}

pub fn codes(notices: &[Notice]) -> Vec<&str> {
    notices.iter().map(|notice| notice.code.name()).collect()
}

pub fn zip<T: AsRef<[u8]>>(entries: &[(&str, T)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .expect("an entry");
        zip.write_all(bytes.as_ref()).expect("room");
    }
    zip.finish().expect("an archive").into_inner()
}

/// `lines` as headings, each with a paragraph under it.
pub fn novel(lines: &[&str]) -> String {
    lines
        .iter()
        .map(|line| format!("{line}\n\nthe tide came in, and the keeper lit the lamp.\n\n"))
        .collect()
}

pub fn prose(bytes: usize) -> String {
    "the tide came in, and the keeper went up the stairs to light the lamp.\n\n"
        .repeat(bytes / 72 + 1)
}
