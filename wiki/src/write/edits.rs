//! The edits of one note. Each reads, checks and commits while it holds the vault's lock, so none
//! can be built on text that another is about to replace.

use inkdex_formats::markdown::span;
use inkdex_storage::Notice;
use inkdex_text::Code;
use inkdex_text::paths::{folder_of, name_key, name_of, slug, without_markdown_extension};

use crate::disk;
use crate::disk::path;
use crate::error::WikiError;
use crate::history::journal::Step;
use crate::history::trail::Action;
use crate::links::resolver::Resolver;
use crate::note::append::Addition;
use crate::note::edit::Update;
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::write::commit::{Writer, Written};
use crate::write::format::Formatted;
use crate::write::sight::Sight;

impl Writer<'_> {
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
        self.save(Action::Update, file, expected, update.with_properties(page)?, sight)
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
            return Ok(Written::unchanged(file));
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
        self.vacant_place(self.wiki.check_place(asked)?, itself, resolver)
    }

    /// Checks that no file is at `path`, and no twin but `itself`.
    pub(super) fn vacant_place(
        &self,
        path: String,
        itself: Option<&str>,
        resolver: &Resolver,
    ) -> Result<String, WikiError> {
        let dir = &self.wiki.dir;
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
            return Ok(Written::unchanged(file));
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

pub(super) fn not_text() -> WikiError {
    WikiError::argument("the text holds control characters")
}

pub(super) fn in_one_folder(one: &str, other: &str) -> bool {
    name_key(folder_of(one)) == name_key(folder_of(other))
}
