//! A seeded vault. Each note has front matter, two paragraphs and three links, one in fifty of
//! them dead.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use inkdex_baselines::Language;

use super::invent;

const NOTES_PER_FOLDER: usize = 1_000;
pub const TAGS: usize = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum NoteSize {
    /// About 350 bytes: each paragraph is one sentence.
    Tiny,
    /// About 1.2 KB.
    Small,
}

pub fn name(note: usize) -> String {
    format!("note-{note}")
}

pub fn path(note: usize) -> String {
    format!("topic-{}/{}.md", note / NOTES_PER_FOLDER, name(note))
}

/// Returns three words from each note.
pub fn write(folder: &Path, notes: usize, size: NoteSize) -> Result<Vec<String>> {
    let mut rng = Rng::with_seed(1);
    let bytes = notes as u64 * if size == NoteSize::Tiny { 400 } else { 1_500 };
    let prose = invent::prose(Language::English, bytes, &mut rng);
    let paragraphs: Vec<&str> = match size {
        NoteSize::Tiny => prose.iter().flat_map(|text| text.split_inclusive(". ")).collect(),
        NoteSize::Small => prose.iter().map(String::as_str).collect(),
    };
    let tags: Vec<String> = (0..TAGS).map(|tag| format!("tag-{tag}")).collect();
    fs::write(folder.join("SCHEMA.md"), format!("## Tag Taxonomy\n- All: {}\n", tags.join(", ")))?;
    let mut queries = Vec::new();
    for (note, paragraphs) in paragraphs.chunks_exact(2).take(notes).enumerate() {
        let words: Vec<&str> =
            paragraphs[0].split([' ', ',', '.']).filter(|word| !word.is_empty()).collect();
        let [a, b, c] = [(); 3].map(|()| name(rng.usize(..notes + notes / 50)));
        let (title, [one, other]) =
            (words[..3].join(" "), [(); 2].map(|()| &tags[rng.usize(..TAGS)]));
        let text = format!(
            "---\ntitle: {title}\ncreated: 2026-01-05\nupdated: 2026-02-11\ntype: concept\ntags: [{one}, {other}]\n---\n\n\
             # {title}\n\n{} See [[{a}]].\n\n## Details\n\n{} Compare [[{b}|this]] and [[{c}#Details]].\n",
            paragraphs[0], paragraphs[1]
        );
        let file = folder.join(path(note));
        fs::create_dir_all(file.parent().context("a note outside any folder")?)?;
        fs::write(file, text)?;
        queries.push([(); 3].map(|()| words[rng.usize(..words.len())]).join(" "));
    }
    Ok(queries)
}
