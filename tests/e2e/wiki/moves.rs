//! What a move does to the things that are not Markdown links.

use serde_json::json;

use super::{codes, vault};
use crate::common::{list, text};

#[test]
fn cards_follow_and_the_rest_of_a_canvas_keeps_its_bytes() {
    let canvas = |file: &str, link: &str| {
        format!(
            "{{\r\n\t\"nodes\":[\r\n\t\t{{\"text\":\"See [[{link}]].\\n`[[磨坊]]`\",\"x\":1.50}},\r\n\
             \t\t{{\"file\": \"{file}\",\"subpath\":\"#Wheel\"}},{{\"file\":\"old\\/磨坊.md\"}}\r\n\t],\
             \"edges\":[{{\"label\":\"磨坊.md\"}}]}}"
        )
    };
    let before = canvas("\\u78e8\\u574a.md", "磨坊");
    let (sandbox, mut client) = vault(&[
        ("磨坊.md", ""),
        ("maps/town.canvas", &before),
        ("raw/kept.canvas", &before),
        ("torn.canvas", "{\"nodes\": [{\"file\": \"磨坊.md\""),
        ("empty.canvas", ""),
    ]);
    let moved = client.data("move_note", json!({"path": "磨坊.md", "to": "places/Grist Mill.md"}));
    assert_eq!(sandbox.read("maps/town.canvas"), canvas("places/Grist Mill.md", "Grist Mill"));
    assert_eq!((&moved["linksRewritten"], sandbox.read("raw/kept.canvas")), (&json!(2), before));
    assert_eq!(
        crate::common::pluck(&moved["notices"], "/path"),
        ["raw/kept.canvas", "torn.canvas"]
    );
}

#[test]
fn html_links_and_images_follow_in_both_directions() {
    let own = |up: &str| {
        format!(
            "<img width=200 SRC='{up}img/a%20b.png?v=2' srcset=\"{up}img/c.png 2x, //cdn.invalid/c.png 3x\">\n\
             <video\n  poster={up}img/c.png></video> <a href=\"{up}index.md#top\">home</a>\n\
             ![]({up}img/c.png?raw=true) <a href=\"{up}img/\">all</a> <a href=\"https://sea.invalid/port.md\">web</a>\n\
             `<img src=\"img/c.png\">`\n```html\n<img src=\"img/c.png\">\n```\n"
        )
    };
    let (sandbox, mut client) = vault(&[
        ("port.md", &own("")),
        ("img/a b.png", ""),
        ("img/c.png", ""),
        ("notes/a.md", "<p><a class=\"x\" href=\"../port.md#tides\">the port</a></p>\n"),
    ]);
    let moved = client.data("move_note", json!({"path": "port.md", "to": "sea/Jo's & Co.md"}));
    assert_eq!((codes(&moved), sandbox.read("sea/Jo's & Co.md")), (vec![], own("../")));
    assert!(sandbox.read("notes/a.md").contains("href=\"../sea/Jo%27s%20%26%20Co.md#tides\""));
    client.data("move_note", json!({"path": moved["path"], "to": "port.md"}));
    assert_eq!(sandbox.read("port.md"), own(""));
    assert!(sandbox.read("notes/a.md").contains("href=\"../port.md#tides\""));
}

#[test]
fn bases_queries_and_comments_that_keep_the_old_name_are_named() {
    let asides = "%% ask about [[port]] %%\n<!--\n[it](port.md) -->\n%% the port, [[index]] %%\n\
        ```dataview\nLIST FROM [[port]]\n```\n```dataviewjs\ndv.page('port.md')\n```\n\
        `= [[port]].depth`\n```js\nopen('port.md')\n```\n```dataview\nLIST FROM \"portraits\"\n```\n";
    let (sandbox, mut client) = vault(&[
        ("port.md", ""),
        ("a.md", asides),
        ("ships.base", "filters:\n  and:\n    - 'file.hasLink(\"port\")'\n"),
        ("other.base", "filters: file.hasTag(\"harbour\")\n"),
    ]);
    let moved = client.data("move_note", json!({"path": "port.md", "to": "quay.md"}));
    let named = list(&moved["notices"]).iter().map(|notice| {
        format!(
            "{} {}",
            text(&notice["path"]),
            text(&notice["message"]).split(" keeps").next().unwrap()
        )
    });
    assert_eq!(
        Vec::from_iter(named),
        [
            "a.md line 1: a comment",
            "a.md line 2: a comment",
            "a.md line 6: a query",
            "a.md line 9: a query",
            "a.md line 11: a query",
            "ships.base it has the old name, and cannot be rewritten safely",
        ]
    );
    assert_eq!(sandbox.read("a.md"), asides);
}
