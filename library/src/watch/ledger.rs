//! The changes that the index has yet to take in.
//!
//! Invariant: a change leaves the ledger only once an update that began after it has succeeded.
//! So a failed or cancelled update loses nothing, and no query slips past a running one.

use std::collections::BTreeMap;

/// Past this many paths, one walk is quicker than a look at each.
pub(crate) const MOST_PATHS: usize = 4_096;

/// A moment in the ledger. It covers every change recorded up to then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Watermark(u64);

#[derive(Default)]
pub(super) struct Ledger {
    latest: Watermark,
    settled: Watermark,
    /// When it last became unknown which paths have changed.
    everything: Watermark,
    paths: BTreeMap<String, Watermark>,
}

/// What an update must look at in order to settle `mark`.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Backlog {
    pub mark: Watermark,
    /// `None` is the whole work.
    pub under: Option<Vec<String>>,
}

impl Ledger {
    pub fn record(&mut self, path: String) {
        if self.paths.len() == MOST_PATHS {
            return self.record_everything();
        }
        self.latest.0 += 1;
        self.paths.insert(path, self.latest);
    }

    pub fn record_everything(&mut self) {
        self.latest.0 += 1;
        self.everything = self.latest;
        self.paths.clear();
    }

    pub fn latest(&self) -> Watermark {
        self.latest
    }

    pub fn is_settled(&self, mark: Watermark) -> bool {
        mark <= self.settled
    }

    pub fn backlog(&self) -> Backlog {
        let under = self.is_settled(self.everything).then(|| self.paths.keys().cloned().collect());
        Backlog { mark: self.latest, under }
    }

    pub fn settle(&mut self, mark: Watermark) {
        self.settled = self.settled.max(mark);
        self.paths.retain(|_, changed| *changed > mark);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_during_an_update_outlives_it() {
        let mut ledger = Ledger::default();
        ledger.record("a.md".into());
        ledger.record("b.md".into());
        let update = ledger.backlog();
        ledger.record("a.md".into());
        ledger.settle(update.mark);
        assert!(ledger.is_settled(update.mark) && !ledger.is_settled(ledger.latest()));
        assert_eq!(ledger.backlog().under.unwrap(), ["a.md"]);
    }

    #[test]
    fn too_many_paths_become_one_walk() {
        let mut ledger = Ledger::default();
        (0..MOST_PATHS + 5).for_each(|number| ledger.record(format!("{number}.md")));
        assert_eq!(ledger.backlog().under, None);
        ledger.settle(ledger.latest());
        assert_eq!(ledger.backlog().under, Some(Vec::new()));
    }
}
