//! The team server under one client and under many, each with a token and its own connection.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use inkdex_baselines::Timings;
use serde_json::json;

use crate::http::{self, Server};
use crate::lab::{Lab, LabOptions};
use crate::queries::QueryOptions;
use crate::report::{Table, Target};
use crate::subject::Subject;

#[derive(clap::Args)]
pub struct Options {
    corpus: PathBuf,
    #[arg(long, default_value_t = 32)]
    clients: usize,
    #[command(flatten)]
    queries: QueryOptions,
    #[command(flatten)]
    lab: LabOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let subject = Subject::index(&lab, &options.corpus, "inkdex")?;
    let (work, queries) = (subject.serve(&lab)?.1, subject.queries(options.queries)?);
    let search = |query: &String| {
        let arguments = json!({"workRef": work, "operation": "search", "query": query});
        http::tool_call("writing_explore", &arguments)
    };
    let searches: Vec<_> = queries.timed.iter().map(search).collect();
    let server = Server::start(&lab, &subject.indexes, |serve| serve.arg(&subject.corpus))?;
    // Untimed, so that every round finds the same pages in memory and the same connections open.
    round(&server, &searches, options.clients)?;
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..lab.runs {
        rounds[0].push(round(&server, &searches, 1)?);
        rounds[1].push(round(&server, &searches, options.clients)?);
    }
    let title = format!("{} searches over HTTP, median of {}", searches.len(), lab.runs);
    let mut table = Table::new(title, &["Clients", "Searches/s", "p50 ms", "p95 ms"]);
    let mut rates = Vec::new();
    for (clients, mut rounds) in [1, options.clients].into_iter().zip(rounds) {
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (rate, timings) = rounds.get(rounds.len() / 2).context("--runs must be at least 1")?;
        let [p50, p95] = [50, 95].map(|percent| format!("{:.2}", timings.percentile(percent)));
        table.row([clients.to_string(), format!("{rate:.0}"), p50, p95]);
        rates.push(*rate);
    }
    let mut targets = Table::of_targets();
    let measure = format!("Searches a second, {} clients / one", options.clients);
    targets.target(&measure, rates[1] / rates[0], Target::AtLeast(1.6));
    print!("{table}\n{targets}");
    Ok(())
}

/// Deals the searches out to the clients, and returns how many were answered a second.
fn round(server: &Server, searches: &[String], clients: usize) -> Result<(f64, Timings)> {
    let started = Instant::now();
    let times: Result<Vec<_>> = std::thread::scope(|scope| {
        let share = |first| move || client(server, searches.iter().skip(first).step_by(clients));
        let threads: Vec<_> = (0..clients).map(|first| scope.spawn(share(first))).collect();
        threads.into_iter().map(|thread| thread.join().ok().context("a client panicked")?).collect()
    });
    let rate = searches.len() as f64 / started.elapsed().as_secs_f64();
    Ok((rate, Timings { milliseconds: times?.concat(), ..Timings::default() }))
}

/// Any failure ends the run. Replies are not parsed, as the clients share the server's cores.
fn client<'a>(server: &Server, searches: impl Iterator<Item = &'a String>) -> Result<Vec<f64>> {
    let connection = server.connect();
    let time = |search: &String| {
        let started = Instant::now();
        let reply = connection.post(search)?;
        let found = reply.ends_with(r#""isError":false}}"#) && reply.contains("evidenceHash");
        ensure!(found, "a search failed or found nothing: {reply:.400}");
        Ok(started.elapsed().as_secs_f64() * 1e3)
    };
    searches.map(time).collect()
}
