//! How a command ends badly.

use std::io::{self, Write};
use std::process::ExitCode;

use inkdex_library::LibraryError;
use inkdex_mcp::TokenError;

use crate::output::{ERROR, printable};

pub enum Failure {
    Library(LibraryError),
    Io(io::Error),
    Other {
        status: u8,
        message: String,
    },
    /// The command has printed what is wrong.
    Reported,
}

impl Failure {
    pub fn wrong_call(message: impl Into<String>) -> Self {
        Self::Other { status: 2, message: message.into() }
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::Other { status: 1, message: message.into() }
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let (status, message) = match self {
            // A server's client has gone, which is one way to stop it.
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Reported => return ExitCode::FAILURE,
            Self::Io(error) => (1, error.to_string()),
            Self::Other { status, message } => (status, message),
            Self::Library(error) => {
                let problems = match &error {
                    LibraryError::Wiki(error) => error.problems(),
                    _ => &[],
                };
                let listed = problems.iter().map(|it| format!("  {}. {}\n", it.message, it.fix));
                let listed: String = listed.collect();
                (1, format!("{error} [{}]\n{listed}{}", error.code(), error.remedy()))
            }
        };
        _ = writeln!(anstream::stderr(), "{ERROR}error:{ERROR:#} {}", printable(&message));
        status.into()
    }
}

impl From<LibraryError> for Failure {
    fn from(error: LibraryError) -> Self {
        Self::Library(error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<TokenError> for Failure {
    fn from(error: TokenError) -> Self {
        Self::failed(error.to_string())
    }
}
