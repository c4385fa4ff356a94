//! Reads text that is not in a book, in the light of that book's cast.

use crate::book::Book;
use crate::extract::extract;
use crate::finder::Finder;
use crate::mentions::{Mention, Mentions};
use crate::quotations;
use crate::reading::{Fact, Reading};
use crate::record::{Record, Role, Span};
use crate::tags::stretch_at;

/// A chapter that is no part of the book, and has no say in who is who.
pub struct Draft {
    /// What it shows by itself.
    pub record: Record,
    /// Where it names the book's cast, in order.
    pub mentions: Vec<Mention>,
    /// Its speeches, scenes, facts and ties.
    pub reading: Reading,
}

impl Book {
    /// Reads a draft whose prose begins at the byte `start`. `finder` seeks the cast's sought names.
    pub fn read_draft(&self, finder: &Finder, text: &str, start: usize) -> Draft {
        let record = extract(text, start);
        let record = finder.complete(&record, text).unwrap_or(record);
        let mentions = Mentions::new(&self.cast, &record);
        // Where several people narrate, nothing says whose turn it is.
        let mut narrators = (0..self.chapter_count()).filter_map(|chapter| self.narrator(chapter));
        let narrator = narrators.next().filter(|&first| narrators.all(|other| other == first));
        let narrator = narrator.filter(|_| record.is_first_person);
        let reading = Reading::new(&self.cast, &record, &mentions, narrator);
        Draft { record, mentions: mentions.list, reading }
    }
}

impl Record {
    /// Its sentences, each with the white space after it.
    pub fn sentences(&self) -> impl Iterator<Item = Span> {
        self.sentences.array_windows().map(|&[start, end]| Span { start, end: end.max(start) })
    }

    /// The paragraph that holds the byte at `offset`, up to the next one.
    pub fn paragraph_at(&self, offset: u32) -> Span {
        let at = stretch_at(&self.paragraphs, offset);
        let start = self.paragraphs.get(at).map_or(offset, |&start| start.min(offset));
        let end = self.paragraphs.get(at + 1).or(self.sentences.last());
        Span { start, end: end.map_or(offset, |&end| end.max(offset)) }
    }

    /// Whether the byte at `offset` lies in a quotation.
    pub fn is_spoken(&self, offset: u32) -> bool {
        quotations::at(&self.quotations, offset).is_some()
    }

    /// Whether the narration makes a mention the subject of a verb of speech.
    pub fn speaks(&self, mention: &Mention) -> bool {
        self.narrates(mention, Role::Speaker)
    }

    /// Whether the narration makes it the subject of any other verb, in the scene's own time.
    pub fn acts(&self, mention: &Mention) -> bool {
        self.narrates(mention, Role::Subject)
    }

    fn narrates(&self, mention: &Mention, role: Role) -> bool {
        self.references[mention.reference as usize].role == role
            && !self.is_spoken(mention.span.start)
    }
}

impl Fact {
    /// Whether it tells of the person's death, if only by a grave. `record` is its chapter's.
    pub fn is_of_death(&self, record: &Record) -> bool {
        matches!(record.phrases.get(self.topic), "death" | "cause" | "死" | "葬")
    }
}
