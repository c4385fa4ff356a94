//! Speakers and people against LitBank's labels, which cover the first 2,000 words of each book.
//!
//! Inkdex reads the whole book. A quotation counts if those first words name its speaker, and
//! an entry of the cast if they have one of its names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::speakers::Dialogue;
use super::tally::Tally;
use super::{Served, names_of, plain};
use crate::lab::{Lab, files};

/// The labelled words lie within this many bytes of a book's start.
const OPENING: usize = 60_000;
/// A quotation is found in the book by this many letters, from its first on.
const ANCHOR: usize = 40;

/// `labels` is LitBank's repository, and `books` a folder of its whole texts under their own names.
pub fn table(lab: &Lab, labels: &Path, books: &Path) -> Result<String> {
    let (mut speakers, mut entries) = (Tally::default(), Tally::default());
    for book in files(books)? {
        measure(lab, labels, &book, &mut speakers, &mut entries)
            .with_context(|| format!("in {}", book.display()))?;
    }
    Ok(format!(
        "{}\n{}",
        speakers.table("Speakers of LitBank"),
        entries.table("People who are people")
    ))
}

/// The fields of each line of this kind, without the kind.
fn rows<'a>(table: &'a str, kind: &'a str) -> impl Iterator<Item = Vec<&'a str>> {
    let own = table.lines().filter_map(move |line| line.strip_prefix(kind));
    own.map(|line| line.split('\t').skip(1).collect())
}

fn measure(
    lab: &Lab,
    labels: &Path,
    book: &Path,
    speakers: &mut Tally,
    entries: &mut Tally,
) -> Result<()> {
    let stem = book.file_stem().unwrap_or_default().to_string_lossy();
    let read = |folder: &str, ending: &str| {
        fs::read_to_string(labels.join(format!("{folder}/tsv/{stem}_brat.{ending}")))
    };
    let (quotations, mentions) = (read("quotations", "ann")?, read("coref", "ann")?);
    let people: BTreeMap<_, _> = rows(&mentions, "COREF").map(|row| (row[0], row[1])).collect();
    let mut is_person: BTreeMap<String, bool> = BTreeMap::new();
    let mut names: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for row in rows(&mentions, "MENTION").filter(|row| row[7] == "PROP") {
        *is_person.entry(plain(row[5])).or_default() |= row[6] == "PER";
        if let Some(person) = people.get(row[0]) {
            names.entry(person).or_default().insert(plain(row[5]));
        }
    }
    let named = |row: Vec<_>| Some((row[0], names.get(row[1])?));
    let speaker_names: BTreeMap<_, _> = rows(&quotations, "ATTRIB").filter_map(named).collect();

    let (text, mut served) = (fs::read_to_string(book)?, Served::open(lab, book)?);
    let opening = &text[..text.floor_char_boundary(OPENING)];
    let (cast, last_line) =
        (served.list(json!({"operation": "entity"}))?, opening.lines().count() as u64);
    for entry in &cast {
        let verdict =
            names_of(entry).iter().filter_map(|name| is_person.get(&plain(name))).max().copied();
        if let Some(answer) = verdict.zip(entry["confidence"].as_f64()) {
            entries.count(Some(answer));
        }
    }
    let cast: Vec<_> = cast.iter().map(names_of).collect();
    let is_early =
        |item: &serde_json::Value| item["evidence"]["startLine"].as_u64() <= Some(last_line);
    let items = served.list_while(json!({"operation": "dialogue"}), is_early)?;
    let dialogue = Dialogue::new(&text, items)?;
    // The labels' text is cut into tokens, so only its letters are the book's.
    let letters = opening.char_indices().filter(|(_, letter)| letter.is_ascii_alphabetic());
    let (offsets, letters): (Vec<usize>, String) = letters.unzip();
    let (sentences, mut from) = (read("quotations", "txt")?, 0);
    let mut labelled = Vec::new();
    for row in rows(&quotations, "QUOTE") {
        labelled.push((row[1].parse::<usize>()?, row[2].parse::<usize>()?, row[0]));
    }
    labelled.sort_unstable();
    for (sentence, token, id) in labelled {
        let Some(names) = speaker_names.get(id) else { continue };
        let tokens = sentences.lines().skip(sentence).flat_map(|it| it.split(' ')).skip(token);
        let anchor: String =
            tokens.flat_map(str::chars).filter(char::is_ascii_alphabetic).take(ANCHOR).collect();
        let found = letters[from..].find(&anchor).map(|at| from + at);
        from = found.unwrap_or(from);
        let speaker = found.and_then(|at| dialogue.speaker_at(offsets[at]));
        speakers.count(speaker.map(|(title, confidence)| {
            let mut own = cast.iter().filter(|names| names[0] == title).flatten();
            (own.any(|name| names.contains(&plain(name))), confidence)
        }));
    }
    Ok(())
}
