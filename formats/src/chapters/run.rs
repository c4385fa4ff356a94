//! Picks, from the lines that may be headings, those that number the book's chapters.
//!
//! Each style of numbering is cleared of contents pages and strays on its own. The best style
//! that is left wins, and headings in other styles may fill its gaps.

use std::collections::BTreeMap;

use foldhash::HashMap;
use inkdex_text::fold;

use crate::HeadingLine;
use crate::heading::{Confidence, Numbered, Style, spelt_number};

/// An entry of a contents page is followed by less text than this, even with a synopsis.
const MAX_ENTRY_BYTES: u64 = 600;

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub mark: &'a HeadingLine,
    pub heading: Numbered,
}

impl Step<'_> {
    fn number(&self) -> u32 {
        self.heading.number
    }

    fn follows(&self, earlier: &Self) -> bool {
        self.number() == earlier.number() + 1
    }

    /// The bytes of text between this heading and `next`.
    fn gap(&self, next: &Self) -> u64 {
        next.mark.start.saturating_sub(self.mark.next_text)
    }
}

#[derive(Default)]
pub(super) struct Numbering<'a> {
    pub chapters: Vec<Step<'a>>,
    pub volumes: Vec<Step<'a>>,
}

/// `bare_numbers` says whether a number without a word such as "Chapter" may count.
pub(super) fn find<'a>(
    marks: &[&'a HeadingLine],
    length: u64,
    bare_numbers: bool,
) -> Numbering<'a> {
    let steps = marks.iter().filter_map(|&mark| Some(Step { mark, heading: mark.numbered()? }));
    let mut steps: Vec<Step> = steps.collect();
    count_spelt(&mut steps);
    count_halves(&mut steps);
    let mut styles: BTreeMap<Style, Vec<Step>> = BTreeMap::new();
    for step in &steps {
        styles.entry(step.heading.style).or_default().push(*step);
    }
    if let Some(chapters) = styles.remove(&Style::Custom) {
        let volumes = styles.remove(&Style::Volume).map(|steps| clean(steps, length));
        return Numbering {
            chapters: without_contents(chapters, length),
            volumes: volumes.unwrap_or_default(),
        };
    }
    let mut runs: BTreeMap<Style, Vec<Step>> =
        styles.into_iter().map(|(style, steps)| (style, clean(steps, length))).collect();
    let candidates: Vec<(Style, &[Step])> = runs
        .iter()
        .filter(|(style, run)| can_be_chapters(**style, run, length, bare_numbers))
        .map(|(style, run)| (*style, run.as_slice()))
        .collect();
    // A heading or two deep inside a long run of another style is a quotation.
    let is_quoted = |run: &[Step]| {
        let earlier =
            |other: &[Step]| other.partition_point(|step| step.mark.start < run[0].mark.start);
        run.len() <= 2 && candidates.iter().any(|(_, other)| earlier(other) >= 5)
    };
    // Footnotes and the items of a list are a few among the many bare numbers that count a book.
    let is_outnumbered = |style: Style, run: &[Step]| {
        let counts_book = |other: &[Step]| {
            other.len() > run.len() * 2
                && in_order(other) + 1 == other.len()
                && other[0].mark.next_text < run[0].mark.start
        };
        style > Style::Section
            && candidates.iter().any(|(other, steps)| *other < Style::Volume && counts_book(steps))
    };
    let mut ranked =
        candidates.iter().filter(|(style, run)| !is_quoted(run) && !is_outnumbered(*style, run));
    let Some(&(best, run)) = ranked.next() else { return Numbering::default() };
    let inner = ranked.find(|(_, inner)| best > Style::Section && groups(run, inner));
    let (style, volumes) = inner.map_or((best, Style::Volume), |(inner, _)| (*inner, best));
    let chapters = fill_gaps(runs.remove(&style).unwrap_or_default(), &steps);
    Numbering { chapters, volumes: runs.remove(&volumes).unwrap_or_default() }
}

/// Numbers the headings that spell their numbers, in any language: each new wording is one more
/// than the heading before it, and one that comes again has the number that it had.
fn count_spelt(steps: &mut Vec<Step>) {
    for style in [Style::Chapter, Style::Volume] {
        let (mut numbers, mut last, mut count) = (HashMap::default(), 0, 0);
        for step in steps.iter_mut().filter(|step| step.heading.style == style) {
            if step.heading.is_spelt && step.mark.blank_before {
                let words = fold(spelt_number(&step.mark.title));
                step.heading.number = *numbers.entry(words).or_insert(last + 1);
                step.heading.confidence = Confidence::Fair;
            }
            if step.heading.confidence > Confidence::Low {
                (last, count) = (step.number(), count + 1);
            }
        }
        // One or two such lines may be prose: `Глава семьи`.
        let is_run = count > usize::from(style == Style::Chapter) + 1;
        steps.retain(|step| {
            step.heading.style != style || !step.heading.is_spelt || is_run && step.number() > 0
        });
    }
}

