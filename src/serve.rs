//! `inkdex serve`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use inkdex_library::{Homes, Library, LibraryError, Roots, Vaults};
use inkdex_mcp::{Access, Detail, Server, serve_stdio};

use crate::failure::Failure;
use crate::output::note;
use crate::{environment, team, vaults};

/// What a server offers.
#[derive(clap::Args)]
pub struct Offer {
    /// The folders that the writing tools may read [env: WRITING_MCP_ROOTS]
    #[arg(value_name = "ROOT", value_parser = environment::any_path())]
    roots: Vec<PathBuf>,
    /// A vault for the wiki tools; repeat it for several [env: WIKI_DIR]
    #[arg(long = "wiki", value_name = "[NAME=]DIR", value_parser = environment::any_path())]
    vaults: Vec<PathBuf>,
    #[command(flatten)]
    pub wiki: vaults::Options,
    /// Leave out the tools that change files
    #[arg(long)]
    pub read_only: bool,
    /// Leave scores, hashes and sizes out of replies, unless a call asks for `detail: "full"`
    #[arg(long)]
    pub brief: bool,
}

impl Offer {
    pub fn roots(&self) -> Vec<PathBuf> {
        given(&self.roots).unwrap_or_else(environment::roots)
    }

    pub fn vaults(&self) -> Vec<PathBuf> {
        given(&self.vaults).unwrap_or_else(|| Vec::from_iter(environment::path("WIKI_DIR")))
    }

    /// Opens what is there, and says what is not. With nothing at all to serve, it fails.
    fn open(&self) -> Result<(Library, Vaults), LibraryError> {
        let library = Library::served(Roots::expecting(self.roots()), Homes::from_environment());
        let specs = self.wiki.specs(&self.vaults(), self.read_only);
        let vaults = Vaults::open_present(&library, specs.clone())?;
        if library.roots().folders().next().is_none() && vaults.all().is_empty() {
            Roots::new(self.roots())?;
            Vaults::open(&library, specs)?;
        }
        library.roots().missing().chain(vaults.missing()).for_each(|notice| note(&notice.message));
        Ok((library, vaults))
    }
}

/// The paths of an option that may repeat, unless none is meant.
fn given(paths: &[PathBuf]) -> Option<Vec<PathBuf>> {
    let meant: Vec<_> = paths.iter().filter_map(|path| environment::meant(path)).collect();
    (!meant.is_empty()).then_some(meant)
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
    let (library, vaults) = offer.open()?;
    let access = Access {
        vaults,
        author: offer.wiki.author(),
        read_only: offer.read_only,
        detail: if offer.brief { Detail::Brief } else { Detail::Full },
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
