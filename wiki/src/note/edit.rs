//! What each write does to a note's text.

use std::collections::HashSet;
use std::ops::Range;

use inkdex_formats::markdown::Value;
use inkdex_text::paths::name_key;
use serde_json::Value as Json;

use crate::error::WikiError;
use crate::note::dates;
use crate::note::page::{Page, as_decoded};
use crate::one_line;

/// The most tags or keys in one call. Each costs a parse of the note.
pub(crate) const MAX_NAMES: usize = 200;

/// The changes to a note that a caller asks for.
#[derive(Clone, Debug, Default)]
pub struct Update {
    /// The new text of the body, or of `section`.
    pub body: Option<String>,
    /// The heading that `body` or `find` applies to.
    pub section: Option<String>,
    /// Text that occurs once.
    pub find: Option<String>,
    /// What takes the place of `find`.
    pub replace: Option<String>,
    /// Tags to add to the front matter.
    pub add_tags: Vec<String>,
    /// Tags to remove.
    pub remove_tags: Vec<String>,
    /// Keys of the front matter to set. `null` removes one.
    pub set: serde_json::Map<String, Json>,
    /// Keys of the front matter to remove.
    pub unset: Vec<String>,
}

/// New text for a stretch of a page.
pub(crate) struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl Update {
    /// Whether it changes tags or keys.
    pub fn has_properties(&self) -> bool {
        !(self.add_tags.is_empty()
            && self.remove_tags.is_empty()
            && self.set.is_empty()
            && self.unset.is_empty())
    }

    /// `page` with the changes to its keys and tags.
    pub(crate) fn with_properties(&self, mut page: Page) -> Result<Page, WikiError> {
        page.check_front_matter()?;
        if self.set.len() + self.unset.len() > MAX_NAMES {
            return Err(WikiError::BadArgument(format!("a call takes at most {MAX_NAMES} keys")));
        }
        let unset = self.unset.iter().map(|key| (key, &Json::Null));
        for (key, value) in unset.chain(&self.set) {
            page = match (key.trim(), value) {
                ("", _) => return Err(WikiError::argument("a key must not be blank")),
                (key, Json::Null) => page.without_key(key)?,
                (key, value) => page.set_value(key, value)?,
            };
        }
        page.without_tags(&self.remove_tags)?.with_tags(&self.add_tags)
    }

    /// The change to the text, if there is one besides those to tags and keys.
    pub(crate) fn replacement(&self, page: &Page) -> Result<Option<Replacement>, WikiError> {
        let section = self.section.as_deref();
        match (&self.body, &self.find, &self.replace) {
            (Some(body), None, None) => match section {
                Some(section) => page.new_section(section, body).map(Some),
                None => page.new_body(body).map(Some),
            },
            (None, Some(find), Some(replace)) => {
                let range = page.only_match(&as_decoded(find), section)?;
                Ok(Some(Replacement { range, text: as_decoded(replace) }))
            }
            (None, None, None) if self.has_properties() && section.is_none() => Ok(None),
            _ => Err(WikiError::argument(
                "give either body, or both find and replace (each may go with section), or tags or keys to change",
            )),
        }
    }
}

