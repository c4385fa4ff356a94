//! `inkdex layout`.

use std::io::{self, Write};
use std::path::PathBuf;

use inkdex_library::LibraryError;
use inkdex_library::layout::{ChapterReport, LayoutReport, Role};

use crate::failure::Failure;
use crate::output::{DETAIL, PLACE, TITLE, counted, printable, show};
use crate::progress::Bar;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an InkOS book, or a folder; it is indexed first if need be
    path: PathBuf,
    /// Print the layout as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { path, json }: Arguments) -> Result<(), Failure> {
    let answer = crate::work::open(&path)?.layout(&Bar::new())?;
    let layout = &answer.found;
    if layout.roles.is_empty() {
        return Err(LibraryError::NoSources(path).into());
    }
    Ok(show(json, &answer, &layout.diagnostics, |text| describe(text, layout))?)
}

fn describe(text: &mut Vec<u8>, layout: &LayoutReport) -> io::Result<()> {
    for book in &layout.books {
        let (title, path) = (printable(&book.title), printable(&book.path));
        let chapters = counted(book.chapters.into(), "chapter");
        writeln!(text, "{TITLE}{title}{TITLE:#}  {PLACE}{path}{PLACE:#}  {chapters}")?;
        writeln!(text, "{DETAIL}{}{DETAIL:#}", printable(&book.reason))?;
        for ChapterReport { chapter, files } in &book.contents {
            let printed = chapter.number.filter(|&number| number != chapter.position);
            let printed = printed.map(|number| format!(" (numbered {number})")).unwrap_or_default();
            let files = if *files == [&*book.path] { String::new() } else { files.join(", ") };
            let title = printable(&chapter.title);
            let line =
                format!("{:>6}  {title}{printed}  {PLACE}{}", chapter.position, printable(&files));
            writeln!(text, "{line}{PLACE:#}")?;
        }
    }
    for set in &layout.passed_over {
        let (path, chapters) = (printable(&set.path), counted(set.chapters.into(), "chapter"));
        writeln!(text, "{TITLE}Passed over{TITLE:#}  {PLACE}{path}{PLACE:#}  {chapters}")?;
        writeln!(text, "  {}", printable(&set.reason))?;
        writeln!(text, "  To overrule this, put in inkdex.toml: {}", printable(&set.overrule))?;
    }
    for role in Role::ALL {
        let mut files = layout.files.iter().filter(|file| file.role == role).peekable();
        if files.peek().is_some() {
            writeln!(text, "{TITLE}{}{TITLE:#}", role.name())?;
        }
        for file in files {
            let (path, reason) = (printable(&file.path), printable(&file.reason));
            writeln!(text, "  {PLACE}{path}{PLACE:#}  {DETAIL}{reason}{DETAIL:#}")?;
        }
    }
    Ok(())
}
