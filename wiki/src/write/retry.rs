//! Tells a repeated call to append from a second entry with the same text.

use jiff::{SignedDuration, Timestamp};

use crate::error::WikiError;
use crate::hash::NO_FILE;
use crate::history::trail::Action;
use crate::note::append::Addition;
use crate::note::file::NoteFile;
use crate::write::commit::Writer;

/// How long after an append the same call, made without a hash, is taken for its retry.
const RETRY_TIME: SignedDuration = SignedDuration::from_mins(10);
/// How far back the trail is searched for the first try of a call with a hash.
const HASHED_RETRY_TIME: SignedDuration = SignedDuration::from_hours(24);
/// Of an author's latest writes to a note, how many may be a call's first try. Each is read back.
const MAX_TRIES_COMPARED: usize = 20;

impl Writer<'_> {
    /// Whether the trail shows that this author has made this very call before.
    ///
    /// With a hash, that is an equal append to the text that the hash names. Without one, it is
    /// the author's last write to the note, if that was an equal append a short while ago.
    pub(crate) fn is_retry(
        &self,
        file: &NoteFile,
        expected: Option<&str>,
        addition: &Addition,
    ) -> Result<bool, WikiError> {
        let last_line = addition.content.lines().last().unwrap_or_default();
        if !file.page.text.contains(last_line.trim_start_matches(['-', '*', '+']))
            || expected == Some(&file.hash())
        {
            return Ok(false);
        }
        let since = Timestamp::now() - expected.map_or(RETRY_TIME, |_| HASHED_RETRY_TIME);
        let entries = self.wiki.trail().newest_first().map_err(WikiError::io(&file.path))?;
        let entries = entries.map_while(Result::ok).take_while(|entry| entry.time > since);
        let own =
            entries.filter(|entry| entry.author.as_deref() == self.author).filter_map(|entry| {
                let change = entry.changes.into_iter().find(|change| change.path == file.path)?;
                Some((entry.action, change))
            });
        let version = |hash: &Option<String>| {
            let bytes = self.wiki.version(&file.path, hash.as_deref()?).ok()??;
            let declared = self.wiki.sources.settings.encoding_of(&file.path);
            Some(NoteFile::new(file.path.clone(), bytes, file.modified, declared))
        };
        let is_first_try = |before: NoteFile, after: NoteFile| {
            before.check_seen(expected, None).is_ok()
                && addition.added_to(&before.page).is_ok_and(|again| {
                    again.text[again.body()] == after.page.text[after.page.body()]
                })
        };
        Ok(own.take(expected.map_or(1, |_| MAX_TRIES_COMPARED)).any(|(action, change)| {
            action == Action::Append
                && version(&change.after).is_some_and(|after| match &change.before {
                    // The first try started the note.
                    None => {
                        expected.is_none_or(|hash| hash == NO_FILE)
                            && addition.ends_section_of(&after.page)
                    }
                    before => version(before).is_some_and(|before| is_first_try(before, after)),
                })
        }))
    }
}
