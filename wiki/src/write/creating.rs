//! The writes that make a note: a new one, a source, and a log or daily note at its first entry.

use inkdex_formats::decode;
use inkdex_text::paths::{
    covers, folder_of, join, name_key, name_of, slug, stem_of, without_markdown_extension,
};
use inkdex_text::{Code, Note, Notice};
use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::disk::path;
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::hash::NO_FILE;
use crate::history::journal::Step;
use crate::history::trail::Action;
use crate::limits::MAX_NOTE_BYTES;
use crate::links::graph::Graph;
use crate::note::append::Addition;
use crate::note::dates;
use crate::note::edit::heading;
use crate::note::page::Page;
use crate::rules::Rules;
use crate::rules::habits::{Habits, daily_folder};
use crate::rules::template::{DAY_FORMAT, moment};
use crate::settings::{Dialect, FileNames};
use crate::write::commit::{Writer, Written};
use crate::write::compose::{Composer, NewNote, template_named};
use crate::write::edits::{in_one_folder, not_text};
use crate::write::sight::Sight;

/// The folder of sources. Being read-only, it takes new ones but no changes.
const SOURCES: &str = "raw";
/// What the name of a log, or of its folder, starts or ends with.
const LOG_WORDS: [&str; 10] =
    ["log", "logs", "changelog", "journal", "journals", "diary", "daily", "日志", "日记", "日誌"];

/// A note that an append may start.
pub struct Start {
    pub path: String,
    /// The day whose daily note it is.
    day: Option<ZonedDateTime>,
}

impl Wiki {
    /// The daily note that `asked` stands for, if it is `today`, a day as `YYYY-MM-DD`, or the path
    /// that Obsidian gives a day's note. It need not exist.
    pub(crate) fn daily_note(
        &self,
        asked: &str,
        graph: &Graph,
    ) -> Result<Option<Start>, WikiError> {
        let (now, declared) = (ZonedDateTime::now(), self.rules()?.obsidian.daily);
        let on = |day: Date| now.with().date(day).build().ok();
        let path_of = |day: &ZonedDateTime| {
            let folder =
                declared.as_ref().map_or_else(|| daily_folder(graph), |daily| Some(&daily.folder));
            let format = declared.as_ref().and_then(|daily| daily.format.as_deref());
            let usual = match graph.resolver().dialect() {
                Dialect::Obsidian => DAY_FORMAT,
                Dialect::Dendron => "[daily.journal.]YYYY.MM.DD",
            };
            join(folder.unwrap_or_default(), &moment(format.unwrap_or(usual), day)) + ".md"
        };
        let day = match without_markdown_extension(asked.trim()) {
            name if name.eq_ignore_ascii_case("today") => Some(now.clone()),
            name if name.len() == 10 && dates::is_date(name) => name.parse().ok().and_then(on),
            _ if declared.is_none() => None,
            path => {
                let is_its = |day: &ZonedDateTime| {
                    name_key(without_markdown_extension(&path_of(day))) == name_key(path)
                };
                let stated =
                    dates::day_in(name_of(path)).or_else(|| dates::day_in(path)).and_then(on);
                stated.into_iter().chain([now.clone()]).find(is_its)
            }
        };
        Ok(day.map(|day| Start { path: path_of(&day), day: Some(day) }))
    }

    /// The note that an append to the missing `asked` starts: a log or a note for a day, or any note
    /// if the hash says that the caller expects none. A slip in another name must not make a note.
    pub(crate) fn log_note(
        &self,
        asked: &str,
        expected: Option<&str>,
    ) -> Result<Option<Start>, WikiError> {
        let path = format!("{}.md", without_markdown_extension(&self.relative(asked)?));
        let is_log = |name: &str| {
            let name = slug(name);
            let is_cjk_log = |word: &&str| !word.is_ascii() && name.ends_with(word);
            name.split('-').any(|word| LOG_WORDS.contains(&word))
                || LOG_WORDS.iter().any(is_cjk_log)
        };
        let is_started = expected == Some(NO_FILE)
            || self.settings.catalogues.contains(&path)
            || dates::day_in(&path).is_some()
            || is_log(stem_of(&path))
            || is_log(name_of(folder_of(&path)));
        Ok(is_started.then_some(Start { path, day: None }))
    }
}

