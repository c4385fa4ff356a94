//! A document: a whole file, or one chapter or section of it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

// What a document is to its story.
#[expect(missing_docs, reason = "docs here would become part of the tools' schemas")]
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum DocumentKind {
    Chapter,
    Outline,
    Character,
    State,
    Foreshadow,
    Document,
}

impl DocumentKind {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 6] = [
        Self::Chapter,
        Self::Outline,
        Self::Character,
        Self::State,
        Self::Foreshadow,
        Self::Document,
    ];

    /// Its name in replies and settings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chapter => "chapter",
            Self::Outline => "outline",
            Self::Character => "character",
            Self::State => "state",
            Self::Foreshadow => "foreshadow",
            Self::Document => "document",
        }
    }
}

/// What a chapter says about itself. Its position in the book is joined at read time.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChapterLabel {
    /// The number that it prints.
    pub number: Option<u32>,
    /// The number of its volume, in a book that has volumes.
    pub volume: Option<u32>,
    /// A prologue that opens a book takes position 0.
    pub prologue: bool,
    /// The text had no headings, so the splitter cut it into parts of bounded size.
    pub made_up: bool,
    /// Only a number in its file's name says that it is a chapter, and that may be a catalogue's.
    pub doubtful: bool,
}

/// A whole file, or one chapter or section of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// What it is to its story.
    pub kind: DocumentKind,
    /// Its heading, or else the title of its file.
    pub title: String,
    /// The last part of the document's ref, such as `v1-c3` or `preface`: unique in its file, and
    /// `None` when the document is the whole file.
    pub piece: Option<String>,
    /// Present exactly when `kind` is [`DocumentKind::Chapter`].
    pub chapter: Option<ChapterLabel>,
}
