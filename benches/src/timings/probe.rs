//! What to ask of a work, drawn from its own text and answers so that nothing is tuned to it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use regex::Regex;
use serde_json::{Value, json};

use super::inputs::Kind;
use super::interfaces::Interface;
use crate::lab::Lab;
use crate::subject::Subject;

const PASSAGES_SAMPLED: usize = 200;
const LONG_QUESTION_CHARACTERS: usize = 2_000;
/// A character of a script without spaces, or else a word.
const UNIT: &str = r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{Latin}\p{Cyrillic}]+";

#[derive(Default)]
pub struct Probe {
    /// Runs of eight words or characters, from as many passages.
    pub runs: Vec<Vec<String>>,
    /// Between words: a space, or nothing.
    pub gap: &'static str,
    pub commonest: String,
    /// The commonest run of two words or characters.
    pub stop_phrase: String,
    pub long_question: String,
    pub work: Value,
    /// The file that best answers the question.
    pub file: String,
    /// The cursors of the last pages of a search and a quote of the commonest word.
    pub last_pages: [String; 2],
    pub books: Vec<String>,
    /// The book with the most chapters, how many it has, and its two leading people.
    pub book: String,
    pub chapters: u64,
    pub people: Vec<String>,
    /// A valid type and tag of a vault, and the cursor of its last ten notes.
    pub note_type: Value,
    pub tag: Value,
    pub last_notes: Value,
}

impl Probe {
    /// Asks a server with an index of its own, so that no job finds a cast already kept.
    pub fn of(lab: &Lab, subject: &Subject, kind: Kind) -> Result<Self> {
        let mut probe = Self::of_text(&subject.passages(PASSAGES_SAMPLED)?)?;
        let mut server = Interface::stdio(lab, &lab.empty_folder("probe")?, &subject.corpus, kind)?;
        probe.work = subject.report["workRef"].clone();
        let mut explore = |mut arguments: Value| {
            arguments["workRef"] = subject.report["workRef"].clone();
            server.call("writing_explore", &arguments)
        };
        let hits = explore(json!({"operation": "search", "query": probe.question()}))?;
        let file = text(&hits["results"][0]["evidence"]["relativePath"]);
        probe.file = file.split('#').next().unwrap_or_default().into();
        for (operation, cursor) in ["search", "quote"].into_iter().zip(&mut probe.last_pages) {
            let first = explore(json!({"operation": operation, "query": probe.commonest}))?;
            // A cursor starts with the number of its result; paging there would take minutes.
            if let Some((_, rest)) = text(&first["nextCursor"]).split_once('-') {
                let total = first["metrics"]["candidateCount"].as_u64().unwrap_or_default();
                *cursor = format!("{}-{rest}", total.saturating_sub(10));
            }
        }
        let books = subject.report["books"].as_array().context("a report without `books`")?;
        let chapters = |book: &&Value| book["chapters"].as_u64().unwrap_or_default();
        let path = |book: &Value| format!("./{}", text(&book["path"]));
        probe.books = books.iter().filter(|book| chapters(book) > 0).map(path).collect();
        let longest = books.iter().max_by_key(chapters).filter(|book| chapters(book) > 0);
        (probe.book, probe.chapters) =
            longest.map_or((String::new(), 0), |book| (path(book), chapters(&book)));
        if kind.is_vault() {
            let taxonomy = server.call("taxonomy", &json!({}))?;
            probe.note_type = taxonomy["types"][0].clone();
            probe.tag = taxonomy["tags"].get(0).cloned().unwrap_or("timed".into());
            let notes = server.call("list_notes", &json!({}))?["total"].as_u64().unwrap_or(0);
            for left in (1..=notes.saturating_sub(10)).rev().step_by(500) {
                let page = json!({"limit": left.min(500), "cursor": probe.last_notes});
                probe.last_notes = server.call("list_notes", &page)?["nextCursor"].take();
            }
        } else {
            let cast = explore(json!({"operation": "entity", "path": probe.book, "limit": 2}))?;
            let people = cast["results"].as_array().into_iter().flatten();
            probe.people = people.map(|person| text(&person["title"]).into()).collect();
        }
        Ok(probe)
    }

    pub fn question(&self) -> String {
        self.runs[0].join(self.gap)
    }

    fn of_text(passages: &[String]) -> Result<Self> {
        // Past any front matter, whose keys would be the commonest words.
        let prose = passages.iter().map(|text| text.rsplit("---\n").next().unwrap_or(text));
        let (prose, unit) = (prose.collect::<Vec<_>>(), Regex::new(UNIT)?);
        let units: Vec<_> = prose.iter().flat_map(|text| unit.find_iter(text)).collect();
        let unspaced = units.iter().filter(|unit| unit.len() == 3 && !unit.as_str().is_ascii());
        let gap = if unspaced.count() * 2 > units.len() { "" } else { " " };
        let runs_of = |length: usize| -> Result<Vec<Vec<String>>> {
            let run = Regex::new(&format!("(?:{UNIT})(?:{gap}(?:{UNIT})){{{}}}", length - 1))?;
            let split = |run: regex::Match| {
                unit.find_iter(run.as_str()).map(|unit| unit.as_str().to_lowercase()).collect()
            };
            let runs = prose.iter().flat_map(|text| run.find_iter(text)).map(split);
            Ok(runs.filter(|run: &Vec<String>| run.len() == length).collect())
        };
        let commonest = |length| -> Result<String> {
            let mut counts = BTreeMap::<String, usize>::new();
            runs_of(length)?.iter().for_each(|run| *counts.entry(run.join(gap)).or_default() += 1);
            Ok(counts.into_iter().max_by_key(|(_, count)| *count).context("there is no prose")?.0)
        };
        let mut runs = runs_of(8)?;
        fastrand::Rng::with_seed(1).shuffle(&mut runs);
        let all = runs.iter().map(|run| run.join(gap)).collect::<Vec<_>>().join(" ");
        let long_question = all.chars().take(LONG_QUESTION_CHARACTERS).collect();
        anyhow::ensure!(!runs.is_empty(), "there is no prose");
        let (commonest, stop_phrase) = (commonest(1)?, commonest(2)?);
        Ok(Self { runs, gap, commonest, stop_phrase, long_question, ..Self::default() })
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn queries_come_from_the_text_in_any_script() {
        for (text, commonest, stop_phrase, question) in [
            ("В доме, в доме. В саду у реки давно никто не жил", "в", "в доме", 8),
            ("のは。のは。海の灯台守が見た船", "の", "のは", 1),
        ] {
            let probe = Probe::of_text(&[text.into()]).unwrap();
            assert_eq!((&*probe.commonest, &*probe.stop_phrase), (commonest, stop_phrase));
            assert_eq!(probe.question().split(' ').count(), question);
        }
    }
}
