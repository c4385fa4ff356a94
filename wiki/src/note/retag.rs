//! Renames a tag in one note, with the tags nested under it.

use std::ops::Range;

use inkdex_formats::markdown::span;
use inkdex_text::paths::name_key;

use crate::error::WikiError;
use crate::note::page::Page;

/// A tag and its new name, each without `#`.
#[derive(Clone, Copy)]
pub(crate) struct Retag<'a> {
    from: &'a str,
    to: &'a str,
}

impl<'a> Retag<'a> {
    pub fn new(from: &'a str, to: &'a str) -> Result<Self, WikiError> {
        let [from, to] =
            [from, to].map(|tag| tag.trim().trim_start_matches('#').trim_end_matches('/'));
        if from.is_empty() || Page::new(&format!("a #{to} b")).note().tags != [to] {
            return Err(WikiError::argument(
                "a tag is made of letters, digits, emoji, `-`, `_` and `/`, and is more than a number",
            ));
        }
        Ok(Self { from, to })
    }

    /// The new name of `tag`, if it is the one renamed, in any case, or nested under it.
    pub fn of(self, tag: &str) -> Option<String> {
        let end = tag
            .match_indices('/')
            .nth(self.from.matches('/').count())
            .map_or(tag.len(), |(at, _)| at);
        (name_key(&tag[..end]) == name_key(self.from)).then(|| [self.to, &tag[end..]].concat())
    }

    /// Whether a query has the tag, as `#tag` or in quotes.
    pub fn is_in(self, query: &str) -> bool {
        let is_part = |character: char| {
            character.is_alphanumeric() || "-_/".contains(character) || !character.is_ascii()
        };
        let mut words = query
            .split(['#', '"', '\''])
            .skip(1)
            .filter_map(|rest| rest.split(|c| !is_part(c)).next());
        words.any(|word| self.of(word).is_some())
    }
}

impl Page {
    /// The note with the tag renamed in its prose and in its front matter.
    pub(crate) fn retagged(&self, retag: Retag) -> Result<Self, WikiError> {
        let in_prose = self.markdown.tags.iter();
        let edits =
            in_prose.filter_map(|tag| Some((tag.clone(), retag.of(&self.text[tag.clone()])?)));
        let mut page = self.with_edits(Vec::from_iter(edits));
        for key in ["tags", "tag"] {
            page = page.with_list_retagged(key, retag)?;
        }
        Ok(page)
    }

    fn with_list_retagged(mut self, key: &str, retag: Retag) -> Result<Self, WikiError> {
        let name = |item: &str| item.trim().trim_start_matches('#').to_owned();
        // Where two tags become one, the note lists it once.
        let staying = self.properties.items(key).iter().map(|item| name(item));
        let staying =
            Vec::from_iter(staying.filter(|tag| retag.of(tag).is_none()).map(|tag| name_key(&tag)));
        let is_repeated =
            |item: &str| retag.of(&name(item)).is_some_and(|new| staying.contains(&name_key(&new)));
        while let Some(shorter) = self.remove_item(key, is_repeated)? {
            self = shorter;
        }
        let Some(entry) = self.entry(key) else { return Ok(self) };
        let old = self.properties.tags();
        let words =
            self.text[entry.value].split(|c: char| c.is_whitespace() || "[]\"'#,，、".contains(c));
        let listed = words.filter(|word| old.iter().any(|tag| tag == word));
        let edits: Vec<(Range<usize>, String)> =
            listed.filter_map(|word| Some((span(&self.text, word), retag.of(word)?))).collect();
        let edited = self.with_edits(edits);
        // A tag with a space or an escape in it, or one that YAML would read as something else.
        let renamed = |items: &[String]| {
            Vec::from_iter(
                items.iter().map(|item| retag.of(&name(item)).unwrap_or_else(|| name(item))),
            )
        };
        let own = |page: &Self| page.front_with_only(key).tags();
        let wanted = renamed(&own(&self));
        if own(&edited) == wanted { Ok(edited) } else { self.set_list(key, &wanted) }
    }

    fn front_with_only(&self, key: &str) -> inkdex_formats::markdown::Properties {
        let mut properties = self.properties.clone();
        properties.0.retain(|(own, _)| own.eq_ignore_ascii_case(key));
        properties
    }
}
