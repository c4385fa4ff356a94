//! From paths to works: roots, InkOS projects, refs that last, and where indexes go.

use serde_json::json;

use crate::common::{Client, Era, Output, Sandbox, list, paths, pluck, sha256, text};

#[test]
fn a_ref_comes_from_the_real_path_however_it_is_written() {
    let sandbox = Sandbox::with_fixture("tide-ledger");
    let mut client = sandbox.serve();
    let real = sandbox.root.join("tide-ledger").display().to_string();
    let expected = format!("work:{}", &sha256(format!("generic\0{real}"))[..24]);
    for path in ["tide-ledger", "./tide-ledger/", "tide-ledger/../tide-ledger", &real] {
        assert_eq!(client.resolve(path), expected, "{path}");
    }
}

#[test]
fn a_file_is_a_work_of_its_own() {
    let sandbox = Sandbox::with_files(&[("Q&A #3.MD", "A heron."), ("b.md", "Another heron.")]);
    let mut client = sandbox.serve();
    let resolved = client.data("writing_resolve", json!({"sourcePath": "Q&A #3.MD"}));
    assert_eq!(resolved["candidates"][0]["title"], "Q&A #3");
    assert_eq!(resolved["candidates"][0]["rootPath"], json!(sandbox.root));
    assert_eq!(
        paths(&client.explore(text(&resolved["workRef"]), "search", "heron")),
        ["Q&A #3.MD"]
    );
}

#[test]
fn with_no_path_the_roots_are_listed_and_every_candidate_is_usable() {
    let files = [("novel/1.md", "A heron."), ("story.txt", "A heron."), ("photos/a.png", "")];
    let sandbox = Sandbox::with_files(&files);
    let mut client = sandbox.serve();
    let listed = client.data("writing_resolve", json!({}));
    assert_eq!((&listed["status"], listed.get("workRef")), (&json!("ambiguous"), None));
    assert_eq!(pluck(&listed["candidates"], "/title"), ["root", "novel", "story"]);
    let works = pluck(&listed["candidates"], "/workRef").into_iter();
    let hits: Vec<_> =
        works.map(|work| paths(&client.explore(work, "search", "heron")).len()).collect();
    assert_eq!(hits, [2, 1, 1]);
}

#[test]
fn a_relative_path_starts_from_each_root_of_the_environment() {
    let files =
        [("a/same.md", "One."), ("b/same.md", "Two."), ("b/only.md", "Three."), ("top.md", "No.")];
    let sandbox = Sandbox::with_files(&files);
    let mut command = sandbox.command(&["serve"]);
    command.env("WRITING_MCP_ROOTS", std::env::join_paths([" a ", "", "b"]).unwrap());
    let mut client = Client::start(command, Era::Modern);
    assert_eq!(client.resolve("only.md"), client.resolve("b/only.md"));
    assert_eq!(
        client.data("writing_resolve", json!({"sourcePath": "same.md"}))["status"],
        "ambiguous"
    );
    assert_eq!(client.error("writing_resolve", json!({"sourcePath": "top.md"}))["code"], "ENOENT");
}

