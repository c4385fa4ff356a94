//! `profile`, `dialogue`, `scenes`, ties, and the kinds and orders of `entity`.

use serde_json::json;

use crate::common::{Sandbox, list, pluck, text};
use crate::story::{Book, codes, rows, titles};

const FERRY: &str = "# Chapter 1

Miss Edda Orrin had grey eyes and a scar on her chin. She was nineteen years old.

“Is the ferry late?” asked Edda.

“It is always late,” said Mr. Vale.

“Then we walk.”

“In this rain, Edda?” he asked.

* * *

Edda's aunt, Mrs. Pell, stood at the door of the inn. Edda shook out her cloak.

“Where is Mr. Vale?” asked Mrs. Pell.

“He turned back,” said Edda.

# Chapter 2

Edda's eyes were green in the morning. Mrs. Pell died on Sunday.

“Come away, Edda,” said Mr. Vale.

Edda walked to the shore.
";

fn ferry() -> Book {
    Book::of(&[("ferry.md", FERRY)])
}

#[test]
fn a_profile_cites_single_sentences_and_sets_conflicts_side_by_side() {
    let mut book = ferry();
    let profile = book.ask("profile", "Edda", json!({}));
    let lines = rows(&profile, &["/facet", "/evidence/excerpt"]);
    assert!(lines.contains(&"age She was nineteen years old.".into()), "{lines:?}");
    assert!(lines.contains(&"latest Edda walked to the shore.".into()), "{lines:?}");
    let eyes = list(&profile["results"]).windows(2).find(|pair| pair[0]["conflict"] == "eyes");
    let mut colours = eyes.unwrap().iter().map(|it| text(&it["value"])).collect::<Vec<_>>();
    colours.sort_unstable();
    assert_eq!(colours, ["green", "grey"]);

    let earlier = book.ask("profile", "Edda", json!({"untilChapter": 1})).to_string();
    assert!(
        earlier.contains("grey") && !earlier.contains("green") && !earlier.contains("conflict")
    );
    let aunt = book.ask("profile", "Mrs. Pell", json!({}));
    assert!(
        rows(&aunt, &["/facet", "/evidence/excerpt"])
            .contains(&"fate Mrs. Pell died on Sunday.".into())
    );
    assert_eq!(codes(&book.ask("profile", "Nobody", json!({}))), ["NO_RESULTS"]);
}

#[test]
fn dialogue_gives_each_quotation_its_speaker() {
    let mut book = ferry();
    let first = book.ask("dialogue", "", json!({"limit": 4}));
    assert_eq!(
        rows(&first, &["/speaker", "/basis", "/evidence/excerpt"]),
        [
            "Miss Edda Orrin tag “Is the ferry late?”",
            "Mr. Vale tag “It is always late,”",
            "Miss Edda Orrin addressed “Then we walk.”",
            "Mr. Vale pronoun “In this rain, Edda?”",
        ]
    );
    let rest = book.ask("dialogue", "", json!({"cursor": first["nextCursor"]}));
    assert_eq!(list(&rest["results"]).len(), 3);

    let said = |data| pluck(&data, "/evidence/excerpt").join(" ");
    let to_aunt = book.ask("dialogue", "Edda", json!({"other": "Mrs. Pell"}));
    assert_eq!(said(to_aunt["results"].clone()), "“He turned back,”");
    let later = book.ask("dialogue", "Vale", json!({"targetChapter": 2}));
    assert_eq!(said(later["results"].clone()), "“Come away, Edda,”");
    assert_eq!(codes(&book.ask("dialogue", "Edda", json!({"other": "Nobody"}))), ["NO_RESULTS"]);
}

#[test]
fn scenes_tell_who_is_there_from_who_is_mentioned() {
    let mut book = ferry();
    let scenes = book.ask("scenes", "", json!({"targetChapter": 1}));
    let inn = &scenes["results"][1];
    assert_eq!((list(&inn["speaking"]).len(), &inn["mentioned"]), (2, &json!(["Mr. Vale"])));
    assert_eq!((&inn["evidence"]["startLine"], &inn["lastLine"]), (&json!(15), &json!(19)));

    let lines = |data| rows(&data, &["/evidence/startLine"]);
    assert_eq!(lines(book.ask("scenes", "Edda and Mr. Vale", json!({}))), ["3", "23"]);
    let both = book.ask("scenes", "Edda", json!({"other": "Mrs. Pell", "untilChapter": 1}));
    assert_eq!(lines(both), ["15"]);
    let span = book.first("quote", "to the shore");
    assert_eq!(lines(book.ask("scenes", text(&span["ref"]), json!({}))), ["23"]);
}

#[test]
fn a_scene_may_end_in_a_character_of_several_bytes() {
    let book =
        "# Chapter 1\n\nMr. Vale said, “Go.”\n\n# Chapter 2\n\nMr. Vale sat.\n\nHe said, “Stay.”";
    let scenes = Book::of(&[("book.md", book)]).ask("scenes", "", json!({}));
    assert_eq!(rows(&scenes, &["/lastLine"]), ["3", "9"]);
}

