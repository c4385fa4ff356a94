//! The commands of `inkdex wiki` that find, read and write single notes.

use std::io::{self, Write};
use std::path::Path;

use inkdex_library::Code;
use inkdex_library::wiki::{
    Condition, Filter, Lines, ListedNote, NewNote, Part, Reply, SearchRequest, Session, TaskState,
    Update, WikiError, Window, Written,
};
use serde_json::{Map, Value as Json};

use super::Upkeep;
use crate::evidence::write_place;
use crate::example;
use crate::failure::Failure;
use crate::output::{DETAIL, PLACE, TITLE, counted, printable};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List notes by folder, tag or front matter, or their tasks
    #[command(after_help = example("wiki list ~/wiki --where status=draft --where 'due>2027-02-01' --fields due"))]
    List {
        #[command(flatten)]
        vault: Upkeep,
        #[command(flatten)]
        narrowing: Narrowing,
    },
    /// Rank the notes for words or a question
    #[command(after_help = example("wiki search ~/wiki 'tag taxonomy'"))]
    Search {
        #[command(flatten)]
        vault: Upkeep,
        /// Words, "a phrase" or a question
        query: String,
        #[command(flatten)]
        narrowing: Narrowing,
        /// The most notes to show
        #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=500))]
        limit: u16,
    },
    /// Print notes, or parts of them
    #[command(after_help = example("wiki get ~/wiki 'Schema#Tag Taxonomy'"))]
    Get {
        #[command(flatten)]
        vault: Upkeep,
        /// A path, title or alias, with any #heading or #^block
        #[arg(required = true)]
        notes: Vec<String>,
        /// The hash of an earlier version
        #[arg(long, value_name = "HASH")]
        version: Option<String>,
    },
    /// Make a note in the vault's own habits
    #[command(after_help = example("wiki new ~/wiki 'Tide table' --type concept --tag reference --body 'See [[index]].'"))]
    New {
        #[command(flatten)]
        vault: Upkeep,
        /// The title, from which the file is named
        title: String,
        /// The Markdown; - reads it from standard input
        #[arg(long, default_value = "", hide_default_value = true, allow_hyphen_values = true)]
        body: String,
        /// The folder; `raw` takes a source as it is
        #[arg(long)]
        folder: Option<String>,
        /// The note's type
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<String>,
        /// A tag; may be repeated
        #[arg(long = "tag", value_name = "TAG")]
        tags: Vec<String>,
        /// The path or URL of a source; may be repeated
        #[arg(long = "source", value_name = "SOURCE")]
        sources: Vec<String>,
    },
    /// Change a note's front matter, tags or text
    #[command(after_help = example("wiki update ~/wiki index.md --set status=draft --set priority=2"))]
    Update {
        #[command(flatten)]
        vault: Upkeep,
        /// The note's path
        path: String,
        #[command(flatten)]
        changes: Changes,
    },
    /// Add to a section; starts a missing log or daily note
    #[command(after_help = example("wiki append ~/wiki today Done '- Tidied the [[index]]'"))]
    Append {
        #[command(flatten)]
        vault: Upkeep,
        /// The note's path, or `today`
        path: String,
        /// The section's title
        section: String,
        /// The Markdown; - reads it from standard input
        #[arg(allow_hyphen_values = true)]
        content: String,
        /// The note's hash; with it, text that was just added is added again
        #[arg(long, value_name = "HASH")]
        expected_hash: Option<String>,
    },
}

/// Which notes are wanted, and what is shown of each.
#[derive(clap::Args)]
pub struct Narrowing {
    /// Only notes in this folder
    #[arg(long)]
    folder: Option<String>,
    /// Only notes with this tag, or one nested under it
    #[arg(long)]
    tag: Option<String>,
    /// Only notes of this type
    #[arg(long = "type", value_name = "TYPE")]
    kind: Option<String>,
    /// KEY=VALUE, or with !=, <, <=, > or >=; may be repeated
    #[arg(long = "where", value_name = "TEST", value_parser = test)]
    tests: Vec<(String, String)>,
    /// Keys of the front matter to show, with commas between; * for all
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    fields: Vec<String>,
    /// Only notes with tasks in this state
    #[arg(long, value_name = "STATE", value_parser = ["open", "done"])]
    tasks: Option<String>,
}

