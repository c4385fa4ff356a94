//! Picks, from the lines that may be headings, those that number the book's chapters.
//!
//! Each style of numbering is cleared of contents pages and strays on its own. The best style
//! that is left wins, and headings in other styles may fill its gaps.

use std::collections::BTreeMap;

use super::Mark;
use super::heading::{Confidence, Numbered, Style};

/// An entry of a contents page is followed by less text than this, even with a synopsis.
const MAX_ENTRY_BYTES: u64 = 600;

#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub mark: &'a Mark,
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
pub(super) fn find<'a>(marks: &[&'a Mark], length: u64, bare_numbers: bool) -> Numbering<'a> {
    let steps = marks.iter().filter_map(|&mark| Some(Step { mark, heading: mark.numbered()? }));
    let steps: Vec<Step> = steps.collect();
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
    let Some(&(style, _)) = candidates.iter().find(|(_, run)| !is_quoted(run)) else {
        return Numbering::default();
    };
    let chapters = fill_gaps(runs.remove(&style).unwrap_or_default(), &steps);
    Numbering { chapters, volumes: runs.remove(&Style::Volume).unwrap_or_default() }
}

fn clean(steps: Vec<Step>, length: u64) -> Vec<Step> {
    let plausible = steps.into_iter().filter(|step| step.heading.confidence > Confidence::Low);
    without_insets(in_sequence(without_contents(plausible.collect(), length)))
}

fn can_be_chapters(style: Style, run: &[Step], length: u64, bare_numbers: bool) -> bool {
    let (Some(first), Some(last)) = (run.first(), run.last()) else { return false };
    let in_order = run.windows(2).filter(|pair| pair[1].follows(&pair[0])).count();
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
            let longest = run.windows(2).map(|pair| pair[0].gap(&pair[1])).max().unwrap_or(0);
            let rest = length - last.mark.start;
            let mut gaps: Vec<u64> = run.windows(2).map(|pair| pair[0].gap(&pair[1])).collect();
            (bare_numbers || style == Style::Section)
                && in_order * 2 >= run.len()
                && first.mark.start <= (length / 3).max(200)
                && rest <= (length / 3).max(longest * 4)
                && median(&mut gaps) * 20 >= length / run.len() as u64
        }
    }
}

fn median(values: &mut [u64]) -> u64 {
    if values.is_empty() { 0 } else { *values.select_nth_unstable(values.len() / 2).1 }
}

/// Drops headings that are printed twice, and the entries of contents pages.
fn without_contents(mut steps: Vec<Step>, length: u64) -> Vec<Step> {
    steps.dedup_by(|twin, first| {
        let same = twin.number() == first.number() && twin.heading.volume == first.heading.volume;
        same && first.gap(twin) == 0 && (twin.number() > 0 || twin.mark.title == first.mark.title)
    });
    // Where chapters are long, an entry may have a second line or a synopsis.
    let mut gaps: Vec<u64> = steps.windows(2).map(|pair| pair[0].gap(&pair[1])).collect();
    gaps.extend(steps.last().map(|last| length.saturating_sub(last.mark.next_text)));
    let typical =
        gaps.iter().map(|&gap| gap as f64 * gap as f64).sum::<f64>() / length.max(1) as f64;
    let small = MAX_ENTRY_BYTES.min(typical as u64 / 10);
    let mut kept = Vec::with_capacity(steps.len());
    let mut rest = steps.as_slice();
    while !rest.is_empty() {
        let is_listed =
            |pair: &&[Step]| pair[0].gap(&pair[1]) <= small && pair[1].number() >= pair[0].number();
        let (list, after) = rest.split_at(1 + rest.windows(2).take_while(is_listed).count());
        let last = list[list.len() - 1];
        let is_empty = |pair: &[Step]| pair[0].gap(&pair[1]) == 0;
        let empty = list.windows(2).filter(|pair| is_empty(pair)).count();
        let starts_again =
            after.first().is_some_and(|next| next.number() <= list[0].number().max(1));
        let leads_in = after.first().is_some_and(|next| last.gap(next) <= small);
        let is_contents = match list.len() {
            1 => starts_again && after.first().is_some_and(|next| last.gap(next) == 0),
            2 => starts_again && (empty == 1 || leads_in && small == MAX_ENTRY_BYTES),
            _ => {
                starts_again
                    || after.is_empty()
                        && empty + 1 == list.len()
                        && last.mark.next_text + small >= length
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
    let alone = steps.iter().filter(|step| step.mark.blank_before).count();
    // In a book that sets its headings apart, a line that is not set apart needs its number to fit.
    let set_apart = alone * 3 >= steps.len() * 2;
    let is_sure = |step: &Step| {
        step.heading.confidence == Confidence::High && (step.mark.blank_before || !set_apart)
    };
    let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
    for (at, step) in steps.iter().enumerate() {
        let ahead = &steps[at + 1..steps.len().min(at + 4)];
        let continues = kept.last().map_or(step.number() <= 1, |last| step.follows(last));
        let goes_on =
            kept.last().is_none_or(|last| step.number() > last.number() || step.number() <= 1);
        let opens_run = goes_on
            && ahead.iter().any(|next| next.follows(step))
            && ahead.first().is_some_and(|next| next.number() != step.number())
            && kept.last().is_none_or(|last| {
                step.number() <= last.number() + 3
                    && (step.number() <= 1 || !ahead.iter().any(|next| next.follows(last)))
            });
        let has_better = ahead.first().is_some_and(|next| {
            next.number() == step.number()
                && (is_sure(next) || next.mark.stands_alone() && !step.mark.stands_alone())
        });
        if is_sure(step) || (continues || opens_run) && !has_better {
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
        let between = &all[position(step)..next.map_or(all.len(), |next| position(next) - 1)];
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
