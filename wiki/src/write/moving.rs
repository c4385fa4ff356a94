//! Moving a note, with every link that leads to it.

use inkdex_formats::decode;
use inkdex_storage::Notice;
use inkdex_text::Code;
use inkdex_text::paths::{extension_of, join, name_of, without_markdown_extension};

use crate::error::WikiError;
use crate::history::journal::Step;
use crate::history::trail::Action;
use crate::limits::MAX_NOTE_BYTES;
use crate::links::relink::Relinker;
use crate::links::resolver::{Move, Resolver};
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::write::commit::{Writer, Written, unchanged};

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

    /// `linking` names every note that has a link which ends in the old or the new name, or
    /// [may have asides](crate::Wiki::may_have_asides).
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
        self.name_stale_asides(&relinker, &file.path, &file.page, &to);
        let mut steps =
            vec![Step { path: to.clone(), from: Some(file.path.clone()), ..file.step_to(&page)? }];
        for &path in
            linking.iter().filter(|&&path| path != file.path && !inkdex_formats::is_canvas(path))
        {
            let other = match self.wiki.read(path) {
                Ok(other) if other.path == path => other,
                // A link to a note is mended under the note's own name.
                Ok(_) | Err(WikiError::NotFound { .. }) => continue,
                Err(error @ WikiError::PathRefused { .. }) => {
                    self.name_unmended(path, format!("its links keep the old name, since {error}"));
                    continue;
                }
                Err(error) => return Err(error),
            };
            self.name_stale_asides(&relinker, path, &other.page, path);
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
                    self.name_unmended(
                        path,
                        format!("{count} link(s) keep the old name, since {error}"),
                    );
                }
            }
        }
        for path in self.wiki.attachments() {
            if let Some((step, count)) = self.relink_attachment(&relinker, &path) {
                steps.push(step);
                rewritten += count;
            }
        }
        Ok(Written { links_rewritten: Some(rewritten), ..self.commit(Action::Move, &steps)? })
    }

    /// The step that mends a canvas, and how many links it mends. A base or a web page is named.
    fn relink_attachment(&mut self, relinker: &Relinker, path: &str) -> Option<(Step, usize)> {
        let kind = extension_of(path).to_ascii_lowercase();
        if !["canvas", "base", "html", "htm"].contains(&&*kind) || self.wiki.is_ignored(path) {
            return None;
        }
        let metadata =
            self.wiki.dir.metadata(path).ok().filter(|file| file.len() <= MAX_NOTE_BYTES)?;
        let bytes = self.wiki.dir.read(path).ok()?;
        let json = str::from_utf8(&bytes).ok().filter(|_| kind == "canvas");
        let Some((json, count)) = json.and_then(|json| relinker.relinked_canvas(path, json)) else {
            if relinker.is_stale(path, &decode(&bytes, None).text, true) {
                self.name_unmended(
                    path,
                    "it has the old name, and cannot be rewritten safely".into(),
                );
            }
            return None;
        };
        if count > 0
            && (metadata.permissions().readonly() || self.wiki.settings.read_only.contains(path))
        {
            self.name_unmended(
                path,
                format!("{count} link(s) keep the old name, since it is read-only"),
            );
            return None;
        }
        let step = Step {
            path: path.to_owned(),
            from: None,
            before: Some(bytes),
            after: Some(json.into()),
        };
        (count > 0).then_some((step, count))
    }

    fn name_stale_asides(&mut self, relinker: &Relinker, path: &str, page: &Page, shown: &str) {
        for (line, kind) in relinker.stale_asides(path, page) {
            self.name_unmended(
                shown,
                format!("line {line}: a {kind} keeps the old name; mend it if it should follow"),
            );
        }
    }

    fn name_unmended(&mut self, path: &str, message: String) {
        self.notices.push(Notice::new(Code::LinksNotRewritten, message).at(path));
    }
}
