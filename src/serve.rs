//! `inkdex serve`.

use std::path::PathBuf;
use std::time::Duration;

use inkdex_library::{Homes, Library, Roots};
use inkdex_mcp::{Access, Server, serve_stdio};

use crate::failure::Failure;
use crate::team;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folders that the writing tools may read [env: WRITING_MCP_ROOTS]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// A vault for the wiki tools; repeat it for several [env: WIKI_DIR]
    #[arg(long = "wiki", value_name = "[NAME=]DIR")]
    vaults: Vec<PathBuf>,
    #[command(flatten)]
    wiki: crate::wiki::Options,
    /// Leave out the tools that change files
    #[arg(long)]
    read_only: bool,
    /// How long a call waits for indexing before it is told to come back
    #[arg(long, value_name = "SECONDS", default_value_t = Access::PATIENCE.as_secs())]
    wait: u64,
    #[command(flatten)]
    team: team::Arguments,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let address = arguments.team.address()?;
    let folders =
        if arguments.roots.is_empty() { roots_from_environment() } else { arguments.roots };
    let library = Library::served(Roots::new(folders)?, Homes::from_environment());
    let access = Access {
        vaults: arguments.wiki.open(&library, &arguments.vaults, arguments.read_only)?,
        author: arguments.wiki.author(),
        read_only: arguments.read_only,
        patience: Duration::from_secs(arguments.wait),
        ..Access::new(library)
    };
    match address {
        Some(address) => team::run(Server::new(access), address, arguments.team),
        None => Ok(serve_stdio(Server::new(access))?),
    }
}

/// Joined as in `PATH`; entries are trimmed and blank ones ignored.
pub fn roots_from_environment() -> Vec<PathBuf> {
    let joined = std::env::var_os("WRITING_MCP_ROOTS").unwrap_or_default();
    std::env::split_paths(&joined)
        .map(|path| path.to_str().map_or_else(|| path.clone(), |text| text.trim().into()))
        .filter(|path| !path.as_os_str().is_empty())
        .collect()
}
