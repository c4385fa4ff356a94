//! The team server under one client and under many, each with a token and its own connection.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use inkdex_baselines::Timings;
use serde_json::json;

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

struct Server {
    process: Child,
    url: String,
    authorization: String,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let subject = Subject::index(&lab, &options.corpus, "inkdex")?;
    let (work, queries) = (subject.serve(&lab)?.1, subject.queries(options.queries)?);
    let search = |query: &String| {
        let arguments = json!({"workRef": work, "operation": "search", "query": query});
        let params = json!({"name": "writing_explore", "arguments": arguments});
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
    };
    let searches: Vec<_> = queries.timed.iter().map(search).collect();
    let server = Server::start(&lab, &subject)?;
    // Untimed, so that every round finds the same pages in memory and the same connections open.
    server.round(&searches, options.clients)?;
    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..lab.runs {
        rounds[0].push(server.round(&searches, 1)?);
        rounds[1].push(server.round(&searches, options.clients)?);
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

impl Server {
    fn start(lab: &Lab, subject: &Subject) -> Result<Self> {
        let inkdex = |arguments: &[&str]| -> Command {
            let mut command = lab.inkdex(&subject.indexes);
            command.env("INKDEX_CONFIG_DIR", lab.path("config")).args(arguments);
            command
        };
        let token = String::from_utf8(inkdex(&["token", "add", "benchmark"]).output()?.stdout)?;
        let process = inkdex(&["serve", "--http", "0"])
            .arg(&subject.corpus)
            .stderr(Stdio::piped())
            .spawn()?;
        let authorization = format!("Bearer {}", token.trim());
        let mut server = Self { process, url: String::new(), authorization };
        let mut line = String::new();
        BufReader::new(server.process.stderr.as_mut().context("no stderr")?)
            .read_line(&mut line)?;
        server.url = line.split_once("listening on ").context(line.clone())?.1.trim().to_owned();
        Ok(server)
    }

    /// Deals the searches out to the clients, and returns how many were answered a second.
    fn round(&self, searches: &[String], clients: usize) -> Result<(f64, Timings)> {
        let started = Instant::now();
        let times: Result<Vec<_>> = std::thread::scope(|scope| {
            let share = |first| move || self.client(searches.iter().skip(first).step_by(clients));
            let threads: Vec<_> = (0..clients).map(|first| scope.spawn(share(first))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().ok().context("a client panicked")?)
                .collect()
        });
        let rate = searches.len() as f64 / started.elapsed().as_secs_f64();
        Ok((rate, Timings { milliseconds: times?.concat(), ..Timings::default() }))
    }

    /// Any failure ends the run. Replies are not parsed, as the clients share the server's cores.
    fn client<'a>(&self, searches: impl Iterator<Item = &'a String>) -> Result<Vec<f64>> {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let time = |search: &String| {
            let started = Instant::now();
            let request = agent
                .post(&self.url)
                .header("authorization", &self.authorization)
                .header("accept", "application/json, text/event-stream")
                .header("content-type", "application/json")
                .header("mcp-protocol-version", "2025-11-25");
            let reply = String::from_utf8(request.send(search)?.body_mut().read_to_vec()?)?;
            let found = reply.ends_with(r#""isError":false}}"#) && reply.contains("evidenceHash");
            ensure!(found, "a search failed or found nothing: {reply:.400}");
            Ok(started.elapsed().as_secs_f64() * 1e3)
        };
        searches.map(time).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
