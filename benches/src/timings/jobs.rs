//! What is asked of each input.

use serde_json::{Value, json};

use super::inputs::{Kind, LOG};
use super::interfaces::{FIRST_HASH, Step};
use super::probe::Probe;
use crate::lab::Lab;
use crate::subject::Subject;

pub struct Job<'a> {
    pub label: &'static str,
    /// Given a number that no earlier turn had.
    pub steps: Box<dyn Fn(usize) -> Vec<Step> + 'a>,
    /// Whether it changes the work or its index.
    pub changes: bool,
}

/// The options of the commands, by the arguments of the tools.
const FLAGS: [(&str, &str); 6] = [
    ("path", "--path"),
    ("cursor", "--cursor"),
    ("untilChapter", "--until-chapter"),
    ("budgetTokens", "--budget"),
    ("taskType", "--task"),
    ("tokenizer", "--tokenizer"),
];

#[derive(Clone, Copy)]
struct Asker<'a> {
    subject: &'a Subject,
    probe: &'a Probe,
    page: &'a std::path::Path,
}

pub fn all<'a>(lab: &'a Lab, subject: &'a Subject, probe: &'a Probe, kind: Kind) -> Vec<Job<'a>> {
    let asker = Asker { subject, probe, page: lab.folder() };
    match kind.is_vault() {
        true => [asker.wiki_reads(), asker.text(), asker.upkeep(kind), asker.wiki_writes()],
        false => [asker.text(), asker.story(), asker.upkeep(kind), Vec::new()],
    }
    .into_iter()
    .flatten()
    .collect()
}

fn reads<'a>(label: &'static str, step: impl Fn() -> Step + 'a) -> Job<'a> {
    Job { label, steps: Box::new(move |_| vec![step()]), changes: false }
}

fn changes<'a>(label: &'static str, steps: impl Fn(usize) -> Vec<Step> + 'a) -> Job<'a> {
    Job { label, steps: Box::new(steps), changes: true }
}

fn tool(name: &'static str, arguments: Value) -> Step {
    Step::Ask { command: None, tool: Some((name, arguments)) }
}

impl<'a> Asker<'a> {
    /// `words`, then the work's folder, then `more`.
    fn command(self, words: &str, more: &[&str]) -> Vec<String> {
        let folder = self.subject.corpus.to_string_lossy();
        words.split(' ').chain([&*folder]).chain(more.iter().copied()).map(String::from).collect()
    }

    /// A call of a writing tool, and the command that does the same, if there is one.
    fn writing(self, name: &'static str, command: Option<&str>, mut arguments: Value) -> Step {
        let command = command.map(|name| {
            let mut command = self.command(name, &["--json"]);
            for (key, flag) in FLAGS.into_iter().filter(|(key, _)| !arguments[key].is_null()) {
                let value = &arguments[key];
                command.push(format!(
                    "{flag}={}",
                    value.as_str().map_or(value.to_string(), String::from)
                ));
            }
            command.extend(arguments["query"].as_str().map(String::from));
            command
        });
        arguments["workRef"] = self.probe.work.clone();
        Step::Ask { command, tool: Some((name, arguments)) }
    }

    fn explore(self, operation: &str, mut arguments: Value) -> Step {
        let command = match operation {
            "search" | "quote" => Some(operation),
            "entity" if arguments["query"].is_null() => Some("cast"),
            _ => None,
        };
        arguments["operation"] = operation.into();
        self.writing("writing_explore", command, arguments)
    }

