//! How many planted errors `writing_check` finds in real books, how much it reports of untouched
//! chapters, and what a draft costs.
//!
//! Each book is cut before a chapter. What an error needs, such as a death, is written into the chapters
//! before the cut, and the error itself into the next chapter, which is then checked as a draft.

mod plant;
mod wording;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::plant::{Person, Planter};
use self::wording::Wording;
use crate::client::Client;
use crate::lab::{Lab, LabOptions};
use crate::report::{Table, Target};

const KINDS: [&str; 6] = ["name", "gone", "trait", "misquote", "repeat", "tic"];
const DRAFT_WORDS: usize = 5_000;

#[derive(clap::Args)]
pub struct Options {
    /// Books of eight chapters or more: files or folders.
    #[arg(required = true)]
    books: Vec<PathBuf>,
    /// Read only this many chapters of each.
    #[arg(long, default_value_t = 30)]
    chapters: usize,
    /// At how many chapters each book is cut.
    #[arg(long, default_value_t = 3)]
    cuts: usize,
    /// How many drafts are checked at each cut, each with one error of every kind.
    #[arg(long, default_value_t = 4)]
    drafts: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Print each error that was missed, and each finding in an untouched chapter.
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    lab: LabOptions,
}

/// The counts of one language.
#[derive(Default)]
struct Tally {
    /// For each kind and form of error, how many were found and how many planted.
    planted: BTreeMap<(&'static str, &'static str), [usize; 2]>,
    /// The kinds of the findings of each untouched chapter: saved in its book, and as the next draft.
    untouched: [Vec<Vec<String>>; 2],
    /// For each book, a draft's time over a search's.
    costs: Vec<f64>,
}

struct Trial<'a> {
    options: &'a Options,
    lab: &'a Lab,
    wording: &'static Wording,
    chapters: Vec<String>,
    tally: &'a mut Tally,
}

pub fn run(options: &Options) -> Result<()> {
    let (lab, mut tallies) = (Lab::new(&options.lab)?, BTreeMap::<_, Tally>::new());
    let mut random = fastrand::Rng::with_seed(options.seed);
    for book in &options.books {
        let chapters = chapters_of(&lab, &std::path::absolute(book)?, options.chapters)?;
        ensure!(chapters.len() >= 8, "{} has {} chapters", book.display(), chapters.len());
        let (wording, count) = (Wording::of(&chapters[1]), chapters.len());
        let tally = tallies.entry(wording.language).or_default();
        let mut trial = Trial { options, lab: &lab, wording, chapters, tally };
        trial.untouched()?;
        for cut in random.choose_multiple(count / 2..count, options.cuts) {
            trial.planted(cut, &mut random)?;
        }
    }
    tallies.iter().for_each(|(language, tally)| tally.print(language));
    Ok(())
}

