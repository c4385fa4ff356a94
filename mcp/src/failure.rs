//! A failed call, as the client is told of it.

use std::borrow::Cow;

use inkdex_library::Code;
use inkdex_library::LibraryError;
use inkdex_library::wiki::Problem;
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub(crate) struct Failure {
    #[schemars(with = "String")]
    pub code: Code,
    pub message: String,
    pub recovery: Cow<'static, str>,
    /// The rules that a refused write would break. Only wiki tools have any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(skip)]
    pub problems: Vec<Problem>,
}

impl Failure {
    pub fn new(
        code: Code,
        message: impl Into<String>,
        recovery: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { code, message: message.into(), recovery: recovery.into(), problems: Vec::new() }
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self::new(Code::InternalError, cause.to_string(), "Please report this fault.")
    }
}

impl From<LibraryError> for Failure {
    fn from(error: LibraryError) -> Self {
        let problems = match &error {
            LibraryError::Wiki(error) => error.problems().to_vec(),
            _ => Vec::new(),
        };
        Self { problems, ..Self::new(error.code(), error.to_string(), error.remedy()) }
    }
}
