//! `writing_context`: the frozen tasks, and what the caller can ask of a packet.

use inkdex_library::query::Tokenizer;
use serde_json::{Value, json};

use crate::common::{list, pluck, text};
use crate::story::{Book, SALTMARSH, WUGANG, codes};

fn packet(book: &mut Book, query: &str, budget: u32, mut more: Value) -> Value {
    (more["query"], more["budgetTokens"]) = (query.into(), budget.into());
    book.call("writing_context", more)
}

fn reason_of<'a>(packet: &'a Value, reference: &str) -> Option<&'a str> {
    list(&packet["omitted"])
        .iter()
        .find(|omission| omission["ref"] == reference)
        .map(|omission| text(&omission["reason"]))
}

/// Every fact of every task is in a block from the right file (`Book::call` checks each block
/// against that file), and the packets are at most 40% of the books.
#[test]
fn the_frozen_tasks_find_every_fact_in_a_fraction_of_the_tokens() {
    let tasks: Vec<Value> = include_str!("../../fixtures/story/tasks.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let (mut asked, mut missed) = (0, Vec::new());
    for path in [SALTMARSH, WUGANG] {
        let mut book = Book::fixture(path);
        let all = book.ask("document", "", json!({"limit": 100, "budgetTokens": 99_000}));
        let whole: usize = pluck(&all["results"], "/evidence/excerpt")
            .iter()
            .map(|text| Tokenizer::MixedCjk.count(text))
            .sum();
        let mut used = Vec::new();
        for task in tasks.iter().filter(|task| path.strip_prefix("story/") == task["book"].as_str())
        {
            let packet = book.call("writing_context", task["request"].clone());
            for fact in list(&task["facts"]) {
                let shows = |block: &Value| {
                    block["evidence"]["relativePath"] == fact["path"]
                        && text(&block["evidence"]["excerpt"]).contains(text(&fact["text"]))
                };
                missed.extend(
                    (!list(&packet["blocks"]).iter().any(shows))
                        .then(|| format!("{} lacks {fact}", task["request"])),
                );
            }
            used.push(packet["usedTokens"].as_f64().unwrap());
        }
        let reduction = 1.0 - used.iter().sum::<f64>() / (used.len() * whole) as f64;
        assert!(reduction >= 0.6, "{path}: {reduction}");
        asked += used.len();
    }
    assert_eq!((asked, missed), (32, Vec::new()));
}

#[test]
fn required_refs_come_first_or_the_packet_says_why_not() {
    let mut book = Book::fixture(SALTMARSH);
    let edmund = book.first("entity", "Edmund")["ref"].clone();
    let chapter = book.first("document", "ch3.md")["evidence"]["documentRef"].clone();
    let required = json!({"requiredRefs": [edmund, chapter, "span:none"], "excludeRefs": [chapter], "untilChapter": 4});
    let roomy = packet(&mut book, "key", 600, required.clone());
    let first = &list(&roomy["blocks"])[..2];
    assert_eq!(
        first.iter().map(|block| [&block["ref"], &block["layer"]]).collect::<Vec<_>>(),
        [[&edmund, &json!("L0")], [&chapter, &json!("L0")]]
    );
    assert!(
        text(&first[0]["evidence"]["excerpt"]).contains("alive"),
        "a required sheet is not withheld"
    );
    assert!(text(&first[1]["evidence"]["excerpt"]).ends_with("shone for miles."));
    assert_eq!(reason_of(&roomy, "span:none"), Some("not_found"));
    let tight = packet(&mut book, "key", 20, required);
    assert_eq!((&tight["status"], &tight["blocks"]), (&json!("budget_unsatisfiable"), &json!([])));
    assert_eq!(reason_of(&tight, text(&edmund)), Some("required_minimum_exceeds_budget"));
    let early = packet(&mut book, "", 600, json!({"requiredRefs": [chapter], "untilChapter": 2}));
    assert_eq!(reason_of(&early, text(&chapter)), Some("not_found"));
}

#[test]
fn an_excluded_document_takes_its_passages_and_pins_with_it() {
    let mut book = Book::fixture(SALTMARSH);
    let hit = book.first("search", "oil cans");
    let hut = book.first("entity", "Decoy Hut")["ref"].clone();
    let arguments = json!({"excludeRefs": [hit["evidence"]["documentRef"]], "documentRefs": [hit["ref"]], "entityRefs": [hut]});
    let found = packet(&mut book, "oil cans", 5_000, arguments);
    assert!(!pluck(&found["blocks"], "/evidence/relativePath").contains(&"ch1.md"));
    assert_eq!(reason_of(&found, text(&hit["ref"])), Some("excluded"));
    assert!(pluck(&found["blocks"], "/ref").contains(&text(&hut)));
}

#[test]
fn equal_passages_are_folded_and_several_books_are_searched_as_one() {
    let chapter = "# Chapter 1\n\nThe lamp was lit.\n";
    let mut work = Book::of(&[("a/ch1.md", chapter), ("b/ch1.md", chapter)]);
    let found = packet(&mut work, "lamp", 500, json!({}));
    assert_eq!(
        (list(&found["blocks"]).len(), pluck(&found["omitted"], "/reason")),
        (1, vec!["duplicate_evidence"])
    );
    assert!(codes(&found).contains(&"SEVERAL_BOOKS"));
    let next = packet(&mut work, "", 500, json!({"taskType": "continue_chapter"}));
    assert_eq!((text(&next["status"]), list(&next["ambiguous"]).len()), ("ambiguous", 2));
}

#[test]
fn an_exact_tokenizer_counts_exactly() {
    let mut book = Book::of(&[("a.md", "tiktoken is great!\n")]);
    let found = packet(&mut book, "tiktoken", 6, json!({"tokenizer": "cl100k"}));
    assert_eq!(
        [&found["usedTokens"], &found["estimated"], &found["estimator"]],
        [&json!(6), &json!(false), &json!("cl100k")]
    );
}

#[test]
fn text_without_spaces_cannot_swell_a_packet() {
    let thai = |number| format!("ประภาคาร{number}{}\n\n", "ทะเลสงบในยามค่ำคืน".repeat(30));
    let mut book = Book::of(&[("thai.txt", &(0..80).map(thai).collect::<String>())]);
    let packet = packet(&mut book, "ประภาคาร", 300, json!({}));
    let excerpts = pluck(&packet["blocks"], "/evidence/excerpt");
    assert!((3_000..=300 * 16).contains(&excerpts.concat().len()), "{packet}");
    let tokens: usize = excerpts.iter().map(|text| Tokenizer::MixedCjk.count(text)).sum();
    assert_eq!(
        (&packet["usedTokens"], codes(&packet)),
        (&json!(tokens), vec!["CHAPTERS_MADE_UP", "RESPONSE_TRUNCATED"])
    );
}
