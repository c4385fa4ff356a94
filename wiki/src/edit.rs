//! What each write does to a note's text.

use std::ops::Range;

use inkdex_pipeline::markdown::Value;
use inkdex_text::paths::name_key;

use crate::page::as_decoded;
use crate::section::labels;
use crate::{Page, WikiError, dates, one_line};

/// Each tag added or removed costs a parse of the note.
const MAX_TAGS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct NewNote {
    pub folder: String,
    pub title: String,
    pub body: String,
    pub kind: String,
    pub tags: Vec<String>,
    pub sources: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Update {
    pub body: Option<String>,
    pub section: Option<String>,
    pub find: Option<String>,
    pub replace: Option<String>,
    pub add_tags: Vec<String>,
    pub remove_tags: Vec<String>,
}

/// New text for a stretch of a page.
pub(crate) struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl NewNote {
    /// Other keys of a front matter block in the body are kept.
    pub(crate) fn compose(&self, author: Option<&str>) -> Result<Page, WikiError> {
        let given = Page::new(&self.body);
        given.check_front_matter()?;
        let title = self.title.trim();
        let body = given.text[given.body()].trim_end();
        refuse_front_matter(body)?;
        let heading =
            if given.note().opens_with_title { String::new() } else { heading(1, title) + "\n" };
        let today = dates::today();
        let mut page = Page::new("").set_text("title", title)?;
        page = page.set_plain("created", &today)?.set_plain("updated", &today)?;
        page = page.set_text("type", self.kind.trim())?.set_list("tags", &[])?;
        page = page.with_tags(&[self.tags.clone(), given.properties.tags()].concat())?;
        if !self.sources.is_empty() {
            page = page.set_list("sources", &self.sources)?;
        }
        if let Some(author) = author {
            page = page.set_text("author", author)?;
        }
        let front = page.with_keys_of(&given)?.text;
        Ok(Page::parse(format!("{front}\n{heading}{body}\n")))
    }
}

impl Update {
    /// The change to the text, if there is one besides tags.
    pub(crate) fn replacement(&self, page: &Page) -> Result<Option<Replacement>, WikiError> {
        let section = self.section.as_deref();
        let has_tags = !(self.add_tags.is_empty() && self.remove_tags.is_empty());
        match (&self.body, &self.find, &self.replace) {
            (Some(body), None, None) => match section {
                Some(section) => page.new_section(section, body).map(Some),
                None => page.new_body(body).map(Some),
            },
            (None, Some(find), Some(replace)) => {
                let range = page.only_match(&as_decoded(find), section)?;
                Ok(Some(Replacement { range, text: as_decoded(replace) }))
            }
            (None, None, None) if has_tags && section.is_none() => Ok(None),
            _ => Err(WikiError::argument(
                "give either body, or both find and replace (each may go with section), or tags to add or remove",
            )),
        }
    }
}

impl Page {
    fn new_body(&self, body: &str) -> Result<Replacement, WikiError> {
        let given = Page::new(body);
        given.check_front_matter()?;
        refuse_front_matter(&given.text[given.body()])?;
        let (range, mut text) = match &given.markdown.front_matter {
            Some(_) if self.fault.is_some() => (0..self.text.len(), given.text),
            Some(_) => (0..self.text.len(), given.with_keys_of(self)?.text),
            None => {
                let old = self.body();
                let is_unended = old.start > 0 && !self.text[..old.start].ends_with('\n');
                (old, "\n".repeat(is_unended.into()) + &given.text[given.body()])
            }
        };
        if !text.ends_with('\n') && self.text.ends_with('\n') {
            text.push('\n');
        }
        Ok(Replacement { range, text })
    }

    /// The heading stays unless `body` opens with one of the same level or title.
    fn new_section(&self, asked: &str, body: &str) -> Result<Replacement, WikiError> {
        let section = self.section(asked)?;
        let given = Page::parse(block(body)?);
        let has_heading = given.sections().first().is_some_and(|first| {
            first.whole.start == 0
                && (first.level == section.level || first.is_titled(section.title))
        });
        let start = if has_heading { section.whole.start } else { section.content_start };
        let old = &self.text[start..section.whole.end];
        let content = old.trim_matches('\n');
        if content.is_empty() {
            let gap = if section.whole.end < self.text.len() { "\n" } else { "" };
            let text = format!("{}{}\n{gap}", self.gap_before(start), given.text);
            return Ok(Replacement { range: start..section.whole.end, text });
        }
        let start = start + old.len() - old.trim_start_matches('\n').len();
        Ok(Replacement { range: start..start + content.len(), text: given.text })
    }

    fn only_match(&self, find: &str, section: Option<&str>) -> Result<Range<usize>, WikiError> {
        let within = section
            .map_or(Ok(0..self.text.len()), |asked| self.section(asked).map(|found| found.whole))?;
        let step =
            find.chars().next().ok_or_else(|| WikiError::argument("find is empty"))?.len_utf8();
        let next = |from: usize| self.text[from..within.end].find(find).map(|at| from + at);
        let first = next(within.start).ok_or(WikiError::NoMatch)?;
        match next(first + step) {
            None => Ok(first..first + find.len()),
            Some(second) => Err(WikiError::SeveralMatches {
                first: self.line_at(first),
                second: self.line_at(second),
            }),
        }
    }

    /// Adds a section, or adds to the one of that title. `None` if it holds `content` already.
    pub(crate) fn appended(&self, title: &str, content: &str) -> Result<Option<Self>, WikiError> {
        let (marks, title) = match title.trim().split_once(' ') {
            Some((marks, title)) if marks.bytes().all(|mark| mark == b'#') => (marks.len(), title),
            _ => (2, title),
        };
        let new_heading = heading(marks.clamp(2, 6), title);
        let title = new_heading.trim_start_matches('#').trim();
        let given = Page::parse(block(content)?);
        let own = given
            .sections()
            .into_iter()
            .next()
            .filter(|first| first.whole.start == 0 && first.is_titled(title));
        let content = given.text[own.map_or(0, |own| own.content_start)..].trim_start_matches('\n');
        if title.is_empty() || content.is_empty() {
            return Err(WikiError::argument("section_title and content must not be empty"));
        }
        let mut same = self.sections();
        same.retain(|section| section.level > 1 && section.is_titled(title));
        // The content may have headings of its own, and so reach past the section.
        let lines = format!("\n{content}\n");
        let ended = format!("{}\n", self.text);
        if same.iter().any(|section| {
            let from = ended.floor_char_boundary(section.content_start - 1);
            let reach = ended.floor_char_boundary(section.whole.end + lines.len());
            ended[from..reach].find(&lines).is_some_and(|at| from + at < section.whole.end)
        }) {
            return Ok(None);
        }
        let (at, text) = match &same[..] {
            [] => (self.text.len(), format!("{new_heading}\n{content}\n")),
            [only] if only.whole.end == self.text.len() => (only.whole.end, format!("{content}\n")),
            [only] => (only.whole.end, format!("{content}\n\n")),
            _ => {
                return Err(WikiError::AmbiguousSection {
                    asked: title.to_owned(),
                    candidates: labels(&same),
                });
            }
        };
        let addition = format!("{}{text}", self.gap_before(at));
        let page = self.replaced(at..at, &addition);
        let start = at + addition.len() - text.len();
        match page.markdown.fences.iter().find(|fence| fence.start < at && start < fence.end) {
            Some(open) => Err(WikiError::BadArgument(format!(
                "the code fence on line {} is never closed, so the section would be code",
                self.line_at(open.start)
            ))),
            None => Ok(Some(page)),
        }
    }

    /// What makes a blank line before text that is put at `at`.
    pub(crate) fn gap_before(&self, at: usize) -> &'static str {
        match self.text.as_bytes()[..at] {
            [] | [.., b'\n', b'\n'] => "",
            [.., b'\n'] => "\n",
            _ => "\n\n",
        }
    }

    pub(crate) fn with_tags(&self, tags: &[String]) -> Result<Self, WikiError> {
        let old = self.properties.tags();
        let mut known: Vec<String> = old.iter().map(|tag| name_key(tag)).collect();
        let mut added = Vec::new();
        for tag in tag_names(tags)? {
            if !known.contains(&name_key(tag)) {
                known.push(name_key(tag));
                added.push(tag.to_owned());
            }
        }
        match self.properties.get("tags") {
            _ if added.is_empty() => Ok(self.clone()),
            Some(Value::Text(_)) => self.set_list("tags", &[old, added].concat()),
            Some(Value::Map) => Err(WikiError::KeyNotEditable { key: "tags".into() }),
            _ => self.extend_list("tags", &added),
        }
    }

    pub(crate) fn without_tags(&self, tags: &[String]) -> Result<Self, WikiError> {
        let unwanted: Vec<String> = tag_names(tags)?.map(name_key).collect();
        let is_unwanted =
            |tag: &str| unwanted.contains(&name_key(tag.trim().trim_start_matches('#')));
        let mut page = self.clone();
        for key in ["tags", "tag"] {
            while let Some(shorter) = page.remove_item(key, is_unwanted)? {
                page = shorter;
            }
            let (gone, rest): (Vec<_>, Vec<_>) =
                page.properties.tags().into_iter().partition(|tag| is_unwanted(tag));
            if !gone.is_empty() && page.properties.get(key).is_some() {
                page = page.set_list(key, &rest)?;
            }
        }
        match page.markdown.tags.iter().find(|tag| is_unwanted(&page.text[(*tag).clone()])) {
            Some(inline) if page.text == self.text => Err(WikiError::BadArgument(format!(
                "#{} stands in the prose, on line {}; take it out with find and replace",
                &page.text[inline.clone()],
                page.line_at(inline.start)
            ))),
            _ => Ok(page),
        }
    }

    /// Sets `updated`, if the note has it.
    pub(crate) fn touched(self) -> Result<Self, WikiError> {
        match self.properties.get("updated") {
            Some(Value::Empty) => self.set_plain("updated", &dates::today()),
            Some(Value::Text(old)) if let Some(now) = dates::now_like(old) => {
                self.set_plain("updated", &now)
            }
            _ => Ok(self),
        }
    }

    /// Adds the keys that only `other` has, as they are written there.
    fn with_keys_of(self, other: &Self) -> Result<Self, WikiError> {
        let mut entries = other.entries();
        entries.retain(|(key, _)| self.properties.get(key).is_none());
        let lines: String = entries.iter().map(|(_, entry)| other.lines_of(entry)).collect();
        let page = self.with_front_lines(&lines);
        match entries
            .into_iter()
            .find(|(key, _)| page.properties.get(key) != other.properties.get(key))
        {
            Some((key, _)) => Err(WikiError::KeyNotEditable { key }),
            None => Ok(page),
        }
    }
}

