//! Rewrites links so that each leads, after a write, to what it led to before.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use inkdex_formats::is_canvas;
use inkdex_formats::markdown::{LinkSpan, span};
use inkdex_storage::LinkKind;
use inkdex_text::paths::{
    folder_of, join, name_key, name_of, relative_to, without_markdown_extension,
};
use percent_encoding::percent_decode_str;

use crate::disk::path::Move;
use crate::error::WikiError;
use crate::links::canvas::{self, Card, JsonString};
use crate::links::resolver::{Address, Renaming, Resolved, Resolver};
use crate::note::page::Page;

/// A link of a page, with the place of the text that names its target.
pub(crate) struct LinkTarget<'a> {
    pub span: &'a LinkSpan,
    pub range: Range<usize>,
    pub target: String,
    /// The anchor, and where it ends.
    anchor: Option<(String, usize)>,
}

impl LinkTarget<'_> {
    pub fn address(&self) -> Address<'_> {
        let anchor = self.anchor.as_ref().map(|(anchor, _)| &**anchor);
        Address { kind: self.span.kind, target: &self.target, anchor }
    }
}

impl Page {
    /// The links to other files, in the order of their targets.
    pub(crate) fn written_links(&self, resolver: &Resolver) -> Vec<LinkTarget<'_>> {
        self.all_links(resolver).into_iter().filter(|link| !link.target.is_empty()).collect()
    }

    fn all_links(&self, resolver: &Resolver) -> Vec<LinkTarget<'_>> {
        let text = self.text();
        let links = self.markdown.links.iter().map(|link| {
            let [anchor, label] =
                [&link.anchor, &link.label].map(|part| Some(&text[part.clone()?]));
            let written = Address { kind: link.kind, target: &text[link.target.clone()], anchor };
            let is_wiki = link.kind == LinkKind::Wiki;
            let Address { target, anchor, .. } =
                if is_wiki { written.read_as(resolver.dialect(), label) } else { written };
            let anchor = anchor.map(|anchor| {
                (if is_wiki { anchor.into() } else { decoded(anchor) }, span(text, anchor).end)
            });
            let range = span(text, target);
            let target = if is_wiki { target.to_owned() } else { link.decoded_target(text) };
            LinkTarget { span: link, range, target, anchor }
        });
        let mut links: Vec<LinkTarget> = links.collect();
        links.sort_by_key(|link| link.range.start);
        links.dedup_by(|later, earlier| later.range.start < earlier.range.end);
        links
    }
}

/// What a write does to the thing that a link leads to, besides moving its file.
pub(crate) enum Fate {
    Same,
    /// It will be in this note, at this anchor.
    Goes {
        path: String,
        anchor: Option<String>,
    },
    /// It will be nowhere.
    Lost,
}

/// Tells the [`Fate`] of what a link names in the file at a path.
pub(crate) type Fates<'a> = &'a (dyn Fn(&str, Address) -> Fate + Sync);

