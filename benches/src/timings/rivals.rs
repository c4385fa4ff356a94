//! The same keyword searches in qmd, with no model, and the same phrases in ripgrep.

use std::process::Command;

use anyhow::{Result, ensure};
use inkdex_baselines::{Queries, TOP, Timings};
use serde_json::{Value, json};

use super::inputs::Kind;
use super::probe::Probe;
use crate::client::Client;
use crate::lab::{Lab, folder_bytes};
use crate::process::{self, Run, is_installed};
use crate::report::{Table, megabytes, milliseconds};
use crate::ripgrep;
use crate::subject::Subject;

/// qmd wants every word of a query to match, so a query is a few that stand together.
const QUERY_WORDS: usize = 4;
const QUERIES: usize = 11;

pub fn table(
    lab: &Lab,
    subject: &Subject,
    probe: &Probe,
    kind: Kind,
    title: String,
) -> Result<Table> {
    let mut table = Table::new(title, &["", "Median ms", "Results", "Index MB", "Peak MB"]);
    let queries = probe.runs.iter().map(|run| run[..QUERY_WORDS].join(probe.gap));
    let mut timed: Vec<String> = queries.take(QUERIES + 1).collect();
    let queries = Queries { warm_up: timed.split_off(timed.len() - 1), timed };
    let inkdex = |command: &str, query: &str| {
        let mut inkdex = lab.inkdex(&subject.indexes);
        inkdex.arg(command).arg(&subject.corpus).args([query, "--json", "-n", &TOP.to_string()]);
        json_of(&mut inkdex)
    };
    let (mut server, work) = subject.serve(lab)?;
    let mut explore = |operation: &str, query: &str| {
        let call = json!({"workRef": work, "operation": operation, "query": query, "limit": TOP});
        server.data("writing_explore", call)
    };
    let matches = |data: Value| data["metrics"]["candidateCount"].as_u64().unwrap_or(0) as usize;

    let build = lab.index(&subject.corpus, &lab.empty_folder("again")?, &[])?;
    index_row(&mut table, "Inkdex", &build, subject.index_bytes);
    let ours = queries.time(|query| Ok(length(&inkdex("search", query)?["results"])))?;
    row(&mut table, "Inkdex: search, command", &ours);
    let ours = queries.time(|query| Ok(length(&explore("search", query)?["results"])))?;
    row(&mut table, "Inkdex: search, MCP", &ours);
    // Neither rival reads an EPUB. qmd reads only UTF-8, and takes many minutes on a huge file.
    if is_installed("qmd") && !matches!(kind, Kind::Epubs | Kind::Gb18030 | Kind::File) {
        qmd(lab, subject, &queries, &mut table)?;
    }
    let commonest = Queries { warm_up: Vec::new(), timed: vec![probe.stop_phrase.clone(); 3] };
    for (label, phrases) in [("a phrase", &queries), ("stop words", &commonest)] {
        let ours = phrases.time(|phrase| inkdex("quote", phrase).map(matches))?;
        row(&mut table, &format!("Inkdex: {label}, command"), &ours);
        let ours = phrases.time(|phrase| explore("quote", phrase).map(matches))?;
        row(&mut table, &format!("Inkdex: {label}, MCP"), &ours);
        if is_installed("rg") && kind != Kind::Epubs {
            let options = Vec::from_iter((kind == Kind::Gb18030).then_some("--encoding=gb18030"));
            let theirs =
                phrases.time(|phrase| ripgrep::matches(&subject.corpus, phrase, &options))?;
            row(&mut table, &format!("ripgrep: {label}"), &theirs);
        }
    }
    Ok(table)
}

fn qmd(lab: &Lab, subject: &Subject, queries: &Queries, table: &mut Table) -> Result<()> {
    let home = lab.empty_folder("qmd")?;
    let qmd = |arguments: &[&str]| {
        let mut qmd = Command::new("qmd");
        qmd.env("XDG_CACHE_HOME", &home).env("QMD_CONFIG_DIR", &home).args(arguments);
        qmd
    };
    let add = ["collection", "add", &subject.corpus.to_string_lossy(), "--mask", "**/*.{md,txt}"];
    index_row(table, "qmd", &process::measure(&qmd(&add))?, folder_bytes(&home)?);
    let top = TOP.to_string();
    let theirs = queries
        .time(|query| Ok(length(&json_of(&mut qmd(&["search", query, "--json", "-n", &top]))?)))?;
    row(table, "qmd: search, command", &theirs);
    let mut server = Client::start(&mut qmd(&["mcp"]))?;
    let theirs = queries.time(|query| {
        let call =
            json!({"searches": [{"type": "lex", "query": query}], "limit": TOP, "rerank": false});
        Ok(length(&server.call("query", call)?["results"]))
    })?;
    row(table, "qmd: search, MCP", &theirs);
    Ok(())
}

fn json_of(command: &mut Command) -> Result<Value> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn length(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

fn index_row(table: &mut Table, engine: &str, run: &Run, index_bytes: u64) {
    let [size, peak] =
        [index_bytes, run.peak_bytes].map(|bytes| format!("{:.1}", megabytes(bytes)));
    table.row([
        format!("{engine}: index"),
        milliseconds(run.seconds * 1e3),
        String::new(),
        size,
        peak,
    ]);
}

fn row(table: &mut Table, label: &str, timings: &Timings) {
    let (median, results) = (milliseconds(timings.percentile(50)), timings.results.to_string());
    table.row([label.into(), median, results, String::new(), String::new()]);
}
