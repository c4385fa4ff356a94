//! The list of formats, and which one a file has.

use inkdex_text::paths::extension_of;
use inkdex_text::{Code, Notice};

use crate::canvas::CanvasFormat;
use crate::markdown::MarkdownFormat;
use crate::{
    Content, Format, Source, docx, epub, json, latex, msk, nwd, odt, org, plain, project, rtf,
};

/// The first that claims a file reads it.
static FORMATS: &[&dyn Format] = &[
    &MarkdownFormat,
    &plain::Plain,
    &epub::Epub,
    &docx::Docx,
    &CanvasFormat,
    &odt::Odt,
    &rtf::Rtf,
    &latex::Latex,
    &org::Org,
    &nwd::NovelWriter,
    &msk::Manuskript,
    &project::ProjectFile,
];

/// The format of the file at `path`, if Inkdex reads such files wherever they lie.
pub fn format_of(path: &str) -> Option<&'static dyn Format> {
    FORMATS.iter().copied().find(|format| format.claims(path))
}

/// Whether the file at `path` is Markdown, which the wiki may change.
pub fn is_markdown(path: &str) -> bool {
    MarkdownFormat.claims(path)
}

/// Whether the file at `path` is an Obsidian canvas.
pub fn is_canvas(path: &str) -> bool {
    CanvasFormat.claims(path)
}

/// Whether the format of the file at `path` makes it a whole book.
pub fn is_book(path: &str) -> bool {
    format_of(path).is_some_and(Format::is_book)
}

/// Reads a file. One that no format claims is JSON, which only a writing tool's layout lists.
pub fn read(source: Source) -> Result<Content, Notice> {
    let path = source.path;
    let mut content = format_of(path).unwrap_or(&json::Json).read(source)?;
    project::annotate(path, &mut content);
    Ok(content)
}

/// The problem of the file at `path`, if it is a kind of book that Inkdex cannot read.
pub fn unsupported(path: &str) -> Option<Notice> {
    let extension = extension_of(path).to_ascii_lowercase();
    let target = match extension.as_str() {
        "doc" | "pages" | "wps" => "DOCX",
        "scrivproj" => "a project of Scrivener 2 or 3",
        "mobi" | "azw" | "azw3" | "fb2" => "EPUB",
        "adoc" | "asciidoc" | "rst" | "typ" | "fountain" => "Markdown",
        "pdf" => "TXT",
        _ => return None,
    };
    let message = format!(".{extension} files are not read; save it as {target}, or ignore it");
    Some(Notice::new(Code::FormatUnsupported, message))
}
