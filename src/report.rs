//! `inkdex report`: one HTML page about a novel or a vault, which works offline.

mod network;
mod novel;
mod page;
mod vault;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use inkdex_library::story::CheckRequest;
use inkdex_library::wiki::{Reply, WikiOptions, Window};
use inkdex_library::{LibraryError, Vault, VaultSpec, Work};

use crate::failure::Failure;
use crate::progress::Bar;
use crate::work::{WorkArguments, library};

const MOST_FINDINGS: usize = 200;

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
    let book = overview.map_err(|several| {
        let books: Vec<&str> = several.ambiguous.iter().map(|book| book.title.as_str()).collect();
        Failure::wrong_call(format!(
            "a report is of one book; choose it with --path:\n{}",
            books.join("\n")
        ))
    })?;
    // The check reads the whole book and its notes, which a cut must not give away.
    let request =
        CheckRequest { path: scope.part.clone(), limit: MOST_FINDINGS, ..CheckRequest::default() };
    let checked = (!book.is_cut).then(|| work.check(&request, &Bar::new())).transpose()?;
    let checked = checked.map(|answer| answer.found).filter(|it| it.chapters_checked > 0);
    let title = if book.title.is_empty() { &work.location().name() } else { &book.title };
    Ok(novel::render(&book, checked.as_ref(), title))
}
