//! Org: the source as it is written, with its headlines, its title and the files that it includes.

use inkdex_text::Notice;
use inkdex_text::numerals::strip_prefix_ignoring_case;
use inkdex_text::paths::{extension_of, name_of};

use crate::heading::HeadingKind;
use crate::heading_line::{MAX_HEADINGS, lines};
use crate::manifest::MAX_ENTRIES;
use crate::{Content, Entry, EntryKind, Format, HeadingLine, Manifest, Source, plain, project};

/// A file with more prose of its own is a piece of the book, and no mere list of files.
const MAX_LIST_PROSE_BYTES: usize = 1000;

pub(crate) struct Org;

impl Format for Org {
    fn extensions(&self) -> &'static [&'static str] {
        &["org"]
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        plain::read_marked_up(&source, |text| parse(text, &source))
    }
}

fn parse(text: String, source: &Source) -> Content {
    let (mut title, mut body_start) = (None, None);
    let (mut headings, mut included, mut prose_bytes) = (Vec::<HeadingLine>::new(), Vec::new(), 0);
    let mut states = foldhash::HashSet::from_iter(["TODO", "DONE"]);
    // The level of the headline whose tree is not exported, and the text of such trees.
    let (mut hidden_from, mut hidden) = (None, Vec::new());
    for line in lines(&text, 0) {
        let written = &text[line.clone()];
        if let Some(headline) = Headline::parse(written, &states) {
            hidden_from.take_if(|level| headline.level <= *level);
            if hidden_from.is_none() && headings.len() < MAX_HEADINGS {
                let (title, level) = (without_links(headline.title), headline.level);
                let heading =
                    HeadingLine::heading(&text, line.clone(), &title, level, source.pattern);
                headings.push(if headline.is_hidden { heading.into_matter() } else { heading });
                hidden_from = headline.is_hidden.then_some(level);
                hidden.extend(headline.is_hidden.then_some(line.end as u64..line.end as u64));
            }
        } else if let Some((key, value)) = keyword(written) {
            match key.to_ascii_lowercase().as_str() {
                "title" if !value.is_empty() => _ = title.get_or_insert(without_links(value)),
                "todo" | "seq_todo" | "typ_todo" => states
                    .extend(value.split_whitespace().filter_map(|word| word.split('(').next())),
                "include" if hidden_from.is_none() && included.len() <= MAX_ENTRIES => {
                    let above =
                        headings.last().filter(|above| above.next_text == line.start as u64);
                    included.extend(include(value, above))
                }
                _ => {}
            }
        } else if hidden_from.is_none() && !written.starts_with(['#', ':']) {
            prose_bytes += written.trim().len();
        }
        if let Some(tree) = hidden.last_mut().filter(|_| hidden_from.is_some()) {
            tree.end = line.end as u64;
        }
        // Settings, comments and the file's own drawer come first.
        let is_setting = written.trim().is_empty() || written.starts_with(['#', ':']);
        body_start = body_start.or((!is_setting).then_some(line.start));
    }
    set_aside_unwritten(&mut headings, text.len() as u64);
    if !included.is_empty() && prose_bytes > MAX_LIST_PROSE_BYTES {
        included.insert(0, Entry::at(name_of(source.path), EntryKind::Text));
    }
    let manifest = Manifest::new("Org", title.as_deref(), included);
    let body_start = body_start.unwrap_or(text.len());
    let mut content =
        Content { title, ..Content::of_marked_up(text, body_start, headings, source.pattern) };
    content.marks.retain(|line| {
        let tree = hidden.get(hidden.partition_point(|tree| tree.end <= line.start));
        tree.is_none_or(|tree| line.start < tree.start)
    });
    project::attach(Ok(manifest), &mut content);
    content
}

/// Takes a title with nothing under it but more headlines for a plan, and no chapter.
fn set_aside_unwritten(headings: &mut [HeadingLine], mut end: u64) {
    // The level of each tree below that has no parent yet, and whether it holds any text.
    let mut trees: Vec<(Option<u8>, bool)> = Vec::new();
    for line in headings.iter_mut().rev() {
        let mut is_written = line.next_text < end;
        while let Some((_, has_text)) = trees.pop_if(|(level, _)| *level > line.level) {
            is_written |= has_text;
        }
        if !is_written && line.heading == HeadingKind::Title {
            line.heading = HeadingKind::Matter;
        }
        trees.push((line.level, is_written));
        end = line.start;
    }
}

/// A line such as `** TODO [#A] The Weir [2/3] :draft:`.
struct Headline<'a> {
    level: u8,
    title: &'a str,
    /// Org leaves its tree out of an exported book.
    is_hidden: bool,
}

impl<'a> Headline<'a> {
    /// `states` are the words that mark a task, such as `TODO`.
    fn parse(line: &'a str, states: &foldhash::HashSet<&str>) -> Option<Self> {
        let after_stars = line.trim_start_matches('*');
        let level = u8::try_from(line.len() - after_stars.len()).ok().filter(|level| *level > 0)?;
        let mut title = after_stars.strip_prefix(' ')?.trim();
        // `* * *` is a scene break to a writer, though Org sees a headline.
        title.contains(|c| c != '*' && c != ' ').then_some(())?;
        let mut is_hidden = false;
        while let Some(word) = title
            .split(' ')
            .next()
            .filter(|word| states.contains(word) || *word == "COMMENT" || word.starts_with("[#"))
            && !word.is_empty()
        {
            is_hidden |= word == "COMMENT";
            title = title[word.len()..].trim_start();
        }
        while let Some((before, word)) = title.rsplit_once([' ', '\t']) {
            let is_tags = word.len() > 2 && word.starts_with(':') && word.ends_with(':');
            let progress = word.strip_prefix('[').and_then(|word| word.strip_suffix(']'));
            let is_progress = progress.is_some_and(|progress| {
                matches!(progress.trim_matches(|c: char| c.is_ascii_digit()), "/" | "%")
            });
            if !is_tags && !is_progress {
                break;
            }
            is_hidden |= word.contains(":noexport:") || word.contains(":ARCHIVE:");
            title = before.trim_end();
        }
        Some(Self { level, title, is_hidden })
    }
}

/// The key and the value of a line such as `#+TITLE: The Weir`.
fn keyword(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.trim_start().strip_prefix("#+")?.split_once(':')?;
    Some((key, value.trim()))
}

/// The entry for `#+INCLUDE: "one.org" :minlevel 2`, unless that takes in code or a part of a file.
/// The headline right `above` it is its title.
fn include(value: &str, above: Option<&HeadingLine>) -> Option<Entry> {
    let quoted = value.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let (path, options) = quoted.unwrap_or_else(|| value.split_once(' ').unwrap_or((value, "")));
    let path = strip_prefix_ignoring_case(path, "file:").unwrap_or(path);
    let is_block = options.trim_start().starts_with(char::is_alphabetic);
    let entry = Entry::at(path, EntryKind::Text).titled(above.map_or("", |line| &line.title));
    (!is_block && matches!(extension_of(path), "org" | "txt")).then_some(entry)
}

/// `text` with each `[[target][label]]` as its label.
fn without_links(text: &str) -> String {
    let mut pieces = text.split("[[");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |shown, piece| {
        shown + &piece.split_once("][").map_or(piece, |(_, label)| label).replacen("]]", "", 1)
    })
}
