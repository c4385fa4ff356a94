//! A note's sections: finding the one that a caller names, and where a long note could be cut.

use std::ops::Range;

use inkdex_formats::markdown::without_attributes;
use inkdex_text::paths::name_key;
use serde::Serialize;

use crate::error::WikiError;
use crate::note::page::{Page, line_ends};
use crate::one_line;

const MAX_LISTED: usize = 40;

#[derive(Clone, Debug)]
pub(crate) struct Section<'a> {
    pub title: &'a str,
    pub level: u8,
    pub line: u32,
    /// From its heading to the next that is not deeper.
    pub whole: Range<usize>,
    pub content_start: usize,
    parent: Option<usize>,
}

impl Section<'_> {
    pub fn is_titled(&self, title: &str) -> bool {
        let key = |title| name_key(&one_line(without_attributes(title)));
        key(self.title) == key(title)
    }

    fn label(&self) -> String {
        format!("{}@{}", self.title, self.line)
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Split {
    pub path: String,
    pub lines: u32,
    pub limit: u32,
    pub over_limit: bool,
    /// Each starts a part that could become a note.
    pub splits: Vec<SplitPoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SplitPoint {
    pub line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    pub lines: u32,
}

impl Page {
    pub(crate) fn sections(&self) -> Vec<Section<'_>> {
        let mut sections: Vec<Section> = Vec::new();
        let (mut line, mut counted) = (1, 0);
        for heading in &self.markdown.headings {
            let start = heading.range.start;
            line += line_ends(&self.text[std::mem::replace(&mut counted, start)..start]);
            let mut parent = sections.len().checked_sub(1);
            while let Some(ended) = parent.filter(|&open| sections[open].level >= heading.level) {
                sections[ended].whole.end = start;
                parent = sections[ended].parent;
            }
            sections.push(Section {
                title: &self.text[heading.text.clone()],
                level: heading.level,
                line,
                whole: start..self.text.len(),
                content_start: heading.range.end,
                parent,
            });
        }
        sections
    }

    /// Takes `Tides`, `## Tides`, `Port > Tides`, `Port#Tides` or `Tides@12`.
    pub(crate) fn section(&self, asked: &str) -> Result<Section<'_>, WikiError> {
        let sections = self.sections();
        let title = asked.trim().trim_start_matches('#');
        let level = asked.trim().len() - title.len();
        let is_plain = |section: &&Section| {
            section.is_titled(title) && (level == 0 || usize::from(section.level) == level)
        };
        let is_placed = |section: &&Section| {
            let mut names = title.rsplit(['>', '#']);
            let mut above = std::iter::successors(section.parent, |&inner| sections[inner].parent);
            section.label() == title.trim()
                || names.next().is_some_and(|own| section.is_titled(own))
                    && names.all(|name| above.any(|outer| sections[outer].is_titled(name)))
        };
        let mut found: Vec<&Section> = sections.iter().filter(is_plain).collect();
        if found.is_empty() {
            found.extend(sections.iter().filter(is_placed));
        }
        let asked = asked.to_owned();
        match found[..] {
            [only] => Ok(only.clone()),
            [] => Err(WikiError::NoSection { asked, known: labels(&sections) }),
            _ => Err(WikiError::AmbiguousSection { asked, candidates: labels(found) }),
        }
    }

    /// Cuts at the highest headings that leave parts within `limit`, else between paragraphs.
    pub fn split_points(&self, limit: u32) -> Vec<SplitPoint> {
        let first = self.line_at(self.body().start);
        let end = self.line_at(self.text.trim_end().len()) + 1;
        let cuts = self.possible_cuts();
        let mut starts: Vec<&Cut> = Vec::new();
        let mut start = first;
        while end.saturating_sub(start) > limit {
            let later = &cuts[cuts.partition_point(|cut| cut.line <= start)..];
            let within = later.iter().take_while(|cut| cut.line <= start + limit);
            // A part of a few lines is no note, however high its heading.
            let merit = |cut: &&Cut| (cut.line - start > limit / 5, u8::MAX - cut.depth, cut.line);
            let Some(cut) = within.max_by_key(merit).or(later.first()) else { break };
            start = cut.line;
            starts.push(cut);
        }
        let ends = starts.iter().skip(1).map(|cut| cut.line).chain([end]);
        let points = starts.iter().zip(ends).map(|(cut, end)| SplitPoint {
            line: cut.line,
            heading: cut.heading.map(str::to_owned),
            lines: end - cut.line,
        });
        points.collect()
    }

    fn possible_cuts(&self) -> Vec<Cut<'_>> {
        let mut sections = self.sections().into_iter().peekable();
        let mut fences = self.markdown.fences.iter().peekable();
        let (mut cuts, mut at, mut after_blank) = (Vec::new(), 0, false);
        for (text, line) in self.text.split_inclusive('\n').zip(1..) {
            fences.next_if(|fence| fence.end <= at);
            let in_code = fences.peek().is_some_and(|fence| fence.start < at);
            let is_blank = text.trim().is_empty();
            if let Some(section) = sections.next_if(|section| section.line == line) {
                cuts.push(Cut { line, depth: section.level, heading: Some(section.title) });
            } else if !in_code && !is_blank {
                cuts.push(Cut { line, depth: if after_blank { 7 } else { 8 }, heading: None });
            }
            (at, after_blank) = (at + text.len(), is_blank);
        }
        cuts
    }
}

struct Cut<'a> {
    line: u32,
    /// A heading's level; then a paragraph; then any line.
    depth: u8,
    heading: Option<&'a str>,
}

pub(crate) fn labels<'a>(sections: impl IntoIterator<Item = &'a Section<'a>>) -> Vec<String> {
    sections.into_iter().take(MAX_LISTED).map(Section::label).collect()
}