/// A heading line in which `title` stays text: it makes no tag and no link.
pub(crate) fn heading(level: usize, title: &str) -> String {
    let text = format!(" {}", one_line(title)).replace(" #", " \\#").replace("[[", "\\[\\[");
    format!("{}{text}\n", "#".repeat(level))
}

fn tag_names(tags: &[String]) -> Result<impl Iterator<Item = &str>, WikiError> {
    if tags.len() > MAX_TAGS {
        return Err(WikiError::BadArgument(format!("a call takes at most {MAX_TAGS} tags")));
    }
    Ok(tags.iter().map(|tag| tag.trim().trim_start_matches('#')).filter(|tag| !tag.is_empty()))
}

/// A caller's text for the middle of a note, without blank lines around it.
fn block(text: &str) -> Result<String, WikiError> {
    let block = as_decoded(text).trim_start_matches('\n').trim_end().to_owned();
    refuse_front_matter(&block)?;
    Ok(block)
}

fn refuse_front_matter(text: &str) -> Result<(), WikiError> {
    let is_key = |key| Page::new(text).properties.get(key).is_some();
    if text.starts_with("---") && ["title", "type", "tags"].into_iter().any(is_key) {
        return Err(WikiError::argument(
            "the text would give the note a second front matter block",
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_front(yaml: &str) -> String {
        format!("---\nid: 007\n{yaml}day: 2026-03-01 # moved\n---\nText\n")
    }

    #[test]
    fn a_tag_is_added_in_the_style_of_the_list() {
        for (before, after) in [
            ("tags: [a,  '#b'] # why\n", "tags: [a,  '#b', new] # why\n"),
            ("tags:\n    - a # why\n\n", "tags:\n    - a # why\n    - new\n\n"),
            ("tags:\n- 灯\n", "tags:\n- 灯\n- new\n"),
            ("Tags:  [ ]\n", "Tags:  [new]\n"),
            ("tags: # none\n", "tags: [new] # none\n"),
            ("tags:\n  -\n", "tags: [new]\n"),
            ("tags: a, b\n", "tags: [a, b, new]\n"),
            ("tags: [\n  a,\n]\n", "tags: [\n  a, new,\n]\n"),
            ("tags: [NEW]\n", "tags: [NEW]\n"),
        ] {
            let page = Page::new(&with_front(before)).with_tags(&["#new".into()]);
            assert_eq!(page.unwrap().text, with_front(after));
        }
    }

    #[test]
    fn a_tag_is_removed_and_its_neighbours_stay() {
        for (before, after) in [
            ("tags: [old, 'a', \"#old\"] # why\n", "tags: ['a'] # why\n"),
            ("tags:\n  - old\n  - a # why\n", "tags:\n  - a # why\n"),
            ("tags:\n  - old\n", "tags: []\n"),
            ("tags:\n- old\n", "tags: []\n"),
            ("tags: a, old\n", "tags: [a]\n"),
        ] {
            let page = Page::new(&with_front(before)).without_tags(&["old".into()]);
            assert_eq!(page.unwrap().text, with_front(after));
        }
    }

    #[test]
    fn appending_twice_adds_once() {
        for (before, content, after) in [
            ("# A", "x", "# A\n\n## Log\n\nx\n"),
            ("# A\n## Log\nxy\n## End\n", "x", "# A\n## Log\nxy\n\nx\n\n## End\n"),
            ("# A\n", "## Log\nx\n## More\ny", "# A\n\n## Log\n\nx\n## More\ny\n"),
            ("# A\n", "## Day 3\nx", "# A\n\n## Log\n\n## Day 3\nx\n"),
            ("## Log\n\n## End\nx\n", "x", "## Log\n\nx\n\n## End\nx\n"),
        ] {
            let page = Page::new(before).appended("Log", content).unwrap().unwrap();
            assert_eq!(page.text, after);
            assert!(page.appended("## Log", content).unwrap().is_none());
        }
        assert!(Page::new("```\nopen\n").appended("Log", "x").is_err());
    }
}
