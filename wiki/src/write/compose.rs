//! The text of a new note: what its caller gave, in the form that the rules and the habits ask for.

use std::hash::{BuildHasher, RandomState};

use inkdex_formats::markdown::Value;
use inkdex_text::paths::{folder_of, join, name_key, slug, stem_of, without_markdown_extension};
use inkdex_text::{Code, LinkKind, Notice};
use jiff::ZonedDateTime;
use serde_json::Value as Json;

use crate::disk::path;
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::links::resolver::{Address, Resolver};
use crate::note::dates;
use crate::note::edit::{heading, whole_note};
use crate::note::page::Page;
use crate::note::stated::{CREATED, UPDATED};
use crate::one_line;
use crate::problem::Rule;
use crate::rules::Rules;
use crate::rules::habits::{Habits, LinkPath, LinkSyntax, UsualKey};
use crate::rules::template::Filling;

/// Stands for the title while a template's front matter is parsed, so that any title stays text.
const TITLE_MARK: &str = "InkdexTitleMark";

/// A note as its caller describes it.
#[derive(Clone, Debug, Default)]
pub struct NewNote {
    /// By default, where Obsidian puts new notes, or else the root.
    pub folder: Option<String>,
    /// Its title, from which its file is named.
    pub title: String,
    /// Its Markdown, which may open with front matter.
    pub body: String,
    /// Its `type`, unless blank.
    pub kind: String,
    /// Its `tags`.
    pub tags: Vec<String>,
    /// Its `sources`.
    pub sources: Vec<String>,
}

/// Makes the new note at one path.
pub(crate) struct Composer<'a> {
    pub path: &'a str,
    pub rules: &'a Rules,
    pub habits: &'a Habits,
    pub resolver: &'a Resolver,
    pub author: Option<&'a str>,
}

