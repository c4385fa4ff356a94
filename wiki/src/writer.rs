//! The writes. Each reads, checks and commits while it holds the vault's lock, so none can be
//! built on text that another is about to replace.

use inkdex_pipeline::decode;
use inkdex_storage::{Move, Note, Notice, Resolver};
use inkdex_text::paths::{folder_of, join, name_key, name_of, slug, without_markdown_extension};
use serde::Serialize;

use crate::file::MAX_NOTE_BYTES;
use crate::journal::{self, Journal, Step};
use crate::relink::Relinker;
use crate::{
    Action, Entry, Formatted, NewNote, NoteFile, Page, Update, Wiki, WikiError, git, hash, path,
};

/// Stands for a hash where there is no file: before a note was made, and after that is undone.
pub const NO_FILE: &str = "none";

pub struct Writer<'a> {
    wiki: &'a Wiki,
    journal: Journal<'a>,
    author: Option<&'a str>,
    /// What the caller should know, gathered as the writer works.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Written {
    pub path: String,
    pub hash: String,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links_rewritten: Option<usize>,
    /// The note before and after an edit, for a check of the links that it added.
    #[serde(skip)]
    pub notes: Option<(Note, Note)>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(wiki: &'a Wiki, author: Option<&'a str>) -> Result<Self, WikiError> {
        let journal = Journal::lock(&wiki.dir).map_err(WikiError::io(".inkdex"))?;
        let mut writer = Self { wiki, journal, author, notices: Vec::new() };
        if let Some(recovered) = writer.journal.recover()? {
            writer.notices.push(recovered.notice);
            writer.publish(&recovered.entry);
        }
        Ok(writer)
    }

    pub fn create(&mut self, new: &NewNote, resolver: &Resolver) -> Result<Written, WikiError> {
        let name = path::file_name(&new.title, self.wiki.settings.file_names);
        let name =
            name.ok_or_else(|| WikiError::argument("the title needs a letter or a digit"))?;
        let path =
            self.free_place(&join(&self.wiki.folder(&new.folder)?, &name), None, resolver)?;
        if let Some(twin) =
            resolver.namesakes(&new.title).iter().find(|twin| in_one_folder(twin, &path))
        {
            return Err(WikiError::Exists { path: twin.to_string() });
        }
        if new.body.len() as u64 > MAX_NOTE_BYTES {
            return Err(WikiError::TooLarge { path });
        }
        let page = new.compose(self.author)?;
        if decode(page.text.as_bytes(), None).text != page.text || page.text.contains('\0') {
            return Err(not_text());
        }
        let rules = self.wiki.rules()?;
        rules.check(&path, None, &page)?;
        self.notices.extend(rules.notice());
        if let Some(namesake) = resolver.namesakes(&new.title).first() {
            let message = "this note has the same name or title; link by path to tell them apart";
            self.notices.push(Notice::new("NAME_SHARED", message).at(&**namesake));
        }
        let notes = Some((Note::default(), page.note()));
        let step = Step { path, from: None, before: None, after: Some(page.text.into_bytes()) };
        Ok(Written { notes, ..self.commit(Action::Create, &[step])? })
    }

    pub fn update(
        &mut self,
        file: &NoteFile,
        expected: Option<&str>,
        update: &Update,
    ) -> Result<Written, WikiError> {
        self.wiki.check_writable(file)?;
        file.check_seen(expected, None)?;
        let mut page = file.page.clone();
        if let Some(replacement) = update.replacement(&page)? {
            if update.body.is_some() && expected.is_none() {
                return Err(WikiError::HashRequired);
            }
            file.check_seen(expected, Some(replacement.range.clone()))?;
            page = page.replaced(replacement.range, &replacement.text);
        }
        page.check_front_matter()?;
        let page = page.without_tags(&update.remove_tags)?.with_tags(&update.add_tags)?;
        self.save(Action::Update, file, page)
    }

    pub fn append(
        &mut self,
        file: &NoteFile,
        expected: Option<&str>,
        title: &str,
        content: &str,
    ) -> Result<Written, WikiError> {
        self.wiki.check_writable(file)?;
        file.page.check_front_matter()?;
        // A retry comes with the hash from before its first try, so that is checked second.
        let Some(page) = file.page.appended(title, content)? else { return Ok(unchanged(file)) };
        file.check_seen(expected, None)?;
        self.save(Action::Append, file, page)
    }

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

    /// Applies all of `formatted` as one write, and returns what became of the first.
    pub fn format(&mut self, formatted: &[Formatted]) -> Result<Option<Written>, WikiError> {
        let steps: Vec<Step> = formatted.iter().map(|note| note.step.clone()).collect();
        (!steps.is_empty()).then(|| self.commit(Action::Format, &steps)).transpose()
    }

    /// Checks that a note may be put at `asked`, and that it has no twin there but `itself`.
    fn free_place(
        &self,
        asked: &str,
        itself: Option<&str>,
        resolver: &Resolver,
    ) -> Result<String, WikiError> {
        let dir = &self.wiki.dir;
        let path = self.wiki.check_place(asked)?;
        let is_itself = |other: &str| {
            itself.is_some_and(|own| {
                own == other
                    || name_key(own) == name_key(other) && path::is_same_file(dir, own, other)
            })
        };
        let name = |path: &str| slug(without_markdown_extension(name_of(path)));
        let namesakes = resolver.namesakes(name_of(&path)).iter().map(|twin| &**twin);
        let twins =
            namesakes.filter(|twin| in_one_folder(twin, &path) && name(twin) == name(&path));
        let occupant = dir.symlink_metadata(&path).ok().map(|_| path.as_str());
        if let Some(twin) = occupant.into_iter().chain(twins).find(|twin| !is_itself(twin)) {
            return Err(WikiError::Exists { path: twin.to_owned() });
        }
        path::check_portable(dir, &path)?;
        Ok(path)
    }

    fn save(&mut self, action: Action, file: &NoteFile, page: Page) -> Result<Written, WikiError> {
        if page.text == file.page.text {
            return Ok(unchanged(file));
        }
        if page.text.matches('\0').count() > file.page.text.matches('\0').count() {
            return Err(not_text());
        }
        let rules = self.wiki.rules()?;
        rules.check(&file.path, Some(&file.page), &page)?;
        let has_new_tags = page.note().tags != file.page.note().tags;
        self.notices.extend(rules.notice().filter(|_| has_new_tags));
        let page = page.touched()?;
        let written = self.commit(action, &[file.step_to(&page)?])?;
        Ok(Written { notes: Some((file.page.note(), page.note())), ..written })
    }

    fn commit(&mut self, action: Action, steps: &[Step]) -> Result<Written, WikiError> {
        let entry = self.journal.commit(action, self.author, steps)?;
        self.publish(&entry);
        if let Err(error) = self.journal.prune(self.wiki.settings.keep_days) {
            self.notices.push(Notice::new("VERSIONS_NOT_PRUNED", error.to_string()));
        }
        let Step { path, after, .. } = &steps[0];
        let hash = after.as_deref().map_or_else(|| NO_FILE.to_owned(), hash::of_file);
        Ok(Written::new(path, hash, true))
    }

    fn publish(&mut self, entry: &Entry) {
        if self.wiki.options.git
            && let Err(error) = git::commit(&self.wiki.sources.root, entry)
        {
            let message = format!("the write stands, but git did not commit it: {error}");
            self.notices.push(Notice::new("GIT_COMMIT_FAILED", message));
        }
    }
}

impl Written {
    fn new(path: &str, hash: String, changed: bool) -> Self {
        Self { path: path.to_owned(), hash, changed, links_rewritten: None, notes: None }
    }
}

fn unchanged(file: &NoteFile) -> Written {
    Written::new(&file.path, file.hash(), false)
}

fn not_text() -> WikiError {
    WikiError::argument("the text holds control characters")
}

fn in_one_folder(one: &str, other: &str) -> bool {
    name_key(folder_of(one)) == name_key(folder_of(other))
}