/// Mends the links that one write would break.
pub(crate) struct Relinker<'a> {
    /// The notes and then the other files, each as they are and as they will be.
    pub resolvers: [(&'a Resolver, Renaming); 2],
    pub moved: Option<Move<'a>>,
    pub fates: Fates<'a>,
    /// Whether there is a file or folder at this path.
    pub exists: &'a (dyn Fn(&str) -> bool + Sync),
}

/// What mending a text comes to.
#[derive(Default)]
pub(crate) struct Relinked {
    /// The new text, if any link was mended.
    pub page: Option<Page>,
    /// The place of each link that was mended.
    pub mended: Vec<usize>,
    /// The place of each link that will lead nowhere.
    pub lost: Vec<usize>,
    /// A link that was left alone will read otherwise: a dead one comes alive, or a tie is settled.
    /// Mending the text for the opposite write would then change it.
    pub is_affected: bool,
}

/// What one link needs.
enum Mend {
    Nothing { is_affected: bool },
    Respell { target: String, anchor: Option<String> },
    Lost,
}

type Edits = Vec<(Range<usize>, String)>;

impl Relinked {
    /// Notes what the link at `at` needs, and returns its new target and anchor if it needs those.
    fn take(&mut self, at: usize, mend: Mend) -> Option<(String, Option<String>)> {
        match mend {
            Mend::Nothing { is_affected } => self.is_affected |= is_affected,
            Mend::Lost => self.lost.push(at),
            Mend::Respell { target, anchor } => {
                self.mended.push(at);
                return Some((target, anchor));
            }
        }
        None
    }

    fn edited(self, page: &Page, mut edits: Edits) -> Self {
        edits.sort_by_key(|(range, _)| range.start);
        edits.dedup_by(|later, earlier| later.0.start < earlier.0.end);
        Self { page: (!edits.is_empty()).then(|| page.with_edits(edits)), ..self }
    }
}

impl Relinker<'_> {
    /// Where the file or folder now at `path` will be.
    pub fn after<'p>(&self, path: &'p str) -> Cow<'p, str> {
        self.moved.and_then(|moved| moved.of(path)).map_or(path.into(), Cow::Owned)
    }

    /// Mends a note or a valid canvas whose text is now in `origin` and will be in `home`.
    pub fn relinked(&self, origin: &str, home: &str, page: &Page) -> Result<Relinked, WikiError> {
        match is_canvas(origin).then(|| canvas::cards(page.text())) {
            Some(cards) => self.relinked_canvas(origin, home, page, cards.unwrap_or_default()),
            None => self.relinked_markdown(origin, home, page),
        }
    }

    /// Whether `text` has a link, or if it is code a quoted name, that would need mending.
    pub fn is_stale(&self, path: &str, text: &str, is_code: bool) -> bool {
        let home = self.after(path);
        let is_stale_name = |name: &str| {
            let name = name.trim();
            let mend = || self.mend(path, &home, Address::wiki(name));
            !name.is_empty()
                && (self.after(name) != name || !matches!(mend(), Mend::Nothing { .. }))
        };
        let mut names = ['"', '\''].into_iter().flat_map(|quote| text.split(quote));
        let relinked = || self.relinked_markdown(path, &home, &Page::parse(text.to_owned()));
        is_code && names.any(is_stale_name)
            || !relinked().is_ok_and(|links| links.mended.is_empty() && links.lost.is_empty())
    }

    /// The place of each link of a note that will be at `home`, and the file that it will lead to.
    pub fn destinations(&self, home: &str, page: &Page) -> Vec<(usize, Option<Arc<str>>)> {
        let links = page.written_links(self.resolvers[0].0).into_iter();
        let found = |link: &LinkTarget| Some(self.resolve_after(home, link.address())?.path);
        links.map(|link| (link.range.start, found(&link))).collect()
    }

    fn relinked_markdown(
        &self,
        origin: &str,
        home: &str,
        page: &Page,
    ) -> Result<Relinked, WikiError> {
        let (notes, mut relinked) = (self.resolvers[0].0, Relinked::default());
        let (mut edits, mut meant) = (Edits::new(), Vec::new());
        for link in page.all_links(notes) {
            let new = relinked.take(link.range.start, self.mend(origin, home, link.address()));
            edits.extend(
                new.as_ref().map(|(target, anchor)| edit(page, &link, target, anchor.as_deref())),
            );
            meant.push(new.map_or(link.target, |(target, _)| target));
        }
        for range in page.asides().html_addresses {
            let written = &page.text[range.clone()];
            let (file, anchor) = written.split_once('#').unzip();
            let file = file.unwrap_or(written);
            let (file, query) = file.split_at(file.find('?').unwrap_or(file.len()));
            let (target, anchor) = (decoded(&file.replace("&amp;", "&")), anchor.map(decoded));
            let old =
                Address { kind: LinkKind::Inline, target: &target, anchor: anchor.as_deref() };
            if let Some((target, anchor)) = relinked.take(range.start, self.mend(origin, home, old))
            {
                let escaped = |part: &str| escaped(part, " \"'&<>%#?,=`");
                let anchor = anchor.map(|anchor| format!("#{}", escaped(&anchor)));
                edits.push((range, escaped(&target) + query + &anchor.unwrap_or_default()));
            }
        }
        let relinked = relinked.edited(page, edits);
        let reads_back = |new: &Page| {
            new.all_links(notes).into_iter().map(|link| link.target).eq(meant)
                && new.fault.is_some() == page.fault.is_some()
        };
        match relinked.page.as_ref().is_none_or(reads_back) {
            true => Ok(relinked),
            false => Err(WikiError::LinkNotRewritable { path: origin.to_owned() }),
        }
    }

    fn relinked_canvas(
        &self,
        origin: &str,
        home: &str,
        page: &Page,
        cards: Vec<Card>,
    ) -> Result<Relinked, WikiError> {
        let (mut relinked, mut edits) = (Relinked::default(), Edits::new());
        for card in cards {
            match card {
                Card::Text(text) => {
                    let own =
                        self.relinked_markdown(origin, home, &Page::parse(text.value.clone()))?;
                    relinked.mended.extend(own.mended.iter().map(|_| text.range.start));
                    relinked.lost.extend(own.lost.iter().map(|_| text.range.start));
                    relinked.is_affected |= own.is_affected;
                    edits.extend(own.page.map(|page| text.set(page.text())));
                }
                Card::File(file, part) => {
                    let mend = self.mend_card(&file, part.as_ref());
                    if let Some((path, anchor)) = relinked.take(file.range.start, mend) {
                        let anchor = anchor.map(|anchor| format!("#{anchor}")).unwrap_or_default();
                        edits.push(file.set(&path));
                        edits.extend(
                            part.filter(|part| part.value != anchor).map(|part| part.set(&anchor)),
                        );
                    }
                }
            }
        }
        Ok(relinked.edited(page, edits))
    }

    /// A card names its file from the root, which may be that of a larger vault around this one.
    fn mend_card(&self, file: &JsonString, part: Option<&JsonString>) -> Mend {
        let outer = self.outer_folder_of(&file.value).unwrap_or_default();
        let rooted = format!("/{}", &file.value[outer.len()..]);
        let anchor = part.and_then(|part| part.value.strip_prefix('#'));
        match self.mend("", "", Address { anchor, ..Address::wiki(&rooted) }) {
            Mend::Respell { target, anchor } => {
                Mend::Respell { target: outer + target.trim_start_matches('/'), anchor }
            }
            other => other,
        }
    }

    fn mend(&self, origin: &str, home: &str, old: Address) -> Mend {
        let own = || Resolved { path: origin.into(), ambiguous: false };
        let Some(before) = old.target.is_empty().then(own).or_else(|| self.resolve(origin, old))
        else {
            return self.mend_unresolved(origin, home, old);
        };
        let (wanted, anchor) = match (self.fates)(&before.path, old) {
            Fate::Same => (self.after(&before.path), old.anchor.map(str::to_owned)),
            Fate::Goes { path, anchor } => (path.into(), anchor),
            Fate::Lost => return Mend::Lost,
        };
        let target = match old.target {
            "" if wanted == home || is_canvas(origin) => None,
            "" if old.kind == LinkKind::Wiki => {
                let name = Address { target: without_markdown_extension(name_of(origin)), ..old };
                self.respelt(origin, home, name, &before, &wanted).or(Some(name.target.to_owned()))
            }
            "" => Some(way(home, &wanted, old)),
            _ => self.respelt(origin, home, old, &before, &wanted),
        };
        if target.is_some() || anchor.as_deref() != old.anchor {
            return Mend::Respell {
                target: target.unwrap_or_else(|| old.target.to_owned()),
                anchor,
            };
        }
        let is_affected = !old.target.is_empty()
            && (is_from_folder(origin, old, &before.path) != is_from_folder(home, old, &wanted)
                || before.ambiguous
                    && self.resolve_after(home, old).is_some_and(|now| !now.ambiguous));
        Mend::Nothing { is_affected }
    }

    /// Keeps a link to a folder, to a file outside the vault or to a note not yet written on its mark.
    fn mend_unresolved(&self, origin: &str, home: &str, old: Address) -> Mend {
        if let Some((target, query)) =
            old.target.split_once('?').filter(|_| old.kind != LinkKind::Wiki)
            && !target.is_empty()
        {
            return match self.mend(origin, home, Address { target, ..old }) {
                Mend::Respell { target, anchor } => {
                    Mend::Respell { target: format!("{target}?{query}"), anchor }
                }
                other => other,
            };
        }
        let mark = join(folder_of(origin), old.target);
        let wanted = self.after(&mark);
        let is_relative = || {
            old.is_relative()
                || old.kind != LinkKind::Wiki
                    && !old.target.starts_with('/')
                    && (self.exists)(&mark)
        };
        if join(folder_of(home), old.target) != wanted && !mark.is_empty() && is_relative() {
            return Mend::Respell {
                target: way(home, &wanted, old),
                anchor: old.anchor.map(str::to_owned),
            };
        }
        Mend::Nothing { is_affected: self.resolve_after(home, old).is_some() }
    }

    /// A target that leads to `wanted` in the manner of the old one, if the old one will not.
    fn respelt(
        &self,
        origin: &str,
        home: &str,
        old: Address,
        before: &Resolved,
        wanted: &str,
    ) -> Option<String> {
        let leads_there = |target: &str| {
            self.resolve_after(home, Address { target, ..old })
                .filter(|found| *found.path == *wanted)
        };
        // Other programs follow a Markdown link from its own folder only.
        let is_relative = is_from_folder(origin, old, &before.path);
        let is_sound = match is_relative {
            true => is_from_folder(home, old, wanted),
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
        let mut spellings: Vec<String> = Vec::new();
        if !old.target.contains('/') {
            spellings.extend(full.rmatch_indices('/').map(|(at, _)| full[at + 1..].to_owned()));
        }
        spellings.extend(self.outer_folder_of(old.target).map(|outer| outer + full));
        spellings.extend((!old.target.starts_with('/')).then(|| full.to_owned()));
        let is_sure = |target: &String| leads_there(target).is_some_and(|found| !found.ambiguous);
        Some(spellings.into_iter().find(is_sure).unwrap_or_else(|| format!("/{full}")))
    }

    /// The start of `target`, with its last `/`, if that is this vault's folder in a larger one.
    fn outer_folder_of(&self, target: &str) -> Option<String> {
        let outer = self.resolvers[0].0.outer_folder()?;
        let start = target.split_inclusive('/').take(outer.split('/').count());
        name_key(target).starts_with(&format!("{outer}/")).then(|| start.collect())
    }

    fn resolve(&self, from: &str, address: Address) -> Option<Resolved> {
        self.find(from, address, false)
    }

    fn resolve_after(&self, from: &str, address: Address) -> Option<Resolved> {
        self.find(from, address, true)
    }

    fn find(&self, from: &str, address: Address, is_after: bool) -> Option<Resolved> {
        let among = |(resolver, renaming): &(&Resolver, Renaming), address| {
            resolver.resolve_after(is_after.then_some(renaming), from, address)
        };
        self.resolvers.iter().find_map(|files| among(files, address)).or_else(|| {
            // Only the notes' resolver knows of a larger vault around this one.
            let rooted = &address.target[self.outer_folder_of(address.target)?.len() - 1..];
            among(&self.resolvers[1], Address::wiki(rooted))
        })
    }
}

