//! The files in which writing tools keep a project's order. Each tool has a module that turns its
//! file into a [`Manifest`].

mod leanpub;
mod longform;
pub(crate) mod manuskript;
mod mdbook;
mod novelwriter;
mod scrivener;
mod sites;
mod yaml;

use inkdex_text::paths::{extension_of, name_of, stem_of};
use inkdex_text::{Code, Notice};

use crate::manifest::MAX_ENTRIES;
use crate::{Body, Content, Format, Manifest, Source, plain};

/// Scrivener writes about a kilobyte for each item of its binder.
const MAX_BYTES: u64 = 64 << 20;

/// Makes a manifest of a file's name and text. The error says what is wrong with the file.
type Parser = fn(&str, &str) -> Result<Option<Manifest>, String>;

/// A file that holds a manifest and no prose, so it has no text to search.
pub(crate) struct ProjectFile;

impl Format for ProjectFile {
    fn name(&self) -> &'static str {
        "project"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["scrivx", "nwx"]
    }

    fn claims(&self, path: &str) -> bool {
        parser_of(path).is_some()
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        plain::read_within(&source, MAX_BYTES, |text| {
            let stem = stem_of(source.path);
            let parsed = parser_of(source.path).map_or(Ok(None), |parse| parse(stem, &text));
            let mut content = Content::default();
            attach(parsed, &mut content);
            content
        })
    }
}

fn parser_of(path: &str) -> Option<Parser> {
    const PARSERS: [(&str, &str, Parser); 9] = [
        ("*", "scrivx", scrivener::parse),
        ("nwProject", "nwx", novelwriter::parse),
        ("MANUSKRIPT", "", manuskript::parse),
        ("mkdocs", "yml", sites::mkdocs),
        ("mkdocs", "yaml", sites::mkdocs),
        ("_quarto", "yml", sites::quarto),
        ("_quarto", "yaml", sites::quarto),
        ("_config", "yml", sites::jekyll),
        ("_config", "yaml", sites::jekyll),
    ];
    let (stem, extension) = (stem_of(path), extension_of(path));
    let found = PARSERS.iter().find(|(name, ending, _)| {
        ending.eq_ignore_ascii_case(extension) && (*name == "*" || name.eq_ignore_ascii_case(stem))
    });
    found.map(|(.., parser)| *parser)
}

/// Adds what a tool says in a file that is also read as text or Markdown.
pub(crate) fn annotate(path: &str, content: &mut Content) {
    manuskript::annotate(path, content);
    let Body::Held(text) = &content.body else { return };
    let front_matter = &text[..content.body_start as usize];
    let parsed = match name_of(path) {
        _ if content.note.is_some() && front_matter.contains("\nlongform:") => {
            longform::parse(name_of(path), text)
        }
        name if name.eq_ignore_ascii_case("Book.txt") => Ok(leanpub::parse(text)),
        name if stem_of(name) == "SUMMARY" && content.note.is_some() => Ok(mdbook::parse(text)),
        _ => return,
    };
    attach(parsed, content);
}

/// Gives `content` its manifest, or the problem that keeps it from having one.
pub(crate) fn attach(parsed: Result<Option<Manifest>, String>, content: &mut Content) {
    let cause = match parsed {
        Ok(Some(manifest)) if manifest.entries.len() > MAX_ENTRIES => {
            format!("it lists over {MAX_ENTRIES} parts")
        }
        Ok(manifest) => return content.manifest = manifest,
        Err(cause) => cause,
    };
    let message = format!(
        "{cause}, so the order and the titles in it are not used; mend it, or restore it from a \
         backup"
    );
    content.notices.push(Notice::new(Code::ProjectFileInvalid, message));
}
