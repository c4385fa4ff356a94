//! `inkdex report`: one HTML page about a novel or a vault, which works offline.

mod network;
mod novel;
mod page;
mod vault;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use inkdex_library::wiki::{Reply, WikiOptions, Window};
use inkdex_library::{LibraryError, Vault, VaultSpec, Work};

use crate::failure::Failure;
use crate::progress::Bar;
use crate::work::{WorkArguments, library};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    scope: WorkArguments,
    /// The .html file to write
    #[arg(long, short, value_name = "FILE", value_parser = html_file)]
    output: PathBuf,
    /// Report on it as a vault, though it reads as a story
    #[arg(long, conflicts_with_all = ["part", "until_chapter"])]
    vault: bool,
}

/// No source has this ending, so a slip of the hand cannot overwrite one.
fn html_file(name: &str) -> Result<PathBuf, &'static str> {
    let is_html = [".html", ".htm"].iter().any(|ending| name.to_lowercase().ends_with(ending));
    is_html.then(|| name.into()).ok_or("the name must end in .html")
}

pub fn run(Arguments { scope, output, vault }: Arguments) -> Result<(), Failure> {
    let is_of_book = scope.part.is_some() || scope.until_chapter.is_some() || !scope.path.is_dir();
    let (_, page) =
        scope.ask(|work| match vault || !is_of_book && !work.is_story(&Bar::new())? {
            true => Ok(of_vault(work)?),
            false => of_novel(work, &scope),
        })?;
    Ok(fs::write(&output, page).map_err(LibraryError::at(&output))?)
}

fn of_vault(work: &Work) -> Result<String, LibraryError> {
    let options = WikiOptions { read_only: true, ..WikiOptions::default() };
    let spec =
        VaultSpec { name: None, folder: work.location().root.clone(), index_file: None, options };
    let vault = Vault::open(&library(), spec)?;
    let (bar, name) = (Bar::new(), work.location().name());
    let session = vault.session(&bar, None);
    let findings = session.lint(Window::ALL)?.found.items;
    Ok(session.view(|view| vault::render(view, &findings, &name).map(Reply::new))?.found)
}

fn of_novel(work: &Arc<Work>, scope: &WorkArguments) -> Result<String, Failure> {
    let overview = work.overview(scope.part.as_deref(), scope.until()?, &Bar::new())?;
    match overview {
        Ok(overview) if overview.title.is_empty() => {
            Ok(novel::render(&overview, &work.location().name()))
        }
        Ok(overview) => Ok(novel::render(&overview, &overview.title)),
        Err(several) => {
            let books: Vec<&str> =
                several.ambiguous.iter().map(|book| book.title.as_str()).collect();
            Err(Failure::wrong_call(format!(
                "a report is of one book; choose it with --path:\n{}",
                books.join("\n")
            )))
        }
    }
}
