//! Paths of over 260 characters, which Windows treats apart, with Chinese names and spaces.

use serde_json::json;

use crate::common::{Client, Era, Sandbox, paths, pluck, text};
use crate::wiki::new_note;

/// Some 300 characters. No one name is over the 255 bytes that file systems allow.
fn deep() -> String {
    ["潮汐志 第一部 the long road to the far lighthouse"; 7].join("/")
}

#[test]
fn a_work_may_lie_deep_in_its_root() {
    let (folder, file) = (deep(), format!("{}/第一章.md", deep()));
    let sandbox = Sandbox::with_files(&[(&file, "# 第一章\n\n守塔人点亮了灯。\n")]);
    let mut client = sandbox.serve();
    for (source, found) in [(".", &*file), (&folder, "第一章.md"), (&file, "第一章.md")] {
        let work = client.resolve(source);
        assert_eq!(paths(&client.explore(&work, "quote", "点亮")), [found]);
        assert_eq!(client.resolve(sandbox.root.join(source).to_str().unwrap()), work);
        assert_eq!(paths(&sandbox.json(&["quote", source, "点亮"])), [found]);
    }
    assert!(sandbox.root.join(folder).join(".writing-index").is_dir());
}

#[test]
fn a_long_name_alone_may_take_a_file_over_the_limit() {
    let name = format!("{}.md", "tide ".repeat(49));
    let sandbox = Sandbox::with_files(&[(&name, "A heron.")]);
    assert_eq!(paths(&sandbox.json(&["quote", &name, "heron"])), [name]);
}

#[test]
fn a_deep_vault_is_written_moved_and_searched() {
    let vault = deep();
    let sandbox = Sandbox::with_files(&[(&format!("{vault}/index.md"), "See [[灯塔]].\n")]);
    let mut client = Client::start(sandbox.command(&["serve", "--wiki", &vault]), Era::Modern);
    let made = client.data("write_note", new_note("灯塔"));
    let absolute = sandbox.root.join(&vault).join(text(&made["path"]));
    client.data(
        "append_section",
        json!({"path": absolute, "section_title": "夜", "content": "起雾"}),
    );
    client.data("move_note", json!({"path": made["path"], "to": "地点/旧塔.md"}));
    assert_eq!(sandbox.read(&format!("{vault}/index.md")), "See [[旧塔]].\n");
    let found = client.data("search", json!({"query": "起雾"}));
    assert_eq!(pluck(&found["results"], "/path"), ["地点/旧塔.md"]);
}
