//! The wiki tools that change no note.

use inkdex_library::LibraryError;
use inkdex_library::wiki::{Condition, Filter, Part, SearchRequest, TaskState, WikiError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{InVault, Keyed, Paging, constant, given, tool};
use crate::tool::Effect::Reads;
use crate::tool::Tool;

#[derive(Deserialize, JsonSchema)]
struct Narrowing {
    folder: Option<String>,
    /// Covers nested tags too.
    tag: Option<String>,
    r#type: Option<String>,
    /// Front matter, as {"status":"draft","due":">2027-02-01"}. Also <, >=, <=, !=, "*", null, lists.
    r#where: Option<Keyed>,
    /// Front matter keys to show.
    #[schemars(length(max = 50))]
    fields: Option<Vec<String>>,
    tasks: Option<Tasks>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tasks {
    Open,
    Done,
}

impl Narrowing {
    fn by(&self, author: Option<&str>) -> Result<Filter, WikiError> {
        let [folder, tag, kind, author] =
            [given(&self.folder), given(&self.tag), given(&self.r#type), author]
                .map(|text| text.map(str::to_owned));
        let asked = self.r#where.iter().flat_map(|keyed| &keyed.0);
        let conditions =
            asked.map(|(key, value)| Condition::parse(key, value)).collect::<Result<_, _>>()?;
        let tasks = self.tasks.map(|tasks| match tasks {
            Tasks::Open => TaskState::Open,
            Tasks::Done => TaskState::Done,
        });
        Ok(Filter { folder, tag, kind, author, conditions, tasks })
    }
}

/// The reply of a tool that takes one note or many.
#[derive(Serialize)]
#[serde(untagged)]
enum OneOrMany<A, B> {
    One(A),
    Many(B),
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    #[serde(flatten)]
    filter: Narrowing,
    #[serde(flatten)]
    paging: Paging<5>,
    /// For the whole reply. Default: 80 a hit.
    #[schemars(range(min = 1))]
    budget_tokens: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct GetNote {
    /// Or a title, an alias, `Port#Tides`, `^block` or `today`.
    path: Option<String>,
    /// Several, in place of path.
    #[schemars(length(max = 50))]
    paths: Option<Vec<String>>,
    /// `Tides`, `## Tides`, `Port > Tides` or `^block`.
    section: Option<String>,
    /// A hash from recent, for an earlier text.
    version: Option<String>,
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct ListNotes {
    #[serde(flatten)]
    filter: Narrowing,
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
    /// Show this write's diff.
    write: Option<String>,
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
    #[serde(flatten)]
    paging: Paging<20>,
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
                    filter: arguments.filter.by(None).map_err(LibraryError::from)?,
                    fields: arguments.filter.fields.unwrap_or_default(),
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
            "Reads a note or one section. Pass the hash as expected_hash \
             to change what you read. A long note comes in parts: pass nextCursor as cursor.",
            |vault, GetNote { path, paths, section, version, cursor }| {
                let part = Part {
                    section: given(&section),
                    cursor: given(&cursor),
                    version: given(&version),
                };
                match (given(&path), paths.as_deref().unwrap_or_default()) {
                    (Some(path), []) => vault.get_note(path, part).map(OneOrMany::One),
                    (None, paths @ [_, ..]) if part.cursor.or(part.version).is_none() => {
                        vault.get_notes(paths, part.section).map(OneOrMany::Many)
                    }
                    _ => Err(WikiError::BadArgument(
                        "give either path, or paths without cursor and version".into(),
                    )),
                }
            },
        ),
        tool(
            "list_notes",
            Reads,
            "Lists notes by folder, tag or front matter, with their fields or their tasks.",
            |vault, ListNotes { filter, author, paging }| {
                let fields = filter.fields.as_deref().unwrap_or_default();
                vault.list_notes(&filter.by(given(&author))?, fields, paging.window())
            },
        ),
        tool(
            "backlinks",
            Reads,
            "Lists the lines of other notes that link to a note or an attachment.",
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
            "Gives the valid tags and types, the limits on a note, and the vault's habits.",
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
            "Lists notes changed lately, newest first, each with its logged writes: id, author, \
             time and the hashes that restore_note takes.",
            |vault, Recent { days, path, write, paging }| match given(&write) {
                Some(write) => Ok(json!(vault.write_diff(write, paging.window())?)),
                None => Ok(json!(vault.recent(days as u16, given(&path), paging.window())?)),
            },
        ),
        tool(
            "frontmatter_template",
            Reads,
            "Gives the skeleton of a valid note of a type.",
            |vault, Template { r#type }| vault.template(&r#type),
        ),
        tool(
            "lint_note",
            Reads,
            "Checks a note, or with no argument the whole vault, for broken rules and dead links. \
             Gives each problem's line and fix.",
            |vault, Lint { body, path, paging }| match (given(&body), given(&path)) {
                (None, None) => vault.lint(paging.window()).map(OneOrMany::Many),
                (text, path) => vault.lint_note(text, path).map(OneOrMany::One),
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
