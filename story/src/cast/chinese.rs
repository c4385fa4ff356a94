//! Finds Chinese names, which nothing in the script marks.
//!
//! Any two to four characters that open several clauses are a candidate. Each is then weighed by
//! its neighbours all through the book: a person speaks, is spoken to and does things, while an
//! adverb is nobody's object, a common noun is counted, and a place is gone to.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::chinese_words::*;
use super::{Cues, FoundName, chinese_families, confidence, tally};

/// Stands for whatever is not a Han character.
pub const BREAK: u16 = 0;
/// Stands for a colon or an opening quotation mark.
const SPEECH: u16 = 1;

const SEEN: usize = 0;
const OPENS: usize = 1;
const SAYS: usize = 2;
const LEADS_SPEECH: usize = 3;
const ACTS: usize = 4;
const OBJECT: usize = 5;
const PLACE: usize = 6;
const COMMON: usize = 7;
const OWNS: usize = 8;

/// Two to four Han characters, the first in the lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gram(u64);

impl Gram {
    pub fn of(units: &[u16]) -> Self {
        Self(units.iter().rev().fold(0, |packed, &unit| packed << 16 | u64::from(unit)))
    }

    pub fn units(self) -> Vec<u16> {
        (0..4).map(|at| (self.0 >> (16 * at)) as u16).take_while(|&unit| unit != 0).collect()
    }

    pub fn text(self) -> String {
        String::from_utf16_lossy(&self.units())
    }
}

pub struct Name {
    pub gram: Gram,
    pub seen: u32,
    pub confidence: f64,
}

pub fn is(unit: u16, class: u16) -> bool {
    classes()[usize::from(unit)] & class != 0
}

pub fn is_han(unit: u16) -> bool {
    unit > SPEECH
}

pub fn find(texts: &[&str]) -> Vec<FoundName> {
    let texts: Vec<Vec<u16>> = texts.par_iter().filter_map(|text| han_units(text)).collect();
    if texts.is_empty() {
        return Vec::new();
    }
    let length: usize = texts.iter().map(Vec::len).sum();
    let least = (2 + length / 200_000).min(6) as u32;
    let candidates: HashSet<Gram> = tally(&texts, |text, table| count_openings(text, table))
        .into_iter()
        .filter_map(|(gram, count)| (count >= least).then_some(gram))
        .collect();
    let pairs = PairFilter::of(candidates.iter().copied());
    let cues = tally(&texts, |text, table| count_cues(text, &pairs, &candidates, table));
    chinese_families::group(&texts, choose(&cues))
}

/// The text with a mark at each end and for each run of other characters; `None` if it is not
/// Chinese. A single line break joins, as hard wrapping cuts through names.
fn han_units(text: &str) -> Option<Vec<u16>> {
    // Every common Han character starts with one of these bytes.
    let han = text.bytes().filter(|byte| (0xE4..=0xE9).contains(byte)).count();
    // Japanese has as many, but among kana, and the cues would find nobody in it but by chance.
    let kana = || memchr::memmem::find_iter(text.as_bytes(), &[0xE3, 0x81]).count();
    if han * 30 < text.len() || kana() * 4 > han {
        return None;
    }
    let mut units = Vec::with_capacity(text.len() / 3 + 8);
    units.extend([BREAK; 2]);
    let mut previous = ' ';
    for character in text.chars() {
        match character {
            '\u{3400}'..='\u{9FFF}' => units.push(character as u16),
            '\n' if previous != '\n' => {}
            '：' | ':' | '“' | '「' | '『' => units.push(SPEECH),
            _ => units.push(BREAK),
        }
        previous = character;
    }
    units.extend([BREAK; 8]);
    Some(units)
}

fn count_openings(text: &[u16], table: &mut HashMap<Gram, u32>) {
    let classes = classes();
    let fits = |unit: u16| is_han(unit) && classes[usize::from(unit)] & NEVER_IN_NAME == 0;
    for window in text.windows(5) {
        let &[before, first, second, third, fourth] = window else { continue };
        if is_han(before) || !fits(first) || !fits(second) {
            continue;
        }
        *table.entry(Gram::of(&window[1..3])).or_default() += 1;
        if fits(third) {
            *table.entry(Gram::of(&window[1..4])).or_default() += 1;
            if fits(fourth) {
                *table.entry(Gram::of(&window[1..5])).or_default() += 1;
            }
        }
    }
}

