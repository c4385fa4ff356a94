//! The link graph, and moves.

use serde_json::json;

use super::{codes, serve, vault};
use crate::common::{Sandbox, list, pluck};

const FORMS: &str = "---\nnear: '[[port]]'\n---\n[[Port#Tides]]\n[[PORT#^b1]]\n![[Port]]\n\
    | [[sea/Port\\|the port]] |\n[it](sea/Port.md#tides \"t\")\n\n[def]: <./sea/Port.md>\n\n\
    `[[Port]]` ![[map.png]] [[Old Port]]\n```\n[[Port]]\n```\n";
const PORT: &str =
    "# Port\n## Tides\nHigh. ^b1\n![](img/a%20b.png) [home](../index.md) [[#Tides]]\n";

#[test]
fn every_form_of_link_is_a_backlink_and_nothing_in_code_is() {
    let (_sandbox, mut client) = vault(&[("forms.md", FORMS), ("sea/Port.md", PORT)]);
    let backlinks =
        client.all("backlinks", json!({"path": "sea/Port.md", "limit": 3}), "backlinks");
    let lines: Vec<_> = backlinks.iter().map(|link| link["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [2, 4, 5, 6, 7, 8, 10]);
    assert_eq!(backlinks[1]["snippet"], "[[Port#Tides]]");
    let stubs = client.data("stubs", json!({}));
    assert_eq!(stubs["stubs"], json!([{"target": "Old Port", "count": 1, "from": ["forms.md"]}]));
    assert_eq!(client.paths("backlinks", json!({"path": "Old Port"}), "backlinks"), ["forms.md"]);
}

#[test]
fn code_beside_or_inside_a_link_does_not_hide_it() {
    let links = "[[b|the `b` note]]\n- stray: `\n- [[b]]\n- stray: `\n";
    let (_sandbox, mut client) = vault(&[("a.md", links), ("b.md", "")]);
    assert_eq!(client.paths("backlinks", json!({"path": "b.md"}), "backlinks"), ["a.md", "a.md"]);
}

#[test]
fn lint_names_ties_dead_links_and_missing_headings() {
    let (_sandbox, mut client) = vault(&[("a/Port.md", PORT), ("b/Port.md", "")]);
    let body = super::note("A", "[[Port]] [[Old Port]]\n[[a/Port#Ebb]] [[a/Port#Tides]] [[#A]]");
    let linted = client.data("lint_note", json!({"body": body}));
    assert_eq!(codes(&linted), ["LINK_AMBIGUOUS", "LINK_DEAD"]);
    assert_eq!(codes(&client.data("backlinks", json!({"path": "b/Port.md"}))), ["LINK_AMBIGUOUS"]);
    assert_eq!(pluck(&linted["problems"], "/rule"), ["anchor"]);
    assert_eq!((&linted["valid"], &linted["problems"][0]["line"]), (&json!(false), &json!(14)));
}

#[test]
fn a_link_from_the_catalogue_saves_no_orphan_unless_the_folder_says_so() {
    let (sandbox, mut client) = vault(&[
        ("index.md", "[[a]] [[b]]"),
        ("a.md", "[[a]] [[c]]"),
        ("daily/b.md", ""),
        ("c.md", ""),
    ]);
    assert_eq!(client.paths("orphans", json!({}), "orphans"), ["a.md", "daily/b.md"]);
    sandbox.write("inkdex.toml", "[wiki]\ncatalogued = ['daily']\n");
    assert_eq!(client.paths("orphans", json!({}), "orphans"), ["a.md"]);
}

#[test]
fn a_move_rewrites_every_form_and_keeps_labels_and_anchors() {
    let (sandbox, mut client) = vault(&[
        ("forms.md", FORMS),
        ("sea/Port.md", PORT),
        ("sea/img/a b.png", ""),
        ("raw/cut.md", "[[Port]]"),
    ]);
    let moved = client.data("move_note", json!({"path": "sea/Port.md", "to": "far/out/Jo's Quay"}));
    assert_eq!(
        (&moved["path"], &moved["linksRewritten"]),
        (&json!("far/out/Jo's Quay.md"), &json!(9))
    );
    assert_eq!(codes(&moved), ["LINKS_NOT_REWRITTEN"]);
    assert_eq!(
        sandbox.read("forms.md"),
        "---\nnear: \"[[Jo's Quay]]\"\n---\n[[Jo's Quay#Tides]]\n[[Jo's Quay#^b1]]\n![[Jo's Quay]]\n\
         | [[far/out/Jo's Quay\\|the port]] |\n[it](far/out/Jo's%20Quay.md#tides \"t\")\n\n\
         [def]: <./far/out/Jo's Quay.md>\n\n`[[Port]]` ![[map.png]] [[Old Port]]\n```\n[[Port]]\n```\n"
    );
    assert!(
        sandbox
            .read("far/out/Jo's Quay.md")
            .ends_with("![](../../sea/img/a%20b.png) [home](../../index.md) [[#Tides]]\n")
    );

    let logged =
        client.data("recent", json!({"path": moved["path"]}))["notes"][0]["writes"][0].take();
    client.data("restore_note", json!({"path": logged["from"], "hash": logged["before"]}));
    assert_eq!(sandbox.read("sea/Port.md"), PORT);
    assert_eq!(list(&client.data("backlinks", json!({"path": "Port"}))["backlinks"]).len(), 8);
}

#[test]
fn a_move_steals_no_link_and_overwrites_no_note() {
    let (sandbox, mut client) =
        vault(&[("links.md", "[[Port]] [[Quay]]"), ("a/b/Port.md", "p"), ("Quay.md", "q")]);
    for to in ["a/b/Port.md", "a/b/port.md", "links"] {
        assert_eq!(
            client.refusal("move_note", json!({"path": "Quay.md", "to": to})),
            "NOTE_EXISTS"
        );
    }
    client.data("move_note", json!({"path": "Quay.md", "to": "Port.md"}));
    assert_eq!(sandbox.read("links.md"), "[[b/Port]] [[Port]]");
    client.data("move_note", json!({"path": "Port.md", "to": "PORT.md"}));
    assert_eq!(
        client.data("move_note", json!({"path": "PORT.md", "to": "a"}))["path"],
        "a/PORT.md"
    );
    assert_eq!(sandbox.read("links.md"), "[[b/Port]] [[a/PORT]]");
}

#[test]
fn in_a_dendron_vault_the_target_is_rewritten_and_the_label_kept() {
    let links =
        "[[sea.port|dendron://main/sea.port#tides]] [[The port|sea.port]] ![[sea.port#a,1:#*]]";
    let sandbox = Sandbox::with_files(&[("root.md", links), ("sea.port.md", "")]);
    serve(&sandbox, &[]).data("move_note", json!({"path": "sea.port.md", "to": "sea.quay"}));
    assert_eq!(
        sandbox.read("root.md"),
        "[[sea.port|dendron://main/sea.quay#tides]] [[The port|sea.quay]] ![[sea.quay#a,1:#*]]"
    );
}

#[test]
fn after_any_run_of_writes_the_graph_is_that_of_a_fresh_start() {
    let (sandbox, mut client) = vault(&[]);
    let mut random = fastrand::Rng::with_seed(11);
    let mut pick = |names: &[&'static str]| *random.choice(names).unwrap();
    let (folders, names) = (["", "a/", "b/", "a/b/"], ["port", "quay", "Pier", "buoy"]);
    for round in 0..120 {
        let [path, other] = [(); 2].map(|()| format!("{}{}", pick(&folders), pick(&names)));
        match pick(&["save", "save", "delete", "move", "create", "ask"]) {
            "save" => sandbox
                .write(&format!("{path}.md"), format!("[[{other}]] [[{}]] {round}", pick(&names))),
            "delete" => _ = std::fs::remove_file(sandbox.root.join(format!("{path}.md"))),
            "move" => _ = client.call("move_note", json!({"path": path, "to": other})),
            "create" => {
                _ = client.call(
                    "write_note",
                    super::with(super::new_note(pick(&names)), json!({"folder": pick(&folders)})),
                )
            }
            _ => _ = client.data("stubs", json!({})),
        }
    }
    let mut fresh = serve(&sandbox, &["--index-db", "../fresh.sqlite"]);
    for tool in ["stubs", "orphans", "health", "list_notes"] {
        assert_eq!(client.data(tool, json!({})), fresh.data(tool, json!({})), "{tool}");
    }
    for path in client.paths("list_notes", json!({}), "notes") {
        assert_eq!(
            client.data("backlinks", json!({"path": path})),
            fresh.data("backlinks", json!({"path": path}))
        );
    }
}

#[test]
fn a_link_within_a_note_does_not_lead_to_the_note_named_like_its_folder() {
    let (_sandbox, mut client) =
        vault(&[("sea.md", ""), ("sea/port.md", "## Tides\n[up](#tides)")]);
    assert_eq!(client.data("health", json!({}))["missingAnchors"], 0);
}