#[test]
fn relations_lead_with_the_tie_and_then_what_is_said() {
    let ties = ferry().ask("relations", "Edda", json!({"other": "Mrs. Pell"}));
    let kinds = pluck(&ties["results"], "/kind");
    assert_eq!(kinds[..4], ["tie", "quotation", "quotation", "appears_with-relation"]);
    let title = titles(&ties)[0];
    assert!(title.starts_with("Mrs. Pell is ") && title.ends_with("'s aunt"), "{title}");
}

#[test]
fn the_cast_can_be_sorted_by_when_people_were_seen() {
    let mut book = ferry();
    let mut order = |sort| titles(&book.ask("entity", "", json!({"sort": sort}))).join(", ");
    assert!(order("firstSeen").ends_with("Mr. Vale, Mrs. Pell"));
    assert!(order("lastSeen").starts_with("Mrs. Pell, Mr. Vale"));
}

#[test]
fn the_commands_show_profiles_and_dialogue() {
    let sandbox = Sandbox::with_files(&[("ferry.md", FERRY)]);
    let profile = sandbox.run(&["profile", ".", "Edda"]).stdout;
    assert!(
        profile.contains("age: She was nineteen years old.\n  ferry.md:3  chapter 1"),
        "{profile}"
    );
    assert!(profile.contains("conflicting eyes: green"), "{profile}");
    let said = sandbox.run(&["dialogue", ".", "Vale", "--to", "Edda", "--chapter", "2"]).stdout;
    assert!(said.starts_with("Mr. Vale to ") && said.contains("“Come away, Edda,”"), "{said}");
    let cast = sandbox.json(&["cast", ".", "--sort", "lastSeen", "--kind", "character"]);
    assert_eq!(titles(&cast)[0], "Mrs. Pell");
}

/// Each line of a person's profile but the last sighting, in a book of one chapter.
fn profile_in(prose: &str, name: &str) -> Vec<String> {
    let book = format!("# Chapter 1\n\n{prose}\n\n# Chapter 2\n\nRain fell.\n");
    let profile = Book::of(&[("book.md", &book)]).ask("profile", name, json!({}));
    let mut lines = rows(&profile, &["/facet", "/evidence/excerpt"]);
    lines.retain(|line| !line.starts_with("latest"));
    lines
}

#[test]
fn a_stranger_s_looks_go_to_the_newcomer_who_is_named_next() {
    let prose = "Mr. Vale waited at the gate. A man came up the lane. He had red hair.\n\n\
                 “Good day,” said Mr. Crake.";
    let hair = "looks He had red hair.".to_owned();
    assert!(profile_in(prose, "Mr. Crake").contains(&hair));
    assert!(!profile_in(prose, "Mr. Vale").contains(&hair));
}

#[test]
fn a_profile_reads_the_usual_ways_to_tell_a_fact() {
    for (facet, sentence) in [
        ("age", "He was but six-and-twenty."),
        ("age", "He was a grave man of forty."),
        ("looks", "He was a tall, thin, grey-haired man."),
        ("looks", "He had a cut across one cheek."),
        ("looks", "He was deaf."),
        ("role", "Mr. Vale (an early riser), who was a wheelwright, yawned."),
        ("role", "Then Mr. Vale the miller yawned."),
        ("kin", "His half-brother sailed."),
        ("has", "He earned ninety pounds a year."),
        ("fate", "He caught the fever."),
        ("fate", "He broke his right wrist."),
        ("fate", "He shot himself."),
        ("fate", "He married Miss Orrin."),
    ] {
        let lines = profile_in(&format!("“Well,” said Mr. Vale. {sentence}"), "Mr. Vale");
        assert_eq!(lines, [format!("{facet} {sentence}")]);
    }
}

#[test]
fn a_figure_of_speech_or_another_s_feature_is_no_fact() {
    for sentence in [
        "He met a white-haired woman.",
        "He arrested the fall of the vase.",
        "He was blind to it.",
        "He saw a barge which cost ninety pounds.",
        "He possessed a good temper.",
        "He watched until the fire died.",
    ] {
        let lines = profile_in(&format!("“Well,” said Mr. Vale. {sentence}"), "Mr. Vale");
        assert_eq!(lines, [""; 0], "{sentence}");
    }
}

#[test]
fn a_profile_opens_with_the_card_unless_a_cut_withholds_it() {
    let card = "# Edda Orrin\n\nAliases: Wren\n\n- **Age**: 19\n- Mood: sour\n\nKeeps the ferry. Likes plums. \
                She has red hair.\n\n## Family\n\nLast of six.\n";
    let mut book = Book::of(&[("ferry.md", FERRY), ("characters/edda.md", card)]);
    let lines = rows(&book.ask("profile", "Edda", json!({})), &["/facet", "/evidence/excerpt"]);
    assert_eq!(
        lines[..4],
        ["age **Age**: 19", "role Keeps the ferry.", "looks She has red hair.", "kin Last of six."]
    );
    assert!(lines.contains(&"latest Edda walked to the shore.".into()), "{lines:?}");
    let cut = book.ask("profile", "Edda", json!({"untilChapter": 1})).to_string();
    assert!(cut.contains("grey eyes") && !cut.contains("edda.md"), "{cut}");
}