/// What `update` changes.
#[derive(clap::Args)]
pub struct Changes {
    /// KEY=VALUE, where a value that is valid JSON is taken as such; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, Json)>,
    /// A key to remove; may be repeated
    #[arg(long, value_name = "KEY")]
    unset: Vec<String>,
    /// A tag to add; may be repeated
    #[arg(long = "add-tag", value_name = "TAG")]
    add_tags: Vec<String>,
    /// A tag to remove, from the prose too; may be repeated
    #[arg(long = "remove-tag", value_name = "TAG")]
    remove_tags: Vec<String>,
    /// Text that occurs once
    #[arg(long, value_name = "TEXT", requires = "replace", allow_hyphen_values = true)]
    find: Option<String>,
    /// What takes its place
    #[arg(long, value_name = "TEXT", requires = "find", allow_hyphen_values = true)]
    replace: Option<String>,
    /// The new body or section; - reads it from standard input
    #[arg(long, requires = "expected_hash", allow_hyphen_values = true)]
    body: Option<String>,
    /// The heading that --body or --find applies to
    #[arg(long, value_name = "TITLE")]
    section: Option<String>,
    /// The hash that `get --json` gave; the write is refused if the text has changed since
    #[arg(long, value_name = "HASH")]
    expected_hash: Option<String>,
}

pub fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::List { vault, narrowing } => {
            let (reply, _) = vault.run(|vault| {
                vault.list_notes(&narrowing.filter()?, &narrowing.fields, Window::ALL)
            })?;
            vault.show(&reply, |out, notes| {
                notes.items.iter().try_for_each(|note| write_listed(out, note))
            })
        }
        Command::Search { vault, query, narrowing, limit } => {
            search(&vault, query, &narrowing, limit.into())
        }
        Command::Get { vault, notes, version } => {
            notes.iter().try_for_each(|note| get(&vault, note, version.as_deref()))
        }
        Command::New { vault, title, body, folder, kind, tags, sources } => {
            let new = NewNote {
                folder,
                title,
                body: given_text(body)?,
                kind: kind.unwrap_or_default(),
                tags,
                sources,
            };
            write(&vault, |vault| vault.write_note(&new, None))
        }
        Command::Update { vault, path, changes } => {
            let Changes {
                set,
                unset,
                add_tags,
                remove_tags,
                find,
                replace,
                body,
                section,
                expected_hash,
            } = changes;
            let (body, set) = (body.map(given_text).transpose()?, set.into_iter().collect());
            let update = Update { body, section, find, replace, add_tags, remove_tags, set, unset };
            write(&vault, |vault| vault.update_note(&path, &update, expected_hash.as_deref()))
        }
        Command::Append { vault, path, section, content, expected_hash } => {
            let content = given_text(content)?;
            write(&vault, |vault| {
                vault.append_section(&path, &section, &content, expected_hash.as_deref())
            })
        }
    }
}

impl Narrowing {
    /// Tests of one key make one condition, so two values mean either.
    fn filter(&self) -> Result<Filter, WikiError> {
        let mut by_key = std::collections::BTreeMap::<_, Vec<_>>::new();
        self.tests
            .iter()
            .for_each(|(key, test)| by_key.entry(key).or_default().push(test.as_str()));
        let conditions =
            by_key.into_iter().map(|(key, tests)| Condition::parse(key, &tests.into()));
        Ok(Filter {
            folder: self.folder.clone(),
            tag: self.tag.clone(),
            kind: self.kind.clone(),
            author: None,
            conditions: conditions.collect::<Result<_, _>>()?,
            tasks: self
                .tasks
                .as_deref()
                .map(|state| if state == "open" { TaskState::Open } else { TaskState::Done }),
        })
    }
}

/// `due>2027` as its key, and what `where` takes for that key.
fn test(written: &str) -> Result<(String, String), &'static str> {
    let sign = written.find(['=', '!', '<', '>']).ok_or("write it as KEY=VALUE or KEY>VALUE")?;
    let (key, test) = written.split_at(sign);
    Ok((key.to_owned(), test.strip_prefix('=').unwrap_or(test).to_owned()))
}

fn setting(written: &str) -> Result<(String, Json), &'static str> {
    let (key, value) = written.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.to_owned(), serde_json::from_str(value).unwrap_or_else(|_| value.into())))
}

fn given_text(argument: String) -> io::Result<String> {
    if argument == "-" { io::read_to_string(io::stdin()) } else { Ok(argument) }
}

