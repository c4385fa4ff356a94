//! Moving sections of a note into notes of their own.

use std::ops::Range;

use inkdex_text::paths::{folder_of, join, name_key, name_of, stem_of, without_markdown_extension};

use crate::disk::{path, sharing};
use crate::error::WikiError;
use crate::history::journal::Step;
use crate::links::graph::Graph;
use crate::links::headings::{Outline, Target, without_id};
use crate::links::relink::Fate;
use crate::links::resolver::Address;
use crate::note::edit::with_needed_definitions;
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::note::section::Section;
use crate::problem::Rule;
use crate::rules::Rules;
use crate::rules::habits::{Habits, LinkPath, LinkSyntax};
use crate::write::commit::Writer;
use crate::write::compose::{Composer, NewNote};
use crate::write::plan::{Plan, Planner, Rearrangement};

/// Each is parsed and checked on its own.
const MOST_SECTIONS: usize = 200;

/// A section on its way to a new note.
struct Part {
    path: String,
    title: String,
    /// Its place in the old note, and the numbers of its headings there.
    range: Range<usize>,
    headings: Range<usize>,
    /// The new note, with its links as they were.
    outline: Outline,
}

impl Writer<'_> {
    /// Plans to give each of the sections `asked` a note beside `file`. Its heading stays behind,
    /// over a link to that note.
    pub(crate) fn plan_split(
        &self,
        file: &NoteFile,
        asked: &[String],
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        let (wiki, page, dialect) = (self.wiki, &file.page, graph.resolver().dialect());
        wiki.check_writable(file)?;
        page.check_front_matter()?;
        let (sections, rules) = (chosen(page, asked)?, wiki.rules()?);
        let maker = Maker::new(self, file, graph, &rules);
        let mut parts: Vec<Part> = Vec::new();
        for section in &sections {
            let title = plain(without_id(section.title), graph);
            let path = maker.free_path(&title, &parts)?;
            let text = maker.note(&path, &title, &promoted(page, section))?;
            let number = |at: usize| {
                page.markdown.headings.partition_point(|heading| heading.range.start < at)
            };
            let headings = number(section.whole.start)..number(section.whole.end);
            parts.push(Part {
                path,
                title,
                range: section.whole.clone(),
                headings,
                outline: Outline::new(text),
            });
        }
        let old = Outline::new(page.clone());
        let rest = Outline::new(remainder(page, &sections, |_| String::new()));
        let fate = |path: &str, link: Address| {
            let Some(target) = link
                .anchor
                .filter(|_| path == file.path)
                .and_then(|anchor| old.find(anchor, dialect))
            else {
                return Fate::Same;
            };
            let holder = parts.iter().find(|part| match target {
                Target::Heading(number) => part.headings.contains(&number),
                Target::Id(offset) => part.range.contains(&offset),
            });
            let anchor = match holder {
                Some(part) => part.outline.respelt(&old, link, dialect, |number| {
                    part.headings.contains(&number).then(|| number - part.headings.start)
                }),
                None => rest.respelt(&old, link, dialect, |number| {
                    let above = parts.iter().filter(|part| part.headings.end <= number);
                    Some(number - above.map(|part| part.headings.len() - 1).sum::<usize>())
                }),
            };
            Fate::Goes { path: holder.map_or(path, |part| &part.path).to_owned(), anchor }
        };
        let added = Vec::from_iter(parts.iter().map(|part| &*part.path));
        Planner::with(
            wiki,
            graph,
            Rearrangement { added: &added, ..Rearrangement::default() },
            &fate,
            |planner| {
                // The links to the new notes go in last, so that nothing takes them for old ones.
                let mut plan = Plan::default();
                let marked = remainder(page, &sections, |nth| format!("\u{fffc}{nth}\u{fffc}"));
                let mut text = planner.mend(&mut plan, &file.path, &file.path, &marked)?.text;
                for (nth, part) in parts.iter().enumerate() {
                    text = text.replacen(
                        &format!("\u{fffc}{nth}\u{fffc}"),
                        &maker.link(&file.path, &part.path, &part.title),
                        1,
                    );
                }
                let edited = Page::parse(text);
                plan.steps.push(file.step_to(&edited.touched(page)?)?);
                for part in &parts {
                    let mended =
                        planner.mend(&mut plan, &file.path, &part.path, &part.outline.page)?;
                    let mode = sharing::mode_of(&wiki.dir, &file.path);
                    plan.steps.push(Step {
                        mode,
                        ..Step::creation(
                            &part.path,
                            maker.finished(&part.path, mended)?.text.into(),
                        )
                    });
                }
                planner.finish(plan, &[&file.path])
            },
        )
    }
}

