//! The quality of answers on judged data, through the real tools.

mod cast;
mod judged;
mod notes;
mod packets;
mod ranking;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use crate::lab::{Lab, LabOptions};

#[derive(clap::Args)]
pub struct Options {
    /// A folder that holds the unpacked `judged-*` sets, the novels and their character lists.
    data: PathBuf,
    /// Measure only this.
    #[arg(long)]
    only: Option<Part>,
    /// Ask only every Nth question for the packets.
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,
    #[command(flatten)]
    lab: LabOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Ranking,
    Notes,
    Cast,
    Packets,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    for part in options
        .only
        .map_or(vec![Part::Ranking, Part::Notes, Part::Cast, Part::Packets], |only| vec![only])
    {
        let table = match part {
            Part::Ranking => ranking::table(&lab, &options.data)?,
            Part::Notes => notes::table(&lab, &options.data)?,
            Part::Cast => cast::table(&lab, &options.data)?,
            Part::Packets => packets::table(&lab, &options.data, options.every.get())?,
        };
        println!("{table}");
    }
    Ok(())
}
