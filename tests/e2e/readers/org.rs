//! Org, and novelWriter's documents: their markup and their chapters.

use super::{PROSE, assert_seen, chapters, holding};

#[test]
fn a_quote_matches_what_org_would_export() {
    assert_seen(
        "org",
        &[
            ("She had /never once/ seen the *old* mill.", "She had never once seen the old mill."),
            ("Call =hoist= or ~haul~, +not+ _twice_.", "Call hoist or haul, not twice."),
            (
                "They met at [[file:mill.org][the weir]] by [[dawn]].",
                "They met at the weir by dawn.",
            ),
            ("The barn[fn:1] shook[fn::so they say] --- twice", "The barn shook — twice"),
            ("Oats -- and rye -- grew", "Oats – and rye – grew"),
            ("Tide, turn\\\\\nMoon, set", "Tide, turn Moon, set"),
        ],
    );
}

#[test]
fn a_quote_matches_what_novelwriter_would_build() {
    assert_seen(
        "nwd",
        &[
            ("Un[i]believ[/i]able [b]luck[/b] held.", "Unbelievable luck held."),
            ("The barn[footnote:f1] shook,[br]then fell.", "The barn shook, then fell."),
            ("Owls hunt\n\n%Synopsis: Night.\n\nmice", "Owls hunt mice"),
        ],
    );
}

#[test]
fn headlines_are_chapters_without_their_states_and_tags() {
    let source = "#+TITLE: The [[w.org][Weir]]\n#+TODO: DRAFT(d) | FINAL\n\n* Water
** DRAFT [#A] Chapter 1: Fog [1/2] :edda:\nPROSE\n* * *\nPROSE\n*** A scene\nPROSE
** COMMENT Chapter 2: Cut\nPROSE\n*** Chapter 7\nPROSE
** DONE Chapter 2: Rain\nPROSE\n* Research :noexport:\n** Chapter 3\nPROSE\n* Sequel\n** Ideas\n";
    let sandbox = holding("book.org", source.replace("PROSE", PROSE));
    let fog = "1 Chapter 1: Fog";
    assert_eq!(chapters(&sandbox), [fog, fog, fog, "-", "-", "2 Chapter 2: Rain", "-"]);
    let book = sandbox.json(&["index", "."])["books"][0].take();
    assert_eq!((book["title"].as_str(), book["chapters"].as_u64()), (Some("The Weir"), Some(2)));
}

#[test]
fn titles_alone_divide_a_long_file_but_no_note() {
    let source = |filler: usize| {
        let filler = "The tide came in over the flats. ".repeat(filler);
        ["Fog", "Rain"].map(|title| format!("* {title}\n{PROSE}\n{filler}\n")).concat()
    };
    assert_eq!(chapters(&holding("harbour.org", source(1))), ["-", "-"]);
    assert_eq!(chapters(&holding("harbour.org", source(1_000))), ["Fog", "Rain"]);
}

#[test]
fn a_novelwriter_document_may_hold_several_chapters() {
    for (kind, headings, expected) in [
        ("NOVEL/DOCUMENT", ["## Fog", "### Quay", "##! Rain"], ["Fog", "Fog", "Rain"]),
        ("NOVEL/DOCUMENT", ["# 第1章", "## 码头", "# 第2章"], ["1 第1章", "1 第1章", "2 第2章"]),
        ("WORLD/NOTE", ["## Fog", "### Quay", "## Rain"], ["-", "-", "-"]),
    ] {
        let body = headings.map(|heading| format!("{heading}\n\n{PROSE}\n\n")).concat();
        let sandbox = holding("a1b2.nwd", format!("%%~name: All\n%%~kind: {kind}\n{body}"));
        assert_eq!(chapters(&sandbox), expected);
    }
}
