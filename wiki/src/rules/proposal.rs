//! A schema for a vault that has notes: the rules that all of them meet already.

use std::collections::HashSet;
use std::fmt::Write;

use inkdex_text::paths::without_markdown_extension;
use serde::Serialize;

use crate::disk::path;
use crate::links::graph::Graph;
use crate::note::page::Page;
use crate::one_line;
use crate::problem::Rule;
use crate::rules::Rules;
use crate::rules::habits::{Habits, LinkSyntax};
use crate::rules::obsidian::Obsidian;
use crate::rules::schema::Schema;
use crate::settings::WikiSettings;
use crate::tally::{count_tags, ranked};

const TAGS_A_LINE: usize = 8;

/// The files that would give a vault rules.
#[derive(Clone, Debug, Serialize)]
pub struct Proposal {
    /// The text of `SCHEMA.md`.
    pub schema: String,
    /// The `[wiki]` table of `inkdex.toml`, unless that states rules already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
}

impl Proposal {
    /// `None` if the vault has no notes to go by.
    pub(crate) fn of(graph: &Graph, rules: &Rules, states_rules: bool) -> Option<Self> {
        let notes = graph.in_order().filter(|(path, _)| !rules.exempts(path));
        let notes = Vec::from_iter(notes.map(|(_, node)| &node.note));
        let first = notes.first()?;
        let keys =
            notes.iter().flat_map(|note| note.fields.iter().filter(|field| !field.is_blank()));
        let mut required = ranked(keys.map(|field| field.key));
        required.retain(|&(_, count)| count == notes.len());
        required.sort_by_key(|(key, _)| {
            first.fields.iter().position(|field| field.key == *key).unwrap_or(usize::MAX)
        });
        let required = Vec::from_iter(required.into_iter().map(|(key, _)| key));
        let types = ranked(notes.iter().filter_map(|note| note.kind.as_deref()));
        let mut types = Vec::from_iter(types.into_iter().map(|(kind, _)| kind));
        // Types that are links name notes, of which there will be more.
        if types.iter().any(|kind| kind.starts_with("[[")) {
            types.clear();
        }
        let tags =
            Vec::from_iter(count_tags(notes.iter().copied()).into_iter().map(|(tag, _)| tag));

        let strict = Rules::new(WikiSettings::default(), &[Schema::default()], Obsidian::default());
        let broken: HashSet<Rule> =
            notes.iter().flat_map(|note| strict.faults(note)).map(|fault| fault.rule).collect();
        let is_kept = |rule: Rule| {
            if rule == Rule::Type { !types.is_empty() } else { !broken.contains(&rule) }
        };
        let optional = [Rule::Type, Rule::Date, Rule::H1, Rule::Wikilink, Rule::Length];
        let disabled = Vec::from_iter(optional.into_iter().filter(|&rule| !is_kept(rule)));

        let mut schema = format!(
            "# Schema\n\nProposed from what {} notes do. Change whatever is not meant as a rule.\n\n\
             ## Domain\n\nSay here what this wiki is about, and what does not belong in it.\n\n## Conventions\n\n",
            notes.len()
        );
        let habits = Habits::of(graph, rules, "");
        let link = habits.link(
            without_markdown_extension(&path::file_name("Tide Table", habits.file_names)?),
            None,
            "the tides",
        );
        let usual = habits.properties.iter().map(|usual| usual.key.as_str());
        let usual = Vec::from_iter(usual.filter(|key| !required.contains(key)));
        let conventions = [
            Some(format!(
                "Files are named as `{}` is.",
                path::file_name("Tide Table", habits.file_names)?
            )),
            Some(format!("Links are written as `{link}` is.")),
            (!required.is_empty())
                .then(|| format!("Every note has the keys {}.", quoted(&required))),
            (!usual.is_empty()).then(|| format!("Most notes have the keys {}.", quoted(&usual))),
            (habits.h1 == Some(true)).then(|| "A note starts with an H1.".into()),
            (is_kept(Rule::Wikilink) && habits.links != LinkSyntax::Markdown)
                .then(|| "A note links to at least one other.".into()),
            is_kept(Rule::Length).then(|| {
                format!("A note is split when its body passes {} lines.", strict.settings.max_lines)
            }),
        ];
        conventions.iter().flatten().for_each(|line| _ = writeln!(schema, "- {line}"));
        if !types.is_empty() {
            _ = write!(schema, "\n## Page Types\n\n- {}\n", quoted(&types));
        }
        schema += "\n## Tag Taxonomy\n\nOnce this lists any, a tag must be listed here before a note can have it.\n\n";
        tags.chunks(TAGS_A_LINE).for_each(|tags| _ = writeln!(schema, "- {}", quoted(tags)));

        let mut settings =
            format!("[wiki]\nrequired = {}\ndisable = {}\n", array(&required), array(&disabled));
        // The schema gives types in lower case, and the notes may have them otherwise.
        if Schema::parse(&Page::new(&schema)).types != types {
            _ = writeln!(settings, "types = {}", array(&types));
        }
        Some(Self {
            schema: schema.trim_end().to_owned() + "\n",
            settings: (!states_rules).then_some(settings),
        })
    }
}

fn quoted(names: &[&str]) -> String {
    Vec::from_iter(names.iter().map(|name| format!("`{}`", one_line(name)))).join(", ")
}

fn array(items: &[impl ToString]) -> toml::Value {
    Vec::from_iter(items.iter().map(ToString::to_string)).into()
}
