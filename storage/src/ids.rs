//! Ids. All come from one counter that starts at the clock, so none is used twice, even by an
//! index that was deleted and built again, and whatever is cached by id stays true.

use serde::{Deserialize, Serialize};

/// Names an immutable run of bytes in the index.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct BlobId(pub(crate) i64);

/// Names one reading of a file: an edit gives it a new id, a touch or a merge does not.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct FileId(pub(crate) BlobId);

/// Names a segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SegmentId(pub(crate) BlobId);

/// Names a row of the `files` table. Rows at or above the published mark are unseen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RowId(pub(crate) i64);

impl BlobId {
    /// The id that is `count` later in a consecutive run.
    pub(crate) fn after(self, count: usize) -> Self {
        Self(self.0 + count as i64)
    }
}
