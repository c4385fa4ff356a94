//! Bringing back an earlier version of a note.

use crate::commit::unchanged;
use crate::journal::{self, Step};
use crate::{Action, WikiError, Writer, Written};

impl Writer<'_> {
    /// Brings back the version with hash `wanted`, whatever rules it breaks.
    pub fn restore(
        &mut self,
        asked: &str,
        expected: Option<&str>,
        wanted: &str,
    ) -> Result<Written, WikiError> {
        let path = self.wiki.check_place(asked)?;
        let current = match self.wiki.read(&path) {
            Err(WikiError::NotFound { .. }) => None,
            read => Some(read?),
        };
        if let Some(file) = &current {
            self.wiki.check_writable(file)?;
            file.check_seen(expected, Some(0..file.page.text.len()))?;
        }
        let after = journal::version(&self.wiki.dir, &path, wanted)?;
        match current {
            Some(file) if after.as_ref() == Some(&file.bytes) => Ok(unchanged(&file)),
            None if after.is_none() => Err(WikiError::NotFound { path }),
            _ => self.commit(
                Action::Restore,
                &[Step { path, from: None, before: current.map(|file| file.bytes), after }],
            ),
        }
    }
}
