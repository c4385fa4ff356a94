//! The same books saved in each format and encoding, and indexed from nothing.

use std::fmt::Write as _;
use std::fs;
use std::io::{Cursor, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::corpus::Recipe;
use crate::lab::{self, Lab, LabOptions};
use crate::process;
use crate::report::{Table, Target, megabytes};

/// How much text goes into one XHTML file of an EPUB: about a chapter.
const PAGE_BYTES: usize = 20_000;

#[derive(clap::Args)]
pub struct Options {
    /// A folder of books as UTF-8 text. Without one, a seeded corpus is made.
    corpus: Option<PathBuf>,
    #[command(flatten)]
    lab: LabOptions,
    #[command(flatten, next_help_heading = "A made corpus")]
    recipe: Recipe,
}

struct Format {
    name: &'static str,
    extension: &'static str,
    save: fn(&str) -> Result<Vec<u8>>,
    /// The share of UTF-8's speed that it should keep.
    floor: Option<f64>,
}

const FORMATS: [Format; 11] = [
    Format { name: "TXT, UTF-8", extension: "txt", save: |text| Ok(text.into()), floor: None },
    Format { name: "TXT, GB18030", extension: "txt", save: gb18030, floor: Some(0.8) },
    Format { name: "TXT, UTF-16", extension: "txt", save: utf16, floor: None },
    Format { name: "Markdown", extension: "md", save: |text| Ok(text.into()), floor: None },
    Format { name: "EPUB", extension: "epub", save: epub, floor: Some(0.5) },
    Format { name: "DOCX", extension: "docx", save: docx, floor: None },
    Format { name: "ODT", extension: "odt", save: odt, floor: None },
    Format { name: "RTF", extension: "rtf", save: rtf, floor: None },
    Format { name: "LaTeX", extension: "tex", save: latex, floor: None },
    Format { name: "Org", extension: "org", save: |text| chaptered(text, "* ", ""), floor: None },
    Format {
        name: "novelWriter",
        extension: "nwd",
        save: |text| chaptered(text, "## ", ""),
        floor: None,
    },
];

pub fn run(options: &Options) -> Result<()> {
    let lab = Lab::new(&options.lab)?;
    let corpus = options.corpus.clone().unwrap_or(lab.path("corpus"));
    if options.corpus.is_none() {
        options.recipe.write(&corpus)?;
    }
    let mut books = lab::files(&corpus)?;
    books.retain(|book| book.extension().is_some_and(|end| end == "txt" || end == "md"));
    let folders = FORMATS.iter().map(|format| lab.empty_folder(format.name));
    let folders = folders.collect::<Result<Vec<_>>>()?;
    let mut characters = 0;
    for (number, book) in books.iter().enumerate() {
        let text = fs::read_to_string(book)?;
        characters += text.chars().count() as u64;
        for (format, folder) in FORMATS.iter().zip(&folders) {
            let path = folder.join(format!("book-{number}.{}", format.extension));
            let mut file = fs::File::create(path)?;
            file.write_all(&(format.save)(&text)?)?;
            file.sync_all()?;
        }
    }

    let runs = process::race(lab.runs, &folders, |folder| {
        lab.index(folder, &lab.empty_folder("indexes")?, &[])
    })?;
    let title = format!(
        "{} books, {:.1} million characters, median of {}",
        books.len(),
        megabytes(characters),
        lab.runs
    );
    let mut table =
        Table::new(title, &["", "Source MB", "M chars/s", "Of UTF-8", "CPU s", "Peak MB"]);
    let mut targets = Table::of_targets();
    for ((format, folder), run) in FORMATS.iter().zip(&folders).zip(&runs) {
        let report: Value = serde_json::from_str(&run.stdout)?;
        ensure!(report["files"] == books.len(), "{}: {}", format.name, report["problems"]);
        let share = runs[0].seconds / run.seconds;
        table.row([
            format.name.into(),
            format!("{:.1}", megabytes(lab::folder_bytes(folder)?)),
            format!("{:.1}", megabytes(characters) / run.seconds),
            format!("{share:.2}"),
            format!("{:.2}", run.cpu_seconds),
            format!("{:.0}", megabytes(run.peak_bytes)),
        ]);
        if let Some(floor) = format.floor {
            targets.target(&format!("{} / UTF-8", format.name), share, Target::AtLeast(floor));
        }
    }
    print!("{table}\n{targets}");
    Ok(())
}

pub fn gb18030(text: &str) -> Result<Vec<u8>> {
    Ok(encoding_rs::GB18030.encode(text).0.into_owned())
}

fn utf16(text: &str) -> Result<Vec<u8>> {
    Ok([0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect())
}

/// Hard-wrapped text has a blank line between paragraphs; other text has one paragraph a line.
fn plain_paragraphs(text: &str) -> impl Iterator<Item = String> {
    let is_wrapped = text.len() / text.lines().count().max(1) < 80;
    let paragraphs = text.split(if is_wrapped { "\n\n" } else { "\n" });
    paragraphs.map(str::trim).filter(|text| !text.is_empty()).map(|text| text.replace('\n', " "))
}

/// The paragraphs as XML holds them.
fn paragraphs(text: &str) -> impl Iterator<Item = String> {
    plain_paragraphs(text).map(|text| text.replace('&', "&amp;").replace('<', "&lt;"))
}

pub fn epub(text: &str) -> Result<Vec<u8>> {
    let mut pages = vec![String::new()];
    for paragraph in paragraphs(text) {
        match pages.last_mut().filter(|page| page.len() < PAGE_BYTES) {
            Some(page) => writeln!(page, "<p>{paragraph}</p>")?,
            None => pages.push(format!("<p>{paragraph}</p>\n")),
        }
    }
    let (mut items, mut spine, mut links) = (String::new(), String::new(), String::new());
    let mut entries = Vec::new();
    for (page, body) in pages.iter().enumerate() {
        write!(
            items,
            r#"<item id="p{page}" href="{page}.xhtml" media-type="application/xhtml+xml"/>"#
        )?;
        write!(spine, r#"<itemref idref="p{page}"/>"#)?;
        write!(links, r#"<li><a href="{page}.xhtml">Chapter {}</a></li>"#, page + 1)?;
        entries.push((
            format!("{page}.xhtml"),
            format!("<html><head><title/></head><body>{body}</body></html>"),
        ));
    }
    items += r#"<item id="nav" href="nav.xhtml" properties="nav"/>"#;
    let container =
        r#"<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>"#;
    entries.extend([
        ("META-INF/container.xml".into(), container.into()),
        (
            "book.opf".into(),
            format!("<package><manifest>{items}</manifest><spine>{spine}</spine></package>"),
        ),
        ("nav.xhtml".into(), format!(r#"<nav epub:type="toc"><ol>{links}</ol></nav>"#)),
    ]);
    zip(&entries)
}

fn docx(text: &str) -> Result<Vec<u8>> {
    const START: &str = r#"<w:p w:rsidR="00A1B2C3"><w:pPr><w:pStyle w:val="Body"/></w:pPr><w:r><w:t xml:space="preserve">"#;
    let body: String = paragraphs(text)
        .flat_map(|text| [START.into(), text, "</w:t></w:r></w:p>".into()])
        .collect();
    zip(&[(
        "word/document.xml".into(),
        format!("<w:document><w:body>{body}</w:body></w:document>"),
    )])
}

fn odt(text: &str) -> Result<Vec<u8>> {
    let paragraph = |text| format!(r#"<text:p text:style-name="P1">{text}</text:p>"#);
    let body: String = paragraphs(text).map(paragraph).collect();
    zip(&[(
        "content.xml".into(),
        format!("<office:body><office:text>{body}</office:text></office:body>"),
    )])
}

/// With a Unicode escape for each character outside ASCII, as Scrivener writes it.
fn rtf(text: &str) -> Result<Vec<u8>> {
    let mut rtf = String::from(r"{\rtf1\ansi\ansicpg1252\uc1{\fonttbl{\f0\fcharset0 Times;}}");
    for paragraph in plain_paragraphs(text) {
        rtf += r"\pard\plain{\f0\fs24 ";
        for unit in paragraph.encode_utf16() {
            match u8::try_from(unit).ok().filter(u8::is_ascii).map(char::from) {
                Some(sign @ ('\\' | '{' | '}')) => rtf.extend(['\\', sign]),
                Some(plain) => rtf.push(plain),
                None => write!(rtf, r"\u{}?", unit as i16)?,
            }
        }
        rtf += "}\\par\n";
    }
    Ok((rtf + "}").into())
}

fn latex(text: &str) -> Result<Vec<u8>> {
    let typed = [("%", r"\%"), ("&", r"\&"), ("“", "``"), ("”", "''"), ("—", "---")];
    let text = typed.iter().fold(text.to_owned(), |text, (sign, typed)| text.replace(sign, typed));
    chaptered(&text, r"\chapter{", "}")
}

/// The paragraphs, with a heading between `opener` and `closer` for about every chapter's length.
fn chaptered(text: &str, opener: &str, closer: &str) -> Result<Vec<u8>> {
    let (mut saved, mut chapters) = (String::new(), 0);
    for paragraph in plain_paragraphs(text) {
        if saved.len() >= chapters * PAGE_BYTES {
            chapters += 1;
            writeln!(saved, "{opener}Chapter {chapters}{closer}\n")?;
        }
        writeln!(saved, "{paragraph}\n")?;
    }
    Ok(saved.into())
}

fn zip(entries: &[(String, String)]) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(name, zip::write::SimpleFileOptions::default())?;
        zip.write_all(text.as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}