/// `下卷` is the third volume of a book that has a `中卷`, and the second of any other.
fn count_halves(steps: &mut [Step]) {
    let volume = |step: &Step| {
        step.heading.volume.or((step.heading.style == Style::Volume).then_some(step.number()))
    };
    if steps.iter().all(|step| volume(step) != Some(2)) {
        for step in steps
            .iter_mut()
            .filter(|step| step.mark.title.starts_with('下') && volume(step) == Some(3))
        {
            *step.heading.volume.as_mut().unwrap_or(&mut step.heading.number) = 2;
        }
    }
}

/// Whether the bare numbers of `outer` are parts: each stands right above one of `inner`, whose
/// numbers run on through them. Sections would start again in each chapter.
fn groups(outer: &[Step], inner: &[Step]) -> bool {
    let opens_inner = |step: &Step| {
        inner.binary_search_by_key(&step.mark.next_text, |other| other.mark.start).is_ok()
    };
    inner.len() > outer.len() && in_order(inner) + 1 == inner.len() && outer.iter().all(opens_inner)
}

fn in_order(run: &[Step]) -> usize {
    run.windows(2).filter(|pair| pair[1].follows(&pair[0]) || pair[1].heading.is_part).count()
}

fn gaps(run: &[Step]) -> Vec<u64> {
    run.windows(2).map(|pair| pair[0].gap(&pair[1])).collect()
}

fn clean(steps: Vec<Step>, length: u64) -> Vec<Step> {
    let plausible = steps.into_iter().filter(|step| step.heading.confidence > Confidence::Low);
    without_insets(in_sequence(without_contents(plausible.collect(), length)))
}

fn can_be_chapters(style: Style, run: &[Step], length: u64, bare_numbers: bool) -> bool {
    let (Some(first), Some(last)) = (run.first(), run.last()) else { return false };
    match style {
        Style::Custom | Style::Chapter => true,
        Style::Section
            if first.heading.confidence == Confidence::High && first.mark.start < length / 4 =>
        {
            true
        }
        Style::Volume => run.len() > 1,
        Style::Section | Style::Counted | Style::Number(_) | Style::NumberAndTitle(_) => {
            // The stanzas of a poem and the items of a list are numbered too, but they sit
            // together, while chapters spread over the book.
            let mut gaps = gaps(run);
            gaps.sort_unstable();
            let (Some(&median), Some(&longest)) = (gaps.get(gaps.len() / 2), gaps.last()) else {
                return false;
            };
            // A format's own headings need less proof than lines of text.
            let margin =
                if first.mark.level.is_some() { length * 2 / 3 } else { (length / 3).max(200) };
            (bare_numbers || style == Style::Section)
                && in_order(run) * 2 >= run.len()
                && first.mark.start <= margin
                && length - last.mark.start <= margin.max(longest * 4)
                && (median * 20 >= length / run.len() as u64 || first.mark.level.is_some())
        }
    }
}

/// Drops headings that are printed twice, and the entries of contents pages.
fn without_contents(mut steps: Vec<Step>, length: u64) -> Vec<Step> {
    steps.dedup_by(|twin, first| {
        let same = twin.number() == first.number() && twin.heading.volume == first.heading.volume;
        same && first.gap(twin) == 0 && (twin.number() > 0 || twin.mark.title == first.mark.title)
    });
    // Where chapters are long, an entry may have a second line or a synopsis. Weighing each gap
    // by its size gives the length of the chapter that a typical byte lies in.
    let tail = steps.last().map(|last| length.saturating_sub(last.mark.next_text));
    let weighed: f64 = gaps(&steps).into_iter().chain(tail).map(|gap| (gap as f64).powi(2)).sum();
    let small = MAX_ENTRY_BYTES.min((weighed / length.max(1) as f64) as u64 / 10);
    let is_listed = |pair: &[Step]| match pair[0].gap(&pair[1]) {
        0 => pair[1].number() >= pair[0].number(),
        gap => gap <= small && pair[1].number() > pair[0].number(),
    };
    let mut kept = Vec::with_capacity(steps.len());
    let mut rest = steps.as_slice();
    while let Some(first) = rest.first() {
        let (list, after) =
            rest.split_at(1 + rest.windows(2).take_while(|pair| is_listed(pair)).count());
        let last = &list[list.len() - 1];
        let is_bare = gaps(list).iter().all(|gap| *gap == 0);
        let is_contents = match (list.len(), after.first()) {
            (1, next) => next.is_some_and(|next| last.gap(next) == 0),
            (2, Some(next)) => {
                next.number() == first.number() && (is_bare || small == MAX_ENTRY_BYTES)
            }
            (2, None) => is_bare && first.number() <= 1 && !kept.is_empty(),
            // The book starts where the list did, or a little before if the list is damaged.
            (_, Some(next)) => {
                next.number() <= first.number() + 1
                    && (kept.is_empty() || is_bare || next.number() == first.number())
            }
            // The chapters themselves are headed in another way, or the list closes the book.
            (count, None) => {
                first.number() <= 1 && (is_bare || count >= 5 && small == MAX_ENTRY_BYTES)
            }
        };
        if !is_contents {
            kept.extend(list);
        }
        rest = after;
    }
    kept
}

