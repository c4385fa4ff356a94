//! What a check is asked, and what it answers.

use inkdex_query::{Evidence, Item};
use inkdex_storage::Notice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What to check.
#[derive(Clone, Debug)]
pub struct CheckRequest {
    /// A draft. Without one, saved chapters are checked.
    pub text: Option<String>,
    /// The position that the draft is to have, by default the next; or the one saved chapter to check.
    pub target_chapter: Option<u32>,
    /// Picks the book. With no draft and no chapter, only the chapters at this path are checked.
    pub path: Option<String>,
    /// The most findings to give.
    pub limit: usize,
}

impl CheckRequest {
    /// The size of the largest draft.
    pub const MOST_BYTES: usize = 200 << 10;
}

impl Default for CheckRequest {
    fn default() -> Self {
        Self { text: None, target_chapter: None, path: None, limit: 30 }
    }
}

/// What a check found.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    /// The findings, the surest first.
    pub findings: Vec<Finding>,
    /// How many there are, with those past the limit.
    pub finding_count: usize,
    /// How many more inkdex.toml dismisses.
    pub dismissed: usize,
    /// How many chapters were checked. A draft is one.
    pub chapters_checked: usize,
    /// The books to choose from, if there are several. Nothing was checked then.
    pub ambiguous: Vec<Item>,
    /// What else the caller should know.
    pub diagnostics: Vec<Notice>,
}

/// One thing that may be wrong.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Dismisses it when listed under `[check] dismiss` in inkdex.toml.
    pub id: String,
    /// What sort of fault it is.
    pub kind: FindingKind,
    /// Its line in the draft, or else in the file at `path`, counted from 1.
    pub line: u64,
    /// The words at fault.
    pub text: String,
    /// What is wrong with them.
    pub message: String,
    /// The file that holds them, unless a draft does.
    #[serde(rename = "path", skip_serializing_if = "Option::is_none")]
    pub relative_path: Option<String>,
    /// The position of the saved chapter that holds them.
    #[serde(rename = "inChapter", skip_serializing_if = "Option::is_none")]
    pub chapter: Option<u32>,
    /// What they conflict with, unless that is in the draft too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Evidence>,
}

/// What sort of fault a finding is.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    JsonSchema,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FindingKind {
    /// A near miss of a known name, or a changed surname.
    Name,
    /// Somebody acts or speaks after their death.
    Gone,
    /// Eyes, hair, age or kin differ from what the book or a card says.
    Trait,
    /// A letter or a saying is quoted with other words.
    Misquote,
    /// A sentence, a scene or a chapter stands earlier.
    Repeat,
    /// The book overuses a phrase.
    Tic,
}

/// The `[check]` table of `inkdex.toml`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CheckSettings {
    dismiss: Vec<Dismissal>,
}

/// A finding's id, or a kind for all its findings.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
struct Dismissal {
    kind: FindingKind,
    key: Option<String>,
}

impl TryFrom<String> for Dismissal {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        let (kind, key) = id.split_once(':').map_or((&*id, None), |(kind, key)| (kind, Some(key)));
        let kind = kind.trim().parse().map_err(|_| {
            format!("{id:?} dismisses nothing; give a finding's id, or one of name, gone, trait, misquote, repeat and tic")
        })?;
        Ok(Self { kind, key: key.map(|key| inkdex_text::fold(key.trim())) })
    }
}

impl CheckSettings {
    /// Whether the finding whose id is this kind and key is dismissed.
    pub(super) fn dismisses(&self, kind: FindingKind, key: &str) -> bool {
        let is_key = |own: &String| *own == inkdex_text::fold(key);
        self.dismiss.iter().any(|it| it.kind == kind && it.key.as_ref().is_none_or(is_key))
    }
}
