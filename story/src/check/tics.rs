//! `tic`: a phrase that the narration overuses.
//!
//! A seed of three words or four characters that recurs is grown, in both directions, for as long as most
//! of its uses go on alike. Speech is left out, since a catchphrase is a trait, and so are names.

use foldhash::HashSet;
use inkdex_text::fold;

use super::checker::{Checker, Fault, Prose, Source, Sureness};
use super::finding::FindingKind;
use super::ledger::{Print, Prints};
use super::units::{self, Unit, on_one_line};

/// The length of a seed in words, and in characters.
const SEED: (usize, usize) = (3, 4);
/// Stands for the checked text among the numbers of chapters.
const OWN: u32 = u32::MAX;
/// A phrase grows while it keeps this share of its uses.
const KEPT_SHARE: f32 = 0.6;
/// And by this many units at most, in each direction.
const MOST_GROWTH: usize = 10;
/// For a seed and for each longer phrase, the uses that are too many: in one chapter, in the book at
/// least, and in the book for each 100,000 words.
const TOO_MANY: [(usize, usize, usize); 3] = [(6, 8, 30), (4, 6, 12), (4, 5, 7)];
/// How many of a phrase's units must say something: of words, and of characters.
const LEAST_CONTENT: (usize, usize) = (2, 3);

/// Parts of the body and of the mind, which Chinese gestures are made of and its terms seldom are.
const OF_GESTURES: &str = "眼目眸瞳眉嘴唇脸面心头手指拳肩身声气笑色光神";

/// Whether a phrase is only what something is called, as "the staff car" and 档案管理员 are.
fn is_term(phrase: &[Unit], words: &str) -> bool {
    let is_plain = |units: &[Unit]| units.iter().all(Unit::is_content);
    if phrase[0].is_character {
        let is_doubled = phrase.array_windows().any(|[a, b]| a.hash == b.hash);
        let is_gesture = fold(words).contains(|it| OF_GESTURES.contains(it));
        return words.starts_with('的') || is_plain(phrase) && !is_doubled && !is_gesture;
    }
    let first = phrase.iter().take_while(|unit| !unit.is_content()).count();
    let has_verb = words.split(' ').any(|word| word.ends_with("ed") || word.ends_with("ly"));
    first > 0 && is_plain(&phrase[first..]) && !has_verb && words.split(' ').any(|it| it == "the")
}

fn seed_length(unit: &Unit) -> usize {
    if unit.is_character { SEED.1 } else { SEED.0 }
}

/// The prints of the seeds of a chapter's narration.
pub(super) fn prints(prose: &Prose, units: &[Unit], chapter: u32) -> Vec<Print> {
    let start = prose.record.sentences().next().map_or(u32::MAX, |first| first.start);
    let (mut prints, mut run) = (Vec::new(), 0);
    let mut named = prose.mentions.iter().map(|it| it.span).peekable();
    let mut spoken = prose.reading.speeches.iter().map(|it| it.span).peekable();
    for (at, unit) in units.iter().enumerate() {
        let offset = unit.span.start;
        while named.next_if(|span| span.end <= offset).is_some() {}
        while spoken.next_if(|span| span.end <= offset).is_some() {}
        let word = &prose.text[unit.span.range()];
        let is_name = !unit.opens_clause && word.len() > 1 && word.starts_with(char::is_uppercase);
        let is_left_out =
            [named.peek(), spoken.peek()].into_iter().flatten().any(|span| span.contains(offset));
        let goes_on =
            at > 0 && !unit.opens_clause && units[at - 1].is_character == unit.is_character;
        run = match () {
            () if offset < start
                || is_name
                || is_left_out
                || word.starts_with(|c: char| c.is_ascii_digit()) =>
            {
                0
            }
            () if goes_on => run + 1,
            () => 1,
        };
        if run >= seed_length(unit) {
            let first = at + 1 - seed_length(unit);
            prints.push(Print { hash: units::hash(&units[first..=at]), chapter, at: first as u32 });
        }
    }
    prints
}

/// The seeds of the checked text, and of the rest of the book.
struct Seeds<'a> {
    checker: &'a Checker<'a>,
    /// In the text's order.
    in_order: Vec<Print>,
    own: Prints,
}

impl Seeds<'_> {
    /// Every use of a seed, in reading order but with the checked text's last.
    fn uses(&self, hash: u64) -> impl Iterator<Item = Print> {
        let saved = self.checker.ledger.phrases.of(hash).iter();
        saved
            .filter(|it| !self.checker.own.contains(&(it.chapter as usize)))
            .chain(self.own.of(hash))
            .copied()
    }

    /// Those of `uses`, which are of the seed at `from`, that also have the text's seed at `to` as far off.
    fn going_on(&self, uses: &[Print], from: usize, to: usize) -> Vec<Print> {
        let (seed, next) = (self.in_order[from], self.in_order[to]);
        let (saved, own) = (self.checker.ledger.phrases.of(next.hash), self.own.of(next.hash));
        let goes_on = |it: &&Print| {
            let wanted = Print {
                hash: next.hash,
                chapter: it.chapter,
                at: (it.at + next.at).wrapping_sub(seed.at),
            };
            if it.chapter == OWN { own } else { saved }.binary_search(&wanted).is_ok()
        };
        uses.iter().filter(goes_on).copied().collect()
    }

    /// The first and the last seed of the phrase that the one at `from` grows into, and its uses.
    fn grow(&self, from: usize) -> (usize, usize, Vec<Print>) {
        let mut uses: Vec<_> = self.uses(self.in_order[from].hash).collect();
        let least = (uses.len() as f32 * KEPT_SHARE).ceil() as usize;
        let mut reach = |step: isize| {
            let mut end = from;
            while let Some(next) = end.checked_add_signed(step)
                && next.abs_diff(from) <= MOST_GROWTH
                && self
                    .in_order
                    .get(next)
                    .is_some_and(|it| it.at.abs_diff(self.in_order[end].at) == 1)
                && let kept = self.going_on(&uses, from, next)
                && kept.len() >= least
            {
                (end, uses) = (next, kept);
            }
            end
        };
        let (last, first) = (reach(1), reach(-1));
        (first, last, uses)
    }
}

