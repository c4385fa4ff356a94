//! Printing: in colour on a terminal, plain in a pipe.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use inkdex_library::Notice;
use serde::Serialize;

pub const PLACE: Style = AnsiColor::Magenta.on_default();
pub const TITLE: Style = Style::new().bold();
pub const DETAIL: Style = Style::new().dimmed();
pub const MATCH: Style = AnsiColor::Red.on_default().bold();
pub const ERROR: Style = MATCH;
pub const NOTICE: Style = AnsiColor::Yellow.on_default();

/// Prints an answer as JSON, or else as `describe` words it, with its notices.
pub fn show(
    as_json: bool,
    answer: &impl Serialize,
    notices: &[Notice],
    describe: impl FnOnce(&mut Vec<u8>) -> io::Result<()>,
) -> io::Result<()> {
    if as_json {
        return print_json(answer);
    }
    print(describe)?;
    print_notices(notices);
    Ok(())
}

/// Prints what `write` makes, in one piece.
pub fn print(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
    let mut text = Vec::new();
    write(&mut text)?;
    send(anstream::stdout().lock(), &text)
}

pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    send(io::stdout().lock(), &line)
}

/// A reader that has gone, such as `head`, has all that it wants. The command's verdict stands.
fn send(mut stdout: impl Write, text: &[u8]) -> io::Result<()> {
    match stdout.write_all(text).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        sent => sent,
    }
}

pub fn print_notices(notices: &[Notice]) {
    for Notice { code, message, path } in notices {
        let path = path.as_ref().map(|path| format!("{path}: ")).unwrap_or_default();
        note(&format!("{path}{message} [{code}]"));
    }
}

/// Goes to standard error, apart from the results.
pub fn note(line: &str) {
    _ = writeln!(anstream::stderr().lock(), "{NOTICE}note:{NOTICE:#} {}", printable(line));
}

/// Text from a file, without the control characters by which it could drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_control = |character: char| character.is_control() && !matches!(character, '\n' | '\t');
    if text.contains(is_control) {
        text.replace(is_control, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// `1 file`, `2 files`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
