//! A server started as clients start it: with no shell, blank settings, and drives that are away.

use serde_json::json;

use crate::common::{Client, Era, Sandbox, paths, pluck, text};

fn serve(sandbox: &Sandbox, arguments: &[&str]) -> Client {
    Client::start(sandbox.command(&[&["serve"], arguments].concat()), Era::Modern)
}

#[test]
fn a_leading_tilde_is_the_home_folder() {
    let sandbox = Sandbox::with_files(&[
        ("../home/novels/a.md", "A heron."),
        ("../home/wiki/b.md", "A tern."),
        ("../home/private/c.md", "A diary."),
    ]);
    let mut command = sandbox.command(&["serve", "~/novels", "--wiki", "notes=~/wiki"]);
    command.args(["--index-db", "~/wiki.db"]).env("INKDEX_INDEX_DIR", "~/indexes");
    let mut client = Client::start(command, Era::Modern);
    let work = client.resolve("~/novels/a.md");
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["a.md"]);
    assert_eq!(client.data("search", json!({"query": "tern"}))["results"][0]["path"], "b.md");
    let outside = client.error("writing_resolve", json!({"sourcePath": "~/private"}));
    assert_eq!(outside["code"], "PATH_NOT_ALLOWED");
    assert!(sandbox.home().join("wiki.db").is_file() && sandbox.home().join("indexes").is_dir());
    assert!(!sandbox.root.join("~").exists());

    let mut command = sandbox.command(&["serve"]);
    command.env("WRITING_MCP_ROOTS", "~/novels").env("WIKI_DIR", "~/wiki");
    let mut client = Client::start(command, Era::Modern);
    assert_eq!(client.resolve("a.md"), work);
    assert_eq!(client.data("get_note", json!({"path": "b"}))["content"], "A tern.");
    assert_eq!(paths(&sandbox.json(&["search", "~/novels", "heron"])), ["a.md"]);
}

#[test]
fn a_blank_option_is_one_that_was_left_out() {
    let sandbox = Sandbox::with_files(&[("a.md", "A heron.")]);
    let blanks = ["", ".", "--wiki", "", "--index-db", "", "--shared-schema", " ", "--author", ""];
    let mut client = serve(&sandbox, &blanks);
    assert!(client.tools.iter().all(|tool| text(&tool["name"]).starts_with("writing_")));
    let work = client.resolve(".");
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["a.md"]);
}

#[test]
fn a_missing_root_is_named_while_the_others_are_served_and_counts_once_it_appears() {
    let sandbox = Sandbox::with_files(&[("here/a.md", "A heron.")]);
    let mut client = serve(&sandbox, &["stick", "here"]);
    let listed = client.data("writing_resolve", json!({}));
    assert_eq!(pluck(&listed["candidates"], "/title"), ["here", "a"]);
    assert_eq!(pluck(&listed["diagnostics"], "/code"), ["SOURCE_UNAVAILABLE"]);
    let error = client.error("writing_resolve", json!({"sourcePath": "stick/b.md"}));
    assert_eq!(error["code"], "SOURCE_UNAVAILABLE");
    assert!(text(&error["message"]).contains("stick"), "{error}");

    sandbox.write("stick/b.md", "A tern.");
    let work = client.resolve("stick/b.md");
    assert_eq!(paths(&client.explore(&work, "search", "tern")), ["b.md"]);

    let nothing = sandbox.run(&["serve", "gone", "--wiki", "away"]);
    assert!(nothing.status == 1 && nothing.stderr.contains("ENOENT"), "{}", nothing.stderr);
}

#[test]
fn a_write_meant_for_a_missing_vault_reaches_no_other() {
    let sandbox = Sandbox::with_files(&[("team/a.md", "A heron.")]);
    let mut client = serve(&sandbox, &["--wiki", "private", "--wiki", "team"]);
    let append = json!({"path": "a.md", "section_title": "Diary", "content": "A secret."});
    assert_eq!(client.error("append_section", append)["code"], "SOURCE_UNAVAILABLE");
    assert_eq!(sandbox.read("team/a.md"), "A heron.");
    let found = client.data("search", json!({"query": "heron"}));
    assert_eq!(pluck(&found["results"], "/vault"), ["team"]);
    assert_eq!(pluck(&found["notices"], "/code"), ["SOURCE_UNAVAILABLE"]);
}