impl Writer<'_> {
    /// Makes a note, or in `raw/` a source.
    pub fn create(
        &mut self,
        new: &NewNote,
        graph: &Graph,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        let (rules, resolver, title) = (self.wiki.rules()?, graph.resolver(), new.title.trim());
        let folder = new.folder.as_ref().or(rules.obsidian.new_notes.as_ref());
        let folder = self.wiki.folder(folder.map_or("", String::as_str))?;
        let habits = Habits::of(graph, &rules, &folder);
        // Links that wait for this title are the surest sign of the name that it should have.
        let is_awaited = !rules.are_stated
            && rules.settings.file_names.is_none()
            && graph.get(&format!("{title}.md")).is_none()
            && graph.links_to(title, "").next().is_some();
        let name =
            path::file_name(title, if is_awaited { FileNames::Title } else { habits.file_names });
        let name =
            name.ok_or_else(|| WikiError::argument("the title needs a letter or a digit"))?;
        let (path, is_source) = (join(&folder, &name), covers(SOURCES, &folder));
        let path = match self.wiki.place(&path)? {
            (real, _)
                if covers(SOURCES, &real)
                    && !rules.settings.read_only.contains_besides(SOURCES, &real) =>
            {
                self.vacant_place(real, None, resolver)?
            }
            _ => self.free_place(&path, None, resolver)?,
        };
        let namesakes = resolver.namesakes(title);
        if let Some(twin) = namesakes.iter().find(|twin| in_one_folder(twin, &path)) {
            return Err(WikiError::Exists { path: twin.to_string() });
        }
        if new.body.len() as u64 > MAX_NOTE_BYTES {
            return Err(WikiError::TooLarge { path });
        }
        let composer =
            Composer { path: &path, rules: &rules, habits: &habits, resolver, author: self.author };
        let page = if is_source {
            composer.compose_source(new)?
        } else {
            let named = template_named(resolver, &rules, &new.kind).filter(|_| !rules.are_stated);
            let template = named.or(rules.obsidian.template_for(&path));
            composer.compose(new, &self.template(&rules, template, title, &ZonedDateTime::now()))?
        };
        rules.check(&path, None, &page)?;
        self.notices.extend(rules.notice().filter(|_| rules.are_stated || !new.tags.is_empty()));
        if let Some(namesake) = namesakes.iter().find(|namesake| !rules.is_template(namesake)) {
            let message = "this note has the same name or title; link by path to tell them apart";
            self.notices.push(Notice::new(Code::NameShared, message).at(&**namesake));
        }
        self.save_new(Action::Create, path, page, sight)
    }

    /// Makes a log or a daily note with its first entry. As in any append, only that entry has to
    /// keep to the rules.
    pub fn start(
        &mut self,
        start: &Start,
        [title, content]: [&str; 2],
        graph: &Graph,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        let (rules, resolver) = (self.wiki.rules()?, graph.resolver());
        let path = self.free_place(&start.path, None, resolver)?;
        let mut name = stem_of(&path).to_owned();
        let blank = if rules.exempts(&path) {
            name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            Page::parse(heading(1, &name))
        } else {
            let daily = rules.obsidian.daily.as_ref().filter(|_| start.day.is_some());
            let template = daily.and_then(|daily| daily.template.as_deref());
            let template = template.or(rules.obsidian.template_for(&path));
            let day = start.day.clone().unwrap_or_else(ZonedDateTime::now);
            let template = self.template(&rules, template, &name, &day);
            let needs_type = rules.required().iter().any(|key| key == "type")
                && template.properties.text("type").is_none();
            let kind =
                rules.types.iter().find(|kind| needs_type && LOG_WORDS.contains(&kind.as_str()));
            let new = NewNote {
                title: name,
                kind: kind.cloned().unwrap_or_default(),
                ..NewNote::default()
            };
            let habits = Habits::of(graph, &rules, folder_of(&path));
            let author = self.author.filter(|_| rules.are_stated);
            Composer { path: &path, rules: &rules, habits: &habits, resolver, author }
                .compose(&new, &template)?
        };
        let page = Addition::new(title, content)?.added_to(&blank)?;
        rules.check(&path, Some(&blank), &page)?;
        self.notices.push(Notice::new(
            Code::NoteStarted,
            "There was no such note; this is its first entry.",
        ));
        self.save_new(Action::Append, path, page, sight)
    }

    fn template(
        &mut self,
        rules: &Rules,
        path: Option<&str>,
        title: &str,
        time: &ZonedDateTime,
    ) -> Page {
        let Some(path) = path else { return Page::new("") };
        let (page, notice) = self.wiki.filled(rules, path, title, time);
        self.notices.extend(notice);
        page
    }

    fn save_new(
        &mut self,
        action: Action,
        path: String,
        page: Page,
        sight: &Sight,
    ) -> Result<Written, WikiError> {
        if decode(page.text.as_bytes(), None).text != page.text || page.text.contains('\0') {
            return Err(not_text());
        }
        sight.show(self.author, &page.text);
        let notes = Some((Note::default(), page.note()));
        let step = Step::creation(&path, page.text.into_bytes());
        Ok(Written { notes, ..self.commit(action, &[step])? })
    }
}
