//! The commands of a LaTeX source and their arguments, without comments and verbatim text.

use std::ops::Range;

use foldhash::HashMap;

use crate::xml::one_line;

/// A longer argument is taken for an unclosed one, so that no brace costs a search to the end.
const MAX_ARGUMENT_BYTES: usize = 4096;
/// The text of these environments is not run.
const VERBATIM: [&str; 5] = ["verbatim", "verbatim*", "comment", "lstlisting", "minted"];

/// Yields each command's name. Its arguments can be taken before the next is asked for.
pub(super) struct Commands<'a> {
    text: &'a str,
    at: usize,
    /// The line that the last command is on.
    line: Range<usize>,
    /// The bytes of the sentences passed since [`Self::take_prose`].
    prose: usize,
    /// What may still be spent on arguments that turn out to be unclosed.
    patience: usize,
}

impl<'a> Iterator for Commands<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            let rest = self.rest();
            let found = memchr::memchr2(b'\\', b'%', rest.as_bytes());
            let passed = rest[..found.unwrap_or(rest.len())].trim_ascii();
            // Shorter runs are mostly arguments.
            self.prose += if passed.len() > 60 { passed.len() } else { 0 };
            self.at += found.unwrap_or(rest.len());
            if !self.take('\\') {
                found?;
                self.pass("\n");
                continue;
            }
            match self.name() {
                "" => self.at += self.rest().chars().next().map_or(0, char::len_utf8),
                "iffalse" => self.pass("\\fi"),
                "verb" => {
                    let delimiter = self.rest().chars().next()?.to_string();
                    self.at += delimiter.len();
                    self.pass(&delimiter);
                }
                name => {
                    self.find_line();
                    return Some(name);
                }
            }
        }
    }
}

impl<'a> Commands<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, at: 0, line: 0..0, prose: 0, patience: 4 * text.len() }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, sign: char) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    /// Goes on after the next `closer`.
    fn pass(&mut self, closer: &str) {
        let rest = self.rest();
        self.at += rest.find(closer).map_or(rest.len(), |at| at + closer.len());
    }

    fn name(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| byte.is_ascii_alphabetic() || byte == b'@');
        let name = &rest[..length.count()];
        self.at += name.len();
        name
    }

    fn find_line(&mut self) {
        if self.at > self.line.end {
            let bytes = self.text.as_bytes();
            let start = memchr::memrchr(b'\n', &bytes[..self.at]).map_or(0, |end| end + 1);
            let end = memchr::memchr(b'\n', &bytes[self.at..]);
            self.line = start..end.map_or(bytes.len(), |end| self.at + end);
        }
    }

    pub(super) fn line(&self) -> Range<usize> {
        self.line.clone()
    }

    pub(super) fn take_prose(&mut self) -> usize {
        std::mem::take(&mut self.prose)
    }

    pub(super) fn star(&mut self) -> bool {
        self.take('*')
    }

    /// What lies between `opener` and its `closer`, if `opener` comes next.
    fn enclosed(&mut self, opener: char, closer: u8, most: usize) -> Option<&'a str> {
        let inside = self.rest().trim_ascii_start().strip_prefix(opener)?;
        let (mut depth, mut is_escaped) = (0, false);
        let most = most.min(self.patience);
        let length = inside.bytes().take(most).position(|byte| {
            if std::mem::take(&mut is_escaped) {
                return false;
            }
            let closes = depth == 0 && byte == closer;
            is_escaped = byte == b'\\';
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            closes
        });
        self.patience -= length.map_or(most.min(inside.len()), |_| 0);
        self.at = self.text.len() - inside.len() + length? + 1;
        Some(&inside[..length?])
    }

    /// The next argument in braces, after any in square brackets.
    pub(super) fn group(&mut self) -> Option<&'a str> {
        while self.enclosed('[', b']', MAX_ARGUMENT_BYTES).is_some() {}
        self.enclosed('{', b'}', MAX_ARGUMENT_BYTES)
    }

    /// Passes over the next argument, however long it is.
    pub(super) fn pass_group(&mut self) {
        self.enclosed('{', b'}', self.rest().len());
    }

    /// The argument of `\begin`. The text of a verbatim environment is passed over.
    pub(super) fn environment(&mut self) -> Option<&'a str> {
        let name = self.group()?;
        if VERBATIM.contains(&name) {
            self.pass(&format!("\\end{{{name}}}"));
        }
        Some(name)
    }

    /// The argument of `\input`, which TeX also takes without braces.
    pub(super) fn file_name(&mut self) -> Option<&'a str> {
        self.group().or_else(|| {
            let rest = self.rest().strip_prefix(' ')?;
            let name = rest.split([' ', '\n', '\\', '%', '}']).next()?;
            Some(name).filter(|name| !name.is_empty())
        })
    }

    /// The name and the body that follow `\newcommand` or `\def`.
    pub(super) fn definition(&mut self) -> Option<(&'a str, &'a str)> {
        self.star();
        let name = match self.take('\\') {
            true => self.name(),
            false => self.group()?.trim().strip_prefix('\\')?,
        };
        let parameters = self.rest().bytes().take_while(|byte| matches!(byte, b'#' | b'1'..=b'9'));
        self.at += parameters.count();
        Some((name, self.group()?))
    }

    /// The `body` of a macro, with the arguments that come next in place of its parameters.
    pub(super) fn expand(&mut self, body: &str) -> String {
        let mut expanded = body.to_owned();
        for parameter in (1..=9).map(|number| format!("#{number}")) {
            let argument = body.contains(&parameter).then(|| self.group()).flatten();
            expanded = expanded.replacen(&parameter, argument.unwrap_or_default(), 4);
            expanded.truncate(expanded.floor_char_boundary(4 * MAX_ARGUMENT_BYTES));
        }
        expanded
    }
}