fn serve(lab: &Lab, book: &Path) -> Result<(Client, Value)> {
    let mut serve = lab.inkdex(&lab.empty_folder("check-index")?);
    let root = if book.is_dir() { book } else { book.parent().context("no folder")? };
    let mut client = Client::start(serve.args(["serve", "--wait", "600"]).arg(root))?;
    let work = client.resolve(book)?;
    Ok((client, work))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The text of a book's first chapters, as Inkdex divides them.
fn chapters_of(lab: &Lab, book: &Path, most: usize) -> Result<Vec<String>> {
    let (mut client, work) = serve(lab, book)?;
    let mut chapters = Vec::new();
    for position in 1..=most {
        let call = json!({
            "workRef": work, "operation": "document", "targetChapter": position, "limit": 100, "budgetTokens": 100_000,
        });
        // The book has no more.
        let Ok(data) = client.data("writing_explore", call) else { break };
        let passages = items(&data["results"]).map(|it| text(&it["evidence"]["excerpt"]));
        chapters.push(Vec::from_iter(passages).join("\n\n"));
    }
    chapters.retain(|chapter| chapter.len() > 1_000);
    Ok(chapters)
}

impl Trial<'_> {
    /// A server on a project of these chapters and cards.
    fn project(&self, chapters: &[String], cards: &[(String, String)]) -> Result<(Client, Value)> {
        let root = self.lab.empty_folder("check-book")?;
        fs::write(
            root.join("inkdex.toml"),
            "[kinds]\nchapters = 'chapter'\ncharacters = 'character'\n",
        )?;
        let chapters =
            (1..).zip(chapters).map(|(number, text)| (format!("chapters/{number:04}.md"), text));
        for (path, text) in
            chapters.chain(cards.iter().map(|it| (format!("characters/{}.md", it.0), &it.1)))
        {
            fs::create_dir_all(root.join(&path).parent().context("no folder")?)?;
            fs::write(root.join(path), text)?;
        }
        serve(self.lab, &root)
    }

    fn note_untouched<'a>(&mut self, way: usize, findings: impl Iterator<Item = &'a Value>) {
        let findings: Vec<_> = findings.collect();
        for finding in findings.iter().filter(|it| self.options.verbose && it["kind"] != "tic") {
            println!("untouched: {} {} {}", finding["kind"], finding["message"], finding["text"]);
        }
        self.tally.untouched[way]
            .push(findings.iter().map(|it| text(&it["kind"]).into()).collect());
    }

    fn untouched(&mut self) -> Result<()> {
        let (mut client, work) = self.project(&self.chapters, &[])?;
        for position in 1..=self.chapters.len() {
            let data = client
                .data("writing_check", json!({"workRef": work, "targetChapter": position}))?;
            self.note_untouched(0, items(&data["findings"]));
        }
        // The last chapters, as a draft of the first of them.
        let length = |text: &str| self.wording.words(text);
        let from = (0..self.chapters.len())
            .rfind(|&from| length(&self.chapters[from..].concat()) >= DRAFT_WORDS);
        let (from, mut draft) = (from.unwrap_or(0), String::new());
        for line in self.chapters[from..].iter().flat_map(|chapter| chapter.lines()) {
            if length(&draft) < DRAFT_WORDS {
                draft.extend([line, "\n"]);
            }
        }
        let questions =
            self.chapters.iter().filter_map(|it| self.wording.sentences(it).into_iter().nth(3));
        let mut times = [Vec::new(), Vec::new()];
        for question in questions.take(9) {
            let query: String = question.chars().take(self.wording.question_length).collect();
            let calls = [
                (
                    "writing_check",
                    json!({"workRef": work, "text": draft, "targetChapter": from + 1}),
                ),
                (
                    "writing_explore",
                    json!({"workRef": work, "operation": "search", "query": query}),
                ),
            ];
            for ((tool, arguments), times) in calls.into_iter().zip(&mut times) {
                let start = Instant::now();
                client.call(tool, arguments)?;
                times.push(start.elapsed().as_secs_f64());
            }
        }
        let [check, search] = times.map(median);
        self.tally.costs.push(check / search);
        Ok(())
    }

    fn planted(&mut self, cut: usize, random: &mut fastrand::Rng) -> Result<()> {
        let (mut client, work) = self.project(&self.chapters[..cut], &[])?;
        let data =
            client.data("writing_check", json!({"workRef": work, "text": self.chapters[cut]}))?;
        self.note_untouched(1, items(&data["findings"]));
        let call =
            json!({"workRef": work, "operation": "entity", "limit": 60, "budgetTokens": 100_000});
        let cast = client.data("writing_explore", call)?;
        drop(client);
        let cast = items(&cast["results"]).filter_map(Person::listed).collect();
        let mut planter =
            Planter::new(self.wording, &self.chapters[..cut], &self.chapters[cut], cast, random);
        let drafts: Vec<_> = (0..self.options.drafts).map(|number| planter.draft(number)).collect();
        let (mut client, work) = self.project(&planter.earlier(), &planter.cards)?;
        for draft in drafts {
            let data =
                client.data("writing_check", json!({"workRef": work, "text": draft.text()}))?;
            for error in &draft.errors {
                let is_found = items(&data["findings"]).any(|finding| draft.shows(error, finding));
                let counts = self.tally.planted.entry((error.kind, error.form)).or_default();
                *counts = [counts[0] + usize::from(is_found), counts[1] + 1];
                if self.options.verbose && !is_found {
                    println!(
                        "missed: {} {}: {:.200} <- {:.200}",
                        error.kind, error.form, error.words, error.against
                    );
                }
            }
        }
        Ok(())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

impl Tally {
    fn print(&self, language: &str) {
        let header = ["Kind", "Found", "Planted", "Share", "By form", "A saved chapter", "A draft"];
        let (mut table, mut targets) = (Table::new(language, &header), Table::of_targets());
        for kind in KINDS {
            let forms = || self.planted.iter().filter(|it| it.0.0 == kind);
            let [found, planted] = [0, 1].map(|at| forms().map(|it| it.1[at]).sum::<usize>());
            let by_form = forms().map(|((_, form), [found, all])| format!("{form} {found}/{all}"));
            let unasked = self.untouched.iter().map(|chapters| {
                let count = chapters.iter().flatten().filter(|it| *it == kind).count();
                format!("{:.2}", count as f64 / chapters.len() as f64)
            });
            let share = found as f64 / planted as f64;
            let cells = [
                kind.into(),
                found.to_string(),
                planted.to_string(),
                format!("{share:.2}"),
                Vec::from_iter(by_form).join(", "),
            ];
            table.row(cells.into_iter().chain(unasked));
            targets.target(&format!("Share of `{kind}` found"), share, Target::AtLeast(0.8));
        }
        let chapters = self.untouched.iter().flatten();
        let counts: Vec<_> =
            chapters.map(|kinds| kinds.iter().filter(|it| *it != "tic").count()).collect();
        let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
        targets.target(
            "Findings other than `tic` in an untouched chapter, mean",
            mean,
            Target::AtMost(1.0),
        );
        let worst = self.costs.iter().copied().fold(0.0, f64::max);
        targets.target(
            "A draft of 5,000 words, in searches: worst book",
            worst,
            Target::AtMost(50.0),
        );
        println!("{table}\nThe last two columns are findings for each untouched chapter.");
        println!(
            "Of {} untouched chapters, {} have one finding other than `tic`, and {} have more. A draft costs {:.1} searches in the median book.\n\n{targets}",
            counts.len(),
            counts.iter().filter(|&&count| count == 1).count(),
            counts.iter().filter(|&&count| count > 1).count(),
            median(self.costs.clone()),
        );
    }
}
