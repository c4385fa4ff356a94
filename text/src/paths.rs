//! Paths inside a work, which have `/` between names, and how people's spellings of them compare.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Equal for names that differ only in case or in how an accent is stored.
pub fn name_key(name: &str) -> String {
    // Han characters have no case and no other form, and looking either up is slow.
    if name.chars().all(|c| c.is_ascii() || ('\u{4e00}'..='\u{9fff}').contains(&c)) {
        name.to_ascii_lowercase()
    } else {
        name.nfc().flat_map(char::to_lowercase).collect()
    }
}

/// `Tide Table` as `tide-table`. `C`, `C++` and `C#` stay apart.
pub fn slug(title: &str) -> String {
    let key = name_key(title);
    let mut slug = String::with_capacity(key.len());
    for (at, character) in key.char_indices() {
        match character {
            '\'' | '’' => {}
            '#' if slug.ends_with(char::is_alphabetic)
                && !key[at + 1..].starts_with(char::is_alphanumeric) =>
            {
                slug.push_str("-sharp");
            }
            kept if kept.is_alphanumeric() || kept == '+' || is_combining_mark(kept) => {
                slug.push(kept);
            }
            _ if slug.is_empty() || slug.ends_with('-') => {}
            _ => slug.push('-'),
        }
    }
    slug.truncate(slug.trim_end_matches('-').len());
    slug
}

/// Empty for a file at the root.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// What follows the last dot of a file's name; empty if it has none.
pub fn extension_of(path: &str) -> &str {
    name_of(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The last part of a path.
pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The name without its last extension.
pub fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Only `.md`: in a vault with dotted names, `tools.markdown` is the name of a note.
pub fn without_markdown_extension(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("md") => stem,
        _ => path,
    }
}

/// A path, and each folder above it up to the work's own, which is empty.
pub fn and_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| folder_of(path)))
}

/// The path of `name` in `folder`.
pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { [folder, name].join("/") }
}

/// Whether `path` is `place` or lies in it, in any case: `b` covers `b/x.md` but not `b2/x.md`.
pub fn covers(place: &str, path: &str) -> bool {
    let mut names = path.split('/');
    place.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).all(|wanted| {
        names.next().is_some_and(|name| {
            name.eq_ignore_ascii_case(wanted)
                || !wanted.is_ascii() && name_key(name) == name_key(wanted)
        })
    })
}

/// Where `relative` leads from `folder`. It starts with `..` if that is out of the work.
pub fn join(folder: &str, relative: &str) -> String {
    let mut names = Vec::new();
    for name in folder.split('/').chain(relative.split('/')) {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => _ = names.pop(),
            name => names.push(name),
        }
    }
    names.join("/")
}

/// The way from `folder` to `path`.
pub fn relative_to(folder: &str, path: &str) -> String {
    let from: Vec<&str> = folder.split('/').filter(|name| !name.is_empty()).collect();
    let to: Vec<&str> = path.split('/').collect();
    let shared = from.iter().zip(&to[..to.len() - 1]).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_covers_whole_names_in_any_spelling() {
        assert!(covers("b/", "B/x.md") && covers("", "x.md") && covers("café", "cafe\u{301}/x.md"));
        assert!(!covers("b", "b2/x.md") && !covers("b/c", "b"));
    }

    #[test]
    fn joining_undoes_relative_to() {
        for (folder, path, way) in [
            ("a/b", "a/c/x.md", "../c/x.md"),
            ("", "a/x.md", "a/x.md"),
            ("a", "../x.png", "../../x.png"),
        ] {
            assert_eq!(relative_to(folder, path), way);
            assert_eq!(join(folder, way), path);
        }
    }
}
