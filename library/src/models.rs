//! A work's use of the user's models.

use std::sync::Arc;

use inkdex_meaning::{Embedded, Embedding, Reader};
use inkdex_storage::{Notice, Snapshot};

use crate::{LibraryError, Work};

impl Work {
    /// The models that the user has now, if there are any.
    fn reader(&self) -> Option<Reader> {
        Reader::new(self.models.as_ref()?, &self.vectors)
    }

    /// Lets the next query use the models that the user has now.
    pub(crate) fn take_up_models(&self) {
        self.engine.set_meaning(self.reader().map(|reader| Arc::new(reader) as _));
    }

    /// Has a server begin to embed a revision, and says how far that has got.
    pub(crate) fn start_embedding(&self, snapshot: &Snapshot) -> Result<Vec<Notice>, LibraryError> {
        let reader = self.upkeep.as_ref().and_then(|_| self.reader());
        Ok(reader.map(|reader| reader.start(snapshot)).transpose()?.unwrap_or_default())
    }

    /// Has the work embedded from now on, however large it is.
    pub fn embed_at_any_size(&self) -> Result<(), LibraryError> {
        self.vectors.lift_limit().map_err(LibraryError::at(self.folder()))
    }

    /// Computes the vectors that a revision lacks, if the user has a model for that.
    pub fn embed(
        &self,
        snapshot: &Snapshot,
        how: &Embedding,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<Embedded>, LibraryError> {
        Ok(self.reader().map(|reader| reader.embed(snapshot, how, notices)).transpose()?.flatten())
    }
}
