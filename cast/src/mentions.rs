//! Where each entry is named in a chapter. A name that several bear is resolved where it stands.

use crate::join::{Cast, EntryId, Meaning, SharedName};
use crate::record::{Record, Referent, Span};

/// A mention this many bytes away counts half as much for who is on stage.
const HALF_DISTANCE: f32 = 600.0;
/// How many mentions on each side of a shared name are looked at.
const NEIGHBOURS: usize = 48;
/// The weight of being the usual bearer of a name: as much as a mention a few lines away.
const DEFAULT_WEIGHT: f32 = 0.6;

/// A bearer with more mentions than this is often near by chance.
const COMMON: u32 = 30;

/// One use of an entry's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Who or what is named.
    pub entry: EntryId,
    /// Where the name stands.
    pub span: Span,
    /// Its position among its record's references.
    pub(crate) reference: u32,
}

/// The mentions of one chapter.
#[derive(Default)]
pub(crate) struct Mentions {
    /// In order.
    pub list: Vec<Mention>,
    /// The references that are a shared name, with its number and the bearer that was chosen.
    pub shared: Vec<(u32, u32, Option<EntryId>)>,
    /// Each act of somebody who has hardly acted before, with its byte.
    pub newcomers: Vec<(EntryId, u32)>,
}

impl Mentions {
    pub fn new(cast: &Cast, record: &Record) -> Self {
        let meanings: Vec<_> =
            record.phrases.keys.iter().map(|key| cast.meanings.get(key)).collect();
        let (mut mentions, mut end) = (Self::default(), 0);
        for (number, reference) in (0..).zip(&record.references) {
            let Referent::Name(name) = reference.referent else { continue };
            let span = reference.span;
            match meanings[name.0 as usize].filter(|_| span.start >= end) {
                None => continue,
                Some(&Meaning::One(entry)) => {
                    mentions.list.push(Mention { entry, span, reference: number });
                }
                Some(&Meaning::Shared(name)) => mentions.shared.push((number, name, None)),
            }
            end = span.end;
        }
        let span = |reference: u32| record.references[reference as usize].span;
        for (reference, name, bearer) in &mut mentions.shared {
            *bearer = on_stage(&cast.shared[*name as usize], span(*reference), &mentions.list);
        }
        mentions.list.extend(mentions.shared.iter().filter_map(|&(reference, _, bearer)| {
            Some(Mention { entry: bearer?, span: span(reference), reference })
        }));
        mentions.list.sort_by_key(|mention| mention.reference);
        mentions
    }
}

/// The bearer of a shared name who is named most, and most nearly, around `span`.
fn on_stage(name: &SharedName, span: Span, sure: &[Mention]) -> Option<EntryId> {
    let here = sure.partition_point(|mention| mention.span.start < span.start);
    let near = &sure[here.saturating_sub(NEIGHBOURS)..sure.len().min(here + NEIGHBOURS)];
    let least = name.counts.iter().copied().min().unwrap_or(0).max(COMMON);
    let weight = |bearer: EntryId, count: u32| {
        let own = near.iter().filter(|mention| mention.entry == bearer).map(|mention| {
            let distance = mention.span.start.abs_diff(span.start) as f32 / HALF_DISTANCE;
            let is_later = mention.span.start > span.start;
            (if is_later { 0.5 } else { 1.0 }) / (1.0 + distance * distance)
        });
        // That somebody who is everywhere is also here says little.
        own.sum::<f32>() * (least as f32 / count.max(least) as f32).sqrt()
            + if name.default == Some(bearer) { DEFAULT_WEIGHT } else { 0.0 }
    };
    let weights = name.bearers.iter().zip(&name.counts).map(|it| (weight(*it.0, *it.1), *it.0));
    weights.filter(|it| it.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bearer)| bearer)
}
