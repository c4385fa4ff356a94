//! The holder of a vault's lock, and the one way by which its changes reach the disk and Git.

use inkdex_storage::{Note, Notice};
use inkdex_text::Code;
use serde::Serialize;

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::hash;
use crate::hash::NO_FILE;
use crate::history::git;
use crate::history::journal::{Journal, Step};
use crate::history::trail::{Action, Entry};
use crate::note::file::NoteFile;
use crate::write::restore;

/// The holder of a vault's lock, who writes under one author's name.
pub struct Writer<'a> {
    pub(crate) wiki: &'a Wiki,
    journal: Journal<'a>,
    pub(crate) author: Option<&'a str>,
    /// What the caller should know, gathered as the writer works.
    pub notices: Vec<Notice>,
}

/// What a write made of its note.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    /// Where the note is now.
    pub path: String,
    /// Its hash now.
    pub hash: String,
    /// Whether anything was written.
    pub changed: bool,
    /// How many links were made to follow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links_rewritten: Option<usize>,
    /// The note before and after an edit, for a check of the links that it added.
    #[serde(skip)]
    pub notes: Option<(Note, Note)>,
}

impl<'a> Writer<'a> {
    /// Waits for other writers, and first settles any write that one left unfinished.
    pub(crate) fn new(wiki: &'a Wiki, author: Option<&'a str>) -> Result<Self, WikiError> {
        if wiki.options.read_only {
            return Err(WikiError::ReadOnly {
                path: "the vault".into(),
                reason: "it was opened so",
            });
        }
        let journal = Journal::lock(&wiki.dir).map_err(WikiError::io(".inkdex"))?;
        let mut writer = Self { wiki, journal, author, notices: Vec::new() };
        if let Some(recovered) = writer.journal.recover()? {
            writer.notices.push(recovered.notice);
            writer.publish(&recovered.entry, &recovered.steps);
        }
        Ok(writer)
    }

    pub(crate) fn commit(&mut self, action: Action, steps: &[Step]) -> Result<Written, WikiError> {
        let entry = self.journal.commit(action, self.author, steps).map_err(|error| {
            match (error, self.journal.conflict_copies.pop()) {
                (WikiError::Stale { path }, Some(copy)) => WikiError::SavedTwice { path, copy },
                (error, _) => error,
            }
        })?;
        restore::remember(&entry);
        self.publish(&entry, steps);
        if let Err(error) = self.journal.prune(self.wiki.settings.keep_days) {
            self.notices.push(Notice::new(Code::VersionsNotPruned, error.to_string()));
        }
        let Step { path, after, .. } = &steps[0];
        let hash = after.as_deref().map_or_else(|| NO_FILE.to_owned(), hash::of_file);
        Ok(Written::new(path, hash, true))
    }

    fn publish(&mut self, entry: &Entry, steps: &[Step]) {
        let message = "an editor saved this during a write; compare it with the note beside it";
        let copies = self.journal.conflict_copies.drain(..);
        self.notices.extend(copies.map(|copy| Notice::new(Code::ConflictCopy, message).at(copy)));
        if self.wiki.options.git && !steps.is_empty() {
            let outcome = git::commit(&self.wiki.sources.root, entry, steps);
            self.notices.extend(outcome.unwrap_or_else(|error| {
                let message = format!("the write stands, but git did not commit it: {error}");
                vec![Notice::new(Code::GitCommitFailed, message)]
            }));
        }
    }
}

impl Written {
    fn new(path: &str, hash: String, changed: bool) -> Self {
        Self { path: path.to_owned(), hash, changed, links_rewritten: None, notes: None }
    }
}

pub(crate) fn unchanged(file: &NoteFile) -> Written {
    Written::new(&file.path, file.hash(), false)
}
