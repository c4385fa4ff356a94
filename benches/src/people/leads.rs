//! Whether each of a book's leading people has an entry of their own, which holds their names.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use regex::Regex;
use serde::Deserialize;

use super::{Served, plain};
use crate::lab::Lab;
use crate::report::Table;

const LEADS: usize = 12;

/// A book's people, each as the names that nobody else in it bears.
#[derive(Deserialize)]
struct Labels {
    book: PathBuf,
    /// `tuned` or `unseen`.
    set: String,
    people: Vec<Vec<String>>,
}

/// A cast beside the labelled people, who go by their numbers.
pub struct Comparison {
    /// For each entry, how many mentions of each person its names have.
    holdings: Vec<BTreeMap<usize, usize>>,
    /// For each person, all their mentions.
    totals: BTreeMap<usize, usize>,
}

/// How the leads of some books fare.
#[derive(Clone, Copy, Default)]
pub struct Leads {
    all: usize,
    /// Their entry also has a name of somebody else.
    sharing: usize,
    /// One entry has nine tenths of their mentions.
    whole: usize,
}

impl Leads {
    pub const HEADER: [&str; 2] = ["Leads that share an entry", "Leads whole"];

    pub fn cells(self) -> [String; 2] {
        [self.sharing, self.whole].map(|count| format!("{count} of {}", self.all))
    }
}

impl Comparison {
    pub fn new(text: &str, people: &[Vec<String>], cast: &[Vec<String>]) -> Result<Self> {
        let bearers = bearers(people);
        let counts = count_names(text, bearers.keys().collect())?;
        let mentions = |names: BTreeSet<String>| {
            let mut held = BTreeMap::new();
            for (name, &bearer) in names.iter().filter_map(|name| bearers.get_key_value(name)) {
                *held.entry(bearer).or_default() += counts.get(name).copied().unwrap_or(0);
            }
            held
        };
        let entries = cast.iter().map(|names| names.iter().map(|name| plain(name)).collect());
        Ok(Self {
            holdings: entries.map(mentions).collect(),
            totals: mentions(counts.keys().cloned().collect()),
        })
    }

    /// The person whom an entry chiefly stands for.
    pub fn person(&self, entry: usize) -> Option<usize> {
        self.holdings[entry].iter().max_by_key(|it| it.1).map(|it| *it.0)
    }

    /// Adds the most mentioned people to a tally.
    pub fn count_leads(&self, tally: &mut Leads) {
        let mut leads: Vec<_> = self.totals.iter().collect();
        leads.sort_by_key(|&(_, total)| Reverse(total));
        for (lead, total) in leads.into_iter().take(LEADS) {
            let entries = self.holdings.iter().filter_map(|it| Some((*it.get(lead)?, it.len())));
            let (count, people) = entries.max().unwrap_or_default();
            tally.all += 1;
            tally.sharing += usize::from(people > 1);
            tally.whole += usize::from(count * 10 >= total * 9);
        }
    }
}

pub fn table(lab: &Lab, data: &Path) -> Result<Table> {
    let mut sets: BTreeMap<String, Leads> = BTreeMap::new();
    for line in include_str!("../../labels/leads.jsonl").lines() {
        let Labels { book, set, people } = serde_json::from_str(line)?;
        let book = data.join(book);
        let cast = Served::open(lab, &book)?.cast()?;
        Comparison::new(&fs::read_to_string(book)?, &people, &cast)?
            .count_leads(sets.entry(set).or_default());
    }
    let mut table = Table::new("Leads", &[&["Books"], &Leads::HEADER[..]].concat());
    for (set, leads) in sets {
        table.row([set].into_iter().chain(leads.cells()));
    }
    Ok(table)
}

/// Each name that only one person bears, with that person.
fn bearers(people: &[Vec<String>]) -> BTreeMap<String, usize> {
    let mut all: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (person, names) in people.iter().enumerate() {
        names.iter().for_each(|name| _ = all.entry(plain(name)).or_default().insert(person));
    }
    all.retain(|name, bearers| bearers.len() == 1 && !name.is_empty());
    all.into_iter().filter_map(|(name, bearers)| Some((name, *bearers.first()?))).collect()
}

/// How often the text has each name with its capital, where no longer one stands.
fn count_names(text: &str, names: Vec<&String>) -> Result<BTreeMap<String, usize>> {
    let mut patterns: Vec<_> = names
        .iter()
        .map(|name| regex::escape(name).replace(' ', r"\.?\s+").replace('\'', "['’]"))
        .collect();
    patterns.sort_by_key(|pattern| Reverse(pattern.len()));
    // Chinese has neither capitals nor spaces.
    let is_han = |name: &str| name.starts_with(|c| c >= '\u{3400}');
    let edge = if names.iter().all(|name| is_han(name)) { "" } else { r"\b" };
    let any = Regex::new(&format!("(?i){edge}(?:{}){edge}", patterns.join("|")))?;
    let mut counts = BTreeMap::new();
    for found in any
        .find_iter(text)
        .filter(|it| it.as_str().contains(char::is_uppercase) || is_han(it.as_str()))
    {
        *counts.entry(plain(found.as_str())).or_default() += 1;
    }
    Ok(counts)
}
