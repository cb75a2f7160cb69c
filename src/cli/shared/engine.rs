//! The options that start an engine.

use std::process::Command;
use std::time::Duration;

use super::input::seconds;
use crate::cli::failure::{CommandResult, Failure};

#[derive(Debug, clap::Args)]
pub struct EngineArgs {
    /// The whole command line of a GTP engine that takes over out of book [default: none, so pass]
    #[arg(long, value_name = "COMMAND")]
    engine: Option<String>,
    /// Give up an engine that shows no sign of life for this long
    #[arg(long = "engine-timeout", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
}

impl EngineArgs {
    /// Quotes keep words together, as in a shell. On Windows a backslash is part of a path.
    pub fn command(&self) -> CommandResult<Option<Command>> {
        let Some(line) = &self.engine else { return Ok(None) };
        let words = shlex::split(&if cfg!(windows) { line.replace('\\', "/") } else { line.clone() });
        let Some((program, arguments)) = words.as_ref().and_then(|words| words.split_first()) else {
            return Err(Failure::usage("the engine's command is empty, or has a quote that is not closed"));
        };
        let mut command = Command::new(program);
        command.args(arguments);
        Ok(Some(command))
    }
}
