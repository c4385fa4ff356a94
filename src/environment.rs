//! The variables that stand in for options.

use std::env;
use std::path::{Path, PathBuf};

use clap::builder::{OsStringValueParser, TypedValueParser};
use inkdex_library::expand_home;

/// The path that a client's setting means. Clients pass on one that was left blank, and leave `~`.
pub fn meant(setting: &Path) -> Option<PathBuf> {
    (!setting.to_string_lossy().trim().is_empty()).then(|| expand_home(setting))
}

/// Reads an option as a path even if it is blank, for [`meant`] to judge.
pub fn any_path() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().map(PathBuf::from)
}

pub fn path(name: &str) -> Option<PathBuf> {
    meant(env::var_os(name)?.as_ref())
}

pub fn text(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Joined as in `PATH`; entries are trimmed and blank ones ignored.
pub fn roots() -> Vec<PathBuf> {
    let joined = env::var_os("WRITING_MCP_ROOTS").unwrap_or_default();
    env::split_paths(&joined)
        .map(|path| path.to_str().map_or_else(|| path.clone(), |text| text.trim().into()))
        .filter_map(|path| meant(&path))
        .collect()
}
