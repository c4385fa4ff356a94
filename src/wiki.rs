//! `inkdex wiki`, and the options by which `inkdex serve` is given its vaults.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use inkdex_library::wiki::{Wiki, WikiOptions};
use inkdex_library::{
    FormatReport, Health, Homes, Library, LibraryError, Reply, Roots, Vault, VaultSpec, Vaults,
    Window, WriteCall,
};
use serde::Serialize;

use crate::failure::Failure;
use crate::output::{DETAIL, PLACE, TITLE, counted, print, print_json, print_notices, printable};
use crate::progress::Bar;

/// Of each list in `health`; `--json` has them whole.
const ROWS_SHOWN: usize = 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Start a wiki: write SCHEMA.md, index.md and log.md where they are missing
    Init {
        /// The vault; it is made if need be
        #[arg(env = "WIKI_DIR")]
        dir: PathBuf,
    },
    /// Check every note against the rules; exit 1 on findings
    Lint(Upkeep),
    /// Mend titles, types, dates, H1s and wikilinks, never prose
    Format {
        #[command(flatten)]
        upkeep: Upkeep,
        /// Print the diff and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Show compliance, types, authors, tag drift and oversized notes
    Health(Upkeep),
}

#[derive(clap::Args)]
pub struct Upkeep {
    /// The vault
    #[arg(env = "WIKI_DIR")]
    dir: PathBuf,
    #[command(flatten)]
    options: Options,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
#[group(id = "wiki_options")]
pub struct Options {
    /// The name that writes are logged under, and the `author` of new notes
    #[arg(long, value_name = "NAME", env = "WIKI_AUTHOR")]
    author: Option<String>,
    /// Commit each write to the vault's Git repository
    #[arg(long)]
    git: bool,
    /// A SCHEMA.md whose tags and types are valid in every vault
    #[arg(long, value_name = "FILE")]
    shared_schema: Option<PathBuf>,
    /// Where the index of the (first) vault goes [env: WIKI_INDEX_DB]
    #[arg(long, value_name = "FILE")]
    index_db: Option<PathBuf>,
}

impl Options {
    pub fn author(&self) -> Option<String> {
        self.author.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned)
    }

    /// Opens each `DIR` or `NAME=DIR`, or else `WIKI_DIR`.
    pub fn open(
        &self,
        library: &Library,
        given: &[PathBuf],
        read_only: bool,
    ) -> Result<Vaults, LibraryError> {
        let from_environment = variable("WIKI_DIR");
        let given = if given.is_empty() { from_environment.as_slice() } else { given };
        let mut index_file = self.index_db.clone().or_else(|| variable("WIKI_INDEX_DB"));
        let options =
            WikiOptions { read_only, git: self.git, shared_schema: self.shared_schema.clone() };
        let specs = given.iter().map(|given| {
            let (name, folder) = named(given);
            VaultSpec { name, folder, index_file: index_file.take(), options: options.clone() }
        });
        Vaults::open(library, specs.collect())
    }
}

/// Clients pass a setting that was left blank as an empty variable.
fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn named(given: &Path) -> (Option<String>, PathBuf) {
    match given.to_str().and_then(|text| text.split_once('=')) {
        Some((name, folder))
            if !name.is_empty() && !name.contains(['/', '\\']) && !given.is_dir() =>
        {
            (Some(name.into()), folder.into())
        }
        _ => (None, given.into()),
    }
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Init { dir } => {
            let made = Wiki::init(&dir).map_err(LibraryError::from)?;
            let line = if made.is_empty() {
                "The wiki has its files already.".into()
            } else {
                format!("Wrote {}. List your tags in SCHEMA.md.", made.join(", "))
            };
            Ok(print(|out| writeln!(out, "{line}"))?)
        }
        Command::Lint(upkeep) => lint(&upkeep),
        Command::Format { upkeep, dry_run } => upkeep
            .show(
                |vault| {
                    let (author, bar) = (upkeep.options.author(), Bar::new());
                    vault.format_vault(
                        dry_run,
                        Window::ALL,
                        WriteCall { author: author.as_deref(), expected_hash: None, caller: &bar },
                    )
                },
                write_format,
            )
            .map(drop),
        Command::Health(upkeep) => {
            let window = if upkeep.json { Ok(Window::ALL) } else { Window::new(None, ROWS_SHOWN) };
            upkeep.show(|vault| vault.health(window?, &Bar::new()), write_health).map(drop)
        }
    }
}