    fn explores(
        self,
        (label, operation, arguments): (&'static str, &'static str, Value),
    ) -> Job<'a> {
        reads(label, move || self.explore(operation, arguments.clone()))
    }

    fn text(self) -> Vec<Job<'a>> {
        let Probe { commonest, stop_phrase, long_question, file, last_pages, .. } = self.probe;
        let question = self.probe.question();
        [
            ("search", "search", json!({"query": question})),
            ("search, the commonest word", "search", json!({"query": commonest})),
            (
                "search, a phrase of stop words",
                "search",
                json!({"query": format!("\"{stop_phrase}\"")}),
            ),
            ("search, 2,000 characters", "search", json!({"query": long_question})),
            ("search, in one file", "search", json!({"query": question, "path": file})),
            (
                "search, the last page",
                "search",
                json!({"query": commonest, "cursor": last_pages[0]}),
            ),
            ("quote", "quote", json!({"query": question})),
            ("quote, the commonest word", "quote", json!({"query": commonest})),
            ("quote, a phrase of stop words", "quote", json!({"query": stop_phrase})),
            ("quote, 2,000 characters that are nowhere", "quote", json!({"query": long_question})),
            ("quote, the last page", "quote", json!({"query": commonest, "cursor": last_pages[1]})),
            ("document", "document", json!({"query": file})),
            ("stats", "stats", json!({})),
        ]
        .into_iter()
        .map(|call| self.explores(call))
        .chain([self.packs(("context", json!({"query": question})))])
        .collect()
    }

    fn packs(self, (label, mut arguments): (&'static str, Value)) -> Job<'a> {
        arguments["budgetTokens"] = arguments["budgetTokens"].as_u64().unwrap_or(8_000).into();
        reads(label, move || self.writing("writing_context", Some("context"), arguments.clone()))
    }

    fn story(self) -> Vec<Job<'a>> {
        let Probe { book, books, chapters, people, long_question, .. } = self.probe;
        let question = self.probe.question();
        let mut calls = vec![
            ("cast", "entity", json!({"path": book})),
            ("timeline", "timeline", json!({"path": book})),
            ("hooks", "hooks", json!({"path": book})),
        ];
        if let [one, other] = &people[..] {
            calls.extend([
                ("entity", "entity", json!({"path": book, "query": one})),
                ("relations", "relations", json!({"path": book, "query": one, "other": other})),
                ("neighborhood", "neighborhood", json!({"path": book, "query": one})),
            ]);
        }
        if *chapters > 1 {
            let arguments = json!({"path": book, "untilChapter": chapters / 2});
            calls.push(("cast, until halfway", "entity", arguments));
        }
        let packets = [
            (
                "context, next chapter",
                json!({"path": book, "query": "", "taskType": "continue_chapter"}),
            ),
            ("context, 2,000 characters", json!({"path": book, "query": long_question})),
            (
                "context, exact tokens",
                json!({"path": book, "query": question, "tokenizer": "o200k"}),
            ),
            (
                "context, a million tokens",
                json!({"path": book, "query": question, "budgetTokens": 1_000_000}),
            ),
        ];
        let mut jobs: Vec<Job> = calls.into_iter().map(|call| self.explores(call)).collect();
        jobs.extend(packets.map(|packet| self.packs(packet)));
        if books.len() > 1 {
            let cast = move |book| self.explore("entity", json!({"path": book}));
            let steps = Box::new(move |_| books.iter().map(cast).collect());
            jobs.push(Job { label: "cast of every book", steps, changes: false });
        }
        jobs
    }

    fn upkeep(self, kind: Kind) -> Vec<Job<'a>> {
        let Probe { book, file, .. } = self.probe;
        let only_command = move |words, more: &[&str]| Step::Ask {
            command: Some(self.command(words, more)),
            tool: None,
        };
        let index = move |command, mode| {
            self.writing("writing_index", Some(command), json!({"mode": mode}))
        };
        let mut jobs = vec![
            reads("writing_resolve", move || tool("writing_resolve", json!({"sourcePath": "."}))),
            reads("writing_diagnose", move || {
                self.writing("writing_diagnose", None, json!({"purpose": "usage"}))
            }),
            reads("report", move || {
                let page = self.page.join("report.html");
                let part =
                    if kind.is_vault() { "--vault".into() } else { format!("--path={book}") };
                only_command("report", &["-o", &page.to_string_lossy(), &part])
            }),
            reads("doctor", move || only_command("doctor", &[])),
            reads("index, nothing changed", move || index("index", "incremental")),
        ];
        if kind != Kind::Epubs {
            let edit = move || Step::Append(self.subject.corpus.join(file));
            jobs.push(changes("an edit, then search", move |_| {
                vec![edit(), self.explore("search", json!({"query": self.probe.question()}))]
            }));
            jobs.extend((!kind.is_vault()).then(|| {
                changes("an edit, then cast", move |_| {
                    vec![edit(), self.explore("entity", json!({"path": file}))]
                })
            }));
        }
        jobs.push(changes("index, from nothing", move |_| {
            vec![index("index --rebuild", "rebuild")]
        }));
        jobs
    }

    fn wiki_reads(self) -> Vec<Job<'a>> {
        let Probe { commonest, stop_phrase, long_question, file, tag, note_type, .. } = self.probe;
        let question = self.probe.question();
        let folder = file.rsplit_once('/').map_or("", |(folder, _)| folder);
        let tools = [
            ("wiki search", "search", json!({"query": question})),
            ("wiki search, the commonest word", "search", json!({"query": commonest})),
            (
                "wiki search, a phrase of stop words",
                "search",
                json!({"query": format!("\"{stop_phrase}\"")}),
            ),
            ("wiki search, 2,000 characters", "search", json!({"query": long_question})),
            (
                "wiki search, one folder and tag",
                "search",
                json!({"query": commonest, "folder": folder, "tag": tag}),
            ),
            (
                "wiki search, a tag that no note has",
                "search",
                json!({"query": commonest, "tag": "unused"}),
            ),
            ("get_note", "get_note", json!({"path": file})),
            ("backlinks", "backlinks", json!({"path": file})),
            ("list_notes, one tag", "list_notes", json!({"tag": tag})),
            ("list_notes, the last page", "list_notes", json!({"cursor": self.probe.last_notes})),
            ("list_tags", "list_tags", json!({})),
            ("taxonomy", "taxonomy", json!({})),
            ("wiki stats", "stats", json!({})),
            ("stubs", "stubs", json!({})),
            ("orphans", "orphans", json!({})),
            ("recent", "recent", json!({})),
            ("frontmatter_template", "frontmatter_template", json!({"type": note_type})),
            ("lint_note", "lint_note", json!({"path": file})),
            ("suggest_split", "suggest_split", json!({"path": file})),
            ("format_note", "format_note", json!({"path": file})),
            ("reindex", "reindex", json!({})),
        ];
        let commands = [
            ("health", "wiki health", Some("health")),
            ("format_vault", "wiki format --dry-run", Some("format_vault")),
            ("wiki lint", "wiki lint", None),
        ];
        let tools = tools
            .map(|(label, name, arguments)| reads(label, move || tool(name, arguments.clone())));
        let commands = commands.map(|(label, words, name)| {
            reads(label, move || Step::Ask {
                command: Some(self.command(words, &["--json"])),
                tool: name.map(|name| (name, json!({}))),
            })
        });
        tools.into_iter().chain(commands).collect()
    }

    fn wiki_writes(self) -> Vec<Job<'a>> {
        let Probe { file, tag, note_type, .. } = self.probe;
        let append = move |turn| {
            let content = format!("See [[timed-{turn}]].");
            tool(
                "append_section",
                json!({"path": LOG, "section_title": "Later", "content": content}),
            )
        };
        let moves = |from: &str, to: &str| tool("move_note", json!({"path": from, "to": to}));
        vec![
            changes("write_note", move |turn| {
                let (title, body) = (format!("Timed {turn}"), format!("See [[{file}]]."));
                let note = json!({"title": title, "body": body, "type": note_type, "tags": [tag]});
                vec![tool("write_note", note)]
            }),
            changes("append_section", move |turn| vec![append(turn)]),
            changes("update_note", move |turn| {
                let replace = format!("## Later\n\nEdit {turn}.");
                vec![tool(
                    "update_note",
                    json!({"path": LOG, "find": "## Later", "replace": replace}),
                )]
            }),
            changes("append_section, then restore_note", move |turn| {
                let restore = tool("restore_note", json!({"path": LOG, "hash": FIRST_HASH}));
                vec![tool("get_note", json!({"path": LOG})), append(turn), restore]
            }),
            changes("append_section, then wiki search", move |turn| {
                vec![append(turn), tool("search", json!({"query": self.probe.question()}))]
            }),
            changes("move_note, there and back", move |_| {
                vec![moves(file, "timed/moved.md"), moves("timed/moved.md", file)]
            }),
        ]
    }
}
