//! Obsidian as it is: canvases, attachments, tags, maths and anchors.

use serde_json::json;

use super::{note, serve, vault};
use crate::common::{Sandbox, list, pluck, text};

#[test]
fn a_canvas_is_searched_and_its_cards_are_links() {
    let board = json!({
        "nodes": [
            {"id": "1", "type": "text", "text": "Dredge the\nchannel, see [[quay]]", "x": 0},
            {"id": "2", "type": "file", "file": "sea/port.md", "subpath": "#Fees"},
            {"id": "3", "type": "file", "file": "gone.md"},
        ],
        "edges": [{"id": "4", "fromNode": "1", "toNode": "2", "label": "silted"}],
    });
    let (sandbox, mut client) = vault(&[
        ("Plan.canvas", &board.to_string()),
        ("Empty.canvas", ""),
        ("sea/port.md", &note("Port", "## Fees\n![[Plan.canvas]]")),
        ("quay.md", &note("Quay", "")),
    ]);
    for query in ["\"the channel\"", "silted"] {
        assert_eq!(client.found(query), ["Plan.canvas"]);
    }
    assert!(client.found("fromNode").is_empty());
    assert!(
        text(&client.data("get_note", json!({"path": "Plan.canvas"}))["content"])
            .starts_with("Dredge the\nchannel")
    );
    for (path, source) in
        [("quay", "Plan.canvas"), ("port", "Plan.canvas"), ("Plan.canvas", "sea/port.md")]
    {
        assert_eq!(client.paths("backlinks", json!({"path": path}), "backlinks"), [source]);
    }
    assert!(client.paths("orphans", json!({}), "orphans").is_empty());
    let health = client.data("health", json!({}));
    assert_eq!(
        [&health["notes"], &health["deadLinks"], &health["compliance"]],
        [&json!(4), &json!(1), &json!(100.0)]
    );
    assert_eq!(client.paths("lint_note", json!({}), "notes"), ["Plan.canvas"]);
    assert_eq!(client.data("list_notes", json!({}))["total"], 4);
    assert_eq!(
        client.refusal("update_note", json!({"path": "Plan.canvas", "add_tags": ["fog"]})),
        "PATH_NOT_ALLOWED"
    );
    assert!(
        client
            .data("move_note", json!({"path": "quay.md", "to": "pier.md"}))
            .get("notices")
            .is_none()
    );
    assert!(sandbox.read("Plan.canvas").contains("[[pier]]"));

    sandbox.write("Plan.canvas", "{\"nodes\": [");
    assert_eq!(super::codes(&client.data("stats", json!({}))), ["CANVAS_INVALID"]);
}

#[test]
fn lint_lists_the_faulty_links_that_health_counts() {
    let links = "![[map.png]] ![](../files/map.png) [[run.py]] [l](LICENSE) [f](../files)\n\
        ![[lost.png]] [[Nowhere]]\n[y](Missing%20note) [p](lost.pdf)\n";
    let sandbox = Sandbox::with_files(&[
        (".obsidian/app.json", r#"{"attachmentFolderPath": "./media"}"#),
        ("sea/a.md", links),
        ("index.md", "[[Nowhere]] ![[old/map.png]]"),
        ("files/map.png", ""),
        ("files/old/map.png", ""),
        ("files/unused.png", ""),
        ("sea/run.py", ""),
        ("LICENSE", ""),
    ]);
    let mut client = serve(&sandbox, &[]);
    let health = client.data("health", json!({}));
    assert_eq!((&health["deadLinks"], &health["missingAttachments"]), (&json!(3), &json!(2)));
    let notes = client.all("lint_note", json!({"limit": 1}), "notes");
    assert_eq!(
        notes.iter().map(|note| pluck(&note["problems"], "/rule")).collect::<Vec<_>>(),
        [&["link"][..], &["attachment", "link", "link", "attachment"]]
    );
    assert!(text(&notes[1]["problems"][0]["fix"]).contains("sea/media/"));
    let linted = sandbox.run(&["wiki", "lint", "."]);
    assert!(linted.status == 1 && linted.stdout.ends_with("5 problems in 2 notes\n"));
    assert_eq!(
        pluck(&client.data("stubs", json!({}))["stubs"], "/target"),
        ["Nowhere", "sea/Missing note"]
    );

    for (path, sources) in
        [("files/map.png", &["sea/a.md"][..]), ("old/map.png", &["index.md"]), ("unused.png", &[])]
    {
        assert_eq!(
            client.paths("backlinks", json!({"path": path}), "backlinks"),
            sources,
            "{path}"
        );
    }
    sandbox.write("inkdex.toml", "[wiki]\ndisable = ['link', 'attachment']\n");
    assert_eq!(sandbox.run(&["wiki", "lint", "."]).status, 0);
}

#[test]
fn tags_and_links_are_those_that_obsidian_sees() {
    let prose = "#🌱 #2024-01 #to✅ #雾，#1 #2024 #--\n\
        <mark style=\"background: #FFE08AA6;\">wet #sack</mark> <style>p { color: #fff }</style>\n\
        $x = [[a]] #b$ costs $5 and [[one]] $6, [[a$b]] [[c$d]]\n\n$$\n[[1, 2]] #c\n$$\n\n- Inn $$ [[inn]]\n- Pub $$\n\n## Ford {: #id}";
    let (_sandbox, mut client) = vault(&[("n.md", prose)]);
    assert_eq!(
        pluck(&client.data("list_tags", json!({}))["tags"], "/tag"),
        ["2024-01", "sack", "to✅", "雾", "🌱"]
    );
    assert_eq!(
        pluck(&client.data("stubs", json!({}))["stubs"], "/target"),
        ["a$b", "c$d", "inn", "one"]
    );
    assert_eq!(client.paths("search", json!({"query": "wet", "tag": "🌱"}), "results"), ["n.md"]);
}

#[test]
fn an_explicit_anchor_is_an_anchor() {
    let body = "<a id=\"ford\"></a> <a name='weir'></a>\n\n## Mill race {#race}\n\nid=\"pond\"\n\n\
        [a](#ford) [b](#weir) [c](#race) [[#Mill race]] [d](#pond)";
    let (_sandbox, mut client) = vault(&[("a.md", &note("A", body))]);
    let problems = client.data("lint_note", json!({"path": "a.md"}))["problems"].take();
    assert!(list(&problems).len() == 1 && text(&problems[0]["message"]).contains("pond"));
    client.data("get_note", json!({"path": "a.md", "section": "Mill race"}));
}

#[test]
fn the_nearest_tag_is_found_in_a_large_taxonomy() {
    let tags: String = (0..400).map(|nth| format!("- topic{nth}\n")).collect();
    let (_sandbox, mut client) =
        vault(&[("SCHEMA.md", &format!("## Tags\n{tags}")), ("a.md", "#topc123 #topic77x")]);
    assert_eq!(
        pluck(&client.data("list_tags", json!({}))["tags"], "/nearest/0"),
        ["topic123", "topic77"]
    );
}
