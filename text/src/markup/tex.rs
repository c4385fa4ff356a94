//! The markup of LaTeX: commands, braces, accents, comments and typed ligatures.
//!
//! Each function is given the text before a place and the text from it on, and returns the length
//! of the markup there with what it shows.

use super::{LONGEST, through};

type Piece = (usize, &'static str);

/// Whether the command `name` takes no argument and prints nothing, as `\itshape` does.
pub fn is_tex_declaration(name: &str) -> bool {
    const NAMES: &str = "em it bf sc sl tt rm sf itshape scshape slshape upshape bfseries mdseries \
        normalfont tiny scriptsize footnotesize small normalsize large huge centering raggedright \
        raggedleft noindent indent protect relax xspace nobreak ignorespaces";
    NAMES.split(' ').any(|known| known.eq_ignore_ascii_case(name))
}

/// The command whose backslash `text` starts with.
pub(super) fn command(text: &str) -> Option<Piece> {
    let after = text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = &text[1..text.len() - after.len()];
    let through_to = |rest: &str, shown| Some((text.len() - rest.len(), shown));
    let past_end = || after.strip_prefix("{}").unwrap_or(after);
    let arguments = || {
        let after = after.strip_prefix('*').unwrap_or(after);
        let options = after.starts_with('[').then(|| through(after, "]", LONGEST)).flatten();
        &after[options.unwrap_or(0)..]
    };
    match name {
        "" => None,
        // These are letters, and fold to their names.
        "i" | "j" | "o" | "l" | "ss" | "ae" | "oe" => Some((1, "")),
        "aa" => Some((2, "")),
        "ldots" | "dots" | "textellipsis" => through_to(past_end(), "..."),
        "textemdash" | "mdash" => through_to(past_end(), "--"),
        "textendash" | "ndash" => through_to(past_end(), "-"),
        "glqq" | "grqq" | "og" | "fg" | "textquoteleft" | "textquoteright" | "textquotedblleft"
        | "textquotedblright" => through_to(past_end(), "'"),
        "enquote" | "say" => through_to(arguments().strip_prefix('{')?, "'"),
        "par" | "newline" | "linebreak" | "quad" | "qquad" | "hfill" | "item" | "nbsp"
        | "smallskip" | "medskip" | "bigskip" | "newpage" | "clearpage" => through_to(after, " "),
        "footnote" | "endnote" | "marginpar" | "todo" | "label" | "index" | "cite" | "color"
        | "textcolor" | "href" => through_to(past_group(arguments())?, ""),
        "begin" | "end" | "vspace" | "hspace" | "includegraphics" => {
            through_to(past_group(arguments())?, " ")
        }
        // A cedilla or another accent on the letter after the space.
        "c" | "v" | "u" if after.starts_with(' ') => through_to(&after[1..], ""),
        _ if arguments().starts_with('{') && !after.starts_with("{}") => {
            through_to(arguments(), "")
        }
        _ if is_tex_declaration(name) => through_to(after.trim_start_matches(' '), ""),
        // A macro with no argument mostly spells a name, and is named after it.
        _ => Some((1, " ")),
    }
}

/// What follows the group in braces that `text` starts with.
fn past_group(text: &str) -> Option<&str> {
    let (inside, mut depth) = (text.strip_prefix('{')?, 1);
    let end = inside.bytes().take(LONGEST).position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    });
    Some(&inside[end? + 1..])
}

/// The sign after a backslash, where that is an accent, a space or a place for a hyphen. In
/// Markdown the same sign stands for itself, and it is matched so too.
pub(super) fn symbol(text: &str) -> Option<Piece> {
    match text.as_bytes() {
        [b'\'' | b'"' | b'`' | b'^' | b'~' | b'=' | b'.' | b'-', next, ..]
            if next.is_ascii_alphabetic() || matches!(next, b'{' | b'\\') =>
        {
            Some((1, ""))
        }
        [b'/' | b'@', ..] => Some((1, "")),
        [b'\\', b'[', ..] => Some((through(text, "]", 16).unwrap_or(1), " ")),
        [b'\\' | b',' | b';', ..] => Some((1, " ")),
        _ => None,
    }
}

/// A closing brace, which ends a quotation if `\enquote{` opened it.
pub(super) fn closing_brace(before: &str) -> Piece {
    let mut depth = 1;
    let opening = before.bytes().rev().take(LONGEST).position(|byte| {
        depth += i32::from(byte == b'}') - i32::from(byte == b'{');
        depth == 0
    });
    let command = opening.map_or("", |back| &before[..before.len() - back - 1]);
    let is_quotation = command.ends_with("\\enquote") || command.ends_with("\\say");
    (1, if is_quotation { "'" } else { "" })
}

/// A comment with its line end, which novelWriter has too. `5 %` and `a%20b` are none.
pub(super) fn comment(before: &str, text: &str) -> Option<Piece> {
    let word = before.trim_end_matches(' ');
    let is_set_off = word.len() < before.len() || before.ends_with('}') || text.starts_with("%\n");
    let is_comment = word.is_empty()
        || word.ends_with('\n')
        || is_set_off && !word.ends_with(|c: char| c.is_ascii_digit());
    Some((through(text, "\n", LONGEST).filter(|_| is_comment)?, ""))
}

/// A tie, as in `Mr.~Hale`, or a dash or quotation mark that is typed as several characters.
pub(super) fn ligature(before: &str, text: &str) -> Option<Piece> {
    let follows = |test: fn(char) -> bool| before.ends_with(test);
    match text.as_bytes() {
        [b'\'', b'\'', ..] => Some((2, "'")),
        // A longer run is a rule, or the Chinese dash of two characters.
        [b'-', b'-', b'-', b'-', ..] => None,
        [b'-', b'-', b'-', ..] if !follows(|c| c == '-') => Some((3, "--")),
        [b'-', b'-', b'0'..=b'9', ..] if follows(|c| c.is_ascii_digit()) => Some((2, "-")),
        [b'-', b'-', b' ', ..] if follows(|c| c == ' ') => Some((2, "-")),
        [b'~', next, ..] if next.is_ascii_alphanumeric() || *next == b'\\' => {
            follows(|c| c.is_ascii_alphabetic() || c == '.').then_some((1, " "))
        }
        _ => None,
    }
}
