//! A vault's folder: which of its files are notes, which may be written, and its rules.

pub mod attachments;
mod guard;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};
use inkdex_formats::decode;
use inkdex_pipeline::{Sources, preset_at, read_small};
use inkdex_storage::Preset;
use jiff::Timestamp;

use crate::disk::sharing::{self, Sharing};
use crate::disk::{self, optional, path};
use crate::error::WikiError;
use crate::history::git;
use crate::history::journal::{Journal, Step};
use crate::history::trail::{Entry, Trail};
use crate::limits::MAX_NOTE_BYTES;
use crate::note::asides::may_have_asides;
use crate::note::file::NoteFile;
use crate::note::page::Page;
use crate::rules::Rules;
use crate::rules::obsidian::Obsidian;
use crate::rules::proposal::Proposal;
use crate::rules::schema::Schema;
use crate::settings::{Dialect, WikiSettings};

const SETTINGS_FILE: &str = "inkdex.toml";
const SCHEMA_NAMES: [&str; 3] = ["SCHEMA.md", "schema.md", "Schema.md"];
const STARTER: [(&str, &str); 3] = [
    ("SCHEMA.md", include_str!("../starter/SCHEMA.md")),
    ("index.md", "# Index\n\nThe notes of this wiki, by type.\n"),
    ("log.md", "# Log\n\nWhat was done to this wiki, oldest first.\n"),
];

/// What whoever starts the program decides, and no file in the vault can.
#[derive(Clone, Debug, Default)]
pub struct WikiOptions {
    /// Refuse every write.
    pub read_only: bool,
    /// Commit each write.
    pub git: bool,
    /// A schema whose tags and types are valid here too.
    pub shared_schema: Option<PathBuf>,
}

/// A vault's folder, opened for one call under the settings of that moment.
pub struct Wiki {
    pub(crate) dir: Dir,
    pub(crate) sources: Sources,
    pub(crate) settings: WikiSettings,
    pub(crate) options: WikiOptions,
    /// The paths of the books' files, once a write has needed them.
    manuscript: std::sync::OnceLock<std::collections::HashSet<Box<str>>>,
}

impl Wiki {
    /// Opens the folder. Every file is then reached through its handle, which nothing can leave.
    pub fn open(
        sources: Sources,
        settings: WikiSettings,
        options: WikiOptions,
    ) -> Result<Self, WikiError> {
        let dir = Dir::open_ambient_dir(&sources.root, cap_std::ambient_authority());
        let dir = dir.map_err(WikiError::io("the vault"))?;
        Ok(Self { dir, sources, settings, options, manuscript: Default::default() })
    }

