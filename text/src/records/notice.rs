//! A remark that goes with a reply or with a file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Code;

/// Something that the caller should know: a skipped file, an unmatched term, a cut reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    /// A name for programs to branch on, which never changes.
    #[schemars(with = "String")]
    pub code: Code,
    /// The cause, and the remedy where there is one.
    pub message: String,
    /// The file that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Notice {
    /// The first notices, and one that counts the rest.
    pub fn bounded(notices: &[Self]) -> Vec<Self> {
        const MOST_NOTICES: usize = 50;
        let (shown, rest) = notices.split_at(notices.len().min(MOST_NOTICES));
        let more = (!rest.is_empty()).then(|| {
            let message = format!("{} more notices; `inkdex index` lists them all.", rest.len());
            Self::new(Code::ResponseTruncated, message)
        });
        shown.iter().cloned().chain(more).collect()
    }

    /// A notice about no file in particular.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), path: None }
    }

    /// The same notice, about the file at `path`.
    pub fn at(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }
}
