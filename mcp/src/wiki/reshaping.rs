//! The wiki tools whose writes span notes, and the one that takes a write back.

use inkdex_library::wiki::{Rename, Renamed};
use schemars::JsonSchema;
use serde::Deserialize;

use super::writing::{Guarded, yes};
use super::{Paging, given, tool};
use crate::tool::Effect::Changes;
use crate::tool::Tool;

#[derive(Deserialize, JsonSchema)]
struct MoveNote {
    path: String,
    /// The new path from the vault's root, or a folder ending in `/`.
    to: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Tag,
    Heading,
}

#[derive(Deserialize, JsonSchema)]
struct RenameArguments {
    kind: Kind,
    from: String,
    to: String,
    /// Only this note's or folder's.
    path: Option<String>,
    #[serde(default = "yes")]
    dry_run: bool,
    #[serde(flatten)]
    paging: Paging<20>,
}

#[derive(Deserialize, JsonSchema)]
struct DeleteNote {
    path: String,
    redirect_to: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct SplitNote {
    path: String,
    /// Headings, as for get_note.
    sections: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Undo {
    /// From a write's reply, or recent.
    write: String,
}

pub(super) fn tools() -> Vec<Tool> {
    vec![
        tool(
            "move_note",
            Changes,
            "Moves or renames a note, attachment or folder, and rewrites every link that led to it.",
            |vault, asked: Guarded<MoveNote>| {
                vault.move_note(&asked.arguments.path, &asked.arguments.to, asked.expected())
            },
        ),
        tool(
            "rename",
            Changes,
            "Renames a tag (nested ones too) or a heading; every use follows. A dry run only \
             returns the diffs.",
            |vault, asked: Guarded<RenameArguments>| {
                let RenameArguments { kind, from, to, path, dry_run, paging } = &asked.arguments;
                let kind = match kind {
                    Kind::Tag => Renamed::Tag,
                    Kind::Heading => Renamed::Heading,
                };
                let rename = Rename { kind, from, to, path: given(path) };
                vault.rename(rename, *dry_run, paging.window(), asked.expected())
            },
        ),
        tool(
            "delete_note",
            Changes,
            "Removes a note, keeping its last version. Links to it move to redirect_to, or are \
             listed as dead. To merge notes, copy the text over first.",
            |vault, asked: Guarded<DeleteNote>| {
                let DeleteNote { path, redirect_to } = &asked.arguments;
                vault.delete_note(path, given(redirect_to), asked.expected())
            },
        ),
        tool(
            "split_note",
            Changes,
            "Moves sections into new notes beside this one, leaves links, and redirects links to \
             their headings.",
            |vault, asked: Guarded<SplitNote>| {
                vault.split_note(&asked.arguments.path, &asked.arguments.sections, asked.expected())
            },
        ),
        tool(
            "undo",
            Changes,
            "Takes back all of one write, keeps later edits, and names what it could not merge.",
            |vault, Undo { write }| vault.undo(&write),
        ),
    ]
}