/// Whether a link in the note at `source` gives the way from that note's folder to `path`.
fn is_from_folder(source: &str, link: Address, path: &str) -> bool {
    let key = |path: &str| name_key(without_markdown_extension(path));
    (link.is_relative() || link.kind != LinkKind::Wiki && !link.target.starts_with('/'))
        && key(&join(folder_of(source), link.target)) == key(path)
}

fn way(home: &str, target: &str, old: Address) -> String {
    let slash = if old.target.ends_with('/') { "/" } else { "" };
    let way = relative_to(folder_of(home), target) + slash;
    let needs_dot = old.target.starts_with("./") || old.kind == LinkKind::Wiki;
    if needs_dot && !way.starts_with("../") { format!("./{way}") } else { way }
}

fn edit(
    page: &Page,
    link: &LinkTarget,
    target: &str,
    anchor: Option<&str>,
) -> (Range<usize>, String) {
    let whole = link.span.range.clone();
    let range = link.range.start..link.anchor.as_ref().map_or(link.range.end, |&(_, end)| end);
    let special = match link.span.kind {
        LinkKind::Wiki => "",
        _ if page.text[..range.start].ends_with('<') => "%#",
        _ => " ()%#",
    };
    // What has not changed keeps its spelling.
    let (old_target, old_anchor) = page.text[range.clone()].split_at(link.range.len());
    let mut new =
        if target == link.target { old_target.to_owned() } else { escaped(target, special) };
    match anchor {
        same if same == link.address().anchor => new += old_anchor,
        Some(anchor) => new.extend(["#", &escaped(anchor, special.trim_end_matches('#'))]),
        None => {}
    }
    let in_single_quotes = whole.end < page.markdown.body_start
        && page.text[..whole.start].ends_with('\'')
        && page.text[whole.end..].starts_with('\'');
    if in_single_quotes && new.contains('\'') {
        let (opening, closing) =
            (&page.text[whole.start..range.start], &page.text[range.end..whole.end]);
        return (whole.start - 1..whole.end + 1, format!("\"{opening}{new}{closing}\""));
    }
    (range, new)
}

fn escaped(text: &str, special: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match special.contains(character) {
            true => escaped += &format!("%{:02X}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    escaped
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}
