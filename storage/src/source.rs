//! What is known of a source file before it is read.

use serde::{Deserialize, Serialize};

use crate::DocumentKind;

/// What `stat` said. A file whose stamp is unchanged is not read again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// Its length in bytes.
    pub size: u64,
    /// When its content last changed.
    pub modified_ns: i64,
    /// When anything about it last changed; 0 where the system does not say.
    pub changed_ns: i64,
    /// Its inode; 0 where the system has none.
    pub inode: u64,
}

/// What a file's place in the work says about it. A file whose preset changes is read again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Preset {
    /// The kind that the layout of the work dictates, as in an InkOS book.
    pub kind: Option<DocumentKind>,
    /// The book that the layout or the settings put the file in, as a folder of the work.
    pub book: Option<Box<str>>,
    /// The length of the start of its path, if the settings name that as a book.
    pub named_book: Option<u16>,
    /// The role that the settings give it, as the layout numbers them.
    pub role: Option<u8>,
}
