//! Finds characters that are a known name but for one of them, or for their order.
//!
//! Typing by sound gives a character that sounds the same, which is nearly always a slip. Brothers and
//! sisters share all but one character too, so any other difference counts only in a name that is
//! plainly used as one and is not introduced.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use pinyin::ToPinyin;

use super::dictionary;
use super::form::{Form, fits, is_foreign};
use super::grammar::Edge;
use super::lexicon::{ends, folded, is, is_han, starts};
use super::text::{DOT, Place, Text};
use super::words::*;
use crate::chapter::Chapter;
use crate::mentions::Mention;
use crate::record::Record;
use crate::slips::{KnownName, Slip, SlipKind};

/// A known name, or one part of a foreign one.
struct Known<'a> {
    chars: Vec<char>,
    spelling: &'a str,
    number: usize,
    is_person: bool,
}

pub fn find(source: &str, record: &Record, mentions: &[Mention], names: &[KnownName]) -> Vec<Slip> {
    let parts = names.iter().enumerate().flat_map(|(number, name)| {
        let part = move |spelling| Known {
            chars: folded(spelling),
            spelling,
            number,
            is_person: name.is_person,
        };
        name.spelling.split([DOT, '•', '・']).map(part)
    });
    let known: Vec<_> =
        parts.filter(|it| it.chars.len() > 1 && it.chars.iter().all(|&it| is_han(it))).collect();
    let spellings: HashSet<&[char]> = known.iter().map(|it| &it.chars[..]).collect();
    // One of a name's first two characters is right, unless they have changed places.
    let mut by_character: HashMap<char, Vec<(&Known, usize)>> = HashMap::default();
    for name in &known {
        (0..2).for_each(|at| by_character.entry(name.chars[at]).or_default().push((name, at)));
    }
    let text = Text::new(&Chapter::new(source, record.start as usize, &super::Chinese));
    let named = mentions.iter().map(|mention| text.positions(mention.span));
    let named: Vec<_> = named
        .filter(|it| text.chars.get(it.clone()).is_some_and(|it| spellings.contains(it)))
        .collect();
    let cuts_name = |range: &Range<usize>| {
        let near = &named[named.partition_point(|it| it.end <= range.start)..];
        near.iter()
            .take_while(|it| it.start < range.end)
            .any(|it| it.start < range.start || it.end > range.end)
    };
    let (mut slips, mut introduced) = (Vec::new(), HashSet::default());
    for (at, character) in text.chars.iter().enumerate() {
        for &(name, offset) in by_character.get(character).into_iter().flatten() {
            let start = at.saturating_sub(offset);
            let range = start..start + name.chars.len();
            let Some(word) = text.chars.get(range.clone()) else { continue };
            let Some(change) = Change::between(word, &name.chars) else { continue };
            if spellings.contains(word) || cuts_name(&range) {
                continue;
            }
            let place = text.place(range.clone());
            let kind = judge(&place, name, change, &spellings);
            if is_introduced(&place, kind.unwrap_or(SlipKind::Likeness)) {
                introduced.insert((word, kind == Some(SlipKind::Spelling)));
            }
            let Some(kind) = kind else { continue };
            slips.push((
                word,
                Slip {
                    span: text.span(range),
                    name: name.number,
                    meant: name.spelling.into(),
                    kind,
                },
            ));
        }
    }
    slips.retain(|(word, slip)| !introduced.contains(&(*word, slip.kind == SlipKind::Spelling)));
    slips.into_iter().map(|(_, slip)| slip).collect()
}

/// How some characters differ from as many others.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    /// The one at this position is another.
    Replaced(usize),
    /// Two neighbours have changed places.
    Swapped,
}

impl Change {
    fn between(word: &[char], name: &[char]) -> Option<Self> {
        let mut differing = (0..name.len()).filter(|&at| word[at] != name[at]);
        match (differing.next()?, differing.next(), differing.next()) {
            (at, None, _) => is_han(word[at]).then_some(Self::Replaced(at)),
            (at, Some(next), None) if next == at + 1 => {
                (word[at] == name[next] && word[next] == name[at]).then_some(Self::Swapped)
            }
            _ => None,
        }
    }
}

