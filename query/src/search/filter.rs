//! `tag:` and `path:` in a query.

use inkdex_storage::{FileIndex, PassageIndex, Selection};
use inkdex_text::label_terms;
use inkdex_text::paths::name_key;

use crate::notes::{has_tag, whole_notes};
use crate::{QueryError, View};

/// A condition on the file that a hit is in.
pub(super) struct Filter {
    pub key: FilterKey,
    pub value: String,
    /// False after a minus, as in `-tag:draft`.
    pub is_wanted: bool,
}

/// What a filter looks at.
#[derive(Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(super) enum FilterKey {
    /// The note has this tag, or one nested under it.
    Tag,
    /// The file's path has this text in it.
    Path,
}

impl Filter {
    /// The passages of `within` that may pass, as far as the index can tell.
    pub fn candidates(&self, view: &View, within: &Selection) -> Result<Selection, QueryError> {
        let snapshot = view.snapshot;
        let files = match self.key {
            FilterKey::Path => {
                let part = name_key(&self.value.replace('\\', "/"));
                let files = snapshot.numbered_files();
                let passing = files
                    .filter(|(_, file)| name_key(&file.path).contains(&part) == self.is_wanted);
                passing.flat_map(|(file, _)| snapshot.numbers(file, PassageIndex::ALL)).collect()
            }
            FilterKey::Tag if self.is_wanted => {
                let mut terms = label_terms(None, [&*self.value]);
                let holders =
                    |within: Selection, term: String| snapshot.postings(&term)?.select(&within);
                whole_notes(snapshot, &terms.try_fold(snapshot.live().clone(), holders)?)
            }
            FilterKey::Tag => return Ok(within.clone()),
        };
        Ok(within.intersect(&files))
    }

    /// Whether a file among the candidates passes.
    pub fn admits(&self, view: &View, file: FileIndex) -> Result<bool, QueryError> {
        let is_tagged =
            || Ok(view.open(file)?.detail.note.as_ref().is_some_and(|it| has_tag(it, &self.value)));
        match self.key {
            FilterKey::Tag => is_tagged().map(|is_tagged| is_tagged == self.is_wanted),
            FilterKey::Path => Ok(true),
        }
    }
}
