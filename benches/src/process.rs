//! Runs a program to its end and records what it used.

use std::ffi::OsString;
use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use wait4::Wait4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub seconds: f64,
    pub cpu_seconds: f64,
    /// Peak resident memory: the heap, and also code and mapped files.
    pub peak_bytes: u64,
    pub stdout: String,
}

/// Runs `command` through a fresh copy of this program. Linux starts a child's peak memory at its
/// parent's, and this process may have held a whole corpus.
pub fn measure(command: &Command) -> Result<Run> {
    let output = Command::new(std::env::current_exe()?)
        .args(["launch", "--"])
        .arg(command.get_program())
        .args(command.get_args())
        .envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))))
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}

/// The run of median wall time.
pub fn median(mut runs: Vec<Run>) -> Result<Run> {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    let middle = runs.len() / 2;
    runs.into_iter().nth(middle).context("--runs must be at least 1")
}

/// The median run of each contestant. They take turns, so a slow spell hits them all alike.
pub fn race<T>(
    runs: usize,
    contestants: &[T],
    mut run: impl FnMut(&T) -> Result<Run>,
) -> Result<Vec<Run>> {
    let mut results = vec![Vec::new(); contestants.len()];
    for _ in 0..runs {
        for (contestant, results) in contestants.iter().zip(&mut results) {
            results.push(run(contestant)?);
        }
    }
    results.into_iter().map(median).collect()
}

#[derive(clap::Args)]
pub struct Launch {
    program: OsString,
    arguments: Vec<OsString>,
}

impl Launch {
    pub fn run(&self) -> Result<()> {
        let start = Instant::now();
        let mut child = Command::new(&self.program)
            .args(&self.arguments)
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot start {}", self.program.display()))?;
        let stdout = read_to_string(child.stdout.take().context("no stdout")?)?;
        let end = child.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(end.status.success(), "{}: {stdout}", end.status);
        let cpu_seconds = (end.rusage.utime + end.rusage.stime).as_secs_f64();
        let run = Run { seconds, cpu_seconds, peak_bytes: end.rusage.maxrss, stdout };
        println!("{}", serde_json::to_string(&run)?);
        Ok(())
    }
}
