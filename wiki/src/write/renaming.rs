//! Renaming a tag or a heading wherever it is used.

use std::collections::BTreeSet;

use foldhash::HashMap;
use inkdex_formats::is_canvas;
use inkdex_text::paths::{covers, extension_of, folder_of, name_key};

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::links::anchors::letters;
use crate::links::canvas::{self, Card};
use crate::links::graph::Graph;
use crate::links::headings::{Outline, without_id};
use crate::links::relink::Fate;
use crate::links::resolver::Address;
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::note::retag::Retag;
use crate::one_line;
use crate::rules::Rules;
use crate::write::plan::{Plan, Planner, Rearrangement, add_notes_with_asides, linked_folders};

impl Wiki {
    /// Plans to rename a tag in the notes and canvases that `scope`, a note or a folder, covers.
    pub(crate) fn plan_tag_renaming(
        &self,
        retag: Retag,
        scope: &str,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        let (rules, attachments) = (self.rules()?, self.attachments());
        let tagged = graph
            .nodes()
            .filter(|(_, node)| node.note.tags.iter().any(|tag| retag.of(tag).is_some()));
        let mut paths = BTreeSet::from_iter(tagged.map(|(path, _)| path));
        add_notes_with_asides(self, graph, &mut paths);
        let can_have_tags = |path: &&str| is_canvas(path) || extension_of(path) == "base";
        paths.extend(
            attachments
                .iter()
                .map(String::as_str)
                .filter(can_have_tags)
                .filter(|path| !self.is_ignored(path)),
        );
        let linked = linked_folders(self, &paths);
        paths.retain(|path| covers(scope, path) && !linked.contains(folder_of(path)));
        Plan::of_each(&Vec::from_iter(paths), |path| self.retag(path, retag, &rules, graph))
    }

    fn retag(
        &self,
        path: &str,
        retag: Retag,
        rules: &Rules,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        let mut plan = Plan::default();
        let Some(file) = self.read_listed(path)? else { return Ok(plan) };
        let page = &file.page;
        plan.name_asides(path, page, |text, is_query| is_query && retag.is_in(text));
        let edited = match extension_of(path) {
            "base" if retag.is_in(page.text()) => {
                Err(WikiError::argument("a base cannot be rewritten safely"))
            }
            "base" => return Ok(plan),
            _ if is_canvas(path) => retagged_canvas(page, retag),
            _ => page.retagged(retag),
        };
        let step = edited.and_then(|edited| {
            if edited.text != page.text {
                self.check_rewritable(&file, graph)?;
                rules.check(path, Some(page), &edited)?;
                plan.name_broken_anchors(graph, &file, &edited);
                return file.step_to(&edited).map(Some);
            }
            Ok(None)
        });
        match step {
            Ok(step) => plan.steps.extend(step),
            Err(error @ WikiError::Rules(_)) => return Err(error),
            Err(error) => plan.name_unmended(path, format!("it keeps the old tag, since {error}")),
        }
        Ok(plan)
    }

    /// Plans to rename a heading of one note, which `from` names as it would a section.
    pub(crate) fn plan_heading_renaming(
        &self,
        file: NoteFile,
        from: &str,
        to: &str,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        self.check_writable(&file)?;
        self.follow_headings(&[Retitled::new(file, from, to)?], graph)
    }

    /// Plans to rename a heading in each note under `folder` that has it.
    pub(crate) fn plan_headings_renaming(
        &self,
        folder: &str,
        from: &str,
        to: &str,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        let title = name_key(&one_line(from.trim().trim_start_matches('#')));
        let has_it = |anchors: &str| {
            anchors.lines().any(|own| name_key(&one_line(without_id(own))) == title)
        };
        let notes = graph.nodes().filter(|(path, node)| {
            covers(folder, path) && !is_canvas(path) && has_it(&node.note.anchors)
        });
        let (mut retitled, mut passed_over) = (Vec::new(), Plan::default());
        for path in BTreeSet::from_iter(notes.map(|(path, _)| path)) {
            let Some(file) = self.read_listed(path)? else { continue };
            match self.check_writable(&file).and_then(|()| Retitled::new(file, from, to)) {
                Ok(note) => retitled.push(note),
                Err(WikiError::NoSection { .. }) => {}
                Err(error) => {
                    passed_over.name_unmended(path, format!("it keeps the old heading: {error}"))
                }
            }
        }
        Ok(self.follow_headings(&retitled, graph)?.and(passed_over))
    }

    fn follow_headings(&self, retitled: &[Retitled], graph: &Graph) -> Result<Plan, WikiError> {
        let (rules, dialect) = (self.rules()?, graph.resolver().dialect());
        let by_path: HashMap<&str, &Retitled> =
            retitled.iter().map(|note| (&*note.file.path, note)).collect();
        let fate = |path: &str, link: Address| match by_path.get(path) {
            Some(note) => Fate::Goes {
                path: path.to_owned(),
                anchor: note.new.respelt(&note.old, link, dialect, Some),
            },
            None => Fate::Same,
        };
        Planner::with(self, graph, Rearrangement::default(), &fate, |planner| {
            let own = Plan::of_each(retitled, |note| {
                rules.check(&note.file.path, Some(&note.file.page), &note.new.page)?;
                planner.edit(&note.file, &note.new.page)
            })?;
            planner.finish(own, &Vec::from_iter(by_path.keys().copied()))
        })
    }
}

/// A note in which one heading gets another title.
struct Retitled {
    file: NoteFile,
    old: Outline,
    new: Outline,
}

impl Retitled {
    fn new(file: NoteFile, from: &str, to: &str) -> Result<Self, WikiError> {
        let page = &file.page;
        let to = to.trim();
        let to = to.trim_start_matches('#').strip_prefix(' ').unwrap_or(to).trim();
        if letters(to).is_empty() || to.contains(['\n', '\r']) {
            return Err(WikiError::argument(
                "a heading is one line, with a letter or a digit in it",
            ));
        }
        let headings = &page.markdown.headings;
        let is_named = |at: &usize| {
            name_key(without_id(&page.text[headings[*at].text.clone()])) == name_key(from.trim())
        };
        let number = match page.section(from) {
            Ok(section) => {
                headings.partition_point(|heading| heading.range.start < section.whole.start)
            }
            Err(error @ WikiError::NoSection { .. }) => {
                (0..headings.len()).find(is_named).ok_or(error)?
            }
            Err(error) => return Err(error),
        };
        let old = Outline::new(page.clone());
        if old.titled(to).iter().any(|&other| other != number) {
            return Err(WikiError::BadArgument(format!(
                "{} has another heading {to:?}, and links could not tell the two apart",
                file.path
            )));
        }
        let text = headings[number].text.clone();
        let title = text.start..text.start + without_id(&page.text[text]).len();
        let new = Outline::new(page.replaced(title, to));
        if new.titled(without_id(to)) != [number] {
            return Err(WikiError::BadArgument(format!(
                "{to:?} would not read as a heading in {}",
                file.path
            )));
        }
        Ok(Self { file, old, new })
    }
}

fn retagged_canvas(page: &Page, retag: Retag) -> Result<Page, WikiError> {
    let mut edits = Vec::new();
    for card in canvas::cards(page.text()).unwrap_or_default() {
        if let Card::Text(text) = card {
            let edited = Page::parse(text.value.clone()).retagged(retag)?;
            edits.extend((edited.text != text.value).then(|| text.set(edited.text())));
        }
    }
    Ok(page.with_edits(edits))
}
