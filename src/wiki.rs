//! `inkdex wiki`.

mod notes;
mod reshaping;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use inkdex_library::LibraryError;
use inkdex_library::wiki::{
    Findings, FormatReport, Health, Paged, Proposal, Reply, Session, Wiki, WikiError, Window,
};
use serde::Serialize;

use crate::evidence::{from_here, write_place};
use crate::failure::Failure;
use crate::output::{DETAIL, TITLE, counted, print, printable, show};
use crate::progress::Bar;
use crate::vaults::Options;
use crate::{example, work};

/// Of each list in `health`; `--json` has them whole.
const ROWS_SHOWN: usize = 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write SCHEMA.md, index.md and log.md where missing; the schema follows any notes
    #[command(after_help = example("wiki init ~/wiki"))]
    Init {
        /// The vault; it is made if need be
        #[arg(env = "WIKI_DIR")]
        dir: PathBuf,
        /// Print the schema proposed for a vault that has notes, and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    #[command(flatten)]
    Notes(Box<notes::Command>),
    #[command(flatten)]
    Reshaping(reshaping::Command),
    /// Check every note for broken rules and links; exit 1 on findings
    #[command(after_help = example("wiki lint ~/wiki"))]
    Lint(Upkeep),
    /// Mend titles, types, dates, H1s and wikilinks, never prose
    #[command(after_help = example("wiki format ~/wiki --dry-run"))]
    Format {
        #[command(flatten)]
        upkeep: Upkeep,
        /// Print the diff and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Show compliance, types, authors, tag drift and oversized notes
    #[command(after_help = example("wiki health ~/wiki"))]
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

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Init { dir, dry_run } => init(dir, dry_run),
        Command::Notes(command) => notes::run(*command),
        Command::Reshaping(command) => reshaping::run(command),
        Command::Lint(upkeep) => lint(&upkeep),
        Command::Format { upkeep, dry_run } => format(&upkeep, dry_run),
        Command::Health(upkeep) => health(&upkeep),
    }
}

impl Upkeep {
    /// What `job` returns, and the vault's folder.
    fn run<T>(
        &self,
        job: impl FnOnce(&Session) -> Result<T, WikiError>,
    ) -> Result<(T, PathBuf), Failure> {
        let vaults = self.options.open(&work::library(), std::slice::from_ref(&self.dir), false)?;
        let (vault, author, bar) = (vaults.pick(None)?, self.options.author(), Bar::new());
        let found = job(&vault.session(&bar, author.as_deref())).map_err(LibraryError::from)?;
        Ok((found, vault.root().to_owned()))
    }

    fn show<T: Serialize>(
        &self,
        reply: &Reply<T>,
        write: impl FnOnce(&mut Vec<u8>, &T) -> io::Result<()>,
    ) -> Result<(), Failure> {
        Ok(show(self.json, reply, &reply.notices, |out| write(out, &reply.found))?)
    }
}

fn init(dir: PathBuf, dry_run: bool) -> Result<(), Failure> {
    let has_files = dir.read_dir().is_ok_and(|mut entries| entries.next().is_some());
    let upkeep = Upkeep { dir, options: Options::default(), json: false };
    let proposed = if has_files { upkeep.run(|vault| vault.proposal())?.0 } else { None };
    if dry_run {
        return Ok(print(|out| match &proposed {
            None => writeln!(
                out,
                "The vault has no notes to go by, so it would get the starter schema."
            ),
            Some(Proposal { schema, settings }) => {
                write!(out, "{TITLE}SCHEMA.md{TITLE:#}\n\n{}", printable(schema))?;
                settings.iter().try_for_each(|table| {
                    write!(out, "\n{TITLE}inkdex.toml{TITLE:#}\n\n{}", printable(table))
                })
            }
        })?);
    }
    let made = Wiki::init(&upkeep.dir, proposed.as_ref()).map_err(LibraryError::from)?;
    let advice = match proposed {
        _ if !made.contains(&"SCHEMA.md") => "",
        Some(_) => " The rules are those that the notes meet already: read them over.",
        None => " List your tags in SCHEMA.md.",
    };
    Ok(print(|out| match made.as_slice() {
        [] => writeln!(out, "The wiki has its files already."),
        made => writeln!(out, "Wrote {}.{advice}", made.join(", ")),
    })?)
}

fn lint(upkeep: &Upkeep) -> Result<(), Failure> {
    let (reply, root) = upkeep.run(|vault| vault.lint(Window::ALL))?;
    // A person wants a place to click, and a script the path that the tools take.
    let root = if io::stdout().is_terminal() { from_here(&root) } else { Path::new("") };
    upkeep.show(&reply, |out, notes| write_findings(out, root, notes))?;
    if reply.found.items.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

fn format(upkeep: &Upkeep, dry_run: bool) -> Result<(), Failure> {
    let (reply, _) = upkeep.run(|vault| vault.format_vault(dry_run, Window::ALL, None))?;
    upkeep.show(&reply, write_format)
}

fn health(upkeep: &Upkeep) -> Result<(), Failure> {
    let window = if upkeep.json { Window::ALL } else { Window::new(None, ROWS_SHOWN) };
    let (reply, _) = upkeep.run(|vault| vault.health(window))?;
    upkeep.show(&reply, write_health)
}

fn write_findings(out: &mut Vec<u8>, root: &Path, notes: &Paged<Findings>) -> io::Result<()> {
    for note in &notes.items {
        let path = root.join(note.path.as_deref().unwrap_or_default());
        for problem in &note.problems {
            let (message, fix) = (printable(&problem.message), printable(&problem.fix));
            write_place(out, &path, problem.line.into())?;
            writeln!(out, ": {message} [{}] {DETAIL}{fix}{DETAIL:#}", problem.rule)?;
        }
    }
    let problems = notes.items.iter().map(|note| note.problems.len() as u64).sum();
    let notes = counted(notes.items.len() as u64, "note");
    writeln!(out, "{} in {notes}", counted(problems, "problem"))
}

fn write_format(out: &mut Vec<u8>, report: &FormatReport) -> io::Result<()> {
    for note in &report.notes.items {
        write!(out, "{}", printable(&note.diff))?;
    }
    let verb = if report.dry_run { "would change" } else { "changed" };
    write!(out, "{} {verb}", counted(report.changed as u64, "note"))?;
    notes::end_with_id(out, report.write.as_deref())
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
        missing_attachments,
        ..
    } = health;
    writeln!(
        out,
        "{TITLE}{compliance}% compliant{TITLE:#}: {compliant} of {checked} checked notes, {notes} in all"
    )?;
    writeln!(
        out,
        "{links} links: {dead_links} dead, {ambiguous_links} ambiguous, {missing_anchors} to a missing heading or block, {missing_attachments} to a missing attachment"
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
