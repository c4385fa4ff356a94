//! Edits keep what their caller has not seen or not asked to remove, and add what was asked.

use serde_json::{Value, json};

use super::{codes, serve, vault, with};
use crate::common::{Client, Sandbox, pluck, text};

/// Stores `before` as `a.md`, and returns the arguments of an update by someone who has read it.
fn having_read(sandbox: &Sandbox, client: &mut Client, before: &str, edit: Value) -> Value {
    sandbox.write("a.md", before);
    with(json!({"path": "a.md", "expected_hash": client.hash("a.md")}), edit)
}

#[test]
fn a_body_of_front_matter_alone_sets_its_keys_and_keeps_the_rest() {
    let (sandbox, mut client) = vault(&[]);
    let before = "---\n# by hand\nstatus: open # why\nid: 007\n---\n\nA bright streak.\n";
    for body in [
        "---\nstatus: done\n---\n",
        "---\nstatus: done\n---",
        "\u{feff}---\r\nstatus: done\r\n---\r\n \r\n\r\n",
        "\n  ---\nstatus: done\n...\n",
        "---\n{\"status\": \"done\"}\n---\n",
        "+++\nstatus = \"done\"\n+++\n",
    ] {
        let edit = having_read(&sandbox, &mut client, before, json!({"body": body}));
        client.data("update_note", edit);
        assert_eq!(sandbox.read("a.md"), before.replace("open", "done"), "{body}");
    }
    for (before, after) in [
        ("Prose.", "---\nstatus: done\n---\nProse."),
        ("---\nid: 1\nstatus: a: b\n---\nProse.\n", "---\nstatus: done\nid: 1\n---\nProse.\n"),
        ("---\nstatus:\n  - a\nid: 1\n---\nProse.\n", "---\nstatus: done\nid: 1\n---\nProse.\n"),
    ] {
        let edit = json!({"body": "---\nstatus: done\n---\n"});
        let edit = having_read(&sandbox, &mut client, before, edit);
        client.data("update_note", edit);
        assert_eq!(sandbox.read("a.md"), after);
    }
}

#[test]
fn a_body_that_would_erase_by_mistake_is_refused() {
    let (sandbox, mut client) = vault(&[]);
    let before = "## Tides\n\nHigh.\n\n## Fees\n\nTwo.\n";
    for edit in [
        json!({"body": ""}),
        json!({"body": " \n"}),
        json!({"body": "---\nstatus: done\n"}),
        json!({"body": "---\\nstatus: done\\n---"}),
        json!({"section": "Tides", "body": "---\nstatus: done\n---\n"}),
        json!({"section": "Tides", "body": "```\nnever closed"}),
        json!({"section": "Tides", "body": "<!-- never closed"}),
        json!({"section": "Tides", "body": "", "add_tags": ["fog"]}),
    ] {
        let call = having_read(&sandbox, &mut client, before, edit.clone());
        assert_eq!(client.refusal("update_note", call), "INVALID_ARGUMENT", "{edit}");
        assert_eq!(sandbox.read("a.md"), before);
    }
}

#[test]
fn a_hash_from_a_write_does_not_stand_for_a_read() {
    let (sandbox, _) = vault(&[("a.md", "# Port\n\nOld words.\n")]);
    let [mut ana, mut ben] = ["ana", "ben"].map(|author| serve(&sandbox, &["--author", author]));
    let append = |title| json!({"path": "a.md", "section_title": title, "content": format!("{title} text.")});
    let replace = |reply: &Value| json!({"path": "a.md", "body": "# Port\nNew.", "expected_hash": reply["hash"]});

    let blind = ana.data("append_section", append("Mine"));
    assert_eq!(ana.refusal("update_note", replace(&blind)), "TEXT_UNSEEN");
    ana.data("update_note", with(replace(&blind), json!({"section": "Mine", "body": "Less."})));

    ana.hash("a.md");
    ben.data("append_section", append("Theirs"));
    let tagged = ana.data("update_note", json!({"path": "a.md", "add_tags": ["fog"]}));
    assert!(text(&ana.error("update_note", replace(&tagged))["message"]).contains("line 12"));
    ana.data("get_note", json!({"path": "a.md", "section": "Theirs"}));
    ana.data("update_note", replace(&tagged));
    assert_eq!(sandbox.read("a.md"), "---\ntags: [fog]\n---\n# Port\nNew.\n");
}

