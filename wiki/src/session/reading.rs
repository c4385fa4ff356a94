//! Reading notes: by any name, in parts, several at once, or as they were.

use inkdex_text::paths::without_markdown_extension;
use inkdex_text::{Code, Notice};
use jiff::Timestamp;
use serde::Serialize;

use super::{Naming, Session};
use crate::error::WikiError;
use crate::limits::PAGE_BYTES;
use crate::note::file::{NoteFile, NoteText};
use crate::session::reply::Reply;

/// Which text of a note is wanted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Part<'a> {
    /// A heading, or a `^block`.
    pub section: Option<&'a str>,
    /// Where the last reply stopped.
    pub cursor: Option<&'a str>,
    /// The hash that the note had, for an earlier text.
    pub version: Option<&'a str>,
}

/// The notes that one reply has room for.
#[derive(Clone, Debug, Serialize)]
pub struct NoteTexts {
    /// The notes that could be read, in the order asked.
    pub notes: Vec<NoteText>,
    /// The names that are left for another call.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unread: Vec<String>,
}

impl Session<'_> {
    /// The whole text of a note.
    pub fn note_text(&self, path: &str) -> Result<String, WikiError> {
        Ok(self.note(path)?.page.text)
    }

    pub(super) fn note(&self, path: &str) -> Result<NoteFile, WikiError> {
        self.read(&self.wiki()?, path, Naming::Link)
    }

    /// A note or a part of it, up to the size of one reply.
    pub fn get_note(&self, asked: &str, part: Part) -> Result<Reply<NoteText>, WikiError> {
        let text = self.text_of(asked, part)?;
        let cut = text.next_cursor.as_ref().map(|_| {
            Notice::new(
                Code::NoteContinues,
                "More follows. Repeat the call with nextCursor as cursor.",
            )
        });
        Ok(Reply::new(text).with(cut).with(self.recovery_notices()))
    }

    /// Several notes, or the same section of each, until a reply is full. One that cannot be read
    /// is named in a notice.
    pub fn get_notes(
        &self,
        asked: &[String],
        section: Option<&str>,
    ) -> Result<Reply<NoteTexts>, WikiError> {
        let (mut notes, mut notices, mut asked) =
            (Vec::<NoteText>::new(), Vec::new(), asked.iter());
        while notes.iter().map(|note| note.content.len()).sum::<usize>() < PAGE_BYTES
            && let Some(name) = asked.next()
        {
            match self.text_of(name, Part { section, ..Part::default() }) {
                Ok(text) => notes.push(text),
                Err(error) => notices.push(error.notice().at(name)),
            }
        }
        Ok(Reply::new(NoteTexts { notes, unread: asked.cloned().collect() })
            .with(notices)
            .with(self.recovery_notices()))
    }

    fn text_of(&self, asked: &str, part: Part) -> Result<NoteText, WikiError> {
        let (file, anchor) = match (self.locate(asked), part.version) {
            (located, None) => located?,
            (Ok((file, anchor)), Some(version)) => (self.version(&file.path, version)?, anchor),
            // A note that is gone has versions still.
            (Err(WikiError::NotFound { .. }), Some(version)) => {
                (self.version(&format!("{}.md", without_markdown_extension(asked)), version)?, None)
            }
            (Err(error), _) => return Err(error),
        };
        let text = file.read(part.section.or(anchor), part.cursor)?;
        self.vault.sight.show(self.author, &text.content);
        Ok(text)
    }

    /// The note that a name or a whole wikilink leads to, and the heading or block after its `#`.
    /// A file that is named just so comes first, since a name may hold `#` or brackets.
    fn locate<'a>(&self, asked: &'a str) -> Result<(NoteFile, Option<&'a str>), WikiError> {
        let wiki = self.wiki()?;
        if let Ok(file) = wiki.read(asked) {
            return Ok((file, None));
        }
        let link = asked
            .trim()
            .trim_start_matches('!')
            .strip_prefix("[[")
            .and_then(|link| link.strip_suffix("]]"));
        let name = link.and_then(|link| link.split('|').next()).unwrap_or(asked);
        let parts = name.split_once('#').or_else(|| name.split_at_checked(name.find('^')?));
        match parts {
            Some(("", id)) if id.starts_with('^') => {
                Ok((self.note(&self.holder_of(id)?)?, Some(id)))
            }
            Some((note, anchor))
                if !anchor.is_empty()
                    && let Ok(file) = self.note(note.trim_end())
                    && (file.read(Some(anchor), None).is_ok() || self.note(name).is_err()) =>
            {
                Ok((file, Some(anchor)))
            }
            _ => Ok((self.note(name)?, None)),
        }
    }

    /// The path of the one note that has this `^block`.
    fn holder_of(&self, id: &str) -> Result<String, WikiError> {
        self.exact_graph(&self.wiki()?, |graph| {
            let holders = graph.nodes().filter(|(_, node)| {
                node.note.anchors.lines().any(|own| own.eq_ignore_ascii_case(id))
            });
            let mut candidates = Vec::from_iter(holders.map(|(path, _)| path.to_owned()));
            candidates.sort_unstable();
            candidates.truncate(10);
            match candidates.len() {
                0 => Err(WikiError::NotFound { path: id.to_owned() }),
                1 => Ok(candidates.remove(0)),
                _ => Err(WikiError::AmbiguousNote { asked: id.to_owned(), candidates }),
            }
        })
    }

    /// The note at `asked` as it was when it had this hash.
    fn version(&self, asked: &str, hash: &str) -> Result<NoteFile, WikiError> {
        let wiki = self.wiki()?;
        if let Some(file) = wiki.read(asked).ok().filter(|file| file.hash() == hash) {
            return Ok(file);
        }
        let (path, _) = wiki.place(asked)?;
        let bytes = wiki
            .version(&path, hash)?
            .ok_or_else(|| WikiError::NoVersion { path: path.clone() })?;
        let declared = wiki.sources.settings.encoding_of(&path);
        Ok(NoteFile::new(path, bytes, Timestamp::now(), declared))
    }
}
