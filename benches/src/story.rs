//! The cost of each story operation beside a search, on an invented novel with a large cast.

use std::fs;
use std::time::Instant;

use anyhow::{Result, ensure};
use fastrand::Rng;
use inkdex_baselines::{Language, Queries};
use serde_json::json;

use crate::client::Client;
use crate::corpus::invent;
use crate::lab::{Lab, LabOptions};
use crate::report::{Table, Target, megabytes};

const SURNAMES: &str = "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁";
const CHAPTER_CHARACTERS: usize = 5_000;

#[derive(clap::Args)]
pub struct Options {
    /// The length of the novel, in characters.
    #[arg(long, default_value_t = 5_000_000)]
    length: usize,
    /// The size of its cast.
    #[arg(long, default_value_t = 500)]
    people: usize,
    /// How many calls of each operation are timed.
    #[arg(long, default_value_t = 300)]
    queries: usize,
    #[command(flatten)]
    lab: LabOptions,
}

struct Novel {
    text: String,
    people: Vec<String>,
    /// Short stretches of its prose.
    phrases: Vec<String>,
}

impl Novel {
    /// A few people lead the book, as Zipf's law has it, and every paragraph has two of them.
    fn invent(language: Language, options: &Options, rng: &mut Rng) -> Self {
        let is_english = language == Language::English;
        let mut name = || match is_english {
            true => format!("{} {}", invent::name(language, rng), invent::name(language, rng)),
            false => {
                String::from_iter(SURNAMES.chars().nth(rng.usize(..20)))
                    + &invent::name(language, rng)
                    + &invent::name(language, rng)
            }
        };
        let people: Vec<String> = (0..options.people).map(|_| name()).collect();
        let (mut text, mut phrases, mut length, mut chapters) = (String::new(), Vec::new(), 0, 0);
        for paragraph in
            invent::prose(language, options.length as u64 * if is_english { 1 } else { 3 }, rng)
        {
            if length >= options.length {
                break;
            }
            if length >= chapters * CHAPTER_CHARACTERS {
                chapters += 1;
                text += &if is_english {
                    format!("Chapter {chapters}\n\n")
                } else {
                    format!("第{chapters}章\n\n")
                };
            }
            let [speaker, hearer] = [(); 2].map(|()| &people[invent::zipf(people.len(), rng)]);
            let scene = match is_english {
                true => format!("{speaker} said to {hearer}, “{paragraph}”\n\n"),
                false => format!("{speaker}道：“{paragraph}”又问{hearer}的事。\n\n"),
            };
            phrases.push(match is_english {
                true => paragraph.split(' ').take(6).collect::<Vec<_>>().join(" "),
                false => paragraph.chars().take(7).collect(),
            });
            length += scene.chars().count();
            text += &scene;
        }
        Self { text, people, phrases }
    }
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    [Language::English, Language::Chinese]
        .into_iter()
        .try_for_each(|language| measure(&lab, language, options))
}

fn measure(lab: &Lab, language: Language, options: &Options) -> Result<()> {
    let rng = &mut Rng::with_seed(1);
    let novel = Novel::invent(language, options, rng);
    let (root, indexes) = (lab.empty_folder("novel")?, lab.empty_folder("novel-index")?);
    fs::write(root.join("novel.txt"), &novel.text)?;
    lab.index(&root, &indexes, &[])?;
    let mut client = Client::start(lab.inkdex(&indexes).arg("serve").arg(&root))?;
    let work = client.resolve(&root)?;

    let started = Instant::now();
    let cast = client.data("writing_explore", json!({"workRef": work, "operation": "entity"}))?;
    let seconds = started.elapsed().as_secs_f64();
    let (found, size) = (&cast["metrics"]["candidateCount"], megabytes(novel.text.len() as u64));
    println!(
        "## {language:?}: {size:.1} MB\n\nThe first call found {found} people in {seconds:.3} s, {:.0} MB/s.\n",
        size / seconds
    );

    // A query is two people and a phrase, of which each operation takes its own part.
    let mut queries = |count| -> Vec<String> {
        let mut query = || {
            let [one, other] =
                [(); 2].map(|()| &novel.people[invent::zipf(novel.people.len(), rng)]);
            format!("{one}|{other}|{}", novel.phrases[rng.usize(..novel.phrases.len())])
        };
        (0..count).map(|_| query()).collect()
    };
    let queries =
        Queries { warm_up: queries(options.queries / 5), timed: queries(options.queries) };
    let (mut timings, mut targets, mut search) =
        (Table::of_timings("Whole calls over stdio"), Table::of_targets(), f64::NAN);
    for (operation, most) in [
        ("search", 1.0),
        ("quote", 3.0),
        ("entity", 3.0),
        ("relations", 3.0),
        ("neighborhood", 3.0),
        ("profile", 5.0),
        ("dialogue", 5.0),
        ("context", 5.0),
    ] {
        let timed = queries.time(|query| {
            let [one, other, phrase] = query.split('|').collect::<Vec<_>>()[..] else {
                return Ok(0);
            };
            let question = format!("{one} {phrase}");
            let (tool, list, mut call) = match operation {
                "context" => {
                    ("writing_context", "blocks", json!({"query": question, "budgetTokens": 8_000}))
                }
                "search" => (
                    "writing_explore",
                    "results",
                    json!({"operation": operation, "query": question}),
                ),
                "quote" => {
                    ("writing_explore", "results", json!({"operation": operation, "query": phrase}))
                }
                "profile" | "dialogue" => {
                    ("writing_explore", "results", json!({"operation": operation, "query": one}))
                }
                _ => (
                    "writing_explore",
                    "results",
                    json!({"operation": operation, "query": one, "other": other}),
                ),
            };
            call["workRef"] = work.clone();
            Ok(client.data(tool, call)?[list].as_array().map_or(0, Vec::len))
        })?;
        ensure!(timed.results > 0, "{operation} found nothing");
        timings.timings(operation, &timed);
        match operation {
            "search" => search = timed.percentile(50),
            _ => targets.target(
                &format!("{operation} over search, p50"),
                timed.percentile(50) / search,
                Target::AtMost(most),
            ),
        }
    }
    println!("{timings}\n{targets}");
    Ok(())
}
