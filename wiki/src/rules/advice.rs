//! How to meet the rules: where each fault stands, its fix, and a note to start from.

use std::collections::HashMap;

use crate::error::WikiError;
use crate::note::dates;
use crate::note::page::Page;
use crate::problem::{MAX_PROBLEMS, Problem, Rule};
use crate::rules::nearest::NameFinder;
use crate::rules::{Fault, Rules};
use crate::settings::WikiSettings;

const NEAREST_TAGS: usize = 3;

impl Rules {
    /// The valid tags that are most like `tag`.
    pub fn nearest_tags(&self, tag: &str) -> Vec<&str> {
        let finder = self.tag_finder.get_or_init(|| NameFinder::new(&self.tags));
        finder.nearest(tag).take(NEAREST_TAGS).map(|nth| self.tags[nth].as_str()).collect()
    }

    /// Each fault with its line and its fix.
    pub fn explain(&self, page: &Page, faults: &[Fault]) -> Vec<Problem> {
        let keys: HashMap<String, usize> = page
            .entries()
            .into_iter()
            .map(|(key, entry)| (key.to_lowercase(), entry.key.start))
            .collect();
        let problems = faults.iter().take(MAX_PROBLEMS).map(|fault| {
            let (at, message, fix) = self.describe(page, fault);
            let line = match at {
                Place::Key(key) => keys.get(key).map_or(1, |&start| page.line_at(start)),
                Place::Offset(offset) => page.line_at(offset),
                Place::Line(line) => line,
            };
            Problem { rule: fault.rule, line, message, fix }
        });
        problems.collect()
    }

    fn describe<'a>(&self, page: &Page, fault: &'a Fault) -> (Place<'a>, String, String) {
        let subject = fault.subject.as_str();
        let value = |key| page.properties.text(key).unwrap_or_default();
        let body = page.body().start;
        let WikiSettings { max_lines, min_links, .. } = self.settings;
        match fault.rule {
            Rule::Frontmatter => (
                Place::Line(page.fault.as_ref().map_or(1, |fault| fault.line as u32)),
                page.fault.as_ref().map(ToString::to_string).unwrap_or_default(),
                "Put a value that holds `: ` or starts with punctuation in double quotes.".into(),
            ),
            Rule::Required => (
                Place::Key(subject),
                format!("the front matter has no `{subject}`"),
                format!("Add `{subject}: {}` to the front matter.", self.sample(subject)),
            ),
            Rule::Type => (
                Place::Key("type"),
                format!("{:?} is not a type of this wiki", value("type")),
                format!(
                    "Use one of: {}.",
                    Vec::from_iter(
                        NameFinder::new(&self.types)
                            .nearest(value("type"))
                            .map(|nth| &*self.types[nth])
                    )
                    .join(", ")
                ),
            ),
            Rule::Date => (
                Place::Key(subject),
                format!("`{subject}` is {:?}, not a date as YYYY-MM-DD", value(subject)),
                match dates::mended(value(subject)) {
                    Some(date) => format!("Write `{subject}: {date}`."),
                    None => "Write the day that is meant as YYYY-MM-DD; a time may follow.".into(),
                },
            ),
            Rule::Tag => {
                let inline =
                    page.markdown.tags.iter().find(|tag| page.text[(*tag).clone()] == *subject);
                let escape =
                    inline.map_or("", |_| " If it is not meant as a tag, write `\\#` for `#`.");
                let whose = match self.settings.read_only.contains("SCHEMA.md") {
                    true => ", by the vault's owner",
                    false => ", which update_note can change",
                };
                let nearest = self.nearest_tags(subject).join(", ");
                (
                    inline.map_or(Place::Key("tags"), |tag| Place::Offset(tag.start)),
                    format!("the tag {subject:?} is not in the taxonomy"),
                    format!(
                        "Use a valid tag; the nearest are: {nearest}.{escape} A new tag must first be \
                         listed under `Tag Taxonomy` in SCHEMA.md{whose}."
                    ),
                )
            }
            Rule::H1 => (
                Place::Offset(body),
                "the body does not start with an H1".into(),
                format!(
                    "Start the body with `# {}`.",
                    page.properties.text("title").unwrap_or("Title")
                ),
            ),
            Rule::Wikilink | Rule::Anchor | Rule::Link | Rule::Attachment => (
                Place::Offset(body),
                format!("the note needs at least {min_links} [[wikilink]] to another note"),
                "Link to a related note as [[its-file-name]], outside code.".into(),
            ),
            Rule::Length => (
                Place::Line(page.line_at(body) + max_lines),
                format!("the body has {} lines; the limit is {max_lines}", page.note().body_lines),
                "Move a part to a note of its own and link to it; suggest_split shows where."
                    .into(),
            ),
        }
    }

    fn sample(&self, key: &str) -> String {
        match key {
            "created" | "updated" => dates::today(),
            "type" => self.types.first().cloned().unwrap_or_default(),
            "tags" | "sources" | "aliases" => "[]".into(),
            "title" => "Title".into(),
            _ => "value".into(),
        }
    }

    /// A note of this type that meets the rules once its placeholders are filled in.
    pub fn template(&self, kind: &str) -> Result<String, WikiError> {
        let mut page = Page::new("\n# Title\n\nA summary, with a link to a [[related-note]].\n");
        for key in ["title", "created", "updated", "type", "tags"]
            .into_iter()
            .chain(self.settings.required.iter().map(String::as_str))
        {
            if page.properties.get(key).is_none() {
                page = page.with_front_lines(&format!("{key}: {}\n", self.sample(key)));
            }
        }
        let page = page.set_text("type", kind)?;
        let mut faults = self.faults(&page.note());
        faults.retain(|fault| fault.rule == Rule::Type);
        if faults.is_empty() {
            Ok(page.text)
        } else {
            Err(WikiError::Rules(self.explain(&page, &faults)))
        }
    }
}

enum Place<'a> {
    Key(&'a str),
    Offset(usize),
    Line(u32),
}
