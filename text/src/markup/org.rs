//! The markup of Org and of novelWriter, where it differs from Markdown's.

use super::{LONGEST, through};

/// Whether the `/`, `=`, `~` or `+` that `text` starts with is one of a pair around words.
pub(super) fn is_emphasis(before: &str, text: &str) -> bool {
    let (sign, after) = (char::from(text.as_bytes()[0]), &text[1..]);
    let is_outside = |c: char| c <= ' ' || "-(){}.,;:!?'\"".contains(c);
    let is_inside = |c: char| c > ' ' && c != sign;
    let opens = |before: &str, after: &str| {
        before.chars().next_back().is_none_or(is_outside) && after.starts_with(is_inside)
    };
    let closes = |before: &str, after: &str| {
        before.ends_with(is_inside) && after.chars().next().is_none_or(is_outside)
    };
    let has_closer = || {
        let length = through(after, &text[..1], LONGEST);
        length.is_some_and(|length| closes(&after[..length - 1], &after[length..]))
    };
    let has_opener = || {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST))..];
        near.rsplit_once(sign).is_some_and(|(before, inside)| opens(before, inside))
    };
    opens(before, after) && has_closer() || closes(before, after) && has_opener()
}

/// A code in square brackets, such as `[i]`, `[/i]`, `[br]` or `[fn:1]`, and what it shows.
pub(super) fn code(text: &str) -> Option<(usize, &'static str)> {
    let named = text[1..].strip_prefix('/').unwrap_or(&text[1..]);
    let after = named.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let (name, length) = (&named[..named.len() - after.len()], text.len() - after.len() + 1);
    match (name, after.as_bytes().first()?) {
        ("b" | "i" | "s" | "u" | "m" | "sup" | "sub", b']') => {
            // `[a]` and `[b]` mark notes too, and nothing closes those.
            let is_closed = || through(after, &format!("[/{name}]"), LONGEST).is_some();
            (text.starts_with("[/") || is_closed()).then_some((length, ""))
        }
        ("br" | "vspace" | "newpage", b']') => Some((length, " ")),
        ("fn" | "footnote" | "field" | "vspace", b':') => Some((through(text, "]", LONGEST)?, " ")),
        _ => None,
    }
}
