//! A Manuskript project that is saved as one file: a ZIP archive of the project's folder.

use inkdex_text::natural_cmp;
use inkdex_text::paths::{extension_of, folder_of, name_of};
use inkdex_text::{Code, Notice};

use crate::archive::Archive;
use crate::chapters::{Rank, Stated};
use crate::project::manuskript::Header;
use crate::{Body, Content, Format, HeadingLine, Source, plain};

const INVALID: Code = Code::ProjectFileInvalid;
const SHEETS: [&str; 2] = ["world.opml", "plots.xml"];
/// A project that is saved as a folder has only its format's number in this file.
const MAX_MARKER_BYTES: u64 = 8;

pub(crate) struct Manuskript;

impl Format for Manuskript {
    fn name(&self) -> &'static str {
        "manuskript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["msk"]
    }

    /// A project's folder keeps its notes on the world and on the plots as XML.
    fn claims(&self, path: &str) -> bool {
        SHEETS.contains(&name_of(path)) || extension_of(path).eq_ignore_ascii_case("msk")
    }

    fn read(&self, source: Source) -> Result<Content, Notice> {
        let as_written = |text| Content { body: Body::Held(text), ..Content::default() };
        match source.size {
            _ if SHEETS.contains(&name_of(source.path)) => {
                plain::read_marked_up(&source, as_written)
            }
            ..=MAX_MARKER_BYTES => plain::read_decoded(&source, |_| Content::default()),
            _ => read(source),
        }
    }
}

/// A file of the outline: a scene, or the `folder.txt` of a part or a chapter.
struct Item {
    name: String,
    text: String,
}

fn read(source: Source) -> Result<Content, Notice> {
    let pattern = source.pattern;
    let mut archive = Archive::open(source, INVALID)?;
    if archive.find("MANUSKRIPT").is_none() {
        let message = "it is no project of Manuskript 0.3 or later; open it there and save it";
        return Err(Notice::new(INVALID, message));
    }
    let (outline, rest) = items(&mut archive)?;
    let infos = archive.text("infos.txt")?.unwrap_or_default();
    let title = infos.lines().find_map(|line| Some(line.strip_prefix("Title:")?.trim().to_owned()));
    let (mut text, mut content) = (String::new(), Content { title, ..Content::default() });
    for item in outline.iter().chain(&rest) {
        content.entries.push((text.len() as u64, item.name.clone()));
        text.push_str(&item.text);
        text.extend((!text.ends_with('\n')).then_some('\n'));
    }
    let mut chapter = None;
    for (index, item) in outline.iter().enumerate() {
        let (start, title) = (content.entries[index].0, item.title());
        let line = start as usize..start as usize + item.text.trim_end().len();
        let line = HeadingLine::heading(&text, line, title, 1, pattern);
        content.headings.push((start, line.title.to_string()));
        if chapter.is_some_and(|folder| item.lies_in(folder)) {
            continue;
        }
        // A folder of scenes is a chapter, and one of folders or of chapters is a part.
        let mut inside = outline[index + 1..].iter().take_while(|next| next.lies_in(item.folder()));
        let is_part = item.is_folder()
            && !line.heading.is_chapter()
            && inside.any(|next| next.is_folder() || next.is_chapter());
        chapter = (item.is_folder() && !is_part).then(|| item.folder());
        let rank = if is_part { Rank::Part } else { Rank::Chapter };
        content.stated.push(Stated { line, rank, number: None });
    }
    let parts = content.stated.iter_mut().filter(|heading| heading.rank == Rank::Part);
    parts.zip(1..).for_each(|(part, number)| part.number = Some(number));
    let notes_start = content.entries.get(outline.len()).map(|(start, _)| *start);
    Ok(Content { hash: archive.hash, notes_start, body: Body::Held(text), ..content })
}

/// The outline in order, and then what is no part of the book: sheets, and scenes that are not
/// compiled.
fn items(archive: &mut Archive) -> Result<(Vec<Item>, Vec<Item>), Notice> {
    let mut names = archive.names();
    let wanted = ["outline/", "characters/", "summary.txt", SHEETS[0], SHEETS[1]];
    names.retain(|name| wanted.iter().any(|start| name.starts_with(start)) && !name.ends_with('/'));
    names.sort_by(|a, b| {
        let [a, b] = [a, b].map(|name| name.strip_suffix("folder.txt").unwrap_or(name).split('/'));
        let first_difference = a.clone().zip(b.clone()).find(|(a, b)| a != b);
        first_difference.map_or_else(|| a.count().cmp(&b.count()), |(a, b)| natural_cmp(a, b))
    });
    let (mut outline, mut rest, mut left_out) = (Vec::new(), Vec::new(), None::<String>);
    for name in names {
        let item = Item { text: archive.text(&name)?.unwrap_or_default(), name };
        let is_compiled = Header::of(&item.text).is_some_and(|header| header.is_compiled());
        left_out.take_if(|folder| !item.lies_in(folder));
        if item.lies_in("outline") && is_compiled && left_out.is_none() {
            outline.push(item);
        } else if !item.text.trim().is_empty() {
            left_out = left_out.or(item.is_folder().then(|| item.folder().to_owned()));
            rest.push(item);
        }
    }
    Ok((outline, rest))
}

impl Item {
    fn title(&self) -> &str {
        Header::of(&self.text).map_or("", |header| header.title())
    }

    fn is_chapter(&self) -> bool {
        let heading = crate::heading::parse(self.title());
        heading.is_some_and(crate::heading::HeadingKind::is_chapter)
    }

    fn is_folder(&self) -> bool {
        name_of(&self.name) == "folder.txt"
    }

    fn folder(&self) -> &str {
        folder_of(&self.name)
    }

    fn lies_in(&self, folder: &str) -> bool {
        self.name.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
    }
}
