//! What a person sees: the commands on a pseudo-terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use rustix::pty::{self, OpenptFlags};

use crate::common::Sandbox;

fn on_terminal(mut command: Command) -> String {
    let screen = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&screen).and_then(|()| pty::unlockpt(&screen)).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let terminal = File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    command.env("TERM", "xterm").stdout(terminal.try_clone().unwrap()).stderr(terminal);
    let mut child = command.spawn().unwrap();
    // The screen ends once nobody holds the terminal, and on Linux it ends with an error.
    drop(command);
    let mut shown = Vec::new();
    _ = File::from(screen).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

#[test]
fn a_terminal_gets_the_text_of_a_pipe_in_colour() {
    let sandbox =
        Sandbox::with_files(&[("book/a.md", "Dawn.\n\n她点亮灯塔, and two herons rose.\n")]);
    for (arguments, marked) in [
        (["search", "book", "heron"], "herons"),
        (["search", "book", "燈塔"], "灯塔"),
        (["quote", "book", "Two Herons"], "two herons"),
    ] {
        let piped = sandbox.run(&arguments).stdout;
        let shown = on_terminal(sandbox.command(&arguments));
        assert!(shown.contains(&format!("\x1b[31m{marked}\x1b[0m")), "{shown:?}");
        assert!(shown.contains("\x1b[35mbook/a.md:"), "{shown:?}");
        assert_eq!(anstream::adapter::strip_str(&shown).to_string(), piped);

        let mut plain = sandbox.command(&arguments);
        plain.env("NO_COLOR", "1");
        assert_eq!(on_terminal(plain), piped);
    }
}

#[test]
fn json_has_no_colour_even_on_a_terminal() {
    let sandbox = Sandbox::with_files(&[("a.md", "A grey heron.")]);
    sandbox.json(&["index", "."]);
    let shown = on_terminal(sandbox.command(&["search", ".", "heron", "--json"]));
    let data: serde_json::Value = serde_json::from_str(&shown).unwrap();
    sandbox.assert_evidence(".", &data["results"][0]);
}

#[test]
fn a_finding_is_a_place_to_open_from_here() {
    let sandbox =
        Sandbox::with_files(&[("notes/SCHEMA.md", ""), ("notes/a.md", "No front matter.")]);
    let shown = on_terminal(sandbox.command(&["wiki", "lint", "notes"]));
    assert!(shown.contains("\x1b[35mnotes/a.md:1\x1b[0m: "), "{shown:?}");
    assert!(sandbox.run(&["wiki", "lint", "notes"]).stdout.starts_with("a.md:1: "));
}
