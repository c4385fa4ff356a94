//! Which paths a caller may name, and the file name that a title gets.

use std::path::{Component, Path};

use cap_std::fs::Dir;
use inkdex_formats::{is_canvas, is_markdown};
use inkdex_pipeline::affects_other_files;
use inkdex_text::paths::{folder_of, join, name_key, name_of, slug};

use crate::disk::optional;
use crate::error::WikiError;
use crate::one_line;
use crate::settings::FileNames;

/// With its extension, a name stays under the 255 bytes that file systems allow.
const NAME_BYTES: usize = 200;
/// Windows forbids the first nine in a name; the rest would end or split a wikilink.
const UNFIT: &str = "<>:\"/\\|?*#^[]";

/// A file or folder that takes another name.
#[derive(Clone, Copy, Debug)]
pub struct Move<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl Move<'_> {
    /// Where `path` goes, if it is what moves or lies inside it.
    pub fn of(self, path: &str) -> Option<String> {
        let rest = path.strip_prefix(self.from)?;
        (rest.is_empty() || rest.starts_with('/')).then(|| [self.to, rest].concat())
    }
}

/// `asked` as a path from the vault's root, with `/` between names. The root itself is `""`.
pub fn relative(root: &Path, asked: &str) -> Result<String, WikiError> {
    let path = Path::new(asked);
    let mut names = Vec::new();
    for component in path.strip_prefix(root).unwrap_or(path).components() {
        match component {
            Component::CurDir => {}
            Component::Normal(name) => names.push(name.to_string_lossy()),
            _ => return Err(refused(asked, "leads out of the vault")),
        }
    }
    if names.iter().any(|name| name.starts_with('.')) {
        return Err(refused(asked, "is hidden"));
    }
    if asked.contains('\0') {
        return Err(refused(asked, "holds a NUL character"));
    }
    Ok(names.join("/"))
}

/// The note that `path` names once links are followed, whether or not it exists yet.
pub fn real(root: &Dir, path: &str) -> Result<String, WikiError> {
    let real = followed(root, path)?;
    if !is_markdown(&real) {
        return Err(refused(path, "is not a Markdown file"));
    }
    Ok(real)
}

/// The visible file or folder that `path` names once links are followed.
pub fn followed(root: &Dir, path: &str) -> Result<String, WikiError> {
    let mut existing = path;
    while !existing.is_empty() && root.symlink_metadata(existing).is_err() {
        existing = folder_of(existing);
    }
    let rest = path[existing.len()..].trim_start_matches('/');
    let mut real = match existing {
        "" => Default::default(),
        _ => root.canonicalize(existing).map_err(|_| refused(path, "leads out of the vault"))?,
    };
    #[cfg(windows)]
    if let Some(listed) = super::windows::listed_name(root, &real) {
        real = listed;
    }
    real.push(rest);
    relative(Path::new(""), &real.to_string_lossy())
        .map_err(|_| refused(path, "leads to a hidden file"))
}

/// `path` in the letter case that it has on the disk, where the system tells that.
pub fn in_own_case(root: &Dir, path: String) -> String {
    let real = cfg!(windows).then(|| followed(root, &path).ok()).flatten();
    real.filter(|real| name_key(real) == name_key(&path)).unwrap_or(path)
}

/// `path` with the links in its folders followed, but not one that it is itself.
pub fn followed_above(root: &Dir, path: &str) -> Result<String, WikiError> {
    Ok(join(&followed(root, folder_of(path))?, name_of(path)))
}

/// Refuses a path that no write could have. Any visible file or folder but the settings can be
/// moved; only a note or a canvas is `rewritten`.
pub fn check_recorded(root: &Dir, path: &str, is_rewritten: bool) -> Result<(), WikiError> {
    let real = followed(root, &relative(Path::new(""), path)?)?;
    match is_rewritten {
        true if !is_markdown(&real) && !is_canvas(&real) => {
            Err(refused(path, "is not a Markdown file"))
        }
        false if real.is_empty() || affects_other_files(&name_key(&real)) => {
            Err(refused(path, "is the vault or its settings"))
        }
        _ => Ok(()),
    }
}

/// Refuses to add a file or folder that another system could not hold, or no link could name.
pub fn check_portable(root: &Dir, path: &str) -> Result<(), WikiError> {
    let mut new = path;
    while !new.is_empty() && matches!(optional(root.metadata(new)), Ok(None)) {
        let name = name_of(new);
        if name.contains(is_unfit) || is_device(name) || name.ends_with([' ', '.']) {
            return Err(refused(path, "has a name that some systems or links cannot hold"));
        }
        new = folder_of(new);
    }
    Ok(())
}

/// A name that every system can hold, or `None` for a title with nothing to make one from.
pub fn file_name(title: &str, style: FileNames) -> Option<String> {
    let stem = match style {
        FileNames::Hyphens => slug(title),
        FileNames::Underscores => slug(title).replace('-', "_"),
        FileNames::Title => one_line(&title.replace(is_unfit, " ")),
    };
    let stem = stem[..stem.floor_char_boundary(NAME_BYTES)].trim_matches(['-', ' ', '.']);
    let prefix = if is_device(stem) { "note-" } else { "" };
    (!stem.is_empty()).then(|| format!("{prefix}{stem}.md"))
}

fn is_unfit(character: char) -> bool {
    character.is_control() || UNFIT.contains(character)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

fn refused(path: &str, reason: &'static str) -> WikiError {
    WikiError::PathRefused { path: path.to_owned(), reason }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn titles_get_portable_names() {
        for (title, hyphens, kept) in [
            ("Tide Table", "tide-table.md", "Tide Table.md"),
            ("a/b: c?", "a-b-c.md", "a b c.md"),
            ("CON", "note-con.md", "note-CON.md"),
            ("../.git\n\"x\"", "git-x.md", "git x.md"),
            ("林黛玉（潇湘）", "林黛玉-潇湘.md", "林黛玉（潇湘）.md"),
            ("C++ and C#", "c++-and-c-sharp.md", "C++ and C.md"),
        ] {
            assert_eq!(file_name(title, FileNames::Hyphens).unwrap(), hyphens);
            assert_eq!(file_name(title, FileNames::Title).unwrap(), kept);
        }
        assert_eq!(file_name("???", FileNames::Hyphens), None);
        assert!(file_name(&"灯".repeat(300), FileNames::Title).unwrap().len() < 255);
    }
}
