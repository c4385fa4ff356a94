//! A vault against its schema: its tags, and the state of the whole.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use inkdex_formats::is_canvas;
use inkdex_storage::{Note, Notice};
use inkdex_text::paths::name_key;
use rayon::prelude::*;
use serde::Serialize;

use super::cursor::{id, joined};
use super::reply::Listing;
use super::{Session, VaultView};
use crate::error::WikiError;
use crate::links::queries::LinkState;
use crate::problem::Rule;
use crate::rules::Rules;
use crate::session::cursor::Window;
use crate::session::reply::Reply;
use crate::tally::{count_tags, ranked};

/// How well a vault keeps its rules, and the state of its links.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    /// How many notes it has.
    pub notes: usize,
    /// The notes that are not exempt from the rules.
    pub checked: usize,
    /// The checked notes that break no rule.
    pub compliant: usize,
    /// The compliant notes in percent of the checked notes, rounded down to one decimal.
    pub compliance: f64,
    /// How many notes break each rule.
    pub by_rule: BTreeMap<Rule, usize>,
    /// How many notes have each `type`.
    pub by_type: BTreeMap<String, usize>,
    /// How many notes have each `author`.
    pub authors: BTreeMap<String, usize>,
    /// Tags in use that the taxonomy lacks, most used first.
    pub tag_drift: Vec<TagCount>,
    /// The notes over the line limit, longest first.
    pub oversized: Vec<Oversized>,
    /// The links from one note to another file.
    pub links: usize,
    /// The links that lead to no note.
    pub dead_links: usize,
    /// The links to an image or another file that is not there.
    pub missing_attachments: usize,
    /// The links that several notes fit.
    pub ambiguous_links: usize,
    /// The links to a heading or block that is not there.
    pub missing_anchors: usize,
    /// The cursor of the next page of the lists, if any goes on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

/// A tag, and how many notes have it.
#[derive(Clone, Debug, Serialize)]
pub struct TagCount {
    pub tag: String,
    pub count: usize,
    /// The nearest valid tags, if this is not one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nearest: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Oversized {
    pub path: String,
    pub lines: u32,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct VaultStats {
    pub vault: String,
    pub notes: usize,
    pub bytes: u64,
    pub index_bytes: u64,
    pub revision: u64,
    pub tags: usize,
    pub links: usize,
    pub dead_links: usize,
    pub compliance: f64,
}

impl Session<'_> {
    /// The vault's health.
    pub fn health(&self, window: Window) -> Result<Reply<Health>, WikiError> {
        self.view(|view| {
            let rules = view.wiki.rules()?;
            Ok(Reply::new(view.health(&rules, window)?).with(rules.notice()).with(view.problems()))
        })
    }

    /// The vault's main counts.
    pub fn stats(&self) -> Result<Reply<VaultStats>, WikiError> {
        self.view(|view| {
            let Health { notes, links, dead_links, compliance, .. } =
                view.health(&view.wiki.rules()?, Window::new(None, 0))?;
            let nodes = view.graph.nodes().map(|(_, node)| node);
            let stats = VaultStats {
                vault: self.vault.name.clone(),
                bytes: nodes.clone().map(|node| node.stamp.size).sum(),
                index_bytes: self.index.bytes(),
                revision: view.snapshot.revision(),
                tags: count_tags(nodes.map(|node| &node.note)).len(),
                notes,
                links,
                dead_links,
                compliance,
            };
            Ok(Reply::new(stats).with(view.problems()))
        })
    }

    /// The tags in use, most used first.
    pub fn list_tags(&self, window: Window) -> Listing<TagCount> {
        self.view(|view| {
            let (rules, tags) =
                (view.wiki.rules()?, count_tags(view.graph.nodes().map(|(_, node)| &node.note)));
            let page =
                window.of_ranked("tags", &self.vault.name, tags, |(tag, _)| id(name_key(tag)))?;
            Ok(Reply::new(page.map(|tag| counted(&rules, tag))))
        })
    }
}

struct NoteHealth<'a> {
    path: &'a str,
    note: &'a Note,
    /// `None` for an exempt note.
    broken: Option<Vec<Rule>>,
    dead_links: usize,
    missing_attachments: usize,
    ambiguous_links: usize,
    missing_anchors: usize,
}

