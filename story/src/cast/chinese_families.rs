//! Groups the Chinese names of one person: with and without the surname, and the courtesy name
//! where the book states it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;

use super::chinese::{Gram, Name, PairFilter, is, is_han, surname_length};
use super::chinese_words::*;
use super::{FoundName, tally};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Tie {
    /// The longer name is a surname and the shorter.
    Surname,
    /// "林远，字子明", or "姓林，名远，字子明".
    Courtesy,
}

/// How much more of the cast one family must be for a shared given name to mean its member.
const DOMINANCE: u32 = 5;

pub fn group(texts: &[Vec<u16>], names: Vec<Name>) -> Vec<FoundName> {
    let known: HashMap<Gram, &Name> = names.iter().map(|name| (name.gram, name)).collect();
    let pairs = PairFilter::of(known.keys().copied());
    let ties = tally(texts, |text, table| count_ties(text, &pairs, &known, table));
    let mut families: HashMap<u16, u32> = HashMap::default();
    for name in &names {
        *families.entry(name.gram.units()[0]).or_default() += name.seen;
    }

    let mut fuller: BTreeMap<(Gram, Tie), Vec<(u32, Gram)>> = BTreeMap::new();
    for ((short, tie, full), count) in ties {
        // A chance neighbour can look like a surname once, or now and then in a long book.
        let least = if known[&short].seen < 20 { 1 } else { 2 + known[&short].seen / 1000 };
        if tie == Tie::Courtesy || count >= least || known.contains_key(&full) {
            let family = families.get(&full.units()[0]).copied().unwrap_or(0);
            fuller.entry((short, tie)).or_default().push((count * (1 + family / 100), full));
        }
    }
    let mut parent: BTreeMap<Gram, Gram> = BTreeMap::new();
    for ((short, tie), mut fulls) in fuller {
        fulls.sort_by_key(|&(weight, full)| (Reverse(weight), full));
        let (weight, full) = fulls[0];
        if fulls.get(1).is_some_and(|&(next, _)| next * DOMINANCE > weight) {
            continue;
        }
        // Ties by surname come first, so "子明" already leads to "林子明".
        let (child, full) = (root(&parent, short), root(&parent, full));
        let same_family = child == short || child.units()[0] == full.units()[0];
        if child != full && (tie == Tie::Surname || same_family) {
            parent.insert(child, full);
        }
    }

    // Northern speech adds "儿" to a name.
    for name in &names {
        if let [stem @ .., last] = &name.gram.units()[..]
            && "儿兒".encode_utf16().any(|suffix| suffix == *last)
            && known.contains_key(&Gram::of(stem))
            && !parent.contains_key(&name.gram)
        {
            let head = root(&parent, Gram::of(stem));
            parent.extend((head != name.gram).then_some((name.gram, head)));
        }
    }

    let mut groups: BTreeMap<Gram, Vec<Gram>> = BTreeMap::new();
    for gram in names.iter().map(|name| name.gram).chain(parent.keys().copied()) {
        let head = root(&parent, gram);
        let members = groups.entry(head).or_insert_with(|| vec![head]);
        if !members.contains(&gram) {
            members.push(gram);
        }
    }
    let found = groups.into_values().map(|members| FoundName {
        confidence: members
            .iter()
            .filter_map(|gram| known.get(gram))
            .fold(0.0, |best, name| name.confidence.max(best)),
        names: members.into_iter().map(spelt_out).collect(),
        is_person: true,
    });
    found.collect()
}

/// A wife may be called by her husband's name and "家的", whose last character no gram holds.
fn spelt_out(gram: Gram) -> String {
    let text = gram.text();
    if text.ends_with('家') && gram.units().len() > 2 { text + "的" } else { text }
}

fn root(parent: &BTreeMap<Gram, Gram>, mut gram: Gram) -> Gram {
    while let Some(&next) = parent.get(&gram) {
        gram = next;
    }
    gram
}

fn count_ties(
    text: &[u16],
    pairs: &PairFilter,
    known: &HashMap<Gram, &Name>,
    table: &mut HashMap<(Gram, Tie, Gram), u32>,
) {
    for at in 2..text.len() - 4 {
        if !pairs.may_start(text[at], text[at + 1]) {
            continue;
        }
        let short = Gram::of(&text[at..at + 2]);
        if !known.contains_key(&short) {
            continue;
        }
        let mut tie = |tie, full| *table.entry((short, tie, full)).or_default() += 1;
        if text[at - 1] == '字' as u16 {
            introduced(&text[at.saturating_sub(14)..at - 1], known)
                .into_iter()
                .for_each(|full| tie(Tie::Courtesy, full));
        } else if is_han(text[at - 1]) {
            let stands_free =
                |before: u16| !is_han(before) || is(before, LEADS_PERSON | NEVER_IN_NAME);
            let (single, double) = (Gram::of(&text[at - 1..at + 2]), &text[at - 2..at + 2]);
            if is_han(double[0]) && surname_length(double) == 2 && !is(text[at], SURNAME) {
                tie(Tie::Surname, Gram::of(double));
            } else if known.contains_key(&single)
                || is(text[at - 1], SURNAME) && !is(text[at], SURNAME) && stands_free(text[at - 2])
            {
                tie(Tie::Surname, single);
            }
        }
    }
}

/// The person whom the words before "字" introduce.
fn introduced(before: &[u16], known: &HashMap<Gram, &Name>) -> Option<Gram> {
    let mut han: Vec<u16> = before.iter().copied().filter(|&unit| is_han(unit)).collect();
    han.pop_if(|unit| *unit == '表' as u16);
    if let Some(at) = han.iter().rposition(|&unit| unit == '姓' as u16) {
        let name: Vec<u16> =
            han[at + 1..].iter().copied().filter(|&unit| unit != '名' as u16).collect();
        return (2..=4).contains(&name.len()).then(|| Gram::of(&name));
    }
    let endings = (2..=han.len().min(4)).rev().map(|length| &han[han.len() - length..]);
    endings
        .filter(|name| surname_length(name) > 0)
        .map(Gram::of)
        .find(|gram| known.contains_key(gram))
}
