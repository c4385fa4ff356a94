//! The commands of `inkdex wiki` whose writes span notes, and those that show and undo writes.

use std::io::{self, Write};

use inkdex_library::wiki::{FileDiff, Rename, Renamed, Window};

use super::Upkeep;
use super::notes::{end_with_id, write, write_lines};
use crate::example;
use crate::failure::Failure;
use crate::output::{DETAIL, PLACE, counted, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Move or rename a note, an attachment or a folder; every link follows
    #[command(after_help = example("wiki move ~/wiki tide-table.md concepts/"))]
    Move {
        #[command(flatten)]
        vault: Upkeep,
        /// What is to move
        path: String,
        /// Its new path, or a folder ending in /
        to: String,
    },
    /// Rename a tag or a heading; every use follows
    #[command(after_help = example("wiki rename ~/wiki heading Index Contents --dry-run"))]
    Rename {
        #[command(flatten)]
        vault: Upkeep,
        /// What is renamed
        #[arg(value_parser = ["tag", "heading"])]
        kind: String,
        /// Its name now
        from: String,
        /// Its new name
        to: String,
        /// Only this note's or folder's
        #[arg(long)]
        path: Option<String>,
        /// Print the diff and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove a note, keeping its last version
    #[command(after_help = example("wiki delete ~/wiki concepts/tide-table.md --redirect-to index.md"))]
    Delete {
        #[command(flatten)]
        vault: Upkeep,
        /// The note
        path: String,
        /// The note that its links are to lead to
        #[arg(long, value_name = "NOTE")]
        redirect_to: Option<String>,
    },
    /// Move sections into new notes, and leave links
    #[command(after_help = example("wiki split ~/wiki today Done"))]
    Split {
        #[command(flatten)]
        vault: Upkeep,
        /// The note
        path: String,
        /// The headings of the sections
        #[arg(required = true)]
        sections: Vec<String>,
    },
    /// Take back a write, keeping later edits; exit 1 if some of it stays
    #[command(after_help = example("wiki undo ~/wiki 0"))]
    Undo {
        #[command(flatten)]
        vault: Upkeep,
        /// The id that the write or `wiki recent` printed
        write: String,
    },
    /// List the notes changed lately with their writes, or show one write's diff
    #[command(after_help = example("wiki recent ~/wiki --days 1"))]
    Recent {
        #[command(flatten)]
        vault: Upkeep,
        /// How far back to look
        #[arg(long, default_value_t = 7)]
        days: u16,
        /// Only this note, with all its writes
        #[arg(long)]
        path: Option<String>,
        /// Show what this write changed
        #[arg(long, value_name = "ID", conflicts_with = "path")]
        write: Option<String>,
    },
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Move { vault, path, to } => {
            write(&vault, |vault| vault.move_note(&path, &to, None))
        }
        Command::Delete { vault, path, redirect_to } => {
            write(&vault, |vault| vault.delete_note(&path, redirect_to.as_deref(), None))
        }
        Command::Split { vault, path, sections } => {
            write(&vault, |vault| vault.split_note(&path, &sections, None))
        }
        Command::Undo { vault, write: id } => write(&vault, |vault| vault.undo(&id)),
        Command::Rename { vault, kind, from, to, path, dry_run } => {
            let kind = if kind == "tag" { Renamed::Tag } else { Renamed::Heading };
            let asked = Rename { kind, from: &from, to: &to, path: path.as_deref() };
            let (reply, _) = vault.run(|vault| vault.rename(asked, dry_run, Window::ALL, None))?;
            vault.show(&reply, |out, report| {
                write_diffs(out, &report.notes.items)?;
                write_lines(out, &report.dead_links, "this link is dead")?;
                let verb = if dry_run { "would change" } else { "changed" };
                write!(out, "{} {verb}", counted(report.changed as u64, "file"))?;
                end_with_id(out, report.write.as_deref())
            })
        }
        Command::Recent { vault, write: Some(id), .. } => {
            let (reply, _) = vault.run(|vault| vault.write_diff(&id, Window::ALL))?;
            vault.show(&reply, |out, shown| {
                writeln!(out, "{}", printable(&shown.write.to_string()))?;
                write_diffs(out, &shown.notes.items)
            })
        }
        Command::Recent { vault, days, path, .. } => {
            let (reply, _) = vault.run(|vault| vault.recent(days, path.as_deref(), Window::ALL))?;
            vault.show(&reply, |out, notes| {
                notes.items.iter().try_for_each(|note| {
                    writeln!(
                        out,
                        "{PLACE}{}{PLACE:#}  {DETAIL}{}{DETAIL:#}",
                        printable(&note.path),
                        note.modified
                    )?;
                    note.writes.iter().try_for_each(|own| {
                        writeln!(out, "  {}", printable(&own.write.to_string()))
                    })
                })
            })
        }
    }
}

fn write_diffs(out: &mut Vec<u8>, files: &[FileDiff]) -> io::Result<()> {
    files.iter().try_for_each(|file| match &file.from {
        Some(from) if file.diff.is_empty() => {
            writeln!(out, "{} -> {}", printable(from), printable(&file.path))
        }
        _ => write!(out, "{}", printable(&file.diff)),
    })
}
