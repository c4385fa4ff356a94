//! What is wrong with a note, line by line, and how to put it right.

use inkdex_storage::{Note, Notice};
use rayon::iter::Either;
use rayon::prelude::*;
use serde::Serialize;

use super::reply::Listing;
use super::{Naming, Session, VaultView};
use crate::error::WikiError;
use crate::links::queries::{LinkFault, LinkState};
use crate::note::page::Page;
use crate::problem::{MAX_PROBLEMS, Problem, Rule};
use crate::rules::Rules;
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};

/// What is wrong with one note.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// The note's path, unless only its text was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Whether it has no problem.
    pub valid: bool,
    /// Its problems, by line.
    pub problems: Vec<Problem>,
    /// How many more it has than a reply holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<usize>,
}

impl Session<'_> {
    /// Checks `text` as if it were the note at `path`, or else the note that is there.
    pub fn lint_note(
        &self,
        text: Option<&str>,
        path: Option<&str>,
    ) -> Result<Reply<Findings>, WikiError> {
        let wiki = self.wiki()?;
        let (path, page) = match (text, path) {
            (Some(text), _) => (path.map(|path| wiki.relative(path)).transpose()?, Page::new(text)),
            (None, Some(path)) => {
                self.read(&wiki, path, Naming::Link).map(|file| (Some(file.path), file.page))?
            }
            (None, None) => {
                return Err(WikiError::BadArgument("give body or path".into()));
            }
        };
        self.view(|view| {
            let (rules, note, home) =
                (wiki.rules()?, page.note(), path.as_deref().unwrap_or_default());
            // A write may link to what is not there yet, so in a draft that is no problem.
            let is_remark = |fault: &LinkFault| match fault.state {
                LinkState::NoAnchor(_) => false,
                LinkState::Ambiguous(_) => true,
                LinkState::Dead | LinkState::NoAttachment => text.is_some(),
            };
            let (remarks, faults): (Vec<_>, Vec<_>) =
                view.attachments.link_faults(home, &note).partition(is_remark);
            let mut problems = view.link_problems(&rules, home, &note, faults.into_iter());
            if path.is_none() || !rules.exempts(home) {
                problems.splice(..0, rules.explain(&page, &rules.faults(&note)));
            }
            Ok(Reply::new(Findings::new(path.clone(), problems, MAX_PROBLEMS))
                .with(rules.notice())
                .with(remarks.iter().map(|fault| view.graph.notice(fault))))
        })
    }

    /// The findings of the notes that have any, in reading order.
    pub fn lint(&self, window: Window) -> Listing<Findings> {
        self.view(|view| {
            let (rules, notes) = (view.wiki.rules()?, Vec::from_iter(view.graph.in_order()));
            let of_rules =
                |path, note| if rules.exempts(path) { Vec::new() } else { rules.faults(note) };
            let of_links = |path, note| {
                view.link_problems(&rules, path, note, view.attachments.link_faults(path, note))
            };
            let notes = notes.into_par_iter().map(|(path, node)| (path, &node.note));
            let faulty: Vec<(&str, &Note)> = notes
                .filter(|&(path, note)| {
                    !of_rules(path, note).is_empty() || !of_links(path, note).is_empty()
                })
                .collect();
            let Paged { key, items, total, next_cursor } =
                window.in_order("notes", "lint", &faulty, |(path, _)| path)?;
            let most = if window.limit == Window::ALL.limit { usize::MAX } else { MAX_PROBLEMS };
            let (items, unread): (_, Vec<Notice>) =
                items.into_par_iter().partition_map(|(path, note)| {
                    // Only a rule's line and fix need the text.
                    let explained = match of_rules(path, note) {
                        faults if faults.is_empty() => Ok(Vec::new()),
                        faults => {
                            view.wiki.read(path).map(|file| rules.explain(&file.page, &faults))
                        }
                    };
                    match explained.map(|problems| [problems, of_links(path, note)].concat()) {
                        Ok(problems) => {
                            Either::Left(Findings::new(Some(path.into()), problems, most))
                        }
                        Err(error) => Either::Right(error.notice().at(path)),
                    }
                });
            Ok(Reply::new(Paged { key, items, total, next_cursor })
                .with(unread)
                .with(rules.notice())
                .with(view.problems()))
        })
    }
}

impl Findings {
    fn new(path: Option<String>, mut problems: Vec<Problem>, most: usize) -> Self {
        problems.sort_by_key(|problem| problem.line);
        let more = problems.len().checked_sub(most).filter(|&more| more > 0);
        problems.truncate(most);
        Self { path, valid: problems.is_empty(), problems, more }
    }
}

impl VaultView<'_> {
    /// Those of a note's faulty links that the vault wants to hear of, each with its fix.
    fn link_problems<'a>(
        &self,
        rules: &Rules,
        path: &str,
        note: &Note,
        faults: impl Iterator<Item = LinkFault<'a>>,
    ) -> Vec<Problem> {
        let problems = faults.filter(|_| rules.checks_links_of(path)).filter_map(|fault| {
            let (rule, fix) = match &fault.state {
                LinkState::Ambiguous(_) => return None,
                LinkState::Dead => (Rule::Link, "Write that note, or correct the link.".into()),
                LinkState::NoAttachment => {
                    let folder = self.attachments.folder_for(path);
                    let place = if folder.is_empty() { "the vault".into() } else { folder + "/" };
                    (Rule::Attachment, format!("Put the file in {place}, or correct the link."))
                }
                LinkState::NoAnchor(target) => {
                    let other = self.graph.get(target).filter(|_| target != path);
                    let known = Vec::from_iter(
                        other.map_or(note, |node| &node.note).anchors.lines().take(12),
                    );
                    (
                        Rule::Anchor,
                        format!("Drop the anchor, or use one that it has: {}.", known.join(", ")),
                    )
                }
            };
            let message = self.graph.describe(&fault);
            rules.applies(rule).then_some(Problem { rule, line: fault.line, message, fix })
        });
        problems.collect()
    }
}