/// Whether two characters sound alike, tones aside. Many speakers say sh as s, and ing as in.
fn sound_alike(one: char, other: char) -> bool {
    let sound = |character: char| {
        let syllable = character.to_pinyin()?.plain();
        let syllable = if syllable.ends_with("ing") || syllable.ends_with("eng") {
            &syllable[..syllable.len() - 1]
        } else {
            syllable
        };
        Some(syllable.replace("sh", "s").replace("zh", "z").replace("ch", "c"))
    };
    sound(one).is_some_and(|it| Some(it) == sound(other))
}

fn judge(
    place: &Place,
    name: &Known,
    change: Change,
    spellings: &HashSet<&[char]>,
) -> Option<SlipKind> {
    let (word, last) = (place.word, place.word.len() - 1);
    let (is_open_left, is_open_right) = (place.left() != Edge::Bound, place.right() != Edge::Bound);
    let is_person_here = || {
        place.says()
            || place.is_called()
            || place.opens_clause() && (place.acts() || place.has_body())
    };
    let Change::Replaced(at) = change else {
        return (is_open_left && is_open_right).then_some(SlipKind::Spelling);
    };
    let (new, form) = (word[at], Form::of(&name.chars));
    let is_torn = at == 0 && !is_open_left || at == last && !is_open_right;
    let is_homophone = sound_alike(new, name.chars[at]);
    if is_torn && !place.says() && !(is_homophone && at == last && place.opens_clause())
        || form == Form::Noun
        || !fits(&[new])
    {
        return None;
    }
    let is_word = dictionary::whole(word).is_some_and(|it| it.class != dictionary::Class::Name);
    // A shorter name with a word beside it: 见 and a given name.
    let has_name = at == 0 && spellings.contains(&word[1..])
        || at == last && spellings.contains(&word[..last]);
    let is_grammar = is(
        new,
        SELDOM_IN_NAME
            | TAKES_PERSON
            | TAKES_LISTENER
            | AND
            | ADVERB
            | CONNECTIVE
            | ACTS
            | SAYS
            | BODY
            | TITLE
            | KIN
            | RANK,
    );
    if is_homophone {
        let is_name = match word.len() {
            2 if is_word || is_grammar => {
                name.is_person
                    && (place.says()
                        || !is_word && (is_person_here() || place.opens_clause() && is_open_right))
            }
            2 => {
                name.is_person
                    && is_open_left
                    && (is_open_right || place.says() || place.opens_clause())
            }
            _ => !(has_name && is_grammar),
        };
        return is_name.then_some(SlipKind::Spelling);
    }
    if !name.is_person || is_grammar || is_word {
        return None;
    }
    match form {
        Form::Full { surname, given } if at < surname.len() => {
            let is_surname = is(new, SURNAME) && is_open_left;
            (given.len() == 2 && is_surname && is_open_right).then_some(SlipKind::Surname)
        }
        Form::Full { .. } | Form::Plain if word.len() == 2 => (at == 1
            && (is_person_here() || place.opens_clause() && place.right() == Edge::Free))
            .then_some(SlipKind::Likeness),
        Form::Full { .. } => {
            let is_name =
                is_person_here() || place.left() == Edge::Free && place.right() == Edge::Free;
            (is_name && !has_name && matches!(Form::of(word), Form::Full { .. }))
                .then_some(SlipKind::Likeness)
        }
        Form::Foreign if word.len() > 2 && is_foreign(new) && !has_name => Some(SlipKind::Likeness),
        _ => None,
    }
}

/// Whether the name is given as somebody's, after a word for a person, or in a list.
fn is_introduced(place: &Place, kind: SlipKind) -> bool {
    let before = place.before.strip_suffix(&[',']).unwrap_or(place.before);
    let is_listed = place.before.ends_with(&['、']) || place.after.starts_with(&['、']);
    ends(before, NAMES | RENAMES).is_some()
        || kind != SlipKind::Spelling
            && (is_listed
                || ends(place.before, SOMEBODY).is_some()
                || matches!(place.before.last(), Some('叫' | '姓' | '是' | '乃' | '将'))
                || starts(place.after.strip_prefix(&[',']).unwrap_or(place.after), RENAMES)
                    .is_some())
}
