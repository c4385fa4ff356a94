//! Turns the headings of a book in one file into its documents.

use foldhash::HashMap;
use inkdex_text::{ChapterLabel, Code, Document, DocumentKind, Notice};

use super::run::Numbering;
use crate::heading::{HeadingKind, Style};
use crate::{Body, HeadingLine};

/// The size of the parts that a long text without headings is cut into.
const PART_BYTES: u64 = 32 << 10;
/// What a web site puts between two printings of a heading is shorter than this.
const MAX_BANNER_BYTES: u64 = 400;

/// A place where a document starts.
#[derive(Clone)]
pub(crate) struct Cut {
    pub start: u64,
    /// Where the text under the heading starts.
    pub next_text: u64,
    pub title: String,
    pub opens: Opens,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opens {
    Chapter { number: Option<u32>, volume: Option<u32> },
    Prologue,
    Volume(u32),
    Matter,
}

impl Opens {
    pub(crate) const UNNUMBERED: Self = Self::Chapter { number: None, volume: None };
}

impl Cut {
    pub(super) fn number(&self) -> Option<u32> {
        if let Opens::Chapter { number, .. } = self.opens { number } else { None }
    }

    pub(super) fn is_chapter(&self) -> bool {
        matches!(self.opens, Opens::Chapter { .. } | Opens::Prologue)
    }

    pub(super) fn at(mark: &HeadingLine, opens: Opens) -> Self {
        Self { start: mark.start, next_text: mark.next_text, title: mark.title.to_string(), opens }
    }
}

/// The numbered chapters, with the volumes, prologues, extras and back matter around them.
pub(super) fn numbered_cuts(numbering: &Numbering, marks: &[&HeadingLine]) -> Vec<Cut> {
    let chapters = &numbering.chapters;
    let (Some(first), Some(last)) = (chapters.first(), chapters.last()) else { return Vec::new() };
    // A collection may head each tale with the number of its volume: `卷一 耳中人`, `卷一 尸变`.
    let repeats =
        chapters.windows(2).filter(|pair| pair[0].heading.number == pair[1].heading.number);
    let by_volume = first.heading.style == Style::Volume && repeats.count() * 3 > chapters.len();
    let mut cuts: Vec<Cut> = (chapters.iter())
        .map(|step| {
            let number =
                Some(step.heading.number).filter(|&n| n > 0 || step.heading.style != Style::Custom);
            let (number, volume) =
                if by_volume { (None, number) } else { (number, step.heading.volume) };
            Cut::at(step.mark, Opens::Chapter { number, volume })
        })
        .collect();
    let opening = numbering.volumes.partition_point(|volume| volume.mark.start < first.mark.start);
    let volumes = &numbering.volumes[opening.saturating_sub(1)..];
    let volumes = volumes.iter().filter(|volume| volume.mark.start < last.mark.start);
    // The last line of a contents page may name the last volume.
    let volumes = volumes.filter(|volume| {
        volume.mark.start > first.mark.start || opening == 1 || volume.heading.number <= 1
    });
    cuts.extend(volumes.map(|volume| Cut::at(volume.mark, Opens::Volume(volume.heading.number))));

    let set_apart =
        chapters.iter().filter(|step| step.mark.blank_before).count() * 2 > chapters.len();
    let mut prologue = None;
    for (at, mark) in marks.iter().enumerate().filter(|(_, mark)| mark.blank_before || !set_apart) {
        let next = marks[at + 1..].first().filter(|next| next.heading != HeadingKind::Title);
        let has_text = next.is_none_or(|next| next.start > mark.next_text);
        match mark.heading {
            HeadingKind::Prologue if mark.start < first.mark.start => {
                prologue = Some(mark).filter(|_| has_text)
            }
            HeadingKind::Prologue | HeadingKind::Extra
                if mark.start > first.mark.start && has_text =>
            {
                cuts.push(Cut::at(mark, Opens::UNNUMBERED));
            }
            HeadingKind::Matter if mark.start > last.mark.start => {
                cuts.push(Cut::at(mark, Opens::Matter))
            }
            _ => {}
        }
    }
    cuts.extend(prologue.map(|mark| Cut::at(mark, Opens::Prologue)));
    cuts.sort_by_key(|cut| cut.start);
    cuts.dedup_by_key(|cut| cut.start);
    cuts
}

/// Joins a chapter to the one before if it has the very same heading, as when a chapter was pasted
/// in twice, so that later positions still equal their numbers.
pub(super) fn join_repeats(cuts: Vec<Cut>, notices: &mut Vec<Notice>) -> Vec<Cut> {
    let mut kept: Vec<Cut> = Vec::with_capacity(cuts.len());
    let mut repeated = Vec::new();
    let mut cuts = cuts.into_iter().peekable();
    while let Some(cut) = cuts.next() {
        let is_repeat = cut.number().zip(kept.last()).is_some_and(|(number, last)| {
            let is_misprint = cuts.peek().and_then(Cut::number) == Some(number + 2);
            let is_new_volume = number == 1 && cut.start - last.start > MAX_BANNER_BYTES;
            last.opens == cut.opens && last.title == cut.title && !is_misprint && !is_new_volume
        });
        if is_repeat { repeated.push(cut.title) } else { kept.push(cut) }
    }
    notices.extend(repeated.first().map(|title| {
        let message = format!(
            "{} heading(s) stand twice with text between, first {title:?}; both texts count as one \
             chapter, so if they are two drafts, remove one",
            repeated.len()
        );
        Notice::new(Code::ChapterRepeated, message)
    }));
    kept
}

/// `first_text` is where the first line with text on it starts.
pub(super) fn documents(cuts: Vec<Cut>, title: &str, first_text: u64) -> Vec<(u64, Document)> {
    let mut documents: Vec<(u64, Document)> = Vec::with_capacity(cuts.len() + 1);
    let mut pieces = Pieces::default();
    let matter = |title: String, piece| Document {
        kind: DocumentKind::Document,
        title,
        piece,
        chapter: None,
    };
    let mut carried = None;
    if cuts.first().is_some_and(|cut| cut.start > first_text) {
        documents.push((0, matter(title.to_owned(), pieces.unique("preface".into()))));
    } else {
        carried = Some(0);
    }
    let mut volumes = Volumes::default();
    let (mut unnumbered, mut chapters) = (0, 0);
    let mut cuts = cuts.into_iter().peekable();
    while let Some(cut) = cuts.next() {
        let start = carried.take().unwrap_or(cut.start);
        let (number, printed_volume) = match cut.opens {
            Opens::Chapter { number, volume } => (number, volume),
            Opens::Prologue => (None, None),
            Opens::Volume(printed) => {
                volumes.open(printed);
                // A volume's title with no text under it goes with its first chapter.
                if cuts.peek().is_some_and(|next| next.start <= cut.next_text) {
                    carried = Some(start);
                } else {
                    documents.push((
                        start,
                        matter(cut.title, pieces.unique(format!("v{}", volumes.current))),
                    ));
                }
                continue;
            }
            Opens::Matter => {
                documents.push((start, matter(cut.title, pieces.unique("matter".into()))));
                continue;
            }
        };
        let volume = volumes.of_chapter(number, printed_volume);
        let prologue = chapters == 0 && (cut.opens == Opens::Prologue || number == Some(0));
        chapters += 1;
        let piece = match number {
            Some(number) => format!("v{}-c{number}", volume.max(1)),
            None if prologue => "prologue".into(),
            None => {
                unnumbered += 1;
                format!("section-{unnumbered}")
            }
        };
        let chapter = Some(ChapterLabel {
            number,
            volume: Some(volume),
            prologue,
            ..ChapterLabel::default()
        });
        let piece = pieces.unique(piece);
        documents.push((
            start,
            Document { kind: DocumentKind::Chapter, title: cut.title, piece, chapter },
        ));
    }
    let has_volumes = volumes.printed.is_some() || volumes.current > 1;
    for label in documents.iter_mut().filter_map(|(_, document)| document.chapter.as_mut()) {
        label.volume = label.volume.filter(|&volume| has_volumes && volume > 0);
    }
    documents
}

/// Counts volumes, whether they are printed or show only in chapter numbers that start again.
#[derive(Default)]
struct Volumes {
    current: u32,
    printed: Option<u32>,
    last_chapter: Option<u32>,
    has_chapters: bool,
}

impl Volumes {
    fn open(&mut self, printed: u32) {
        if self.printed.replace(printed) != Some(printed) {
            self.current = printed.max(self.current + u32::from(self.has_chapters));
            (self.last_chapter, self.has_chapters) = (None, false);
        }
    }

