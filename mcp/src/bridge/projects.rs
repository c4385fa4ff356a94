//! The uploaded projects: each is a folder, and a work like any other.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use inkdex_library::{
    Homes, Library, Location, Notice, Roots, Update, Work, create_private_folder,
};
use parking_lot::RwLock;
use rmcp::model::JsonObject;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::BridgeError;
use super::layout::{Layout, SOURCE};
use super::pairing::Holder;
use super::snapshot::Snapshot;
use super::swap::{Swap, remove};
use crate::call::Call;
use crate::diagnostics::has_active_capture;
use crate::secret::sha256;
use crate::tool::Tool;
use crate::{Access, writing};

const MANIFEST: &str = ".bridge/manifest.json";
const MANIFEST_FORMAT: u32 = 1;
const SETTINGS: &str = "inkdex.toml";
const TOOL_PATIENCE: Duration = Duration::from_secs(15);
const INDEX_PATIENCE: Duration = Duration::from_secs(120);

/// Names a project's folder. The same id from another origin or plugin is another project.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct ProjectKey(String);

impl ProjectKey {
    pub fn new(holder: &Holder, id: &str) -> Self {
        Self(sha256([&holder.plugin, &holder.origin, id].join("\0"))[..32].to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Binding {
    Empty,
    Fresh,
    /// Uploaded before the bridge last started.
    Stale,
    /// A roll-back failed.
    Degraded,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    format: u32,
    snapshot_hash: String,
    layout: Layout,
}

pub(super) struct Projects {
    root: PathBuf,
    library: Library,
    tools: Vec<Tool>,
    /// The states reached since the start. Whoever changes a project's files holds it for writing,
    /// so a tool never sees half a swap.
    bindings: RwLock<HashMap<ProjectKey, Binding>>,
}

impl Projects {
    /// Takes back any swap that the last run left unfinished.
    pub fn open(root: &Path) -> io::Result<Self> {
        create_private_folder(&root.join("projects"))?;
        let mut projects = Self {
            root: root.to_owned(),
            // With no other home, an index is in its project's folder and is deleted with it.
            library: Library::new(Roots::default(), Homes::default()),
            tools: writing::tools(),
            bindings: RwLock::default(),
        };
        for entry in root.join(".staging").read_dir().into_iter().flatten() {
            let key = ProjectKey(entry?.file_name().to_string_lossy().into_owned());
            if projects.swap(&key).roll_back().is_err() {
                projects.bindings.get_mut().insert(key, Binding::Degraded);
            }
        }
        Ok(projects)
    }

    pub fn library(&self) -> &Library {
        &self.library
    }

    pub fn status(&self, key: &ProjectKey, id: &str) -> Result<Value, BridgeError> {
        let bindings = self.bindings.read();
        let (binding, manifest) = self.state(&bindings, key);
        let mut status = json!({ "hostProjectId": id, "bindingState": binding });
        if let Some(manifest) = manifest {
            status["snapshotHash"] = manifest.snapshot_hash.into();
            status["workRef"] = json!(Location::folder(&self.folder(key))?.work_ref);
        }
        Ok(status)
    }

    /// Replaces the whole project and indexes it, or leaves it as it was.
    pub fn activate(&self, key: &ProjectKey, snapshot: &Snapshot) -> Result<Value, BridgeError> {
        let layout = Layout::of(snapshot);
        let manifest =
            Manifest { format: MANIFEST_FORMAT, snapshot_hash: snapshot.hash.clone(), layout };
        let reply = |outcome: &str| json!({ "snapshotHash": snapshot.hash, "outcome": outcome, "bindingState": Binding::Fresh });
        let mut bindings = self.bindings.write();
        let (before, known) = self.state(&bindings, key);
        if before == Binding::Fresh && known.as_ref() == Some(&manifest) {
            return Ok(reply("noop"));
        }
        let swap = self.swap(key);
        match self.install(&swap, snapshot, &manifest) {
            Ok(problems) => {
                bindings.insert(key.clone(), Binding::Fresh);
                let mut reply = reply("activated");
                if !problems.is_empty() {
                    reply["problems"] = json!(problems);
                    manifest.layout.to_host(&mut reply);
                }
                Ok(reply)
            }
            Err(cause) => {
                let undone = swap.roll_back().and_then(|()| match before {
                    Binding::Empty if self.library.close_under(&swap.project) => {
                        remove(&swap.project)
                    }
                    _ => Ok(()),
                });
                if undone.is_err() {
                    bindings.insert(key.clone(), Binding::Degraded);
                    return Err(BridgeError::Degraded);
                }
                Err(BridgeError::Activation(cause))
            }
        }
    }

    /// Returns what the index says of the files, or why the swap must be taken back.
    fn install(
        &self,
        swap: &Swap,
        snapshot: &Snapshot,
        manifest: &Manifest,
    ) -> Result<Vec<Notice>, String> {
        if snapshot.documents.is_empty() {
            return Err("it has no documents".into());
        }
        let placed = manifest.layout.place(snapshot);
        let settings = Layout::settings(&placed).map_err(|error| error.to_string())?;
        swap.roll_back().map_err(|error| error.to_string())?;
        for (path, document) in &placed {
            let about = |error| format!("{}: {error}", document.relative_path);
            swap.stage(path, &document.content).map_err(about)?;
        }
        swap.stage(SETTINGS, &settings)
            .and_then(|()| swap.stage(MANIFEST, &json!(manifest).to_string()))
            .and_then(|()| swap.apply(&[SOURCE, SETTINGS, ".bridge"]))
            .map_err(|error| error.to_string())?;
        let indexed =
            self.work(&swap.project).and_then(|work| work.update(&Update::default(), &()));
        let update =
            indexed.map_err(|error| format!("{}. {}", error.code(), error.remedy()))?.update;
        if update.files == 0 {
            return Err("none of its documents is text".into());
        }
        swap.keep().map_err(|error| error.to_string())?;
        Ok(update.problems.clone())
    }

    pub fn has_tool(&self, name: &str) -> bool {
        self.tool(name).is_some()
    }

    /// A writing tool's own `{ok, data or error, diagnostic}`, for this project and no other.
    pub fn call(
        &self,
        key: &ProjectKey,
        name: &str,
        mut arguments: JsonObject,
    ) -> Result<Value, BridgeError> {
        let bindings = self.bindings.read();
        let (binding, manifest) = self.state(&bindings, key);
        let folder = self.folder(key);
        if name == "resolve" {
            create_private_folder(&folder)?;
            arguments = JsonObject::from_iter([("sourcePath".into(), ".".into())]);
        } else if matches!(binding, Binding::Empty | Binding::Degraded) {
            return Err(BridgeError::Degraded);
        } else {
            arguments.insert("workRef".into(), json!(Location::folder(&folder)?.work_ref));
        }
        if name == "diagnose" {
            arguments.insert("contentPolicy".into(), "metadata".into());
        }
        let layout = manifest.map(|manifest| manifest.layout).unwrap_or_default();
        if let Some(stored) =
            arguments.get("path").and_then(|path| layout.to_stored(path.as_str()?))
        {
            arguments.insert("path".into(), stored.into());
        }
        let access = Access {
            remote: true,
            patience: if name == "index" { INDEX_PATIENCE } else { TOOL_PATIENCE },
            ..Access::new(self.library.with_roots(Roots::new([&folder])?))
        };
        let tool = self.tool(name).ok_or(BridgeError::ToolRequest)?;
        let reply = tool.call(&Call::new(Arc::new(access), ()), arguments);
        let mut result = reply.structured_content.unwrap_or_default()["result"].take();
        layout.to_host(&mut result);
        Ok(result)
    }

    pub fn delete(&self, key: &ProjectKey) -> Result<Value, BridgeError> {
        let mut bindings = self.bindings.write();
        let swap = self.swap(key);
        if swap.project.exists()
            && self.work(&swap.project).is_ok_and(|work| has_active_capture(&work))
        {
            return Err(BridgeError::Busy("a capture is active; finish it first".into()));
        }
        if !self.library.close_under(&swap.project) {
            return Err(BridgeError::Busy("it is being indexed; try again".into()));
        }
        bindings.remove(key);
        // The manifest goes first, so that a project that is only partly removed counts as empty.
        [swap.staging, swap.project.join(MANIFEST), swap.project]
            .iter()
            .try_for_each(|path| remove(path))
            .map_err(|error| BridgeError::Busy(error.to_string()))?;
        Ok(json!({ "bindingState": Binding::Empty }))
    }

    fn state(
        &self,
        bindings: &HashMap<ProjectKey, Binding>,
        key: &ProjectKey,
    ) -> (Binding, Option<Manifest>) {
        let bytes = fs::read(self.folder(key).join(MANIFEST)).unwrap_or_default();
        let manifest = serde_json::from_slice::<Manifest>(&bytes).ok();
        let manifest = manifest.filter(|manifest| manifest.format == MANIFEST_FORMAT);
        let binding = match (bindings.get(key), &manifest) {
            (Some(Binding::Degraded), _) => Binding::Degraded,
            (_, None) => Binding::Empty,
            (known, Some(_)) => known.copied().unwrap_or(Binding::Stale),
        };
        (binding, manifest)
    }

    fn tool(&self, name: &str) -> Option<&Tool> {
        self.tools.iter().find(|tool| tool.name.strip_prefix("writing_") == Some(name))
    }

    fn work(&self, folder: &Path) -> Result<Arc<Work>, inkdex_library::LibraryError> {
        self.library.open(Location::folder(folder)?)
    }

    fn folder(&self, key: &ProjectKey) -> PathBuf {
        self.root.join("projects").join(&key.0)
    }

    fn swap(&self, key: &ProjectKey) -> Swap {
        Swap { staging: self.root.join(".staging").join(&key.0), project: self.folder(key) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_project_key_matches_the_protocol_vector() {
        let holder = Holder { origin: "http://localhost:1111".into(), plugin: "storyforge".into() };
        assert_eq!(ProjectKey::new(&holder, "123").0, "7ae2cb8b084dfd0c82e8920da55726de");
    }
}
