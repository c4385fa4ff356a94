//! Bad input gets a cause and a remedy, and spoils nothing else.

use serde_json::json;

use crate::common::{Client, Era, Sandbox, paths, pluck, text};

#[track_caller]
fn assert_fails(sandbox: &Sandbox, arguments: &[&str], status: i32, expected: &[&str]) {
    let output = sandbox.run(arguments);
    assert_eq!(output.status, status, "{arguments:?}: {}", output.stderr);
    for words in expected {
        assert!(output.stderr.contains(words), "{arguments:?}: {}", output.stderr);
    }
}

#[test]
fn a_missing_path_is_named() {
    let sandbox = Sandbox::new();
    for arguments in [&["index", "gone"][..], &["search", "gone", "x"], &["serve", "gone"]] {
        assert_fails(&sandbox, arguments, 1, &["gone", "Check the spelling"]);
    }
    let error = sandbox.serve().error("writing_resolve", json!({"sourcePath": "gone/a.md"}));
    assert_eq!(error["code"], "ENOENT");
}

#[test]
fn a_wrong_call_exits_with_2() {
    let sandbox = Sandbox::new();
    assert_fails(&sandbox, &["search", "."], 2, &["<QUERY>"]);
    assert_fails(&sandbox, &["search", ".", "x", "--limit", "0"], 2, &["--limit"]);
    assert_fails(&sandbox, &["index", ".", "--jobs", "0"], 2, &["--jobs"]);
}

#[test]
fn without_roots_the_server_says_how_to_give_some() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(sandbox.command(&["serve"]), Era::Legacy);
    let error = client.error("writing_resolve", json!({"sourcePath": "."}));
    assert_eq!(error["code"], "AUTHORIZED_ROOTS_REQUIRED");
}

#[test]
fn paths_outside_the_roots_are_refused_alike_whether_or_not_they_exist() {
    let sandbox = Sandbox::with_files(&[("a.md", "Inside."), ("../root2/b.md", "Outside.")]);
    let mut client = sandbox.serve();
    let sibling = sandbox.root.with_file_name("root2").display().to_string();
    for path in ["..", "../root2/b.md", "../root2/none.md", "../none/none.md", &sibling] {
        let error = client.error("writing_resolve", json!({"sourcePath": path}));
        assert_eq!(error["code"], "PATH_NOT_ALLOWED", "{path}");
    }
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere_outside_the_roots() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::with_files(&[("book/a.md", "A heron."), ("../other/b.md", "A heron.")]);
    symlink("../../other", sandbox.root.join("book/folder")).unwrap();
    symlink("../../other/b.md", sandbox.root.join("book/file.md")).unwrap();
    symlink("../../other", sandbox.root.join("book/.writing-index")).unwrap();
    symlink("root", sandbox.root.join("../linked-root")).unwrap();
    let mut client = Client::start(sandbox.command(&["serve", "../linked-root"]), Era::Modern);
    for path in ["book/folder", "book/file.md"] {
        let error = client.error("writing_resolve", json!({"sourcePath": path}));
        assert_eq!(error["code"], "PATH_NOT_ALLOWED");
    }
    let work = client.resolve("book");
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["a.md"]);
    let report = client.data("writing_index", json!({"workRef": work, "mode": "incremental"}));
    assert!(pluck(&report["diagnostics"], "/path").contains(&"file.md"), "{report}");
    assert_eq!(sandbox.root.join("../other").read_dir().unwrap().count(), 1);

    std::fs::rename(sandbox.root.join("book"), sandbox.root.join("away")).unwrap();
    symlink("../other", sandbox.root.join("book")).unwrap();
    let search = json!({"workRef": work, "operation": "search", "query": "heron"});
    assert_eq!(client.error("writing_explore", search)["code"], "PATH_NOT_ALLOWED");
}

#[test]
fn a_folder_with_nothing_to_read_says_what_is_read() {
    let sandbox = Sandbox::with_files(&[("photos/a.png", ""), ("photos/.env", "KEY=1")]);
    std::fs::create_dir(sandbox.root.join("empty")).unwrap();
    for path in ["empty", "photos", "photos/a.png", "photos/.env"] {
        let resolved = sandbox.serve().data("writing_resolve", json!({"sourcePath": path}));
        assert_eq!(resolved["status"], "unsupported");
        assert!(pluck(&resolved["diagnostics"], "/code").contains(&"UNSUPPORTED_SOURCE"));
        assert_fails(&sandbox, &["index", path], 1, &["nothing that can be indexed", "Markdown"]);
        assert_fails(&sandbox, &["search", path, "x"], 1, &["nothing that can be indexed"]);
    }
}

#[test]
fn bad_files_are_reported_every_time_and_the_rest_is_indexed() {
    let sandbox = Sandbox::with_files(&[("good.md", "A heron."), ("broken.epub", "Not a ZIP.")]);
    let mut random = fastrand::Rng::with_seed(7);
    sandbox.write("binary.txt", (0..9000).map(|_| random.u8(..) & 0x8f).collect::<Vec<_>>());
    for _ in 0..2 {
        let report = sandbox.json(&["index", "."]);
        assert_eq!(pluck(&report["problems"], "/path"), ["binary.txt", "broken.epub"]);
        assert_fails(&sandbox, &["index", "."], 0, &["binary.txt", "broken.epub"]);
    }
    let found = sandbox.json(&["search", ".", "heron"]);
    assert_eq!(paths(&found), ["good.md"]);
    assert!(pluck(&found["diagnostics"], "/code").contains(&"FILES_SKIPPED"), "{found}");
}

#[test]
fn a_query_of_punctuation_is_explained() {
    let sandbox = Sandbox::with_files(&[("a.md", "What??? A heron!")]);
    for query in ["???", "", "\"", "-", "。，"] {
        assert_fails(&sandbox, &["search", ".", query], 0, &["NO_MATCHING_TERMS"]);
    }
}

#[test]
fn bad_settings_are_refused_by_line_and_mended_without_a_restart() {
    let sandbox =
        Sandbox::with_files(&[("a.md", "A heron."), ("inkdex.toml", "# Mine\nignroe = []")]);
    assert_fails(&sandbox, &["index", "."], 1, &["inkdex.toml", "ignroe"]);
    sandbox.write("inkdex.toml", "");
    let mut client = sandbox.serve();
    let work = client.resolve(".");
    sandbox.write("inkdex.toml", "\n\nignore = [");
    let error = client.error("writing_explore", json!({"workRef": work, "operation": "stats"}));
    assert!(text(&error["message"]).contains("line 3"), "{error}");

    sandbox.write("b.md", "Another heron.");
    let settings = "\u{feff}ignore = [\"a.md\"]\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    sandbox.write("inkdex.toml", settings.collect::<Vec<_>>());
    assert_eq!(paths(&client.explore(&work, "search", "heron")), ["b.md"]);
}
