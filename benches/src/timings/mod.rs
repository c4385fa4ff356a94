//! Every command and tool, through each interface, on inputs of very different shapes.
//!
//! `inputs` makes or copies a work, `probe` draws queries from its own text, `jobs` lists what is
//! asked of it, and `interfaces` asks. A job must find as much through one interface as another.

mod inputs;
mod interfaces;
mod jobs;
mod probe;
mod rivals;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use inkdex_baselines::Timings;

use self::inputs::{Input, Kind};
use self::interfaces::Interface;
use self::jobs::Job;
use self::probe::Probe;
use crate::lab::{Lab, LabOptions};
use crate::report::{Table, megabytes, milliseconds};
use crate::subject::Subject;

/// A job is repeated until it has had this long, or has run `--runs` times five.
const WARM_TIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Options {
    /// story, file, library, epubs, gb18030, japanese, russian, vault or notes; by default all.
    /// Each is made from a seed, unless PATH names a real one, which is copied.
    #[arg(value_name = "INPUT[=PATH]")]
    inputs: Vec<Input>,
    /// Make the inputs this many times smaller.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    shrink: u64,
    /// Time only the calls whose label matches.
    #[arg(long, value_name = "REGEX")]
    calls: Option<regex::Regex>,
    /// Compare with qmd and ripgrep, where they are on the PATH, instead.
    #[arg(long, conflicts_with = "calls")]
    rivals: bool,
    #[command(flatten)]
    lab: LabOptions,
}

/// One job through one interface.
struct Measured {
    results: usize,
    first: f64,
    warm: f64,
}

pub fn run(options: &Options) -> Result<()> {
    let all: Vec<_> = Kind::value_variants().iter().map(|&kind| Input::made(kind)).collect();
    for input in if options.inputs.is_empty() { &all } else { &options.inputs } {
        let lab = Lab::new(&options.lab)?;
        let subject = Subject::index(&lab, &input.prepare(&lab, options.shrink)?, "indexes")?;
        let probe = Probe::of(&lab, &subject, input.kind)?;
        let (size, files) = (megabytes(subject.source_bytes), &subject.report["files"]);
        let title = format!("{input}: {size:.2} MB in {files} files");
        let table = match options.rivals {
            true => rivals::table(&lab, &subject, &probe, input.kind, title)?,
            false => {
                let mut jobs = jobs::all(&lab, &subject, &probe, input.kind);
                jobs.retain(|job| options.calls.as_ref().is_none_or(|it| it.is_match(job.label)));
                table(&lab, &subject, input.kind, &jobs, title)?
            }
        };
        println!("{table}");
    }
    Ok(())
}

fn table(lab: &Lab, subject: &Subject, kind: Kind, jobs: &[Job], title: String) -> Result<Table> {
    let mut cells: Vec<[Option<Measured>; 3]> = jobs.iter().map(|_| Default::default()).collect();
    let mut turn = 0;
    // Every interface reads the same text before any of them changes it.
    for changes in [false, true] {
        for (column, open) in Interface::ALL.into_iter().enumerate() {
            let mut interface = open(lab, subject, kind)?;
            for (job, cells) in jobs.iter().zip(&mut cells).filter(|it| it.0.changes == changes) {
                cells[column] = measure(lab, job, &mut interface, &mut turn).context(job.label)?;
            }
        }
    }
    let header = ["Call, ms", "Results", "Command", "again", "stdio", "again", "HTTP", "again"];
    let mut table = Table::new(title, &header);
    for (job, cells) in jobs.iter().zip(&cells) {
        let counts: Vec<usize> = cells.iter().flatten().map(|cell| cell.results).collect();
        let agree = job.changes || counts.iter().all(|&count| count == counts[0]);
        ensure!(agree, "{}: the interfaces found {counts:?}", job.label);
        let Some(count) = counts.first() else { continue };
        let times = cells.iter().flat_map(|cell| match cell {
            Some(cell) => [cell.first, cell.warm].map(milliseconds),
            None => Default::default(),
        });
        table.row([job.label.into(), count.to_string()].into_iter().chain(times));
    }
    Ok(table)
}

/// `None` if the interface does not offer the job. `turn` rises, so that no write repeats another.
fn measure(
    lab: &Lab,
    job: &Job,
    interface: &mut Interface,
    turn: &mut usize,
) -> Result<Option<Measured>> {
    if !(job.steps)(0).iter().all(|step| interface.offers(step)) {
        return Ok(None);
    }
    let mut once = || -> Result<(usize, f64)> {
        *turn += 1;
        let (steps, started) = ((job.steps)(*turn), Instant::now());
        let results = interface.take(&steps)?;
        Ok((results, started.elapsed().as_secs_f64() * 1e3))
    };
    let (results, first) = once()?;
    let (mut warm, started) = (Timings::default(), Instant::now());
    while warm.milliseconds.is_empty()
        || warm.milliseconds.len() < lab.runs * 5 && started.elapsed() < WARM_TIME
    {
        warm.milliseconds.push(once()?.1);
    }
    Ok(Some(Measured { results, first, warm: warm.percentile(50) }))
}
