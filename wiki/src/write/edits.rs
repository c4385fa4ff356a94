//! The edits of one note. Each reads, checks and commits while it holds the vault's lock, so none
//! can be built on text that another is about to replace.

use inkdex_formats::decode;
use inkdex_formats::markdown::span;
use inkdex_storage::{Note, Notice};
use inkdex_text::Code;
use inkdex_text::paths::{folder_of, join, name_key, name_of, slug, without_markdown_extension};

use crate::disk;
use crate::disk::path;
use crate::error::WikiError;
use crate::history::journal::Step;
use crate::history::trail::Action;
use crate::limits::MAX_NOTE_BYTES;
use crate::links::resolver::Resolver;
use crate::note::append::Addition;
use crate::note::edit::{NewNote, Update};
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::write::commit::{Writer, Written, unchanged};
use crate::write::format::Formatted;
use crate::write::sight::Sight;

impl Writer<'_> {
    pub fn create(
        &mut self,
        new: &NewNote,
        resolver: &Resolver,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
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
            self.notices.push(Notice::new(Code::NameShared, message).at(&**namesake));
        }
        sight.show(self.author, &page.text);
        let notes = Some((Note::default(), page.note()));
        let step = Step { path, from: None, before: None, after: Some(page.text.into_bytes()) };
        Ok(Written { notes, ..self.commit(Action::Create, &[step])? })
    }

    pub fn update(
        &mut self,
        file: &NoteFile,
        expected: Option<&str>,
        update: &Update,
        sight: &Sight,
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
            if update.body.is_some() {
                self.check_shown(file, expected, &page, sight)?;
            }
        }
        page.check_front_matter()?;
        let page = page.without_tags(&update.remove_tags)?.with_tags(&update.add_tags)?;
        self.save(Action::Update, file, expected, page, sight)
    }

    pub fn append(
        &mut self,
        file: &NoteFile,
        expected: Option<&str>,
        title: &str,
        content: &str,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        self.wiki.check_writable(file)?;
        file.page.check_front_matter()?;
        let addition = Addition::new(title, content)?;
        // A retry comes with the hash from before its first try, so that is checked second.
        if self.is_retry(file, expected, &addition)? {
            let message = "You have just added this. To add it again, pass this reply's hash as expected_hash.";
            self.notices.push(Notice::new(Code::AppendRepeated, message));
            return Ok(unchanged(file));
        }
        file.check_seen(expected, None)?;
        self.save(Action::Append, file, expected, addition.added_to(&file.page)?, sight)
    }

    /// Refuses `page` if it drops prose that the author knows only by a hash from a write.
    fn check_shown(
        &self,
        file: &NoteFile,
        expected: Option<&str>,
        page: &Page,
        sight: &Sight,
    ) -> Result<(), WikiError> {
        if !expected.is_some_and(|hash| sight.was_handed_out(self.author, hash)) {
            return Ok(());
        }
        let old = &file.page;
        sight.first_unseen(self.author, &old.text[old.body()], &page.text).map_or(Ok(()), |line| {
            let line = old.line_at(span(&old.text, line).start);
            Err(WikiError::Unseen { path: file.path.clone(), line })
        })
    }

    /// Applies all of `formatted` as one write, and returns what became of the first.
    pub fn format(&mut self, formatted: &[Formatted]) -> Result<Option<Written>, WikiError> {
        let steps: Vec<Step> = formatted.iter().map(|note| note.step.clone()).collect();
        (!steps.is_empty()).then(|| self.commit(Action::Format, &steps)).transpose()
    }

    /// Checks that a note may be put at `asked`, and that it has no twin there but `itself`.
    pub(crate) fn free_place(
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
                    || name_key(own) == name_key(other) && disk::is_same_file(dir, own, other)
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

    fn save(
        &mut self,
        action: Action,
        file: &NoteFile,
        expected: Option<&str>,
        page: Page,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        // A whole note's hash that no write gave out comes from a read, here or elsewhere.
        if expected
            .is_some_and(|hash| !sight.was_handed_out(self.author, hash) && hash == file.hash())
        {
            sight.show(self.author, &file.page.text);
        }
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
        let page = page.touched(&file.page)?;
        let written = self.commit(action, &[file.step_to(&page)?])?;
        sight.credit(self.author, &file.page.text, &page.text);
        Ok(Written { notes: Some((file.page.note(), page.note())), ..written })
    }
}

fn not_text() -> WikiError {
    WikiError::argument("the text holds control characters")
}

fn in_one_folder(one: &str, other: &str) -> bool {
    name_key(folder_of(one)) == name_key(folder_of(other))
}