/// The text that LaTeX would print for a title, with the file's own `macros` replaced once.
pub(super) fn shown(written: &str, macros: &HashMap<&str, &str>) -> String {
    let (mut commands, mut text) = (Commands::new(written), String::new());
    let mut accent = None;
    while let Some(next) = commands.rest().chars().next() {
        commands.at += next.len_utf8();
        let piece = match next {
            '{' | '}' | '$' => continue,
            '%' => {
                commands.pass("\n");
                continue;
            }
            '~' => " ".into(),
            '\\' => match command(&mut commands, macros) {
                Printed::Text(text) => text,
                Printed::Accent(mark) => {
                    accent = Some(mark);
                    continue;
                }
            },
            _ => next.to_string(),
        };
        text.push_str(&piece);
        text.extend(accent.take_if(|_| !piece.is_empty()));
        if text.len() > MAX_ARGUMENT_BYTES {
            break;
        }
    }
    let ligatures = [("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("`", "‘")];
    let text = ligatures.iter().fold(text, |text, (typed, set)| text.replace(typed, set));
    one_line(&inkdex_text::composed(&text))
}

enum Printed {
    Text(String),
    /// A combining mark for the next letter.
    Accent(char),
}

/// What the command after a backslash prints.
fn command(commands: &mut Commands, macros: &HashMap<&str, &str>) -> Printed {
    const ACCENTS: &str = "`\u{300}'\u{301}^\u{302}~\u{303}=\u{304}u\u{306}.\u{307}\"\u{308}r\u{30a}H\u{30b}v\u{30c}c\u{327}k\u{328}";
    let mut name = commands.name();
    if name.is_empty() {
        name = &commands.rest()[..commands.rest().chars().next().map_or(0, char::len_utf8)];
        commands.at += name.len();
    } else {
        commands.at = commands.text.len() - commands.rest().trim_ascii_start().len();
    }
    let accent = ACCENTS.find(name).filter(|_| name.len() == 1);
    if let Some(mark) = accent.and_then(|at| ACCENTS[at + 1..].chars().next()) {
        return Printed::Accent(mark);
    }
    if let Some(body) = macros.get(name).filter(|body| !body.contains('#')) {
        return Printed::Text(shown(body, &HashMap::default()));
    }
    let text = match name {
        "\\" | " " | "\n" | "," | ";" | "quad" | "newline" => " ",
        "-" | "/" | "@" | "!" => "",
        "ldots" | "dots" => "…",
        "textemdash" => "—",
        "ss" => "ß",
        "ae" => "æ",
        "oe" => "œ",
        "aa" => "å",
        "o" => "ø",
        "l" => "ł",
        "label" | "footnote" | "thanks" | "index" | "vspace" | "hspace" | "color" | "textcolor" => {
            commands.star();
            commands.group();
            ""
        }
        _ if inkdex_text::is_tex_declaration(name) => "",
        _ if commands.rest().starts_with('{') && !commands.rest().starts_with("{}") => "",
        // What is left is mostly a name that another file defines, or an escaped sign.
        _ => {
            let (first, rest) = name.split_at(name.ceil_char_boundary(name.len().min(1)));
            return Printed::Text(first.to_ascii_uppercase() + rest);
        }
    };
    Printed::Text(text.into())
}
