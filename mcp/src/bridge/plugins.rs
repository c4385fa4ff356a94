//! Plugins: the writing apps that the bridge knows, what each may do, and whether it is on.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use inkdex_library::pipeline::decode;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::error::BridgeError;
use super::snapshot::{Category, is_id};

pub(super) const BUILT_IN: &str = "storyforge";
const STATE_FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Permission {
    #[serde(rename = "export:snapshot")]
    ExportSnapshot,
    #[serde(rename = "invoke:tools")]
    InvokeTools,
    #[serde(rename = "delete:derived")]
    DeleteDerived,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Manifest {
    id: String,
    api_version: u32,
    host_compatibility: Compatibility,
    minimum_permissions: Vec<Permission>,
    pub export_categories: Vec<Category>,
    license: String,
    test_matrix: BTreeMap<TestAxis, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Compatibility {
    bridge_protocol: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TestAxis {
    Node,
    Browsers,
    Platforms,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PluginState {
    Enabled,
    Disabled,
    Revoked,
}

#[derive(Serialize, Deserialize)]
struct States {
    format: u32,
    plugins: BTreeMap<String, PluginState>,
}

pub(super) struct Plugins {
    manifests: BTreeMap<String, Manifest>,
    state_file: PathBuf,
}

impl Manifest {
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let manifest: Self = from_saved_json(bytes).map_err(|error| error.to_string())?;
        let rules = [
            (is_id(&manifest.id), "id must be 1 to 128 of A-Z a-z 0-9 . _ : -"),
            (manifest.api_version == 1, "apiVersion must be 1"),
            (manifest.host_compatibility.bridge_protocol == "^1", "bridgeProtocol must be ^1"),
            (!manifest.minimum_permissions.is_empty(), "minimumPermissions is empty"),
            (!manifest.export_categories.is_empty(), "exportCategories is empty"),
            (!manifest.license.is_empty(), "license is empty"),
            (
                manifest.test_matrix.values().flatten().all(|entry| !entry.is_empty()),
                "testMatrix has an empty entry",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, broken)) => Err(broken.into()),
            None => Ok(manifest),
        }
    }
}

impl Plugins {
    /// The built-in plugin and those in `files`. A new state file starts with all of them on.
    pub fn load(files: &[PathBuf], state_file: PathBuf) -> Result<Self, String> {
        let built_in = Manifest::parse(include_bytes!("storyforge.json"))?;
        let mut manifests = BTreeMap::from([(built_in.id.clone(), built_in)]);
        for file in files {
            let about = |cause: String| format!("{}: {cause}", file.display());
            let bytes = fs::read(file).map_err(|error| about(error.to_string()))?;
            let manifest = Manifest::parse(&bytes).map_err(about)?;
            if let Some(twin) = manifests.insert(manifest.id.clone(), manifest) {
                return Err(about(format!("another plugin has the id {}", twin.id)));
            }
        }
        let about = |error: io::Error| format!("{}: {error}", state_file.display());
        if !state_file.exists() {
            let plugins = manifests.keys().map(|id| (id.clone(), PluginState::Enabled)).collect();
            let states = serde_json::to_vec_pretty(&States { format: STATE_FORMAT, plugins });
            states
                .map_err(Into::into)
                .and_then(|text| fs::write(&state_file, text))
                .map_err(about)?;
        }
        read_states(&state_file).map_err(about)?;
        Ok(Self { manifests, state_file })
    }

    /// As the file says now. If it cannot be read, or the plugin is unknown, that is off.
    pub fn state(&self, id: &str) -> PluginState {
        match read_states(&self.state_file) {
            Ok(states) if self.manifests.contains_key(id) => {
                states.plugins.get(id).copied().unwrap_or(PluginState::Enabled)
            }
            _ => PluginState::Disabled,
        }
    }

    pub fn check_may_pair(&self, id: &str) -> Result<(), BridgeError> {
        if self.manifests.contains_key(id) && self.state(id) != PluginState::Revoked {
            return Ok(());
        }
        Err(BridgeError::PluginDisabled("the plugin is unknown or revoked".into()))
    }

    /// A disabled plugin may still delete what it has uploaded.
    pub fn permit(&self, id: &str, permission: Permission) -> Result<&Manifest, BridgeError> {
        if permission != Permission::DeleteDerived && self.state(id) != PluginState::Enabled {
            return Err(BridgeError::PluginDisabled(format!("{id} is off in plugin-state.json")));
        }
        let manifest = self.manifests.get(id);
        manifest.filter(|manifest| manifest.minimum_permissions.contains(&permission)).ok_or_else(
            || {
                let permission = serde_json::json!(permission);
                BridgeError::PluginDisabled(format!("the manifest of {id} lacks {permission}"))
            },
        )
    }
}

fn read_states(file: &Path) -> io::Result<States> {
    let states: States = from_saved_json(&fs::read(file)?)?;
    if states.format != STATE_FORMAT {
        return Err(io::Error::other("its format needs a newer Inkdex"));
    }
    Ok(states)
}

/// People edit these files, in editors that may add a BOM.
fn from_saved_json<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_str(&decode(bytes, None).text)
}
