//! `misquote`: a letter or a saying is quoted with other words.
//!
//! Words that are set off, and said to be from earlier, are looked for in the earlier chapters. They are
//! misquoted if a passage has most of them in order and none has them all. To leave words out, or to
//! change only grammar, is no fault.

use std::ops::Range;

use inkdex_cast::Span;
use inkdex_query::{QueryError, retrieve};

use super::checker::{Checker, Fault, Prose, Source, Sureness};
use super::finding::FindingKind;
use super::units::{self, Unit, on_one_line};

/// Near some set-off words, these say that they are written or were said before.
const QUOTING: &str = "letter*|note|notes|wrote|written|writing|read|reads|reread|words|message|telegram|inscri*|carved|\
    engraved|saying|motto|proverb|prophecy|oath|vow*|promise*|quot*|recit*|remember*|recall*|echo*|warning|advice|\
    had said|had told|had once|had always|d said|d told|had whispered|had warned|had put|used to|always said|once said|\
    you said|you told|he told me|she told me|once told|\
    信上|信里|信中|封信|来信|书信|书中|书上|写|字条|纸条|遗言|遗书|那句|这句|原话|说过|曾说|曾道|曾言|曾经|记得|想起|记起|忆起|\
    回想|回响|念道|念着|默念|读|刻着|常说|总说|训|预言|誓|所言|所说|有言|的话|之言|之语|嘱|\
    这么说|那么说|这样说|当初";
/// How many bytes before the words, and after them, such a cue may stand.
const CUE_REACH: (u32, u32) = (160, 60);
const MARKS: [(char, char); 8] = [
    ('“', '”'),
    ('"', '"'),
    ('‘', '’'),
    ('\'', '\''),
    ('「', '」'),
    ('『', '』'),
    ('*', '*'),
    ('_', '_'),
];
/// Of a longer quotation, each sentence is looked for by itself. In units.
const LONGEST: usize = 60;
/// The words that must agree, the share of the quotation that they must be, and how many of them must
/// say something.
const LEAST_WORDS: usize = 4;
const LEAST_SHARE: f32 = 0.65;
const LEAST_CONTENT: usize = 2;
/// How many passages are compared with each quotation.
const PASSAGES: usize = 3;

/// Whether a sentence is verse, is set in italics, or is said to be quoted.
pub(super) fn is_quoted_from_earlier(prose: &Prose, sentence: Span) -> bool {
    let paragraph = prose.record.paragraph_at(sentence.start);
    let overlaps = |span: &Span| span.start < sentence.end && sentence.start < span.end;
    prose.words(paragraph).starts_with(['>', '*', '_', '【', '['])
        || set_off(prose, paragraph).into_iter().filter(overlaps).any(|span| is_cued(prose, span))
}

fn is_cued(prose: &Prose, span: Span) -> bool {
    let paragraph = prose.record.paragraph_at(span.start);
    let opens = !prose.between(paragraph.start, span.start).contains(char::is_alphanumeric);
    let floor = if opens {
        prose.record.paragraph_at(paragraph.start.saturating_sub(1)).start
    } else {
        paragraph.start
    };
    // What the last speaker said is no cue for the next.
    let is_reply = opens && prose.record.is_spoken(floor) && prose.record.is_spoken(span.start);
    !is_reply && prose.has(span.start.saturating_sub(CUE_REACH.0).max(floor), span.start, QUOTING)
        || prose.has(span.end, (span.end + CUE_REACH.1).min(paragraph.end), QUOTING)
}

/// The stretches of a paragraph that stand in quotation marks or italics, in a block or after a colon.
fn set_off(prose: &Prose, paragraph: Span) -> Vec<Span> {
    let (text, base) = (prose.words(paragraph), paragraph.start as usize);
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{2E80}';
    let mut spans = Vec::new();
    for (opener, closer) in MARKS {
        let mut open = None;
        for (at, mark) in text.match_indices([opener, closer]) {
            let (before, after) = (&text[..at], &text[at + mark.len()..]);
            match open {
                Some(start)
                    if mark.starts_with(closer) && !after.starts_with(is_letter) && at > start =>
                {
                    spans.push(Span::from(base + start..base + at));
                    open = None;
                }
                _ if mark.starts_with(opener) && !before.ends_with(is_letter) => {
                    open = Some(at + mark.len())
                }
                _ => {}
            }
        }
    }
    let is_announced = prose.between(0, paragraph.start).trim_end().ends_with([':', '：']);
    let announced = text.match_indices([':', '：']).next_back().map(|(at, colon)| at + colon.len());
    let start = if text.starts_with('>') || is_announced { Some(0) } else { announced };
    spans.extend(
        start
            .filter(|_| spans.is_empty())
            .map(|start| Span { start: (base + start) as u32, ..paragraph }),
    );
    spans
}

/// The quotations of the text that are said to be from earlier, as its units.
fn quotations<'a>(checker: &'a Checker) -> Vec<&'a [Unit]> {
    let (prose, mut quotations) = (&checker.prose, Vec::new());
    let starts = prose.record.sentences().map(|sentence| prose.record.paragraph_at(sentence.start));
    let mut paragraphs: Vec<_> = starts.collect();
    paragraphs.dedup();
    for span in paragraphs.into_iter().flat_map(|paragraph| set_off(prose, paragraph)) {
        let units = units::within(&checker.units, span);
        if units.len() <= LEAST_WORDS || units::words(units) < LEAST_WORDS || !is_cued(prose, span)
        {
            continue;
        }
        match units.len() {
            ..=LONGEST => quotations.push(units),
            _ => {
                let sentence = |unit: &Unit| prose.record.sentence_at(unit.span.start);
                let sentences = units.chunk_by(|a, b| sentence(a) == sentence(b));
                quotations.extend(
                    sentences
                        .filter(|it| units::words(it) > LEAST_WORDS)
                        .map(|it| &it[..it.len().min(LONGEST)]),
                );
            }
        }
    }
    quotations
}

