//! A result as people read it: its place, its title, and its excerpt with the matches marked.

use std::io::{self, Write};
use std::path::Path;

use inkdex_library::query::{Evidence, Item};

use crate::output::{DETAIL, MATCH, PLACE, TITLE, printable};

/// A folder from where the user stands, so that an editor can open `path:line`.
pub fn from_here(folder: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|here| folder.strip_prefix(here).ok()).unwrap_or(folder)
}

pub fn write_place(text: &mut Vec<u8>, path: &Path, line: u64) -> io::Result<()> {
    write!(text, "{PLACE}{}:{line}{PLACE:#}", printable(&path.to_string_lossy()))
}

/// The books to choose from, where a question needs one.
pub fn list_books<D>(text: &mut Vec<u8>, books: &[Item<D>]) -> io::Result<()> {
    books.iter().try_for_each(|book| writeln!(text, "{}", printable(&book.title)))
}

pub fn write_item<D>(text: &mut Vec<u8>, root: &Path, item: &Item<D>) -> io::Result<()> {
    let Evidence { relative_path, start_line, chapter, .. } = &item.evidence;
    write_place(text, &root.join(relative_path), *start_line)?;
    write!(text, "  {TITLE}{}{TITLE:#}", printable(&item.title))?;
    if let Some(chapter) = chapter {
        write!(text, "  {DETAIL}chapter {}{DETAIL:#}", chapter.position)?;
    }
    writeln!(text)?;
    for (piece, is_match) in pieces(&item.evidence) {
        match is_match {
            true => write!(text, "{MATCH}{}{MATCH:#}", printable(piece))?,
            false => write!(text, "{}", printable(piece))?,
        }
    }
    writeln!(text, "\n")
}

/// An excerpt cut at its matches, each piece with whether it is one.
pub fn pieces(Evidence { excerpt, matches, .. }: &Evidence) -> Vec<(&str, bool)> {
    let (mut pieces, mut written) = (Vec::new(), 0);
    for range in matches {
        // Matches may overlap, as Chinese pairs do.
        let start = range.start.max(written);
        if let (Some(before), Some(matched)) =
            (excerpt.get(written..start), excerpt.get(start..range.end))
        {
            pieces.extend([(before, false), (matched, true)]);
            written = range.end;
        }
    }
    pieces.push((&excerpt[written..], false));
    pieces
}
