//! The models that a user has added, each in a folder of its own.
//!
//! Invariant: a model's folder is filled and tried under another name, and never changed after it
//! has its own. So no process sees half a model, and mapped weights stay as they are.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::card::{CONFIG_FILE, OPTIONAL_FILES, read_json};
use crate::error::Fault;
use crate::hub::Repository;
use crate::language::Language;
use crate::model::{Runner, TOKENIZER_FILE};
use crate::weights::{self, WEIGHTS_FILE};
use crate::{Card, DownloadProgress, Kind, Languages, ModelError};

const RECORD_FILE: &str = "inkdex-model.json";
/// Folders whose names start with a dot are no models.
const STAGING: &str = ".adding";
const LOCK_FILE: &str = ".lock";

/// What the store records of a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Model {
    /// Its name on the hub, or that of the folder that it came from.
    pub name: String,
    /// How it is used.
    #[serde(flatten)]
    pub card: Card,
    /// The size of its files.
    pub bytes: u64,
    /// A hash of its files.
    pub checksum: String,
    /// A model that was added later has a higher one.
    pub serial: u64,
}

impl Model {
    /// Equal for two models exactly if they give the same results.
    pub(crate) fn fingerprint(&self) -> String {
        let Card { most_tokens, pools_first_token, passage_prompt, .. } = &self.card;
        let all = format!("{} {most_tokens} {pools_first_token} {passage_prompt}", self.checksum);
        blake3::hash(all.as_bytes()).to_hex()[..16].into()
    }
}

/// The model of a kind for a language: that of the fewest languages, and then the latest.
pub(crate) fn choose(models: &[Model], kind: Kind, language: Language) -> Option<&Model> {
    let able =
        models.iter().filter(|it| it.card.kind == kind && it.card.languages.include(language));
    able.min_by_key(|model| (model.card.languages.count(), Reverse(model.serial)))
}

/// The folder of a user's models, and those of them that this process has opened.
pub struct ModelStore {
    folder: PathBuf,
    open: Mutex<Vec<Arc<Runner>>>,
}

