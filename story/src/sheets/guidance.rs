//! What a writer must keep in mind, though it is about nobody and nothing: the rules of the book and
//! its world, and the author's intent. Also the lines that say how somebody stands now.

use std::ops::Range;

use super::calendar::Named;
use super::markup::Markup;
use super::{Calendar, Topic};

const CURRENT: &str =
    "current|currently|currentstate|currentstatus|now|当前|当前状态|现状|最新状态";

/// The stretches of a file that guide the writing, each with its topic. `topic` is the file's own.
pub(crate) fn guidance(text: &str, topic: Option<Topic>) -> Vec<(Topic, Range<usize>)> {
    let calendar = Calendar::default();
    let page = Markup::parse(text, &calendar);
    let topic = topic.filter(|topic| *topic <= Topic::Style);
    let mut found = Vec::new();
    // A bible or an outline keeps its rules, or its world, in a section far from its start.
    if !matches!(topic, Some(Topic::Focus | Topic::Rules | Topic::Intent | Topic::Style)) {
        let mut covered = 0;
        for section in page.sections.iter().filter(|it| it.level > 1 && it.level < 4) {
            let own = Topic::of(&text[section.title.clone()]);
            // An outline's "rules" are mostly about how to plot.
            let own = own.filter(|own| {
                topic.is_some()
                    || *own != Topic::Rules
                    || page.words(&section.title).has("world|世界")
            });
            if let Some(own @ (Topic::Rules | Topic::Intent | Topic::World)) = own
                && section.range.start >= covered
            {
                covered = section.range.end;
                found.push((own, page.trim(section.range.clone(), &['-'])));
            }
        }
    }
    // InkOS keeps a book's rules in front matter, where other notes keep their dates.
    let start = if topic == Some(Topic::Rules) { 0 } else { page.body };
    found.extend(topic.map(|topic| (topic, page.trim(start..text.len(), &[]))));
    // A new project's files hold only a heading and a prompt in brackets.
    let is_written = |line: Range<usize>| !text[line].starts_with(['#', '(', '（', '<', '[']);
    found.retain(|(_, range)| page.lines(range.clone()).any(is_written));
    found
}

/// The last line of a text that says how somebody stands: one labelled `Current` in their own entry,
/// or else one that opens with one of their `names`, or the section under one.
pub(crate) fn latest_state(text: &str, names: Option<&[&str]>) -> Option<Range<usize>> {
    let calendar = Calendar::default();
    let page = Markup::parse(text, &calendar);
    // Of a sheet with a section for each chapter, only the latest counts.
    let dated = page
        .sections
        .iter()
        .filter_map(|it| Some((Named::within(&text[it.title.clone()])?.last, it)));
    let latest = dated.max_by_key(|it| it.0).filter(|_| names.is_some());
    let lines = page.lines(latest.map_or(0..text.len(), |it| it.1.range.clone()));
    let lines = lines.filter(|line| match (names, page.field(line.clone())) {
        (None, Some(field)) => page.is_label(&field.label, CURRENT) && !field.value.is_empty(),
        (Some(names), Some(field)) => names.contains(&&*page.plain(&field.label)),
        (Some(names), None) => {
            text[line.clone()].split('|').nth(1).is_some_and(|it| names.contains(&it.trim()))
        }
        (None, None) => false,
    });
    let under_name = page
        .sections
        .iter()
        .filter(|it| names.is_some_and(|names| names.contains(&&*page.plain(&it.title))));
    let under_name = under_name
        .filter(|it| latest.is_none_or(|latest| latest.1.range.contains(&it.range.start)));
    lines.last().or(under_name.map(|it| page.trim(it.range.clone(), &[])).next_back())
}
