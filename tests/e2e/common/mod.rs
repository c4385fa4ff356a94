//! A scratch folder to run `inkdex` in, and a client to talk to it.

mod client;
mod http;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

pub use client::{Client, Era};
pub use http::{HttpServer, Reply};
pub use schema::assert_conforms;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

/// A folder for sources, with the user's cache and configuration folders beside it.
pub struct Sandbox {
    _scratch: TempDir,
    /// Where commands run and files are written.
    pub root: PathBuf,
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        let scratch = tempfile::Builder::new().prefix("inkdex").tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap().join("root");
        fs::create_dir(&root).unwrap();
        Self { _scratch: scratch, root }
    }

    pub fn with_files(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        files.iter().for_each(|(path, text)| sandbox.write(path, text));
        sandbox
    }

    /// Holds a copy of a file or folder of `fixtures/`, under the same name.
    pub fn with_fixture(name: &str) -> Self {
        let sandbox = Self::new();
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name);
        copy(&fixture, &sandbox.root.join(name));
        sandbox
    }

    /// `../name` is outside the root and still inside the scratch folder.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// The home folder that commands see. It is not made.
    pub fn home(&self) -> PathBuf {
        self.root.with_file_name("home")
    }

    /// The binary, cut off from the settings of whoever runs the tests.
    pub fn command(&self, arguments: &[&str]) -> Command {
        // A release build can be named, for the tests that read large corpora.
        let program = std::env::var_os("INKDEX_PROGRAM");
        let mut command = Command::new(program.unwrap_or(env!("CARGO_BIN_EXE_inkdex").into()));
        for (name, _) in std::env::vars_os() {
            let ours = ["INKDEX_", "WIKI_", "WRITING_MCP_", "CLICOLOR", "NO_COLOR"];
            let homes = ["XDG_", "APPDATA", "LOCALAPPDATA", "CLAUDE_", "CODEX_", "QODER_"];
            if ours.iter().chain(&homes).any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                command.env_remove(name);
            }
        }
        command.args(arguments).current_dir(&self.root);
        command.env("HOME", self.home()).env("USERPROFILE", self.home());
        command.env("INKDEX_CACHE_DIR", self.root.with_file_name("cache"));
        command.env("INKDEX_CONFIG_DIR", self.root.with_file_name("config"));
        command.env("INKDEX_MODEL_DIR", self.root.with_file_name("models"));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }

    /// Runs a command that must succeed, with `--json`.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = Output::of(self.command(arguments).arg("--json"));
        assert_eq!(output.status, 0, "{arguments:?}: {}", output.stderr);
        serde_json::from_str(&output.stdout).unwrap()
    }

    /// A server whose one root is this sandbox.
    pub fn serve(&self) -> Client {
        Client::start(self.command(&["serve", "."]), Era::Modern)
    }

    /// Builds the library that makes a write go wrong when it is given as `LD_PRELOAD`.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    pub fn fault_library(&self) -> PathBuf {
        let library = self.root.with_file_name("faults.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/reliability/faults.c");
        let mut compile = Command::new("cc");
        compile.args(["-shared", "-fPIC", source, "-o"]).arg(&library);
        assert!(compile.status().unwrap().success());
        library
    }

    /// Checks an item's evidence against a UTF-8 source in the folder `work`.
    #[track_caller]
    pub fn assert_evidence(&self, work: &str, item: &Value) {
        let evidence = &item["evidence"];
        let excerpt = text(&evidence["excerpt"]);
        let source = self.read(&format!("{work}/{}", text(&evidence["relativePath"])));
        let [first, last] =
            ["startLine", "endLine"].map(|key| evidence[key].as_u64().unwrap() as usize);
        let lines = source.lines().collect::<Vec<_>>()[first - 1..last].join("\n");
        assert!(lines.contains(excerpt), "{excerpt:?} is not in lines {first} to {last}");
        assert_eq!(excerpt.lines().count(), last - first + 1, "{evidence}");
        assert_eq!(evidence["evidenceHash"], sha256(excerpt));
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!stderr.contains("panicked"), "{stderr}");
        let stdout = String::from_utf8(output.stdout).unwrap();
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

/// The string at a JSON pointer in each entry of a list, as in `pluck(&data["results"], "/ref")`.
#[track_caller]
pub fn pluck<'a>(entries: &'a Value, pointer: &str) -> Vec<&'a str> {
    list(entries).iter().map(|entry| text(entry.pointer(pointer).unwrap_or(entry))).collect()
}

/// The file of each result of an exploration.
#[track_caller]
pub fn paths(data: &Value) -> Vec<&str> {
    pluck(&data["results"], "/evidence/relativePath")
}

/// Sends a signal, such as `-TERM`, to a server that must then end with status 0.
pub fn assert_signal_stops(server: &mut Child, signal: &str) {
    // `wait` would close the input, which stops a server too.
    let _open_input = server.stdin.take();
    assert!(
        Command::new("kill").arg(signal).arg(server.id().to_string()).status().unwrap().success()
    );
    assert_eq!(server.wait().unwrap().code(), Some(0));
}

/// Whether the tests run under Wine, which lacks some of what Windows does.
pub fn is_wine() -> bool {
    cfg!(windows) && std::env::var_os("WINECONFIGDIR").is_some()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        let entries = fs::read_dir(from).unwrap().map(|entry| entry.unwrap().file_name());
        for name in entries.filter(|name| name != ".writing-index") {
            copy(&from.join(&name), &to.join(name));
        }
    } else {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    }
}
