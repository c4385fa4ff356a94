//! Rewrites links so that each leads, after a move, where it led before.

use std::ops::Range;

use inkdex_formats::markdown::{LinkSpan, span};
use inkdex_storage::LinkKind;
use inkdex_text::paths::{folder_of, join, name_key, relative_to, without_markdown_extension};
use percent_encoding::percent_decode_str;

use crate::error::WikiError;
use crate::links::canvas;
use crate::links::resolver::{Address, Move, Resolver};
use crate::note::asides::Asides;
use crate::note::page::Page;

/// How many comments and queries of one note a move names.
const MOST_ASIDES_NAMED: usize = 20;

/// A link of a page, with the place of the text that names its target.
pub(crate) struct LinkTarget<'a> {
    pub span: &'a LinkSpan,
    pub range: Range<usize>,
    pub target: String,
}

impl LinkTarget<'_> {
    pub fn address(&self) -> Address<'_> {
        Address { kind: self.span.kind, target: &self.target, anchor: None }
    }
}

impl Page {
    /// The links to other files, in the order of their targets.
    pub(crate) fn written_links(&self, resolver: &Resolver) -> Vec<LinkTarget<'_>> {
        let links = self.markdown.links.iter().map(|link| {
            let (range, target) = if link.kind == LinkKind::Wiki {
                let label = link.label.clone().map(|label| &self.text[label]);
                let address = Address::wiki(&self.text[link.target.clone()])
                    .read_as(resolver.dialect(), label);
                (span(&self.text, address.target), address.target.to_owned())
            } else {
                (link.target.clone(), link.decoded_target(&self.text))
            };
            LinkTarget { span: link, range, target }
        });
        let mut links: Vec<LinkTarget> = links.filter(|link| !link.target.is_empty()).collect();
        links.sort_by_key(|link| link.range.start);
        links.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        links
    }
}

/// Mends the links that one move would break.
pub(crate) struct Relinker<'a> {
    pub resolver: &'a Resolver,
    pub moved: Move<'a>,
    /// Whether a file that is not a note, such as an image, is at this path.
    pub exists: &'a (dyn Fn(&str) -> bool + Sync),
}

