//! What holds inside one folder: its ignore files, and what the layout dictates there.

use std::sync::Arc;

use ignore::gitignore::Gitignore;
use inkdex_layout::{Presets, Verdict, Work};
use inkdex_storage::Notice;
use inkdex_text::paths::child;
use inkdex_text::{Code, composed};

use super::{Entry, OnDisk, Walk};
use crate::Settings;
use crate::reading::read_small;
use crate::settings::compile_globs;

/// Later ones overrule earlier ones.
pub(super) const IGNORE_FILES: [&str; 2] = [".gitignore", ".inkdexignore"];

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// Outermost first, each with the length of its folder's path.
    ignores: Vec<(usize, Arc<Gitignore>)>,
    presets: Presets,
}

impl Rules {
    /// The rules inside `folder`, a folder that these rules hold for. Without its `entries`, the
    /// few names that matter are looked up.
    pub(super) fn enter(
        &self,
        walk: &Walk,
        folder: &str,
        entries: Option<&[Entry]>,
        problems: &mut Vec<Notice>,
    ) -> Self {
        let has = |name: &str| match entries {
            Some(entries) => entries.iter().any(|entry| entry.name == name),
            None => walk.dir.symlink_metadata(child(folder, name)).is_ok(),
        };
        let mut rules = self.clone();
        for path in
            IGNORE_FILES.into_iter().filter(|name| has(name)).map(|name| child(folder, name))
        {
            match read_small(&walk.dir, &path).map(|lines| compile_globs(&lines)) {
                Ok((globs, fault)) => {
                    rules.ignores.push((folder.len(), Arc::new(globs)));
                    problems.extend(fault.map(|fault| {
                        let message =
                            format!("{fault}; that line has no effect until it is mended");
                        Notice::new(Code::IgnoreRuleInvalid, message).at(&path)
                    }));
                }
                Err(notice) => problems.push(notice.at(path)),
            }
        }
        let disk = OnDisk(&walk.dir);
        let work = work(walk, &disk);
        problems.extend(entries.into_iter().flat_map(|entries| {
            self.presets.problems(work, folder, entries.iter().map(|entry| &*entry.name))
        }));
        Self { presets: self.presets.enter(work, folder, has), ..rules }
    }

    pub(super) fn judge(&self, walk: &Walk, path: &str, is_folder: bool) -> Verdict {
        let verdict = self.presets.judge(work(walk, &OnDisk(&walk.dir)), path, is_folder);
        match verdict {
            Verdict::Unrelated => verdict,
            _ if self.ignores(walk, path, is_folder) => Verdict::Ignored,
            _ => verdict,
        }
    }

    fn ignores(&self, walk: &Walk, path: &str, is_folder: bool) -> bool {
        walk.settings.ignores(path, is_folder).unwrap_or_else(|| {
            let mut matches = self.ignores.iter().map(|(start, globs)| {
                globs.matched(composed(path[*start..].trim_start_matches('/')), is_folder)
            });
            matches.rfind(|found| !found.is_none()).is_some_and(|found| found.is_ignore())
        })
    }
}

fn work<'a>(walk: &'a Walk, disk: &'a OnDisk) -> Work<'a> {
    let Settings { join, kinds, manuscript, roles, .. } = walk.settings;
    Work { disk, root: &walk.root, join, kinds, manuscript, roles }
}
