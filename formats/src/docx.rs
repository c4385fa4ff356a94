//! DOCX: one line for each paragraph, so that line numbers are paragraph numbers, with tracked
//! changes read as accepted.

mod lists;
mod paragraphs;
mod styles;

use inkdex_text::Notice;

use self::lists::Lists;
use self::paragraphs::{INVALID, Paragraphs, invalid};
use self::styles::Styles;
use crate::archive::{Archive, resolve};
use crate::xml::{XmlEvent, walk};
use crate::{Content, Format, Source};

pub(crate) struct Docx;

impl Format for Docx {
    fn extensions(&self) -> &'static [&'static str] {
        &["docx"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        read(source)
    }
}

fn read(source: Source) -> Result<Content, Notice> {
    let pattern = source.pattern;
    let mut archive = Archive::open(source, INVALID)?;
    let main = main_part(&mut archive)?;
    let mut part = |name: &str| archive.text(&resolve(&main, name).0);
    let styles = Styles::read(&part("styles.xml")?.unwrap_or_default())?;
    let mut body =
        Paragraphs::new(styles, Lists::read(&part("numbering.xml")?.unwrap_or_default())?);
    body.read(&part("")?.ok_or_else(|| invalid(&format!("{main} is missing")))?)?;
    let (typeset, notes_start) = (std::mem::take(&mut body.typeset), body.text.len());
    for notes in ["footnotes.xml", "endnotes.xml"] {
        body.read(&part(notes)?.unwrap_or_default())?;
    }
    let notes_start = Some(notes_start as u64).filter(|_| notes_start < body.text.len());
    Ok(Content { hash: archive.hash, notes_start, ..typeset.into_content(body.text, pattern) })
}

fn main_part(archive: &mut Archive) -> Result<String, Notice> {
    let mut main = "word/document.xml".to_owned();
    walk(&archive.text("_rels/.rels")?.unwrap_or_default(), |markup| {
        if let XmlEvent::Open(element) = markup
            && element.get("type").is_some_and(|kind| kind.ends_with("/officeDocument"))
            && let Some(target) = element.get("target")
        {
            main = resolve("", target).0;
        }
    })?;
    Ok(main)
}
