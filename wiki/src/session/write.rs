//! Writing to a vault. A [`Writer`] does the work; this gives it the graph where it needs one.

use std::collections::BTreeSet;

use inkdex_storage::{Note, Notice};
use inkdex_text::Code;
use rayon::prelude::*;
use serde::Serialize;

use super::{Naming, Session, VaultView, cursor};
use crate::error::WikiError;
use crate::folder::Wiki;
use crate::folder::attachments::Attachments;
use crate::links::graph::Graph;
use crate::links::queries::{LinkFault, LinkState};
use crate::links::resolver::link_key;
use crate::note::edit::Update;
use crate::session::cursor::Window;
use crate::session::reply::{Paged, Reply};
use crate::write::commit::{Writer, Written};
use crate::write::compose::NewNote;
use crate::write::format::{Formatted, Mend};

/// The size of the diffs in one reply, unless all were asked for.
pub(super) const DIFF_BYTES: usize = 16_000;

#[derive(Clone, Debug, Serialize)]
pub struct FormattedNote {
    pub path: String,
    pub mends: Vec<Mend>,
    pub diff: String,
}

/// What formatting a vault changed, or would.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FormatReport {
    /// Whether nothing was written.
    pub dry_run: bool,
    /// How many notes changed, or would.
    pub changed: usize,
    /// The id of the write, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<String>,
    /// The hash of this set of changes. As `expected_hash`, it applies these and no others.
    pub hash: String,
    /// A page of the notes, each with its diff.
    #[serde(flatten)]
    pub notes: Paged<FormattedNote>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NoteFormat {
    pub path: String,
    pub hash: String,
    pub dry_run: bool,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub write: Option<String>,
    pub mends: Vec<Mend>,
    pub diff: String,
}

type Outcome<T = Written> = Result<Reply<T>, WikiError>;

