//! Where each client keeps its list of servers, and in what shape.

use std::path::{Path, PathBuf};

use crate::environment;
use crate::failure::Failure;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Client {
    ClaudeCode,
    ClaudeDesktop,
    Cursor,
    Codex,
    Vscode,
    Windsurf,
    Zed,
    Qoder,
}

#[derive(Clone, Copy)]
pub enum Shape {
    /// JSON, with comments or without. Some clients want each server's transport as its `type`.
    Json {
        list: &'static str,
        is_typed: bool,
    },
    Toml {
        list: &'static str,
    },
}

/// The keys with which a client describes a remote server.
#[derive(Clone, Copy)]
pub struct RemoteKeys {
    pub url: &'static str,
    pub headers: &'static str,
    /// The client wants `"type": "http"` too.
    pub is_typed: bool,
}

impl Client {
    /// Fails for a client whose settings can only start a program.
    pub fn remote_keys(self) -> Result<RemoteKeys, Failure> {
        let usual = RemoteKeys { url: "url", headers: "headers", is_typed: false };
        match self {
            Self::ClaudeCode | Self::Vscode | Self::Qoder => {
                Ok(RemoteKeys { is_typed: true, ..usual })
            }
            Self::Cursor | Self::Zed => Ok(usual),
            Self::Codex => Ok(RemoteKeys { headers: "http_headers", ..usual }),
            Self::Windsurf => Ok(RemoteKeys { url: "serverUrl", ..usual }),
            Self::ClaudeDesktop => Err(Failure::failed(
                "Claude Desktop's settings file holds only servers that it starts itself; use \
                 another client, or leave out --url and name the folders",
            )),
        }
    }

    pub fn shape(self) -> Shape {
        match self {
            Self::ClaudeCode => Shape::Json { list: "mcpServers", is_typed: true },
            Self::ClaudeDesktop | Self::Cursor | Self::Windsurf | Self::Qoder => {
                Shape::Json { list: "mcpServers", is_typed: false }
            }
            Self::Vscode => Shape::Json { list: "servers", is_typed: true },
            Self::Zed => Shape::Json { list: "context_servers", is_typed: false },
            Self::Codex => Shape::Toml { list: "mcp_servers" },
        }
    }

    /// The file that holds for all of the user's projects.
    pub fn settings_file(self) -> Result<PathBuf, Failure> {
        let home = std::env::home_dir()
            .ok_or_else(|| Failure::failed("there is no home folder; name the file with --file"))?;
        let moved_by = |variable, usual| environment::path(variable).unwrap_or(usual);
        Ok(match self {
            Self::ClaudeCode => moved_by("CLAUDE_CONFIG_DIR", home).join(".claude.json"),
            Self::ClaudeDesktop => packaged_claude()
                .unwrap_or_else(|| app_settings(&home).join("Claude"))
                .join("claude_desktop_config.json"),
            Self::Cursor => home.join(".cursor").join("mcp.json"),
            Self::Codex => moved_by("CODEX_HOME", home.join(".codex")).join("config.toml"),
            Self::Vscode => app_settings(&home).join("Code").join("User").join("mcp.json"),
            Self::Windsurf => home.join(".codeium").join("windsurf").join("mcp_config.json"),
            Self::Zed if cfg!(target_os = "macos") => home.join(".config/zed/settings.json"),
            Self::Zed if cfg!(windows) => app_settings(&home).join("Zed").join("settings.json"),
            Self::Zed => app_settings(&home).join("zed/settings.json"),
            Self::Qoder => moved_by("QODER_CONFIG_DIR", home.join(".qoder")).join("settings.json"),
        })
    }
}

/// From the variables alone. `dirs` asks Windows itself, so a test could not move it.
fn app_settings(home: &Path) -> PathBuf {
    if cfg!(windows) {
        environment::path("APPDATA").unwrap_or_else(|| home.join(r"AppData\Roaming"))
    } else if cfg!(target_os = "macos") {
        home.join("Library/Application Support")
    } else {
        environment::path("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"))
    }
}

/// Windows gives an app that came as an MSIX package a private copy of its settings folder.
fn packaged_claude() -> Option<PathBuf> {
    let folder = r"Packages\Claude_pzs8sxrjxfjjc\LocalCache\Roaming\Claude";
    Some(environment::path("LOCALAPPDATA")?.join(folder)).filter(|folder| folder.is_dir())
}
