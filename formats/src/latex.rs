//! LaTeX: the source as it is written, with its chapters and the files that it takes in.
//!
//! No TeX is run. Search passes over the commands in the text, as it does over any markup.

mod commands;
mod inputs;

use std::ops::Range;

use foldhash::HashMap;
use inkdex_text::Notice;
use inkdex_text::paths::{join, stem_of};
use regex::Regex;

use self::commands::{Commands, shown};
use self::inputs::Inputs;
use crate::chapters::{Rank, Stated};
use crate::heading_line::MAX_HEADINGS;
use crate::{Content, Format, HeadingLine, Source, plain, project};

/// The levels of `\part` and `\chapter`. Sections follow.
const PART: u8 = 1;
const CHAPTER: u8 = 2;
/// A macro is read again wherever it is used, so a longer one is left alone.
const MAX_MACRO_BYTES: usize = 512;

pub(crate) struct Latex;

impl Format for Latex {
    fn name(&self) -> &'static str {
        "latex"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["tex", "ltx", "latex"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        plain::read_marked_up(&source, |text| parse(text, stem_of(source.path), &source))
    }
}

fn parse(text: String, stem: &str, source: &Source) -> Content {
    let mut outline = Outline::new(&text, source.pattern);
    outline.read();
    let Outline { title, body, headings, mut stated, inputs, is_main, is_preamble, .. } = outline;
    // The numbers depend on the chapters of other files, unless this one is the whole book.
    if !is_main || inputs.has_files() {
        stated.iter_mut().for_each(|heading| heading.number = None);
    }
    for heading in stated.iter_mut().filter(|heading| heading.line.title.is_empty()) {
        let word = if heading.rank == Rank::Part { "Part" } else { "Chapter" };
        let numbered = heading.number.map(|number| format!("{word} {number}"));
        heading.line.title = numbered.as_deref().unwrap_or(stem).into();
    }
    let manifest =
        inputs.into_manifest(source.path, title.as_deref(), is_main).filter(|_| !is_preamble);
    let has_rest = !text[body.end..].lines().skip(1).all(|line| line.trim().is_empty());
    let mut content = Content {
        title,
        stated,
        notes_start: has_rest.then_some(body.end as u64),
        ..Content::of_marked_up(text, body.start, headings, source.pattern)
    };
    project::attach(Ok(manifest), &mut content);
    content
}

/// What one pass over a file's commands finds.
struct Outline<'a> {
    text: &'a str,
    pattern: Option<&'a Regex>,
    title: Option<String>,
    /// The lines between `\begin{document}` and `\end{document}`, or all of a file without them.
    body: Range<usize>,
    is_main: bool,
    /// It loads a class or a package, and has not begun its document.
    is_preamble: bool,
    is_main_matter: bool,
    /// The file's own macros, each with its definition.
    macros: HashMap<&'a str, &'a str>,
    parts: u32,
    chapters: u32,
    headings: Vec<HeadingLine>,
    stated: Vec<Stated>,
    inputs: Inputs,
}

impl<'a> Outline<'a> {
    fn new(text: &'a str, pattern: Option<&'a Regex>) -> Self {
        Self {
            text,
            pattern,
            title: None,
            body: 0..text.len(),
            is_main: false,
            is_preamble: false,
            is_main_matter: true,
            macros: HashMap::default(),
            parts: 0,
            chapters: 0,
            headings: Vec::new(),
            stated: Vec::new(),
            inputs: Inputs::default(),
        }
    }

    fn read(&mut self) {
        let mut commands = Commands::new(self.text);
        while let Some(name) = commands.next() {
            self.inputs.add_prose(commands.take_prose(), self.is_main_matter);
            match name {
                "begin" if commands.environment() == Some("document") => self.begin(&commands),
                "end" if commands.group() == Some("document") => {
                    self.body.end = commands.line().start.max(self.body.start);
                    self.stated.retain(|heading| heading.line.start < self.body.end as u64);
                    return;
                }
                "newcommand" | "renewcommand" | "providecommand" | "def" | "gdef" => {
                    let definition = commands.definition();
                    self.macros.extend(definition.filter(|(_, body)| body.len() <= MAX_MACRO_BYTES))
                }
                "title" | "Title" | "SetTitle" => {
                    let title = commands.group().map(|title| shown(title, &self.macros));
                    self.title = title.filter(|title| !title.is_empty());
                }
                "frontmatter" | "backmatter" | "appendix" => self.is_main_matter = false,
                "documentclass" | "usepackage" => self.is_preamble = !self.is_main,
                "mainmatter" => self.is_main_matter = true,
                "setcounter" if commands.group() == Some("chapter") => {
                    let number = commands.group().and_then(|number| number.trim().parse().ok());
                    self.chapters = number.unwrap_or(self.chapters);
                }
                _ => self.structure(name, &mut commands),
            }
        }
        self.inputs.add_prose(commands.take_prose(), self.is_main_matter);
    }