    fn of_chapter(&mut self, number: Option<u32>, printed: Option<u32>) -> u32 {
        printed.into_iter().for_each(|printed| self.open(printed));
        if let Some(number) = number {
            let restarts = number <= 1 && self.last_chapter.is_some_and(|last| last > number);
            self.current = self.current.max(1) + u32::from(restarts);
            self.last_chapter = Some(number);
        }
        self.has_chapters = self.current > 0;
        self.current
    }
}

#[derive(Default)]
struct Pieces(HashMap<String, u32>);

impl Pieces {
    fn unique(&mut self, piece: String) -> Option<String> {
        let uses = self.0.entry(piece.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        Some(if *uses == 1 { piece } else { format!("{piece}.{uses}") })
    }
}

/// Parts of bounded size, for a long text that has no headings.
pub fn made_up_parts(body: &Body, title: &str) -> Vec<(u64, Document)> {
    let next = |start: &u64| {
        Some(body.break_after(start + PART_BYTES))
            .filter(|next| next + PART_BYTES / 8 < body.bytes())
    };
    let parts = std::iter::successors(Some(0), next).zip(1..).map(|(start, part): (u64, u32)| {
        let document = Document {
            kind: DocumentKind::Chapter,
            title: format!("{title} (made-up part {part})"),
            piece: Some(format!("part-{part}")),
            chapter: Some(ChapterLabel { made_up: true, ..ChapterLabel::default() }),
        };
        (start, document)
    });
    parts.collect()
}
