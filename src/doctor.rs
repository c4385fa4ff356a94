//! `inkdex doctor`.

use std::io::{self, Write};
use std::path::PathBuf;

use inkdex_library::{Examination, Finding, Level};

use crate::failure::Failure;
use crate::output::{DETAIL, ERROR, NOTICE, TITLE, printable, show};
use crate::{environment, work};

#[derive(clap::Args)]
pub struct Arguments {
    /// The works to examine [default: WRITING_MCP_ROOTS and WIKI_DIR, or else this folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let (vault, vault_index) = (environment::path("WIKI_DIR"), environment::path("WIKI_INDEX_DB"));
    let mut paths = arguments.paths;
    if paths.is_empty() {
        paths.extend(environment::roots().into_iter().chain(vault.clone()));
    }
    if paths.is_empty() {
        paths.push(".".into());
    }
    let library = work::library();
    let vault = vault.and_then(|vault| vault.canonicalize().ok());
    let examine = |path: &PathBuf| {
        let is_vault = vault.is_some() && path.canonicalize().ok() == vault;
        library.examine(path, vault_index.as_deref().filter(|_| is_vault))
    };
    let examinations: Vec<_> = paths.iter().flat_map(examine).collect();
    show(arguments.json, &examinations, &[], |text| {
        examinations.iter().try_for_each(|examination| describe(text, examination))
    })?;
    if examinations.iter().any(Examination::has_error) { Err(Failure::Reported) } else { Ok(()) }
}

fn describe(text: &mut Vec<u8>, examination: &Examination) -> io::Result<()> {
    writeln!(text, "{TITLE}{}{TITLE:#}", printable(&examination.path))?;
    for Finding { check, level, message, remedy } in &examination.findings {
        let (style, label) = match level {
            Level::Ok => (DETAIL, "ok"),
            Level::Warning => (NOTICE, "warning"),
            Level::Error => (ERROR, "error"),
        };
        writeln!(text, "  {style}{label:<8}{style:#} {check:<9} {}", printable(message))?;
        remedy.iter().try_for_each(|remedy| writeln!(text, "{:21}{remedy}", ""))?;
    }
    Ok(())
}