impl ModelStore {
    /// The store in `folder`, which need not exist.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, open: Mutex::default() }
    }

    /// Each model's record, or why it cannot be read. With no models this is one failed system call.
    pub fn list(&self) -> Vec<Result<Model, ModelError>> {
        let entries = match fs::read_dir(&self.folder) {
            Ok(entries) => entries,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Vec::new();
            }
            Err(error) => return vec![Err(ModelError::at(&self.folder)(error))],
        };
        let folders = entries.flatten().filter(|entry| entry.path().is_dir());
        let mut names: Vec<_> =
            folders.filter_map(|it| it.file_name().into_string().ok()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort_unstable();
        let read = |name: &String| {
            read_json(&self.folder.join(name), RECORD_FILE)
                .map_err(|it| it.of(&name.replace('+', "/")))
        };
        names.iter().map(read).collect()
    }

    /// Reads all of a model's files, and fails unless they are as they were added.
    pub fn verify(&self, model: &Model) -> Result<(), ModelError> {
        match checksum(&self.folder_of(&model.name)) {
            Ok((checksum, _)) if checksum == model.checksum => Ok(()),
            Ok(_) => Err(Fault::Damaged("its files have changed".into()).of(&model.name)),
            Err(fault) => Err(fault.of(&model.name)),
        }
    }

    /// Copies a model from a folder, or else downloads the one of that name. It replaces one of the
    /// same name, and `languages` overrule its card.
    pub fn add(
        &self,
        source: &Path,
        languages: Option<Languages>,
        progress: DownloadProgress,
    ) -> Result<Model, ModelError> {
        let given = source.to_string_lossy();
        let (name, repository) = match source.is_dir() {
            true => (name_of_folder(source)?, None),
            false => {
                let repository = Repository::named(&given);
                (given.to_string(), Some(repository.ok_or(ModelError::NoSuchSource(given.into()))?))
            }
        };
        self.change(|staging| {
            let (downloads, made) = (staging.join("downloads"), staging.join("model"));
            let fetch = |files: &[&str], are_needed| {
                let Some(repository) = &repository else { return Ok(()) };
                files
                    .iter()
                    .try_for_each(|it| repository.download(it, are_needed, &downloads, progress))
            };
            let from = if repository.is_some() { &downloads } else { source };
            fetch(&[CONFIG_FILE], true)?;
            fetch(&OPTIONAL_FILES, false)?;
            let mut card = Card::read(from, &name).map_err(|fault| fault.of(&name))?;
            card.languages = languages.unwrap_or(card.languages);
            fetch(&[TOKENIZER_FILE, WEIGHTS_FILE], true)?;

            fs::create_dir(&made).map_err(ModelError::at(&made))?;
            let (checksum, bytes) = import(from, &made).map_err(|fault| fault.of(&name))?;
            let serial = self.list().iter().flatten().map(|it| it.serial + 1).max().unwrap_or(0);
            let model = Model { name: name.clone(), card, bytes, checksum, serial };
            let runner = Runner::open(&made, &model)?;
            match model.card.kind {
                Kind::Embedder => runner.embed_query("a").map(drop)?,
                Kind::Reranker => runner.score("a", "b").map(drop)?,
            }
            drop(runner);
            let (record, own) = (made.join(RECORD_FILE), self.folder_of(&name));
            let written = File::create(&record).and_then(|file| {
                serde_json::to_writer_pretty(&file, &model)?;
                file.sync_all()
            });
            written.map_err(ModelError::at(record))?;
            if own.exists() {
                fs::rename(&own, staging.join("old")).map_err(ModelError::at(&own))?;
            }
            fs::rename(&made, &own).map_err(ModelError::at(own))?;
            Ok(model)
        })
    }

    /// Deletes a model, sound or not.
    pub fn remove(&self, name: &str) -> Result<(), ModelError> {
        let own = self.folder_of(name);
        if name.is_empty() || name.starts_with('.') || !own.is_dir() {
            return Err(ModelError::NotAdded(name.into()));
        }
        self.change(|staging| fs::rename(&own, staging.join("old")).map_err(ModelError::at(&own)))
    }

    /// A model ready to run. It stays open for as long as it is among the `current` ones.
    pub(crate) fn runner(
        &self,
        model: &Model,
        current: &[Model],
    ) -> Result<Arc<Runner>, ModelError> {
        let mut open = self.open.lock();
        open.retain(|runner| current.contains(&runner.model) && runner.is_whole());
        if let Some(runner) = open.iter().find(|runner| runner.model == *model) {
            return Ok(runner.clone());
        }
        let runner = Arc::new(Runner::open(&self.folder_of(&model.name), model)?);
        open.push(runner.clone());
        Ok(runner)
    }

    fn folder_of(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace(['/', '\\', ':'], "+"))
    }

    /// Runs one change at a time, with an empty folder that is deleted afterwards.
    fn change<T>(
        &self,
        task: impl FnOnce(&Path) -> Result<T, ModelError>,
    ) -> Result<T, ModelError> {
        let staging = self.folder.join(STAGING);
        let begin = || {
            fs::create_dir_all(&self.folder)?;
            let lock = File::create(self.folder.join(LOCK_FILE))?;
            lock.lock()?;
            // A change that was killed has left its files.
            _ = fs::remove_dir_all(&staging);
            fs::create_dir(&staging).map(|()| lock)
        };
        let _lock = begin().map_err(ModelError::at(&self.folder))?;
        let outcome = task(&staging);
        _ = fs::remove_dir_all(&staging);
        outcome
    }
}

fn name_of_folder(folder: &Path) -> Result<String, ModelError> {
    let folder = folder.canonicalize().map_err(ModelError::at(folder))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    Ok(Some(name.trim_start_matches('.')).filter(|it| !it.is_empty()).unwrap_or("model").into())
}

/// Copies the files that a model is run from, and gives their checksum and size.
fn import(from: &Path, to: &Path) -> Result<(String, u64), Fault> {
    for file in [CONFIG_FILE, TOKENIZER_FILE] {
        let copied = fs::read(from.join(file)).and_then(|bytes| fs::write(to.join(file), bytes));
        copied.map_err(Fault::in_file(file))?;
    }
    weights::import(from, to)?;
    checksum(to)
}

fn checksum(folder: &Path) -> Result<(String, u64), Fault> {
    let mut hasher = blake3::Hasher::new();
    for file in [CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE] {
        let read = File::open(folder.join(file)).and_then(|it| hasher.update_reader(it).map(drop));
        read.map_err(Fault::in_file(file))?;
    }
    Ok((hasher.finalize().to_hex().to_string(), hasher.count()))
}
