//! A vault of many small notes: its index beside FTS5, its tools beside ripgrep, and its writes
//! beside those in a vault a hundredth of the size.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::Result;
use inkdex_baselines::{Queries, Timings};
use serde_json::{Value, json};

use crate::client::Client;
use crate::corpus::notes::{self, NoteSize, name, path};
use crate::lab::{Lab, LabOptions, folder_bytes};
use crate::report::{Table, Target};
use crate::{process, ripgrep};

const CALLS: usize = 200;
const WRITES: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    #[arg(long, default_value_t = 50_000, value_parser = clap::value_parser!(u32).range(1_000..))]
    notes: u32,
    #[command(flatten)]
    lab: LabOptions,
}

struct Vault {
    folder: PathBuf,
    indexes: PathBuf,
    notes: usize,
    /// Three words from each note.
    queries: Vec<String>,
}

impl Vault {
    fn write(lab: &Lab, label: &str, notes: usize) -> Result<Self> {
        let folder = lab.empty_folder(label)?;
        let queries = notes::write(&folder, notes, NoteSize::Small)?;
        let indexes = lab.empty_folder(&format!("{label}-index"))?;
        Ok(Self { folder, indexes, notes: queries.len(), queries })
    }

    fn serve(&self, lab: &Lab) -> Result<Client> {
        Client::start(
            lab.inkdex(&self.indexes).args(["serve", "--wait", "600", "--wiki"]).arg(&self.folder),
        )
    }

    /// Times `call` on `count` notes spread over the vault, after a tenth as many others.
    fn time(&self, count: usize, mut call: impl FnMut(usize) -> Result<usize>) -> Result<Timings> {
        let all = count + count.div_ceil(10);
        let mut timed: Vec<String> =
            (0..all).map(|nth| (nth * self.notes / all).to_string()).collect();
        let warm_up = timed.split_off(count);
        Queries { warm_up, timed }.time(|note| call(note.parse()?))
    }
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let large = Vault::write(&lab, "large", options.notes as usize)?;
    let small = Vault::write(&lab, "small", options.notes as usize / 100)?;
    let mut targets = Table::of_targets();
    build(&lab, &large, &mut targets)?;
    read(&lab, &large, &mut targets)?;
    write(&lab, [&small, &large], &mut targets)?;
    hub(&lab, options.notes as usize * 2 / 5, &mut targets)?;
    println!("{targets}");
    Ok(())
}

fn build(lab: &Lab, vault: &Vault, targets: &mut Table) -> Result<()> {
    let fts5 = lab.baseline("fts5")?;
    let runs = process::race(lab.runs, &[true, false], |&is_ours| match is_ours {
        true => lab.index(&vault.folder, &lab.empty_folder("large-index")?, &[]),
        false => process::measure(
            Command::new(&fts5)
                .args(["index", "english"])
                .arg(&vault.folder)
                .arg(lab.empty_folder("fts5")?),
        ),
    })?;
    let mut table =
        Table::of_builds(format!("Index of {} notes, median of {}", vault.notes, lab.runs));
    let bytes = folder_bytes(&vault.folder)?;
    table.build("Inkdex", &runs[0], bytes, folder_bytes(&vault.indexes)?);
    table.build("FTS5", &runs[1], bytes, folder_bytes(&lab.path("fts5"))?);
    println!("{table}");
    targets.target("Index speed / FTS5", runs[1].seconds / runs[0].seconds, Target::AtLeast(5.0));
    Ok(())
}

fn read(lab: &Lab, vault: &Vault, targets: &mut Table) -> Result<()> {
    let mut table = Table::of_timings("Whole calls over stdio, and whole runs of ripgrep");
    let scan =
        vault.time(lab.runs, |note| ripgrep::files(&vault.folder, &format!("[[{}", name(note))))?;
    table.timings("ripgrep", &scan);
    let mut client = vault.serve(lab)?;
    let first = Queries { warm_up: Vec::new(), timed: vec![path(0)] };
    table.timings(
        "First backlinks call",
        &first.time(|path| {
            Ok(size(&client.call("backlinks", json!({"path": path}))?["backlinks"]))
        })?,
    );
    for (tool, key, calls, floor) in [
        ("search", "results", CALLS, 50.0),
        ("backlinks", "backlinks", CALLS, 50.0),
        ("get_note", "content", CALLS, 50.0),
        ("health", "byType", lab.runs, 1.0),
        ("orphans", "orphans", lab.runs, 1.0),
        ("stubs", "stubs", lab.runs, 1.0),
    ] {
        let timings = vault.time(calls, |note| {
            let arguments = match tool {
                "search" => json!({"query": vault.queries[note]}),
                "backlinks" | "get_note" => json!({"path": path(note)}),
                _ => json!({}),
            };
            Ok(size(&client.call(tool, arguments)?[key]))
        })?;
        table.timings(tool, &timings);
        let speed = scan.percentile(50) / timings.percentile(50);
        targets.target(&format!("{tool} speed / ripgrep"), speed, Target::AtLeast(floor));
    }
    let search = vault.time(CALLS, |note| {
        Ok(size(&client.call("search", json!({"query": vault.queries[note]}))?["results"]))
    })?;
    for (tool, key) in [("list_notes", "notes"), ("search", "results")] {
        let timings = vault.time(CALLS, |note| {
            let tag = format!("tag-{}", note % notes::TAGS);
            let mut arguments = json!({"where": {"tags": tag, "created": ">2026-01-01"}});
            if tool == "search" {
                arguments["query"] = json!(vault.queries[note]);
            }
            Ok(size(&client.call(tool, arguments)?[key]))
        })?;
        table.timings(&format!("{tool} with where"), &timings);
        let cost = timings.percentile(50) / search.percentile(50);
        targets.target(&format!("{tool} with where / search"), cost, Target::AtMost(5.0));
    }
    println!("{table}");
    Ok(())
}