#[test]
fn replacing_the_last_section_keeps_the_footnotes_of_the_others() {
    let (sandbox, mut client) = vault(&[]);
    let before = "High.[^1]\n\n## Fees\n\nTwo.[^2]\n\n[^1]: At noon,\n    mostly.\n[^2]: Pence.\n";
    let edit =
        having_read(&sandbox, &mut client, before, json!({"section": "Fees", "body": "None."}));
    client.data("update_note", edit);
    assert_eq!(
        sandbox.read("a.md"),
        "High.[^1]\n\n## Fees\n\nNone.\n\n[^1]: At noon,\n    mostly.\n"
    );
}

#[test]
fn updated_is_set_only_where_it_holds_a_date_that_the_caller_left_alone() {
    let (sandbox, mut client) = vault(&[]);
    for (old, find, replace, new) in [
        ("\"[[2020-01-02]]\"", "Ebb", "Ebb.", "\"[[2020-01-02]]\""),
        ("after the storm", "Ebb", "Ebb.", "after the storm"),
        ("2020-01-02", "2020-01-02", "2021-03-04", "2021-03-04"),
    ] {
        sandbox.write("a.md", format!("---\nupdated: {old}\n---\nEbb\n"));
        client.data("update_note", json!({"path": "a.md", "find": find, "replace": replace}));
        assert!(sandbox.read("a.md").starts_with(&format!("---\nupdated: {new}\n")), "{old}");
    }
}

#[test]
fn front_matter_in_json_or_toml_is_read_and_edited_in_place() {
    let (sandbox, mut client) = vault(&[]);
    for (before, after) in [
        (
            "---\n{\n  \"tags\": [\"storm\"]\n}\n---\n",
            "---\n{\n  \"tags\": [\"fog\"],\n  \"done\": true\n}\n---\n",
        ),
        (
            "---\n{\"tags\":[\"storm\",\"a\"]}\n---\n",
            "---\n{\"tags\":[\"a\", \"fog\"], \"done\": true}\n---\n",
        ),
        ("{\n\t\"tags\": [\"storm\"]\n}\n", "{\n\t\"tags\": [\"fog\"],\n\t\"done\": true\n}\n"),
        (
            "+++\ntags = ['storm', 'a'] # why\n\n[[menu.main]]\nb = 1\n+++\n",
            "+++\ntags = ['a', \"fog\"] # why\ndone = true\n\n[[menu.main]]\nb = 1\n+++\n",
        ),
    ] {
        let edit =
            json!({"body": "---\ndone: true\n---", "add_tags": ["fog"], "remove_tags": ["storm"]});
        let edit = having_read(&sandbox, &mut client, &format!("{before}Text.\n"), edit);
        assert_eq!(client.paths("list_notes", json!({"tag": "storm"}), "notes"), ["a.md"]);
        assert_eq!(client.data("stubs", json!({}))["total"], 0);
        client.data("update_note", edit);
        assert_eq!(sandbox.read("a.md"), format!("{after}Text.\n"));
    }
    sandbox.write("a.md", "+++\na = 1\nb = oops\n+++\n");
    let refused = client.error("update_note", json!({"path": "a.md", "add_tags": ["fog"]}));
    assert!(text(&refused["message"]).contains("TOML at line 3"));
}

#[test]
fn a_second_entry_is_written_and_a_retry_is_not() {
    let (sandbox, mut client) = vault(&[("log.md", "## Doses\n\n- 5 mg\n")]);
    let dose = json!({"path": "log.md", "section_title": "Doses", "content": "- 5 mg"});
    let mut twice = |arguments: Value, doses: usize| {
        assert_eq!(client.data("append_section", arguments.clone())["changed"], true);
        let retried = client.data("append_section", arguments);
        assert_eq!(
            (&retried["changed"], codes(&retried)),
            (&json!(false), vec!["APPEND_REPEATED"])
        );
        assert_eq!(sandbox.read("log.md").matches("5 mg").count(), doses);
        let section = client.data("get_note", json!({"path": "log.md", "section": "Doses"}));
        [retried["hash"].clone(), section["hash"].clone()]
    };
    let [whole, _] = twice(dose.clone(), 2);
    twice(with(dose.clone(), json!({"expected_hash": whole})), 3);
    let [_, part] =
        twice(with(dose.clone(), json!({"section_title": "Pulse", "content": "Low."})), 3);
    twice(with(dose.clone(), json!({"expected_hash": part})), 4);
    twice(with(dose.clone(), json!({"content": "- water"})), 4);
    twice(dose.clone(), 5);

    let mut other = serve(&sandbox, &["--author", "nurse"]);
    assert_eq!(other.data("append_section", dose.clone())["changed"], true);
    assert_eq!(client.data("append_section", dose.clone())["changed"], false);
    assert_eq!(
        other.refusal("append_section", with(dose, json!({"expected_hash": whole}))),
        "STALE_HASH"
    );
}