/// Makes the new notes in the vault's habits, and of the old note's kind.
struct Maker<'a> {
    writer: &'a Writer<'a>,
    file: &'a NoteFile,
    graph: &'a Graph,
    rules: &'a Rules,
    habits: Habits,
}

impl<'a> Maker<'a> {
    fn new(writer: &'a Writer<'a>, file: &'a NoteFile, graph: &'a Graph, rules: &'a Rules) -> Self {
        let mut habits = Habits::of(graph, rules, folder_of(&file.path));
        if rules.applies(Rule::Wikilink) && habits.links == LinkSyntax::Markdown {
            (habits.links, habits.link_paths) = (LinkSyntax::Wikilink, LinkPath::Shortest);
        }
        Self { writer, file, graph, rules, habits }
    }

    /// A path for the note with `title`. If another note has that name or such a heading, the old
    /// note's name goes before it.
    fn free_path(&self, title: &str, taken: &[Part]) -> Result<String, WikiError> {
        let (old, resolver) = (&self.file.path, self.graph.resolver());
        let named = |title: &str| path::file_name(title, self.habits.file_names);
        let names = match (self.habits.links, named(title)) {
            (_, None) => return Err(WikiError::argument("the heading needs a letter or a digit")),
            (LinkSyntax::Dendron, Some(own)) => vec![format!("{}.{own}", stem_of(old))],
            (_, Some(own)) => {
                let mut others = self.graph.nodes().filter(|(path, _)| path != old);
                let is_unique = resolver.namesakes(&own).is_empty()
                    && !others
                        .any(|(_, node)| node.note.anchors.lines().any(|heading| heading == title));
                let long = named(&format!("{} {title}", stem_of(old)));
                is_unique.then_some(own).into_iter().chain(long).collect()
            }
        };
        let mut refusal = WikiError::Exists { path: old.clone() };
        for path in names.iter().map(|name| join(folder_of(old), name)) {
            match self.writer.free_place(&path, None, resolver) {
                Ok(path) if taken.iter().all(|part| name_key(&part.path) != name_key(&path)) => {
                    return Ok(path);
                }
                outcome => refusal = outcome.err().unwrap_or(WikiError::Exists { path }),
            }
        }
        Err(refusal)
    }

    /// `prose` under front matter with the old note's type, tags, sources and required keys.
    fn note(&self, path: &str, title: &str, prose: &str) -> Result<Page, WikiError> {
        let Self { rules, habits, .. } = self;
        let old = &self.file.page;
        let kind = old.properties.text("type").unwrap_or_default().to_owned();
        let new = NewNote {
            title: title.to_owned(),
            kind,
            tags: old.properties.tags(),
            ..NewNote::default()
        };
        let composer = Composer {
            path,
            rules,
            habits,
            resolver: self.graph.resolver(),
            author: self.writer.author,
        };
        let mut front = composer.compose(&new, &Page::new(""))?.front();
        let is_inherited = |key: &str| {
            (key == "sources" || rules.required().iter().any(|required| required == key))
                && front.properties.items(key).is_empty()
        };
        if old.properties.0.iter().any(|(key, _)| is_inherited(key)) {
            front = front.with_keys_of(old, is_inherited)?;
        }
        let gap = if front.text.is_empty() { "" } else { "\n" };
        Ok(Page::parse([&front.text, gap, prose].concat()))
    }

