//! `inkdex check`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use inkdex_library::pipeline::decode;
use inkdex_library::story::{CheckRequest, Checked, Finding};
use inkdex_library::{Answer, Code, Work};

use crate::between;
use crate::evidence::{from_here, list_books, write_place};
use crate::failure::Failure;
use crate::output::{DETAIL, TITLE, counted, printable, show};
use crate::progress::Bar;
use crate::work::WorkArguments;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file, an InkOS book, or a folder; it is indexed first if need be
    path: PathBuf,
    /// A text file, or - for standard input; without one, the saved chapters are checked
    draft: Option<PathBuf>,
    /// The chapter that the draft is or replaces, or the saved one to check: a position, or a label
    /// such as "Chapter 23"
    #[arg(long, visible_alias = "chapter", value_name = "CHAPTER")]
    target_chapter: Option<String>,
    /// Picks the book where there are several, or the saved files to check
    #[arg(long = "path", value_name = "PART")]
    part: Option<String>,
    /// The most findings to print
    #[arg(long, value_name = "N", default_value = "100", value_parser = between(1, 100_000))]
    limit: usize,
    /// Print the tool's data as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { path, draft, part, limit, .. } = arguments;
    let scope = WorkArguments { path: path.clone(), part: part.clone(), until_chapter: None };
    let target_chapter = scope.position_of(arguments.target_chapter.as_deref())?;
    let request = CheckRequest { text: None, target_chapter, path: part.clone(), limit: *limit };
    let (work, answer) = scope.ask(|work| match draft {
        Some(draft) => check_file(work, draft, request),
        None => Ok(work.check(&request, &Bar::new())?),
    })?;
    let (root, checked) = (from_here(&work.location().root), &answer.found);
    let draft = draft.as_deref().unwrap_or(path);
    show(arguments.json, &answer, &checked.diagnostics, |text| {
        describe(text, root, draft, checked)
    })?;
    let is_clean = checked.finding_count == 0 && checked.chapters_checked > 0;
    if is_clean { Ok(()) } else { Err(Failure::Reported) }
}

/// Checks a file as the chapter that it already is, so that it does not repeat itself; or else as a draft.
fn check_file(
    work: &Arc<Work>,
    file: &Path,
    request: CheckRequest,
) -> Result<Answer<Checked>, Failure> {
    let [real, root] = [file, &work.location().root].map(|path| path.canonicalize().ok());
    let inside = real
        .zip(root)
        .and_then(|(real, root)| Some(real.strip_prefix(root).ok()?.to_str()?.to_owned()));
    if let Some(path) = inside.filter(|_| request.target_chapter.is_none()) {
        match work.check(&CheckRequest { path: Some(path), ..request.clone() }, &Bar::new()) {
            Ok(answer) if answer.found.chapters_checked > 0 => return Ok(answer),
            Err(error) if error.code() != Code::PathNotFound => return Err(error.into()),
            _ => {}
        }
    }
    Ok(work.check(&CheckRequest { text: Some(read(file)?), ..request }, &Bar::new())?)
}

fn read(file: &Path) -> Result<String, Failure> {
    let refuse =
        |why: String| Failure::wrong_call(format!("cannot check {}: {why}", file.display()));
    let source: Box<dyn Read> = match file == "-" {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(file).map_err(|error| refuse(error.to_string()))?),
    };
    // UTF-16 takes twice the bytes of the same English in UTF-8.
    let (most, mut bytes) = (CheckRequest::MOST_BYTES * 2, Vec::new());
    source
        .take(most as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| refuse(error.to_string()))?;
    let text = decode(&bytes, None).text;
    match () {
        () if text.contains('\0') => Err(refuse(
            "it is not plain text; save it in the book's folder, or export it as text".into(),
        )),
        () if bytes.len() > most || text.len() > CheckRequest::MOST_BYTES => Err(refuse(
            "it is over 200 KB; check it a chapter at a time, or save it in the book's folder"
                .into(),
        )),
        () if text.trim().is_empty() => Err(refuse("it is empty".into())),
        () => Ok(text.into_owned()),
    }
}

fn describe(text: &mut Vec<u8>, root: &Path, draft: &Path, checked: &Checked) -> io::Result<()> {
    list_books(text, &checked.ambiguous)?;
    for Finding { id, kind, line, text: words, message, relative_path, evidence, .. } in
        &checked.findings
    {
        write_place(
            text,
            &relative_path.as_ref().map_or(draft.into(), |path| root.join(path)),
            *line,
        )?;
        writeln!(text, "  {TITLE}{}{TITLE:#}  {}", <&str>::from(kind), printable(message))?;
        writeln!(text, "  {}", printable(words))?;
        if let Some(evidence) = evidence {
            write!(text, "  ")?;
            write_place(text, &root.join(&evidence.relative_path), evidence.start_line)?;
            writeln!(
                text,
                "  {}",
                printable(&Vec::from_iter(evidence.excerpt.split_whitespace()).join(" "))
            )?;
        }
        writeln!(text, "  {DETAIL}id {}{DETAIL:#}\n", printable(id))?;
    }
    if checked.chapters_checked == 0 {
        return Ok(());
    }
    let [findings, chapters] =
        [(checked.finding_count, "finding"), (checked.chapters_checked, "chapter")]
            .map(|(count, noun)| counted(count as u64, noun));
    write!(text, "{findings} in {chapters}")?;
    if checked.findings.len() < checked.finding_count {
        write!(text, ", {} shown", checked.findings.len())?;
    }
    if checked.dismissed > 0 {
        write!(text, ", {} dismissed", checked.dismissed)?;
    }
    writeln!(text)
}