/// Keeps the sure headings, and the others where their numbers fit.
fn in_sequence(steps: Vec<Step>) -> Vec<Step> {
    // In a book that sets its headings apart, a line that is not set apart is not sure.
    let is_usual = |has: fn(&HeadingLine) -> bool| {
        steps.iter().filter(|step| has(step.mark)).count() * 3 >= steps.len() * 2
    };
    let (before, after) = (is_usual(|mark| mark.blank_before), is_usual(|mark| mark.blank_after));
    let is_sure = |step: &Step| {
        let is_real_heading =
            step.mark.level.is_some() && matches!(step.heading.style, Style::Number(_));
        (step.heading.confidence == Confidence::High || is_real_heading)
            && (step.mark.blank_before || !before)
            && (step.mark.blank_after || !after)
    };
    let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
    for (at, step) in steps.iter().enumerate() {
        let ahead = &steps[at + 1..steps.len().min(at + 4)];
        let (number, last) = (step.number(), kept.last().map_or(0, Step::number));
        let next_is = |number| ahead.first().is_some_and(|next| next.number() == number);
        let comes_soon = |number| ahead.iter().any(|next| next.number() == number);
        let is_misprinted = next_is(last + 2)
            && last > 0
            && (step.heading.confidence == Confidence::High || step.mark.stands_alone());
        let opens_run = comes_soon(number + 1)
            && (number <= 1
                || kept.is_empty()
                || (last + 2..=last + 3).contains(&number) && !comes_soon(last + 1));
        let has_better = next_is(number)
            && !ahead[0].heading.is_part
            && (is_sure(&ahead[0]) || ahead[0].mark.stands_alone() && !step.mark.stands_alone());
        // A law's "Chapter 375", quoted in an appendix.
        let is_far_off = kept.len() >= 5 && number > last * 2 + 20 && !comes_soon(number + 1);
        let starts_again = number == 1
            && step.heading.style == Style::Chapter
            && kept.last().is_some_and(|last| {
                last.heading.confidence == step.heading.confidence && step.mark.stands_alone()
            });
        let goes_on = step.heading.is_part && number == last;
        let fits = number == last + 1 || goes_on || starts_again || is_misprinted || opens_run;
        if is_sure(step) && !is_far_off || fits && !has_better {
            kept.push(*step);
        }
    }
    kept
}

/// Drops a story within the story: numbers that start again at 1, after which the old run goes on.
fn without_insets(steps: Vec<Step>) -> Vec<Step> {
    let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
    let mut at = 0;
    while let Some(step) = steps.get(at) {
        let outer = kept.last().filter(|last| step.number() == 1 && last.number() > 1);
        let inset = outer.and_then(|last| {
            let pairs = steps[at..].windows(2).take(30);
            let length = pairs
                .take_while(|pair| {
                    pair[1].number() <= pair[0].number() + 1 && pair[1].number() <= last.number()
                })
                .count()
                + 1;
            let (end, next) = (&steps[at + length - 1], steps.get(at + length)?);
            (next.follows(last) && !next.follows(end)).then_some(length)
        });
        if inset.is_none() {
            kept.push(*step);
        }
        at += inset.unwrap_or(1);
    }
    kept
}

/// Adds headings whose numbers the run lacks, though they are damaged or in another style.
fn fill_gaps<'a>(run: Vec<Step<'a>>, all: &[Step<'a>]) -> Vec<Step<'a>> {
    let mut filled: Vec<Step> = Vec::with_capacity(run.len());
    let position = |step: &Step| all.partition_point(|other| other.mark.start <= step.mark.start);
    for (at, step) in run.iter().enumerate() {
        filled.push(*step);
        let next = run.get(at + 1);
        let end = next.map_or(all.len(), |next| position(next) - 1);
        let between = all.get(position(step)..end).unwrap_or_default();
        let mut last = *step;
        for (index, other) in between.iter().enumerate() {
            let is_missing = match next {
                Some(next) if next.number() > 1 => other.number() < next.number(),
                _ => {
                    other.mark.stands_alone()
                        && other.heading.confidence > Confidence::Low
                        && run.len() > 2
                }
            };
            // The third section of chapter 2 is not chapter 3.
            let is_section = || {
                let earlier = between[..index]
                    .iter()
                    .rev()
                    .take(8)
                    .find(|earlier| earlier.heading.style == other.heading.style);
                earlier.is_some_and(|earlier| {
                    other.follows(earlier) && earlier.mark.start != last.mark.start
                })
            };
            let is_heading = other.heading.style == step.heading.style
                || other.mark.blank_before && other.heading.style != Style::Volume;
            if other.follows(&last)
                && is_missing
                && is_heading
                && last.gap(other) > 0
                && !is_section()
            {
                filled.push(*other);
                last = *other;
            }
        }
    }
    filled
}
