//! What a worker records of one file, so that the layout never reads a file again.
//!
//! Invariant: facts depend on that file alone, and cost a bounded sample of it. A note that links
//! to other notes and has no chapters has none, so a vault pays nothing for them.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use inkdex_formats::Manifest;
use inkdex_storage::{Document, LinkKind, Note, Preset};
use inkdex_text::fold_char;
use inkdex_text::paths::stem_of;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};

use crate::names;
use crate::set::Heading;
use crate::texture::{Texture, sample};

/// The sentences of this much of a file's start go into its sketch.
const SKETCHED_BYTES: usize = 48 << 10;
/// A sentence is known by this many bytes before its full stop.
const SENTENCE_END_BYTES: usize = 24;
/// A larger file is not looked through for a list of files.
const MOST_LIST_BYTES: usize = 128 << 10;

/// One file as it was read.
pub struct FileText<'a> {
    /// Its path in the work.
    pub path: &'a str,
    /// What its place dictates.
    pub preset: &'a Preset,
    /// The title that it states, or else its name.
    pub title: &'a str,
    /// Its text, or the first megabyte or two of a long one.
    pub text: &'a str,
    /// The length of its whole text in bytes.
    pub length: u64,
    /// Its documents, each with its start.
    pub documents: &'a [(u64, Document)],
    /// The headings that its format marks, each with its start.
    pub headings: &'a [(u64, String)],
    /// Its front matter and links, if it is Markdown.
    pub note: Option<&'a Note>,
    /// What it lists, if it is a writing tool's manifest.
    pub manifest: Option<&'a Manifest>,
}

/// The evidence that one file gives of what it is.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    pub(crate) texture: Texture,
    pub(crate) length: u64,
    /// Its front matter has a wiki's `type` and tags.
    pub(crate) is_wiki_page: bool,
    /// It uses the words of those who judge a text.
    pub(crate) is_criticism: bool,
    pub(crate) opens_with_heading: bool,
    /// The number of its last numbered chapter.
    pub(crate) last_number: Option<u32>,
    /// The heading of its last chapter, if its own headings divide it.
    pub(crate) last_heading: Option<Box<Heading>>,
    /// Its place among its neighbours, as its front matter states it.
    pub(crate) order: Option<u32>,
    /// Hashes of the names that it uses most, the commonest first; 0 for none.
    pub(crate) people: [u16; 6],
    /// The least hashes of its sentences; 0 for none. Texts that share sentences share some.
    pub(crate) sketch: [u32; 8],
    /// The files that it lists, as written, if they may be a book's.
    pub(crate) listed: Vec<String>,
    pub(crate) manifest: Option<Manifest>,
}

impl Facts {
    /// The facts of a file, or `None` for a wiki's note, of which the layout needs none.
    pub fn of(file: &FileText) -> Option<Self> {
        let labels = || file.documents.iter().filter_map(|(_, document)| document.chapter.as_ref());
        let has_chapters = labels().next().is_some();
        let stem = stem_of(file.path);
        let is_in_wiki = |note: &Note| {
            note.links.iter().any(|link| link.kind == LinkKind::Wiki) || is_wiki_page(note)
        };
        let may_be_in_book = has_chapters || file.path.split('/').any(names::is_chapter_or_scene);
        let may_list_book = file.manifest.is_some() || names::is_contents(stem);
        if !may_be_in_book && !may_list_book && file.note.is_some_and(is_in_wiki) {
            return None;
        }
        let body_start = file.note.map_or(0, |note| note.body_start as usize);
        let (front, body) = file.text.split_at_checked(body_start).unwrap_or(("", file.text));
        let is_read_closely = may_be_in_book
            || file.note.is_none()
            || body.len() > SKETCHED_BYTES
            || names::in_run(stem).is_some();
        let texture = if is_read_closely { Texture::of(body) } else { Texture::at_a_glance(body) };
        let mut facts = Self {
            texture,
            length: file.length.saturating_sub(front.len() as u64),
            is_wiki_page: file.note.is_some_and(is_wiki_page),
            opens_with_heading: file.headings.first().is_some_and(|(start, _)| {
                body.get(..(*start as usize).saturating_sub(front.len()))
                    .is_some_and(|before| before.lines().all(is_blank_or_attributes))
            }),
            last_number: labels().rev().find_map(|label| label.number),
            last_heading: file
                .documents
                .iter()
                .rev()
                .filter(|(_, it)| it.piece.is_some())
                .find_map(|(_, it)| {
                    Some(Box::new(Heading { label: it.chapter.clone()?, title: it.title.clone() }))
                }),
            order: stated_order(front),
            manifest: file.manifest.cloned(),
            ..Self::default()
        };
        if texture == Texture::Narrative || has_chapters && texture != Texture::Lists {
            facts.sketch = sketch(body);
            facts.people = if is_read_closely { people(body) } else { facts.people };
        }
        if texture != Texture::Narrative && body.len() <= MOST_LIST_BYTES {
            facts.is_criticism = is_criticism(body);
            facts.listed = listed(stem, body, file.note);
        }
        Some(facts)
    }