#[test]
fn inkos_projects_resolve_to_their_books() {
    let sandbox = Sandbox::with_files(&[
        ("inkos.json", "{}"),
        ("books/old/book.json", "\u{feff}{\"title\": \"The Old Book\"}"),
        ("books/old/chapters/0001_Start.md", "# Chapter 1: Start\n\nA heron."),
        ("books/moved/book.json", r#"{"title": "Left Behind"}"#),
        ("works/moved/work.json", r#"{"title": "Moved", "profileId": "longform-novel"}"#),
        ("works/moved/source/chapters/0001_Start.md", "# Chapter 1: Start\n\nA tern."),
        ("works/play/work.json", r#"{"title": "A Play", "profileId": "script"}"#),
    ]);
    let mut client = sandbox.serve();
    for path in [".", "inkos.json"] {
        let project = client.data("writing_resolve", json!({"sourcePath": path}));
        assert_eq!(project["status"], "ambiguous");
        assert_eq!(pluck(&project["candidates"], "/title"), ["Moved", "The Old Book"]);
        assert_eq!(pluck(&project["candidates"], "/adapter"), ["inkos", "inkos"]);
    }
    let old = client.resolve("books/old");
    assert_eq!(client.resolve("books/old/book.json"), old);
    assert_eq!(client.resolve("works/moved"), client.resolve("works/moved/source"));
    assert_eq!(
        paths(&sandbox.serve().explore(&old, "search", "heron")),
        ["chapters/0001_Start.md"]
    );

    let plain =
        client.data("writing_resolve", json!({"sourcePath": ".", "adapterHint": "generic"}));
    assert_eq!(pluck(&plain["candidates"], "/adapter"), ["generic"]);
    let hinted = json!({"sourcePath": "books/old/chapters", "adapterHint": "inkos"});
    assert_eq!(client.data("writing_resolve", hinted)["status"], "unsupported");
    let output = sandbox.run(&["index", "."]);
    assert!(output.status == 1 && output.stderr.contains("several books"), "{}", output.stderr);
}

#[test]
fn a_hint_finds_its_book_behind_any_number_of_other_works() {
    let sandbox = Sandbox::with_files(&[
        ("zz/inkos.json", "{}"),
        ("zz/books/last/book.json", r#"{"title": "The Last Book"}"#),
        ("zz/books/last/chapters/0001_Fog.md", "# Chapter 1: Fog\nfog"),
    ]);
    (0..105).for_each(|number| sandbox.write(&format!("plain-{number}/a.md"), "A tern."));
    let found = sandbox.serve().data("writing_resolve", json!({"adapterHint": "inkos"}));
    assert_eq!(pluck(&found["candidates"], "/title"), ["The Last Book"]);
}

#[test]
fn a_ref_outlives_the_process_but_not_its_root() {
    let sandbox = Sandbox::with_files(&[("a/deep/1.md", "A heron."), ("b/1.md", "A tern.")]);
    let work = sandbox.serve().resolve("a/deep");
    assert_eq!(paths(&sandbox.serve().explore(&work, "search", "heron")), ["1.md"]);
    let mut elsewhere = Client::start(sandbox.command(&["serve", "b"]), Era::Modern);
    for work in [work.as_str(), "work:../../a", ""] {
        let error = elsewhere.error("writing_index", json!({"workRef": work, "mode": "status"}));
        assert_eq!(error["code"], "WORK_REF_NOT_FOUND");
    }
}

#[test]
fn more_works_than_stay_open_all_answer() {
    let sandbox = Sandbox::new();
    (0..20).for_each(|number| sandbox.write(&format!("{number}.md"), "A heron."));
    let mut client = sandbox.serve();
    let listed = client.data("writing_resolve", json!({}));
    let files = &list(&listed["candidates"])[1..];
    assert_eq!(files.len(), 20);
    for file in files.iter().chain(files) {
        let found = client.explore(text(&file["workRef"]), "search", "heron");
        assert_eq!(paths(&found), [format!("{}.md", text(&file["title"]))]);
        assert_eq!(found["revision"], 1);
    }
}

#[test]
fn the_index_is_private_and_kept_out_of_git_and_backups() {
    let sandbox = Sandbox::with_files(&[("a.md", "A heron.")]);
    let name = text(&sandbox.json(&["index", "."])["workRef"]).replace(':', "-");
    let home = sandbox.root.join(".writing-index");
    assert!(home.join(name).join("inkdex.sqlite").is_file());
    assert_eq!(sandbox.read(".writing-index/.gitignore"), "*\n");
    assert!(sandbox.read(".writing-index/CACHEDIR.TAG").starts_with("Signature: 8a477f59"));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&home.metadata().unwrap()) & 0o777, 0o700);
}

#[test]
fn the_index_can_live_elsewhere() {
    let sandbox = Sandbox::with_files(&[("moved/a.md", "A heron."), ("blocked/a.md", "A heron.")]);
    let output =
        Output::of(sandbox.command(&["index", "moved"]).env("INKDEX_INDEX_DIR", "../indexes"));
    assert_eq!(output.status, 0);
    assert_eq!(sandbox.root.join("moved").read_dir().unwrap().count(), 1);
    assert_eq!(sandbox.root.join("../indexes").read_dir().unwrap().count(), 1);

    sandbox.write("blocked/.writing-index", "A file is in the way.");
    assert_eq!(paths(&sandbox.json(&["search", "blocked", "heron"])), ["a.md"]);
    assert_eq!(sandbox.root.join("../cache/indexes").read_dir().unwrap().count(), 1);
}

#[test]
fn a_root_with_bad_settings_is_named_and_the_others_are_listed() {
    let sandbox = Sandbox::with_files(&[("good/a.md", "a"), ("bad/inkdex.toml", "ignore = 1")]);
    let mut client = Client::start(sandbox.command(&["serve", "bad", "good"]), Era::Modern);
    let listed = client.data("writing_resolve", json!({}));
    assert_eq!(pluck(&listed["candidates"], "/title"), ["good", "a"]);
    let problem = &listed["diagnostics"][0];
    assert_eq!([&problem["code"], &problem["path"]], ["CONFIG_INVALID", "bad"]);
}
