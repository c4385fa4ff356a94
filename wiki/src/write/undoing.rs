//! Taking a write back.
//!
//! Invariants: a file that is as the write left it gets its earlier bytes back exactly; and no
//! later edit is lost. Where the two conflict, the later edit stays and the place is named.

use foldhash::{HashMap, HashSet};
use inkdex_storage::{Note, Notice};
use inkdex_text::Code;

use crate::disk::path::{self, Move};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::history::journal::{self, Step};
use crate::history::merge::merge;
use crate::history::trail::{Action, Entry};
use crate::links::anchors::{Anchors, has_anchor};
use crate::links::graph::Graph;
use crate::links::queries::LinkState;
use crate::links::relink::Fate;
use crate::links::resolver::{Address, link_key};
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::write::plan::{Plan, Planner, Rearrangement};

/// One write that is being taken back.
struct Undoing<'a> {
    wiki: &'a Wiki,
    graph: &'a Graph,
    entry: &'a Entry,
    /// The moves made since, oldest first, that have not been taken back themselves.
    later_moves: Vec<(&'a Entry, Move<'a>)>,
}

impl Wiki {
    /// Plans to take back the write of `entry`.
    pub(crate) fn plan_undo(&self, entry: &Entry, graph: &Graph) -> Result<Plan, WikiError> {
        let later = self
            .trail()
            .after(Some(entry.id), usize::MAX)
            .map_err(WikiError::io("the audit trail"))?;
        let (mut undone, mut later_moves) = (HashSet::default(), Vec::new());
        for write in later.iter().rev() {
            if !undone.contains(&write.id.0) {
                undone.extend(write.undoes.map(|id| id.0));
                let is_cancelled = write.undoes.is_some_and(|id| id > entry.id);
                later_moves
                    .extend(write.moved().filter(|_| !is_cancelled).map(|moved| (write, moved)));
            }
        }
        if undone.contains(&entry.id.0) {
            let notices =
                vec![Notice::new(Code::AlreadyUndone, "This write has been undone already.")];
            return Ok(Plan { notices, ..Plan::default() });
        }
        later_moves.reverse();
        let expired = || WikiError::WriteExpired { write: entry.name() };
        let steps = journal::steps_of(&self.dir, entry)?.ok_or_else(expired)?;
        journal::check_steps(&self.dir, &steps)?;
        let undoing = Undoing { wiki: self, graph, entry, later_moves };
        let plan = match journal::moved(&steps) {
            Some(Move { from: to, to: from }) => undoing.move_back(Move { from, to }, &steps)?,
            None => undoing.revert(&steps)?,
        };
        let is_visible = |folder: &&String| path::relative("".as_ref(), folder).is_ok();
        let spare_folders = entry.folders.iter().filter(is_visible).cloned().collect();
        Ok(Plan { undoes: Some(entry.id), spare_folders, ..plan })
    }
}

