//! How well the rules find the cast of a book that has no character sheet.
//!
//! `labels/cast.jsonl` is model-labelled. For each book it has the names in our first 20 that are
//! people, so a name that it lacks counts as wrong until it is looked at and added. The English
//! books also have a list of characters there, as LitBank's lists cover only a book's first pages.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::lab::{self, Lab};
use crate::report::Table;

const MOST_MENTIONED: usize = 20;
const LISTED: usize = 40;
/// A name in a LitBank list that the whole book has less often is no character of it.
const LEAST_MENTIONS: usize = 10;

#[derive(Deserialize)]
struct Labels {
    /// The book's path in the data folder.
    text: String,
    /// A public list of its characters, in the data folder.
    list: Option<String>,
    /// Each character's names.
    #[serde(default)]
    characters: Vec<Vec<String>>,
    people: Vec<String>,
}

#[derive(Deserialize)]
struct PublicList {
    text: String,
    characters: Vec<Character>,
}

#[derive(Deserialize)]
struct Character {
    name: String,
    aliases: Vec<String>,
}

impl PublicList {
    fn load(path: &Path) -> Result<(String, Vec<Vec<String>>)> {
        let list: Self = serde_json::from_str(
            &fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?,
        )?;
        let names = list
            .characters
            .into_iter()
            .map(|character| [vec![character.name], character.aliases].concat());
        Ok((list.text, names.collect()))
    }
}

pub fn table(lab: &Lab, data: &Path) -> Result<Table> {
    let mut table = Table::new(
        "Cast",
        &["Book", "Most mentioned 20 in our first 40", "People in our first 20"],
    );
    for line in include_str!("../../labels/cast.jsonl").lines() {
        let labels: Labels = serde_json::from_str(line)?;
        let characters = match &labels.list {
            Some(list) => PublicList::load(&data.join(list))?.1,
            None => labels.characters,
        };
        let book = data.join(&labels.text);
        let cast = cast(lab, &book)?;
        let (found, wanted) = recall(&fs::read_to_string(&book)?, &characters, &cast, 1);
        let first = &cast[..MOST_MENTIONED.min(cast.len())];
        let people = first
            .iter()
            .filter(|names| names.iter().any(|name| labels.people.contains(name)))
            .count();
        let title = book.file_stem().unwrap_or_default().to_string_lossy();
        table.row([
            title.into(),
            format!("{found} of {wanted}"),
            format!("{people} of {}", first.len()),
        ]);
    }
    let (mut books, mut found, mut wanted) = (0, 0, 0);
    for list in lab::files(&data.join("characters/en-litbank"))? {
        let (text, characters) = PublicList::load(&list)?;
        let book = data.join(text);
        let counts =
            recall(&fs::read_to_string(&book)?, &characters, &cast(lab, &book)?, LEAST_MENTIONS);
        (books, found, wanted) = (books + 1, found + counts.0, wanted + counts.1);
    }
    table.row([
        format!("LitBank's lists, {books} books"),
        format!("{found} of {wanted}"),
        String::new(),
    ]);
    Ok(table)
}

/// The names of each of the first people that `inkdex cast` lists.
fn cast(lab: &Lab, book: &Path) -> Result<Vec<Vec<String>>> {
    let mut command = lab.inkdex(&lab.empty_folder("cast-index")?);
    let output =
        command.arg("cast").arg(book).args(["--json", "--limit", &LISTED.to_string()]).output()?;
    let data: Value = serde_json::from_slice(&output.stdout)?;
    let names = |person: &Value| {
        let names = [&person["title"]]
            .into_iter()
            .chain(person["aliases"].as_array().into_iter().flatten());
        names.filter_map(Value::as_str).map(str::to_owned).collect()
    };
    Ok(data["results"].as_array().context("a reply without results")?.iter().map(names).collect())
}

/// How many of the most mentioned characters have one of their names in the cast, and of how many.
fn recall(
    text: &str,
    characters: &[Vec<String>],
    cast: &[Vec<String>],
    least: usize,
) -> (usize, usize) {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut counted: Vec<_> =
        characters.iter().map(|names| (mentions(&text, names), names)).collect();
    counted.sort_by_key(|&(count, _)| Reverse(count));
    let wanted: Vec<_> =
        counted.iter().take(MOST_MENTIONED).filter(|(count, _)| *count >= least).collect();
    let plain = |name: &String| name.replace('.', "").replace('’', "'");
    let listed: Vec<String> = cast.iter().flatten().map(plain).collect();
    (
        wanted
            .iter()
            .filter(|(_, names)| names.iter().any(|name| listed.contains(&plain(name))))
            .count(),
        wanted.len(),
    )
}

/// Whole-word occurrences; a name that holds a shorter one of the same person is counted by that.
fn mentions(text: &str, names: &[String]) -> usize {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let shortest = names
        .iter()
        .filter(|name| !names.iter().any(|other| other != *name && name.contains(other)));
    let count = |name: &String| {
        text.match_indices(name)
            .filter(|(at, _)| {
                !text[..*at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
            })
            .count()
    };
    shortest.map(count).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_counts_once_and_as_a_whole_word() {
        assert_eq!(
            mentions("Ann Lee met Anna, and Ann left.", &["Ann Lee".into(), "Ann".into()]),
            2
        );
    }
}
