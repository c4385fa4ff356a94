//! What a cast costs in a serial of thousands of chapters: at first, after an edit, under a cut, and
//! in memory.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};

use crate::client::Client;
use crate::corpus::is_han;
use crate::lab::{Lab, LabOptions};
use crate::report::{Table, Target, megabytes};

const CHAPTER_BYTES: usize = 10_000;
/// How many edits and how many cuts are timed.
const ROUNDS: usize = 5;

#[derive(clap::Args)]
pub struct Options {
    /// A novel in UTF-8, whose paragraphs are dealt into chapters again and again.
    novel: PathBuf,
    /// The length of the serial.
    #[arg(long, default_value_t = 5_000)]
    chapters: usize,
    #[command(flatten)]
    lab: LabOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let novel = fs::read_to_string(&options.novel)?;
    let is_chinese = novel.chars().filter(|&it| is_han(it)).count() * 6 > novel.len();
    // Short lines are left out, since the novel's own headings are among them.
    let paragraphs = novel.split(if is_chinese { "\n" } else { "\n\n" }).map(str::trim);
    let mut paragraphs = paragraphs.filter(|it| it.len() > 100 || it.contains(['"', '“'])).cycle();
    let chapter = |number| {
        let mut text = if is_chinese {
            format!("第{number}章\n\n")
        } else {
            format!("Chapter {number}\n\n")
        };
        while let Some(paragraph) = paragraphs.next().filter(|_| text.len() < CHAPTER_BYTES) {
            text.extend([paragraph, "\n\n"]);
        }
        text
    };
    let mut chapters: Vec<String> = (1..=options.chapters).map(chapter).collect();
    for in_one_file in [false, true] {
        println!("{}", measure(&lab, &mut chapters, in_one_file)?);
    }
    Ok(())
}

fn measure(lab: &Lab, chapters: &mut [String], in_one_file: bool) -> Result<String> {
    let root = lab.empty_folder("serial")?;
    let save = |chapters: &[String], at: usize| match in_one_file {
        true => fs::write(root.join("serial.txt"), chapters.concat()),
        false => fs::write(root.join(format!("{:05}.txt", at + 1)), &chapters[at]),
    };
    (0..if in_one_file { 1 } else { chapters.len() }).try_for_each(|at| save(chapters, at))?;
    let serve = || -> Result<(Client, Value)> {
        let mut client =
            Client::start(lab.inkdex(&lab.empty_folder("serial-index")?).arg("serve").arg(&root))?;
        let work = client.resolve(&root)?;
        Ok((client, work))
    };
    let seconds = |client: &mut Client, tool: &str, call: Value| -> Result<f64> {
        let started = Instant::now();
        client.data(tool, call)?;
        Ok(started.elapsed().as_secs_f64())
    };

    let (mut client, work) = serve()?;
    let with_extract =
        seconds(&mut client, "writing_index", json!({"workRef": work, "mode": "rebuild"}))?;
    drop(client);
    let (mut client, work) = serve()?;
    let search = json!({"workRef": work, "operation": "search", "query": "1"});
    let cast = |until: Option<usize>| json!({"workRef": work, "operation": "entity", "untilChapter": until});
    let mut explore = |call: Value| seconds(&mut client, "writing_explore", call);
    let (search_alone, first_cast) = (explore(search.clone())?, explore(cast(None))?);
    let (mut reindexes, mut edits, mut cuts) = (Vec::new(), Vec::new(), Vec::new());
    for round in 1..=ROUNDS {
        let at = chapters.len() * round / (ROUNDS + 1);
        let added = chapters[at - 1].rsplit("\n\n").nth(1).unwrap_or_default().to_owned();
        chapters[at].extend([&added, "\n\n"]);
        save(chapters, at)?;
        reindexes.push(explore(search.clone())?);
        edits.push(explore(cast(None))?);
        cuts.push(explore(cast(Some(at)))?);
    }
    let [reindex, edit, cut] = [reindexes, edits, cuts].map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });

    let size = megabytes(chapters.iter().map(|chapter| chapter.len() as u64).sum());
    let title = format!(
        "{size:.0} MB in {}",
        if in_one_file { "one file" } else { "a file for each chapter" }
    );
    let (mut times, mut targets) = (Table::new(title, &["Step", "Seconds"]), Table::of_targets());
    for (step, time) in [
        ("Index for search alone", search_alone),
        ("Index with extract", with_extract),
        ("The first cast", first_cast),
        ("Index again after an edit", reindex),
        ("The cast after an edit", edit),
        ("The cast under a new cut", cut),
    ] {
        times.row([step.to_owned(), format!("{time:.3}")]);
    }
    let again = (reindex + edit) / (search_alone + first_cast);
    targets.target(
        "An edit, then the cast, over a first index and cast",
        again,
        Target::AtMost(0.05),
    );
    targets.target("A new cut over the first cast", cut / first_cast, Target::AtMost(0.05));
    targets.target(
        "A first index with extract over search alone",
        with_extract / search_alone,
        Target::AtMost(3.0),
    );
    if let Some(peak) = client.peak_bytes() {
        targets.target("Peak memory, MB", megabytes(peak), Target::AtMost(400.0));
    }
    Ok(format!("{times}\n{targets}"))
}