fn search(
    vault: &Upkeep,
    query: String,
    narrowing: &Narrowing,
    limit: usize,
) -> Result<(), Failure> {
    let (reply, _) = vault.run(|vault| {
        let (filter, fields) = (narrowing.filter()?, narrowing.fields.clone());
        let (window, budget_tokens) = (Window::new(None, limit), Some(usize::MAX));
        let request = SearchRequest { query, filter, fields, window, budget_tokens };
        Session::search(std::slice::from_ref(vault), &request, false)
    })?;
    vault.show(&reply, |out, hits| {
        hits.items.iter().try_for_each(|found| {
            write_place(out, Path::new(&found.hit.path), found.hit.start_line)?;
            write_title(out, &found.hit.title, found.fields.as_ref())?;
            writeln!(out, "{}\n", printable(&found.hit.snippet))
        })
    })
}

/// Prints all of a note, though a tool's reply would hold only a part.
fn get(vault: &Upkeep, note: &str, version: Option<&str>) -> Result<(), Failure> {
    let (parts, _) = vault.run(|vault| {
        let mut parts = vec![vault.get_note(note, Part { version, ..Part::default() })?];
        while let Some(cursor) = parts.last().and_then(|last| last.found.next_cursor.clone()) {
            parts.push(
                vault.get_note(note, Part { version, cursor: Some(&cursor), section: None })?,
            );
        }
        Ok(parts)
    })?;
    parts.into_iter().try_for_each(|mut part| {
        part.notices.retain(|notice| notice.code != Code::NoteContinues);
        vault.show(&part, |out, text| write!(out, "{}", printable(&text.content)))
    })
}

/// Runs a write, and fails if it is an undo that had to leave something.
pub fn write(
    vault: &Upkeep,
    job: impl FnOnce(&Session) -> Result<Reply<Written>, WikiError>,
) -> Result<(), Failure> {
    let (reply, _) = vault.run(job)?;
    vault.show(&reply, |out, written| {
        written.created.iter().try_for_each(|path| writeln!(out, "Made {}", printable(path)))?;
        write_lines(out, &written.dead_links, "this link is dead")?;
        write_lines(out, &written.unmerged, "a later edit stays")?;
        let verb = match &*written.hash {
            _ if !written.changed => "No change to",
            "none" => "Removed",
            _ => "Wrote",
        };
        write!(out, "{verb} {}", printable(&written.path))?;
        written
            .files
            .iter()
            .try_for_each(|&files| write!(out, ", {} in all", counted(files as u64, "file")))?;
        end_with_id(out, written.write.as_deref())
    })?;
    if reply.found.unmerged.is_empty() { Ok(()) } else { Err(Failure::Reported) }
}

/// Prints each of `lines` as a place, with one remark.
pub fn write_lines(out: &mut Vec<u8>, lines: &Lines, remark: &str) -> io::Result<()> {
    for (path, lines) in lines {
        for &line in lines {
            write_place(out, Path::new(path), line.into())?;
            writeln!(out, ": {remark}")?;
        }
    }
    Ok(())
}

/// Ends a line with the id of a write, if there was one.
pub fn end_with_id(out: &mut Vec<u8>, write: Option<&str>) -> io::Result<()> {
    write.iter().try_for_each(|id| write!(out, " {DETAIL}(write {id}){DETAIL:#}"))?;
    writeln!(out)
}

fn write_listed(out: &mut Vec<u8>, note: &ListedNote) -> io::Result<()> {
    write!(out, "{PLACE}{}{PLACE:#}", printable(&note.path))
        .and_then(|()| write_title(out, &note.title, note.fields.as_ref()))?;
    note.tasks.iter().try_for_each(|task| {
        writeln!(out, "  {DETAIL}{}:{DETAIL:#} {}", task.line, printable(&task.text))
    })
}

/// Ends the line of a note.
fn write_title(
    out: &mut Vec<u8>,
    title: &str,
    fields: Option<&Map<String, Json>>,
) -> io::Result<()> {
    write!(out, "  {TITLE}{}{TITLE:#}", printable(title))?;
    for (key, value) in fields.into_iter().flatten() {
        let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        write!(out, "  {DETAIL}{}={DETAIL:#}{}", printable(key), printable(&value))?;
    }
    writeln!(out)
}
