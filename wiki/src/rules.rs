//! The rules that a note meets.
//!
//! [`Rules::faults`] needs only what the index keeps of a note, so a whole vault is judged without
//! reading a file; [`Rules::explain`] then finds lines and fixes in the text.

mod advice;
pub mod obsidian;
pub mod schema;

use std::collections::HashSet;

use inkdex_storage::{LinkKind, Note, Notice};
use inkdex_text::Code;
use inkdex_text::paths::{covers, name_key};

use crate::error::WikiError;
use crate::links::resolver::Address;
use crate::note::dates;
use crate::note::page::Page;
use crate::problem::Rule;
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
    obsidian: Obsidian,
    has_schema: bool,
    tag_keys: HashSet<String>,
}

impl Rules {
    pub(crate) fn new(settings: WikiSettings, schemas: &[Schema], obsidian: Obsidian) -> Self {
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
            obsidian,
            settings,
        }
    }

    /// Says so if tags go unchecked.
    pub fn notice(&self) -> Option<Notice> {
        let (code, cause) = match self.has_schema {
            true => (Code::TaxonomyEmpty, "SCHEMA.md lists no tags under a `Tag Taxonomy` heading"),
            false => (Code::NoSchema, "The vault has no SCHEMA.md"),
        };
        self.tags.is_empty().then(|| Notice::new(code, format!("{cause}, so any tag is valid.")))
    }

    /// Whether the rules and the formatter leave a note alone, as they do any template.
    pub fn exempts(&self, path: &str) -> bool {
        self.settings.exempt.contains(path)
            || self.obsidian.templates.iter().any(|place| covers(place, path))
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
        for key in &self.settings.required {
            fault(Rule::Required, key, !note.bad_front_matter && !note.has_key(key));
        }
        let is_known = note.kind.as_ref().is_some_and(|kind| self.types.contains(kind));
        fault(Rule::Type, "", note.has_key("type") && !is_known);
        for (key, date) in [("created", &note.created), ("updated", &note.updated)] {
            // Dendron, which gives each note an `id`, needs its timestamps.
            let is_date =
                |date| dates::is_date(date) || note.has_key("id") && dates::epoch(date).is_some();
            fault(Rule::Date, key, note.has_key(key) && !date.as_deref().is_some_and(is_date));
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
