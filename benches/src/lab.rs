//! The programs under test and a scratch folder for their indexes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::process::{self, Run};

const BENCHES: &str = env!("CARGO_MANIFEST_DIR");

/// The options that every measuring subcommand takes.
#[derive(clap::Args)]
pub struct LabOptions {
    /// Measure this `inkdex` program instead of building one.
    #[arg(long, value_name = "PROGRAM", env = "INKDEX_PROGRAM")]
    inkdex: Option<PathBuf>,
    /// Take the baseline programs from this folder instead of building them.
    #[arg(long, value_name = "FOLDER", env = "INKDEX_BASELINES")]
    baselines: Option<PathBuf>,
    /// Use the models in this folder, which `inkdex model add` has filled. The default is none.
    #[arg(long, value_name = "FOLDER")]
    models: Option<PathBuf>,
    /// Where indexes and made corpora go, until the run ends. It should be on a real disk.
    #[arg(long, value_name = "FOLDER")]
    scratch: Option<PathBuf>,
    /// How often each whole process runs; the median is reported.
    #[arg(long, default_value_t = 3)]
    runs: usize,
}

pub struct Lab {
    pub runs: usize,
    inkdex: PathBuf,
    baselines: Option<PathBuf>,
    models: Option<PathBuf>,
    scratch: TempDir,
}

impl Lab {
    pub fn new(options: &LabOptions) -> Result<Self> {
        let inkdex = match &options.inkdex {
            Some(program) => program.clone(),
            None => build(&Path::new(BENCHES).join(".."), "inkdex", &[])?,
        };
        // Not the system's temporary folder: that may be in memory, where a sync costs nothing.
        let parent = options.scratch.clone().unwrap_or(Path::new(BENCHES).join("target"));
        fs::create_dir_all(&parent)?;
        let scratch = TempDir::with_prefix_in("scratch-", std::path::absolute(parent)?)?;
        let (baselines, models) = (options.baselines.clone(), options.models.clone());
        Ok(Self { runs: options.runs, inkdex, baselines, models, scratch })
    }

    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// A scratch folder, emptied if it was there.
    pub fn empty_folder(&self, name: &str) -> Result<PathBuf> {
        let folder = self.path(name);
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir(&folder)?;
        Ok(folder)
    }

    /// `inkdex`, keeping its indexes in `indexes` and so out of the corpus.
    pub fn inkdex(&self, indexes: &Path) -> Command {
        self.command(&self.inkdex, indexes)
    }

    /// As [`Self::inkdex`], for any build of it.
    pub fn command(&self, program: &Path, indexes: &Path) -> Command {
        let mut command = Command::new(program);
        command.env("INKDEX_INDEX_DIR", indexes).env("INKDEX_CACHE_DIR", self.path("cache"));
        command.env("INKDEX_MODEL_DIR", self.models.clone().unwrap_or(self.path("no-models")));
        command
    }

    /// With models, computes a work's vectors, which a server would not wait for.
    pub fn embed(&self, work: &Path, indexes: &Path) -> Result<()> {
        if self.models.is_some() {
            self.index(work, indexes, &[])?;
        }
        Ok(())
    }

    /// One `inkdex index --json`, as a whole process.
    pub fn index(&self, corpus: &Path, indexes: &Path, more: &[&str]) -> Result<Run> {
        process::measure(self.inkdex(indexes).arg("index").arg(corpus).arg("--json").args(more))
    }

    /// One of the programs in `baselines/`, built if need be.
    pub fn baseline(&self, name: &str) -> Result<PathBuf> {
        if let Some(folder) = &self.baselines {
            return Ok(folder.join(name));
        }
        let features = if name.starts_with("tantivy") { "tantivy" } else { "" };
        build(Path::new(BENCHES), name, &["--package", "inkdex-baselines", "--features", features])
    }
}

fn build(workspace: &Path, program: &str, more: &[&str]) -> Result<PathBuf> {
    let target = workspace.join("target");
    let status = Command::new(env!("CARGO"))
        .current_dir(workspace)
        .args(["build", "--release", "--bin", program, "--target-dir"])
        .arg(&target)
        .args(more)
        .status()?;
    ensure!(status.success(), "cannot build {program}");
    Ok(target.join("release").join(program))
}

/// The files under `folder` but hidden ones, in a fixed order.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(shown) {
        let entry = entry.with_context(|| format!("cannot list {}", folder.display()))?;
        if entry.file_type().is_file() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

pub fn folder_bytes(folder: &Path) -> Result<u64> {
    files(folder)?.iter().map(|file| Ok(file.metadata()?.len())).sum()
}

/// Reads a folder into the system's cache. Otherwise a small index would be timed from memory, and a
/// large one partly from the disk.
pub fn read_through(folder: &Path) -> Result<()> {
    const READERS: usize = 16;
    let files = files(folder)?;
    let read = |file| std::io::copy(&mut fs::File::open(file)?, &mut std::io::sink()).map(drop);
    std::thread::scope(|scope| {
        let shares = files.chunks(files.len().div_ceil(READERS).max(1));
        let readers: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().try_for_each(read))).collect();
        readers.into_iter().try_for_each(|reader| Ok(reader.join().expect("it only reads")?))
    })
}
