//! The wiki tools that change no note.

use inkdex_library::wiki::{NoteFilter, Reply, SearchRequest};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{InVault, Paging, constant, given, tool};
use crate::tool::Effect::Reads;
use crate::tool::Tool;

#[derive(Deserialize, JsonSchema)]
struct Filter {
    folder: Option<String>,
    /// Covers nested tags too.
    tag: Option<String>,
    r#type: Option<String>,
}

impl Filter {
    fn by(&self, author: Option<&str>) -> NoteFilter {
        let [folder, tag, kind, author] =
            [given(&self.folder), given(&self.tag), given(&self.r#type), author]
                .map(|text| text.map(str::to_owned));
        NoteFilter { folder, tag, kind, author }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    #[serde(flatten)]
    filter: Filter,
    #[serde(flatten)]
    paging: Paging<5>,
    /// For the whole reply. Default: 80 a hit.
    #[schemars(range(min = 1))]
    budget_tokens: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct GetNote {
    path: String,
    /// A heading: `Tides`, `## Tides` or `Port > Tides`.
    section: Option<String>,
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ListNotes {
    #[serde(flatten)]
    filter: Filter,
    author: Option<String>,
    #[serde(flatten)]
    paging: Paging<100>,
}

#[derive(Deserialize, JsonSchema)]
struct Backlinks {
    path: String,
    #[serde(flatten)]
    paging: Paging<50>,
}

#[derive(Deserialize, JsonSchema)]
struct Recent {
    #[serde(default = "constant::<7>")]
    #[schemars(range(min = 1, max = 36_500))]
    days: usize,
    /// Page through this one note's writes.
    path: Option<String>,
    #[serde(flatten)]
    paging: Paging<20>,
}

#[derive(Deserialize, JsonSchema)]
struct Template {
    r#type: String,
}

#[derive(Deserialize, JsonSchema)]
struct Lint {
    /// The whole note, with its front matter.
    body: Option<String>,
    /// Without body, the note to check.
    path: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct SuggestSplit {
    path: String,
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Reindex {
    #[serde(default)]
    full: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Nothing {}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::plain(
            "search",
            Reads,
            "Ranks the wiki's notes for words or a plain question, one hit a note, with a short \
             snippet. \"A phrase\" must match and -word excludes. Spans all vaults unless one is named.",
            |call, InVault { vault, arguments }: InVault<Search>| {
                let request = SearchRequest {
                    filter: arguments.filter.by(None),
                    window: arguments.paging.window(),
                    budget_tokens: arguments.budget_tokens,
                    query: arguments.query,
                };
                Ok(call.access.vaults.search(given(&vault), &request, call)?)
            },
        ),
        tool(
            "get_note",
            Reads,
            "Reads a note or one section, by its path in the vault. Pass the hash as expected_hash \
             to change what you read. A long note comes in parts: pass nextCursor as cursor.",
            |vault, GetNote { path, section, cursor }| {
                vault.get_note(&path, given(&section), given(&cursor))
            },
        ),
        tool(
            "list_notes",
            Reads,
            "Lists paths and titles of notes.",
            |vault, ListNotes { filter, author, paging }| {
                vault.list_notes(&filter.by(given(&author)), paging.window())
            },
        ),
        tool(
            "backlinks",
            Reads,
            "Lists the lines of other notes that link to a note.",
            |vault, Backlinks { path, paging }| vault.backlinks(&path, paging.window()),
        ),
        tool(
            "list_tags",
            Reads,
            "Lists the tags in use with their counts, most used first.",
            |vault, paging: Paging<100>| vault.list_tags(paging.window()),
        ),
        tool(
            "taxonomy",
            Reads,
            "Gives the valid tags and types of SCHEMA.md, and the limits on a note.",
            |vault, paging: Paging<500>| vault.taxonomy(paging.window()),
        ),
        tool(
            "stats",
            Reads,
            "Counts notes, tags and links, with the index's size and the schema compliance.",
            |vault, Nothing {}| vault.stats(),
        ),
        tool(
            "stubs",
            Reads,
            "Lists notes that are linked to but do not exist, most wanted first.",
            |vault, paging: Paging<20>| vault.stubs(paging.window()),
        ),
        tool(
            "orphans",
            Reads,
            "Lists notes that no other note links to. Links from index.md and log.md do not count.",
            |vault, paging: Paging<30>| vault.orphans(paging.window()),
        ),
        tool(
            "recent",
            Reads,
            "Lists notes changed lately, newest first, each with its logged writes: author, time \
             and the hashes that restore_note takes.",
            |vault, Recent { days, path, paging }| {
                vault.recent(days as u16, given(&path), paging.window())
            },
        ),
        tool(
            "frontmatter_template",
            Reads,
            "Gives the skeleton of a valid note of a type.",
            |vault, Template { r#type }| {
                let rules = vault.wiki()?.rules()?;
                Ok(Reply::new(json!({"template": rules.template(&r#type)?})).with(rules.notice()))
            },
        ),
        tool(
            "lint_note",
            Reads,
            "Checks a note against the rules, and gives each problem's line and fix. Writes nothing.",
            |vault, Lint { body, path }| {
                let text = if given(&path).is_some() { given(&body) } else { body.as_deref() };
                vault.lint_note(text, given(&path))
            },
        ),
        tool(
            "suggest_split",
            Reads,
            "Suggests where to split a note that is over the line limit.",
            |vault, SuggestSplit { path, cursor }| vault.suggest_split(&path, given(&cursor)),
        ),
        tool(
            "health",
            Reads,
            "Reports schema compliance in percent, notes by type and author, tags outside the \
             taxonomy, oversized notes and faulty links.",
            |vault, paging: Paging<20>| vault.health(paging.window()),
        ),
        Tool::plain(
            "reindex",
            Reads,
            "Updates the index, or rebuilds it if full. Optional: every call sees the saved files.",
            |call, InVault { vault, arguments: Reindex { full } }| {
                Ok(call.access.vaults.pick(given(&vault))?.reindex(full, call)?)
            },
        ),
    ]
}
