//! The rules that a note meets, and how to mend each that it breaks.
//!
//! [`Rules::faults`] needs only what the index keeps of a note, so a whole vault is judged without
//! reading a file; [`Rules::explain`] then finds lines and fixes in the text.

use std::collections::{HashMap, HashSet};

use inkdex_storage::{Dialect, LinkKind, Note, Notice};
use inkdex_text::paths::name_key;
use serde::{Deserialize, Serialize};

use crate::schema::Schema;
use crate::{Page, WikiError, WikiSettings, dates};

const TYPES: [&str; 7] =
    ["entity", "concept", "comparison", "query", "runbook", "decision", "journal"];
const NEAREST_TAGS: usize = 3;
/// More problems than this in one note are of no use to whoever must mend them.
pub const MAX_PROBLEMS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Frontmatter,
    Required,
    Type,
    Tag,
    Date,
    H1,
    Wikilink,
    Length,
    /// A link leads to a heading or block that its note lacks. Reported, but never refused.
    Anchor,
}

impl std::fmt::Display for Rule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub rule: Rule,
    /// The key or the tag at fault, if the rule is about one.
    pub subject: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub rule: Rule,
    /// Counted from the top of the file.
    pub line: u32,
    pub message: String,
    pub fix: String,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub settings: WikiSettings,
    pub types: Vec<String>,
    /// Empty if any tag is valid.
    pub tags: Vec<String>,
    has_schema: bool,
    tag_keys: HashSet<String>,
}

impl Rules {
    pub(crate) fn new(settings: WikiSettings, schemas: &[Schema]) -> Self {
        let mut types: Vec<String> = Vec::new();
        for name in schemas.iter().flat_map(|schema| &schema.types) {
            types.extend(Some(name.clone()).filter(|name| !types.contains(name)));
        }
        if types.is_empty() {
            types.extend(TYPES.map(String::from));
        }
        let mut tag_keys = HashSet::new();
        let tags = schemas.iter().flat_map(|schema| &schema.tags);
        Self {
            types: settings.types.clone().unwrap_or(types),
            tags: tags.filter(|tag| tag_keys.insert(name_key(tag))).cloned().collect(),
            has_schema: !schemas.is_empty(),
            tag_keys,
            settings,
        }
    }

    /// Says so if tags go unchecked.
    pub fn notice(&self) -> Option<Notice> {
        let (code, cause) = match self.has_schema {
            true => ("TAXONOMY_EMPTY", "SCHEMA.md lists no tags under a `Tag Taxonomy` heading"),
            false => ("NO_SCHEMA", "The vault has no SCHEMA.md"),
        };
        self.tags.is_empty().then(|| Notice::new(code, format!("{cause}, so any tag is valid.")))
    }

    pub fn applies(&self, rule: Rule) -> bool {
        !self.settings.disable.contains(&rule)
    }

    pub fn allows_tag(&self, tag: &str) -> bool {
        let key = name_key(tag);
        let mut parents = key.match_indices('/').map(|(end, _)| &key[..end]);
        self.tags.is_empty()
            || self.tag_keys.contains(&key)
            || parents.any(|parent| self.tag_keys.contains(&format!("{parent}/*")))
    }

    pub fn nearest_tags(&self, tag: &str) -> Vec<&str> {
        nearest(tag, &self.tags, NEAREST_TAGS)
    }

    pub fn faults(&self, note: &Note) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut fault = |rule, subject: &str, is_broken: bool| {
            if is_broken && self.applies(rule) {
                faults.push(Fault { rule, subject: subject.to_owned() });
            }
        };
        fault(Rule::Frontmatter, "", note.bad_front_matter);
        for key in &self.settings.required {
            fault(Rule::Required, key, !note.bad_front_matter && !note.has_key(key));
        }
        let is_known = note.kind.as_ref().is_some_and(|kind| self.types.contains(kind));
        fault(Rule::Type, "", note.has_key("type") && !is_known);
        for (key, date) in [("created", &note.created), ("updated", &note.updated)] {
            fault(
                Rule::Date,
                key,
                note.has_key(key) && !date.as_deref().is_some_and(dates::is_date),
            );
        }
        for tag in &note.tags {
            fault(Rule::Tag, tag, !self.allows_tag(tag));
        }
        fault(Rule::H1, "", !note.opens_with_title);
        let wikilinks = note.links.iter().filter(|link| {
            link.kind == LinkKind::Wiki && !link.address(Dialect::Obsidian).is_attachment()
        });
        fault(
            Rule::Wikilink,
            "",
            wikilinks.take(self.settings.min_links).count() < self.settings.min_links,
        );
        fault(Rule::Length, "", note.body_lines > self.settings.max_lines);
        faults
    }

    /// Refuses `after` if it breaks a rule that `before` met. A new note has to meet them all.
    pub(crate) fn check(
        &self,
        path: &str,
        before: Option<&Page>,
        after: &Page,
    ) -> Result<(), WikiError> {
        // Whoever mends unreadable front matter cannot be blamed for what then shows in it.
        let is_mended = before.is_some_and(|page| page.fault.is_some());
        if self.settings.exempt.contains(path) || is_mended {
            return Ok(());
        }
        let old: HashSet<Fault> =
            before.iter().flat_map(|page| self.faults(&page.note())).collect();
        let mut faults = self.faults(&after.note());
        faults.retain(|fault| !old.contains(fault));
        if faults.is_empty() { Ok(()) } else { Err(WikiError::Rules(self.explain(after, &faults))) }
    }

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
                    nearest(value("type"), &self.types, usize::MAX).join(", ")
                ),
            ),
            Rule::Date => (
                Place::Key(subject),
                format!("`{subject}` is {:?}, not a date as YYYY-MM-DD", value(subject)),
                format!(
                    "Write `{subject}: {}`.",
                    dates::mended(value(subject)).unwrap_or_else(dates::today)
                ),
            ),
            Rule::Tag => {
                let inline =
                    page.markdown.tags.iter().find(|tag| page.text[(*tag).clone()] == *subject);
                let escape =
                    inline.map_or("", |_| " If it is not meant as a tag, write `\\#` for `#`.");
                let nearest = self.nearest_tags(subject).join(", ");
                (
                    inline.map_or(Place::Key("tags"), |tag| Place::Offset(tag.start)),
                    format!("the tag {subject:?} is not in the taxonomy"),
                    format!("Use a valid tag; the nearest are: {nearest}.{escape}"),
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
            Rule::Wikilink | Rule::Anchor => (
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

/// The `count` names most like `asked`: first those that hold it or that it holds.
fn nearest<'a>(asked: &str, names: &'a [String], count: usize) -> Vec<&'a str> {
    let asked = name_key(&asked[..asked.floor_char_boundary(100)]);
    let likeness = |name: &str| {
        let name = name_key(name);
        let is_part =
            asked.len().min(name.len()) > 2 && (asked.contains(&name) || name.contains(&asked));
        strsim::normalized_damerau_levenshtein(&asked, &name) + if is_part { 0.5 } else { 0.0 }
    };
    let mut ranked: Vec<(f64, &str)> =
        names.iter().map(|name| (likeness(name), name.as_str())).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(count).map(|(_, name)| name).collect()
}
