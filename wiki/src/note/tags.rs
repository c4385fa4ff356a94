//! Adding tags to a note, and taking them out.

use std::ops::Range;

use inkdex_formats::markdown::Value;
use inkdex_text::paths::name_key;

use crate::error::WikiError;
use crate::note::edit::MAX_NAMES;
use crate::note::page::Page;

impl Page {
    /// Adds to the front matter those of `tags` that it lacks.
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

    /// Takes `tags` out of the front matter and the prose.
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
        Ok(page.without_inline_tags(is_unwanted))
    }

    /// A tag among the words of a sentence loses only its `#`. Where only tags follow it, it goes,
    /// and with it a line that held nothing else.
    fn without_inline_tags(self, is_unwanted: impl Fn(&str) -> bool) -> Self {
        let mut edits = Vec::new();
        let is_one_run = |one: &Range<usize>, next: &Range<usize>| {
            self.text[one.end..next.start - 1].bytes().all(|byte| matches!(byte, b' ' | b'\t'))
        };
        for run in self.markdown.tags.chunk_by(is_one_run) {
            let (gone, kept): (Vec<_>, Vec<_>) =
                run.iter().partition(|&tag| is_unwanted(&self.text[tag.clone()]));
            let whole = run[0].start - 1..run[run.len() - 1].end;
            let after = self.text[whole.end..].trim_start_matches([' ', '\t']);
            if gone.is_empty() || !(after.is_empty() || after.starts_with(['\n', '^'])) {
                edits.extend(gone.into_iter().map(|tag| (tag.start - 1..tag.start, String::new())));
                continue;
            }
            let kept =
                Vec::from_iter(kept.into_iter().map(|tag| &self.text[tag.start - 1..tag.end]));
            let before = self.text[..whole.start].trim_end_matches([' ', '\t']);
            let is_alone = (before.is_empty() || before.ends_with('\n')) && !after.starts_with('^');
            let range = match (kept.is_empty(), is_alone) {
                (false, _) => whole,
                (true, true) => self.line_around(whole.start),
                (true, false) => before.len()..whole.end,
            };
            edits.push((range, kept.join(" ")));
        }
        if edits.is_empty() { self } else { self.with_edits(edits) }
    }
}

fn tag_names(tags: &[String]) -> Result<impl Iterator<Item = &str>, WikiError> {
    if tags.len() > MAX_NAMES {
        return Err(WikiError::BadArgument(format!("a call takes at most {MAX_NAMES} tags")));
    }
    Ok(tags.iter().map(|tag| tag.trim().trim_start_matches('#')).filter(|tag| !tag.is_empty()))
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
}
