//! `inkdex serve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use inkdex_library::{Homes, Library, Roots};
use inkdex_mcp::{Access, Server, serve_stdio};

use crate::failure::Failure;
use crate::output::note;
use crate::{environment, team, vaults};

/// What a server offers.
#[derive(clap::Args)]
pub struct Offer {
    /// The folders that the writing tools may read [env: WRITING_MCP_ROOTS]
    #[arg(value_name = "ROOT")]
    roots: Vec<PathBuf>,
    /// A vault for the wiki tools; repeat it for several [env: WIKI_DIR]
    #[arg(long = "wiki", value_name = "[NAME=]DIR")]
    vaults: Vec<PathBuf>,
    #[command(flatten)]
    pub wiki: vaults::Options,
    /// Leave out the tools that change files
    #[arg(long)]
    pub read_only: bool,
}

impl Offer {
    pub fn roots(&self) -> Vec<PathBuf> {
        if self.roots.is_empty() { environment::roots() } else { self.roots.clone() }
    }

    pub fn vaults(&self) -> Vec<PathBuf> {
        if self.vaults.is_empty() {
            Vec::from_iter(environment::path("WIKI_DIR"))
        } else {
            self.vaults.clone()
        }
    }
}

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    offer: Offer,
    /// How long a call waits for indexing before it is told to come back
    #[arg(long, value_name = "SECONDS", default_value_t = Access::PATIENCE.as_secs())]
    wait: u64,
    #[command(flatten)]
    team: team::Arguments,
}

pub fn run(Arguments { offer, wait, team }: Arguments) -> Result<(), Failure> {
    let address = team.address()?;
    let library = Library::served(Roots::new(offer.roots())?, Homes::from_environment());
    let access = Access {
        vaults: offer.wiki.open(&library, &offer.vaults(), offer.read_only)?,
        author: offer.wiki.author(),
        read_only: offer.read_only,
        patience: Duration::from_secs(wait),
        ..Access::new(library)
    };
    match address {
        Some(address) => team::run(Server::new(access), address, team),
        None => {
            if io::stdin().is_terminal() {
                note("waiting for an MCP client on standard input; `inkdex setup` connects one");
            }
            Ok(serve_stdio(Server::new(access))?)
        }
    }
}
