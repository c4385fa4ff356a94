//! Why a query has no answer.

use inkdex_storage::StorageError;
use inkdex_text::Code;

use crate::SeveralBooks;

/// Why a query has no answer.
#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    /// The query is too long.
    #[error("the query has {length} characters; the limit is {limit}")]
    QueryTooLarge {
        /// Its length in characters.
        length: usize,
        /// The most that it may have.
        limit: usize,
    },
    /// The work has no such file or folder.
    #[error("the work has no indexed file or folder `{0}`")]
    NoSuchPath(String),
    /// A chapter's label names none, or several.
    #[error("the chapter {0:?} was asked for, but {1}")]
    BadLabel(String, inkdex_layout::LabelError),
    /// The book has no such chapter.
    #[error("chapter {asked} was asked for; the book has chapters {first} to {last}")]
    NoSuchChapter {
        /// The position asked for.
        asked: u32,
        /// The book's first position.
        first: u32,
        /// The book's last position.
        last: u32,
    },
    /// The call needs chapters, and the scope has none.
    #[error("a chapter was asked for, but no chapters were found here")]
    NoChapters,
    /// The cursor is not one of this query.
    #[error("the cursor is not one that this query returned")]
    BadCursor,
    /// The results have changed too much for the cursor to go on.
    #[error(
        "the work has changed since the cursor was given, and the list cannot go on from there"
    )]
    StaleCursor,
    /// An argument has this fault.
    #[error("{0}")]
    BadArgument(String),
    /// An exploration turns this into a list of the books.
    #[error("the call needs one book, and there are {}", .0.books.len())]
    SeveralBooks(SeveralBooks),
    /// The index failed.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl QueryError {
    /// Clients branch on it, so it never changes.
    pub fn code(&self) -> Code {
        match self {
            Self::QueryTooLarge { .. } => Code::QueryTooLarge,
            Self::NoSuchPath(_) => Code::PathNotFound,
            Self::NoSuchChapter { .. } | Self::BadLabel(..) | Self::NoChapters => {
                Code::ChapterNotFound
            }
            Self::BadCursor | Self::StaleCursor => Code::CursorInvalid,
            Self::BadArgument(_) => Code::InvalidArgument,
            Self::SeveralBooks(_) => Code::AmbiguousBook,
            Self::Storage(error) => error.code(),
        }
    }

    /// What the caller can do about it.
    pub fn remedy(&self) -> &'static str {
        match self {
            Self::QueryTooLarge { .. } => "Ask about one thing at a time.",
            Self::NoSuchPath(_) => {
                "Give a path relative to the work, as in a result's `relativePath`."
            }
            Self::NoSuchChapter { .. } | Self::BadLabel(..) => {
                "List the chapters and their positions with `timeline`."
            }
            Self::NoChapters => "Leave the chapter out, or set `chapter_pattern` in inkdex.toml.",
            Self::BadCursor => {
                "Pass `nextCursor` back unchanged with the same arguments, or leave it out."
            }
            Self::StaleCursor => "Ask again without `cursor`, to start from the first page.",
            Self::BadArgument(_) => "Correct the call.",
            Self::SeveralBooks(_) => "Choose one with `path`.",
            Self::Storage(error) => error.remedy(),
        }
    }
}
