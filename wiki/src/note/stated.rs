//! What a note says of its own title and dates outside the keys that should hold them.

use inkdex_text::paths::{name_of, slug, without_markdown_extension};
use jiff::Timestamp;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::note::dates;
use crate::note::page::Page;

/// What other programs and people call `created`, as slugs. The surest comes first.
pub const CREATED: [&str; 12] = [
    "created",
    "created-at",
    "createdat",
    "created-on",
    "date-created",
    "creation-date",
    "created-date",
    "created-time",
    "创建时间",
    "创建日期",
    "date",
    "日期",
];
/// The same for `updated`.
pub const UPDATED: [&str; 13] = [
    "updated",
    "updated-at",
    "updatedat",
    "last-updated",
    "date-updated",
    "modified",
    "date-modified",
    "last-modified",
    "last-modified-at",
    "modification-date",
    "lastmod",
    "更新时间",
    "修改时间",
];
/// How far down the prose a line such as `Date: 2026-03-01` is about the note itself.
const OPENING_LINES: usize = 6;

impl Page {
    /// The words of the H1 that is the note's title: one that says `name`, or else the only one,
    /// if no prose comes before it. Of several, the first is a section like the others.
    pub(crate) fn title_heading(&self, name: &str) -> Option<String> {
        let mut headings = self.sections();
        headings.retain(|section| section.level == 1);
        let mut titles = headings.iter().filter_map(|section| plain(section.title));
        titles.find(|title| slug(title) == slug(name)).or_else(|| {
            let [only] = &headings[..] else { return None };
            let above = self.text[self.markdown.body_start..only.whole.start].lines();
            let is_ornament = |line: &str| {
                let is_tags = line
                    .split_whitespace()
                    .all(|word| word.len() > 1 && word.starts_with('#') && !word.starts_with("##"));
                is_tags || ["![", "[![", "<", "%%"].iter().any(|mark| line.starts_with(mark))
            };
            plain(only.title).filter(|_| above.map(str::trim).all(is_ornament))
        })
    }

    /// The value for a missing `created` or `updated`: what the note or its `path` states, and only
    /// failing that the day it was `modified`. `None` if what is stated has two readings.
    pub(crate) fn first_date(&self, key: &str, path: &str, modified: Timestamp) -> Option<String> {
        let is_created = key == "created";
        let own = self.labelled(if is_created { &CREATED } else { &UPDATED });
        let other = self.labelled(if is_created { &UPDATED } else { &CREATED });
        let read = |value: &str| dates::mended(value).or_else(|| dates::stated_in(value));
        let path = without_markdown_extension(path);
        let title = self.properties.text("title").map(str::to_owned);
        let title = title.or_else(|| self.title_heading(name_of(path))).unwrap_or_default();
        let named = || [name_of(path), path, &title].into_iter().find_map(dates::stated_in);
        match (own, other) {
            (Some(value), _) => read(value),
            (None, Some(value)) if is_created => named().or_else(|| read(value)),
            (None, Some(value)) => read(value),
            (None, None) if dates::is_unclear_in(name_of(path)) => named(),
            (None, None) => Some(named().unwrap_or_else(|| dates::day_of(modified))),
        }
    }

    /// What follows the first of `labels` that is a key, or opens one of the first lines of prose.
    fn labelled(&self, labels: &[&str]) -> Option<&str> {
        let keys = self.properties.0.iter().take(200).map(|(key, _)| key);
        let keys = keys.filter_map(|key| Some((slug(key), self.properties.text(key)?)));
        let lines = self.text[self.body()].lines().filter(|line| !line.is_empty());
        let lines = lines.take(OPENING_LINES).filter_map(|line| line.split_once([':', '：']));
        let lines = lines.map(|(key, value)| (slug(key), value.trim_matches([':', '*', ' '])));
        let stated: Vec<_> =
            keys.chain(lines).filter(|(_, value)| value.contains(char::is_numeric)).collect();
        labels.iter().find_map(|label| Some(stated.iter().find(|(key, _)| key == label)?.1))
    }
}

/// The words that a reader sees in a heading, unless it has none or is a template's placeholder.
fn plain(heading: &str) -> Option<String> {
    let line = format!("# {}", heading.rsplit_once(" ^").map_or(heading, |(title, _)| title));
    let options = Options::ENABLE_WIKILINKS | Options::ENABLE_HEADING_ATTRIBUTES;
    let shown = Parser::new_ext(&line, options)
        .take_while(|event| !matches!(event, Event::Start(Tag::Image { .. })));
    let words: String = shown
        .filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.into_string()),
            _ => None,
        })
        .collect();
    let is_placeholder = ["{{", "<%", "`="].iter().any(|mark| heading.contains(mark));
    Some(words.trim().to_owned()).filter(|words| !words.is_empty() && !is_placeholder)
}
