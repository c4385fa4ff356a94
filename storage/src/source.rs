//! What is known of a source file before it is read, and what went wrong with it.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::DocumentKind;

/// What `stat` said. A file whose stamp is unchanged is not read again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    pub modified_ns: i64,
    pub changed_ns: i64,
    pub inode: u64,
}

/// What a file's place in the work says about it. A file whose role changes is read again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Role {
    /// The kind that the layout of the work dictates, as in an InkOS book.
    pub kind: Option<DocumentKind>,
    /// The book that the layout or the settings put the file in, as a folder of the work.
    pub book: Option<Box<str>>,
}

/// Something that the caller should know: a skipped file, an unmatched term, a cut reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    pub code: Cow<'static, str>,
    /// The cause, and the remedy where there is one.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Notice {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), path: None }
    }

    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}
