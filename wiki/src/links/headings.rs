//! Which place in a note an anchor names, and how it is spelt once headings have changed.

use foldhash::HashMap;
use inkdex_storage::LinkKind;
use inkdex_text::paths::name_key;

use crate::links::anchors::letters;
use crate::links::resolver::Address;
use crate::note::page::Page;
use crate::one_line;
use crate::settings::Dialect;

/// The headings of one note, numbered from 0.
pub(crate) struct Outline {
    pub page: Page,
    /// The headings that have each title, as titles compare.
    by_title: HashMap<String, Vec<usize>>,
}

/// What an anchor names.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Heading(usize),
    /// A block or an explicit id, at this offset. Its name does not depend on any heading.
    Id(usize),
}

impl Outline {
    pub fn new(page: Page) -> Self {
        let mut by_title: HashMap<String, Vec<usize>> = HashMap::default();
        for (number, heading) in page.markdown.headings.iter().enumerate() {
            let title = without_id(&page.text[heading.text.clone()]);
            by_title.entry(letters(title)).or_default().push(number);
        }
        Self { page, by_title }
    }

    /// The headings that a link would take for one with `title`.
    pub fn titled(&self, title: &str) -> &[usize] {
        self.by_title.get(&letters(title)).map_or(&[], Vec::as_slice)
    }

    /// The place that an anchor names. Of one of Dendron's ranges, that is its start.
    pub fn find(&self, anchor: &str, dialect: Dialect) -> Option<Target> {
        let anchor = parts(anchor, dialect).next()?.0;
        let numbered = || {
            let (title, nth) = anchor.rsplit_once('-')?;
            self.titled(title).get(nth.parse::<usize>().ok()?).copied()
        };
        let nested = || {
            anchor.split('#').try_fold(None, |above: Option<usize>, title| {
                self.titled(title).iter().find(|&&own| Some(own) > above).map(|&own| Some(own))
            })?
        };
        let whole = || self.titled(anchor).first().copied();
        self.id(anchor).map(Target::Id).or_else(|| {
            let heading = whole().or_else(numbered).or_else(nested);
            heading.filter(|_| !anchor.starts_with('^')).map(Target::Heading)
        })
    }

    /// The anchor of `link`, which named headings of `old`, for this outline. `renumbered` gives a
    /// heading's number here. What still leads to the right place keeps its spelling.
    pub fn respelt(
        &self,
        old: &Self,
        link: Address,
        dialect: Dialect,
        renumbered: impl Fn(usize) -> Option<usize>,
    ) -> Option<String> {
        let respelt = |anchor: &str| {
            let Target::Heading(was) = old.find(anchor, dialect)? else { return None };
            let now = renumbered(was)?;
            let leads_there =
                |anchor: &String| self.find(anchor, dialect) == Some(Target::Heading(now));
            let (title, slugged) = (old.title(was), slug(old.title(was)));
            let is_slug = anchor.starts_with(&slugged)
                && (anchor != title || link.kind != LinkKind::Wiki || dialect == Dialect::Dendron);
            let nested = anchor.split('#').map(|part| match old.find(part, dialect) {
                Some(Target::Heading(own)) => renumbered(own).map(|own| self.words(own)),
                _ => None,
            });
            let words = nested.flatten().collect::<Vec<_>>().join("#");
            let usual = if is_slug { self.numbered_slug(now) } else { words };
            let below = (0..now).rev().map(|above| [self.words(above), self.words(now)].join("#"));
            // Obsidian minds punctuation, so a title that has changed at all is spelt anew.
            let kept = (title == self.title(now)).then(|| anchor.to_owned());
            kept.into_iter().chain([usual, self.words(now)]).chain(below).find(leads_there)
        };
        let parts = parts(link.anchor?, dialect);
        Some(
            parts
                .map(|(anchor, rest)| respelt(anchor).unwrap_or_else(|| anchor.into()) + rest)
                .collect(),
        )
    }

    fn title(&self, heading: usize) -> &str {
        without_id(&self.page.text[self.page.markdown.headings[heading].text.clone()])
    }

    /// A title as Obsidian writes it in a link.
    fn words(&self, heading: usize) -> String {
        one_line(&self.title(heading).replace(['#', '|', '^', '[', ']', '\\', ':', '%', '`'], " "))
    }

    /// A title as GitHub and Dendron write it in a link.
    fn numbered_slug(&self, heading: usize) -> String {
        let title = self.title(heading);
        match self.titled(title).partition_point(|&other| other < heading) {
            0 => slug(title),
            nth => format!("{}-{nth}", slug(title)),
        }
    }

    fn id(&self, anchor: &str) -> Option<usize> {
        let text = self.page.text();
        if anchor.starts_with('^') {
            let ends_line =
                |at: usize| text[at..].lines().next().is_none_or(|rest| rest.trim().is_empty());
            return text
                .match_indices(anchor)
                .map(|(at, _)| at)
                .find(|at| ends_line(at + anchor.len()));
        }
        let marks =
            [("{#", "}"), ("id=\"", "\""), ("id='", "'"), ("name=\"", "\""), ("name='", "'")];
        marks.iter().find_map(|(open, close)| text.find(&[open, anchor, close].concat()))
    }
}

/// A heading's text without the `{#id}` or `^block` at its end.
pub(crate) fn without_id(heading: &str) -> &str {
    let is_id = |word: &str| word.starts_with('^') || word.starts_with("{#") && word.ends_with('}');
    heading
        .rsplit_once(' ')
        .filter(|(_, last)| is_id(last))
        .map_or(heading, |(title, _)| title.trim_end())
}

/// Each name in an anchor, with what follows it. Dendron's `start,1:#end` has two.
fn parts(anchor: &str, dialect: Dialect) -> impl Iterator<Item = (&str, &str)> {
    let is_range = dialect == Dialect::Dendron;
    let second = anchor.find(":#").filter(|_| is_range).map_or(anchor.len(), |at| at + 2);
    let halves = [&anchor[..second], &anchor[second..]].into_iter().filter(|half| !half.is_empty());
    halves.map(move |half| {
        half.split_at(half.find([',', ':']).filter(|_| is_range).unwrap_or(half.len()))
    })
}

fn slug(title: &str) -> String {
    let is_dropped = |character: char| !character.is_alphanumeric() && !" -_".contains(character);
    name_key(title).replace(is_dropped, "").replace(' ', "-")
}