pub(super) fn find(checker: &Checker) -> Result<Vec<Fault>, QueryError> {
    let (view, story, prose) = (checker.view, checker.story, &checker.prose);
    let (earlier, mut faults) = (checker.passages(0..checker.own.start), Vec::new());
    for quotation in quotations(checker).into_iter().filter(|_| !earlier.is_empty()) {
        let (span, mut matches) = (units::span(quotation), Vec::new());
        for hit in retrieve(view, prose.words(span), &earlier, PASSAGES)? {
            let Some(chapter) = story.part_at(hit.place).and_then(|part| story.prose_number(part))
            else {
                continue;
            };
            let file = view.open(hit.place.file)?;
            let text = view.passage_text(&file, hit.place.passage)?;
            let units = units::cut(&text);
            let Some(found) = Match::new(quotation, &units) else { continue };
            let base = file.detail.passage_range(hit.place.passage).start
                - story.part(story.prose_part(chapter)).range.start;
            let original = units::span(&units[found.range.clone()]);
            let shown =
                Span { start: original.start + base as u32, end: original.end + base as u32 };
            matches.push((
                found,
                Source::Chapter(chapter, shown),
                on_one_line(&text[original.range()]),
            ));
        }
        matches.sort_by_key(|(found, ..)| (found.changed, std::cmp::Reverse(found.agreed)));
        let Some((found, source, original)) = matches.first().filter(|it| it.0.changed > 0) else {
            continue;
        };
        // Wording that the book has in several forms is a formula, and nobody's own.
        if matches
            .iter()
            .any(|other| other.0.changed == found.changed && other.0.wording != found.wording)
        {
            continue;
        }
        let message = format!("The words {} are \"{original}\".", checker.place(*source));
        let sureness =
            if found.agreed >= LEAST_WORDS * 2 { Sureness::Likely } else { Sureness::Possible };
        faults.push(checker.fault(FindingKind::Misquote, sureness, span, message, *source));
    }
    Ok(faults)
}

/// The stretch of a passage that is most like a quotation.
struct Match {
    /// Among the passage's units.
    range: Range<usize>,
    /// The hash of those.
    wording: u64,
    /// How many words agree.
    agreed: usize,
    /// How many units of the quotation say something that the stretch does not.
    changed: usize,
}

impl Match {
    /// `None` unless the two are alike enough to be the same words.
    fn new(quotation: &[Unit], passage: &[Unit]) -> Option<Self> {
        // The edit distance of each start of the quotation from a stretch that ends at each unit.
        // A word that is left out costs half of one that is changed or added.
        let width = passage.len() + 1;
        let mut costs = vec![0_u16; width * (quotation.len() + 1)];
        let replacing = |row: usize, column: usize| {
            2 * u16::from(quotation[row - 1].hash != passage[column - 1].hash)
        };
        for row in 1..=quotation.len() {
            costs[row * width] = 2 * row as u16;
            for (column, at) in (1..width).zip(row * width + 1..) {
                let kept = costs[at - width - 1] + replacing(row, column);
                costs[at] = kept.min(costs[at - width] + 2).min(costs[at - 1] + 1);
            }
        }
        let last = &costs[quotation.len() * width..];
        let best = (1..width).min_by_key(|&column| last[column])?;
        // Where the last word is changed, the stretch takes in the one that it replaces.
        let end = (best..width)
            .take(4)
            .take_while(|&it| {
                last[it] == last[best] && (it == best || !passage[it - 1].opens_clause)
            })
            .last()?;
        let (mut row, mut column, mut agreed, mut differing) =
            (quotation.len(), end, Vec::new(), Vec::new());
        while row > 0 {
            let at = row * width + column;
            if column > 0 && costs[at] == costs[at - width - 1] + replacing(row, column) {
                if replacing(row, column) == 0 { &mut agreed } else { &mut differing }
                    .push(quotation[row - 1]);
                (row, column) = (row - 1, column - 1);
            } else if column > 0 && costs[at] == costs[at - 1] + 1 {
                column -= 1;
            } else {
                differing.push(quotation[row - 1]);
                row -= 1;
            }
        }
        let original = &passage[column..end];
        let content = |units: &[Unit]| {
            units::words(&Vec::from_iter(units.iter().copied().filter(Unit::is_content)))
        };
        let is_new =
            |unit: &&Unit| unit.is_content() && original.iter().all(|it| it.hash != unit.hash);
        // A few words are alike by chance, unless they are whole clauses there too.
        let is_whole =
            [column, end].iter().all(|&at| passage.get(at).is_none_or(|it| it.opens_clause));
        let is_alike = units::words(&agreed)
            >= if is_whole { LEAST_WORDS } else { LEAST_WORDS + 3 }
            && agreed.len() as f32 >= LEAST_SHARE * quotation.len() as f32
            && content(&agreed) >= LEAST_CONTENT;
        is_alike.then(|| Self {
            range: column..end,
            wording: units::hash(original),
            agreed: units::words(&agreed),
            changed: differing.iter().filter(is_new).count(),
        })
    }
}
