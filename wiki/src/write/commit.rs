//! The holder of a vault's lock, and the one way by which its changes reach the disk and Git.

use inkdex_storage::{Note, Notice};
use inkdex_text::Code;
use serde::Serialize;

use crate::disk;
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::history::git;
use crate::history::journal::{Journal, Step};
use crate::history::trail::{Action, Entry, EntryId};
use crate::note::file::NoteFile;
use crate::write::plan::{Lines, Plan};
use crate::write::restore;

/// The most files whose dead links a reply lists.
const MOST_FILES_LISTED: usize = 1_000;

/// The holder of a vault's lock, who writes under one author's name.
pub struct Writer<'a> {
    pub(crate) wiki: &'a Wiki,
    journal: Journal<'a>,
    pub(crate) author: Option<&'a str>,
    /// What the caller should know, gathered as the writer works.
    pub notices: Vec<Notice>,
}

/// What a write made of its note.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    /// Where the note is now.
    pub path: String,
    /// Its hash now. A folder or an attachment has none.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hash: String,
    /// Whether anything was written.
    pub changed: bool,
    /// The id of the write, which `undo` takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<String>,
    /// How many files it changed, if more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<usize>,
    /// The notes that a split made.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub created: Vec<String>,
    /// The lines of the links that worked and no longer do, by file.
    #[serde(skip_serializing_if = "Lines::is_empty")]
    pub dead_links: Lines,
    /// The lines where an undo left a later edit as it is, by file.
    #[serde(skip_serializing_if = "Lines::is_empty")]
    pub unmerged: Lines,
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

    /// Takes all of `steps` as one write, and returns what became of the first.
    pub(crate) fn commit(&mut self, action: Action, steps: &[Step]) -> Result<Written, WikiError> {
        self.commit_as(action, steps, None)
    }

    /// Commits a plan, unless it changes nothing.
    pub(crate) fn commit_plan(
        &mut self,
        action: Action,
        mut plan: Plan,
    ) -> Result<Option<Written>, WikiError> {
        let written = match plan.steps.iter().position(Step::is_change) {
            Some(first) => {
                plan.steps.swap(0, first);
                let written = self.commit_as(action, &plan.steps, plan.undoes)?;
                disk::remove_empty_folders(&self.wiki.dir, &plan.spare_folders);
                if plan.dead.len() > MOST_FILES_LISTED {
                    let message = format!(
                        "{} files have dead links now; lint_note lists them all.",
                        plan.dead.len()
                    );
                    self.notices.push(Notice::new(Code::ResponseTruncated, message));
                }
                let dead_links = plan.dead.into_iter().take(MOST_FILES_LISTED).collect();
                let links_rewritten =
                    Some(plan.links).filter(|&links| links > 0 || action == Action::Move);
                Some(Written { links_rewritten, dead_links, ..written })
            }
            None => None,
        };
        self.notices.extend(plan.notices);
        Ok(written)
    }

    fn commit_as(
        &mut self,
        action: Action,
        steps: &[Step],
        undoes: Option<EntryId>,
    ) -> Result<Written, WikiError> {
        let entry =
            self.journal.commit(action, self.author, steps, undoes).map_err(|error| {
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
        let first = &entry.changes[0];
        let is_note = first.before.is_some() || first.after.is_some();
        Ok(Written {
            path: first.path.clone(),
            hash: if is_note { first.hashes()[1].to_owned() } else { String::new() },
            changed: true,
            write: Some(entry.name()),
            files: Some(steps.iter().filter(|step| step.is_change()).count())
                .filter(|&files| files > 1),
            ..Written::default()
        })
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
    /// The reply of a write that left `file` as it was.
    pub(crate) fn unchanged(file: &NoteFile) -> Self {
        Self { path: file.path.clone(), hash: file.hash(), ..Self::default() }
    }
}
