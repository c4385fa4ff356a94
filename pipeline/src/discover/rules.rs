//! What holds inside one folder: ignore files, and the book that its files belong to.

use std::sync::Arc;

use ignore::gitignore::Gitignore;
use inkdex_formats::{format_of, unsupported};
use inkdex_storage::{Notice, Role};
use inkdex_text::composed;
use inkdex_text::paths::{folder_of, means_chapters, name_of};

use super::inkos::{self, Book};
use super::{Entry, Walk, child};
use crate::chapters::volume_of_folder;
use crate::reading::read_small;
use crate::settings::compile_globs;

/// Later ones overrule earlier ones.
pub(super) const IGNORE_FILES: [&str; 2] = [".gitignore", ".inkdexignore"];

pub(super) enum Verdict {
    Take(Role),
    /// Left out by a rule, and counted.
    Ignored,
    Reported(Notice),
    /// Not prose: an image, a program.
    Unrelated,
}

#[derive(Clone, Default)]
pub(super) struct Rules {
    /// Outermost first, each with the length of its folder's path.
    ignores: Vec<(usize, Arc<Gitignore>)>,
    joined: Option<String>,
    inkos: Option<Arc<Book>>,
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
                        Notice::new("IGNORE_RULE_INVALID", message).at(&path)
                    }));
                }
                Err(notice) => problems.push(notice.at(path)),
            }
        }
        if rules.joined.is_none() {
            let (parent, name) = (folder_of(folder), name_of(folder));
            if walk.settings.joins(folder) {
                rules.joined = Some(folder.to_owned());
            } else if volume_of_folder(name).is_some() || is_numbered_part(folder) {
                rules.joined = Some(parent.to_owned());
            }
        }
        match &rules.inkos {
            Some(book) => problems
                .extend(entries.into_iter().flat_map(|all| book.problems(walk, folder, all))),
            None => rules.inkos = Book::at(walk, folder, has).map(Arc::new),
        }
        rules
    }

    pub(super) fn judge(&self, walk: &Walk, path: &str, is_folder: bool) -> Verdict {
        let verdict = match &self.inkos {
            Some(book) => book.judge(walk, path, is_folder),
            None if is_folder => inkos::judge_project_folder(walk, path),
            None => None,
        };
        let verdict = verdict.unwrap_or_else(|| {
            if is_folder || format_of(path).is_some() {
                let inkos = self.inkos.as_ref().map(|book| book.folder.as_str());
                let is_part = is_numbered_part(path) && !inkdex_formats::is_book(path);
                let joined = self.joined.as_deref().or(is_part.then(|| folder_of(path)));
                Verdict::Take(Role {
                    kind: walk.settings.kinds.of(path),
                    book: inkos.or(joined).map(Into::into),
                })
            } else {
                unsupported(path).map_or(Verdict::Unrelated, Verdict::Reported)
            }
        });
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

/// As `chapters/02-the-north`, `chapters/04-06.md` and `正文/第二卷.txt` are.
fn is_numbered_part(path: &str) -> bool {
    name_of(path).starts_with(|c: char| c.is_ascii_digit() || c == '第')
        && means_chapters(name_of(folder_of(path)))
}