impl Session<'_> {
    /// Creates a note. For every write, `expected` is the hash that the caller last saw.
    pub fn write_note(&self, new: &NewNote, expected: Option<&str>) -> Outcome {
        if expected.is_some_and(|hash| hash != crate::hash::NO_FILE) {
            let message = "a new note has no hash yet; to replace a note, use update_note";
            return Err(WikiError::BadArgument(message.into()));
        }
        self.locked(|wiki, writer| {
            self.exact_graph(wiki, |graph| {
                let written = writer.create(new, graph, &self.vault.sight)?;
                let wanting = graph.links_to(new.title.trim(), "").count();
                let is_reached = link_key(&written.path) == link_key(new.title.trim());
                if wanting > 0 && !is_reached {
                    let message = format!("{wanting} link(s) ask for this note by its title, not its file name; format_vault mends them");
                    writer.notices.push(Notice::new(Code::LinksByTitle, message));
                }
                writer.notices.extend(new_link_notices(wiki, graph, &written));
                Ok(written)
            })
        })
    }

    /// Edits a note.
    pub fn update_note(&self, path: &str, update: &Update, expected: Option<&str>) -> Outcome {
        self.edit(|wiki, writer| {
            let file = self.read(wiki, path, Naming::Path)?;
            writer.update(&file, expected, update, &self.vault.sight)
        })
    }

    /// Adds `content` to the section with `title`, which is made if need be. So is a missing log
    /// or daily note.
    pub fn append_section(
        &self,
        path: &str,
        title: &str,
        content: &str,
        expected: Option<&str>,
    ) -> Outcome {
        self.edit(|wiki, writer| {
            let sight = &self.vault.sight;
            match self.read(wiki, path, Naming::Path) {
                Err(missing @ WikiError::NotFound { .. }) => self.exact_graph(wiki, |graph| {
                    let start = match wiki.daily_note(&wiki.relative(path)?, graph)? {
                        None => wiki.log_note(path, expected)?,
                        daily => daily,
                    };
                    let is_unread = expected.is_none_or(|hash| hash == crate::hash::NO_FILE);
                    writer.start(
                        &start.filter(|_| is_unread).ok_or(missing)?,
                        [title, content],
                        graph,
                        sight,
                    )
                }),
                file => writer.append(&file?, expected, title, content, sight),
            }
        })
    }

    /// Brings back the version with `hash`. A note that was moved away from `path` with that hash is moved back.
    pub fn restore_note(&self, path: &str, hash: &str, expected: Option<&str>) -> Outcome {
        match self.wiki()?.moved_away(path, hash)? {
            Some(now) => self.move_note(&now, path, expected),
            None => self.edit(|_, writer| writer.restore(path, expected, hash, &self.vault.sight)),
        }
    }

    /// Mends what needs no guess in one note.
    pub fn format_note(
        &self,
        path: &str,
        dry_run: bool,
        expected: Option<&str>,
    ) -> Outcome<NoteFormat> {
        self.unless_dry(dry_run, |wiki, writer| {
            let file = self.read(wiki, path, Naming::Path)?;
            file.check_seen(expected, None)?;
            let rules = wiki.rules()?;
            let formatted =
                self.exact_graph(wiki, |graph| wiki.format(&file, &rules, graph.resolver()))?;
            let written =
                writer.map(|writer| writer.format(formatted.as_slice())).transpose()?.flatten();
            let exempt = rules
                .exempts(&file.path)
                .then(|| Notice::new(Code::NoteExempt, "The rules do not apply to this note."));
            let Written { hash, write, .. } = written.unwrap_or_else(|| Written::unchanged(&file));
            self.vault.sight.hand_out(self.author, &hash);
            Ok(Reply::new(NoteFormat {
                hash,
                write,
                path: file.path,
                dry_run,
                changed: formatted.is_some(),
                diff: formatted.as_ref().map(Formatted::diff).unwrap_or_default(),
                mends: formatted.map(|formatted| formatted.mends).unwrap_or_default(),
            })
            .with(exempt))
        })
    }

    /// Formats every note, as one write. `window` chooses the diffs that are shown, never what is changed.
    pub fn format_vault(
        &self,
        dry_run: bool,
        window: Window,
        expected: Option<&str>,
    ) -> Outcome<FormatReport> {
        self.unless_dry(dry_run, |wiki, writer| {
            let (formatted, passed_over) =
                self.exact_view(wiki, |VaultView { graph, .. }| {
                    // Nothing is mended in a note with no fault, so it need not be read.
                    let (rules, notes) = (wiki.rules()?, graph.in_order().collect::<Vec<_>>());
                    let faulty = notes.into_par_iter().filter(|(path, node)| {
                        !rules.faults(&node.note).is_empty()
                            || graph.has_mendable_link(path, &node.note)
                    });
                    let paths: Vec<&str> = faulty.map(|(path, _)| path).collect();
                    wiki.format_all(&paths, graph.resolver())
                })?;
            let hash = Formatted::hash_of(&formatted);
            if expected.is_some_and(|expected| expected != hash) {
                return Err(WikiError::Stale { path: "the vault".into() });
            }
            let rest = window.after_path(&"format_vault", &formatted, |note| &note.path)?;
            let written = writer.map(|writer| writer.format(&formatted)).transpose()?.flatten();
            let write = written.and_then(|written| written.write);
            let mut room = if window.limit == Window::ALL.limit { usize::MAX } else { DIFF_BYTES };
            let shown = rest.iter().take(window.limit).map_while(|note| {
                let diff = (room > 0).then(|| note.diff())?;
                room = room.saturating_sub(diff.len());
                Some(FormattedNote { path: note.path.clone(), mends: note.mends.clone(), diff })
            });
            let (items, changed): (Vec<_>, _) = (shown.collect(), formatted.len());
            // Once the changes are made there is no next page to work out; the trail lists them.
            let last = items.last().filter(|_| dry_run && items.len() < rest.len());
            let next_cursor = last.map(|last| cursor::at(&"format_vault", &last.path));
            let notes = Paged { key: "notes", items, total: None, next_cursor };
            Ok(Reply::new(FormatReport { dry_run, changed, write, hash, notes }).with(passed_over))
        })
    }

    /// A dry run takes no lock, and so leaves no trace in the vault.
    pub(super) fn unless_dry<T>(
        &self,
        dry_run: bool,
        run: impl FnOnce(&Wiki, Option<&mut Writer>) -> Outcome<T>,
    ) -> Outcome<T> {
        if dry_run {
            return run(&self.wiki()?, None);
        }
        let Reply { found, notices } = self.locked(|wiki, writer| run(wiki, Some(writer)))?;
        Ok(found.with(notices))
    }

    fn locked<T>(
        &self,
        write: impl FnOnce(&Wiki, &mut Writer) -> Result<T, WikiError>,
    ) -> Outcome<T> {
        let wiki = self.wiki()?;
        let mut writer = Writer::new(&wiki, self.author)?;
        let outcome = write(&wiki, &mut writer);
        Ok(Reply::new(outcome?).with(writer.notices).with(self.recovery_notices()))
    }

    /// The links that an edit adds are checked once the lock is free. The edit stands either way.
    pub(super) fn edit(
        &self,
        write: impl FnOnce(&Wiki, &mut Writer) -> Result<Written, WikiError>,
    ) -> Outcome {
        let reply = self.locked(write)?;
        self.vault.sight.hand_out(self.author, &reply.found.hash);
        if added_links(&reply.found).is_none() && !has_lost_anchors(&reply.found) {
            return Ok(reply);
        }
        let checked = self.wiki().and_then(|wiki| {
            self.exact_graph(&wiki, |graph| {
                Ok([
                    new_link_notices(&wiki, graph, &reply.found),
                    broken_links(graph, &reply.found),
                ]
                .concat())
            })
        });
        Ok(reply.with(
            checked.unwrap_or_else(|error| {
                vec![Notice::new(Code::LinksNotChecked, error.to_string())]
            }),
        ))
    }
}

