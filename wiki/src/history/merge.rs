//! The change between two versions of a file: shown, or made in a third.
//!
//! `similar` has a merge of whole lines of text. This one takes bytes in any encoding, keeps to a
//! deadline, and looks inside lines, since a paragraph of prose is one line.

use std::ops::Range;
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::limits::DIFF_TIME;

/// The most of one file's diff that is shown.
const MAX_DIFF_BYTES: usize = 4_000;

/// The lines that differ, under the file's old and new name.
pub fn unified_diff([old_name, new_name]: [&str; 2], old: &str, new: &str) -> String {
    let diff = similar::TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, new);
    let mut diff = diff.unified_diff().context_radius(0).header(old_name, new_name).to_string();
    if diff.len() > MAX_DIFF_BYTES {
        let left_out = diff.split_off(diff.floor_char_boundary(MAX_DIFF_BYTES)).len();
        diff += &format!("\n… and {left_out} more bytes of diff\n");
    }
    diff
}

/// A file with a change made in it.
pub struct Merged {
    pub bytes: Vec<u8>,
    /// The lines of `bytes`, counted from 1, where the change was left out since the file differs.
    pub conflicts: Vec<usize>,
}

/// `target`, with what changed from `old` to `new`. Where both differ from `old`, `target` stays.
pub fn merge(old: &[u8], new: &[u8], target: &[u8]) -> Merged {
    if old == target {
        return Merged { bytes: new.to_vec(), conflicts: Vec::new() };
    }
    let deadline = Instant::now() + DIFF_TIME;
    let (mut bytes, mut conflicts) = (Vec::new(), Vec::new());
    let (mut line, mut counted) = (1, 0);
    for piece in pieces([old, new, target].map(lines), deadline) {
        let in_words = |sides: &[Vec<u8>; 3]| {
            // The words of lines that the change adds or removes whole belong together.
            if lines(&sides[0]).len() != lines(&sides[1]).len() {
                return None;
            }
            let [old, new, target] = sides.each_ref().map(|side| words(side));
            let pieces = pieces([old?, new?, target?], deadline);
            pieces.into_iter().collect::<Result<Vec<_>, _>>().ok().map(|pieces| pieces.concat())
        };
        match piece.or_else(|sides| in_words(&sides).ok_or(sides)) {
            Ok(merged) => bytes.extend(merged),
            Err([.., target]) => {
                line += bytes[counted..].iter().filter(|&&byte| byte == b'\n').count();
                counted = bytes.len();
                conflicts.push(line);
                bytes.extend(target);
            }
        }
    }
    Merged { bytes, conflicts }
}

/// Tokens of the old version, and those that another version has in their place.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
    /// 0 for the change and 1 for the target.
    side: usize,
}

/// The merged file piece by piece: its bytes, or all three versions of a piece in conflict.
fn pieces(versions: [Vec<&[u8]>; 3], deadline: Instant) -> Vec<Result<Vec<u8>, [Vec<u8>; 3]>> {
    let [old, sides @ ..] = &versions;
    let mut hunks: Vec<Hunk> = Vec::new();
    for (side, tokens) in sides.iter().enumerate() {
        for change in capture_diff_slices_deadline(Algorithm::Myers, old, tokens, Some(deadline)) {
            match (change.as_tag_tuple(), hunks.last_mut()) {
                ((DiffTag::Equal, ..), _) => {}
                ((_, old, new), Some(last)) if last.side == side && last.old.end == old.start => {
                    (last.old.end, last.new.end) = (old.end, last.new.end + new.len());
                }
                ((_, old, new), _) => hunks.push(Hunk { old, new, side }),
            }
        }
    }
    hunks.sort_by_key(|hunk| (hunk.old.start, hunk.old.end, hunk.side));
    let (mut pieces, mut done, mut rest) = (Vec::new(), 0, &hunks[..]);
    while let Some(first) = rest.first() {
        // Hunks that only touch do not conflict.
        let (mut span, mut count) = (first.old.clone(), 1);
        while let Some(next) =
            rest.get(count).filter(|next| next.old.start < span.end || next.old == span)
        {
            (span.end, count) = (span.end.max(next.old.end), count + 1);
        }
        let group;
        (group, rest) = rest.split_at(count);
        let [new, target] = [0, 1].map(|side| {
            let (mut bytes, mut at) = (Vec::new(), span.start);
            for hunk in group.iter().filter(|hunk| hunk.side == side) {
                bytes.extend(old[at..hunk.old.start].concat());
                bytes.extend(sides[side][hunk.new.clone()].concat());
                at = hunk.old.end;
            }
            [bytes, old[at..span.end].concat()].concat()
        });
        let base = old[span.clone()].concat();
        pieces.push(Ok(old[done..span.start].concat()));
        pieces.push(match () {
            () if target == base => Ok(new),
            () if new == base || new == target => Ok(target),
            () => Err([base, new, target]),
        });
        done = span.end;
    }
    pieces.push(Ok(old[done..].concat()));
    pieces
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Runs of letters and digits, and each other character. `None` if it is not UTF-8.
fn words(bytes: &[u8]) -> Option<Vec<&[u8]>> {
    let mut rest = str::from_utf8(bytes).ok()?;
    let mut words = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = rest.len() - rest.trim_start_matches(char::is_alphanumeric).len();
        let word;
        (word, rest) = rest.split_at(run.max(first.len_utf8()));
        words.push(word.as_bytes());
    }
    Some(words)
}
