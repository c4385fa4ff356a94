//! An uploaded project: its shape, its limits and its hash.

use std::collections::HashSet;
use std::path::{Component, Path};

use inkdex_library::pipeline::is_hidden;
use serde::{Deserialize, Serialize};

use super::PROTOCOL_VERSION;
use super::error::BridgeError;
use crate::secret::sha256;

pub(super) const MOST_BODY_BYTES: usize = 72 << 20;
const MOST_DOCUMENTS: usize = 4096;
const MOST_DOCUMENT_BYTES: usize = 16 << 20;
const MOST_CONTENT_BYTES: usize = 64 << 20;
const LONGEST_PATH: usize = 1024;
const LONGEST_NAME: usize = 255;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Snapshot {
    protocol_version: u32,
    pub plugin_id: String,
    pub host_project_id: String,
    host_revision: Option<String>,
    pub documents: Vec<Document>,
    pub chapters: Vec<Chapter>,
    /// Equal to the true hash once [`Snapshot::parse`] has returned.
    #[serde(rename = "claimedSnapshotHash")]
    pub hash: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Document {
    pub relative_path: String,
    pub category: Category,
    media_type: String,
    pub content: String,
    sha256: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Category {
    Project,
    World,
    Character,
    Outline,
    Chapter,
    Foreshadow,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Chapter {
    pub chapter_key: String,
    pub ordinal: usize,
}

/// A document as the snapshot's hash covers it. The order of the fields is part of the protocol.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Hashed<'a> {
    relative_path: &'a str,
    category: Category,
    sha256: &'a str,
}

impl Snapshot {
    pub fn parse(body: &[u8]) -> Result<Self, BridgeError> {
        let invalid = |cause: String| BridgeError::Snapshot(format!("{cause:.1200}"));
        let snapshot: Self =
            serde_json::from_slice(body).map_err(|error| invalid(error.to_string()))?;
        snapshot.check().map_err(invalid)?;
        Ok(snapshot)
    }

    fn check(&self) -> Result<(), String> {
        let bytes: usize = self.documents.iter().map(|document| document.content.len()).sum();
        let revision_length = self.host_revision.as_ref().map_or(1, |text| text.chars().count());
        require(self.protocol_version == PROTOCOL_VERSION, "protocolVersion must be 1")?;
        require((1..=256).contains(&revision_length), "hostRevision must be 1 to 256 long")?;
        require(self.documents.len() <= MOST_DOCUMENTS, "it has over 4,096 documents")?;
        require(self.chapters.len() <= MOST_DOCUMENTS, "it has over 4,096 chapters")?;
        require(bytes <= MOST_CONTENT_BYTES, "its documents come to over 64 MiB")?;
        let mut paths = HashSet::new();
        for document in &self.documents {
            let path = &document.relative_path;
            require(paths.insert(path), "it is listed twice")
                .and_then(|()| document.check())
                .map_err(|cause| format!("{path:.200}: {cause}"))?;
        }
        let (mut keys, mut ordinals) = (HashSet::new(), HashSet::new());
        for Chapter { chapter_key, ordinal } in &self.chapters {
            require(is_chapter_key(chapter_key), "a chapterKey must be n:<number> or s:<text>")?;
            require(keys.insert(chapter_key), "a chapterKey is listed twice")?;
            let is_in_range = (1..=self.chapters.len()).contains(ordinal);
            require(is_in_range && ordinals.insert(ordinal), "ordinals must be exactly 1 to n")?;
        }
        let hash = hash(self.documents.iter().map(|document| Hashed {
            relative_path: &document.relative_path,
            category: document.category,
            sha256: &document.sha256,
        }));
        require(self.hash == hash, &format!("claimedSnapshotHash must be {hash}"))
    }
}

impl Document {
    fn check(&self) -> Result<(), String> {
        let path = self.relative_path.as_str();
        let is_plain = path.split('/').all(|name| (1..=LONGEST_NAME).contains(&name.len()))
            && Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
            && !path.contains(['\\', '\0'])
            && !(cfg!(windows) && path.contains(':'));
        require(is_plain && path.len() <= LONGEST_PATH, "it is not a plain relative path")?;
        require(!is_hidden(path), "a hidden name would never be indexed")?;
        require(path.ends_with(".md"), "it must end in .md")?;
        require(self.media_type == "text/markdown", "mediaType must be text/markdown")?;
        require(self.content.len() <= MOST_DOCUMENT_BYTES, "it is over 16 MiB")?;
        require(self.sha256 == sha256(&self.content), "sha256 is not the hash of its content")
    }
}

fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

fn is_chapter_key(key: &str) -> bool {
    match key.split_once(':') {
        Some(("n", "0")) => true,
        Some(("n", digits)) => {
            digits.starts_with(|first| first != '0')
                && digits.bytes().all(|byte| byte.is_ascii_digit())
        }
        Some(("s", text)) => !text.is_empty(),
        _ => false,
    }
}

/// The form of project and plugin ids.
pub(super) fn is_id(text: &str) -> bool {
    (1..=128).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._:-".contains(&byte))
}

/// As a browser computes it, which sorts by UTF-16 code units.
fn hash<'a>(documents: impl Iterator<Item = Hashed<'a>>) -> String {
    let mut documents: Vec<_> = documents.collect();
    documents.sort_by(|a, b| a.relative_path.encode_utf16().cmp(b.relative_path.encode_utf16()));
    let documents = serde_json::to_string(&documents).unwrap_or_default();
    sha256(format!(r#"{{"protocolVersion":{PROTOCOL_VERSION},"documents":{documents}}}"#))
}

#[cfg(test)]
mod tests {
    use super::Category::{Chapter, Project, World};
    use super::*;

    fn hash_of(documents: &[(&str, Category, &str)]) -> String {
        hash(documents.iter().map(|&(relative_path, category, sha256)| Hashed {
            relative_path,
            category,
            sha256,
        }))
    }

    #[test]
    fn hashes_match_the_protocol_vectors() {
        let a = (
            "project/story-core.md",
            Project,
            "aaeb3ffdb2cb4b905a9d405fde253572b677146dba7897f85039e8325eac0522",
        );
        let b = (
            "chapters/第一章.md",
            Chapter,
            "3ec7a8646eecdb3d25fed0f0d19fd0c569f8be0da2a0366f101fcc27c06dde28",
        );
        let c =
            ("a.md", Project, "c09bf558be7191e68715db791f9bb40cd12ab41e98e6b2bcaa1aaa8ffaf3f29d");
        let d = (
            "世界/设定.md",
            World,
            "6e8342aec4e90c759ed99aa18968a82295c32499916c4ee21e39fcd7ea7d7420",
        );
        for (found, expected) in [
            (sha256("hello"), "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824"),
            (sha256(""), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"),
            (sha256("第一章"), "9134b008252f267ca0728ab30ffbe577efb573baa06e54cb3338e2d277860ce0"),
            (hash_of(&[]), "f474f0af73af7eda9cd664212bb74124a1303600a12a050f00377d5fbefc66da"),
            (hash_of(&[a]), "2a9afc2214e2c7a71f1ad34057e360b87d1dad27871598c84e1c8ce01392488a"),
            (
                hash_of(&[b, c, d]),
                "7187a8a601061a9fa1c613d8029d1bc4c53a3a3a151d8acc1d618588ee1c565c",
            ),
        ] {
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn paths_sort_by_utf16_code_units() {
        let entry = |path| format!(r#"{{"relativePath":"{path}","category":"world","sha256":""}}"#);
        let text =
            format!(r#"{{"protocolVersion":1,"documents":[{},{}]}}"#, entry("𠀀"), entry("！"));
        assert_eq!(hash_of(&[("！", World, ""), ("𠀀", World, "")]), sha256(text));
    }
}
