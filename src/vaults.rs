//! The options by which a command is given its vaults.

use std::path::{Path, PathBuf};

use inkdex_library::wiki::WikiOptions;
use inkdex_library::{Library, LibraryError, VaultSpec, Vaults};

use crate::environment;

#[derive(clap::Args, Default)]
#[group(id = "wiki_options")]
pub struct Options {
    /// The name that writes are logged under, and the `author` of new notes
    #[arg(long, value_name = "NAME", env = "WIKI_AUTHOR")]
    author: Option<String>,
    /// Commit each write to the vault's Git repository
    #[arg(long)]
    git: bool,
    /// A SCHEMA.md whose tags and types are valid in every vault
    #[arg(long, value_name = "FILE", value_parser = environment::any_path())]
    shared_schema: Option<PathBuf>,
    /// Where the index of the (first) vault goes [env: WIKI_INDEX_DB]
    #[arg(long, value_name = "FILE", value_parser = environment::any_path())]
    index_db: Option<PathBuf>,
}

impl Options {
    pub fn author(&self) -> Option<String> {
        self.author.as_deref().map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned)
    }

    /// Opens each `DIR` or `NAME=DIR`.
    pub fn open(
        &self,
        library: &Library,
        given: &[PathBuf],
        read_only: bool,
    ) -> Result<Vaults, LibraryError> {
        Vaults::open(library, self.specs(given, read_only))
    }

    pub fn specs(&self, given: &[PathBuf], read_only: bool) -> Vec<VaultSpec> {
        let mut index_file =
            given_path(&self.index_db).or_else(|| environment::path("WIKI_INDEX_DB"));
        let shared_schema = given_path(&self.shared_schema);
        let options = WikiOptions { read_only, git: self.git, shared_schema };
        let specs = given.iter().map(|given| {
            let (name, folder) = named(given);
            VaultSpec { name, folder, index_file: index_file.take(), options: options.clone() }
        });
        specs.collect()
    }
}

fn given_path(option: &Option<PathBuf>) -> Option<PathBuf> {
    option.as_deref().and_then(environment::meant)
}

fn named(given: &Path) -> (Option<String>, PathBuf) {
    match given.to_str().and_then(|text| text.split_once('=')) {
        Some((name, folder))
            if !name.is_empty() && !name.contains(['/', '\\']) && !given.is_dir() =>
        {
            (Some(name.into()), folder.into())
        }
        _ => (None, given.into()),
    }
}
