//! Finds the chapter that a label such as `Chapter 23`, `第二卷第三章` or `Epilogue` means.

use inkdex_formats::heading::{self, HeadingKind};
use inkdex_text::fold;
use itertools::Itertools;

use crate::{Chapter, names};

/// Why a label names no one chapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LabelError {
    /// No chapter bears it.
    #[error("no chapter has that number or title")]
    Unknown,
    /// Several do.
    #[error("several chapters have it; give the volume too, or a position")]
    Ambiguous,
}

/// The position that `label` means among a book's `chapters`. A number after the last one counts
/// on from it, so that a chapter can be named before it is written.
pub fn position_of_label(label: &str, chapters: &[Chapter]) -> Result<u32, LabelError> {
    let (label, folded) = (label.trim(), fold(label.trim()));
    let chapters = || chapters.iter().dedup_by(|a, b| a.position == b.position);
    let only = |found: Vec<&Chapter>| match found[..] {
        [] => Err(LabelError::Unknown),
        [one] => Ok(one.position),
        _ => Err(LabelError::Ambiguous),
    };
    let Some(HeadingKind::Numbered(wanted)) = heading::parse(label) else {
        let titled = |is: &dyn Fn(&str) -> bool| {
            only(chapters().filter(|it| is(&fold(&it.title))).collect())
        };
        return titled(&|title| title == folded)
            .or_else(|_| titled(&|title| title.contains(&folded)));
    };
    let in_volume = || {
        chapters().filter(|it| wanted.volume.is_none() || it.volume.or(Some(1)) == wanted.volume)
    };
    let numbered: Vec<_> = in_volume().filter(|it| it.number == Some(wanted.number)).collect();
    let is_piece = |it: &&&Chapter| names::mark_in(&it.title) == names::mark_in(label);
    match numbered[..] {
        // The pieces of one chapter stand together, and the first is the one that tells least.
        [first, .., last] if last.position - first.position < numbered.len() as u32 => {
            Ok(numbered.iter().find(is_piece).unwrap_or(&first).position)
        }
        [] => match (in_volume().filter_map(|it| it.number).last(), chapters().last()) {
            (Some(number), Some(last))
                if wanted.number > number && in_volume().last() == Some(last) =>
            {
                Ok(last.position.saturating_add(wanted.number - number))
            }
            (None, _) if wanted.volume.is_none() => Ok(wanted.number),
            _ => Err(LabelError::Unknown),
        },
        _ => only(numbered),
    }
}