impl Page {
    /// A `body` that is only front matter sets its keys, and leaves the prose alone.
    fn new_body(&self, body: &str) -> Result<Replacement, WikiError> {
        let given = whole_note(body)?;
        let (range, mut text) = match (&given.markdown.front_matter, given.body()) {
            (Some(_), prose) if given.text[prose.clone()].trim().is_empty() => {
                (0..self.markdown.body_start, self.front_under(&given)?.text)
            }
            (Some(_), _) => {
                let prose = &given.text[given.markdown.body_start..];
                (0..self.text.len(), self.front_under(&given)?.text + prose)
            }
            (None, _) if given.text.trim().is_empty() => {
                return Err(WikiError::argument("body is blank, which would erase the note"));
            }
            (None, prose) => {
                let old = self.body();
                let is_unended = old.start > 0 && !self.text[..old.start].ends_with('\n');
                (old, "\n".repeat(is_unended.into()) + &given.text[prose])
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
        let rest = [&self.text[..start], &given.text, &self.text[section.whole.end..]];
        let given = Page::parse(with_needed_definitions(&given.text, old, rest));
        given.check_closed("the text")?;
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

    /// Refuses a text that would turn whatever follows it into code or a comment.
    pub(crate) fn check_closed(&self, name: &str) -> Result<(), WikiError> {
        let probe = Self::parse(format!("{}\n\n# -->\n", self.text));
        if probe.markdown.headings.last().is_some_and(|last| last.range.start > self.text.len()) {
            return Ok(());
        }
        let open = match probe.markdown.fences.last().filter(|last| last.end > self.text.len() + 1)
        {
            Some(fence) => fence.start,
            None => self.text.rfind("<!--").unwrap_or_default(),
        };
        Err(WikiError::BadArgument(format!(
            "the code fence or comment on line {} of {name} is never closed, and would take in what follows",
            self.line_at(open)
        )))
    }

    /// What makes a blank line before text that is put at `at`.
    pub(crate) fn gap_before(&self, at: usize) -> &'static str {
        match self.text.as_bytes()[..at] {
            [] | [.., b'\n', b'\n'] => "",
            [.., b'\n'] => "\n",
            _ => "\n\n",
        }
    }

    /// Sets `updated`, if the note has it and the edit since `before` gave it no other value.
    pub(crate) fn touched(self, before: &Self) -> Result<Self, WikiError> {
        match self.properties.get("updated") {
            given if given != before.properties.get("updated") => Ok(self),
            Some(Value::Empty) => self.set_plain("updated", &dates::today()),
            Some(Value::Text(old)) if let Some(now) = dates::now_like(old) => {
                self.set_plain("updated", &now)
            }
            _ => Ok(self),
        }
    }
}

/// `new`, then the footnotes and link definitions of `old` that the `rest` of the note would lack.
/// They gather at the end of a note, and so lie in a section that they have nothing to do with.
pub(crate) fn with_needed_definitions(new: &str, old: &str, rest: [&str; 3]) -> String {
    let (mut used, mut defined) = (HashSet::new(), HashSet::new());
    for bracketed in rest.iter().flat_map(|text| text.split('[').skip(1)) {
        if let Some((label, after)) = bracketed.split_once(']') {
            if after.starts_with(':') { &mut defined } else { &mut used }.insert(name_key(label));
        }
    }
    let mut is_kept = false;
    let kept = old.split_inclusive('\n').filter(|line| {
        if !line.starts_with([' ', '\t', '\n']) {
            let label = line.strip_prefix('[').and_then(|line| line.split_once("]:"));
            let label = label.map(|(label, _)| name_key(label));
            is_kept = label.is_some_and(|label| used.contains(&label) && !defined.contains(&label));
        }
        is_kept
    });
    format!("{new}\n\n{}", kept.collect::<String>()).trim_matches('\n').to_owned()
}

/// A heading line in which `title` stays text: it makes no tag and no link.
pub(crate) fn heading(level: usize, title: &str) -> String {
    let text = format!(" {}", one_line(title)).replace(" #", " \\#").replace("[[", "\\[\\[");
    format!("{}{text}\n", "#".repeat(level))
}

/// A caller's text for the middle of a note, without blank lines around it.
pub(crate) fn block(text: &str) -> Result<String, WikiError> {
    let block = as_decoded(text).trim_start_matches('\n').trim_end().to_owned();
    refuse_front_matter(&block)?;
    Ok(block)
}

/// A caller's text for a whole note, which may open with front matter.
pub(crate) fn whole_note(text: &str) -> Result<Page, WikiError> {
    let text = as_decoded(text);
    let unindented = text.trim_start();
    let after_fence = unindented.strip_prefix("---").or(unindented.strip_prefix("+++"));
    let page = Page::new(if after_fence.is_some() { unindented } else { &text });
    page.check_front_matter()?;
    refuse_front_matter(&page.text[page.body()])?;
    let first_key =
        after_fence.and_then(|rest| rest.trim_start_matches("\\n").split_once([':', '=']));
    let is_key = |key: &str| {
        let key = key.strip_prefix('\n').unwrap_or(key).trim_matches(' ');
        !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    if page.markdown.front_matter.is_none() && first_key.is_some_and(|(key, _)| is_key(key)) {
        return Err(WikiError::argument(
            "the body opens front matter and never closes it; put each `---` on a line of its own",
        ));
    }
    Ok(page)
}

/// Refuses front matter for the middle of a note. A line of prose between two rules may pass.
fn refuse_front_matter(text: &str) -> Result<(), WikiError> {
    if !text.starts_with("---") && !text.starts_with("+++") {
        return Ok(());
    }
    let page = Page::new(text);
    let is_key = |key| page.properties.get(key).is_some();
    let is_nothing_else = page.body().is_empty() && !page.properties.0.is_empty();
    if is_nothing_else || ["title", "type", "tags"].into_iter().any(is_key) {
        return Err(WikiError::argument(
            "the text would give the note a second front matter block; send front matter as body, without section",
        ));
    }
    Ok(())
}