impl VaultView<'_> {
    /// The vault's health. `window` applies to each of the lists.
    pub fn health(&self, rules: &Rules, window: Window) -> Result<Health, WikiError> {
        let judged: Vec<NoteHealth> = self
            .graph
            .par_nodes()
            .map(|(path, node)| self.judge(rules, path, &node.note))
            .collect();
        let checked =
            || judged.iter().filter_map(|one| Some((one.path, one.note, one.broken.as_ref()?)));
        let (count, compliant) =
            (checked().count(), checked().filter(|(.., broken)| broken.is_empty()).count());
        let breaking = |rule| checked().filter(move |(.., broken)| broken.contains(&rule));
        let mut drift = count_tags(breaking(Rule::Tag).map(|(_, note, _)| note));
        drift.retain(|(tag, _)| !rules.allows_tag(tag));
        let mut oversized: Vec<_> = breaking(Rule::Length)
            .map(|(path, note, _)| (Reverse(note.body_lines), path))
            .collect();
        oversized.sort_unstable();
        let types = ranked(judged.iter().filter_map(|one| one.note.kind.as_deref()));
        let authors = ranked(judged.iter().filter_map(|one| one.note.fields.text("author")));
        let windows = window.split::<4>();
        let types = windows[0].of_ranked("byType", (), types, |(kind, _)| id(kind))?;
        let authors = windows[1].of_ranked("authors", (), authors, |(name, _)| id(name))?;
        let drift = windows[2].of_ranked("tagDrift", (), drift, |(tag, _)| id(name_key(tag)))?;
        let oversized = windows[3].of_ranked("oversized", (), oversized, |(_, path)| id(path))?;
        let named = |counts: Vec<(&str, usize)>| {
            counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect()
        };
        Ok(Health {
            next_cursor: joined([
                &types.next_cursor,
                &authors.next_cursor,
                &drift.next_cursor,
                &oversized.next_cursor,
            ]),
            notes: judged.iter().filter(|one| !is_canvas(one.path)).count(),
            checked: count,
            compliant,
            compliance: (compliant * 1000).checked_div(count).unwrap_or(1000) as f64 / 10.0,
            by_rule: ranked(checked().flat_map(|(.., broken)| broken).copied())
                .into_iter()
                .collect(),
            by_type: named(types.items),
            authors: named(authors.items),
            tag_drift: drift.map(|tag| counted(rules, tag)).items,
            oversized: oversized
                .map(|(lines, path)| Oversized { path: path.into(), lines: lines.0 })
                .items,
            links: judged.iter().map(|one| one.note.links.len()).sum(),
            dead_links: judged.iter().map(|one| one.dead_links).sum(),
            missing_attachments: judged.iter().map(|one| one.missing_attachments).sum(),
            ambiguous_links: judged.iter().map(|one| one.ambiguous_links).sum(),
            missing_anchors: judged.iter().map(|one| one.missing_anchors).sum(),
        })
    }

    fn judge<'a>(&self, rules: &Rules, path: &'a str, note: &'a Note) -> NoteHealth<'a> {
        let broken = (!rules.exempts(path)).then(|| {
            let mut broken: Vec<Rule> = rules.faults(note).iter().map(|fault| fault.rule).collect();
            broken.dedup();
            broken
        });
        let mut judged = NoteHealth {
            path,
            note,
            broken,
            dead_links: 0,
            missing_attachments: 0,
            ambiguous_links: 0,
            missing_anchors: 0,
        };
        for fault in
            self.attachments.link_faults(path, note).filter(|_| rules.checks_links_of(path))
        {
            match fault.state {
                LinkState::Dead => judged.dead_links += 1,
                LinkState::NoAttachment => judged.missing_attachments += 1,
                LinkState::Ambiguous(_) => judged.ambiguous_links += 1,
                LinkState::NoAnchor(_) => judged.missing_anchors += 1,
            }
        }
        judged
    }

    /// The files that were skipped or read in part.
    pub(super) fn problems(&self) -> impl Iterator<Item = Notice> {
        self.snapshot.files().iter().flat_map(|file| file.notices())
    }
}

fn counted(rules: &Rules, (tag, count): (&str, usize)) -> TagCount {
    let nearest = if rules.allows_tag(tag) { Vec::new() } else { rules.nearest_tags(tag) };
    TagCount {
        tag: tag.to_owned(),
        count,
        nearest: nearest.into_iter().map(str::to_owned).collect(),
    }
}
