//! Chinese speakers against the World of Plainness set, with the cast that Inkdex finds.
//!
//! An instance is a quotation with ten sentences on each side. The instances of the train and dev
//! splits become the chapters of one book.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::speakers::Dialogue;
use super::{Served, share};
use crate::lab::Lab;
use crate::report::Table;

const SPLITS: [&str; 2] = ["train", "dev"];
/// A tag that names the speaker, a tag that does not, and none.
const KINDS: [&str; 3] = ["explicit", "implicit", "latent"];
/// How many sentences stand before an instance's quotation.
const BEFORE: usize = 10;

/// A labelled quotation.
struct Instance {
    split: &'static str,
    kind: &'static str,
    /// A byte of the book that lies in it.
    offset: usize,
    /// A line of the list of names.
    speaker: usize,
}

fn book(dataset: &Path) -> Result<(String, Vec<Instance>)> {
    let (mut book, mut instances) = (String::new(), Vec::new());
    for (split, kind) in SPLITS.into_iter().flat_map(|split| KINDS.map(|kind| (split, kind))) {
        let text = fs::read_to_string(dataset.join(format!("{split}/{split}_{kind}.txt")))?;
        let lines: Vec<_> = text.lines().collect();
        for block in lines.split(|line| line.is_empty()).filter(|block| !block.is_empty()) {
            let [_, sentences @ .., _, speaker, _] = block else { bail!("a short instance") };
            let speaker = speaker.trim_start_matches("Speaker index: ").parse()?;
            book += &format!("\n\n# 第{}章\n\n", instances.len() + 1);
            for (number, sentence) in sentences.iter().enumerate() {
                if number == BEFORE {
                    instances.push(Instance { split, kind, offset: book.len() + 4, speaker });
                }
                book += sentence;
                // The set parts a tag from its quotation, and keeps no paragraphs.
                book += if sentence.ends_with(['：', '，']) { "" } else { "\n\n" };
            }
        }
    }
    Ok((book, instances))
}

pub fn table(lab: &Lab, dataset: &Path) -> Result<Table> {
    let (text, instances) = book(dataset)?;
    let path = lab.empty_folder("plainness")?.join("book.md");
    fs::write(&path, &text)?;
    let list = fs::read_to_string(dataset.join("name_list.txt"))?;
    let people: Vec<Vec<_>> = list.lines().map(|it| it.split(' ').skip(1).collect()).collect();
    let mut served = Served::open(lab, &path)?;
    let cast = served.cast()?;
    let dialogue = Dialogue::new(&text, served.list(json!({"operation": "dialogue"}))?)?;
    let mut tallies: BTreeMap<[&str; 2], [usize; 3]> = BTreeMap::new();
    for Instance { split, kind, offset, speaker } in instances {
        let own = people.get(speaker).context("a speaker who is not listed")?;
        let title = dialogue.speaker_at(offset).map(|(title, _)| title);
        let entries = cast.iter().filter(|names| Some(names[0].as_str()) == title);
        let is_right = entries.flatten().any(|name| own.contains(&name.as_str()));
        for kind in [kind, "all"] {
            let [all, named, right] = tallies.entry([split, kind]).or_default();
            *all += 1;
            *named += usize::from(title.is_some());
            *right += usize::from(is_right);
        }
    }
    let header = ["Split", "Kind", "Quotations", "Right", "Right where named"];
    let mut table = Table::new("Chinese speakers", &header);
    for ([split, kind], [all, named, right]) in tallies {
        table.row([
            split.into(),
            kind.into(),
            all.to_string(),
            share(right, all),
            share(right, named),
        ]);
    }
    Ok(table)
}
