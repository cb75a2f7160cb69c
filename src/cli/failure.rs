//! How a command ends early, and the exit status for each way.

use std::error::Error;
use std::fmt::Display;
use std::path::Path;

use clap::error::ContextKind;

use crate::go::ParseError;

/// The result of a command. `?` turns any error into [`Failure::Failed`].
pub type CommandResult<T = ()> = Result<T, Failure>;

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

    /// For something that needs a feature which this binary lacks.
    pub fn not_built(what: &str, feature: &str) -> Self {
        let remedy =
            format!("add `--features {feature}` to the `cargo install` or `cargo build` that made it");
        Self::Failed(format!("this okonomi was built without {what}: {remedy}"))
    }
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// The parser's message, which would give Rust's own words for a wrong number.
pub fn in_plain_words(error: &clap::Error) -> String {
    let message = error.render().to_string();
    let Some((cause, text)) = error.source().zip(error.get(ContextKind::InvalidValue)) else {
        return message;
    };
    message.replace(&cause.to_string(), &ParseError::reworded(&text.to_string(), cause).to_string())
}
