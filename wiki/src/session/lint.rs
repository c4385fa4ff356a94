//! What is wrong with a note, line by line, and how to put it right.

use inkdex_storage::{Note, Notice};
use rayon::iter::Either;
use rayon::prelude::*;
use serde::Serialize;

use super::reply::Listing;
use super::{Naming, Session, VaultView};
use crate::error::WikiError;
use crate::links::queries::LinkState;
use crate::note::page::Page;
use crate::problem::{Problem, Rule};
use crate::rules::Rules;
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
                (wiki.rules()?, page.note(), path.clone().unwrap_or_default());
            let links = view
                .graph
                .link_faults(&home, &note)
                .filter(|fault| !matches!(fault.state, LinkState::NoAnchor(_)));
            let notices: Vec<Notice> = links.map(|fault| view.graph.notice(&fault)).collect();
            Ok(Reply::new(view.findings(&rules, path.clone(), &page))
                .with(rules.notice())
                .with(notices))
        })
    }

    /// The findings of every note that has any, in reading order.
    pub fn lint(&self) -> Listing<Findings> {
        self.view(|view| {
            let (rules, notes) = (view.wiki.rules()?, view.graph.in_order().collect::<Vec<_>>());
            let faulty = notes.into_par_iter().filter(|(path, node)| {
                !rules.exempts(path)
                    && (!rules.faults(&node.note).is_empty()
                        || view.anchor_problems(&rules, path, &node.note).next().is_some())
            });
            let (findings, unread): (Vec<Findings>, Vec<Notice>) =
                faulty.partition_map(|(path, _)| match view.wiki.read(path) {
                    Ok(file) => Either::Left(view.findings(&rules, Some(path.into()), &file.page)),
                    Err(error) => Either::Right(error.notice().at(path)),
                });
            Ok(Reply::new(Paged {
                key: "notes",
                total: Some(findings.len()),
                items: findings,
                next_cursor: None,
            })
            .with(unread)
            .with(rules.notice())
            .with(view.problems()))
        })
    }
}

impl VaultView<'_> {
    fn findings(&self, rules: &Rules, path: Option<String>, page: &Page) -> Findings {
        let (note, home) = (page.note(), path.as_deref().unwrap_or_default());
        let mut problems = Vec::new();
        if path.is_none() || !rules.exempts(home) {
            problems = rules.explain(page, &rules.faults(&note));
            problems.extend(
                self.anchor_problems(rules, home, &note).take(crate::problem::MAX_PROBLEMS),
            );
            problems.sort_by_key(|problem| problem.line);
        }
        Findings { path, valid: problems.is_empty(), problems }
    }

    fn anchor_problems<'a>(
        &'a self,
        rules: &'a Rules,
        path: &'a str,
        note: &'a Note,
    ) -> impl Iterator<Item = Problem> {
        let faults = self.graph.link_faults(path, note).filter(|_| rules.applies(Rule::Anchor));
        faults.filter_map(move |fault| {
            let LinkState::NoAnchor(target) = &fault.state else { return None };
            let anchors = &self
                .graph
                .get(target)
                .filter(|_| target != path)
                .map_or(note, |node| &node.note)
                .anchors;
            let known: Vec<&str> = anchors.lines().take(12).collect();
            let fix = format!("Drop the anchor, or use one that it has: {}.", known.join(", "));
            Some(Problem {
                rule: Rule::Anchor,
                line: fault.line,
                message: self.graph.describe(&fault),
                fix,
            })
        })
    }
}
