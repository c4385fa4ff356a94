//! How a command ends badly.

use std::io::{self, Write};
use std::process::ExitCode;

use inkdex_library::LibraryError;

use crate::output::{ERROR, printable};

pub enum Failure {
    Library(LibraryError),
    Io(io::Error),
    /// The command has printed what is wrong.
    Reported,
}

impl Failure {
    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        let message = match self {
            // The reader, such as `head`, has all that it wants.
            Self::Io(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Reported => return ExitCode::FAILURE,
            Self::Io(error) => error.to_string(),
            Self::Library(error) => format!("{error} [{}]\n{}", error.code(), error.remedy()),
        };
        _ = writeln!(anstream::stderr(), "{ERROR}error:{ERROR:#} {}", printable(&message));
        ExitCode::FAILURE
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
