//! Obsidian's templates, filled in as far as that needs no script to run.

use jiff::ZonedDateTime;

use crate::rules::obsidian::Obsidian;

/// Moment's notation for the name of a daily note, unless the settings give another.
pub(crate) const DAY_FORMAT: &str = "YYYY-MM-DD";

/// Moment's tokens, longest first, each with its `strftime` form.
const TOKENS: [(&str, &str); 28] = [
    ("YYYY", "%Y"),
    ("GGGG", "%G"),
    ("gggg", "%G"),
    ("MMMM", "%B"),
    ("DDDD", "%j"),
    ("dddd", "%A"),
    ("MMM", "%b"),
    ("ddd", "%a"),
    ("YY", "%y"),
    ("MM", "%m"),
    ("DD", "%d"),
    ("Do", "%-d"),
    ("HH", "%H"),
    ("hh", "%I"),
    ("mm", "%M"),
    ("ss", "%S"),
    ("WW", "%V"),
    ("ww", "%V"),
    ("M", "%-m"),
    ("D", "%-d"),
    ("H", "%-H"),
    ("h", "%-I"),
    ("m", "%-M"),
    ("W", "%-V"),
    ("w", "%-V"),
    ("A", "%p"),
    ("a", "%P"),
    ("Z", "%:z"),
];

/// `time` in Moment's notation, in which Obsidian's settings are written. Names are English.
pub(crate) fn moment(format: &str, time: &ZonedDateTime) -> String {
    let (mut text, mut rest) = (String::new(), format);
    while let Some(first) = rest.chars().next() {
        if let Some((literal, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            text += literal;
            rest = after;
        } else if let Some((token, form)) = TOKENS.iter().find(|(token, _)| rest.starts_with(token))
        {
            text += &time.strftime(form).to_string();
            text += match (*token, time.day()) {
                ("Do", 1 | 21 | 31) => "st",
                ("Do", 2 | 22) => "nd",
                ("Do", 3 | 23) => "rd",
                ("Do", _) => "th",
                _ => "",
            };
            rest = &rest[token.len()..];
        } else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    text
}

/// What a template's placeholders stand for.
pub(crate) struct Filling<'a> {
    pub title: &'a str,
    pub time: &'a ZonedDateTime,
    pub obsidian: &'a Obsidian,
}

impl Filling<'_> {
    /// `template` with its placeholders filled, and how many scripts were left out of it.
    pub fn fill(&self, template: &str) -> (String, usize) {
        let mut scripts = 0;
        let text = replace_between(template, ["<%", "%>"], |code| {
            let filled = self.templater(code.trim_matches(['-', '_', ' ']));
            scripts += usize::from(filled.is_none());
            Some(filled.unwrap_or_default())
        });
        (replace_between(&text, ["{{", "}}"], |name| self.core(name.trim())), scripts)
    }

    /// `{{title}}`, `{{date}}`, `{{time}}` and `{{date:FORMAT}}`.
    fn core(&self, placeholder: &str) -> Option<String> {
        let (name, own) = placeholder
            .split_once(':')
            .map_or((placeholder, None), |(name, own)| (name, Some(own)));
        let format = match name.to_ascii_lowercase().as_str() {
            "title" => return Some(self.title.to_owned()),
            "date" => own.or(self.obsidian.date_format.as_deref()).unwrap_or(DAY_FORMAT),
            "time" => own.or(self.obsidian.time_format.as_deref()).unwrap_or("HH:mm"),
            _ => return None,
        };
        Some(moment(format.trim(), self.time))
    }

    /// Templater's calls for the title, the present and the cursor.
    fn templater(&self, code: &str) -> Option<String> {
        let (call, argument) =
            code.strip_suffix(')').and_then(|code| code.split_once('(')).unwrap_or((code, ""));
        let format = |default| match argument.trim().strip_prefix(['"', '\'']) {
            None => argument.trim().is_empty().then_some(default),
            Some(quoted) => {
                quoted.strip_suffix(['"', '\'']).filter(|format| !format.contains(['"', '\'']))
            }
        };
        match call {
            "tp.file.title" => Some(self.title.to_owned()),
            "tp.file.cursor" => Some(String::new()),
            "tp.date.now" => Some(moment(format(DAY_FORMAT)?, self.time)),
            "tp.file.creation_date" | "tp.file.last_modified_date" => {
                Some(moment(format("YYYY-MM-DD HH:mm")?, self.time))
            }
            _ => None,
        }
    }
}

/// Replaces each stretch between two `marks`, with the marks, if `with` has something for it.
fn replace_between(
    mut text: &str,
    [open, close]: [&str; 2],
    mut with: impl FnMut(&str) -> Option<String>,
) -> String {
    let mut replaced = String::new();
    while let Some((before, rest)) = text.split_once(open)
        && let Some((inner, after)) = rest.split_once(close)
    {
        replaced += before;
        replaced += &with(inner).unwrap_or_else(|| [open, inner, close].concat());
        text = after;
    }
    replaced + text
}