impl Relinker<'_> {
    /// The page of the note now at `path` with its links mended, and how many needed it.
    pub fn relinked(&self, path: &str, page: &Page) -> Result<(Page, usize), WikiError> {
        let links = page.written_links(self.resolver);
        let mut edits = Vec::new();
        let mut meant = Vec::new();
        for link in &links {
            let target = self.retargeted(path, link.address());
            edits.extend(target.as_deref().map(|target| edit(page, link, target)));
            meant.push(target.unwrap_or_else(|| link.target.clone()));
        }
        for range in page.asides().html_targets {
            let old = page.text[range.clone()].replace("&amp;", "&");
            let old = percent_decode_str(&old).decode_utf8_lossy();
            let address = Address { kind: LinkKind::Inline, ..Address::wiki(&old) };
            let target = self.retargeted(path, address);
            edits.extend(target.map(|target| (range, escaped(&target, " \"'&<>%#?,=`"))));
        }
        edits.sort_by_key(|(range, _)| range.start);
        edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        let count = edits.len();
        let relinked = page.with_edits(edits);
        let read_back = relinked.written_links(self.resolver).into_iter().map(|link| link.target);
        if !read_back.eq(meant) || relinked.fault.is_some() != page.fault.is_some() {
            return Err(WikiError::LinkNotRewritable { path: path.to_owned() });
        }
        Ok((relinked, count))
    }

    /// The same for a canvas, or `None` if it is not valid.
    pub fn relinked_canvas(&self, path: &str, json: &str) -> Option<(String, usize)> {
        let (mut cards, mut count) = (canvas::cards(json)?, 0);
        cards.retain_mut(|card| {
            let relinked = match card.is_text {
                true => self
                    .relinked(path, &Page::parse(card.value.clone()))
                    .ok()
                    .map(|(page, links)| (page.text, links)),
                false => self.moved_card(&card.value).map(|file| (file, 1)),
            };
            let Some((value, links @ 1..)) = relinked else { return false };
            (card.value, count) = (value, count + links);
            true
        });
        Some((canvas::with_cards(json, &cards), count))
    }

    /// The lines of a note's comments and queries that name a file which will not be there.
    /// Nothing can tell whether a comment is meant to follow, or how a query uses a name.
    pub fn stale_asides(&self, path: &str, page: &Page) -> Vec<(u32, &'static str)> {
        let Asides { comments, queries, .. } = page.asides();
        let comments = comments.into_iter().map(|range| (range, "comment"));
        let asides = comments.chain(queries.into_iter().map(|range| (range, "query")));
        let stale = asides.filter(|(range, kind)| {
            self.is_stale(path, &page.text[range.clone()], *kind == "query")
        });
        stale
            .take(MOST_ASIDES_NAMED)
            .map(|(range, kind)| (page.line_at(range.start), kind))
            .collect()
    }

    /// Whether `text` has a link, or if it is code a quoted name, that would need mending.
    pub fn is_stale(&self, path: &str, text: &str, is_code: bool) -> bool {
        let is_stale_name = |name: &str| {
            let old = Address::wiki(name.trim());
            let found = self.resolver.resolve(path, old);
            found.is_some_and(|found| *found.path == *self.moved.from)
                && self.retargeted(path, old).is_some()
        };
        let mut names = ['"', '\''].into_iter().flat_map(|quote| text.split(quote));
        is_code && names.any(is_stale_name)
            || !matches!(self.relinked(path, &Page::parse(text.to_owned())), Ok((_, 0)))
    }

    /// The target that leads where `old` did from the note now at `path`, if `old` will not.
    fn retargeted(&self, path: &str, old: Address) -> Option<String> {
        match self.resolver.resolve(path, old) {
            Some(before) => self.respelt(path, old, self.after(&before.path)),
            None => self.rebased(path, self.after(path), old),
        }
    }

    /// A card names its file from the root, which may be that of a larger vault around this one.
    fn moved_card(&self, file: &str) -> Option<String> {
        let depth = self.moved.from.split('/').count();
        let start = file.rmatch_indices('/').nth(depth - 1).map_or(0, |(at, _)| at + 1);
        let (outer, own) = file.split_at(start);
        let is_ours = outer.is_empty()
            || self.resolver.outer_folder() == Some(&name_key(outer.trim_end_matches('/')));
        (is_ours && name_key(own) == name_key(self.moved.from))
            .then(|| [outer, self.moved.to].concat())
    }

    fn after<'a>(&'a self, path: &'a str) -> &'a str {
        if path == self.moved.from { self.moved.to } else { path }
    }

    /// A target that leads to `wanted` in the manner of the old one, if the old one will not.
    fn respelt(&self, path: &str, old: Address, wanted: &str) -> Option<String> {
        let home = self.after(path);
        let leads_there = |target: &str| {
            let found =
                self.resolver.resolve_after(Some(self.moved), home, Address { target, ..old });
            found.filter(|found| *found.path == *wanted)
        };
        let before = self.resolver.resolve(path, old)?;
        let key = |path: &str| name_key(without_markdown_extension(path));
        // Other programs follow a Markdown link from its own folder only.
        let is_relative = old.is_relative()
            || old.kind != LinkKind::Wiki
                && !old.target.starts_with('/')
                && key(&join(folder_of(path), old.target)) == key(&before.path);
        let is_sound = match is_relative {
            true => key(&join(folder_of(home), old.target)) == key(wanted),
            false => leads_there(old.target).is_some_and(|now| before.ambiguous || !now.ambiguous),
        };
        if is_sound {
            return None;
        }
        let has_extension = without_markdown_extension(old.target) != old.target;
        let full = if has_extension { wanted } else { without_markdown_extension(wanted) };
        if is_relative {
            return Some(way(home, full, old));
        }
        let rooted = format!("/{full}");
        let mut spellings: Vec<String> = Vec::new();
        if !old.target.contains('/') {
            spellings.extend(full.rmatch_indices('/').map(|(at, _)| full[at + 1..].to_owned()));
        }
        if let Some(outer) = self
            .resolver
            .outer_folder()
            .filter(|outer| name_key(old.target).starts_with(&format!("{outer}/")))
        {
            let own: String =
                old.target.split_inclusive('/').take(outer.split('/').count()).collect();
            spellings.push(own + full);
        }
        spellings.extend((!old.target.starts_with('/')).then(|| full.to_owned()));
        let is_sure = |target: &String| leads_there(target).is_some_and(|found| !found.ambiguous);
        Some(spellings.into_iter().find(is_sure).unwrap_or(rooted))
    }

    /// Keeps a relative link to an image, or to a note not yet written, on its mark.
    fn rebased(&self, path: &str, home: &str, old: Address) -> Option<String> {
        let mark = join(folder_of(path), old.target);
        let is_relative = || {
            old.is_relative()
                || old.kind != LinkKind::Wiki
                    && !old.target.starts_with('/')
                    && (self.exists)(mark.split('?').next().unwrap_or(&mark))
        };
        (folder_of(path) != folder_of(home) && !mark.is_empty() && is_relative())
            .then(|| way(home, &mark, old))
    }
}

fn way(home: &str, target: &str, old: Address) -> String {
    let slash = if old.target.ends_with('/') { "/" } else { "" };
    let way = relative_to(folder_of(home), target) + slash;
    let needs_dot = old.target.starts_with("./") || old.kind == LinkKind::Wiki;
    if needs_dot && !way.starts_with("../") { format!("./{way}") } else { way }
}

fn edit(page: &Page, link: &LinkTarget, target: &str) -> (Range<usize>, String) {
    let (range, whole) = (link.range.clone(), link.span.range.clone());
    let (before, after) = (&page.text[..whole.start], &page.text[whole.end..]);
    let in_single_quotes =
        whole.end < page.markdown.body_start && before.ends_with('\'') && after.starts_with('\'');
    if link.span.kind != LinkKind::Wiki {
        let is_bracketed = page.text[..range.start].ends_with('<');
        (range, escaped(target, if is_bracketed { "%#" } else { " ()%#" }))
    } else if in_single_quotes && target.contains('\'') {
        let (opening, closing) =
            (&page.text[whole.start..range.start], &page.text[range.end..whole.end]);
        (whole.start - 1..whole.end + 1, format!("\"{opening}{target}{closing}\""))
    } else {
        (range, target.to_owned())
    }
}

fn escaped(target: &str, special: &str) -> String {
    let escape = |character: char| match special.contains(character) {
        true => format!("%{:02X}", u32::from(character)),
        false => character.to_string(),
    };
    target.chars().map(escape).collect()
}
