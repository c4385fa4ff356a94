//! The wiki tools that change notes. A read-only server has none of them.

use inkdex_library::wiki::{NewNote, Update};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Keyed, Paging, given, tool};
use crate::tool::Effect::{Adds, Changes};
use crate::tool::Tool;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Guarded<A> {
    #[serde(flatten)]
    pub arguments: A,
    /// Refuses the write if the hash has changed.
    expected_hash: Option<String>,
}

impl<A> Guarded<A> {
    pub fn expected(&self) -> Option<&str> {
        given(&self.expected_hash)
    }
}

#[derive(Deserialize, JsonSchema)]
struct WriteNote {
    /// Such as `concepts`. Made if need be; empty for the root. `raw` takes sources, as they are.
    folder: Option<String>,
    title: String,
    /// Markdown, with [[wikilinks]]. It may open with more front matter.
    body: String,
    r#type: Option<String>,
    /// From taxonomy.
    tags: Option<Vec<String>>,
    /// Paths, which count as links, or URLs.
    sources: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct UpdateNote {
    path: String,
    /// Replaces the body, or the section. Front matter alone sets its keys. Needs expected_hash.
    body: Option<String>,
    /// The heading that body or find applies to.
    section: Option<String>,
    /// Exact text that occurs once.
    find: Option<String>,
    replace: Option<String>,
    add_tags: Option<Vec<String>>,
    remove_tags: Option<Vec<String>>,
    /// Front matter keys, as {"status":"done"}.
    set: Option<Keyed>,
    unset: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct AppendSection {
    path: String,
    section_title: String,
    content: String,
}

#[derive(Deserialize, JsonSchema)]
struct RestoreNote {
    path: String,
    /// A write's `before` or `after`, from recent.
    hash: String,
}

#[derive(Deserialize, JsonSchema)]
struct FormatNote {
    path: String,
    #[serde(default = "yes")]
    dry_run: bool,
}

#[derive(Deserialize, JsonSchema)]
struct FormatVault {
    #[serde(default = "yes")]
    dry_run: bool,
    #[serde(flatten)]
    paging: Paging<20>,
}

pub(super) fn yes() -> bool {
    true
}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool(
            "write_note",
            Adds,
            "Creates a note, named after its title, and never overwrites one. Its name, links and \
             front matter follow the vault's. A note that breaks a rule is refused, with each fix.",
            |vault, given: Guarded<WriteNote>| {
                let WriteNote { folder, title, body, r#type, tags, sources } = &given.arguments;
                let [tags, sources] = [tags, sources].map(|list| list.clone().unwrap_or_default());
                let (title, body, kind) =
                    (title.clone(), body.clone(), r#type.clone().unwrap_or_default());
                let new = NewNote { folder: folder.clone(), title, body, kind, tags, sources };
                vault.write_note(&new, given.expected())
            },
        ),
        tool(
            "update_note",
            Changes,
            "Edits a note: replaces its body or a section, replaces text found once, changes \
             tags or front matter keys. Everything else stays byte for byte, and `updated` is set.",
            |vault, asked: Guarded<UpdateNote>| {
                let UpdateNote {
                    path,
                    body,
                    section,
                    find,
                    replace,
                    add_tags,
                    remove_tags,
                    set,
                    unset,
                } = &asked.arguments;
                let (section, find) = (given(section), given(find));
                let mut update = Update {
                    body: body.clone(),
                    section: section.map(str::to_owned),
                    find: find.map(str::to_owned),
                    replace: replace
                        .clone()
                        .filter(|replace| !replace.is_empty() || find.is_some()),
                    add_tags: add_tags.clone().unwrap_or_default(),
                    remove_tags: remove_tags.clone().unwrap_or_default(),
                    set: set.as_ref().map(|keyed| keyed.0.clone()).unwrap_or_default(),
                    unset: unset.clone().unwrap_or_default(),
                };
                // A blank body empties a section, but beside another edit it is one left out.
                let edits_more = find.is_some() || update.has_properties();
                update.body.take_if(|body| edits_more && body.trim().is_empty());
                vault.update_note(path, &update, asked.expected())
            },
        ),
        tool(
            "append_section",
            Adds,
            "Adds a section to the end of a note, or adds to the section with that title; a row \
             or list item joins its table or list. Starts a missing log or daily note \
             (path `today`). A retry adds nothing twice.",
            |vault, given: Guarded<AppendSection>| {
                let AppendSection { path, section_title, content } = &given.arguments;
                vault.append_section(path, section_title, content, given.expected())
            },
        ),
        tool(
            "restore_note",
            Changes,
            "Brings back a version of one note that recent lists. The hash `none` removes a note that \
             write_note made. Removing others' lines needs expected_hash; undo keeps them.",
            |vault, given: Guarded<RestoreNote>| {
                vault.restore_note(&given.arguments.path, &given.arguments.hash, given.expected())
            },
        ),
        tool(
            "format_note",
            Changes,
            "Mends a note's title, type, dates, H1 and wikilinks, never its prose. A dry run only \
             returns the diff.",
            |vault, given: Guarded<FormatNote>| {
                vault.format_note(&given.arguments.path, given.arguments.dry_run, given.expected())
            },
        ),
        tool(
            "format_vault",
            Changes,
            "Does format_note to every note, as one write. Pass a dry run's hash as expected_hash \
             to apply exactly what it showed.",
            |vault, given: Guarded<FormatVault>| {
                vault.format_vault(
                    given.arguments.dry_run,
                    given.arguments.paging.window(),
                    given.expected(),
                )
            },
        ),
    ]
}