/// Rules out most positions of a text without a look into a hash table.
pub struct PairFilter(Vec<u64>);

impl PairFilter {
    pub fn of(grams: impl Iterator<Item = Gram>) -> Self {
        let mut bits = vec![0; 1 << 13];
        for gram in grams {
            let slot = Self::slot(gram.0 as u16, (gram.0 >> 16) as u16);
            bits[slot / 64] |= 1 << (slot % 64);
        }
        Self(bits)
    }

    pub fn may_start(&self, first: u16, second: u16) -> bool {
        let slot = Self::slot(first, second);
        self.0[slot / 64] >> (slot % 64) & 1 == 1
    }

    fn slot(first: u16, second: u16) -> usize {
        ((u32::from(first) << 16 | u32::from(second)).wrapping_mul(0x9E37_79B1) >> 13) as usize
    }
}

fn count_cues(
    text: &[u16],
    pairs: &PairFilter,
    candidates: &HashSet<Gram>,
    table: &mut HashMap<Gram, Cues>,
) {
    let classes = classes();
    let class = |unit: u16| classes[usize::from(unit)];
    for at in 1..text.len() - 7 {
        if !pairs.may_start(text[at], text[at + 1]) {
            continue;
        }
        let before = class(text[at - 1]);
        let opens = !is_han(text[at - 1]);
        for end in at + 2..=at + 4 {
            let gram = Gram::of(&text[at..end]);
            if !is_han(text[end - 1]) || !candidates.contains(&gram) {
                break;
            }
            let says = |at: usize| class(text[at]) & SPEAKS != 0 && !is_han(text[at + 1]);
            let mut clause = text[end..].iter().take(8);
            let cues = table.entry(gram).or_default();
            cues.add(SEEN, true);
            cues.add(OPENS, opens);
            cues.add(SAYS, opens && (says(end) || is_han(text[end]) && says(end + 1)));
            cues.add(
                LEADS_SPEECH,
                opens && is_han(text[end]) && clause.find(|&&unit| !is_han(unit)) == Some(&SPEECH),
            );
            cues.add(ACTS, class(text[end]) & FOLLOWS_PERSON != 0);
            cues.add(OBJECT, before & LEADS_PERSON != 0);
            cues.add(PLACE, before & LEADS_PLACE != 0);
            cues.add(COMMON, before & LEADS_COMMON != 0);
            cues.add(OWNS, text[end] == '的' as u16);
        }
    }
}

/// How many characters of `units` are a surname that leaves little doubt.
pub fn surname_length(units: &[u16]) -> usize {
    if units.len() > 2 && is_double_surname(&Gram::of(&units[..2]).text()) {
        2
    } else {
        usize::from(is(units[0], SURNAME))
    }
}

pub fn given_name(name: &str) -> Option<String> {
    let units: Vec<u16> = name.encode_utf16().collect();
    let surname = if units.is_empty() { 0 } else { surname_length(&units) };
    let given = String::from_utf16_lossy(&units[surname..]);
    (surname > 0 && units.len() - surname == 2 && !is_role(&given) && !is_common(&given))
        .then_some(given)
}

