//! Why a query has no answer.

use inkdex_storage::StorageError;
use inkdex_text::Code;

use crate::SeveralBooks;

#[derive(Debug, thiserror::Error)]
pub enum QueryError {
    #[error("the query has {length} characters; the limit is {limit}")]
    QueryTooLarge { length: usize, limit: usize },
    #[error("the work has no indexed file or folder `{0}`")]
    NoSuchPath(String),
    #[error("chapter {asked} was asked for; the book has chapters {first} to {last}")]
    NoSuchChapter { asked: u32, first: u32, last: u32 },
    #[error("a chapter was asked for, but no chapters were found here")]
    NoChapters,
    #[error("the cursor is not one that this query returned")]
    BadCursor,
    #[error(
        "the work has changed since the cursor was given, and the list cannot go on from there"
    )]
    StaleCursor,
    #[error("{0}")]
    BadArgument(String),
    /// An exploration turns this into a list of the books.
    #[error("the call needs one book, and there are {}", .0.books.len())]
    SeveralBooks(SeveralBooks),
    #[error(transparent)]
    Storage(#[from] StorageError),
}

impl QueryError {
    /// Clients branch on it, so it never changes.
    pub fn code(&self) -> Code {
        match self {
            Self::QueryTooLarge { .. } => Code::QueryTooLarge,
            Self::NoSuchPath(_) => Code::PathNotFound,
            Self::NoSuchChapter { .. } | Self::NoChapters => Code::ChapterNotFound,
            Self::BadCursor | Self::StaleCursor => Code::CursorInvalid,
            Self::BadArgument(_) => Code::InvalidArgument,
            Self::SeveralBooks(_) => Code::AmbiguousBook,
            Self::Storage(error) => error.code(),
        }
    }

    pub fn remedy(&self) -> &'static str {
        match self {
            Self::QueryTooLarge { .. } => "Ask about one thing at a time.",
            Self::NoSuchPath(_) => {
                "Give a path relative to the work, as in a result's `relativePath`."
            }
            Self::NoSuchChapter { .. } => "List the chapters and their positions with `timeline`.",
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