impl Undoing<'_> {
    /// Moves a file or folder back. Every link follows, also those written since, and then gets its
    /// old spelling back.
    fn move_back(&self, moved: Move, steps: &[Step]) -> Result<Plan, WikiError> {
        let blocked = |cause: String| Err(WikiError::UndoBlocked { cause });
        if let Some((write, _)) =
            self.later_moves.iter().find(|(_, later)| later.of(moved.from).is_some())
        {
            return blocked(format!("{} has moved again, in write {}", moved.from, write.name()));
        }
        if !self.wiki.dir.exists(moved.from) {
            return blocked(format!("{} is no longer there", moved.from));
        }
        match self.wiki.check_move(moved) {
            Err(WikiError::Exists { path }) => {
                return blocked(format!("there is another {path} now"));
            }
            checked => checked?,
        }
        let changes = Rearrangement { moved: Some(moved), ..Rearrangement::default() };
        Planner::with(self.wiki, self.graph, changes, &|_, _| Fate::Same, |planner| {
            planner.finish(Plan::of_each(steps, |step| self.respell(step, planner))?, &[])
        })
    }

    fn respell(&self, step: &Step, planner: &Planner) -> Result<Plan, WikiError> {
        let (mut plan, path) = (Plan::default(), self.path_now(&step.path));
        let (Some(before), Some(after)) = (&step.before, &step.after) else { return Ok(plan) };
        let file = self.wiki.read_listed(&path)?;
        let Some(file) = file.filter(|file| self.check_revertible(file, after).is_ok()) else {
            return Ok(plan);
        };
        let (relinker, home) = (&planner.relinker, planner.relinker.after(&path));
        let earlier = self.wiki.parse(&path, before.clone());
        let followed = planner.mend(&mut plan, &path, &home, &file.page)?;
        let mut page = earlier.page.clone();
        if file.bytes != *after {
            let left = self.wiki.parse(&path, after.clone()).page;
            let left = relinker.relinked(&path, &home, &left)?.page.unwrap_or(left);
            page = merged(&left, &page, &followed).0;
        }
        let (alive, respelt) =
            (relinker.destinations(&home, &followed), relinker.destinations(&home, &page));
        let pairs = alive
            .iter()
            .zip(&respelt)
            .filter(|(alive, respelt)| alive.1.is_some() && alive.1 != respelt.1);
        let astray = Vec::from_iter(pairs.map(|(_, respelt)| respelt.0));
        // An old spelling may no longer lead to its note if that has moved since.
        if alive.len() != respelt.len() || !astray.is_empty() && !self.later_moves.is_empty() {
            page = followed;
        } else {
            plan.name_dead(&home, &page, &astray);
        }
        plan.name_broken_anchors(self.graph, &file, &page);
        plan.steps.push(planner.moved(step_to(&file, &page, earlier)?));
        Ok(plan)
    }

    /// Takes back edits, creations and deletions, and names the links that this leaves dead.
    fn revert(&self, steps: &[Step]) -> Result<Plan, WikiError> {
        let mut plan = Plan::of_each(steps, |step| {
            self.revert_file(step).or_else(|error| match error {
                WikiError::Io { .. } => Err(error),
                _ => Ok(unmerged(&step.path, [1], &error.to_string())),
            })
        })?;
        let parse = |step: &Step, side: &Option<Vec<u8>>| {
            Some(self.wiki.parse(&step.path, side.clone()?).page)
        };
        let pages = Vec::from_iter(plan.steps.iter().map(|step| {
            (
                step.path.clone(),
                parse(step, &step.before).map(|page| page.note()),
                parse(step, &step.after),
            )
        }));
        let returning: HashSet<String> =
            plan.steps.iter().map(|step| link_key(&step.path)).collect();
        // By path: the anchors that it has, and those that it will have unless it is removed.
        let mut losses: HashMap<&str, [Option<(Note, Anchors)>; 2]> = HashMap::default();
        for (path, now, then) in &pages {
            let then = then.as_ref().map(Page::note);
            let known: HashSet<&str> =
                now.iter().flat_map(|note| &note.links).map(|link| &*link.target).collect();
            for fault in then.iter().flat_map(|note| self.graph.link_faults(path, note)) {
                let target = fault.address.target;
                if fault.state == LinkState::Dead
                    && now.is_some()
                    && !known.contains(target)
                    && !returning.contains(&link_key(target))
                {
                    plan.dead.entry(path.clone()).or_default().insert(fault.line);
                }
            }
            if now
                .as_ref()
                .is_some_and(|now| then.as_ref().is_none_or(|then| then.anchors != now.anchors))
            {
                losses.insert(
                    path,
                    [now.clone(), then].map(|note| Some((note?, Anchors::default()))),
                );
            }
        }
        if losses.is_empty() {
            return Ok(plan);
        }
        let has = |side: &Option<(Note, Anchors)>, anchor: Option<&str>| {
            let dialect = self.graph.resolver().dialect();
            side.as_ref().is_some_and(|(note, anchors)| {
                anchor.is_none_or(|anchor| has_anchor(note, anchors, anchor, dialect))
            })
        };
        let fate = |path: &str, link: Address| match losses.get(path) {
            Some([now, then])
                if then.is_none() || has(now, link.anchor) && !has(then, link.anchor) =>
            {
                Fate::Lost
            }
            _ => Fate::Same,
        };
        Planner::with(self.wiki, self.graph, Rearrangement::default(), &fate, |planner| {
            for (path, _, then) in &pages {
                then.iter()
                    .try_for_each(|page| planner.mend(&mut plan, path, path, page).map(drop))?;
            }
            planner.finish(plan, &Vec::from_iter(losses.keys().copied()))
        })
    }

    fn revert_file(&self, step: &Step) -> Result<Plan, WikiError> {
        let wiki = self.wiki;
        let path = if step.after.is_some() { self.path_now(&step.path) } else { step.path.clone() };
        let file = wiki.read_listed(&path)?;
        let planned = |step| Ok(Plan { steps: vec![step], ..Plan::default() });
        if step.before == step.after
            || file.as_ref().map(|file| &file.bytes) == step.before.as_ref()
        {
            return Ok(Plan::default());
        }
        let (file, after) = match (file, &step.before, &step.after) {
            (Some(file), _, Some(after)) => (file, after),
            (None, Some(before), None) => {
                let path = wiki.check_place(&path)?;
                return planned(Step { mode: step.mode, ..Step::creation(&path, before.clone()) });
            }
            (Some(_), ..) => return Ok(unmerged(&path, [1], "another note has its name now")),
            (None, ..) => return Ok(unmerged(&path, [1], "it is no longer there")),
        };
        let Some(before) = &step.before else {
            if file.bytes != *after {
                return Ok(unmerged(&path, [1], "it has been edited since, and so is not removed"));
            }
            // Whoever could make a note, such as a raw source, can take that back.
            return planned(wiki.removal(&file));
        };
        self.check_revertible(&file, after)?;
        let earlier = wiki.parse(&path, before.clone());
        if file.bytes == *after {
            return planned(Step { after: Some(earlier.bytes), ..file.step_to_itself() });
        }
        let left = wiki.parse(&path, after.clone()).page;
        let (page, lines) =
            merged(&left, &self.wanted(&left, &earlier.page, &file.page), &file.page);
        if page.fault.is_some() && file.page.fault.is_none() && earlier.page.fault.is_none() {
            return Ok(unmerged(&path, [1], "its front matter would no longer be valid"));
        }
        let mut plan = unmerged(&path, lines, "a later edit changed the same text, and stays");
        plan.steps.extend(
            (page.text != file.page.text).then(|| step_to(&file, &page, earlier)).transpose()?,
        );
        Ok(plan)
    }

    /// Refuses a file that may not be changed back. One that is still as the write `left` it was a
    /// note then, even if that write or its neighbours have since made it look like a chapter.
    fn check_revertible(&self, file: &NoteFile, left: &[u8]) -> Result<(), WikiError> {
        match file.bytes == left {
            true => self.wiki.check_unprotected(&file.path),
            false => self.wiki.check_rewritable(file, self.graph),
        }
    }

    /// What a note that the write `left` so should be without it, given that it is `now` edited
    /// further: `earlier`, but with the date of change, and with a heading that others have used.
    fn wanted(&self, left: &Page, earlier: &Page, now: &Page) -> Page {
        let (old, mut wanted) = (earlier.sections(), earlier.clone());
        let is_used = |title: &str, text: &str| {
            now.section(title)
                .is_ok_and(|section| now.text[section.whole].trim_end() != text.trim_end())
        };
        let added =
            left.sections().into_iter().filter(|_| self.entry.action == Action::Append).find(
                |section| {
                    !old.iter().any(|own| own.is_titled(section.title))
                        && is_used(section.title, &left.text[section.whole.clone()])
                },
            );
        if let Some(section) = added {
            let content = &left.text[section.content_start..section.whole.end];
            let end = section.content_start + content.trim_end_matches('\n').len() + 1;
            // A list or table goes on right under the blank line that the write put there.
            let goes_on = now.section(section.title).is_ok_and(|own| {
                now.text[own.content_start..]
                    .strip_prefix(content.trim_end())
                    .is_some_and(|rest| !rest.starts_with("\n\n"))
            });
            let start = section.content_start + usize::from(goes_on && content.starts_with('\n'));
            return left.replaced(start..end.min(left.text.len()).max(start), "");
        }
        if let [Some(kept), Some(own)] =
            [left, earlier].map(|page| page.entry("updated").map(|entry| page.lines_of(&entry)))
        {
            wanted = wanted.replaced(own, &left.text[kept]);
        }
        wanted
    }

    fn path_now(&self, path: &str) -> String {
        self.later_moves
            .iter()
            .fold(path.to_owned(), |path, (_, moved)| moved.of(&path).unwrap_or(path))
    }
}

/// `target` with what changed from `old` to `new`, and the lines where that could not be done.
fn merged(old: &Page, new: &Page, target: &Page) -> (Page, Vec<u32>) {
    let merged = merge(old.text.as_bytes(), new.text.as_bytes(), target.text.as_bytes());
    let lines = merged.conflicts.into_iter().map(|line| line as u32).collect();
    (Page::parse(String::from_utf8_lossy(&merged.bytes).into_owned()), lines)
}

/// The step that gives `file` the text of `page`, in the very bytes of `earlier` if it is that.
fn step_to(file: &NoteFile, page: &Page, earlier: NoteFile) -> Result<Step, WikiError> {
    match page.text == earlier.page.text {
        true => Ok(Step { after: Some(earlier.bytes), ..file.step_to_itself() }),
        false => file.step_to(page),
    }
}

fn unmerged(path: &str, lines: impl IntoIterator<Item = u32>, cause: &str) -> Plan {
    let (mut plan, lines) = (Plan::default(), std::collections::BTreeSet::from_iter(lines));
    if let Some(line) = lines.first() {
        plan.notices.push(Notice::new(Code::NotUndone, format!("line {line}: {cause}")).at(path));
        plan.unmerged.insert(path.to_owned(), lines);
    }
    plan
}