    /// The new note, with a link to the old one if the rules want more links than it has.
    fn finished(&self, path: &str, page: Page) -> Result<Page, WikiError> {
        let check =
            |page: Page| self.rules.check(path, Some(&self.file.page), &page).map(|()| page);
        let old = &self.file.path;
        let title = self.graph.get(old).map_or(stem_of(old), |node| &node.title);
        check(page.clone()).or_else(|_| {
            check(Page::parse(format!("{}\n{}\n", page.text, self.link(path, old, title))))
        })
    }

    fn link(&self, from: &str, to: &str, title: &str) -> String {
        let mut target = self.habits.target(self.graph.resolver(), from, to);
        // A bare name is relative too, and may be another note's.
        let found = self.graph.resolver().resolve(from, Address::wiki(&target));
        if self.habits.links != LinkSyntax::Markdown
            && found.is_some_and(|found| *found.path != *to)
        {
            target = format!("./{}", without_markdown_extension(name_of(to)));
        }
        self.habits.link(&target, None, &title.replace(['[', ']', '|'], ""))
    }
}

/// The sections that a caller names, in the order of the note.
fn chosen<'a>(page: &'a Page, asked: &[String]) -> Result<Vec<Section<'a>>, WikiError> {
    if !(1..=MOST_SECTIONS).contains(&asked.len()) {
        return Err(WikiError::BadArgument(format!(
            "name from 1 to {MOST_SECTIONS} sections, by their headings"
        )));
    }
    let mut sections: Vec<Section> =
        asked.iter().map(|name| page.section(name)).collect::<Result<_, _>>()?;
    sections.sort_by_key(|section| section.whole.start);
    match sections.windows(2).find(|pair| pair[1].whole.start < pair[0].whole.end) {
        Some([outer, inner]) => Err(WikiError::BadArgument(format!(
            "the section {:?} lies within {:?}; name only one of them",
            inner.title, outer.title
        ))),
        _ => Ok(sections),
    }
}

/// A section as the prose of a note: its heading is an H1, and it has the footnotes that it uses.
fn promoted(page: &Page, section: &Section) -> String {
    let (whole, raised) = (section.whole.clone(), section.level - 1);
    let (mut text, mut copied) = (String::new(), whole.start);
    for heading in
        page.markdown.headings.iter().filter(|own| raised > 0 && whole.contains(&own.range.start))
    {
        let marks = "#".repeat((heading.level - raised).into());
        text.extend([
            &page.text[copied..heading.range.start],
            &marks,
            " ",
            &page.text[heading.text.clone()],
            "\n",
        ]);
        copied = heading.range.end;
    }
    text += &page.text[copied..whole.end];
    let others = [&page.text[..whole.start], &page.text[whole.end..]].concat();
    with_needed_definitions(text.trim_end(), &others, [&text, "", ""]) + "\n"
}

/// The note with `link(n)` for the content of its `n`th section, and the footnotes that it still uses.
fn remainder(page: &Page, sections: &[Section], link: impl Fn(usize) -> String) -> Page {
    let contents = || sections.iter().map(|section| section.content_start..section.whole.end);
    let kept = page.with_edits(contents().map(|content| (content, String::new())));
    page.with_edits(contents().enumerate().map(|(nth, content)| {
        let text =
            with_needed_definitions(&link(nth), &page.text[content.clone()], [&kept.text, "", ""]);
        let gap = if content.end < page.text.len() { "\n" } else { "" };
        (content.clone(), format!("{}{text}\n{gap}", page.gap_before(content.start)))
    }))
}

/// The words of a heading, without the markup of its links and emphasis.
fn plain(title: &str, graph: &Graph) -> String {
    let page = Page::parse(title.to_owned());
    let labels = page.written_links(graph.resolver()).into_iter().map(|link| {
        let written =
            title[link.span.range.clone()].trim_start_matches('!').trim_start_matches('[');
        let mut words = written.split(']').next().unwrap_or_default().split('|');
        let is_label = |words: &&str| !words.starts_with(&link.target);
        let label = words.clone().find(is_label).or(words.next());
        (link.span.range.clone(), label.unwrap_or_default().to_owned())
    });
    let mut labels = Vec::from_iter(labels);
    labels.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    labels.retain(|(range, _)| range.end <= title.len());
    crate::one_line(&page.with_edits(labels).text.replace(['*', '`'], ""))
}
