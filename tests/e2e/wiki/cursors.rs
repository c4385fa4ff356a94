//! Lists that change between their pages.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{new_note, note, serve, vault, with};
use crate::common::{Client, Sandbox, list, pluck, text};

const COUNT: usize = 23;

/// Notes `n0` and so on, each of which is in every list for a reason of its own.
fn notes() -> (Sandbox, Client) {
    let (sandbox, client) = vault(&[("hub.md", "")]);
    for number in 0..COUNT {
        let body =
            format!("ebb {} [[hub]] [[wanted {number}]] #own{number}", "flow ".repeat(number));
        sandbox.write(&format!("n{number}.md"), note("N", &body).replace("# N\n", ""));
    }
    (sandbox, client)
}

#[test]
fn working_through_any_list_reaches_every_item_once() {
    for (tool, arguments, key, name) in [
        ("list_notes", json!({"tag": "harbour"}), "notes", "/path"),
        ("search", json!({"query": "ebb"}), "results", "/path"),
        ("backlinks", json!({"path": "hub.md"}), "backlinks", "/path"),
        ("orphans", json!({}), "orphans", "/path"),
        ("recent", json!({}), "notes", "/path"),
        ("format_vault", json!({}), "notes", "/path"),
        ("stubs", json!({}), "stubs", "/target"),
        ("list_tags", json!({}), "tags", "/tag"),
        ("health", json!({}), "tagDrift", "/tag"),
    ] {
        let (sandbox, mut client) = notes();
        let (mut arguments, mut reached) = (with(arguments, json!({"limit": 4})), Vec::new());
        loop {
            let page = client.data(tool, arguments.clone());
            let digits =
                |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "").parse::<usize>();
            for number in pluck(&page[key], name).into_iter().flat_map(digits) {
                // Most are dealt with, and leave the list. The others stay in it.
                if number % 3 > 0 {
                    std::fs::remove_file(sandbox.root.join(format!("n{number}.md"))).unwrap();
                }
                reached.push(number);
            }
            let Some(cursor) = page.get("nextCursor") else { break };
            arguments["cursor"] = cursor.clone();
        }
        reached.sort_unstable();
        assert_eq!(reached, Vec::from_iter(0..COUNT), "{tool}");
    }
}

#[test]
fn an_item_that_rises_past_the_cursor_is_still_reached() {
    let (sandbox, mut client) = notes();
    let first = client.data("stubs", json!({"limit": 5}));
    let next = json!({"limit": 500, "cursor": first["nextCursor"]});
    let unchanged = serve(&sandbox, &[]).data("stubs", next.clone());
    assert_eq!(list(&unchanged["stubs"]).len(), COUNT - 5);

    client.data("write_note", with(new_note("A"), json!({"body": "[[wanted 9]]"})));
    let rest = client.data("stubs", next.clone());
    assert_eq!(
        (text(&rest["stubs"][0]["target"]), list(&rest["stubs"]).len()),
        ("wanted 9", COUNT - 5)
    );
    // Another process cannot know what was shown.
    assert_eq!(serve(&sandbox, &[]).refusal("stubs", next), "CURSOR_INVALID");
}

#[test]
fn a_page_that_ends_inside_a_note_skips_no_link_that_an_edit_moves_up() {
    let lines = |from: usize| (from..6).map(|line| format!("{line} [[hub]]\n")).collect::<String>();
    let (sandbox, mut client) = vault(&[("hub.md", ""), ("a.md", &lines(0))]);
    let first = client.data("backlinks", json!({"path": "hub", "limit": 3}));
    sandbox.write("a.md", lines(3));
    let rest = client.data("backlinks", json!({"path": "hub", "cursor": first["nextCursor"]}));
    assert_eq!(pluck(&rest["backlinks"], "/snippet"), ["3 [[hub]]", "4 [[hub]]", "5 [[hub]]"]);
}

#[test]
fn a_notes_writes_are_paged_past_new_ones() {
    let (_sandbox, mut client) = vault(&[("a.md", "a\n")]);
    let append = |client: &mut Client, number: usize| {
        let arguments =
            json!({"path": "a.md", "section_title": "Log", "content": number.to_string()});
        client.data("append_section", arguments)["hash"].take()
    };
    let hashes: Vec<Value> = (0..4).map(|number| append(&mut client, number)).collect();
    let first = client.data("recent", json!({"path": "a.md", "limit": 2}));
    append(&mut client, 4);
    let rest = client.data("recent", json!({"path": "a.md", "cursor": first["nextCursor"]}));
    assert_eq!(pluck(&rest["notes"][0]["writes"], "/after"), [text(&hashes[1]), text(&hashes[0])]);
}

#[test]
fn a_cursor_of_another_question_is_refused() {
    let (_sandbox, mut client) = notes();
    let calls = [
        ("list_notes", json!({})),
        ("list_notes", json!({"tag": "harbour"})),
        ("search", json!({"query": "ebb"})),
        ("search", json!({"query": "flow"})),
        ("backlinks", json!({"path": "hub"})),
        ("stubs", json!({})),
        ("taxonomy", json!({})),
        ("health", json!({})),
    ];
    let cursors: Vec<Value> = (calls.iter().cloned())
        .map(|(tool, arguments)| {
            client.data(tool, with(arguments, json!({"limit": 2})))["nextCursor"].take()
        })
        .collect();
    assert_eq!(BTreeSet::from_iter(cursors.iter().map(text)).len(), calls.len());
    for ((tool, arguments), own) in calls.iter().zip(&cursors) {
        for cursor in cursors.iter().filter(|&other| other != own).chain([&json!("2")]) {
            let arguments = with(arguments.clone(), json!({"cursor": cursor}));
            assert_eq!(client.refusal(tool, arguments), "CURSOR_INVALID", "{tool} {cursor}");
        }
    }
}
