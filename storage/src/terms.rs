//! The terms of a snapshot that start alike, for completing and correcting a word.

use std::collections::BTreeMap;

use crate::segment::TermEntry;
use crate::{Postings, Selection, Snapshot, StorageError};

impl Snapshot {
    /// The wanted terms that start with `prefix`, each with the number of selected passages that
    /// hold it. A term that none of them holds is left out, so the answer tells nothing of the rest.
    pub fn terms_starting(
        &self,
        prefix: &str,
        within: &Selection,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<BTreeMap<String, u32>, StorageError> {
        let (mut found, mut term) = (BTreeMap::new(), Vec::new());
        for view in self.segments() {
            for (block, part) in view.segment.parts_starting(prefix.as_bytes()) {
                let (bytes, mut at) = (self.cached_block(block.part(part))?, 0);
                while let Some(entry) = TermEntry::at(&bytes, at) {
                    term.truncate(entry.shared);
                    term.extend(&bytes[entry.suffix]);
                    at = entry.postings.end;
                    let text = str::from_utf8(&term).ok();
                    let Some(text) = text.filter(|it| it.starts_with(prefix) && is_wanted(it))
                    else {
                        continue;
                    };
                    let mut postings = Postings::new(self);
                    postings.push(
                        view.passages.clone(),
                        block,
                        bytes.clone(),
                        entry.postings.start,
                    );
                    match postings.count(within)? {
                        0 => {}
                        holders => *found.entry(text.to_owned()).or_default() += holders,
                    }
                }
            }
        }
        Ok(found)
    }
}