fn new_link_notices(wiki: &Wiki, graph: &Graph, written: &Written) -> Vec<Notice> {
    let Some(added) = added_links(written) else { return Vec::new() };
    // The graph may not have the note itself yet.
    let is_own = |fault: &LinkFault| {
        fault.state == LinkState::Dead && link_key(fault.address.target) == link_key(&written.path)
    };
    let attachments = Attachments::new(wiki, graph);
    let faults = attachments.link_faults(&written.path, &added).filter(|fault| !is_own(fault));
    faults.map(|fault| graph.notice(&fault)).collect()
}

fn has_lost_anchors(written: &Written) -> bool {
    written.notes.as_ref().is_some_and(|(before, after)| {
        let kept: BTreeSet<&str> = after.anchors.lines().collect();
        !before.anchors.lines().all(|anchor| kept.contains(anchor))
    })
}

/// Names each link to a heading or block that the write took away.
fn broken_links(graph: &Graph, written: &Written) -> Vec<Notice> {
    let Some((before, after)) = written.notes.as_ref().filter(|_| has_lost_anchors(written)) else {
        return Vec::new();
    };
    let broken = graph.links_broken_by(&written.path, before, after).into_iter();
    let notices = broken.map(|(source, fault)| {
        let message = format!("line {}: {} any more", fault.line, graph.describe(&fault));
        Notice::new(Code::AnchorBroken, message).at(source)
    });
    notices.collect()
}

/// The note after a write, with only the links that it did not have before, if there are any.
fn added_links(written: &Written) -> Option<Note> {
    let (before, after) = written.notes.as_ref()?;
    let old: BTreeSet<_> = before
        .links
        .iter()
        .chain(&before.inner_links)
        .map(|link| (&link.target, &link.anchor, &link.label))
        .collect();
    let mut added = after.clone();
    for links in [&mut added.links, &mut added.inner_links] {
        links.retain(|link| !old.contains(&(&link.target, &link.anchor, &link.label)));
    }
    Some(added).filter(|added| !(added.links.is_empty() && added.inner_links.is_empty()))
}