#[test]
fn a_row_joins_its_table_and_an_item_its_list() {
    let (sandbox, mut client) = vault(&[]);
    let table = "| a | b |\n|---|---|\n| 1 | 2 |";
    for (old, content, new) in [
        ("T", "| 3 | 4 |", "T\n| 3 | 4 |\n"),
        ("T\n\n## End\n", "| 3 | 4 |", "T\n| 3 | 4 |\n\n## End\n"),
        ("T\n^stock\n\nIn all: two.\n", "| 3 | 4 |", "T\n| 3 | 4 |\n^stock\n\nIn all: two.\n"),
        ("T\n", "T", "T\n\nT\n"),
        ("T\n", "Prose | more.", "T\n\nProse | more.\n"),
        ("a | b\n--|--\n1 | 2\n", "3 | 4", "a | b\n--|--\n1 | 2\n3 | 4\n"),
        ("- a\n  more\n", "- [ ] b", "- a\n  more\n- [ ] b\n"),
        ("* a\n\n---\n\n[^1]: Note.\n", "- b\n- c", "* a\n* b\n* c\n\n---\n\n[^1]: Note.\n"),
        ("1. a\n", "\t- b", "1. a\n\t- b\n"),
        ("1. a\n\n2. b\n", "3. c", "1. a\n\n2. b\n\n3. c\n"),
        ("> [!todo]\n> - a\n", "> - b", "> [!todo]\n> - a\n> - b\n"),
        ("- a\n", "Prose.", "- a\n\nProse.\n"),
        ("Prose.\n## End\n", "- a", "Prose.\n\n- a\n\n## End\n"),
        ("x\n", "## Stock\ny\n## More\nz", "x\n\ny\n## More\nz\n"),
    ] {
        let stored = |text: &str| format!("# A\n\n## Stock\n\n{}", text.replace('T', table));
        let addition = json!({"section_title": "Stock", "content": content.replace('T', table)});
        let addition = having_read(&sandbox, &mut client, &stored(old), addition);
        client.data("append_section", addition);
        assert_eq!(sandbox.read("a.md"), stored(new));
    }
}

#[test]
fn an_append_names_its_section_as_a_read_does() {
    let (sandbox, mut client) = vault(&[("a.md", "# Port\n## Log\nx\n# Quay\n## Log\ny\n")]);
    let append = |title| json!({"path": "a.md", "section_title": title, "content": title});
    assert_eq!(client.refusal("append_section", append("Log")), "SECTION_AMBIGUOUS");
    client.data("append_section", append("Log@5"));
    client.data("append_section", append("Port > Log"));
    assert_eq!(
        sandbox.read("a.md"),
        "# Port\n## Log\nx\n\nPort > Log\n\n# Quay\n## Log\ny\n\nLog@5\n"
    );
    sandbox.write("a.md", "```\nopen\n");
    assert_eq!(client.refusal("append_section", append("Log")), "INVALID_ARGUMENT");
}

#[test]
fn an_edit_names_the_links_that_it_breaks() {
    let (_sandbox, mut client) = vault(&[
        ("a.md", "[[#High water]]\n\n## High water\n\nAt noon. ^noon\n\n## Fees\n"),
        ("b.md", "[[a#Fees]] [[a#Never there]]\n[[a#Fees]] [x](a.md#high-water)\n"),
        ("c.md", "![[a#^noon]] [[other#High water]]"),
    ]);
    let edit = |find, replace| json!({"path": "a.md", "find": find, "replace": replace});
    let renamed = client.data("update_note", edit("## High water", "## Flood"));
    assert_eq!(codes(&renamed), ["ANCHOR_BROKEN"; 2]);
    assert_eq!(pluck(&renamed["notices"], "/path"), ["b.md", "a.md"]);
    assert!(text(&renamed["notices"][0]["message"]).starts_with("line 2: "));
    assert_eq!(
        pluck(&client.data("update_note", edit(" ^noon", ""))["notices"], "/path"),
        ["c.md"]
    );
    assert!(codes(&client.data("update_note", edit("## Fees", "### fees"))).is_empty());
}
