//! Moving a note, with every link that leads to it.

use inkdex_storage::{Move, Notice, Resolver};
use inkdex_text::paths::{join, name_of, without_markdown_extension};

use crate::commit::unchanged;
use crate::journal::Step;
use crate::relink::Relinker;
use crate::{Action, NoteFile, WikiError, Writer, Written};

impl Writer<'_> {
    /// Where `move_note` would put a note that is sent `to` a path, a bare name or a folder.
    pub fn destination(&self, from: &str, to: &str) -> Result<String, WikiError> {
        let path = self.wiki.relative(to)?;
        let has_own_extension = from.rfind('.').is_some_and(|dot| path.ends_with(&from[dot..]));
        Ok(if has_own_extension || without_markdown_extension(&path) != path {
            path
        } else if path.is_empty() || to.ends_with('/') || self.wiki.dir.is_dir(&path) {
            join(&path, name_of(from))
        } else {
            path + ".md"
        })
    }

    /// `linking` names every note with a link that ends in the old or the new name.
    pub fn move_note(
        &mut self,
        file: &NoteFile,
        expected: Option<&str>,
        to: &str,
        resolver: &Resolver,
        linking: &[&str],
    ) -> Result<Written, WikiError> {
        self.wiki.check_writable(file)?;
        file.check_seen(expected, None)?;
        if to == file.path {
            return Ok(unchanged(file));
        }
        let to = self.free_place(to, Some(&file.path), resolver)?;
        let exists = |path: &str| self.wiki.dir.exists(path);
        let relinker =
            Relinker { resolver, moved: Move { from: &file.path, to: &to }, exists: &exists };
        let (page, mut rewritten) = relinker.relinked(&file.path, &file.page)?;
        let mut steps =
            vec![Step { path: to.clone(), from: Some(file.path.clone()), ..file.step_to(&page)? }];
        for &path in linking.iter().filter(|&&path| path != file.path) {
            let other = match self.wiki.read(path) {
                Ok(other) if other.path == path => other,
                // A link to a note is mended under the note's own name.
                Ok(_) | Err(WikiError::NotFound { .. }) => continue,
                Err(error @ WikiError::PathRefused { .. }) => {
                    let message = format!("its links keep the old name, since {error}");
                    self.notices.push(Notice::new("LINKS_NOT_REWRITTEN", message).at(path));
                    continue;
                }
                Err(error) => return Err(error),
            };
            let (page, count) = relinker.relinked(path, &other.page)?;
            if count == 0 {
                continue;
            }
            match self.wiki.check_writable(&other) {
                Ok(()) => {
                    steps.push(other.step_to(&page)?);
                    rewritten += count;
                }
                Err(error) => {
                    let message = format!("{count} link(s) keep the old name, since {error}");
                    self.notices.push(Notice::new("LINKS_NOT_REWRITTEN", message).at(path));
                }
            }
        }
        Ok(Written { links_rewritten: Some(rewritten), ..self.commit(Action::Move, &steps)? })
    }
}
