//! The variables that stand in for options.

use std::env;
use std::path::PathBuf;

/// Clients pass a setting that was left blank as an empty variable.
pub fn path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn text(name: &str) -> Option<String> {
    Some(env::var(name).ok()?.trim().to_owned()).filter(|text| !text.is_empty())
}

/// Joined as in `PATH`; entries are trimmed and blank ones ignored.
pub fn roots() -> Vec<PathBuf> {
    let joined = env::var_os("WRITING_MCP_ROOTS").unwrap_or_default();
    env::split_paths(&joined)
        .map(|path| path.to_str().map_or_else(|| path.clone(), |text| text.trim().into()))
        .filter(|path| !path.as_os_str().is_empty())
        .collect()
}
