//! Chapters that a format states outright, as LaTeX does with `\chapter`, so that none is guessed.

use super::book::{Cut, Opens};
use crate::HeadingLine;
use crate::heading::{Confidence, HeadingKind, Style};

/// A heading whose place in the book the format states.
#[derive(Clone, Debug)]
pub struct Stated {
    pub(crate) line: HeadingLine,
    pub(crate) rank: Rank,
    /// The number that the format would print with it, if the file shows that.
    pub(crate) number: Option<u32>,
}

/// What a stated heading opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rank {
    Part,
    Chapter,
    /// A chapter among the front or back matter, where a prologue or an epilogue may stand too.
    Outside,
}

/// A cut for each heading. A number in its title counts before the one that would be printed.
pub(super) fn cuts(stated: &[Stated]) -> Vec<Cut> {
    let cut = |Stated { line, rank, number }: &Stated| {
        let written = line.numbered().filter(|found| found.confidence == Confidence::High);
        let opens = match (rank, line.heading) {
            (Rank::Part, _) => {
                let written = written.filter(|found| found.style == Style::Volume);
                written.map(|found| found.number).or(*number).map_or(Opens::Matter, Opens::Volume)
            }
            (_, HeadingKind::Prologue) => Opens::Prologue,
            (_, HeadingKind::Extra) => Opens::UNNUMBERED,
            (Rank::Outside, _) => Opens::Matter,
            (_, HeadingKind::Matter) if number.is_none() => Opens::Matter,
            _ => match written.filter(|found| found.style <= Style::Section) {
                Some(found) => Opens::Chapter { number: Some(found.number), volume: found.volume },
                None => Opens::Chapter { number: *number, volume: None },
            },
        };
        Cut::at(line, opens)
    };
    // A document starts a line, so of two headings on one line the later stands for both.
    let lines = stated.chunk_by(|one, next| one.line.start == next.line.start);
    lines.filter_map(<[_]>::last).map(cut).collect()
}