/// The evidence that a gram is a person's name; 0 is a toss-up.
fn weigh(gram: Gram, cues: &Cues) -> f64 {
    let (units, text) = (gram.units(), gram.text());
    let starts_with_role = units.len() > 2 && is_role(&Gram::of(&units[..2]).text());
    let is_household = units.len() == 2 && text.ends_with('家');
    if is_role(&text)
        || starts_with_role
        || is_household
        || is_common(&text)
        || is_double_surname(&text)
    {
        return f64::NEG_INFINITY;
    }
    let surname = surname_length(&units);
    let (first, last) = (units[0], units[units.len() - 1]);
    let titled = (1..units.len() - 1).any(|at| is_role(&Gram::of(&units[at..]).text()));
    let doubtful = surname == 0 && is(first, DOUBTFUL_SURNAME);
    let given = &units[surname + usize::from(doubtful)..];
    let odd = given.iter().filter(|&&unit| is(unit, SELDOM_IN_NAME)).count();

    let mut weight = -4.0;
    weight += match (surname, doubtful) {
        (0, false) if is(first, STARTS_NICKNAME) => 1.0,
        (0, false) => 0.0,
        (0, true) => 1.0,
        _ => 2.7,
    };
    if titled && (surname > 0 || doubtful) {
        weight += 1.5;
    } else {
        weight -= 1.3 * odd as f64;
        weight += 0.7 * f64::from(is(last, ENDS_NAME)) - 1.5 * f64::from(is(last, ENDS_THING));
        weight -= 1.5 * f64::from(units.len() == 4 && surname != 2);
    }
    weight += 2.0 * cues.strength(SAYS, 0.08) + 1.0 * cues.strength(LEADS_SPEECH, 0.12);
    weight += 1.5 * cues.strength(ACTS, 0.45) + 2.0 * cues.strength(OBJECT, 0.08);
    weight += 0.6 * cues.strength(OWNS, 0.05) + 0.6 * cues.strength(OPENS, 0.6);
    weight -= 3.0 * cues.strength(PLACE, 0.35) + 4.0 * cues.strength(COMMON, 0.4);
    weight -= 2.0 * (1.0 - cues.strength(OPENS, 0.25));
    // What is always followed by the same character or by a stop is half a word, or a phrase.
    weight -= 3.0 * (1.0 - cues.strength(ACTS, 0.15));
    // A few sightings make any share by chance, unless a surname vouches for them.
    weight -= f64::from(surname == 0) * 3.0 / f64::from(cues.0[SEEN]).sqrt();
    weight
}

/// Keeps the names among the candidates: not the half of one, nor one with its verb attached.
fn choose(cues: &HashMap<Gram, Cues>) -> Vec<Name> {
    let mut likely: Vec<(Gram, f64)> = cues
        .par_iter()
        .map(|(&gram, cues)| (gram, weigh(gram, cues)))
        .filter(|&(_, weight)| weight > 0.0)
        .collect();
    likely.sort_by_key(|&(gram, _)| gram);
    let is_likely = |gram: &Gram| likely.binary_search_by_key(gram, |&(gram, _)| gram).is_ok();
    let stem = |gram: Gram| {
        let units = gram.units();
        (2..units.len()).rev().map(|length| Gram::of(&units[..length])).find(is_likely)
    };

    // A character that follows several names is a word of its own.
    let mut follows: HashMap<u16, u32> = HashMap::default();
    let mut longest: HashMap<Gram, u32> = HashMap::default();
    for (gram, counts) in cues {
        let units = gram.units();
        let (head, last) = (Gram::of(&units[..units.len() - 1]), units[units.len() - 1]);
        if is_likely(&head) {
            *follows.entry(last).or_default() += 1;
            if !is(last, FOLLOWS_PERSON) || is_likely(gram) && !is(last, SPEAKS) {
                let most = longest.entry(head).or_default();
                *most = (*most).max(counts.0[SEEN]);
            }
        }
    }
    let seen = |gram: Gram| cues[&gram].0[SEEN];
    let is_half = |gram: Gram| longest.get(&gram).is_some_and(|&most| most * 10 > seen(gram) * 8);
    let has_verb = |gram: Gram| {
        let Some(stem) = stem(gram).filter(|&stem| !is_half(stem)) else { return false };
        let tail = &gram.units()[stem.units().len()..];
        let is_word = |unit: &u16| {
            is(*unit, FOLLOWS_PERSON | SELDOM_IN_NAME | SPEAKS) || follows.get(unit) > Some(&2)
        };
        tail.len() > 1 || tail.iter().any(is_word) || cues[&gram].0[SAYS] == 0
    };
    // "命" + a name, "见" + a name.
    let has_lead = |gram: Gram| {
        let units = gram.units();
        units.len() > 2 && surname_length(&units) == 0 && {
            let rest = Gram::of(&units[1..]);
            is_likely(&rest) && seen(rest) > 2 * seen(gram)
        }
    };
    likely
        .iter()
        .filter(|&&(gram, _)| !is_half(gram) && !has_verb(gram) && !has_lead(gram))
        .map(|&(gram, weight)| Name { gram, seen: seen(gram), confidence: confidence(weight) })
        .collect()
}