impl Composer<'_> {
    /// `template` is the note's template with its placeholders filled, or an empty page. Its keys
    /// are taken, and its prose if the caller gave none.
    pub fn compose(&self, new: &NewNote, template: &Page) -> Result<Page, WikiError> {
        let given = whole_note(&new.body)?;
        let prose = if given.body().is_empty() { template } else { &self.with_own_links(&given) };
        let (title, body) = (new.title.trim(), prose.text[prose.body()].trim_end());
        let wants_heading = self.rules.applies(Rule::H1)
            || self.habits.h1.unwrap_or(true)
                && (template.text.is_empty() || template.note().opens_with_title);
        let has_heading = prose.note().opens_with_title;
        let mut front = self.with_usual_keys(template.front(), title)?;
        if !wants_heading && !has_heading && stem_of(self.path) != title {
            front = front.set_text("title", title)?;
        }
        let front = self.with_given_keys(front, new, &given)?.text;
        let heading = if wants_heading && !has_heading { heading(1, title) } else { String::new() };
        let body = if body.is_empty() { String::new() } else { format!("{body}\n") };
        let parts = [front, heading, body].into_iter().filter(|part| !part.is_empty());
        Ok(Page::parse(Vec::from_iter(parts).join("\n")))
    }

    /// A source: its text as it came, under keys that say what it is and when it was taken.
    pub fn compose_source(&self, new: &NewNote) -> Result<Page, WikiError> {
        let given = Page::new(&new.body);
        // Front matter that cannot be read is part of the source too.
        let given = if given.fault.is_some() {
            Page::parse(format!("---\n---\n{}", given.text))
        } else {
            given
        };
        let title = given.properties.text("title").unwrap_or(new.title.trim());
        let front = Page::new("").set_text("title", title)?;
        let front =
            self.with_given_keys(front.set_plain("created", &dates::today())?, new, &given)?;
        Ok(Page::parse(format!("{}\n{}\n", front.text, given.text[given.body()].trim_end())))
    }

    /// Adds the keys that the rules require or most notes have, with the values that are known.
    fn with_usual_keys(&self, mut page: Page, title: &str) -> Result<Page, WikiError> {
        let usual = &self.habits.properties;
        let required = self.rules.required().iter().map(|key| {
            let known = usual.iter().find(|usual| usual.key.eq_ignore_ascii_case(key)).cloned();
            known.unwrap_or(UsualKey {
                key: key.clone(),
                is_list: key == "tags",
                example: String::new(),
            })
        });
        // A template has said which keys this kind of note has.
        let has_template = page.markdown.front_matter.is_some();
        for UsualKey { key, is_list, example } in
            required.chain(usual.iter().filter(|_| !has_template).cloned())
        {
            let name = slug(&key);
            page = match name.as_str() {
                _ if !page.properties.items(&key).is_empty() => continue,
                "title" => page.set_text(&key, title)?,
                "id" if self.habits.links == LinkSyntax::Dendron => {
                    page.set_text(&key, &new_id())?
                }
                _ if CREATED.contains(&&*name) || UPDATED.contains(&&*name) => {
                    let is_allowed = |now: &String| {
                        !self.rules.applies(Rule::Date)
                            || dates::is_date(now)
                            || page.properties.get("id").is_some()
                    };
                    let now = dates::now_like(&example).filter(is_allowed);
                    page.set_plain(&key, &now.unwrap_or_else(dates::today))?
                }
                _ if page.properties.get(&key).is_some() => continue,
                // Rules say which keys a note needs, so a habit then adds no blank one.
                _ if self.rules.are_stated && !self.rules.required().contains(&key) => continue,
                "author" if !is_list => continue,
                "desc" if self.habits.links == LinkSyntax::Dendron => page.set_text(&key, "")?,
                _ if is_list => page.set_list(&key, &[])?,
                _ => page.set_value(&key, &Json::Null)?,
            };
        }
        Ok(page)
    }

    /// Adds the caller's arguments, and the other keys of the front matter in their body.
    fn with_given_keys(
        &self,
        mut page: Page,
        new: &NewNote,
        given: &Page,
    ) -> Result<Page, WikiError> {
        let mut fixed = vec!["tags"];
        fixed.extend(page.properties.text("title").map(|_| "title"));
        if !new.kind.trim().is_empty() {
            page = page.set_text("type", new.kind.trim())?;
            fixed.push("type");
        }
        page = page.with_tags(&[new.tags.clone(), given.properties.tags()].concat())?;
        if !new.sources.is_empty() {
            page = page.set_list("sources", &new.sources)?;
            fixed.push("sources");
        }
        // Where the vault's own notes or the body have an `author`, it is that of a book or an article.
        let is_taken = page.properties.get("author").is_some()
            || !self.rules.are_stated && given.properties.get("author").is_some();
        if let Some(author) = self.author.filter(|_| !is_taken) {
            page = page.set_text("author", author)?;
            fixed.push("author");
        }
        match given.markdown.front_matter {
            Some(_) if !given.properties.0.is_empty() => {
                page.with_keys_of(given, |key| !fixed.contains(&&*name_key(key)))
            }
            _ => Ok(page),
        }
    }

    /// Writes the wikilinks of the prose as the vault does, each leading to the note that it names.
    fn with_own_links(&self, page: &Page) -> Page {
        let mut habits = self.habits.clone();
        if self.rules.applies(Rule::Wikilink) && habits.links == LinkSyntax::Markdown {
            (habits.links, habits.link_paths) = (LinkSyntax::Wikilink, LinkPath::Shortest);
        }
        let is_markdown = habits.links == LinkSyntax::Markdown;
        let links = page.markdown.links.iter().filter(|link| {
            link.kind == LinkKind::Wiki
                && !link.embed
                && link.range.start >= page.markdown.body_start
        });
        let edits = links.filter_map(|link| {
            let [anchor, label] =
                [&link.anchor, &link.label].map(|part| Some(&page.text[part.clone()?]));
            let address = Address { anchor, ..Address::wiki(&page.text[link.target.clone()]) };
            let found = |address| self.resolver.resolve(self.path, address).map(|found| found.path);
            let is_sound = found(address.read_as(self.resolver.dialect(), label)).is_some();
            let is_as_usual = !is_markdown && habits.link_paths == LinkPath::Shortest;
            if address.target.is_empty()
                || address.is_attachment()
                || is_sound && (is_as_usual || habits.links == LinkSyntax::Dendron)
            {
                return None;
            }
            let target = match (found(address), self.resolver.namesakes(address.target)) {
                (Some(note), _) => habits.target(self.resolver, self.path, &note),
                (None, [note]) if !address.target.contains('/') => {
                    habits.target(self.resolver, self.path, note)
                }
                (None, _) if is_markdown && !address.target.contains('/') => {
                    let name = path::file_name(
                        without_markdown_extension(address.target),
                        habits.file_names,
                    )?;
                    habits.target(self.resolver, self.path, &join(folder_of(self.path), &name))
                }
                (None, _) => return None,
            };
            let words = label.unwrap_or(&page.text[link.range.start + 2..link.range.end - 2]);
            let written = habits.link(&target, anchor, words);
            let in_table = page.is_table_row(link.range.start);
            Some((link.range.clone(), if in_table { written.replace('|', "\\|") } else { written }))
        });
        page.with_edits(edits.collect::<Vec<_>>())
    }
}