    /// The bytes that the index keeps.
    pub fn encode(&self) -> Box<[u8]> {
        postcard::to_stdvec(self).unwrap_or_default().into()
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub(crate) fn sentences(&self) -> impl Iterator<Item = u32> {
        self.sketch.into_iter().filter(|&hash| hash != 0)
    }

    /// Whether the two files have much of their text in common.
    pub(crate) fn shares_text_with(&self, other: &Self) -> bool {
        self.sentences().filter(|hash| other.sketch.contains(hash)).count() >= 3
    }
}

/// Whether a note's front matter has both a wiki's own `type` and tags.
pub(crate) fn is_wiki_page(note: &Note) -> bool {
    note.kind.as_deref().is_some_and(|kind| !names::is_manuscript_type(kind))
        && (note.has_key("tags") || note.has_key("id"))
}

fn stated_order(front_matter: &str) -> Option<u32> {
    let keys = ["order", "weight", "position", "sequence", "nav_order", "sidebar_position"];
    let mut fields = front_matter.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = fields.find(|(key, _)| keys.contains(key))?;
    value.trim().trim_matches(['"', '\'']).parse().ok()
}

/// Capitalised words inside a sentence, and pairs of Han characters that open a clause.
fn people(body: &str) -> [u16; 6] {
    /// Characters with which clauses open and names do not.
    const COMMON: &str = "他她它我你您这那的了是不一在但可然如因所而就又也还只没有都很再才却便被把从对像说看什怎为于此现已突众两三每当等虽或其并自让要会能好啊嗯谁们个时后来去原次忽正今";
    const TITLES: [&str; 12] = [
        "Mr", "Mrs", "Miss", "Sir", "Lord", "Lady", "God", "Dr", "King", "Captain", "English",
        "The",
    ];
    let mut counts: HashMap<u16, u32> = HashMap::default();
    let mut count = |hash: u64| *counts.entry((hash as u16).max(1)).or_default() += 1;
    let is_han = |c: char| ('\u{4e00}'..='\u{9fff}').contains(&c);
    for window in sample(body) {
        let mut before = ['\n'; 2];
        for (at, character) in window.char_indices() {
            if is_han(character) {
                if is_han(before[1]) && !is_han(before[0]) {
                    let pair = [before[1], character].map(|c| fold_char(c).unwrap_or(c));
                    if !pair.iter().any(|&c| COMMON.contains(c)) {
                        count(FixedState::default().hash_one(pair));
                    }
                }
            } else if before[1] == ' '
                && character.is_uppercase()
                && !".!?\"”\n #".contains(before[0])
            {
                let word = window[at..].split(|c: char| !c.is_alphabetic()).next().unwrap_or("");
                if word.len() > 2 && word.ends_with(char::is_lowercase) && !TITLES.contains(&word) {
                    count(FixedState::default().hash_one(word));
                }
            }
            before = [before[1], character];
        }
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(hash, count)| (std::cmp::Reverse(count), hash));
    std::array::from_fn(|rank| counts.get(rank).map_or(0, |&(hash, _)| hash))
}

fn sketch(body: &str) -> [u32; 8] {
    let bytes = &body.as_bytes()[..body.len().min(SKETCHED_BYTES)];
    let mut least = [u32::MAX; 8];
    // 0x82 ends `。`, and a few other characters, which serve as well.
    for end in memchr::memchr2_iter(b'.', 0x82, bytes).filter(|&end| end >= SENTENCE_END_BYTES) {
        let mut words = [0; SENTENCE_END_BYTES];
        words.copy_from_slice(&bytes[end - SENTENCE_END_BYTES..end]);
        let words = words.map(|byte| if byte == b'\n' { b' ' } else { byte });
        let hash = FixedState::default().hash_one(words) as u32;
        if hash < least[7] && !least.contains(&hash) {
            least[7] = hash;
            least.sort_unstable();
        }
    }
    least.map(|hash| if hash == u32::MAX { 0 } else { hash })
}

fn is_criticism(body: &str) -> bool {
    const ENGLISH: &str = "pacing score verdict issues suggest recommend strengths weakness severity reviewer critique";
    const CHINESE: &str = "审查 评分 建议 问题 结论 优点 不足 修改 严重 评价 通过 检查";
    static FINDERS: LazyLock<[Vec<Finder>; 2]> =
        LazyLock::new(|| [ENGLISH, CHINESE].map(|all| all.split(' ').map(Finder::new).collect()));
    let opening = body.as_bytes()[..body.len().min(1024)].to_ascii_lowercase();
    let is_used = |word: &&Finder| word.find(&opening).is_some();
    let mut languages = FINDERS.iter().take(if opening.is_ascii() { 1 } else { 2 });
    languages.any(|words| words.iter().filter(is_used).count() >= 4)
}

/// The links of a contents page, the lines of a bare list of files, or the files that any other
/// text names as chapters.
fn listed(stem: &str, body: &str, note: Option<&Note>) -> Vec<String> {
    let mut is_contents = names::is_contents(stem);
    let links = note.iter().flat_map(|note| &note.links);
    let mut listed: Vec<&str> = links.map(|link| link.target.as_str()).collect();
    let names_files = |text: &&str| text.contains(".md") || text.contains(".txt");
    if listed.len() < 2 && names_files(&body) {
        let cells = body.lines().filter(names_files).flat_map(|line| line.split(['|', '`', '"']));
        let cells = cells.map(|cell| cell.trim().trim_start_matches(['-', '*', ' ']));
        listed = cells.filter(|cell| cell.ends_with(".md") || cell.ends_with(".txt")).collect();
        is_contents |= listed.iter().map(|path| path.len()).sum::<usize>() * 3 > body.len() * 2;
    }
    listed.retain(|path| is_contents || path.split('/').any(names::is_chapter_or_scene));
    if listed.len() < 2 { Vec::new() } else { listed.into_iter().map(String::from).collect() }
}

/// Leanpub and Pandoc put a heading's attributes in braces on the line above it.
fn is_blank_or_attributes(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('{') && line.ends_with('}')
}
