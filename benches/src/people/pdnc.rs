//! Leads and speakers against the Project Dialogism Novel Corpus, with the cast that Inkdex finds.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use regex::Regex;
use serde::Deserialize;

use super::{Served, share};
use crate::lab::Lab;
use crate::report::Table;

const LEADS: usize = 12;
/// The speakers' confidences are counted in bands that start here.
const BANDS: [f64; 4] = [0.6, 0.7, 0.8, 0.9];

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

#[derive(Default)]
struct Tally {
    leads: usize,
    sharing: usize,
    whole: usize,
    quotations: usize,
    /// For each band, how many speakers were named, and how many rightly.
    bands: [[usize; 2]; BANDS.len()],
}

impl Tally {
    fn cells(&self, title: String) -> [String; 6] {
        let [named, right] = [0, 1].map(|at| self.bands.iter().map(|band| band[at]).sum());
        [
            title,
            format!("{} of {}", self.sharing, self.leads),
            format!("{} of {}", self.whole, self.leads),
            self.quotations.to_string(),
            share(right, self.quotations),
            share(right, named),
        ]
    }
}

pub fn table(lab: &Lab, novels: &[PathBuf]) -> Result<String> {
    let header = [
        "Novel",
        "Leads that share an entry",
        "Leads whole",
        "Quotations",
        "Right",
        "Right where named",
    ];
    let (mut table, mut all) = (Table::new("Leads and speakers", &header), Tally::default());
    for folder in novels {
        let tally = measure(lab, folder).with_context(|| format!("in {}", folder.display()))?;
        table.row(tally.cells(folder.file_name().unwrap_or_default().to_string_lossy().into()));
        (all.leads, all.quotations) = (all.leads + tally.leads, all.quotations + tally.quotations);
        (all.sharing, all.whole) = (all.sharing + tally.sharing, all.whole + tally.whole);
        let counts = all.bands.as_flattened_mut().iter_mut().zip(tally.bands.as_flattened());
        counts.for_each(|(sum, count)| *sum += count);
    }
    table.row(all.cells("All".into()));
    let mut bands = Table::new("The speakers' confidence", &["From", "Quotations", "Right"]);
    for (from, [named, right]) in BANDS.into_iter().zip(all.bands) {
        bands.row([from.to_string(), named.to_string(), share(right, named)]);
    }
    Ok(format!("{table}\n{bands}"))
}

/// A name in lower case, with single spaces, and without full stops or "the".
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('.', "");
    let words = name.split_whitespace().skip_while(|&word| word == "the");
    words.collect::<Vec<_>>().join(" ")
}

fn rows<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    Ok(csv::Reader::from_path(path)?.deserialize().collect::<Result<_, _>>()?)
}

/// Each name that only one of the corpus's characters bears, with that character.
fn bearers(characters: &[Character]) -> Result<BTreeMap<String, &str>> {
    let quoted = Regex::new(r#"'([^']*)'|"([^"]*)""#)?;
    let mut all: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    for character in characters {
        let aliases = quoted.find_iter(&character.aliases).map(|it| &it.as_str()[1..it.len() - 1]);
        for name in aliases.chain([&*character.name]) {
            all.entry(plain(name)).or_default().insert(&character.name);
        }
    }
    all.retain(|name, bearers| bearers.len() == 1 && !name.is_empty());
    Ok(all.into_iter().filter_map(|(name, bearers)| Some((name, *bearers.first()?))).collect())
}

/// How often the text has each name with its capital, where no longer one stands.
fn count_names(text: &str, names: Vec<&String>) -> Result<BTreeMap<String, usize>> {
    let mut patterns: Vec<_> =
        names.iter().map(|name| regex::escape(name).replace(' ', r"\.?\s+")).collect();
    patterns.sort_by_key(|pattern| Reverse(pattern.len()));
    let any = Regex::new(&format!(r"(?i)(?-u:\b)(?:{})(?-u:\b)", patterns.join("|")))?;
    let mut counts = BTreeMap::new();
    for found in any.find_iter(text).filter(|it| it.as_str().contains(char::is_uppercase)) {
        *counts.entry(plain(found.as_str())).or_default() += 1;
    }
    Ok(counts)
}

fn measure(lab: &Lab, folder: &Path) -> Result<Tally> {
    let path = folder.join("novel_text.txt");
    let (text, characters) =
        (fs::read_to_string(&path)?, rows::<Character>(&folder.join("character_info.csv"))?);
    let (bearers, mut served) = (bearers(&characters)?, Served::open(lab, &path)?);
    let (counts, cast) = (count_names(&text, bearers.keys().collect())?, served.cast()?);
    // For each entry, how many mentions of each character its names have.
    let holdings = cast.iter().map(|names| {
        let mut held: BTreeMap<&str, usize> = BTreeMap::new();
        for name in names.iter().map(|name| plain(name)).collect::<BTreeSet<_>>() {
            if let Some(bearer) = bearers.get(&name) {
                *held.entry(bearer).or_default() += counts.get(&name).copied().unwrap_or(0);
            }
        }
        held
    });
    let holdings: Vec<_> = holdings.collect();

    let mut totals: BTreeMap<&str, usize> = BTreeMap::new();
    for (name, count) in &counts {
        if let Some(bearer) = bearers.get(name) {
            *totals.entry(bearer).or_default() += count;
        }
    }
    let mut leads: Vec<_> = totals.into_iter().collect();
    leads.sort_by_key(|&(_, total)| Reverse(total));
    let mut tally = Tally::default();
    for (lead, total) in leads.into_iter().take(LEADS) {
        let entries = holdings.iter().filter_map(|held| Some((*held.get(lead)?, held.len())));
        let (count, people) = entries.max().unwrap_or_default();
        tally.leads += 1;
        tally.sharing += usize::from(people > 1);
        tally.whole += usize::from(count * 10 >= total * 9);
    }

    let is_entry_of = |title: &str, speaker: &str| {
        let mut entries = cast.iter().zip(&holdings).filter(|(names, _)| names[0] == title);
        entries
            .any(|(_, held)| held.iter().max_by_key(|it| it.1).is_some_and(|it| *it.0 == speaker))
    };
    let lines: Vec<_> =
        [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let (mut spoken, mut end) = (Vec::new(), 0);
    for item in served.list("dialogue")? {
        let evidence = &item["evidence"];
        let (line, excerpt) = evidence["startLine"]
            .as_u64()
            .zip(evidence["excerpt"].as_str())
            .context("no evidence")?;
        let from = lines[line as usize - 1].max(end);
        let start =
            from + text[from..].find(excerpt).context("a quotation that is not in the book")?;
        end = start + excerpt.len();
        spoken.push((start..end, item));
    }
    let offsets: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
    for quotation in rows::<Quotation>(&folder.join("quotation_info.csv"))? {
        let spans: Vec<[usize; 2]> = serde_json::from_str(&quotation.spans)?;
        let inside = spans
            .first()
            .and_then(|span| offsets.get(span[0] + 1))
            .context("a span out of range")?;
        tally.quotations += 1;
        let found = spoken.get(spoken.partition_point(|(range, _)| range.end <= *inside));
        let Some((_, item)) = found.filter(|(range, _)| range.contains(inside)) else { continue };
        let Some(title) = item["speaker"].as_str() else { continue };
        let confidence = item["confidence"].as_f64().unwrap_or(1.0);
        let band =
            &mut tally.bands[BANDS.partition_point(|&from| from <= confidence).saturating_sub(1)];
        band[0] += 1;
        band[1] += usize::from(is_entry_of(title, &quotation.speaker));
    }
    Ok(tally)
}
