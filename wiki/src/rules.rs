//! The rules that a note meets.
//!
//! [`Rules::faults`] needs only what the index keeps of a note, so a whole vault is judged without
//! reading a file; [`Rules::explain`] then finds lines and fixes in the text.

mod advice;
pub mod habits;
mod nearest;
pub mod obsidian;
pub mod proposal;
pub mod schema;
pub mod template;

use std::collections::HashSet;
use std::sync::OnceLock;

use inkdex_formats::is_canvas;
use inkdex_storage::{LinkKind, Note, Notice};
use inkdex_text::Code;
use inkdex_text::paths::{covers, name_key};
use inkdex_text::{Field, FieldShape};

use crate::error::WikiError;
use crate::links::resolver::Address;
use crate::note::dates;
use crate::note::page::Page;
use crate::problem::Rule;
use crate::rules::nearest::NameFinder;
use crate::rules::obsidian::Obsidian;
use crate::rules::schema::Schema;
use crate::settings::{Dialect, WikiSettings};

const TYPES: [&str; 7] =
    ["entity", "concept", "comparison", "query", "runbook", "decision", "journal"];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub rule: Rule,
    /// The key or the tag at fault, if the rule is about one.
    pub subject: String,
}

/// The rules of one vault, from its schemas and its settings.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The vault's settings.
    pub settings: WikiSettings,
    /// The valid values of `type`.
    pub types: Vec<String>,
    /// The taxonomy. Empty if any tag is valid.
    pub tags: Vec<String>,
    /// Whether a schema or the settings ask for rules. If not, a note only has to be readable.
    pub are_stated: bool,
    pub(crate) obsidian: Obsidian,
    has_schema: bool,
    tag_finder: OnceLock<NameFinder>,
    tag_keys: HashSet<String>,
}

impl Rules {
    pub(crate) fn new(mut settings: WikiSettings, schemas: &[Schema], obsidian: Obsidian) -> Self {
        let are_stated = !schemas.is_empty() || settings.state_rules();
        if !are_stated {
            settings.disable.extend(Rule::OF_A_SCHEMA);
        }
        let mut types: Vec<String> = Vec::new();
        for name in schemas.iter().flat_map(|schema| &schema.types) {
            types.extend(Some(name.clone()).filter(|name| !types.contains(name)));
        }
        if types.is_empty() && !settings.disable.contains(&Rule::Type) {
            types.extend(TYPES.map(String::from));
        }
        let mut tag_keys = HashSet::new();
        let tags = schemas.iter().flat_map(|schema| &schema.tags);
        Self {
            types: settings.types.clone().unwrap_or(types),
            tags: tags.filter(|tag| tag_keys.insert(name_key(tag))).cloned().collect(),
            has_schema: !schemas.is_empty(),
            tag_finder: OnceLock::new(),
            are_stated,
            tag_keys,
            obsidian,
            settings,
        }
    }

    /// Says so if tags go unchecked.
    pub fn notice(&self) -> Option<Notice> {
        let (code, cause) = match self.has_schema {
            _ if !self.are_stated => {
                return Some(Notice::new(
                    Code::NoSchema,
                    "The vault has no SCHEMA.md, and so no rules.",
                ));
            }
            true => (Code::TaxonomyEmpty, "SCHEMA.md lists no tags under a `Tag Taxonomy` heading"),
            false => (Code::NoSchema, "The vault has no SCHEMA.md"),
        };
        self.tags.is_empty().then(|| Notice::new(code, format!("{cause}, so any tag is valid.")))
    }

    /// Whether the rules and the formatter leave a file alone, as they do any template or canvas.
    pub fn exempts(&self, path: &str) -> bool {
        self.settings.exempt.contains(path) || self.is_template(path) || is_canvas(path)
    }

    /// Whether a note is a template: Obsidian's settings say so, or it lies in `templates/`.
    pub(crate) fn is_template(&self, path: &str) -> bool {
        self.obsidian.templates.iter().any(|place| covers(place, path))
            || covers("templates", path) && self.settings.exempt.contains(path)
    }

    /// Whether a note's links should lead somewhere. A template's are placeholders, and those of a
    /// source are not the vault's own.
    pub(crate) fn checks_links_of(&self, path: &str) -> bool {
        !self.is_template(path) && !self.settings.read_only.contains(path)
    }

    /// The keys that every note must have.
    pub fn required(&self) -> &[String] {
        if self.applies(Rule::Required) { &self.settings.required } else { &[] }
    }

    /// Whether the vault keeps this rule.
    pub fn applies(&self, rule: Rule) -> bool {
        !self.settings.disable.contains(&rule)
    }

    /// Whether the taxonomy admits a tag, in any case.
    pub fn allows_tag(&self, tag: &str) -> bool {
        let key = name_key(tag);
        let mut parents = key.match_indices('/').map(|(end, _)| &key[..end]);
        self.tags.is_empty()
            || self.tag_keys.contains(&key)
            || parents.any(|parent| self.tag_keys.contains(&format!("{parent}/*")))
    }

    /// The rules that a note breaks.
    pub fn faults(&self, note: &Note) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut fault = |rule, subject: &str, is_broken: bool| {
            if is_broken && self.applies(rule) {
                faults.push(Fault { rule, subject: subject.to_owned() });
            }
        };
        fault(Rule::Frontmatter, "", note.bad_front_matter);
        for key in self.required() {
            fault(Rule::Required, key, !note.bad_front_matter && !note.has_key(key));
        }
        let is_known = note.kind.as_ref().is_some_and(|kind| self.types.contains(kind));
        let is_empty_list = |field: Field| field.shape == FieldShape::List && note.kind.is_none();
        let has_type =
            note.fields.get("type").is_some_and(|field| !field.is_blank() && !is_empty_list(field));
        fault(Rule::Type, "", has_type && !is_known);
        for key in ["created", "updated"].into_iter().filter(|_| self.applies(Rule::Date)) {
            // Dendron, which gives each note an `id`, needs its timestamps.
            let is_date =
                |date| dates::is_date(date) || note.has_key("id") && dates::epoch(date).is_some();
            fault(
                Rule::Date,
                key,
                note.has_key(key) && !note.fields.text(key).is_some_and(is_date),
            );
        }
        for tag in &note.tags {
            fault(Rule::Tag, tag, !self.allows_tag(tag));
        }
        fault(Rule::H1, "", !note.opens_with_title);
        let wikilinks = note.links.iter().filter(|link| {
            link.kind == LinkKind::Wiki && !Address::of(link, Dialect::Obsidian).is_attachment()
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
        if self.exempts(path) || is_mended {
            return Ok(());
        }
        let old: HashSet<Fault> =
            before.iter().flat_map(|page| self.faults(&page.note())).collect();
        let mut faults = self.faults(&after.note());
        faults.retain(|fault| !old.contains(fault));
        if faults.is_empty() { Ok(()) } else { Err(WikiError::Rules(self.explain(after, &faults))) }
    }
}