    /// Starts a wiki in `root`, with the starter schema unless one is `proposed`, and returns the
    /// files that it made or added to.
    pub fn init(root: &Path, proposed: Option<&Proposal>) -> Result<Vec<&'static str>, WikiError> {
        let name = root.display().to_string();
        let dir = std::fs::create_dir_all(root)
            .and_then(|()| Dir::open_ambient_dir(root, cap_std::ambient_authority()));
        let dir = dir.map_err(WikiError::io(&name))?;
        let _lock = Journal::lock(&dir).map_err(WikiError::io(&name))?;
        let sharing = Sharing::of(&dir, "").map_err(WikiError::io(&name))?;
        let has = |file: &str| dir.exists(file) || dir.exists(file.to_lowercase());
        let mut files = Vec::from_iter(STARTER.into_iter().filter(|(file, _)| !has(file)));
        let mut made = Vec::new();
        if let (Some(("SCHEMA.md", schema)), Some(proposed)) = (files.first_mut(), proposed) {
            *schema = &proposed.schema;
            if let Some(table) = &proposed.settings {
                match dir.exists(SETTINGS_FILE) {
                    true => made.push(add_settings(&dir, table).map(|()| SETTINGS_FILE)?),
                    false => files.insert(0, (SETTINGS_FILE, table)),
                }
            }
        }
        for (file, text) in files {
            disk::create(&dir, file, text.as_bytes(), |file| sharing.extend(file))
                .map_err(WikiError::io(file))?;
            made.push(file);
        }
        Ok(made)
    }

    /// Fails now if the options cannot be honoured, rather than at the first write.
    pub fn check_options(&self) -> Result<(), WikiError> {
        if self.options.git {
            git::check_repository(&self.sources.root).map_err(WikiError::Git)?;
        }
        self.shared_schema().map(drop)
    }

    /// Read anew for each call, so that a change to the schema holds at once.
    pub fn rules(&self) -> Result<Rules, WikiError> {
        let own = SCHEMA_NAMES.into_iter().find(|name| self.dir.symlink_metadata(name).is_ok());
        let own = own.map(|name| {
            read_small(&self.dir, name)
                .map_err(|notice| WikiError::Schema(format!("{name} {}", notice.message)))
        });
        let texts = own.transpose()?.into_iter().chain(self.shared_schema()?);
        let schemas: Vec<Schema> = texts.map(|text| Schema::parse(&Page::parse(text))).collect();
        Ok(Rules::new(self.settings.clone(), &schemas, Obsidian::read(&self.dir)))
    }

    fn shared_schema(&self) -> Result<Option<String>, WikiError> {
        let bytes = self.options.shared_schema.as_ref().map(std::fs::read).transpose();
        let bytes = bytes.map_err(|error| WikiError::Schema(format!("the shared one: {error}")))?;
        Ok(bytes.map(|bytes| decode(&bytes, None).text.into_owned()))
    }

    /// The vault's audit trail.
    pub fn trail(&self) -> Trail<'_> {
        Trail(&self.dir)
    }

    /// Whether a writer died at its work.
    pub fn has_abandoned_write(&self) -> bool {
        !self.options.read_only && Journal::is_abandoned(&self.dir)
    }

    /// A caller's spelling of a file or folder, as a path from the root.
    pub fn relative(&self, asked: &str) -> Result<String, WikiError> {
        // The root may have been given, and so be spelt here, through a link or in another case.
        let mut above = Path::new(asked).ancestors().filter(|folder| folder.is_absolute());
        let root = above
            .find(|folder| same_file::is_same_file(folder, &self.sources.root).unwrap_or(false));
        path::relative(root.unwrap_or(&self.sources.root), asked)
    }

    /// As [`Self::relative`]; but for a folder, `/` can only mean the root.
    pub fn folder(&self, asked: &str) -> Result<String, WikiError> {
        self.relative(if asked == "/" { "" } else { asked })
    }

    /// The dialect that the settings or Dendron's own file declare.
    pub fn dialect(&self) -> Option<Dialect> {
        self.settings.links.or_else(|| self.dir.exists("dendron.yml").then_some(Dialect::Dendron))
    }

    /// Where a note went that was moved from `asked` with this hash, if none is there now.
    pub fn moved_away(&self, asked: &str, hash: &str) -> Result<Option<String>, WikiError> {
        let (path, _) = self.place(asked)?;
        if self.dir.exists(&path) {
            return Ok(None);
        }
        let entries = self.trail().newest_first().map_err(WikiError::io(&path))?;
        let mut changes = entries.map_while(Result::ok).flat_map(|entry| entry.changes);
        let moved = changes.find(|change| {
            change.from.as_ref() == Some(&path) && change.before.as_deref() == Some(hash)
        });
        Ok(moved.map(|change| change.path))
    }

    /// Where the note that is or would be at `asked` really lies, and its preset.
    pub(crate) fn place(&self, asked: &str) -> Result<(String, Preset), WikiError> {
        let path = self.relative(asked)?;
        let real = path::real(&self.dir, &path).or_else(|refusal| {
            // A handle on a folder follows no absolute link, even one that leads back into it.
            let target = self.sources.root.join(&path).canonicalize().ok();
            let inside = target.and_then(|target| self.relative(target.to_str()?).ok());
            inside.and_then(|inside| path::real(&self.dir, &inside).ok()).ok_or(refusal)
        })?;
        match preset_at(&self.sources, &self.dir, &real).map_err(WikiError::io(&real))? {
            Some(preset) => Ok((real, preset)),
            None => Err(WikiError::PathRefused { path: asked.to_owned(), reason: "is ignored" }),
        }
    }

    /// Whether a file of any kind lies where the index does not look.
    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        matches!(preset_at(&self.sources, &self.dir, &format!("{path}.md")), Ok(None))
    }

    /// Whether a move must look into the note at `path`, even if no link of it is concerned.
    pub fn may_have_asides(&self, path: &str) -> bool {
        self.dir.read(path).is_ok_and(|bytes| may_have_asides(&bytes))
    }

    /// The text of the cards of a canvas that the index lists, as a note that cannot be written.
    pub(crate) fn read_canvas(&self, path: &str) -> Result<NoteFile, WikiError> {
        let json = self.dir.read(path).map_err(WikiError::io(path))?;
        let text =
            inkdex_formats::canvas::as_markdown(&decode(&json, None).text).unwrap_or_default();
        Ok(NoteFile::new(path.to_owned(), text.into_bytes(), Timestamp::now(), None))
    }

    /// Reads the note at a caller's spelling of its path.
    pub fn read(&self, asked: &str) -> Result<NoteFile, WikiError> {
        let (path, _) = self.place(asked)?;
        let failed = WikiError::io(asked);
        let found =
            optional(self.dir.metadata(&path)).map_err(&failed)?.filter(|found| found.is_file());
        let metadata = found.ok_or_else(|| WikiError::NotFound { path: asked.to_owned() })?;
        if metadata.len() > MAX_NOTE_BYTES {
            return Err(WikiError::TooLarge { path });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        self.dir.open(&path).and_then(|mut file| file.read_to_end(&mut bytes)).map_err(&failed)?;
        let modified = metadata.modified().ok().and_then(|time| time.into_std().try_into().ok());
        let declared = self.sources.settings.encoding_of(&path);
        Ok(NoteFile::new(path, bytes, modified.unwrap_or_else(Timestamp::now), declared))
    }

    /// Reads a file of any kind whose path comes from the index, a walk or the trail. A symbolic
    /// link counts as no file, since what it leads to is written under its own name.
    pub(crate) fn read_listed(&self, path: &str) -> Result<Option<NoteFile>, WikiError> {
        let failed = WikiError::io(path);
        match optional(self.dir.symlink_metadata(path))
            .map_err(&failed)?
            .filter(|found| found.is_file())
        {
            Some(found) if found.len() > MAX_NOTE_BYTES => {
                Err(WikiError::TooLarge { path: path.to_owned() })
            }
            Some(_) => Ok(optional(self.dir.read(path))
                .map_err(failed)?
                .map(|bytes| self.parse(path, bytes))),
            None => Ok(None),
        }
    }

    /// The file at `path` as it is when it holds `bytes`.
    pub(crate) fn parse(&self, path: &str, bytes: Vec<u8>) -> NoteFile {
        NoteFile::new(
            path.to_owned(),
            bytes,
            Timestamp::now(),
            self.sources.settings.encoding_of(path),
        )
    }

    /// The step that removes `file`. It keeps the permissions, so that a private note comes back so.
    pub(crate) fn removal(&self, file: &NoteFile) -> Step {
        Step { after: None, mode: sharing::mode_of(&self.dir, &file.path), ..file.step_to_itself() }
    }

    /// The write with this id, as a reply or the audit trail gives it.
    pub(crate) fn entry(&self, write: &str) -> Result<Entry, WikiError> {
        let found = self.trail().named(write.trim()).map_err(WikiError::io("the audit trail"))?;
        found.ok_or_else(|| WikiError::NoWrite { write: write.to_owned() })
    }

    /// Whether a live writer is in the middle of changing many files.
    pub(crate) fn has_bulk_write(&self) -> bool {
        Journal::is_in_bulk_write(&self.dir)
    }
}

/// Adds a `[wiki]` table to the settings. One that is there already is its owner's to change.
fn add_settings(dir: &Dir, table: &str) -> Result<(), WikiError> {
    let failed = WikiError::io(SETTINGS_FILE);
    let old = dir.read_to_string(SETTINGS_FILE).map_err(&failed)?;
    let added = format!("{}\n{table}", if old.ends_with('\n') { "" } else { "\n" });
    if toml::from_str::<toml::Table>(&(old + &added)).is_err() {
        return Err(WikiError::BadArgument(format!(
            "{SETTINGS_FILE} has a [wiki] table already; add these keys to it, and start the wiki again:\n{}",
            table.trim_start_matches("[wiki]\n").trim_end()
        )));
    }
    let file = dir.open_with(SETTINGS_FILE, OpenOptions::new().append(true));
    file.and_then(|mut file| file.write_all(added.as_bytes())).map_err(failed)
}
