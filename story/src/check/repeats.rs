//! `repeat`: a sentence, a scene or a chapter that stands earlier.
//!
//! Sentences are compared by their words alone. Repeated ones that follow each other make one finding.

use inkdex_cast::Span;

use super::checker::{Checker, Fault, Prose, Source, Sureness};
use super::finding::FindingKind;
use super::ledger::{Print, Prints};
use super::misquotes::is_quoted_from_earlier;
use super::units::{self, Unit};

/// A shorter sentence may be written twice by chance. All lengths here are in words.
const SHORTEST: usize = 4;
/// The least that is reported: of one sentence of narration, and of speech or of several short ones.
const LEAST: (usize, usize) = (10, 16);
/// A repeat of this length is no refrain or quotation, however often it comes.
const SCENE: usize = 150;
/// A sentence that stands in this many other places is a refrain or a formula.
const REFRAIN: usize = 2;
/// A run goes on over this many words that were changed or added.
const GAP: usize = 40;
/// With this share repeated, the whole chapter is.
const WHOLE_SHARE: f32 = 0.8;

/// One sentence that stands earlier.
struct Echo {
    sentence: Span,
    words: usize,
    /// Its earlier place: in a chapter, or in the checked text.
    chapter: Option<usize>,
    at: u32,
    is_refrain: bool,
}

fn sentences<'a>(prose: &'a Prose, units: &'a [Unit]) -> impl Iterator<Item = (Span, &'a [Unit])> {
    // A sentence's span takes in any heading that follows it.
    let own = |span: Span| Span {
        end: prose.words(span).find("\n#").map_or(span.end, |at| span.start + at as u32),
        ..span
    };
    let all = prose.record.sentences().map(own).map(|span| (span, units::within(units, span)));
    all.filter(|(_, units)| units::words(units) >= SHORTEST)
}

/// The prints of a chapter's sentences.
pub(super) fn prints(prose: &Prose, units: &[Unit], chapter: u32) -> Vec<Print> {
    sentences(prose, units)
        .map(|(span, units)| Print { hash: units::hash(units), chapter, at: span.start })
        .collect()
}

pub(super) fn find(checker: &Checker) -> Vec<Fault> {
    let (prose, echoes) = (&checker.prose, echoes(checker));
    let words_in = |start, end| units::words(units::within(&checker.units, Span { start, end }));
    let all: usize = sentences(prose, &checker.units).map(|(_, units)| units::words(units)).sum();
    let mut faults = Vec::new();
    for run in echoes.chunk_by(|a, b| words_in(a.sentence.end, b.sentence.start) <= GAP) {
        // A stray line from elsewhere may stand just before a passage, and is not where it starts.
        let longest = run.iter().max_by_key(|echo| echo.words).map(|echo| echo.chapter);
        let run = &run[run
            .iter()
            .take_while(|it| Some(it.chapter) != longest && it.words < LEAST.0)
            .count()..];
        let (first, span) =
            (&run[0], Span { start: run[0].sentence.start, end: run[run.len() - 1].sentence.end });
        let words: usize = run.iter().map(|echo| echo.words).sum();
        let telling: Vec<_> = run
            .iter()
            .filter(|echo| {
                words < SCENE && !echo.is_refrain && !is_quoted_from_earlier(prose, echo.sentence)
            })
            .collect();
        let is_long = |echoes: &[&Echo]| {
            let is_told =
                |it: &&Echo| it.words >= LEAST.0 && !prose.record.is_spoken(it.sentence.start);
            echoes.iter().any(is_told) || echoes.iter().map(|it| it.words).sum::<usize>() >= LEAST.1
        };
        let mut unbroken = telling.chunk_by(|a, b| {
            words_in(a.sentence.end, b.sentence.start) < SHORTEST * 2 && a.chapter == b.chapter
        });
        let (first, span, words) = match unbroken.find(|echoes| is_long(echoes)) {
            _ if words >= SCENE => (first, span, words),
            Some(echoes) => {
                let end = telling[telling.len() - 1].sentence.end;
                let rest =
                    telling.iter().filter(|it| it.sentence.start >= echoes[0].sentence.start);
                (
                    echoes[0],
                    Span { start: echoes[0].sentence.start, end },
                    rest.map(|it| it.words).sum(),
                )
            }
            None => continue,
        };
        let source = match first.chapter {
            Some(chapter) => {
                Source::Chapter(chapter, checker.story.book.record(chapter).sentence_at(first.at))
            }
            None => Source::Own(prose.record.sentence_at(first.at)),
        };
        let place = checker.place(source);
        let is_whole =
            first.chapter.is_some() && words as f32 >= WHOLE_SHARE * all as f32 && words >= SCENE;
        let message = match () {
            () if is_whole && checker.is_draft() => {
                format!(
                    "Nearly all of the draft already stands {place}. If it revises that chapter, check it as that chapter."
                )
            }
            () if is_whole => format!("Nearly all of this chapter already stands {place}."),
            () if span == first.sentence => format!("This sentence already stands {place}."),
            () => {
                let count = run.iter().filter(|it| span.contains(it.sentence.start)).count();
                format!("{count} sentences of this passage already stand {place}.")
            }
        };
        let sureness = if words >= LEAST.1 * 2 { Sureness::Sure } else { Sureness::Possible };
        faults.push(Fault {
            size: words,
            ..checker.fault(FindingKind::Repeat, sureness, span, message, source)
        });
    }
    faults
}

/// The text's sentences that stand earlier, in the book or in itself.
fn echoes(checker: &Checker) -> Vec<Echo> {
    let own = Prints::new(prints(&checker.prose, &checker.units, 0));
    let echo = |(sentence, units): (Span, &[Unit])| {
        let hash = units::hash(units);
        let saved = checker.ledger.sentences.of(hash);
        let [start, end] = [checker.own.start, checker.own.end]
            .map(|chapter| saved.partition_point(|it| (it.chapter as usize) < chapter));
        let (chapter, at) = match (saved[..start].first(), own.of(hash).first()) {
            (Some(print), _) => (Some(print.chapter as usize), print.at),
            (None, Some(print)) if print.at < sentence.start => (None, print.at),
            _ => return None,
        };
        let is_refrain = saved.len() - (end - start) + own.of(hash).len() > REFRAIN;
        Some(Echo { sentence, words: units::words(units), chapter, at, is_refrain })
    };
    sentences(&checker.prose, &checker.units).filter_map(echo).collect()
}
