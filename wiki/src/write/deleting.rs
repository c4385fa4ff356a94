//! Deleting a note, and what becomes of the links to it.

use crate::error::WikiError;
use crate::folder::Wiki;
use crate::links::anchors::{Anchors, has_anchor};
use crate::links::graph::Graph;
use crate::links::relink::Fate;
use crate::links::resolver::Address;
use crate::note::file::NoteFile;
use crate::write::plan::{Plan, Planner, Rearrangement};

impl Wiki {
    /// Plans to remove `file`. Links to it go to `heir`, with the anchors that it has too.
    pub(crate) fn plan_deletion(
        &self,
        file: &NoteFile,
        heir: Option<&NoteFile>,
        graph: &Graph,
    ) -> Result<Plan, WikiError> {
        self.check_writable(file)?;
        if heir.is_some_and(|heir| heir.path == file.path) {
            return Err(WikiError::argument("redirect_to is the note that is to be deleted"));
        }
        let heir = heir.map(|heir| (&heir.path, heir.page.note(), Anchors::default()));
        let fate = |path: &str, link: Address| match &heir {
            _ if path != file.path => Fate::Same,
            None => Fate::Lost,
            Some((path, note, anchors)) => {
                let is_there =
                    |anchor: &&str| has_anchor(note, anchors, anchor, graph.resolver().dialect());
                Fate::Goes {
                    path: (*path).clone(),
                    anchor: link.anchor.filter(is_there).map(str::to_owned),
                }
            }
        };
        let changes = Rearrangement { removed: &[&file.path], ..Rearrangement::default() };
        let plan = Plan { steps: vec![self.removal(file)], ..Plan::default() };
        Planner::with(self, graph, changes, &fate, |planner| planner.finish(plan, &[]))
    }
}