impl Upkeep {
    fn show<T: Serialize>(
        &self,
        ask: impl FnOnce(&Vault) -> Result<Reply<T>, LibraryError>,
        write: impl FnOnce(&mut Vec<u8>, &T) -> io::Result<()>,
    ) -> Result<T, Failure> {
        let library = Library::new(Roots::default(), Homes::from_environment());
        let vaults = self.options.open(&library, std::slice::from_ref(&self.dir), false)?;
        let reply = ask(vaults.pick(None)?)?;
        if self.json {
            print_json(&reply)?;
        } else {
            print(|out| write(out, &reply.found))?;
            print_notices(&reply.notices);
        }
        Ok(reply.found)
    }
}

fn lint(upkeep: &Upkeep) -> Result<(), Failure> {
    let found = upkeep.show(
        |vault| vault.lint(&Bar::new()),
        |out, notes| {
            for note in &notes.items {
                let path = printable(note.path.as_deref().unwrap_or_default());
                for problem in &note.problems {
                    let (message, fix) = (printable(&problem.message), printable(&problem.fix));
                    writeln!(
                        out,
                        "{PLACE}{path}:{}{PLACE:#}: {message} [{}] {DETAIL}{fix}{DETAIL:#}",
                        problem.line, problem.rule
                    )?;
                }
            }
            let problems: usize = notes.items.iter().map(|note| note.problems.len()).sum();
            writeln!(
                out,
                "{} in {}",
                counted(problems as u64, "problem"),
                counted(notes.items.len() as u64, "note")
            )
        },
    )?;
    if found.items.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn write_format(out: &mut Vec<u8>, report: &FormatReport) -> io::Result<()> {
    for note in &report.notes.items {
        write!(out, "{}", printable(&note.diff))?;
    }
    let verb = if report.dry_run { "would change" } else { "changed" };
    writeln!(out, "{} {verb}", counted(report.changed as u64, "note"))
}

fn write_health(out: &mut Vec<u8>, health: &Health) -> io::Result<()> {
    let Health {
        notes,
        checked,
        compliant,
        compliance,
        links,
        dead_links,
        ambiguous_links,
        missing_anchors,
        ..
    } = health;
    writeln!(
        out,
        "{TITLE}{compliance}% compliant{TITLE:#}: {compliant} of {checked} checked notes, {notes} in all"
    )?;
    writeln!(
        out,
        "{links} links: {dead_links} dead, {ambiguous_links} ambiguous, {missing_anchors} to a missing heading or block"
    )?;
    let mut table = |title: &str, mut rows: Vec<(usize, String)>| {
        rows.sort_by_key(|(count, _)| std::cmp::Reverse(*count));
        if !rows.is_empty() {
            writeln!(out, "\n{TITLE}{title}{TITLE:#}")?;
        }
        rows.iter().try_for_each(|(count, name)| writeln!(out, "{count:>7}  {}", printable(name)))
    };
    table(
        "Notes that break each rule",
        health.by_rule.iter().map(|(rule, &count)| (count, rule.to_string())).collect(),
    )?;
    for (title, counts) in [("Types", &health.by_type), ("Authors", &health.authors)] {
        table(title, counts.iter().map(|(name, &count)| (count, name.clone())).collect())?;
    }
    let drift = health
        .tag_drift
        .iter()
        .map(|tag| (tag.count, format!("{} (nearest: {})", tag.tag, tag.nearest.join(", "))));
    table("Tags outside the taxonomy", drift.collect())?;
    table(
        "Oversized notes, in lines",
        health.oversized.iter().map(|note| (note.lines as usize, note.path.clone())).collect(),
    )?;
    health
        .next_cursor
        .iter()
        .try_for_each(|_| writeln!(out, "\nLists are cut at {ROWS_SHOWN}; --json has them whole."))
}
