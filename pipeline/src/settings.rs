//! The keys of `inkdex.toml` that say how files are read. A bad value fails when it is parsed.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use encoding_rs::Encoding;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use inkdex_layout::{ByPath, FolderName, Role};
use inkdex_storage::DocumentKind;
use inkdex_text::composed;
use regex::{Regex, RegexBuilder};
use serde::Deserialize;

/// The keys of `inkdex.toml` that say how files are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The encoding of files that have no BOM and are not UTF-8.
    pub encoding: Option<EncodingName>,
    /// The same for some files only. The longest pattern that matches wins.
    pub encodings: BTreeMap<Glob, EncodingName>,
    /// Where a line of a file matches, such lines alone are the file's chapter headings.
    pub chapter_pattern: Option<ChapterPattern>,
    /// The files and folders to leave out.
    pub ignore: Vec<Glob>,
    /// Folders that each hold the volumes of one book.
    pub join: Vec<FolderName>,
    /// What some files are, whatever their names say.
    pub kinds: ByPath<DocumentKind>,
    /// The files and folders that are the work's books.
    pub manuscript: Vec<FolderName>,
    /// What some files are for, whatever they hold.
    pub roles: ByPath<Role>,
}

impl Settings {
    /// The keys above, for whoever refuses unknown ones.
    pub const KEYS: [&str; 8] = [
        "encoding",
        "encodings",
        "chapter_pattern",
        "ignore",
        "join",
        "kinds",
        "manuscript",
        "roles",
    ];

    /// The encoding that is named for the file at `path`.
    pub fn encoding_of(&self, path: &str) -> Option<&'static Encoding> {
        let matching = self.encodings.iter().filter(|(glob, _)| glob.covers(path));
        let own = matching.max_by_key(|(glob, _)| glob.source.len()).map(|(_, name)| name);
        own.or(self.encoding.as_ref()).map(|name| name.0)
    }

    /// Whether `ignore` names this file or folder. As in `.gitignore`, the last match decides.
    pub(crate) fn ignores(&self, path: &str, is_folder: bool) -> Option<bool> {
        let mut matches =
            self.ignore.iter().map(|glob| glob.compiled.matched(composed(path), is_folder));
        matches.rfind(|found| !found.is_none()).map(|found| found.is_ignore())
    }
}

/// An encoding, by any of its usual names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct EncodingName(&'static Encoding);

impl TryFrom<String> for EncodingName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let label = name.trim().to_ascii_lowercase().replace([' ', '_'], "-");
        // Windows code pages, which the WHATWG labels leave out.
        let label = match label.as_str() {
            "cp936" => "gbk",
            "cp950" => "big5",
            "cp932" => "shift-jis",
            "cp949" => "euc-kr",
            other => other,
        };
        [label, &label.replace('-', "")]
            .into_iter()
            .find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Self)
            .ok_or_else(|| {
                format!(
                    "unknown encoding {name:?}; use a name such as gb18030, big5 or windows-1252"
                )
            })
    }
}

/// A compiled pattern that compares and hashes as its source.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String", bound = "Self: TryFrom<String, Error = String>")]
pub struct Pattern<T> {
    source: String,
    pub(crate) compiled: T,
}

/// One line of `.gitignore` syntax, in any letter case.
pub type Glob = Pattern<Gitignore>;
/// A regular expression; its first group, if it has one, holds the chapter's number.
pub type ChapterPattern = Pattern<Regex>;

impl Glob {
    fn covers(&self, path: &str) -> bool {
        self.compiled.matched_path_or_any_parents(composed(path), false).is_ignore()
    }
}

impl TryFrom<String> for Glob {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let line = source.trim().replace('\\', "/");
        let line = line.strip_prefix('.').filter(|rest| rest.starts_with('/')).unwrap_or(&line);
        match compile_globs(line) {
            (compiled, None) => Ok(Self { source, compiled }),
            (_, Some(error)) => Err(format!("{error}; write it as a line of .gitignore")),
        }
    }
}

/// Compiles the good lines of an ignore file, and returns the fault of the first bad one.
pub(crate) fn compile_globs(lines: &str) -> (Gitignore, Option<ignore::Error>) {
    let mut builder = GitignoreBuilder::new(".");
    // The same on every system, and as Git behaves on Windows and macOS.
    let mut fault = builder.case_insensitive(true).err();
    for line in composed(lines).lines() {
        fault = fault.or(builder.add_line(None, line).err());
    }
    match builder.build() {
        Ok(compiled) => (compiled, fault),
        Err(error) => (Gitignore::empty(), Some(error)),
    }
}

impl TryFrom<String> for ChapterPattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let built = RegexBuilder::new(&composed(&source)).case_insensitive(true).build();
        let compiled = built.map_err(|error| format!("not a regular expression: {error}"))?;
        if compiled.is_match("") {
            return Err("the pattern matches every line; make it match headings only".into());
        }
        Ok(Self { source, compiled })
    }
}

impl<T> PartialEq for Pattern<T> {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source
    }
}

impl<T> Eq for Pattern<T> {}

impl<T> PartialOrd for Pattern<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Pattern<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.source.cmp(&other.source)
    }
}

impl<T> Hash for Pattern<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.source.hash(state);
    }
}