impl Wiki {
    /// The template at `path` as a note with this `title` and `time` starts out, and a notice if
    /// some of it could not be used.
    pub(crate) fn filled(
        &self,
        rules: &Rules,
        path: &str,
        title: &str,
        time: &ZonedDateTime,
    ) -> (Page, Option<Notice>) {
        let unused = |cause: String| Some(Notice::new(Code::TemplateIncomplete, cause).at(path));
        let filling = Filling { title: TITLE_MARK, time, obsidian: &rules.obsidian };
        let filled = self.read(path).and_then(|file| {
            let (text, scripts) = filling.fill(&file.page.text);
            let (marked, title) = (Page::parse(text), one_line(title));
            marked.check_front_matter()?;
            let mut front = marked.front();
            for (key, value) in &marked.properties.0 {
                let items = marked.properties.items(key);
                if items.iter().any(|item| item.contains(TITLE_MARK)) {
                    let items =
                        Vec::from_iter(items.iter().map(|item| item.replace(TITLE_MARK, &title)));
                    front = match value {
                        Value::List(_) => front.set_list(key, &items)?,
                        _ => front.set_text(key, &items.concat())?,
                    };
                }
            }
            let text = front.text + &marked.text[marked.markdown.body_start..];
            Ok((Page::parse(text.replace(TITLE_MARK, &title)), scripts))
        });
        match filled {
            Ok((page, 0)) => (page, None),
            Ok((page, scripts)) => (
                page,
                unused(format!(
                    "{scripts} script(s) of this template were left out: only Templater runs them"
                )),
            ),
            Err(error) => {
                (Page::new(""), unused(format!("this template was not used, since {error}")))
            }
        }
    }
}

/// The template that is named for a type, as `Book.md` and `Book Template.md` are for `book`.
pub(crate) fn template_named<'a>(
    resolver: &'a Resolver,
    rules: &Rules,
    kind: &str,
) -> Option<&'a str> {
    let names = [
        format!("{kind} template"),
        format!("template {kind}"),
        format!("{kind}模板"),
        kind.to_owned(),
    ];
    let mut notes =
        names.iter().filter(|_| !kind.trim().is_empty()).flat_map(|name| resolver.namesakes(name));
    notes.find(|path| rules.is_template(path)).map(|path| &**path)
}

/// An id in Dendron's form: 23 letters and digits.
fn new_id() -> String {
    let random = RandomState::new();
    let digits = (0..23).map(|nth| char::from_digit((random.hash_one(nth) % 36) as u32, 36));
    digits.flatten().collect()
}
