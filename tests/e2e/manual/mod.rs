//! The manual tells the truth: its examples run, and what it names exists.

mod examples;
mod references;

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeStream};

use crate::common::Sandbox;

struct Page {
    path: PathBuf,
    text: String,
}

fn top() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<Page> {
    let entries =
        ["", "docs"].into_iter().flat_map(|folder| top().join(folder).read_dir().unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .map(Page::read)
        .collect()
}

impl Page {
    fn read(path: impl AsRef<Path>) -> Self {
        let path = top().join(path);
        Self { text: fs::read_to_string(&path).unwrap(), path }
    }

    fn events(&self) -> Vec<Event<'_>> {
        TextMergeStream::new(Parser::new_ext(&self.text, Options::ENABLE_TABLES)).collect()
    }

    /// The fenced blocks of one language.
    fn blocks(&self, language: &str) -> Vec<String> {
        let block = |pair: &[Event]| match pair {
            [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(name))), Event::Text(text)] => {
                (&**name == language).then(|| text.to_string())
            }
            _ => None,
        };
        self.events().windows(2).filter_map(block).collect()
    }
}

/// The help of a command and of all under it, each with the command's words.
fn helps(command: &str) -> Vec<(String, String)> {
    let arguments: Vec<_> = command.split(' ').skip(1).chain(["--help"]).collect();
    let help = Sandbox::new().run(&arguments).stdout;
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next()).filter(|name| *name != "help");
    let under: Vec<_> = names.flat_map(|name| helps(&format!("{command} {name}"))).collect();
    [vec![(command.to_owned(), help)], under].concat()
}