    /// Forgets the preamble's inputs, which hold settings.
    fn begin(&mut self, commands: &Commands) {
        let start = self.text.len().min(commands.line().end + 1);
        let (title, macros) = (self.title.take(), std::mem::take(&mut self.macros));
        let body = start..self.text.len();
        *self = Self { title, macros, body, is_main: true, ..Self::new(self.text, self.pattern) };
    }

    /// Takes in a heading or an input, also one that a macro of this file wraps.
    fn structure(&mut self, name: &str, commands: &mut Commands<'a>) {
        let Some(&definition) = self.macros.get(name).filter(|_| Structure::of(name).is_none())
        else {
            let (line, kind) = (commands.line(), Structure::of(name).or(Structure::guess(name)));
            kind.into_iter().for_each(|kind| self.add(kind, commands, &line));
            return;
        };
        // Writers cut a passage by giving it to a macro that prints nothing.
        if definition.trim().is_empty() {
            return commands.pass_group();
        }
        if !Commands::new(definition).any(|inner| Structure::of(inner).is_some()) {
            return;
        }
        let (line, expanded) = (commands.line(), commands.expand(definition));
        let mut inner = Commands::new(&expanded);
        while let Some(name) = inner.next() {
            Structure::of(name).into_iter().for_each(|kind| self.add(kind, &mut inner, &line));
        }
    }

    fn add(&mut self, kind: Structure, commands: &mut Commands, line: &Range<usize>) {
        let is_counted = !commands.star();
        match kind {
            Structure::Input => self.input("", commands.file_name()),
            Structure::Import => {
                let folder = commands.group().unwrap_or_default();
                self.input(folder, commands.group())
            }
            Structure::Heading(level) => {
                let Some(written) = commands.group() else { return };
                self.heading(level, &shown(written, &self.macros), is_counted, line);
            }
            Structure::Unnumbered => {
                let Some(written) = commands.group() else { return };
                self.heading(CHAPTER, &shown(written, &self.macros), false, line);
            }
        }
    }

    fn input(&mut self, folder: &str, name: Option<&str>) {
        let Some(name) = name.map(|name| shown_path(name, &self.macros)) else { return };
        let folder = shown_path(folder, &self.macros);
        self.inputs.add_file(join(&folder, &name), self.is_main_matter);
    }

    fn heading(&mut self, level: u8, title: &str, is_counted: bool, line: &Range<usize>) {
        if self.headings.len() == MAX_HEADINGS || line.start < self.body.start {
            return;
        }
        let line = HeadingLine::heading(self.text, line.clone(), title, level, self.pattern);
        if level <= CHAPTER {
            let (rank, counter) = match (level, self.is_main_matter) {
                (PART, _) => (Rank::Part, &mut self.parts),
                (_, true) => (Rank::Chapter, &mut self.chapters),
                (_, false) => (Rank::Outside, &mut self.chapters),
            };
            let is_counted = is_counted && rank != Rank::Outside;
            *counter = counter.saturating_add(is_counted.into());
            let number = is_counted.then_some(*counter);
            self.inputs.add_heading(rank, title);
            self.stated.push(Stated { line: line.clone(), rank, number });
        }
        self.headings.push(line);
    }
}

/// A file's name with the macros in it replaced, as in `\input{\folder/one}`.
fn shown_path(written: &str, macros: &HashMap<&str, &str>) -> String {
    let mut pieces = written.trim().trim_matches('"').split('\\');
    let mut path = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        path.push_str(macros.get(&piece[..piece.len() - rest.len()]).unwrap_or(&""));
        path.push_str(rest.trim_start().trim_start_matches("{}"));
    }
    path
}

/// A command that gives a book its shape.
#[derive(Clone, Copy)]
enum Structure {
    Heading(u8),
    /// A chapter that is never counted.
    Unnumbered,
    Input,
    /// An input whose folder is an argument of its own.
    Import,
}

impl Structure {
    /// Those of the standard classes, KOMA-Script, memoir and novel, and of the usual packages.
    fn of(name: &str) -> Option<Self> {
        Some(match name {
            "part" | "book" | "addpart" => Self::Heading(PART),
            "chapter" => Self::Heading(CHAPTER),
            "addchap" | "ChapterTitle" | "QuickChapter" => Self::Unnumbered,
            "section" | "addsec" => Self::Heading(CHAPTER + 1),
            "subsection" => Self::Heading(CHAPTER + 2),
            "subsubsection" => Self::Heading(CHAPTER + 3),
            "input" | "include" | "subfile" | "subfileinclude" => Self::Input,
            "import" | "subimport" | "includefrom" | "subincludefrom" | "inputfrom" => Self::Import,
            _ => return None,
        })
    }

    /// A macro that another file defines shows only its name, such as `\mychapter`.
    fn guess(name: &str) -> Option<Self> {
        let prefix = name.strip_suffix("chapter").or(name.strip_suffix("Chapter"))?;
        match prefix {
            "input" | "include" | "import" | "load" => Some(Self::Input),
            "the" | "theH" | "delete" | "skip" | "hide" => None,
            _ => Some(Self::Unnumbered),
        }
    }
}