/// Means are compared, since some writes pay for bringing the index up to date after the others.
fn write(lab: &Lab, vaults: [&Vault; 2], targets: &mut Table) -> Result<()> {
    let mut table = Table::new("Writes, mean ms", &["", "Small vault", "Large vault"]);
    let mut clients = [vaults[0].serve(lab)?, vaults[1].serve(lab)?];
    for (tool, then_search) in [
        ("write_note", false),
        ("append_section", false),
        ("update_note", false),
        ("append_section", true),
    ] {
        let mut means = [0.0; 2];
        for ((vault, client), mean) in vaults.iter().zip(&mut clients).zip(&mut means) {
            let timings = vault.time(WRITES.min(vault.notes / 2), |note| {
                let link = format!("See [[{}]] again: {then_search}.", name(vault.notes - 1 - note));
                let arguments = match tool {
                    "write_note" => json!({"folder": "topic-0", "title": format!("Fresh {note}"), "body": link, "type": "query", "tags": ["tag-1"]}),
                    "append_section" => json!({"path": path(note), "section_title": "Later", "content": link}),
                    _ => json!({"path": path(note), "find": "## Details", "replace": "## Details\n\nMore."}),
                };
                let changed = client.call(tool, arguments)?["changed"] == true;
                anyhow::ensure!(changed, "{tool} changed nothing");
                if then_search {
                    client.call("search", json!({"query": vault.queries[note]}))?;
                }
                Ok(1)
            })?;
            *mean = timings.milliseconds.iter().sum::<f64>() / timings.results as f64;
        }
        let label = if then_search { format!("{tool}, then search") } else { tool.into() };
        table.row([label, format!("{:.2}", means[0]), format!("{:.2}", means[1])]);
        if !then_search {
            targets.target(
                &format!("{tool}, large / small"),
                means[1] / means[0],
                Target::AtMost(2.0),
            );
        }
    }
    println!("{table}");
    Ok(())
}

/// Moves a note that `count` others link to, beside rewriting those files in place with one sync.
fn hub(lab: &Lab, count: usize, targets: &mut Table) -> Result<()> {
    let vault = Vault::write(lab, "hub", count)?;
    let files: Vec<PathBuf> = (0..vault.notes).map(|note| vault.folder.join(path(note))).collect();
    let rewrite = |change: &dyn Fn(String) -> String| -> Result<f64> {
        let start = Instant::now();
        for file in &files {
            fs::write(file, change(fs::read_to_string(file)?))?;
        }
        Command::new("sync").arg("-f").arg(&vault.folder).status()?;
        Ok(start.elapsed().as_secs_f64())
    };
    fs::write(vault.folder.join("hub.md"), "# Hub\n")?;
    rewrite(&|text| text + "\nSee [[hub]].\n")?;
    let (mut plain, mut moves) = (Vec::new(), Vec::new());
    for _ in 0..lab.runs {
        plain.push(rewrite(&|text| text.replace("[[hub]]", "[[Hub]]"))?);
        for [from, to] in [["hub.md", "centre.md"], ["centre.md", "hub.md"]] {
            let mut client = vault.serve(lab)?;
            client.call("backlinks", json!({"path": from}))?;
            Command::new("sync").arg("-f").arg(&vault.folder).status()?;
            let start = Instant::now();
            let moved = client.call("move_note", json!({"path": from, "to": to}))?;
            moves.push(start.elapsed().as_secs_f64());
            anyhow::ensure!(moved["linksRewritten"] == files.len(), "the move gave {moved}");
        }
    }
    let [plain, moved] = [plain, moves].map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[seconds.len() / 2]
    });
    let mut table = Table::new(
        format!("A note with {} backlinks, median s", files.len()),
        &["move_note", "Rewriting the files"],
    );
    table.row([format!("{moved:.2}"), format!("{plain:.2}")]);
    println!("{table}");
    targets.target("Hub move / rewriting its files", moved / plain, Target::AtMost(3.0));
    Ok(())
}

fn size(found: &Value) -> usize {
    found.as_array().map_or(usize::from(!found.is_null()), Vec::len)
}