/// Unless the text `is_alone`, a phrase of the book is left to the chapter that first has it.
pub(super) fn find(checker: &Checker, is_alone: bool) -> Vec<Fault> {
    let (prose, ledger) = (&checker.prose, checker.ledger);
    let in_order = prints(prose, &checker.units, OWN);
    let seeds = Seeds { checker, own: Prints::new(in_order.clone()), in_order };
    let replaced: usize = ledger.words[checker.own.clone()].iter().sum();
    let words = ledger.words.iter().sum::<usize>() - replaced + units::words(&checker.units);
    let is_too_many = |longer: usize, here: usize, all: usize| {
        let (in_chapter, least, rate) = TOO_MANY[longer.min(TOO_MANY.len() - 1)];
        here >= in_chapter || all >= least.max(rate * words / 100_000)
    };
    let (mut faults, mut seen) = (Vec::new(), HashSet::default());
    for (from, seed) in seeds.in_order.iter().enumerate() {
        let (saved, here) = (ledger.phrases.of(seed.hash), seeds.own.of(seed.hash).len());
        let is_first =
            is_alone || saved.first().is_none_or(|it| it.chapter as usize >= checker.own.start);
        if !is_too_many(usize::MAX, here, if is_first { saved.len() + here } else { 0 })
            || !seen.insert(seed.hash)
        {
            continue;
        }
        let (first, last, uses) = seeds.grow(from);
        let start = seeds.in_order[first].at as usize;
        let phrase =
            &checker.units[start..start + last - first + seed_length(&checker.units[start])];
        let here = uses.iter().filter(|it| it.chapter == OWN).count();
        let least_content = if phrase[0].is_character { LEAST_CONTENT.1 } else { LEAST_CONTENT.0 };
        let content = phrase.iter().filter(|unit| unit.is_content()).count();
        if content < least_content || !is_too_many(last - first, here, uses.len()) {
            continue;
        }
        let span = units::span(phrase);
        let other = uses.iter().find(|it| it.chapter != OWN || it.at != seed.at);
        let source = match other {
            Some(&Print { chapter: OWN, at, .. }) => {
                Source::Own(prose.record.sentence_at(checker.units[at as usize].span.start))
            }
            Some(&Print { chapter, at, .. }) => sentence_of_unit(checker, chapter as usize, at),
            None => continue,
        };
        let key = on_one_line(prose.words(span)).to_lowercase();
        // A formula that closes each chapter is meant.
        let closes = |it: &&Print| {
            let sentences = ledger.sentence_units.get(it.chapter as usize);
            sentences
                .and_then(|starts| starts.iter().nth_back(1))
                .is_some_and(|&start| it.at >= start)
        };
        if is_term(phrase, &key) || uses.iter().filter(closes).count() * 4 > uses.len() * 3 {
            continue;
        }
        let message = match uses.len() - here {
            0 => format!("\"{key}\" stands {here} times in this chapter."),
            _ => format!(
                "\"{key}\" stands {} times in the book, {here} of them in this chapter.",
                uses.len()
            ),
        };
        let weight = if is_alone { uses.len() + here * here * 4 } else { uses.len() };
        let fault = checker.fault(FindingKind::Tic, Sureness::Taste, span, message, source);
        faults.push(Fault { key, size: weight * content, ..fault });
    }
    faults
}

fn sentence_of_unit(checker: &Checker, chapter: usize, unit: u32) -> Source {
    let number = checker.ledger.sentence_units[chapter].partition_point(|&first| first <= unit);
    let sentence = checker.story.book.record(chapter).sentences().nth(number.saturating_sub(1));
    Source::Chapter(chapter, sentence.unwrap_or_default())
}

/// Leaves only the first `most` tics among ranked faults, and none that is part of another.
pub(super) fn keep_worst(faults: &mut Vec<Fault>, most: usize) {
    let mut kept: Vec<String> = Vec::new();
    faults.retain(|fault| {
        let overlaps = |key: &String| key.contains(&fault.key) || fault.key.contains(key);
        let is_kept =
            fault.kind != FindingKind::Tic || kept.len() < most && !kept.iter().any(overlaps);
        kept.extend((is_kept && fault.kind == FindingKind::Tic).then(|| fault.key.clone()));
        is_kept
    });
}
