//! How a command ends early, and the exit status for each way.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use crate::output::{escape_lines, note, write_stderr};

/// The result of a command. `?` turns any error into [`Failure::Failed`].
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not run to its end.
#[derive(Debug)]
pub enum Failure {
    /// It could not do what was asked: status 1.
    Failed(String),
    /// The arguments make no sense together: status 2.
    Usage(String),
    /// The parser refused the arguments (status 2), or they ask for help or the version (status 0).
    Arguments(clap::Error),
    /// Nobody reads the results any more: status 0, and no message.
    ClosedPipe,
}

impl Failure {
    pub fn usage(cause: impl Display) -> Self {
        Self::Usage(cause.to_string())
    }

    /// For a cause that does not name its file.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Failed(format!("{}: {cause}", path.display()))
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match self {
            Self::Failed(cause) => {
                note("error", cause);
                ExitCode::FAILURE
            }
            Self::Usage(cause) => {
                note("error", cause);
                ExitCode::from(2)
            }
            Self::Arguments(error) if error.use_stderr() => {
                // The message quotes what was typed.
                write_stderr(&escape_lines(&error.render().to_string()));
                ExitCode::from(2)
            }
            Self::Arguments(help) => {
                let _ = help.print();
                ExitCode::SUCCESS
            }
            Self::ClosedPipe => ExitCode::SUCCESS,
        }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}
