//! Leads and speakers against the Project Dialogism Novel Corpus, with the cast that Inkdex finds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;
use serde_json::json;

use super::Served;
use super::leads::{Comparison, Leads};
use super::speakers::Dialogue;
use super::tally::Tally;
use crate::lab::Lab;
use crate::report::Table;

#[derive(Deserialize)]
struct Character {
    #[serde(rename = "Main Name")]
    name: String,
    /// A set or a list, as Python prints them.
    #[serde(rename = "Aliases")]
    aliases: String,
}

#[derive(Deserialize)]
struct Quotation {
    /// In characters, despite its name.
    #[serde(rename = "quoteByteSpans")]
    spans: String,
    speaker: String,
}

pub fn table(lab: &Lab, novels: &[PathBuf]) -> Result<String> {
    let (mut leads, mut speakers) = (Leads::default(), Tally::default());
    for folder in novels {
        measure(lab, folder, &mut leads, &mut speakers)
            .with_context(|| format!("in {}", folder.display()))?;
    }
    let mut table = Table::new("Leads of PDNC", &Leads::HEADER);
    table.row(leads.cells());
    Ok(format!("{table}\n{}", speakers.table("Speakers of PDNC")))
}

fn rows<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    Ok(csv::Reader::from_path(path)?.deserialize().collect::<Result<_, _>>()?)
}

fn measure(lab: &Lab, folder: &Path, leads: &mut Leads, speakers: &mut Tally) -> Result<()> {
    let path = folder.join("novel_text.txt");
    let characters = rows::<Character>(&folder.join("character_info.csv"))?;
    let quoted = Regex::new(r#"'([^']*)'|"([^"]*)""#)?;
    let names = |character: &Character| {
        let aliases = quoted.find_iter(&character.aliases).map(|it| &it.as_str()[1..it.len() - 1]);
        aliases.chain([&*character.name]).map(str::to_owned).collect()
    };
    let people: Vec<Vec<String>> = characters.iter().map(names).collect();
    let (text, mut served) = (fs::read_to_string(&path)?, Served::open(lab, &path)?);
    let cast = served.cast()?;
    let comparison = Comparison::new(&text, &people, &cast)?;
    comparison.count_leads(leads);

    let dialogue = Dialogue::new(&text, served.list(json!({"operation": "dialogue"}))?)?;
    let offsets: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
    for quotation in rows::<Quotation>(&folder.join("quotation_info.csv"))? {
        let spans: Vec<[usize; 2]> = serde_json::from_str(&quotation.spans)?;
        let inside = spans.first().and_then(|span| offsets.get(span[0] + 1));
        let speaker = dialogue.speaker_at(*inside.context("a span out of range")?);
        speakers.count(speaker.map(|(title, confidence)| {
            let entries = (0..cast.len()).filter(|&entry| cast[entry][0] == title);
            let mut people = entries.filter_map(|entry| comparison.person(entry));
            (people.any(|person| characters[person].name == quotation.speaker), confidence)
        }));
    }
    Ok(())
}
