//! Leanpub's `Book.txt`, which names a file on each line.

use inkdex_text::paths::{extension_of, stem_of};

use crate::{Entry, EntryKind, Manifest, format_of};

/// The files that `text` lists. `None` if it is anything else, as a book of that name is.
pub(super) fn parse(text: &str) -> Option<Manifest> {
    let (mut entries, mut is_main) = (Vec::new(), true);
    let lines = text.lines().map(str::trim);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        // A section opens with `backmatter:`, or with a file of that name that holds the directive.
        let section = stem_of(line).trim_matches(['{', '}', ':']).replace(['-', '_'], "");
        let opens = match section.to_ascii_lowercase().as_str() {
            "mainmatter" => Some(true),
            "frontmatter" | "backmatter" => Some(false),
            _ => None,
        };
        is_main = opens.unwrap_or(is_main);
        if extension_of(line).is_empty() && opens.is_some() {
            continue;
        }
        format_of(line)?;
        let kind = match is_main && opens.is_none() {
            true => EntryKind::Text,
            false => EntryKind::outside_chapters(stem_of(line)),
        };
        entries.push(Entry::at(line, kind));
    }
    // A lone file of front matter is followed by no `mainmatter`.
    if !entries.iter().any(|entry| entry.kind == EntryKind::Text) {
        entries.iter_mut().skip(1).for_each(|entry| entry.kind = EntryKind::Text);
    }
    let mut manifest = Manifest::new("Leanpub", None, entries)?;
    let samples = ["Sample.txt", "Subset.txt", "Preview.txt"];
    manifest.entries.extend(samples.map(|list| Entry::at(list, EntryKind::Copy)));
    Some(manifest)
}
