//! The quality of answers on judged data, through the real tools.

mod judged;
mod ranking;

use std::path::PathBuf;

use anyhow::Result;

use crate::lab::{Lab, LabOptions};

#[derive(clap::Args)]
pub struct Options {
    /// A folder that holds the unpacked `judged-*` sets.
    data: PathBuf,
    #[command(flatten)]
    lab: LabOptions,
}

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    println!("{}", ranking::table(&lab, &options.data)?);
    Ok(())
}
