use inkdex_formats::markdown::{Markdown, Value};

use crate::common::book;

/// Each link as `target#anchor|label`.
fn links(text: &str) -> Vec<String> {
    let part = |mark, range: Option<std::ops::Range<usize>>| {
        range.map(|range| format!("{mark}{}", &text[range])).unwrap_or_default()
    };
    let links = Markdown::parse(text).links.into_iter();
    links
        .map(|link| {
            format!(
                "{}{}{}",
                link.decoded_target(text),
                part('#', link.anchor),
                part('|', link.label)
            )
        })
        .collect()
}

#[test]
fn links_are_found_in_every_form() {
    for (text, link) in [
        ("[[Port]]", "Port"),
        ("[[ Port#Tides ]]", "Port#Tides"),
        ("[[Port#^b1]]", "Port#^b1"),
        ("![[Port]]", "Port"),
        ("| [[Port\\|the port]] |", "Port|the port"),
        ("[[#Tides]]", "#Tides"),
        ("    indented [[Port]]", "Port"),
        ("<div>\n[[Port]]\n</div>", "Port"),
        ("a ` tick\n\n[[Port]] and ` one", "Port"),
        ("---\nup: \"[[Port]]\"\n---\n", "Port"),
        ("[the\nport](a/Old%20Port.md#tides \"title\")", "a/Old Port.md#tides"),
        ("[`port`](<Old Port.md>)", "Old Port.md"),
        ("[the `old` port](Port.md)", "Port.md"),
        ("[port](Port_\\(old\\).md)", "Port_(old).md"),
        ("- item\n    - [port](Port.md) [web](https://example.org/a)", "Port.md"),
        ("[port]: Port.md \"Port\"", "Port.md"),
    ] {
        assert_eq!(links(text), [link], "{text}");
    }
}

#[test]
fn code_and_comments_hold_no_links_tags_or_headings() {
    for text in [
        "`[[Port]] #x`",
        "`` a ` [[Port]] ``",
        "[`[[Port]]`](https://example.org)",
        "```\n# Title\n[[Port]] #x\n```",
        "- item\n  ~~~~ sh\n  ~~~\n  [[Port]]\n  ~~~~",
        "> ```\n> [[Port]]",
        "%% [[Port]]\n\n #x %%",
        "<!-- [a](Port.md) -->",
        "<!--\n# Hidden\n-->",
        "\\[[Port]] [[]] [^1]: note",
        "#1 and a#b, &#39; https://example.org/#top",
    ] {
        let parsed = Markdown::parse(text);
        assert_eq!(
            (parsed.links, parsed.tags, parsed.headings),
            (vec![], vec![], vec![]),
            "{text}"
        );
    }
}

#[test]
fn ranges_fit_the_file_as_it_was_saved() {
    let text = "\u{feff}---\r\ntitle: Port\r\n---\r\n# Port #\r\n\r\nTides\r\n-----\r\nSee ![[Quay#Steps|steps]] #sea/fog.\r\n";
    let parsed = Markdown::parse(text);
    assert_eq!(&text[parsed.front_matter.unwrap().yaml], "title: Port\r\n");
    let headings: Vec<_> = parsed
        .headings
        .iter()
        .map(|heading| (heading.level, &text[heading.text.clone()]))
        .collect();
    assert_eq!(headings, [(1, "Port"), (2, "Tides")]);
    assert_eq!(&text[parsed.links[0].range.clone()], "![[Quay#Steps|steps]]");
    assert_eq!(&text[parsed.tags[0].clone()], "sea/fog");
}

#[test]
fn front_matter_gives_tags_aliases_type_and_chapter() {
    for front in [
        "type: character\ntags: a, b\naliases: [Mara, \"Ma, ra\"]\nchapter: 3",
        "Type: 'character' # a comment\ntags: [\"#a\", b]\naliases:\n- Mara\n-\n- Ma, ra\nchapter: 第三章\nx: {y: 1}",
    ] {
        let note =
            book("a.md", format!("---\n{front}\n---\n#c #a\n[[Port]]")).reading.note.unwrap();
        assert_eq!((note.kind.as_deref(), note.chapter), (Some("character"), Some(3)));
        assert_eq!(note.tags, ["a", "b", "c"]);
        assert_eq!(note.aliases, ["Mara", "Ma, ra"]);
        assert_eq!(note.links[0].line as usize, front.lines().count() + 4);
    }
}

#[test]
fn invalid_front_matter_is_reported_and_the_body_is_read() {
    let deep = format!("a: {}", "[".repeat(100_000));
    let laughs: String =
        (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for front in ["id: 1\ntitle: Tide: low", "a: 1\na: 2", &deep, &format!("a0: &a0 x\n{laughs}")] {
        let note = book("a.md", format!("---\n{front}\n---\n# Tide\n#fog"));
        assert_eq!(
            (note.codes(), note.reading.title.as_str()),
            (vec!["FRONT_MATTER_INVALID"], "Tide")
        );
        assert_eq!(note.reading.note.unwrap().tags, ["fog"]);
    }
    assert!(
        book("a.md", "---\nid: 1\ntitle: Tide: low\n---\n").reading.notices[0]
            .message
            .contains("line 3")
    );
    assert_eq!(Markdown::parse("---\nProse between rules.\n---\n").front_matter, None);
}

/// A comment sends front matter to the YAML parser, which the quick path must agree with.
#[test]
fn simple_front_matter_reads_as_the_yaml_parser_reads_it() {
    let properties = |yaml: &str| {
        let text = format!("---\n{yaml}---\n");
        Markdown::parse(&text).front_matter.map(|front| front.properties(&text).ok())
    };
    assert_eq!(
        properties("id: 007 # spy\n").flatten().unwrap().get("id"),
        Some(&Value::Text("007".into()))
    );
    let values = [
        "007", "1.10", "no", "null", "~", "a b", "a: b", "a #b", "a#b", "'a'", "\"a\"", "\"\"",
        "雾", "[", "]", ",", " ", "-", "{", ":", "?", "\t",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..1500 {
        let mut yaml = "first: x\n".to_owned();
        for _ in 0..random.u8(1..4) {
            let (before, after) = random
                .choice([("a: ", ""), ("b:", ""), ("c: [", "]"), ("- ", ""), ("  - ", "")])
                .unwrap();
            let value: String = (0..random.u8(..3)).filter_map(|_| random.choice(values)).collect();
            yaml += &format!("{before}{value}{after}\n");
        }
        assert_eq!(properties(&yaml), properties(&format!("# comment\n{yaml}")), "{yaml}");
    }
}
