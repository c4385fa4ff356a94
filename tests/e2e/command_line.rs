//! `index`, `search` and `quote`, as people and scripts use them.

use std::process::Command;

use serde_json::json;

use crate::common::{Output, Sandbox, list, paths};

#[test]
fn index_counts_chapters_and_then_only_changes() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let first = sandbox.json(&["index", "tide-ledger", "--jobs", "2"]);
    assert_eq!([&first["revision"], &first["files"], &first["stats"]["added"]], [1, 3, 3]);
    assert_eq!(first["books"][0]["chapters"], 3);
    assert!(!list(&first["stages"]).is_empty());

    let unchanged = sandbox.run(&["index", "tide-ledger"]);
    assert!(unchanged.stdout.contains("3 chapters") && unchanged.stdout.contains("Revision 1"));
    assert_eq!(unchanged.stderr, "");

    sandbox.write("tide-ledger/03-low-water.md", "# Chapter 3: High Water\n\nRewritten.");
    let edited = sandbox.json(&["index", "tide-ledger"]);
    assert_eq!(
        [&edited["revision"], &edited["stats"]["added"], &edited["stats"]["updated"]],
        [2, 0, 1]
    );
    assert_eq!(sandbox.json(&["index", "tide-ledger", "--rebuild"])["revision"], 3);
}

#[test]
fn json_is_the_data_of_the_tool() {
    let sandbox = Sandbox::with_fixture("雾港记.txt");
    let mut printed = sandbox.json(&["search", "雾港记.txt", "是誰偷了潮汐簿"]);
    assert_eq!(printed["results"][0]["evidence"]["chapter"]["position"], 3);
    list(&printed["results"]).iter().for_each(|item| sandbox.assert_evidence(".", item));
    let mut client = sandbox.serve();
    let work = client.resolve("雾港记.txt");
    let mut served = client.explore(&work, "search", "是誰偷了潮汐簿");
    for data in [&mut printed, &mut served] {
        data["metrics"]["elapsedMs"] = json!(0);
    }
    assert_eq!(printed, served);
}

#[test]
fn a_quote_across_a_line_wrap_is_cited_by_path_and_line() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let found = sandbox.json(&["quote", "tide-ledger", "the sea keeps its own accounts"]);
    let line = &found["results"][0]["evidence"]["startLine"];
    sandbox.assert_evidence("tide-ledger", &found["results"][0]);
    let output = sandbox.run(&["quote", "tide-ledger", "the sea keeps its own accounts"]);
    assert!(output.stdout.lines().next().unwrap().contains(&format!("01-the-keeper.md:{line} ")));
    assert!(output.stdout.contains("The sea keeps\nits own accounts"), "{}", output.stdout);
    assert!(output.stdout.ends_with("1 place in all\n"));
}

#[test]
fn options_narrow_and_page_a_search() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let search = |options: &[&str]| sandbox.json(&[&["search", "tide-ledger"], options].concat());
    assert_eq!(paths(&search(&["ledger", "--until-chapter", "1"])), ["01-the-keeper.md"]);
    assert_eq!(paths(&search(&["ledger", "--path", "03-low-water.md"])), ["03-low-water.md"]);
    assert_eq!(paths(&search(&["-Hale ledger"])), ["01-the-keeper.md"]);
    let first = search(&["ledger", "--limit", "2"]);
    let rest =
        search(&["ledger", "--limit", "2", "--cursor", first["nextCursor"].as_str().unwrap()]);
    assert_eq!([paths(&first), paths(&rest)].concat(), paths(&search(&["ledger"])));
}

#[test]
fn colour_marks_matches_and_a_file_cannot_drive_the_terminal() {
    let sandbox =
        Sandbox::with_files(&[("a.md", "A grey heron stood by the weir \x1b[2J all day.")]);
    assert!(!sandbox.run(&["search", ".", "heron"]).stdout.contains('\x1b'));
    let coloured =
        Output::of(sandbox.command(&["search", ".", "heron"]).env("CLICOLOR_FORCE", "1"));
    assert!(coloured.stdout.contains("\x1b[31mheron\x1b[0m"), "{:?}", coloured.stdout);
    assert!(!coloured.stdout.contains("\x1b[2J"));
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    sandbox.write("SCHEMA.md", "");
    for (arguments, status) in [
        (&["search", ".", "ledger"][..], 0),
        (&["index", ".", "--json"], 0),
        (&["cast", "."], 0),
        (&["context", ".", "ledger"], 0),
        (&["completions", "zsh"], 0),
        (&["setup", "zed"], 0),
        (&["--help"], 0),
        (&["wiki", "lint", "."], 1),
        (&["doctor", "missing"], 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Output::of(sandbox.command(arguments).stdout(writer.try_clone().unwrap()));
        assert_eq!(output.status, status, "{arguments:?}");
        assert!(!output.stderr.contains("error"), "{}", output.stderr);
        let mut both = sandbox.command(arguments);
        both.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(both.status().unwrap().code(), Some(status), "{arguments:?}");
    }
}

#[test]
fn every_shell_can_complete_commands_and_options() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&["completions", shell]).stdout;
        assert!(script.contains("revoke") && script.contains("until-chapter"), "{shell}");
    }
    if cfg!(target_os = "linux") {
        let script = sandbox.run(&["completions", "bash"]).stdout;
        sandbox.write("script", script);
        let press_tab = "source ./script; COMP_WORDS=(inkdex setup cl); COMP_CWORD=2; \
                         _inkdex inkdex cl setup; echo ${COMPREPLY[*]}";
        let shell =
            Output::of(Command::new("bash").args(["-c", press_tab]).current_dir(&sandbox.root));
        assert_eq!(shell.stdout, "claude-code claude-desktop\n");
    }
}
